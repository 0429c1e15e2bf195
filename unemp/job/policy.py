"""Which data deserve a run, and which runs are news. Pure functions."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from unemp.data.catalogue import JOBS_REPORT
from unemp.data.history import History
from unemp.data.publication import report_days
from unemp.data.table import Column, by_month, by_week, listed
from unemp.delivery.archive import Latest
from unemp.errors import SourceError

LEVELS = ("calm", "watch", "warning")
OVERDUE_AFTER_DAYS = 45
SPARE_VALUES = 12  # a source with a window of whole years drops this many each January
NEVER = ["", 0]  # the extent of a series that is absent


def extents(history: History) -> dict[str, list[Any]]:
    """Each series' last date and count of values. A weekly one is judged by its weeks."""
    return {
        str(name): [str(column.last_valid_index())[:10], int(column.count())]
        for table in (history.monthly, history.weekly)
        for name, column in table.items()
        if column.count()
    }


def require_whole(history: History, sources: list[str], latest: Latest) -> None:
    """Refuse a series that ends before the last brief's, or that has lost its early years."""
    name, month = history.series, str(history.origin)
    if month < latest.run.month:
        raise SourceError(
            f"{name} is cut short: it ends in {month}, and the store's brief is for "
            f"{latest.run.month}. Try again later, add --through {month}, or use another --store."
        )
    count, before = extents(history)[name][1], latest.extents[name][1]
    if sources == latest.sources and count < before - SPARE_VALUES:
        raise SourceError(
            f"{name} is cut short: it has {count} values, where the store's brief had {before}. "
            "Try again later, or name another --store."
        )


def thinner(history: History, latest: Latest) -> list[str]:
    """The series of which the last run had more."""
    now = extents(history)
    return [
        name
        for name, (last, count) in latest.extents.items()
        if now.get(name, NEVER)[0] < last or now[name][1] < count - SPARE_VALUES
    ]


def with_earlier_series(history: History, earlier: History) -> History:
    """Series whose download failed are taken from an earlier run.

    The forecaster allows for a series that is late. Losing one outright can move the odds by
    tens of points, in a brief that is mailed only once.
    """
    names = [name for name in history.unavailable if earlier.has(name) and not history.has(name)]
    if not names or earlier.as_of > history.as_of:
        return history

    def joined(own: pd.DataFrame, stored: pd.DataFrame) -> dict[str, Column]:
        return {
            name: table[name] for table in (own, stored.filter(names)) for name in table.columns
        }

    monthly = by_month(joined(history.monthly, earlier.monthly))
    weekly = by_week(joined(history.weekly, earlier.weekly))
    note = f"The values of {listed(names)} are those of an earlier download."
    return replace(history, monthly=monthly, weekly=weekly, notes=(*history.notes, note))


def awaited(history: History, latest: Latest) -> list[str]:
    """The series of a jobs report that lag, while others of it have just arrived."""
    now = extents(history)
    before = {
        name: last
        for name, (last, _) in latest.extents.items()
        if name in JOBS_REPORT and last >= latest.run.month  # else it was behind already
    }
    ends = {name: now.get(name, NEVER)[0] for name in before}
    if not any(ends[name] > before[name] for name in before):
        return []
    return [name for name, last in ends.items() if last < max(ends.values())]


def is_same_series(history: History, earlier: History) -> bool:
    """Whether two rates differ by no more than revisions, which are small or touch few years."""
    gaps = (history.rate - earlier.rate).abs().dropna()
    return bool((gaps < 0.15).mean() >= 0.8)


class News(NamedTuple):
    kind: Literal["report", "alert", "refresh"]
    alert: bool
    for_lists: bool


def judge(brief: Mapping[str, Any], data: str, latest: Latest | None) -> News:
    """What a new brief means for its readers, given the level that they were last told."""
    level = brief["alert"]["level"] or LEVELS[0]
    told = (latest.issues[-1].level if latest else None) or LEVELS[0]
    if latest is None or brief["month"] != latest.run.month:
        alert = level != told or bool(brief["alert"]["surprise"])
        return News("report", alert, for_lists=latest is not None or not brief["stale"])
    if data != latest.run.data and LEVELS.index(level) > LEVELS.index(told):
        return News(
            "alert", alert=True, for_lists=latest.issues[-1].for_lists or not brief["stale"]
        )
    return News("refresh", alert=False, for_lists=False)


def is_overdue(latest: Latest, today: date) -> bool:
    """Whether the next report is long in coming, or the data were stale from the start."""
    waited = (today - date.fromisoformat(latest.report.day)).days
    return waited >= OVERDUE_AFTER_DAYS or not latest.report.for_lists


def usual_report_day(month: pd.Period) -> date:
    """By BLS's rule of thumb, for where no calendar tells."""
    day: date = report_days(np.array([str(month)], dtype="M8[M]"))[0].item()
    holiday = day.month == 7 and day.day in (3, 4)  # BLS then reports on the Thursday
    return day - timedelta(days=holiday)


def is_eve(today: date, report: date) -> bool:
    """Whether a preview is due. No check runs at a weekend, so Monday's goes on Friday."""
    eve = report - timedelta(days=3 if report.weekday() == 0 else 1)
    return eve <= today < report
