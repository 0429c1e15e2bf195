"""The headline probabilities, read off simulated paths of the rate."""

import numpy as np
from jaxtyping import Float

from unemp.models.paths import Paths

WITHIN = 12  # months
RISE = 1.0  # percentage points

# NBER's recession months are those around which the rate climbs fast.
MONTHS_BEFORE, MONTHS_AFTER = 3, 3
CLIMB, SOFTNESS = 0.6, 0.05


def recession_probability(paths: Paths) -> float:
    """The chance that the US is in recession at some time within 12 months."""
    return float(recession_chances(paths).mean())


def recession_chances(paths: Paths) -> Float[np.ndarray, " draw"]:
    """That chance on each path."""
    future = _ahead(paths, WITHIN + MONTHS_AFTER)
    present = np.flatnonzero(~np.isnan(paths.history))
    recent = np.interp(
        len(paths.history) - np.arange(MONTHS_BEFORE, 0, -1), present, paths.history[present]
    )
    rate = np.hstack([np.broadcast_to(recent, (len(future), MONTHS_BEFORE)), future])
    climb = (rate[:, -WITHIN:] - rate[:, :WITHIN]).max(axis=1)
    chances: np.ndarray = 0.5 + 0.5 * np.tanh((climb - CLIMB) / (2 * SOFTNESS))
    return chances


def p_rise(paths: Paths) -> float:
    """The chance that a print of the next 12 months stands a point or more above today's."""
    today = paths.history[~np.isnan(paths.history)][-1]
    return float(has_risen(today, _ahead(paths, WITHIN).max(axis=1)).mean())


def has_risen(today: float | np.ndarray, peak: np.ndarray) -> np.ndarray:
    """Whether `peak` stands a point above `today`, both rounded to 0.1 as prints are."""
    risen: np.ndarray = np.rint(10 * peak) - np.rint(10 * today) >= 10 * RISE
    return risen


def _ahead(paths: Paths, months: int) -> Float[np.ndarray, "draw month"]:
    if paths.step != 1 or paths.future.shape[1] < months:
        raise ValueError(f"need monthly paths of at least {months} months")
    return paths.future[:, :months].astype(float)
