"""The headline model's posterior, in closed form.

    change[t, k] = coefficients[k] . predictors[t] + sqrt(variance[t, k]) shock[t, k]

Coefficients have independent normal priors around zero, which is a random walk. Given the
variances, each equation's posterior is normal. The variances move slowly, and are estimated from
the residuals of a first pass. Shocks are normal, and correlated within a month.
"""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.linalg import solve_triangular
from jaxtyping import Array, Bool, Float

from unemp.models import headline_state as memory
from unemp.models.headline_inputs import PAST, PAYROLLS, SERIES, SPREAD, Observed
from unemp.models.headline_state import Units
from unemp.models.runtime import Arguments, Result, one_kernel

DISCOUNT = 0.998  # a month's weight halves in 29 years
VARIANCE_DECAY = 0.92
VARIANCE_ANCHOR = 0.03  # the weight of a series' overall variance in its local one
CORRELATION_ANCHOR = 6.0  # months of uncorrelated shocks that the prior is worth
SMALLEST = 1e-6  # keeps a series that never moves from dividing by zero

# Prior standard deviations, in standard changes for each unit of a predictor.
OWN_MOMENTUM, OTHER_MOMENTUM = 0.2, 0.1
CONSTANT, RATE_GAP, RISING, CURVE, FLAT = 1.0, 0.03, 0.2, 0.1, 0.3


class Posterior(NamedTuple):
    """Coefficients are `mean + factor @ z`, with z standard normal."""

    units: Units
    used: Bool[Array, " series"]
    mean: Float[Array, "series predictor"]
    factor: Float[Array, "series predictor predictor"]
    variance: Float[Array, " series"]  # of the shocks, over all months
    correlation: Float[Array, "series series"]


def exactly_jitted(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """`jax.jit`, without the short floats in which a GPU multiplies matrices by default."""
    return jax.jit(jax.default_matmul_precision("highest")(function))


@exactly_jitted
def estimate(observed: Observed, used: Bool[Array | np.ndarray, " series"]) -> Posterior:
    """Series that are not `used` get no equation, and enter none."""
    used = jnp.asarray(used)
    usable = observed.measured & ~observed.excluded[:, None] & used
    units = _units(observed, usable)
    design, changes = regression_table(observed, units)
    age = np.maximum(PAST - 1 - np.arange(len(changes)), 0)
    weights = usable * (DISCOUNT**age)[:, None]
    prior = prior_scales(used)

    mean, _ = regress(design, changes, weights, prior)
    squares = (changes - design @ mean.T) ** 2
    variance = _mean(squares, usable) + SMALLEST
    before = local_variance(squares, usable, variance)
    after = local_variance(squares[::-1], usable[::-1], variance)[::-1]
    # The fit may look both ways: all these months are in its past.
    local = (jnp.vstack([variance, before[:-1]]) + after) / 2

    mean, factor = regress(design, changes, weights / local, prior)
    complete = (usable | ~used).all(axis=1, keepdims=True)
    shocks = (changes - design @ mean.T) * jnp.sqrt(complete * weights / local)
    moments = shocks.T @ shocks + CORRELATION_ANCHOR * jnp.eye(SERIES)
    sizes = jnp.sqrt(jnp.diag(moments))
    return Posterior(units, used, mean, factor, variance, moments / jnp.outer(sizes, sizes))


def regression_table(
    observed: Observed, units: Units
) -> tuple[Float[Array, "month predictor"], Float[Array, "month series"]]:
    """Each month's predictors, and the standard changes that followed (0 where unknown)."""
    states = memory.states_before(observed, units)
    design = jax.vmap(memory.predictors, (0, None))(states, units)
    return design, memory.bounded(jnp.nan_to_num(memory.standard_changes(observed, units)))


def prior_scales(used: Bool[Array, " series"]) -> Float[Array, "series predictor"]:
    """The spread reaches the other series only through the flatness of the curve."""
    is_spread = np.arange(SERIES) == SPREAD
    momentum = np.where(np.eye(SERIES, dtype=bool), OWN_MOMENTUM, OTHER_MOMENTUM * ~is_spread)
    scales = jnp.zeros((SERIES, memory.PREDICTORS))
    scales = scales.at[:, : memory.MOMENTA].set(jnp.tile(momentum * used, len(memory.DECAYS)))
    scales = scales.at[:, memory.CONSTANT].set(CONSTANT)
    scales = scales.at[:, memory.RATE_GAP].set(RATE_GAP)
    scales = scales.at[:, memory.RISING].set(RISING)
    scales = scales.at[:, memory.CURVE].set(CURVE * is_spread)
    scales = scales.at[:, memory.FLAT].set(FLAT * used[SPREAD])
    return scales * used[:, None]


def regress(
    design: Float[Array, "month predictor"],
    changes: Float[Array, "month series"],
    precisions: Float[Array, "month series"],
    prior: Float[Array, "series predictor"],
) -> tuple[Float[Array, "series predictor"], Float[Array, "series predictor predictor"]]:
    """Each equation's posterior mean and covariance factor. A prior scale may be zero."""

    def equation(change: Array, precision: Array, scales: Array) -> tuple[Array, Array]:
        scaled, identity = design * scales, jnp.eye(len(scales))
        root = jnp.linalg.cholesky(identity + (scaled.T * precision) @ scaled)
        factor = scales[:, None] * solve_triangular(root, identity, lower=True).T
        return factor @ (factor.T @ ((precision * change) @ design)), factor

    return jax.vmap(equation, (1, 1, 0))(changes, precisions, prior)


@one_kernel
def local_variance(
    squares: Float[Array, "month series"],
    present: Bool[Array | np.ndarray, "month series"],
    overall: Float[Array, " series"],
) -> Float[Array, "month series"]:
    """An exponential mean of the squares up to each month. Without any, it returns to `overall`."""

    def step(sums: Array, month: Array) -> tuple[Array, Array]:
        sums = VARIANCE_DECAY * sums + (1 - VARIANCE_DECAY) * month
        return sums, (sums[0] + VARIANCE_ANCHOR * overall) / (sums[1] + VARIANCE_ANCHOR)

    months = jnp.stack([squares * present, present], axis=1)
    return jax.lax.scan(step, jnp.zeros((2, SERIES)), months)[1]


def _units(observed: Observed, usable: Bool[Array, "month series"]) -> Units:
    """Payrolls alone trend."""
    drift, centre = _mean(observed.changes, usable), _mean(observed.levels, usable)
    usual = jnp.sqrt(_mean((observed.changes - drift) ** 2, usable)) + SMALLEST
    swing = jnp.sqrt(_mean((observed.levels - centre) ** 2, usable)) + SMALLEST
    return Units(drift * (np.arange(SERIES) == PAYROLLS), usual, centre, swing)


def _mean(values: Array | np.ndarray, chosen: Array) -> Float[Array, " series"]:
    return jnp.where(chosen, values, 0).sum(axis=0) / jnp.maximum(chosen.sum(axis=0), 1)
