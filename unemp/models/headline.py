"""The model behind the brief's fan and its recession probability.

A Bayesian vector autoregression of the rate, claims, payrolls and the yield spread, with
momentum, two nonlinear terms and slowly moving volatility. docs/forecaster.md describes it.
"""

from dataclasses import dataclass

import jax
import numpy as np

from unemp.data.history import NATIONAL_RATE, History
from unemp.errors import FitError
from unemp.models import headline_inputs as inputs
from unemp.models.headline_inputs import MADE_FROM, PAST, RATE, Observed
from unemp.models.headline_paths import BLOCK, EDGE, simulate_block, start
from unemp.models.headline_posterior import Posterior, estimate
from unemp.models.paths import Paths

DESIGN = 5  # raise it with any change to the model or its event: stored records are then redone
DRAWS = 40_000
MIN_CHANGES = 22  # of a series: what two years with one gap leave
INPUTS = (*inputs.UNROUNDED_FROM, *(name for names in MADE_FROM.values() for name in names))


@dataclass(frozen=True, slots=True, eq=False)
class Fit:
    posterior: Posterior
    used: tuple[str, ...]  # FRED ids, besides the series itself
    missing: tuple[str, ...]  # absent, too short, or over `EDGE` months late
    diagnostics: dict[str, float]


def forecast(history: History, seed: int, draws: int = DRAWS) -> Paths:
    """24 months of paths."""
    observed = inputs.observe(history)
    return _simulate(_fit(history, observed), history, observed, seed, draws)


def fit(history: History) -> Fit:
    return _fit(history, inputs.observe(history))


def simulate(fitted: Fit, history: History, seed: int, draws: int = DRAWS) -> Paths:
    """Paths from the end of `history`, which need not be the one that was fitted.

    One seed gives every fit and history the same noise, so that their differences are precise.
    """
    return _simulate(fitted, history, inputs.observe(history), seed, draws)


def usable_series(observed: Observed) -> np.ndarray:
    """Which of the model's series are long enough, move at all, and are up to date."""
    usable = observed.measured & ~observed.excluded[:, None]
    moves = (usable & (observed.changes != 0)).any(axis=0)
    recent = ~np.isnan(observed.levels[PAST - EDGE - 1 :]).all(axis=0)
    return np.asarray((usable.sum(axis=0) >= MIN_CHANGES) & moves & recent)


def require_usable(history: History, observed: Observed) -> np.ndarray:
    """`usable_series`, among which the rate itself must be."""
    used = usable_series(observed)
    if not used[RATE]:
        raise FitError(
            f"The headline model needs {MIN_CHANGES} monthly changes of {history.series} outside "
            "the excluded months, and not all zero. Supply a longer history."
        )
    return used


def as_paths(history: History, future: np.ndarray) -> Paths:
    if not np.isfinite(future).all():
        raise FitError(f"The headline model's paths of {history.series} failed. Check its inputs.")
    rate = history.rate
    return Paths(rate.index[-1], rate.to_numpy(dtype=float), np.asarray(future, dtype=float))


def _fit(history: History, observed: Observed) -> Fit:
    used = require_usable(history, observed)
    posterior = estimate(observed, used)
    values = jax.device_get(posterior)
    if not all(np.isfinite(part).all() for part in jax.tree.leaves(values)):
        raise FitError(f"The headline model's fit to {history.series} failed. Check its inputs.")
    wanted = {names: bool(used[column]) for column, names in MADE_FROM.items()}
    if history.series == NATIONAL_RATE:
        wanted[inputs.UNROUNDED_FROM] = inputs.is_unrounded(history)
    return Fit(
        posterior,
        used=tuple(name for names in wanted if wanted[names] for name in names),
        missing=tuple(
            name for names in wanted if not wanted[names] for name in _lacking(history, names)
        ),
        diagnostics={
            "months": int((observed.measured[:, RATE] & ~observed.excluded).sum()),
            "unexplained_share": float(values.variance[RATE]),
        },
    )


def _lacking(history: History, names: tuple[str, ...]) -> tuple[str, ...]:
    """Of series that are of use only together, those to blame."""
    return tuple(name for name in names if not history.has(name)) or names


def _simulate(fitted: Fit, history: History, observed: Observed, seed: int, draws: int) -> Paths:
    begin = start(fitted.posterior, observed)
    count = -(-draws // BLOCK)
    blocks = [simulate_block(fitted.posterior, begin, seed, block) for block in range(count)]
    return as_paths(history, np.hstack(blocks).T[:draws])
