"""Extremely randomized trees and a robust ridge regression, cross-fitted by year.

Each learner is an average of `FOLDS` parts, and each part never saw one year in `FOLDS`. So one
fit gives both a forecast and, for every past month, the error of a part that had not seen it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from jaxtyping import Bool, Float, Int
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from unemp.payrolls.lags import Column

FOLDS = 5
TREES_A_FOLD = 8
HALF_LIFE_MONTHS = 120
RIDGE_PENALTY = 0.1
HUBER_ROUNDS = 5

Table = Float[np.ndarray, "month feature"]
Part = Callable[[Table], Column]
Learner = Callable[[Table, Column, Column, np.random.RandomState], Part]


@dataclass(frozen=True, slots=True, eq=False)
class CrossFit:
    features: Table  # standardised, for every month
    folds: Int[np.ndarray, " month"]
    trained: Bool[np.ndarray, " month"]
    parts: tuple[Part, ...]

    def predict(self, features: Table | None = None) -> Column:
        """A month that was trained on gets the part that never saw it; any other, their mean."""
        features = self.features if features is None else features
        each = np.array([part(features) for part in self.parts])
        held_out: Column = each[self.folds, np.arange(len(features))]
        return np.asarray(np.where(self.trained, held_out, each.mean(axis=0)))


def cross_fit(learner: Learner, features: Table, target: Column, seed: int) -> CrossFit:
    """Fit to the months whose target is present, the recent ones counting most."""
    trained = ~np.isnan(target)
    age = np.arange(len(target))[::-1]
    weights = 0.5 ** (age / HALF_LIFE_MONTHS)
    features = _standardise(features, weights * trained)
    folds = age // 12 % FOLDS
    random = np.random.RandomState(seed)
    rows = [trained & (folds != fold) for fold in range(FOLDS)]
    parts = tuple(learner(features[own], target[own], weights[own], random) for own in rows)
    return CrossFit(features, folds, trained, parts)


def trees(features: Table, target: Column, weights: Column, random: np.random.RandomState) -> Part:
    # On a few hundred rows, ExtraTreesRegressor spends more on checks and clones than on trees.
    table = np.asfortranarray(features, dtype=np.float32)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        grown = [
            ExtraTreeRegressor(min_samples_leaf=3, max_features=0.6, random_state=random)
            .fit(table, target, weights, check_input=False)
            .tree_
            for _ in range(TREES_A_FOLD)
        ]

    def predict(new: Table) -> Column:
        new = np.ascontiguousarray(new, dtype=np.float32)
        return np.asarray(np.mean([tree.predict(new).ravel() for tree in grown], axis=0))

    return predict


def ridge(features: Table, target: Column, weights: Column, _: np.random.RandomState) -> Part:
    """With Huber's weights, so that a strike or a blizzard does not set the coefficients."""
    table = np.column_stack([features, np.ones(len(features))])
    penalty = RIDGE_PENALTY * np.diag(np.append(np.ones(features.shape[1]), 0))
    robust = weights
    for _round in range(HUBER_ROUNDS):
        weighted = table.T * robust / robust.sum()
        slopes = np.linalg.solve(weighted @ table + penalty, weighted @ target)
        misses = np.abs(target - table @ slopes) + 1e-12
        robust = weights * np.minimum(1, 1.5 * np.median(misses) / misses)
    return lambda new: new @ slopes[:-1] + slopes[-1]


def _standardise(features: Table, weights: Column) -> Table:
    """A missing value becomes the mean, and none may lie beyond the range that was trained on."""
    seen = ~np.isnan(features) & (weights > 0)[:, None]
    shares = seen * weights[:, None]
    mean = (shares * np.nan_to_num(features)).sum(axis=0) / shares.sum(axis=0).clip(min=1e-12)
    centred = np.nan_to_num(features - mean)
    past = centred * seen
    spread = np.sqrt(weights @ past**2 / weights.sum()).clip(min=1e-12)
    return np.asarray(centred.clip(past.min(axis=0), past.max(axis=0)) / spread)
