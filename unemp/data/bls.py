"""BLS's public API, version 2."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from unemp.data.catalogue import BEGUN_BY, BLS_IDS, STATES, fred_id
from unemp.data.frequency import on_calendar
from unemp.data.table import Column
from unemp.data.web import Service, Session, json_object, within
from unemp.errors import DataError, SourceError

Row = list[str]  # a series' id, a month and a value, as BLS wrote it

CACHE_FORMAT = 1
_NATIONAL = [name for name in BLS_IDS if name not in STATES]


def notice(day: date) -> str:
    return (
        f"Data retrieved from BLS.gov on {day}. BLS.gov cannot vouch for the data or analyses "
        "derived from these data after the data have been retrieved from BLS.gov."
    )


def fetch(names: Sequence[str], service: Service, today: date, cache: Path) -> dict[str, Column]:
    """The whole history of those series, by FRED id or BLS's own, that BLS has."""
    rows: list[Row] = []
    with Session(service.timeout) as session:
        for group in _groups(names, 50 if service.key else 25):
            rows += _history(group, service, session, today, cache)
    try:
        columns = _columns(rows)
    except (DataError, ValueError):
        raise SourceError("it sent values that are not one number a month") from None
    return {name: columns[name] for name in names if name in columns and len(columns[name])}


def _groups(names: Sequence[str], size: int) -> list[list[str]]:
    """The series to ask for together."""
    national = [name for name in _NATIONAL if name in names]
    others = [name for name in names if name not in national]
    if len(others) > size:  # every state: only full queries keep within a day's allowance
        others, national = national + others, []
    elif national:  # they all fit one query, and so every command shares their older years
        national = _NATIONAL
    groups = [national, *(others[at : at + size] for at in range(0, len(others), size))]
    return list(filter(None, groups))


def _history(
    names: list[str], service: Service, session: Session, today: date, cache: Path
) -> list[Row]:
    """A day allows 25 queries without a key, and a whole history takes eight.

    BLS revises older years only along with recent ones. So while the newest query's answer is
    unchanged, the older answers are taken from the cache.
    """
    ids = [BLS_IDS.get(name, name) for name in names]
    span = 20 if service.key else 10
    first = 1976 if set(names) <= set(STATES) else 1948
    newest, *older = [
        (max(end - span + 1, first), end) for end in range(today.year, first - 1, -span)
    ]

    def query(years: tuple[int, int]) -> list[Row]:
        return within(service.timeout, lambda: _query(ids, years, service, session))

    recent = query(newest)
    path = cache / "bls" / f"{_hash([service.url, ids])}.json"
    stamp = {"format": CACHE_FORMAT, "recent": _hash([newest, recent])}
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(path.read_bytes())
        if stored["stamp"] == stamp:
            return [*stored["rows"], *recent]
    rows = [row for years in older for row in query(years)]
    # An answer that lost its older years must not outlive the fault. Nor is a cache needed.
    begun_by = min(BEGUN_BY.get(name, today.year) for name in names)
    if any(month < str(begun_by + 1) for _, month, _ in rows):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps({"stamp": stamp, "rows": rows}))
            draft.replace(path)
    return rows + recent


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]


def _query(ids: list[str], years: tuple[int, int], service: Service, session: Session) -> list[Row]:
    query = {"seriesid": ids, "startyear": str(years[0]), "endyear": str(years[1])}
    if service.key:
        query["registrationkey"] = service.key
    reply = json_object(session.post(f"{service.url}/publicAPI/v2/timeseries/data/", json=query))
    said = str(reply.get("message")).lower()  # never quoted: it may repeat the key
    if "has been reduced" in said:  # it then leaves out the newest years, and reports success
        raise SourceError("it cut the query down to lower limits (check UNEMP_BLS_API_KEY)")
    if reply.get("status") != "REQUEST_SUCCEEDED":  # a refusal comes with HTTP status 200 too
        if "threshold" in said:
            raise SourceError("its daily limit on queries is used up (UNEMP_BLS_API_KEY raises it)")
        raise SourceError("it refused the key" if "key" in said else "it refused the query")
    try:
        return _rows(reply)
    except (KeyError, TypeError):
        raise SourceError("its answer lacks the series' data") from None


def _rows(reply: dict[str, Any]) -> list[Row]:
    return [
        [series["seriesID"], f"{point['year']}-{point['period'][1:]}", str(point["value"])]
        for series in reply["Results"]["series"]
        for point in series["data"]
        if "M01" <= point["period"] <= "M12"  # M13 is the year's mean
    ]


def _columns(rows: Iterable[Row]) -> dict[str, Column]:
    table = pd.DataFrame(rows, columns=["id", "month", "value"])
    columns = {}
    for bls_id, own in table[table["value"] != "-"].groupby("id"):
        name = fred_id(str(bls_id))
        days = own["month"].to_numpy(dtype=str).astype("M8[D]")
        columns[name] = on_calendar(name, days, own["value"].to_numpy(dtype=str).astype(np.float64))
    return columns
