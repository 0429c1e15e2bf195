"""The data as they stood on one day."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from jaxtyping import Bool

from unemp.errors import DataError

NATIONAL_RATE = "UNRATE"
PANDEMIC = (pd.Period("2020-03", "M"), pd.Period("2021-12", "M"))
STALE_AFTER_DAYS = 75


def no_weeks() -> pd.DataFrame:
    return pd.DataFrame(index=pd.DatetimeIndex([]))


@dataclass(frozen=True, eq=False)
class History:
    """Series by FRED id, on a true calendar: a month without a value is a NaN, never a lost row.

    Series end in different months, so `monthly` may run past `origin`.
    """

    series: str  # the column of `monthly` to forecast
    monthly: pd.DataFrame  # floats on an unbroken monthly PeriodIndex
    as_of: date  # nothing here was published after this day
    weekly: pd.DataFrame = field(default_factory=no_weeks)  # indexed by each week's last day
    sources: tuple[str, ...] = ()  # as a reader should see them named
    notes: tuple[str, ...] = ()  # sentences for the brief: what was missing, replaced or adjusted
    excluded: tuple[pd.Period, pd.Period] | None = PANDEMIC  # first and last month that fits skip
    sample: bool = False  # the packaged sample is among the sources
    notices: tuple[str, ...] = ()  # sentences that a source's terms require the brief to print
    unavailable: tuple[str, ...] = ()  # series whose download failed, and may work next time

    def __post_init__(self) -> None:
        months = self.monthly.index
        if not isinstance(months, pd.PeriodIndex) or (np.diff(months.asi8) != 1).any():
            raise ValueError("`monthly` needs one row for each calendar month, in order")
        if not self.has(self.series):
            raise DataError(
                f"The data hold no value of {self.series} for the months asked for. "
                "Give a later --through or --as-of, or another --source."
            )

    def has(self, name: str) -> bool:
        return name in self.monthly and not np.isnan(self.monthly[name].to_numpy()).all()

    @property
    def rate(self) -> "pd.Series[float]":
        """The series to forecast, from its first value to its last."""
        column = self.monthly[self.series]
        present = np.flatnonzero(~np.isnan(column.to_numpy()))
        return column.iloc[present[0] : present[-1] + 1]

    @cached_property
    def origin(self) -> pd.Period:
        """The last month with a value of the series to forecast."""
        month: pd.Period = self.rate.index[-1]
        return month

    @property
    def stale(self) -> bool:
        """Whether the last month ended over 75 days before `as_of`."""
        return (self.as_of - self.origin.end_time.date()).days > STALE_AFTER_DAYS

    def digest(self) -> str:
        """A hash of the names, dates and values alone: not of their order, source or day."""
        digest = hashlib.sha256()
        for kind, table in (("monthly", self.monthly), ("weekly", self.weekly)):
            dates = table.index.astype(str).to_numpy(dtype="S10")
            for name in sorted(table.columns):
                values = table[name].to_numpy(dtype="<f8")
                present = ~np.isnan(values)
                if present.any():
                    digest.update(f"{kind} {name!r} {present.sum()}".encode())
                    digest.update(dates[present].tobytes() + values[present].tobytes())
        return digest.hexdigest()

    def is_excluded(self, months: pd.Index) -> Bool[np.ndarray, " month"]:
        if self.excluded is None:
            return np.zeros(len(months), dtype=bool)
        first, last = self.excluded
        return np.asarray((months >= first) & (months <= last))

    def through(self, month: pd.Period) -> Self:
        """Without anything dated after `month`."""
        return replace(
            self,
            monthly=self.monthly.iloc[: max(month.ordinal - self.monthly.index[0].ordinal + 1, 0)],
            weekly=self.weekly[self.weekly.index <= month.end_time],
        )
