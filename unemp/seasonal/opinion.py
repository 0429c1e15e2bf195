"""A second opinion on the official seasonal adjustment of the unemployment rate."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from unemp.data.history import NATIONAL_RATE, History
from unemp.errors import DataError
from unemp.seasonal.model import Decomposition, decompose

UNADJUSTED_RATE = "UNRATENSA"
# The pattern moved faster before the 1990s: older years make the fit slower and worse.
WINDOW = 360
USUAL_MONTHS = 180
USUAL_SHARE = 0.95
DRIFT_MONTHS = 60
FEWEST_COMPARISONS = 24


@dataclass(frozen=True, slots=True)
class SecondOpinion:
    """In percentage points. "Usual" is what 95% of the last 15 years' months stayed within."""

    month: pd.Period
    since: pd.Period  # the last month with a rate before `month`
    official_move: float
    own_move: float
    usual_gap: float
    drift: float  # root mean square shift of the last twelve seasonal moves over five years
    usual_drift: float

    @property
    def gap(self) -> float:
        return self.own_move - self.official_move

    @property
    def flagged(self) -> bool:
        return abs(self.gap) > self.usual_gap

    @property
    def drifting(self) -> bool:
        return self.drift > self.usual_drift


def second_opinion(history: History) -> SecondOpinion:
    """Compare the latest move of the official rate with that of our own adjustment."""
    if history.series != NATIONAL_RATE:
        raise DataError(f"The seasonal second opinion is only for {NATIONAL_RATE}.")
    official = history.rate.iloc[-WINDOW:]
    raw = history.monthly.reindex(official.index, columns=[UNADJUSTED_RATE])[UNADJUSTED_RATE]
    if np.isnan(raw.iloc[-1]):
        raise DataError(
            f"The seasonal second opinion needs {UNADJUSTED_RATE} through {history.origin}. "
            "Add a source that has it."
        )
    raw = raw.loc[raw.first_valid_index() :]
    fit = decompose(raw, history.is_excluded(raw.index))
    # Filtered states judge each earlier month as this one is judged: without later data.
    rates = pd.DataFrame({"official": official, "own": raw - fit.seasonal_move.cumsum()}).dropna()
    moves = rates.diff()
    shifts = fit.seasonal_move.diff(DRIFT_MONTHS)
    drifts = (shifts**2).rolling(12).mean() ** 0.5
    usual_gap = _usual((moves["own"] - moves["official"]).abs(), history)
    return SecondOpinion(
        month=history.origin,
        since=rates.index[-2],
        official_move=round(float(moves["official"].iloc[-1]), 9),
        own_move=float(moves["own"].iloc[-1]),
        usual_gap=usual_gap,
        drift=float(drifts.iloc[-1]),
        usual_drift=_usual(drifts, history),
    )


def official_gap(history: History, fit: Decomposition) -> float | None:
    """The mean distance of an adjusted UNRATENSA from the official rate; None for other series."""
    if fit.observed.name != UNADJUSTED_RATE or not history.has(NATIONAL_RATE):
        return None
    gaps = (fit.adjusted[fit.fitted] - history.monthly[NATIONAL_RATE]).dropna().abs()
    return float(gaps.mean()) if len(gaps) else None


def _usual(sizes: "pd.Series[float]", history: History) -> float:
    earlier = sizes.iloc[-USUAL_MONTHS - 1 : -1]
    earlier = earlier[~history.is_excluded(earlier.index)].dropna()
    if len(earlier) < FEWEST_COMPARISONS:
        raise DataError(
            f"The seasonal second opinion needs ten years of {UNADJUSTED_RATE}. "
            "Give a longer history."
        )
    return float(earlier.quantile(USUAL_SHARE))
