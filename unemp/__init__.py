"""Nowcasts and alerts for the US labour market. docs/api.md describes the functions here."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unemp.api import fit, forecast, load, make_brief, make_report, to_arviz

__all__ = ["fit", "forecast", "load", "make_brief", "make_report", "to_arviz"]

# A process that starts in a clone, as Prefect's may, imports this folder and not the installed
# package. `flows` and `templates` then lie beside it.
if (Path(__file__).parent.parent / "flows" / "deployments.py").is_file():
    __path__.append(str(Path(__file__).parent.parent))


def __getattr__(name: str) -> object:
    """The API loads on first use, so that the command line starts without NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'unemp' has no attribute {name!r}")
    from unemp import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
