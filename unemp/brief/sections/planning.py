"""Averages over the periods that budgets use, each taken along whole paths."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from unemp.brief.sections.figures import Spread, rounded
from unemp.models.paths import Paths

CASES = (0.05, 0.5, 0.95)  # low, base and high

Span = Literal["month", "quarter", "calendar_year", "fiscal_year"]


@dataclass(frozen=True, slots=True)
class Average:
    """The mean rate over a period. A month that was never published is left out of it."""

    span: Span
    period: str  # a fiscal year is named for the year in which it ends
    first_month: str
    last_month: str
    months_published: int
    months_missing: int
    mean: float
    low: float
    base: float
    high: float


def averages(paths: Paths, fan: tuple[Spread, ...], fiscal_year_start: int) -> tuple[Average, ...]:
    """Every period that ends within the forecast. `fan` is that of `paths`."""
    months = [
        Average("month", x.month, x.month, x.month, 0, 0, x.mean, x.q05, x.q50, x.q95) for x in fan
    ]
    longer = [_average(paths, *period) for period in _periods(paths.months, fiscal_year_start)]
    return (*months, *longer)


def _periods(
    ahead: pd.PeriodIndex, fiscal_year_start: int
) -> Iterator[tuple[Span, str, pd.Period, int]]:
    """Each period's span, name, last month and length."""
    for last in ahead[ahead.month % 3 == 0]:
        yield "quarter", f"{last.year}-Q{last.quarter}", last, 3
    for last in ahead[ahead.month == 12]:
        yield "calendar_year", str(last.year), last, 12
    for last in ahead[ahead.month % 12 + 1 == fiscal_year_start]:
        yield "fiscal_year", f"FY{last.year}", last, 12


def _average(paths: Paths, span: Span, name: str, last: pd.Period, length: int) -> Average:
    end = last.ordinal - paths.origin.ordinal
    past = paths.history[len(paths.history) - max(length - end, 0) :]
    published = past[~np.isnan(past)]
    future = paths.future[:, max(end - length, 0) : end]
    means = (published.sum() + future.sum(axis=1, dtype=float)) / (len(published) + future.shape[1])
    low, base, high = map(rounded, np.quantile(means, CASES))
    first, missing = str(last - length + 1), len(past) - len(published)
    mean = rounded(means.mean())
    return Average(span, name, first, str(last), len(published), missing, mean, low, base, high)
