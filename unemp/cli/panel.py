"""`unemp panel`: every column of a file, or every state."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unemp.cli.options import Json, Seed, Source, Through, print_json
from unemp.errors import DataError, SettingsError

if TYPE_CHECKING:
    from unemp.panel.members import Members
    from unemp.settings import Settings

commands = typer.Typer()

PAGE, TABLE = "outlook.html", "outlook.csv"

Dask = Annotated[
    str | None,
    typer.Option("--dask", metavar="ADDRESS", help="Run on the Dask scheduler at this address."),
]


@commands.command()
def panel(
    source: Source = None,
    series: Annotated[
        list[str] | None,
        typer.Option("--series", metavar="NAME", help="Only this series. May repeat."),
    ] = None,
    through: Through = None,
    output: Annotated[
        Path, typer.Option(metavar="FOLDER", help=f"Where {PAGE} and {TABLE} are written.")
    ] = Path("unemp-panel"),
    backtest: Annotated[
        bool, typer.Option("--backtest", help="Score past forecasts instead, pooled over series.")
    ] = False,
    first: Annotated[
        str | None, typer.Option("--from", metavar="YYYY-MM", help="The backtest's first origin.")
    ] = None,
    last: Annotated[
        str | None, typer.Option("--to", metavar="YYYY-MM", help="The backtest's last origin.")
    ] = None,
    dask: Dask = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Forecast every column of a file, or the 50 states and DC."""
    if (first or last) and not backtest:
        raise SettingsError("--from and --to belong to --backtest. Add it, or use --through.")

    from unemp.job.panel import collect_panel
    from unemp.models import runtime
    from unemp.settings import load_settings

    settings = load_settings(source=source, seed=seed, dask_address=dask)
    members = collect_panel(settings, series or (), through)
    runtime.start(settings.cache_dir, settings.device)
    if backtest:
        _backtest(members, settings, first, last, as_json)
    else:
        _forecast(members, settings, output.expanduser(), as_json)
    for note in (*members.data.notes, *members.data.notices):
        print(note, file=sys.stderr)


def _forecast(members: "Members", settings: "Settings", output: Path, as_json: bool) -> None:
    from unemp.brief.views.templating import require_folder
    from unemp.job.scale import chunk_map
    from unemp.panel import views
    from unemp.panel.outlook import forecast_all
    from unemp.panel.page import as_page

    require_folder(settings.templates)
    _require_output(output, settings.source)
    rows = forecast_all(members, settings.seed, chunk_map(settings))
    failures = sum(row.reason is not None for row in rows)
    if failures == len(rows):
        raise DataError(f"No series could be forecast. {rows[0].reason}")
    with _writing_to(output):
        (output / PAGE).write_bytes(as_page(rows, members.data, settings.templates).encode())
        (output / TABLE).write_bytes(views.as_csv(rows).encode())
    if as_json:
        print_json(views.as_document(rows))
    else:
        print(views.as_text(rows))
    left_out = f" {failures:,} of {len(rows):,} series have no forecast." if failures else ""
    print(f"Wrote {output / PAGE} and {output / TABLE}.{left_out}", file=sys.stderr)


def _require_output(output: Path, sources: Sequence[str]) -> None:
    """Before the work: the folder can be made, and nothing written there is a source."""
    written = {path.resolve() for path in (output, output / PAGE, output / TABLE)}
    if any(Path(source).expanduser().resolve() in written for source in sources):
        raise SettingsError(f"Writing to {output} would change a source. Choose another --output.")
    with _writing_to(output):
        output.mkdir(parents=True, exist_ok=True)


@contextmanager
def _writing_to(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SettingsError(
            f"{error.filename or output} cannot be written: {error.strerror}. "
            "Choose another --output."
        ) from None


def _backtest(
    members: "Members", settings: "Settings", first: str | None, last: str | None, as_json: bool
) -> None:
    from unemp.job.collect import parse_month
    from unemp.job.scale import chunk_map
    from unemp.panel import views
    from unemp.panel.record import backtest_all, pool

    start, end = (parse_month(month) if month else None for month in (first, last))
    record = pool(backtest_all(members, start, end, settings.seed, chunk_map(settings)))
    if as_json:
        print_json(views.record_as_document(record))
    else:
        print(views.record_as_text(record))
