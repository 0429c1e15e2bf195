"""Vintages and the release calendar, from FRED's API (which needs a key) and ALFRED's CSVs."""

import io
import time
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

import pandas as pd

from unemp.data.catalogue import FRED_API_NOTICE
from unemp.data.fred import column_name
from unemp.data.sheets import MOST_ROWS
from unemp.data.table import listed
from unemp.data.vintages import COLUMNS, Vintages
from unemp.data.web import AbsentError, Service, Session, gather, json_object, within
from unemp.errors import SourceError

MOST_VINTAGES = 2_000  # in one request
JOBS_RELEASE = 50
_FOREVER = "9999-12-31"


def all_vintages(names: Sequence[str], api: Service) -> Vintages:
    """Every vintage of each series. The first name is required, the others may not exist."""

    def fetch(name: str, session: Session) -> pd.DataFrame:
        query = {"series_id": name}
        days = _pages(session, api, "series/vintagedates", "vintage_dates", query, limit=10_000)
        spans = [days[at : at + MOST_VINTAGES] for at in range(0, len(days), MOST_VINTAGES)]
        if not spans:
            raise AbsentError("it has no vintages of it")
        return pd.concat(_changes(session, api, name, span[0], span[-1]) for span in spans)

    return _collect(fetch, names, api, (FRED_API_NOTICE,))


def one_vintage(names: Sequence[str], day: date, service: Service) -> Vintages:
    """The series as they stood on `day`: from the API if `service` has a key, else from ALFRED."""

    def from_api(name: str, session: Session) -> pd.DataFrame:
        return _changes(session, service, name, str(day), str(day))

    def from_csv(name: str, session: Session) -> pd.DataFrame:
        query = {"id": name, "vintage_date": str(day)}
        text = session.get(f"{service.url}/graph/alfredgraph.csv", params=query).text
        # The header names the vintage. A later one, or none, would be a look into the future.
        series, _, vintage = column_name(text).rpartition("_")
        if series != name or not vintage.isdigit() or vintage > f"{day:%Y%m%d}":
            raise AbsentError(f"it sent no vintage of {day} or earlier")
        rows = pd.read_csv(io.StringIO(text), header=0, names=["date", "value"], dtype=str)
        return _typed(rows.assign(series=name, realtime_start=str(day)))

    if service.key:
        return _collect(from_api, names, service, (FRED_API_NOTICE,))
    return _collect(from_csv, names, service, ())


def next_report(day: date, api: Service) -> date | None:
    """The first jobs report on or after `day` in FRED's release calendar."""
    query = {
        "release_id": JOBS_RELEASE,
        "realtime_start": str(day),
        "realtime_end": _FOREVER,
        "include_release_dates_with_no_data": "true",
    }
    with Session(api.timeout) as session:
        releases = within(
            api.timeout,
            lambda: _pages(session, api, "release/dates", "release_dates", query, limit=10_000),
        )
    try:
        days = [date.fromisoformat(release["date"]) for release in releases]
    except (KeyError, TypeError, ValueError):
        raise SourceError("its calendar holds something other than dates") from None
    return min((report for report in days if report >= day), default=None)


def _collect(
    fetch: Callable[[str, Session], pd.DataFrame],
    names: Sequence[str],
    service: Service,
    notices: tuple[str, ...],
) -> Vintages:
    with Session(service.timeout) as session:
        rows, failed = gather(lambda name: fetch(name, session), names, 6 * service.timeout)
    # A score must not depend on which downloads happened to work.
    faults = [x for x in failed if x == names[0] or not isinstance(failed[x], AbsentError)]
    if faults:
        check = "Check UNEMP_FRED_API_KEY, try" if service.key else "Try"
        raise SourceError(
            f"ALFRED did not deliver the vintages of {listed(faults)}: {failed[faults[0]]}.\n"
            f"{check} again later, or give a file as --vintages."
        )
    return Vintages.from_rows(pd.concat(rows.values()), "ALFRED", notices)


def _changes(session: Session, api: Service, name: str, first: str, last: str) -> pd.DataFrame:
    query = {"series_id": name, "realtime_start": first, "realtime_end": last}
    rows = pd.DataFrame(_pages(session, api, "series/observations", "observations", query, 100_000))
    if not {"realtime_start", "realtime_end", "date", "value"} <= set(rows.columns):
        raise AbsentError("it sent no observations")
    rows["series"] = name
    # A value whose time ends and that nothing replaces was withdrawn.
    ended = rows[rows["realtime_end"] < last]
    withdrawn = _typed(ended.assign(realtime_start=ended["realtime_end"], value="."))
    withdrawn["realtime_start"] += pd.Timedelta(days=1)
    return pd.concat([_typed(rows), withdrawn]).drop_duplicates(COLUMNS[:3])


def _typed(rows: pd.DataFrame) -> pd.DataFrame:
    try:
        return rows.assign(
            realtime_start=pd.to_datetime(rows["realtime_start"], format="%Y-%m-%d"),
            date=pd.to_datetime(rows["date"], format="%Y-%m-%d"),
            value=pd.to_numeric(rows["value"].mask(rows["value"] == ".")),
        )[COLUMNS]
    except (TypeError, ValueError):
        raise SourceError("it sent rows that are not dates and numbers") from None


def _pages(
    session: Session, api: Service, path: str, field: str, query: dict[str, Any], limit: int
) -> list[Any]:
    items: list[Any] = []
    while len(items) < MOST_ROWS:
        paging = {"api_key": api.key, "file_type": "json", "limit": limit, "offset": len(items)}
        reply = json_object(session.get(f"{api.url}/fred/{path}", params=query | paging))
        page, count = reply.get(field), reply.get("count", 0)
        if not isinstance(page, list) or not isinstance(count, int):
            raise SourceError(f"its answer has no {field}")
        items += page
        if len(items) >= count:
            return items
        if not page:
            raise SourceError("its answer was cut short")
        time.sleep(0.5)  # the API allows 120 requests a minute
    raise SourceError(f"its answer exceeds {MOST_ROWS:,} rows")
