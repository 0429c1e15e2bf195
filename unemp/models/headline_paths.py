"""Futures of the headline model, given its posterior and all that has been published.

A path starts a few months before the origin. In each month, what was published is taken as it is,
and the other series' shocks are drawn given it. So late claims are filled in, and claims that
have come out since the jobs report move the next print.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from unemp.models import headline_downturn as downturn
from unemp.models import headline_state as memory
from unemp.models.headline_inputs import HORIZON, PAST, RATE, SERIES, YEARS, Observed
from unemp.models.headline_posterior import (
    Posterior,
    exactly_jitted,
    local_variance,
    regression_table,
)
from unemp.models.headline_state import State, Units
from unemp.models.runtime import random_key

EDGE = 4  # months before the origin in which a series may be late
# Residuals have fat tails, so a normal with their variance would be too wide in the middle.
SHOCK_SCALE = 0.95
BLOCK = 2000  # paths; one compiled shape serves any number of draws


class Start(NamedTuple):
    """The last three run from `EDGE` months before the origin, and are NaN where not published."""

    state: State
    hazard: Float[Array, ""]  # of a downturn that the data have never shown
    benchmarks: Float[Array, "horizon year"]
    root: Float[Array, "series series"]  # of the shocks' covariance at the origin
    gains: Float[Array, "month series series"]  # from surprises in what is published, to all
    changes: Float[Array, "month series"]
    gaps: Float[Array, "month series"]


@exactly_jitted
def start(posterior: Posterior, observed: Observed) -> Start:
    units, first = posterior.units, PAST - EDGE
    design, changes = regression_table(observed, units)
    squares = (changes - design @ posterior.mean.T) ** 2
    variance = local_variance(squares[:PAST], observed.measured[:PAST], posterior.variance)[-1]
    variance = variance.at[RATE].max(_turmoil(observed, units))
    size = jnp.sqrt(variance) * posterior.used
    published = jnp.where(posterior.used, memory.standard_changes(observed, units), jnp.nan)[first:]
    gains = jax.vmap(_gain, (None, 0))(posterior.correlation, ~jnp.isnan(published))
    return Start(
        state=jax.tree.map(lambda months: months[first], memory.states_before(observed, units)),
        hazard=downturn.hazard(observed),
        benchmarks=jnp.asarray(observed.benchmarks),
        root=SHOCK_SCALE * size[:, None] * jnp.linalg.cholesky(posterior.correlation),
        gains=size[:, None] * gains / jnp.sqrt(variance),
        changes=published,
        gaps=observed.levels[first:] - units.centre,
    )


@exactly_jitted
def simulate_block(
    posterior: Posterior, start: Start, seed: int, block: int
) -> Float[Array, "horizon draw"]:
    """Rates in percent, each path with its own coefficients. The seed and block fix the noise."""
    units = posterior.units
    coefficient_key, shock_key = jax.random.split(jax.random.fold_in(random_key(seed), block))
    # Every draw is used with both signs, which halves the cost and lowers the error.
    half = posterior.factor @ jax.random.normal(
        coefficient_key, (*posterior.mean.shape, BLOCK // 2)
    )
    coefficients = posterior.mean[..., None] + _mirrored(half)
    shocks = _mirrored(
        start.root @ jax.random.normal(shock_key, (EDGE + HORIZON, SERIES, BLOCK // 2))
    )

    def step(state: State, month: tuple[Array, ...]) -> tuple[State, Array]:
        shock, gain, published, published_gap = month
        change = (coefficients * memory.predictors(state, units)).sum(axis=1) + shock
        surprise = memory.bounded(published)[:, None] - change
        change += gain @ jnp.where(jnp.isnan(surprise), 0, surprise)
        gap = state.gap + units.drift[:, None] + units.usual[:, None] * change
        gap = jnp.where(jnp.isnan(published_gap)[:, None], gap, published_gap[:, None])
        return memory.advance(state, change, gap), gap[RATE]

    states = jax.tree.map(lambda part: jnp.repeat(part[..., None], BLOCK, axis=-1), start.state)
    _, gaps = jax.lax.scan(step, states, (shocks, start.gains, start.changes, start.gaps))
    unseen = downturn.draw(jax.random.fold_in(shock_key, 7), start.hazard, BLOCK)
    # A benchmark moves the past too, so it adds no momentum.
    steps = jax.random.normal(jax.random.fold_in(shock_key, 8), (YEARS, BLOCK // 2))
    revised = _mirrored(start.benchmarks @ steps)
    return 100 * jax.nn.sigmoid(units.centre[RATE] + gaps[EDGE:] + unseen + revised)


def _turmoil(observed: Observed, units: Units) -> Array:
    """Inside the excluded window, the rate's shocks are half its last three changes."""
    changes = jnp.nan_to_num(observed.changes[PAST - 3 : PAST, RATE]) / units.usual[RATE]
    return jnp.where(observed.excluded[PAST - 1], jnp.mean((memory.bounded(changes) / 2) ** 2), 0)


def _gain(correlation: Array, published: Array) -> Array:
    """The regression of all standard shocks on the published ones."""
    among = jnp.where(published & published[:, None], correlation, jnp.eye(SERIES))
    return jnp.transpose(jnp.linalg.solve(among, correlation * published[:, None]))


def _mirrored(half: Array) -> Array:
    return jnp.concatenate([half, -half], axis=-1)
