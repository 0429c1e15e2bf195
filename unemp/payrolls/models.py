"""The payroll models. Each gives every month of a design a change, in thousands, out of sample."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from unemp.models.paths import Paths
from unemp.payrolls.features import ADJUSTED, UNADJUSTED, Design
from unemp.payrolls.lags import Column, change, lag, past_mean, same_month_mean
from unemp.payrolls.learners import CrossFit, Learner, Table, cross_fit, ridge, trees

HEADLINE = "headline"
RANGE_MONTHS = 84
SHUFFLES = 5


@dataclass(frozen=True, slots=True, eq=False)
class Approach:
    """A learner, its features, and the guess at growth that it has to correct."""

    learner: Learner
    features: Table
    guess: Column

    def fit(self, design: Design, seed: int) -> CrossFit:
        target = design.growth - self.guess
        target[design.fitted_before :] = np.nan
        return cross_fit(self.learner, self.features, target, seed)


def _trees_on_differences(design: Design) -> Approach:
    """The paper's first approach: target and features as changes over twelve months."""
    year_ago = np.vstack([np.full_like(design.features[:12], np.nan), design.features[:-12]])
    features = np.column_stack([design.features - year_ago, change(design.trend, 12)])
    return Approach(trees, features, same_month_mean(design.growth, 1))


def _trees_with_months(design: Design) -> Approach:
    """The paper's second approach: the calendar month as one-hot features."""
    features = np.column_stack([design.features, np.eye(12)[design.months.month - 1]])
    return Approach(trees, features, design.trend + design.season)


def _ridge(design: Design) -> Approach:
    return Approach(ridge, design.features, design.trend + design.season)


APPROACHES: dict[str, Callable[[Design], Approach]] = {
    "trees_differences": _trees_on_differences,
    "trees_months": _trees_with_months,
    "ridge": _ridge,
}
RULES: dict[str, Callable[[Design], Column]] = {
    "trend": lambda design: design.in_thousands(design.trend + design.season),
    "mean_12": lambda design: past_mean(change(design.level), 12),
    "year_ago": lambda design: same_month_mean(change(design.level), 1),
}
MODELS = (HEADLINE, *APPROACHES, *RULES)
TREES = ("trees_months", "trees_differences")
NAIVE = {ADJUSTED: "mean_12", UNADJUSTED: "year_ago"}
POOLS = {
    ADJUSTED: {"ridge": 0.675, "trees_months": 0.225, "trend": 0.1},
    UNADJUSTED: {"ridge": 0.4, "trees_months": 0.4, "trees_differences": 0.2},
}


def predict(design: Design, models: Collection[str], seed: int) -> dict[str, Column]:
    """The changes by each of `models` and by the members of the headline's pool."""
    pool = POOLS[design.target] if HEADLINE in models else {}
    changes = {}
    for name in dict.fromkeys([*pool, *models]):
        if name in RULES:
            changes[name] = RULES[name](design)
        elif name in APPROACHES:
            approach = APPROACHES[name](design)
            correction = approach.fit(design, seed).predict()
            changes[name] = design.in_thousands(approach.guess + correction)
    if pool:
        changes[HEADLINE] = np.sum([changes[name] * pool[name] for name in pool], axis=0)
    return changes


def to_paths(design: Design, changes: Column) -> Paths:
    """The last month's forecast, plus and minus each error of the last seven years.

    In an upheaval that the fits exclude, calm years say nothing: its own errors are taken.
    """
    printed, size = change(design.level), lag(design.level)
    misses = (printed - changes) / size
    errors = misses[design.skipped & ~np.isnan(misses)][-12:]
    if not (design.skipped[-2] and len(errors)):
        errors = misses[~np.isnan(design.growth + changes)][-RANGE_MONTHS:]
    draws = changes[-1] + size[-1] * np.concatenate([errors, -errors])
    return Paths(design.months[-2], printed[:-1], draws[:, None])


def importances(design: Design, model: str, seed: int) -> dict[str, float]:
    """How many thousands the recent out-of-sample error grows when a feature is shuffled."""
    approach = APPROACHES[model](design)
    fit = approach.fit(design, seed)
    recent = np.flatnonzero(fit.trained)[-RANGE_MONTHS:]
    random = np.random.default_rng(seed)

    def error(shuffled: slice) -> float:
        features = fit.features.copy()
        features[recent, shuffled] = features[random.permutation(recent), shuffled]
        changes = design.in_thousands(approach.guess + fit.predict(features))
        return float(np.abs(change(design.level) - changes)[recent].mean())

    columns = {name: slice(place, place + 1) for place, name in enumerate(design.names)}
    columns["calendar month" if model == "trees_months" else "trend"] = slice(len(columns), None)
    intact = error(slice(0))
    rises = {
        name: float(np.mean([error(own) for _ in range(SHUFFLES)])) - intact
        for name, own in columns.items()
    }
    return dict(sorted(rises.items(), key=lambda item: -item[1]))
