"""The headline model's memory of the past, and the predictors that it reads from it.

Fitting and simulating step the same `advance`. The latter adds a last axis of draws.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from unemp.models.headline_inputs import RATE, SERIES, SPREAD, Observed
from unemp.models.runtime import one_kernel

# Momentum is an exponential mean of a series' changes at each of these decays: the last month,
# then half-lives of 1, 3, 8 and 34 months. Unlike lags, these average out the survey's noise.
DECAYS = np.array([0.0, 0.5, 0.8, 0.92, 0.98], dtype=np.float32)
QUARTERLY = 2  # the decay by which the rate counts as rising
CURVE_DECAY = 0.9  # the yield curve acts with a lag of most of a year
FLAT_AT, FLAT_WIDTH = 0.5, 0.4  # points of spread around which the curve turns from steep to flat
LARGEST_CHANGE = 5.0  # in usual changes: a strike is remembered as no more
LARGEST_EXCLUDED = 1.0  # what was learnt from other times must not extrapolate a lockdown

# The predictors after the momenta, which come first, by decay and then by series.
MOMENTA = len(DECAYS) * SERIES
CONSTANT, RATE_GAP, RISING, CURVE, FLAT = range(MOMENTA, MOMENTA + 5)
PREDICTORS = MOMENTA + 5


class Units(NamedTuple):
    """A standard change is (change - drift) / usual."""

    drift: Float[Array, " series"]
    usual: Float[Array, " series"]
    centre: Float[Array, " series"]  # the mean level
    swing: Float[Array, " series"]  # the level's standard deviation


class State(NamedTuple):
    gap: Float[Array, "series ..."]  # level less centre
    momentum: Float[Array, "decay series ..."]
    curve: Float[Array, "..."]  # an exponential mean of the yield spread's gap


def advance(
    state: State, change: Float[Array, "series ..."], gap: Float[Array, "series ..."]
) -> State:
    """The state after a month with these standard changes, which ends at `gap`."""
    decays = DECAYS.reshape(-1, *[1] * change.ndim)
    momentum = state.momentum * decays + bounded(change) * (1 - decays)
    return State(gap, momentum, CURVE_DECAY * state.curve + (1 - CURVE_DECAY) * gap[SPREAD])


def predictors(state: State, units: Units) -> Float[Array, "predictor ..."]:
    """Two are not linear. A rising rate feeds on itself, as a falling one does not; and only a
    flat or inverted curve says anything about jobs."""
    # Slow means vary less, so they are scaled up: by the root of what would equalise white noise.
    gain = (((1 + DECAYS) / (1 - DECAYS)) ** 0.25).reshape(-1, *[1] * state.gap.ndim)
    momenta = gain * state.momentum
    others = [
        jnp.ones_like(state.curve),
        state.gap[RATE] / units.swing[RATE],
        jnp.maximum(momenta[QUARTERLY, RATE], 0),
        state.curve,
        2 * jax.nn.sigmoid((FLAT_AT - state.curve - units.centre[SPREAD]) / FLAT_WIDTH),
    ]
    return jnp.concatenate([momenta.reshape(MOMENTA, *state.curve.shape), jnp.stack(others)])


def standard_changes(observed: Observed, units: Units) -> Float[Array, "month series"]:
    changes = (observed.changes - units.drift) / units.usual
    tamed = jnp.clip(changes, -LARGEST_EXCLUDED, LARGEST_EXCLUDED)
    return jnp.where(observed.excluded[:, None], tamed, changes)


def bounded(change: Array) -> Array:
    return jnp.clip(change, -LARGEST_CHANGE, LARGEST_CHANGE)


def states_before(observed: Observed, units: Units) -> State:
    """The state at the start of each month, along a leading axis. What is unknown is average."""
    changes = jnp.nan_to_num(standard_changes(observed, units))
    return _walk(changes, jnp.nan_to_num(observed.levels - units.centre))


@one_kernel
def _walk(changes: Array, gaps: Array) -> State:
    def step(state: State, month: tuple[Array, Array]) -> tuple[State, State]:
        return advance(state, *month), state

    start = State(jnp.zeros(SERIES), jnp.zeros((len(DECAYS), SERIES)), jnp.zeros(()))
    return jax.lax.scan(step, start, (changes, gaps))[1]
