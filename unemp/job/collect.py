"""The first step of every command: from the settings' sources to a History.

The modules that download are imported where they are used: a run on files never pays for them.
"""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import pandas as pd
from pydantic import SecretStr

from unemp.data.catalogue import DEFAULT_PULL, FRED_API_NOTICE, WITH_VINTAGES, fred_id, is_known
from unemp.data.files import read_path
from unemp.data.history import NATIONAL_RATE, History
from unemp.data.publication import announced_report, published_by
from unemp.data.rates import require_rate
from unemp.data.sample import read_sample
from unemp.data.table import Table, listed, merge
from unemp.data.vintages import Vintages, known_on, read_vintages
from unemp.errors import DataError, SettingsError, SourceError
from unemp.settings import MONTH, Settings

if TYPE_CHECKING:
    from unemp.data.web import Service

log = logging.getLogger(__name__)

ADDRESSES = {
    "fred_url": "https://fred.stlouisfed.org",
    "fred_api_url": "https://api.stlouisfed.org",
    "alfred_url": "https://alfred.stlouisfed.org",
    "bls_url": "https://api.bls.gov",
}
SERVICES = ("fred", "bls")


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
    day = as_of or settings.today
    if day > settings.today:
        raise SettingsError(f"--as-of {day} lies in the future. Give {settings.today} or earlier.")
    needed_through = min(day, parse_month(through).end_time.date()) if through else day
    table = read_sources(settings, only=only, whole_through=needed_through if rate else None)
    series = choose_series(table, settings.series)
    history = history_of(table, series, settings, through=through, as_of=as_of, real_time=real_time)
    if rate:
        require_rate(history)
    return history


def history_of(
    table: Table,
    series: str,
    settings: Settings,
    *,
    through: str | None = None,
    as_of: date | None = None,
    real_time: bool = True,
) -> History:
    """The table as known on `as_of` or else today, with `series` as the one to forecast."""
    day = as_of or settings.today
    calendar = (FRED_API_NOTICE,) if settings.fred_api_key else ()  # see `next_report`
    history = History(
        series,
        table.monthly,
        settings.today,
        table.weekly,
        sources=table.sources,
        notes=table.notes,
        excluded=_excluded(settings.exclude),
        sample=table.sample,
        notices=tuple(dict.fromkeys(table.notices + calendar)),
        unavailable=table.unavailable,
    )
    replay = real_time and "today" in settings.model_fields_set
    if real_time and settings.vintages:
        history = known_on(day, load_vintages(settings, day), history)
    elif table.as_of and table.as_of <= day:  # a stored run: all of it was known by then
        history = replace(history, as_of=day)
    elif as_of or (replay and history.origin >= pd.Period(day, "M")):
        history = published_by(history, day)
    elif replay:  # the source keeps to the day, at least for the series to forecast
        history = history.through(pd.Period(day, "M") - 1)
        history = replace(history, weekly=table.weekly.loc[: str(day)])
    return history.through(parse_month(through)) if through else history


def read_sources(
    settings: Settings,
    *,
    only: Sequence[str] | None = None,
    whole_through: date | None = None,
    panel: bool = False,
) -> Table:
    """Every series of every source, with none chosen. A `panel` goes on past unreadable ones."""
    if not settings.source or not all(settings.source):
        raise SettingsError("A source is empty. Give --source fred, bls, sample or a file.")
    wanted = fred_id(settings.series) if settings.series else None
    files = [source for source in settings.source if source not in (*SERVICES, "sample")]
    tables = {source: read_path(Path(source), wanted, panel=panel) for source in files}
    # A column headed "Value" takes the wanted name only where no file's column bears it.
    guessed = [source for source in files if wanted in tables[source].renamed.values()]
    if any(wanted in tables[source].names for source in files if source not in guessed):
        tables |= {source: read_path(Path(source), panel=panel) for source in guessed}
    if "sample" in settings.source:
        tables["sample"] = read_sample()
    name = wanted or NATIONAL_RATE
    # A file's own series need not exist at FRED, which then adds only the leading series.
    own = name not in DEFAULT_PULL and any(
        name.casefold() in map(str.casefold, (*x.names, *x.renamed)) for x in tables.values()
    )
    for source in settings.source:
        if source in SERVICES:
            optional = tuple(DEFAULT_PULL if only is None else only)
            optional += (name,) if own and is_known(name) else ()
            required = None if own else name
            tables[source] = _download(source, settings, required, optional, whole_through)
    return merge(tables[source] for source in settings.source)


