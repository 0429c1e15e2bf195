"""From the settings' sources to the series of a panel."""

from collections.abc import Sequence

from unemp.data.catalogue import RATES, STATES, fred_id
from unemp.data.table import Table
from unemp.errors import DataError
from unemp.job.collect import SERVICES, choose_series, history_of, parse_month, read_sources
from unemp.models import headline
from unemp.panel.members import Members
from unemp.settings import Settings


def collect_panel(
    settings: Settings, wanted: Sequence[str] = (), through: str | None = None
) -> Members:
    """The `wanted` series, or else every column of the files among the sources, or the states.

    Beside a file, FRED, BLS and the sample add only leading indicators.
    """
    # These two settings belong to the monthly run, which is of one series.
    settings = settings.model_copy(update={"series": None, "vintages": None})
    last_month = parse_month(through) if through else None
    files = tuple(source for source in settings.source if source not in (*SERVICES, "sample"))
    downloads = () if files else tuple(map(fred_id, wanted)) or tuple(STATES)
    day = min(settings.today, last_month.end_time.date()) if last_month else settings.today
    table = read_sources(
        settings, only=(*downloads, *headline.INPUTS), whole_through=day, panel=True
    )

    if wanted:
        names = [_spelt(table, name) for name in wanted]
    elif files == settings.source:
        names = [*table.monthly.columns, *table.left_out]
    elif files:
        own = read_sources(settings.model_copy(update={"source": files}), panel=True)
        names = [*own.monthly.columns, *own.left_out]
    elif set(settings.source) & set(SERVICES):
        names = list(STATES)
    else:
        names = [name for name in table.monthly.columns if name in RATES]

    present = table.monthly.filter(names).loc[:last_month].dropna(how="all")
    if present.empty:
        causes = " ".join(table.notes) or "Check --source and --through."
        raise DataError(f"There is no monthly value of any series of the panel. {causes}")
    latest = str(present.iloc[-1].first_valid_index())
    data = history_of(table, latest, settings, through=through)
    return Members(data, tuple(dict.fromkeys(names)), table.left_out)


def _spelt(table: Table, name: str) -> str:
    failed = fred_id(name) in (*table.unavailable, *table.left_out)
    return fred_id(name) if failed else choose_series(table, name)
