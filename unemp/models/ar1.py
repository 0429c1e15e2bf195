"""The naive rival: a monthly AR(1) by least squares."""

import numpy as np

from unemp.data.history import History
from unemp.errors import FitError
from unemp.models.paths import Paths

MIN_TRANSITIONS = 12


def forecast(history: History, seed: int, draws: int = 2000, horizon: int = 24) -> Paths:
    """u[t] = c + phi u[t-1] + N(0, sigma^2), with phi at most 1."""
    rate = history.rate
    values = rate.to_numpy(dtype=float)
    usable = np.where(history.is_excluded(rate.index), np.nan, values)
    pairs = np.column_stack([usable[:-1], usable[1:]])
    before, after = pairs[~np.isnan(pairs).any(axis=1)].T
    if len(before) < MIN_TRANSITIONS:
        raise FitError(f"An AR(1) needs {MIN_TRANSITIONS + 1} consecutive months. Supply more.")
    centred = before - before.mean()
    phi = min(centred @ after / (centred @ centred), 1.0) if np.ptp(before) else 1.0
    residuals = after - phi * before
    shocks = np.random.default_rng(seed).standard_normal((horizon, draws))
    future = residuals.mean() + residuals.std(ddof=2) * shocks
    future[0] += phi * values[-1]
    for month in range(1, horizon):
        future[month] += phi * future[month - 1]
    return Paths(rate.index[-1], values, future.T)
