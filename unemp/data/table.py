"""What sources deliver, before one series is chosen to forecast."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TypeAlias

import numpy as np
import pandas as pd

from unemp.data.history import no_weeks

Column: TypeAlias = "pd.Series[float]"


def no_months() -> pd.DataFrame:
    return pd.DataFrame(index=pd.PeriodIndex([], freq="M"))


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """Series by name. The fields that `History` has too mean the same there."""

    monthly: pd.DataFrame = field(default_factory=no_months)
    weekly: pd.DataFrame = field(default_factory=no_weeks)
    sources: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    unavailable: tuple[str, ...] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)  # a file's unusable series, and why
    renamed: Mapping[str, str] = field(default_factory=dict)  # from a heading to its series' id
    sample: bool = False
    series: str | None = None  # the series that a stored run forecast
    as_of: date | None = None  # the day that a stored run's values were known

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.monthly.columns, *self.weekly.columns]))


def by_month(columns: Mapping[str, Column]) -> pd.DataFrame:
    """The columns on one unbroken calendar, from the first value of any to the last."""
    table = pd.DataFrame(dict(columns), dtype=float).dropna(how="all")
    if table.empty:
        return no_months()
    months = pd.period_range(table.index.min(), table.index.max(), freq="M")
    return table.dropna(how="all", axis=1).reindex(months)


def by_week(columns: Mapping[str, Column]) -> pd.DataFrame:
    table = pd.DataFrame(dict(columns), dtype=float).dropna(how="all").dropna(how="all", axis=1)
    return no_weeks() if table.empty else table.sort_index().rename_axis(None)


def table_of(columns: Mapping[str, Column], source: str) -> Table:
    """Monthly and weekly columns, told apart by their index."""
    weekly = {name: x for name, x in columns.items() if isinstance(x.index, pd.DatetimeIndex)}
    monthly = {name: x for name, x in columns.items() if name not in weekly}
    return Table(by_month(monthly), by_week(weekly), sources=(source,))


def monthly_means(weeks: Column) -> Column:
    """The mean of the weeks that end in each month, for the months that have them all."""
    weeks = weeks.dropna()
    ends = pd.DatetimeIndex(weeks.index)
    # From any one week, the calendar says how many its month should have.
    due = np.asarray((ends.day - 1) // 7 + 1 + (ends.days_in_month - ends.day) // 7)
    months = weeks.groupby(ends.to_period("M"))
    complete = months.transform("size").to_numpy() == due
    means: Column = weeks[complete].groupby(ends[complete].to_period("M")).mean()
    return means


def merge(tables: Iterable[Table]) -> Table:
    """One table in which a later source's series replaces an earlier one's.

    A weekly series also gives its complete months. These win where they overlap an earlier
    monthly series, and keep the rest of it: a file of recent weeks shortens no history.
    """
    tables = list(tables)
    monthly: dict[str, Column] = {}
    weekly: dict[str, Column] = {}
    for table in tables:
        for name in table.monthly.columns:
            monthly[name] = table.monthly[name]
            weekly.pop(name, None)
        for name in table.weekly.columns:
            weekly[name] = table.weekly[name]
            if name not in table.monthly and table.as_of is None:
                means = monthly_means(weekly[name])
                monthly[name] = means.combine_first(monthly[name]) if name in monthly else means
    days = [table.as_of for table in tables if table.as_of]
    return Table(
        by_month(monthly),
        by_week(weekly),
        sources=_once(table.sources for table in tables),
        notes=_once(table.notes for table in tables),
        notices=_once(table.notices for table in tables),
        unavailable=tuple(
            name for name in _once(table.unavailable for table in tables) if name not in monthly
        ),
        left_out={
            name: why for x in tables for name, why in x.left_out.items() if name not in monthly
        },
        renamed={heading: name for table in tables for heading, name in table.renamed.items()},
        sample=any(table.sample for table in tables),
        series=next((table.series for table in reversed(tables) if table.series), None),
        as_of=max(days) if days and len(days) == len(tables) else None,
    )


def _once(groups: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for group in groups for text in group))


def listed(names: Iterable[str], most: int = 6) -> str:
    """Names for a message: the first few, and a count of the rest."""
    names = list(names)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
