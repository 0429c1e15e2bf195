"""Flags and output that commands share."""

import json
from typing import Annotated

import typer

Source = Annotated[
    list[str] | None,
    typer.Option(
        "--source",
        metavar="SOURCE",
        help="fred (the default), bls, sample, a file or a folder. "
        "May repeat: later ones add or replace series.",
    ),
]
Series = Annotated[
    str | None,
    typer.Option(
        "--series", metavar="NAME", help="The series to use: UNRATE, or a file's only series."
    ),
]
Through = Annotated[
    str | None, typer.Option("--through", metavar="YYYY-MM", help="Ignore later months.")
]
Vintages = Annotated[
    str | None,
    typer.Option(
        "--vintages", metavar="FILE", help="The data as first published: a file, or `alfred`."
    ),
]
Seed = Annotated[int | None, typer.Option("--seed", help="The same seed gives the same numbers.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))
