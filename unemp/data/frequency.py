"""From dated values to a monthly or a weekly series."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from unemp.data.publication import Days
from unemp.data.table import Column
from unemp.errors import DataError

_SPACINGS = {3: "quarterly", 6: "half-yearly", 12: "annual"}


class FrequencyError(DataError):
    """A series is neither monthly nor weekly. The text is a clause: "GDP is quarterly"."""


def on_calendar(name: str, days: Days, values: NDArray[np.float64]) -> Column:
    """The values present, in order: on a PeriodIndex if monthly, a DatetimeIndex if weekly."""
    present = ~np.isnan(values)
    order = np.argsort(days[present], kind="stable")
    days, values = days[present][order], values[present][order]
    steps = np.diff(np.unique(days)).astype(int)
    usual = _usual(steps) if len(steps) else 31
    if usual == 7 and (steps % 7 == 0).all():
        days, values = _once_each(name, days, values)
        return pd.Series(values, pd.DatetimeIndex(days))
    if usual < 20 and len(steps) > 2:
        kind = "daily" if usual < 5 else "dated several times a month, but not every 7 days"
        raise FrequencyError(f"{name} is {kind}")
    months, values = _once_each(name, days.astype("M8[M]"), values)
    gaps = np.diff(months).astype(int)
    spacing = _usual(gaps) if len(months) > 2 else 1
    if spacing > 2 or (spacing == 2 and gaps.min() == 2):
        kind = _SPACINGS.get(spacing, f"given every {spacing} months")
        raise FrequencyError(f"{name} is {kind}")
    return pd.Series(values, pd.PeriodIndex.from_ordinals(months.astype(int), freq="M"))


def _usual(steps: NDArray[np.int_]) -> int:
    return int(np.sort(steps)[(len(steps) - 1) // 2])


def _once_each(
    name: str, dates: Days, values: NDArray[np.float64]
) -> tuple[Days, NDArray[np.float64]]:
    repeated = dates[1:] == dates[:-1]
    clashes = np.flatnonzero(repeated & (values[1:] != values[:-1]))
    if len(clashes):
        at = clashes[0]
        raise DataError(
            f"{name} has two different values for {dates[at]}: "
            f"{values[at]:g} and {values[at + 1]:g}. Remove one."
        )
    dates, first = np.unique(dates, return_index=True)
    return dates, values[first]
