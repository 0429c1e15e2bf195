"""Statistics of simulated paths. Each takes the paths of any model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from jaxtyping import Bool, Float
from numpy.lib.stride_tricks import sliding_window_view

from unemp.models.paths import Paths
from unemp.signals import sahm

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
SIMILAR = 0.5  # a starting rate within this many points of today's counts as similar


class Precedent(NamedTuple):
    """How often something followed past months like today. The months' horizons overlap."""

    hits: int
    starts: int


def fan(paths: Paths, quantiles: Sequence[float] = QUANTILES) -> pd.DataFrame:
    """By month: `mean`, and a column for each quantile, named as in `q05`."""
    by_month = np.sort(paths.future.T, axis=1)  # sorting first makes the quantiles much faster
    columns = {"mean": by_month.mean(axis=1, dtype=float)}
    for share, values in zip(quantiles, np.quantile(by_month, quantiles, axis=1), strict=True):
        columns[f"q{round(100 * share):02d}"] = values.astype(float)
    return pd.DataFrame(columns, index=paths.months)


def highest(paths: Paths, months: int) -> Float[np.ndarray, " draw"]:
    """Each path's highest rate within `months`, seen at its own steps and leaving out today."""
    return np.asarray(_within(paths, months).max(axis=1))


def lowest(paths: Paths, months: int) -> Float[np.ndarray, " draw"]:
    return np.asarray(_within(paths, months).min(axis=1))


def p_reach(paths: Paths, level: float, months: int) -> float:
    """The chance that the unrounded rate is `level` or more at some step within `months`."""
    return float(np.mean(highest(paths, months) >= level))


def wait_to_reach(paths: Paths, level: float) -> Float[np.ndarray, " draw"]:
    """Months until each path first stands at `level` or above; infinite if it never does."""
    return _wait(paths.future >= level, paths.step)


def p_rise_from_low(paths: Paths, rise: float, months: int) -> float:
    """The chance that within `months` the rate climbs `rise` above its lowest since today."""
    future = _within(paths, months)
    low = np.minimum(np.minimum.accumulate(future, axis=1), paths.history[-1])
    return float(np.mean((future - low >= rise).any(axis=1)))


def p_sahm(paths: Paths, months: int) -> float:
    """The chance that the Sahm rule stands triggered in at least one of the next `months`."""
    return float(np.mean((sahm.sahm_ahead(paths, months) >= sahm.THRESHOLD).any(axis=1)))


def upturns(rate: Float[np.ndarray, "*draw step"]) -> Bool[np.ndarray, "*draw step-3"]:
    """Wecker's turning points, from the fourth step on: two rises after a step without one.

    The pattern is far more common than recessions are, and is no sign of one.
    """
    change = np.diff(rate, axis=-1)
    return np.asarray((change[..., :-2] <= 0) & (change[..., 1:-1] > 0) & (change[..., 2:] > 0))


def wait_for_upturn(paths: Paths) -> Float[np.ndarray, " draw"]:
    """Months until each path, rounded as prints are, first completes Wecker's pattern."""
    past = paths.history[::-1][: 3 * paths.step : paths.step][::-1]
    past = np.broadcast_to(past, (len(paths.future), 3))
    return _wait(upturns(np.hstack([past, np.round(paths.future.astype(float), 1)])), paths.step)


def reach_precedent(paths: Paths, level: float, months: int) -> Precedent:
    """`p_reach` as history had it: from past months with a rate like today's, at the same steps.

    Only months whose whole horizon has passed count, and excluded months count like any other.
    """
    if len(paths.history) <= months:
        return Precedent(0, 0)
    spans = sliding_window_view(paths.history, months + 1)
    similar = spans[np.round(np.abs(spans[:, 0] - paths.history[-1]), 6) <= SIMILAR]
    reached = (similar[:, paths.step :: paths.step] >= level).any(axis=1)
    return Precedent(int(reached.sum()), len(similar))


def _within(paths: Paths, months: int) -> Float[np.ndarray, "draw step"]:
    steps = months // paths.step
    if not 1 <= steps <= paths.future.shape[1]:
        covered = f"{paths.step} to {paths.step * paths.future.shape[1]}"
        raise ValueError(f"the paths cover {covered} months, not {months}")
    return paths.future[:, :steps]


def _wait(happens: Bool[np.ndarray, "draw step"], step: int) -> Float[np.ndarray, " draw"]:
    return np.where(happens.any(axis=1), step * (happens.argmax(axis=1) + 1.0), np.inf)
