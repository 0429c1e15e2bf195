"""Nowcasts and alerts for the US labour market. docs/api.md describes the functions here."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unemp.api import fit, forecast, load, make_brief, make_report, to_arviz

__all__ = ["fit", "forecast", "load", "make_brief", "make_report", "to_arviz"]


def __getattr__(name: str) -> object:
    """The API loads on first use, so that the command line starts without NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'unemp' has no attribute {name!r}")
    from unemp import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
