"""The downturn that a short, calm history has never shown.

A fit to one long expansion learns that the rate only falls. So where the data hold no downturn,
each path runs a small monthly risk of one, of a fixed shape. Otherwise this does nothing.
"""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from unemp.models.headline_inputs import HORIZON, PAST, RATE, Observed

MONTHS = 12
SEEN_AT = 0.25  # a rise of the logit within `MONTHS`: from 4.0% to 5.1%
DEPTH = 0.4  # of the assumed downturn, over `MONTHS`: from 4.0% to 5.9%
PRIOR_WAIT = 72  # months from one downturn to the next, before any data are seen


def hazard(observed: Observed) -> Float[Array, ""]:
    """The monthly risk, by the rule of succession: each calm month lowers it."""
    level, excluded = observed.levels[:PAST, RATE], observed.excluded[:PAST]
    skipped = jnp.cumsum(excluded)
    rises = (level[MONTHS:] - level[:-MONTHS] >= SEEN_AT) & (skipped[MONTHS:] == skipped[:-MONTHS])
    calm_months = jnp.sum(observed.measured[:PAST, RATE] & ~excluded)
    return jnp.where(rises.any(), 0, 1 / (PRIOR_WAIT + calm_months))


def draw(key: Array, risk: Float[Array, ""], paths: int) -> Float[Array, "horizon draw"]:
    """What each path's downturn, if any, adds to the logit of its rate."""
    wait = jnp.floor(jax.random.exponential(key, (paths,)) / jnp.maximum(risk, 1e-30))
    share = jnp.clip((jnp.arange(1, HORIZON + 1)[:, None] - wait) / MONTHS, 0, 1)
    return jnp.where(risk > 0, DEPTH * share, 0)
