"""The Sahm rule, on data and on simulated paths."""

import numpy as np
from jaxtyping import Float
from numpy.lib.stride_tricks import sliding_window_view

from unemp.models.paths import Paths

THRESHOLD = 0.5
MEMORY = 14  # earlier months that one value depends on


def sahm(rate: Float[np.ndarray, "*draw month"]) -> Float[np.ndarray, "*draw month-14"]:
    """The Sahm indicator in percentage points, from the 15th month on.

        S[t] = m[t] - min(m[t-12], ..., m[t-1]),  m[t] = mean(u[t-2], u[t-1], u[t])

    An unpublished month (NaN) is left out of its means. Rounding to 0.01 keeps an exact 0.50
    from slipping under the threshold.
    """
    if rate.shape[-1] <= MEMORY:
        raise ValueError(f"need at least {MEMORY + 1} months, got {rate.shape[-1]}")
    # Months go first, so that each step below works on whole rows of draws.
    by_month = np.ascontiguousarray(np.moveaxis(rate, -1, 0), dtype=float)
    present = ~np.isnan(by_month)
    with np.errstate(invalid="ignore"):
        mean = _sum_of_three(np.where(present, by_month, 0)) / _sum_of_three(present.astype(float))
    low = np.fmin.reduce(sliding_window_view(mean[:-1], 12, axis=0), axis=-1)
    value: np.ndarray = np.round(mean[12:] - low, 2) + 0.0  # adding 0.0 turns -0.0 into 0.0
    return np.moveaxis(value, 0, -1)


def sahm_ahead(paths: Paths, horizon: int) -> Float[np.ndarray, "draw horizon"]:
    """The indicator in each of the next months, with simulated rates rounded as prints are."""
    if paths.step != 1:
        raise ValueError("the Sahm rule needs monthly paths")
    prints = np.round(paths.future[:, :horizon].astype(float), 1)
    past = np.broadcast_to(paths.history[-MEMORY:], (len(prints), MEMORY))
    return sahm(np.hstack([past, prints]))


def _sum_of_three(values: np.ndarray) -> np.ndarray:
    total: np.ndarray = values[:-2] + values[1:-1] + values[2:]
    return total
