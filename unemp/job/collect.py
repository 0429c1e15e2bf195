"""The first step of every command: from the settings' sources to a History."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import pandas as pd

from unemp.data.catalogue import fred_id
from unemp.data.files import read_path
from unemp.data.history import NATIONAL_RATE, History
from unemp.data.publication import published_by
from unemp.data.rates import require_rate
from unemp.data.sample import read_sample
from unemp.data.table import Table, listed, merge
from unemp.data.vintages import Vintages, known_on, read_vintages
from unemp.errors import DataError, SettingsError
from unemp.settings import MONTH, Settings


def collect(
    settings: Settings,
    *,
    through: str | None = None,
    as_of: date | None = None,
    rate: bool = True,
    only: Sequence[str] | None = None,
    real_time: bool = True,
) -> History:
    """The data of `settings.source`, as known on `as_of` or else today.

    `rate=False` takes a series of any unit and length. `only` limits what is downloaded beside
    the series to forecast. `real_time=False` ignores `settings.vintages`, as a backtest's
    outcomes must.
    """
    last_month = parse_month(through) if through else None
    table = read_sources(settings, only=only)
    history = History(
        _choose_series(table, settings.series),
        table.monthly,
        settings.today,
        table.weekly,
        sources=table.sources,
        notes=table.notes,
        excluded=_excluded(settings.exclude),
        sample=table.sample,
        notices=table.notices,
        unavailable=table.unavailable,
    )
    if real_time and settings.vintages:
        history = known_on(as_of or settings.today, load_vintages(settings), history)
    elif as_of:
        history = published_by(history, as_of)
    if last_month:
        history = history.through(last_month)
    if rate:
        require_rate(history)
    return history


def read_sources(settings: Settings, *, only: Sequence[str] | None = None) -> Table:
    """Every series of every source, with none chosen."""
    return merge(
        read_sample() if source == "sample" else read_path(Path(source), settings.series)
        for source in settings.source
    )


def load_vintages(settings: Settings) -> Vintages:
    return read_vintages(str(settings.vintages))


def parse_month(text: str) -> pd.Period:
    if not re.fullmatch(MONTH, text):
        raise SettingsError(f"{text!r} is not a month. Write it as YYYY-MM, such as 2019-12.")
    return pd.Period(text, "M")


def _excluded(setting: str) -> tuple[pd.Period, pd.Period] | None:
    if setting == "none":
        return None
    first, last = map(parse_month, setting.split(":"))
    return first, last


def _choose_series(table: Table, wanted: str | None) -> str:
    names = list(table.monthly.columns)
    if wanted and fred_id(wanted) in names:
        return fred_id(wanted)
    if not wanted and (NATIONAL_RATE in names or len(names) == 1):
        return NATIONAL_RATE if NATIONAL_RATE in names else names[0]
    raise DataError(f"Choose one of {listed(names)} with --series.")
