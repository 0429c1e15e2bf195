"""Finds and fills templates. It loads neither JAX nor matplotlib."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from textwrap import fill
from typing import Any

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
)

from unemp.brief.prose.document import Table
from unemp.errors import SettingsError

TEXT_WIDTH = 72


def render(name: str, overrides: Path | None, **values: Any) -> str:
    """A file in `overrides` replaces the packaged one of its name, which is then `default/NAME`."""
    try:
        return _environment(overrides).get_template(name).render(values)
    except Exception as error:  # a template is code, and can fail in any way
        if overrides is None:
            raise
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        where = getattr(error, "name", None) or name
        raise SettingsError(
            f"The template {where}{line} cannot be used: {error}. Mend the files in {overrides}."
        ) from None


def require_folder(overrides: Path | None) -> None:
    if overrides is not None and not overrides.is_dir():
        raise SettingsError(f"There is no folder of templates at {overrides}. Correct `templates`.")


@cache
def _environment(overrides: Path | None) -> Environment:
    packaged = FileSystemLoader(str(files("unemp.templates")))
    loaders: list[BaseLoader] = [packaged, PrefixLoader({"default": packaged})]
    environment = Environment(
        loader=ChoiceLoader([FileSystemLoader(overrides), *loaders] if overrides else loaders),
        autoescape=lambda name: not (name or "").endswith(".txt.j2"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"wrap": _wrap, "columns": _columns}
    return environment


def _wrap(text: str, bullet: str = "") -> str:
    hanging = " " * len(bullet)
    return fill(
        text, TEXT_WIDTH, initial_indent=bullet, subsequent_indent=hanging, break_on_hyphens=False
    )


def _columns(table: Table) -> str:
    """A table in plain text: names to the left, figures to the right."""
    rows = [table.head, *table.rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )
