"""`unemp data`."""

import sys
from typing import Annotated

import typer

from unemp.cli.options import Json, Series, Source, Through, print_json

commands = typer.Typer()

Weekly = Annotated[bool, typer.Option("--weekly", help="Print the weekly series instead.")]


@commands.command()
def data(
    source: Source = None,
    series: Series = None,
    through: Through = None,
    weekly: Weekly = False,
    json: Json = False,
) -> None:
    """Print the table as it was read, as CSV: every series, or the one that --series names."""
    from unemp.data.catalogue import RATES
    from unemp.data.inputs import iso_dates, to_csv
    from unemp.data.rates import require_percent
    from unemp.errors import DataError
    from unemp.job.collect import choose_series, parse_month, read_sources
    from unemp.settings import load_settings

    settings = load_settings(source=source, series=series)
    last_month = parse_month(through) if through else None
    table = read_sources(settings, only=() if settings.series else None)
    shown = table.weekly if weekly else table.monthly
    if settings.series:
        shown = shown.filter([choose_series(table, settings.series)])
    if last_month:
        shown = shown.loc[: str(last_month)]
    shown = shown.loc[shown.first_valid_index() : shown.last_valid_index()]
    if not shown.count().any():
        kind = "weekly" if weekly else "monthly"
        raise DataError(f"There are no {kind} values to print. Check --source and --through.")
    for name in sorted(RATES.intersection(shown.dropna(how="all", axis=1).columns)):
        require_percent(name, shown[name])

    for note in (*table.notes, *table.notices):
        print(note, file=sys.stderr)
    if json:
        values = shown.astype(object).where(shown.notna(), None).to_dict("list")
        days = list(iso_dates(shown))
        print_json({"schema": 1, "sources": table.sources, "dates": days, "series": values})
    else:
        print(to_csv(shown), end="")