def _download(
    source: str,
    settings: Settings,
    required: str | None,
    optional: tuple[str, ...],
    whole_through: date | None,
) -> Table:
    from unemp.data.download import Pull, from_bls, from_fred

    if not required and not optional:
        return Table()
    pull = Pull(required, optional, settings.today, settings.cache_dir, whole_through)
    bls = _service(settings, "bls_url", settings.bls_api_key)
    if source == "bls":
        return from_bls(pull, bls or _off("bls_url"))
    return from_fred(pull, _service(settings, "fred_url") or _off("fred_url"), bls)


def load_vintages(settings: Settings, day: date | None = None) -> Vintages:
    """The vintages that `settings.vintages` names. With `day`, ALFRED is asked for that alone."""
    if settings.vintages != "alfred":
        return read_vintages(str(settings.vintages))
    from unemp.data import alfred

    names = list(dict.fromkeys([fred_id(settings.series or NATIONAL_RATE), *WITH_VINTAGES]))
    api = _fred_api(settings)
    if day:
        service = api or _service(settings, "alfred_url") or _off("alfred_url")
        return alfred.one_vintage(names, day, service)
    if not settings.fred_api_key:
        raise SettingsError(
            "All of ALFRED's vintages come only through FRED's API. "
            "Set UNEMP_FRED_API_KEY (it is free), or give a file as --vintages."
        )
    return alfred.all_vintages(names, api or _off("fred_api_url"))


def next_report(settings: Settings) -> date | None:
    """The day of the next jobs report, today's included, or None if no calendar has it."""
    if settings.fred_api_key and (api := _fred_api(settings)):
        from unemp.data import alfred

        try:
            return alfred.next_report(settings.today, api) or announced_report(settings.today)
        except SourceError as error:
            log.warning("FRED did not deliver its release calendar: %s.", error)
    return announced_report(settings.today)


def _fred_api(settings: Settings) -> "Service | None":
    key = settings.fred_api_key
    return _service(settings, "fred_api_url", key) if key else None


def _service(settings: Settings, setting: str, key: SecretStr | None = None) -> "Service | None":
    """Once one address is set the others are off, so that a test never reaches a real service."""
    from unemp.data.web import Service

    given = {name: url for name in ADDRESSES if (url := getattr(settings, name))}
    url = (given or ADDRESSES).get(setting)
    if url is None:
        return None
    return Service(url.rstrip("/"), settings.timeout, key.get_secret_value() if key else None)


def _off(setting: str) -> NoReturn:
    raise SettingsError(
        f"UNEMP_{setting.upper()} is not set while another source's address is, so that source "
        "is off. Set it too, or use a file or --source sample."
    )


def parse_month(text: str) -> pd.Period:
    if not re.fullmatch(MONTH, text) or text < "1":
        raise SettingsError(f"{text!r} is not a month. Write it as YYYY-MM, such as 2019-12.")
    return pd.Period(text, "M")


def _excluded(setting: str) -> tuple[pd.Period, pd.Period] | None:
    if setting == "none":
        return None
    first, last = map(parse_month, setting.split(":"))
    if first > last:
        raise SettingsError(f"The setting exclude runs backward. Write it as {last}:{first}.")
    return first, last


def choose_series(table: Table, wanted: str | None) -> str:
    """The monthly column that `--series` names, in any letter case, or else the default."""
    names = [str(name) for name in table.monthly.columns]
    where = " and ".join(table.sources)
    if not names:
        raise DataError(f"There is no whole month of data in {where}. Add a monthly source.")
    if wanted:
        matches = [name for name in names if name.casefold() == fred_id(wanted).casefold()]
        matches += [y for x, y in table.renamed.items() if x.casefold() == wanted.casefold()]
        if not matches:
            raise DataError(
                f"There is no series {wanted} in {where}, only {listed(names)}. "
                "Check --series, or add a --source that has it."
            )
        return wanted if wanted in matches else matches[0]
    for default in (table.series, NATIONAL_RATE):
        if default in names:
            return default
    if len(names) > 1:
        raise DataError(
            f"There are several series in {where}, and none is {NATIONAL_RATE}: "
            f"{listed(names)}. Choose one with --series."
        )
    return names[0]
