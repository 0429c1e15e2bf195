"""The likelihood of a mean-reversion model, with the strength of its pull integrated out.

The drift is linear in one parameter (phi, or beta), whose prior is a cut normal or a uniform.
Given the others, that parameter is therefore a cut normal too. NUTS explores the others alone,
which spares it the ridge between beta and lam, and the strength is then drawn exactly.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
import numpyro.distributions as dist
from jax import Array
from jax.scipy.special import log_ndtr
from jaxtyping import Float
from scipy import special

from unemp.models.catalogue import Drift, Parameters
from unemp.models.transitions import Grouped


class CutNormal(NamedTuple):
    """N(mean, 1 / precision) between `low` and `high`. A precision of 0 is a uniform."""

    mean: Array
    precision: Array
    low: Array | None
    high: Array

    @classmethod
    def of(cls, prior: dist.Distribution) -> "CutNormal":
        if isinstance(prior, dist.Uniform):
            return cls(
                jnp.zeros(()), jnp.zeros(()), jnp.asarray(prior.low), jnp.asarray(prior.high)
            )
        return cls(prior.base_dist.loc, prior.base_dist.scale**-2, None, prior.high)


def log_likelihood(data: Grouped, drift: Float[Array, " group"], sigma: Array) -> Array:
    """Of all transitions, up to a constant, given the drift at each group's start."""
    squares = data.scatter + jnp.sum(data.size * (data.mean_change - drift) ** 2)
    return -data.total * jnp.log(sigma) - squares / (2 * sigma**2)


def integrate_strength(
    drift: Drift, strength: str, prior: CutNormal, others: Parameters, data: Grouped
) -> tuple[Array, CutNormal]:
    """The log likelihood of `others`, up to a constant, and the strength's law given them."""
    start, sigma = jnp.asarray(data.start), jnp.asarray(others["sigma"])
    offset = drift({**others, strength: 0.0}, start)
    slope = drift({**others, strength: 1.0}, start) - offset
    weight = slope * data.size / sigma**2
    precision = prior.precision + jnp.sum(weight * slope)
    mean = (
        prior.precision * prior.mean + jnp.sum(weight * (data.mean_change - offset))
    ) / precision
    law = prior._replace(mean=mean, precision=precision)
    # Expanding about the peak, not about zero, avoids a cancellation that float32 cannot bear.
    peak = log_likelihood(data, offset + mean * slope, sigma)
    peak -= prior.precision * (mean - prior.mean) ** 2 / 2
    return peak - jnp.log(precision) / 2 + _log_mass(law), law


def _log_mass(law: CutNormal) -> Array:
    """The log of the uncut normal's probability between the bounds."""
    above = (law.high - law.mean) * jnp.sqrt(law.precision)
    if law.low is None:
        return log_ndtr(above)
    below = (law.mean - law.low) * jnp.sqrt(law.precision)
    # By symmetry, work in the lower tail, where log_ndtr keeps its digits.
    near, far = log_ndtr(jnp.stack([jnp.minimum(above, below), -jnp.maximum(above, below)]))
    return jnp.add(near, jnp.log(-jnp.expm1(far - near)))


def draw_exactly(law: CutNormal, generator: np.random.Generator) -> np.ndarray:
    """One draw for each mean, by the inverse CDF on logarithms, which is right far into a tail."""
    mean, sd = np.asarray(law.mean, float), np.asarray(law.precision, float) ** -0.5
    share = generator.random(mean.shape)
    high = (np.asarray(law.high) - mean) / sd
    if law.low is None:
        return np.asarray(mean + sd * special.ndtri_exp(special.log_ndtr(high) + np.log1p(-share)))
    low = (np.asarray(law.low) - mean) / sd
    mirror = np.where(low + high > 0, -1, 1)  # into the lower tail, as in `_log_mass`
    log_cdf = np.logaddexp(
        special.log_ndtr(mirror * high) + np.log1p(-share),
        special.log_ndtr(mirror * low) + np.log(share),
    )
    return np.asarray(mean + mirror * sd * special.ndtri_exp(log_cdf))
