"""When each figure comes out, and so what could have been known on a day."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from unemp.data.catalogue import ADP, CLAIMS, JOBS_REPORT, RECESSION, STATES
from unemp.data.history import History

Days = NDArray[np.datetime64]

DAY, MONTH = np.timedelta64(1, "D"), np.timedelta64(1, "M")
RECESSION_LAG_MONTHS = 24
# Continued claims come out a week behind initial claims.
_DAYS_AFTER_WEEK = {"ICSA": 5, "CCSA": 12, "IURSA": 12}
_DAYS_AFTER_MONTH = {"TB3MS": 4, "GS10": 4, "INDPRO": 18, "JTSJOL": 45}
# Reports that a government shutdown held up. October 2025's payrolls came with November's.
_DELAYED_REPORTS = {
    "1995-12": "1996-01-19",
    "2013-09": "2013-10-22",
    "2013-10": "2013-11-08",
    "2025-09": "2025-11-20",
    "2025-10": "2025-12-16",
    "2025-11": "2025-12-16",
    "2026-01": "2026-02-11",
}
# BLS's announced days, which the rule below cannot replace: a holiday or a shutdown moves them.
_ANNOUNCED_REPORTS = [
    date(2027, month, day) for month, day in enumerate([8, 5, 5, 2, 7, 4, 2, 6, 3, 8, 5, 3], 1)
]


def announced_report(day: date) -> date | None:
    """The first jobs report on or after `day`, within the years whose calendar is built in."""
    if day.year < _ANNOUNCED_REPORTS[0].year:
        return None
    return next((report for report in _ANNOUNCED_REPORTS if report >= day), None)


def report_days(months: Days) -> Days:
    """The day of each month's jobs report: the third Friday after the week of the 12th."""
    twelfth = months.astype("M8[D]") + 11 * DAY
    days = np.busday_offset(twelfth, 0, roll="forward", weekmask="Sat") + 20 * DAY
    day_of_year = (days - days.astype("M8[Y]")).astype(int) + 1
    days = np.where(day_of_year <= 3, days + 7 * DAY, days)  # BLS waits a week at New Year
    for month, day in _DELAYED_REPORTS.items():
        days[months == np.datetime64(month)] = np.datetime64(day)
    return np.asarray(days)


def publication_days(name: str, months: Days) -> Days:
    """The day by which each month's value of a series is out. In doubt, it errs late."""
    if name in JOBS_REPORT:
        return report_days(months)
    if name == ADP:
        return report_days(months) - 2 * DAY
    if name == RECESSION:
        return report_days(months + RECESSION_LAG_MONTHS * MONTH)
    if name in CLAIMS:
        last_week = np.busday_offset(_last_day(months), 0, roll="backward", weekmask="Sat")
        return np.asarray(last_week + _DAYS_AFTER_WEEK[name] * DAY)
    if name in _DAYS_AFTER_MONTH:
        return _last_day(months) + _DAYS_AFTER_MONTH[name] * DAY
    if name in STATES:  # January's rates wait for the yearly revision, in March
        months = np.where(months.astype(int) % 12 == 0, months + MONTH, months)
    return np.maximum(_last_day(months + MONTH), report_days(months))


def _last_day(months: Days) -> Days:
    return np.asarray((months + MONTH).astype("M8[D]") - DAY)


def months_published(monthly: pd.DataFrame, day: date) -> pd.DataFrame:
    """The table without the values that came out after `day`."""
    months = pd.PeriodIndex(monthly.index).asi8.astype("M8[M]")
    with_report = report_days(months)
    due = np.empty(monthly.shape, dtype="M8[D]")
    for column, name in enumerate(monthly.columns):
        due[:, column] = with_report if name in JOBS_REPORT else publication_days(name, months)
    values = np.where(due <= np.datetime64(day), monthly.to_numpy(), np.nan)
    return without_empty_end(pd.DataFrame(values, monthly.index, monthly.columns))


def weeks_published(weekly: pd.DataFrame, day: date) -> pd.DataFrame:
    """The table without the weeks that came out after `day`."""
    lags = np.array([_DAYS_AFTER_WEEK.get(name, 5) for name in weekly.columns], dtype=int)
    due = weekly.index.to_numpy().astype("M8[D]")[:, None] + lags * DAY
    values = np.where(due <= np.datetime64(day), weekly.to_numpy(dtype=float), np.nan)
    return without_empty_end(pd.DataFrame(values, weekly.index, weekly.columns))


def without_empty_end(table: pd.DataFrame) -> pd.DataFrame:
    """Empty rows and columns would tell how far the later data reach."""
    present = ~np.isnan(table.to_numpy(dtype=float))
    rows = np.flatnonzero(present.any(axis=1))
    kept: pd.DataFrame = table.iloc[: rows.max(initial=-1) + 1, present.any(axis=0)]
    return kept


def published_by(revised: History, day: date) -> History:
    """The months and weeks that were out on `day`, with today's revised values."""
    note = (
        f"The data are cut to what had been published by {day}, "
        "but the values are revised ones, not those known then."
    )
    return replace(
        revised,
        monthly=months_published(revised.monthly, day),
        weekly=weeks_published(revised.weekly, day),
        as_of=day,
        notes=(*revised.notes, note),
    )
