"""What the headline model sees of a `History`, as arrays of one fixed shape."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from jaxtyping import Bool, Float

from unemp.data.catalogue import STATES
from unemp.data.history import NATIONAL_RATE, History

# The model's series, in the order of their columns, and the FRED ids that each is made from.
SERIES = 4
RATE, CLAIMS, PAYROLLS, SPREAD = range(SERIES)
MADE_FROM = {CLAIMS: ("ICSA",), PAYROLLS: ("PAYEMS",), SPREAD: ("GS10", "TB3MS")}
UNROUNDED_FROM = ("CE16OV", "CLF16OV")

PAST = 960  # months up to the origin; earlier ones would have next to no weight
YEARS = 2
HORIZON = 12 * YEARS
AGREEMENT = 0.06  # points from its print within which a ratio is that print, unrounded
LOWEST_RATE = 0.05  # a printed 0.0 has no logit
# BLS re-estimates each state's level once a year, with January's print. This is the standard
# deviation of that step, in logits. docs/panel.md says what it rests on.
BENCHMARK = 0.05


class Observed(NamedTuple):
    """Rows are months, and row `PAST - 1` is the origin. Rates are logits, counts logarithms."""

    levels: Float[np.ndarray, "month series"]  # gaps bridged; NaN outside a series' span
    changes: Float[np.ndarray, "month series"]  # NaN where not known
    measured: Bool[np.ndarray, "month series"]  # both ends of the change were published
    excluded: Bool[np.ndarray, " month"]  # the change starts or ends in the excluded window
    benchmarks: Float[np.ndarray, "horizon year"]  # how far each one moves the prints from then on


def observe(history: History) -> Observed:
    origin = history.origin
    months = pd.period_range(end=origin + HORIZON, periods=PAST + HORIZON)
    published = _levels(history, months)
    levels = np.column_stack([_bridged(column) for column in published.T])
    changes = np.diff(levels, axis=0, prepend=np.nan)
    measured = ~np.isnan(np.diff(published, axis=0, prepend=np.nan))
    inside = history.is_excluded(months)
    excluded = inside | np.append(False, inside[:-1])
    if not inside[PAST - 1]:
        # Once the window is over it leaves no trace. Inside it, it is all that there is to go on.
        past = excluded & (np.arange(len(months)) < PAST)
        changes[past], measured[past] = np.nan, False
    years_on = (origin.month + np.arange(HORIZON)) // 12
    benchmarks = BENCHMARK * (history.series in STATES) * (years_on[:, None] > np.arange(YEARS))
    levels, changes, benchmarks = (x.astype(np.float32) for x in (levels, changes, benchmarks))
    return Observed(levels, changes, measured, excluded, benchmarks)


def is_unrounded(history: History) -> bool:
    """Whether the origin's rate is known beyond its printed decimal."""
    last = history.monthly.loc[: history.origin].iloc[-1]
    printed, *counts = (np.array(last.get(x, np.nan)) for x in (history.series, *UNROUNDED_FROM))
    return bool(_agrees(printed, _ratio(*counts)))


def _levels(history: History, months: pd.PeriodIndex) -> Float[np.ndarray, "month series"]:
    table = history.monthly.reindex(months)

    def column(name: str) -> np.ndarray:
        return table[name].to_numpy(dtype=float) if name in table else np.full(len(months), np.nan)

    rate = column(history.series)
    if history.series == NATIONAL_RATE:
        ratio = _ratio(*map(column, UNROUNDED_FROM))
        rate = np.where(_agrees(rate, ratio), ratio, rate)
    return np.column_stack(
        [
            _logit(rate),
            _log(_with_latest_weeks(column("ICSA"), history.weekly, months)),
            _log(column("PAYEMS")),
            column("GS10") - column("TB3MS"),
        ]
    )


def _with_latest_weeks(
    claims: np.ndarray, weekly: pd.DataFrame, months: pd.PeriodIndex
) -> Float[np.ndarray, " month"]:
    """Monthly claims, carried on by the weeks since. The last four stand for a month not over."""
    weeks = weekly["ICSA"].dropna() if "ICSA" in weekly else pd.Series()
    if weeks.empty:
        return claims
    row = weeks.index.to_numpy("M8[M]").astype(int) - months[0].ordinal
    values, extended = weeks.to_numpy(), claims.copy()
    last = np.flatnonzero(~np.isnan(claims)).max(initial=-1)
    for month in np.unique(row[(row > last) & (row < len(months))]):
        own = values[row == month]
        extended[month] = (own if len(own) >= 4 else values[row <= month][-4:]).mean()
    return extended


def _ratio(employed: np.ndarray, labour_force: np.ndarray) -> np.ndarray:
    rate: np.ndarray = 100 * (1 - employed / np.where(labour_force > 0, labour_force, np.nan))
    return rate


def _agrees(printed: np.ndarray, ratio: np.ndarray) -> np.ndarray:
    """False where the print was replaced: by a user's file, say, or by an assumed one."""
    return np.asarray(np.abs(ratio - printed) <= AGREEMENT)


def _logit(rate: np.ndarray) -> np.ndarray:
    bounded = np.clip(rate, LOWEST_RATE, 100 - LOWEST_RATE)
    return np.asarray(np.log(bounded / (100 - bounded)))


def _log(count: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(np.where(count > 0, count, np.nan)))


def _bridged(values: np.ndarray) -> np.ndarray:
    present = np.flatnonzero(~np.isnan(values))
    if len(present) == 0:
        return values
    rows = np.arange(len(values))
    return np.asarray(np.interp(rows, present, values[present], left=np.nan, right=np.nan))
