"""Series as they were first published and then revised, and what was known on a day."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from unemp.data.catalogue import RECESSION, fred_id
from unemp.data.dates import CellError, quoted, read_dates
from unemp.data.history import History
from unemp.data.layouts import MOST_TITLE_ROWS, key
from unemp.data.numbers import decimal_mark, read_numbers
from unemp.data.publication import Days, months_published, weeks_published, without_empty_end
from unemp.data.sheets import Row, read_sheets
from unemp.data.table import Column, Table, by_week, listed, monthly_means
from unemp.errors import DataError

COLUMNS = ["series", "realtime_start", "date", "value"]


@dataclass(frozen=True, slots=True, eq=False)
class Revisions:
    """Every value that one series has had, in the order of publication."""

    dates: Days  # each date observed, once, in order
    published: Days
    positions: NDArray[np.intp]  # in `dates`
    values: NDArray[np.float64]  # NaN where a value was withdrawn

    def on(self, day: date) -> NDArray[np.float64]:
        """The value of each of `dates` as it stood on `day`."""
        count = np.searchsorted(self.published, np.datetime64(day), side="right")
        newest = np.full(len(self.dates), -1)
        np.maximum.at(newest, self.positions[:count], np.arange(count))
        return np.where(newest >= 0, self.values[newest], np.nan)

    @property
    def step_days(self) -> int:
        return int(np.diff(self.dates).astype(int).min(initial=31))


@dataclass(frozen=True, slots=True, eq=False)
class Vintages:
    series: dict[str, Revisions]
    source: str
    notices: tuple[str, ...] = ()

    @classmethod
    def from_rows(cls, rows: pd.DataFrame, source: str, notices: tuple[str, ...] = ()) -> Self:
        """From typed `COLUMNS`, where a row holds until a later one for the same date."""
        rows = rows[COLUMNS].drop_duplicates().sort_values("realtime_start", kind="stable")
        twice = rows[rows.duplicated(COLUMNS[:3])]
        if len(twice):
            name, published, observed, _ = twice.iloc[0]
            raise DataError(
                f"{source} has two values of {name} for {observed:%Y-%m-%d} "
                f"in the vintage of {published:%Y-%m-%d}. Remove one."
            )
        series = {}
        for name, own in rows.groupby("series"):
            dates, positions = np.unique(own["date"].to_numpy("M8[D]"), return_inverse=True)
            published = own["realtime_start"].to_numpy("M8[D]")
            series[str(name)] = Revisions(dates, published, positions, own["value"].to_numpy(float))
        return cls(series, source, notices)

    def days(self, name: str) -> list[date]:
        """The days on which a series changed, in order."""
        days: list[date] = np.unique(self.series[name].published).tolist()
        return days

    def on(self, day: date) -> Table:
        """The series as they stood at the end of `day`."""
        first = min(series.dates[0] for series in self.series.values()).astype("M8[M]")
        last = max(series.dates[-1] for series in self.series.values()).astype("M8[M]")
        months = pd.PeriodIndex.from_ordinals(
            np.arange(first.astype(int), last.astype(int) + 1), freq="M"
        )
        grid = np.full((len(months), len(self.series)), np.nan)
        weekly: dict[str, Column] = {}
        for column, (name, series) in enumerate(self.series.items()):
            values = series.on(day)
            if series.step_days >= 28:
                grid[(series.dates.astype("M8[M]") - first).astype(int), column] = values
                continue
            dated = pd.Series(values, pd.DatetimeIndex(series.dates))
            if series.step_days >= 7:
                weekly[name] = dated
                means = monthly_means(dated)
            else:  # daily: the last month that has begun may not be over
                means = dated.groupby(pd.DatetimeIndex(dated.index).to_period("M")).mean()
                means = means.dropna().iloc[:-1]
            grid[:, column] = means.reindex(months)
        monthly = without_empty_end(pd.DataFrame(grid, months, list(self.series)))
        table = Table(monthly, sources=(self.source,), notices=self.notices, as_of=day)
        return replace(table, weekly=by_week(weekly)) if weekly else table


def known_on(
    day: date, vintages: Vintages, revised: History, keep: Collection[str] = ()
) -> History:
    """The History that could have been had on `day`.

    A monthly series without vintages is missing, unless `keep` names it. Those kept, weekly
    series and NBER's dates come from `revised`, each cut by its publication lag.
    """
    then = vintages.on(day)
    if revised.series not in then.monthly:
        raise _no_vintage(day, vintages, revised.series)
    borrowed = [
        name
        for name in dict.fromkeys([RECESSION, *keep])
        if name in revised.monthly and name not in vintages.series
    ]
    late = months_published(revised.monthly[borrowed], day)
    monthly = pd.concat([then.monthly, late], axis=1, sort=True)
    if len(monthly):  # the two may not touch
        monthly = monthly.reindex(pd.period_range(monthly.index[0], monthly.index[-1]))
    weeks = weeks_published(revised.weekly.drop(columns=then.weekly.columns, errors="ignore"), day)
    as_revised = [name for name in late if name != RECESSION] + [f"weekly {x}" for x in weeks]
    note = f"The data are as they stood on {day}"
    if as_revised:
        note += f", except that these are revised: {listed(map(str, as_revised), most=12)}"
    return replace(
        revised,
        monthly=monthly,
        weekly=pd.concat([then.weekly, weeks], axis=1, sort=True) if len(then.weekly) else weeks,
        as_of=day,
        sources=(*revised.sources, *then.sources),
        notes=(*revised.notes, note + "."),
        notices=tuple(dict.fromkeys([*revised.notices, *then.notices])),
    )


def _no_vintage(day: date, vintages: Vintages, name: str) -> DataError:
    if name not in vintages.series:
        return DataError(
            f"There are no vintages of {name} in {vintages.source}, only of "
            f"{listed(vintages.series)}. Leave out --vintages to use revised data."
        )
    return DataError(
        f"The first vintage of {name} in {vintages.source} is of {vintages.days(name)[0]}, "
        f"after {day}. Choose a later day, or leave out --vintages to use revised data."
    )


def read_vintages(path: str | Path) -> Vintages:
    """A file of `COLUMNS`, which holds the new or changed values of each day."""
    path = Path(path).expanduser()
    wanted = [key(name) for name in COLUMNS]
    for sheet in read_sheets(path):
        for at, row in enumerate(sheet.rows[:MOST_TITLE_ROWS]):
            keys = [key(heading) for heading in row.cells]
            if set(wanted) <= set(keys) and (body := sheet.rows[at + 1 :]):
                cells = [[row.cell(keys.index(name)) for row in body] for name in wanted]
                try:
                    _require_no_more_cells(body, len(keys))
                    return Vintages.from_rows(_typed(*cells), f"vintages from {path.name}")
                except CellError as error:
                    raise sheet.fault(body[error.position], str(error)) from None
    raise DataError(f"{path} holds no vintages. It needs the columns {','.join(COLUMNS)}.")


def _require_no_more_cells(rows: list[Row], width: int) -> None:
    for position, row in enumerate(rows):
        if any(row.cells[width:]):
            raise CellError(position, "it has more cells than the header. Use decimal points.")


def _typed(
    names: list[str], published: list[str], dates: list[str], values: list[str]
) -> pd.DataFrame:
    # A misspelt name would quietly take its row away from the series that it belongs to.
    for name in dict.fromkeys(names):
        if not re.fullmatch(r"\w+", name, re.ASCII):
            raise CellError(names.index(name), f"{quoted(name)} is no series' id. Correct it.")
    columns = (
        [fred_id(name) for name in names],
        read_dates(published),
        read_dates(dates),
        read_numbers(values, decimal_mark(values) or "."),
    )
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))
