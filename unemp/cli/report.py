"""`unemp report`: the mean-reversion models examined, as one web page."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from unemp.cli.options import Json, Seed, Series, Source, Through, print_json
from unemp.errors import SettingsError

commands = typer.Typer()

Output = Annotated[
    str | None,
    typer.Option(
        "--output",
        metavar="FILE",
        help="Where the page goes: report-SERIES-MONTH.html by default, or - for standard output.",
    ),
]


@commands.command()
def report(
    source: Source = None,
    series: Series = None,
    through: Through = None,
    seed: Seed = None,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Write the full analysis of the five long-range models as one HTML file."""
    if output == "-" and as_json:
        raise SettingsError("--json and --output - both need standard output. Name a file.")
    if output and (Path(output).is_dir() or not Path(output).expanduser().parent.is_dir()):
        raise SettingsError(f"{output} cannot be written. Name a file in a folder that exists.")
    from unemp.api import make_report

    made = make_report(source, series=series, through=through, seed=seed)
    if output == "-":
        sys.stdout.buffer.write(made.html.encode())
        return
    name = re.sub(r"[^\w-]+", "_", made.numbers["series"])[:50]
    path = made.save(output or f"report-{name}-{made.numbers['month']}.html")
    for failure in dict.fromkeys(made.numbers["failures"].values()):
        print(failure, file=sys.stderr)
    if as_json:
        print_json(made.numbers | {"files": {"html": str(path)}})
    else:
        print(f"The report: {path}")
