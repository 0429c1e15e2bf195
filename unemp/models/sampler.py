"""NumPyro's NUTS, compiled once for each form of drift and then reused for any data.

A fresh `numpyro.infer.MCMC` spends seconds compiling and milliseconds sampling. Here the data,
the priors and the settings are all arguments of one jitted chain, so none of them recompiles it.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro.distributions as dist
from jax import Array
from jaxtyping import Float
from numpyro.infer import NUTS

from unemp.models.catalogue import Drift, Model, Priors
from unemp.models.likelihood import CutNormal, draw_exactly, integrate_strength, log_likelihood
from unemp.models.runtime import one_kernel, random_key
from unemp.models.transitions import MANY_GROUPS, Grouped

CHAINS, WARMUP, DRAWS = 4, 300, 4000


class Care(NamedTuple):
    """How cautiously NUTS moves, and for how long."""

    target_accept: float
    thinning: int
    draws: int = DRAWS  # of a chain; at most `DRAWS`


USUAL, STRICT = Care(0.85, 1), Care(0.99, 4)
SHORT = USUAL._replace(draws=DRAWS // 2)  # for a backtest, whose 2,000 paths take a draw each


class Chains(NamedTuple):
    draws: dict[str, Float[np.ndarray, "chain draw"]]
    divergences: int
    iterations: int  # after warm-up, thinned ones included


def sample(model: Model, priors: Priors, data: Grouped, seed: int, care: Care = USUAL) -> Chains:
    def run(chain: int) -> tuple[dict[str, np.ndarray], int]:
        generator = np.random.default_rng([seed, chain, care.thinning])
        chain_seed = int(generator.integers(2**31))
        draws, law, divergences = jax.device_get(
            _chain(model.drift, model.strength, priors, data, chain_seed, care)
        )
        if model.strength is not None:
            draws[model.strength] = draw_exactly(law, generator)
        return {name: values[: care.draws] for name, values in draws.items()}, int(divergences)

    # Chains that are vectorised wait for the deepest tree at every step; threads do not.
    with ThreadPoolExecutor(CHAINS) as pool:
        draws, divergences = zip(*pool.map(run, range(CHAINS)), strict=True)
    stacked = {name: np.array([chain[name] for chain in draws], dtype=float) for name in priors}
    return Chains(stacked, sum(divergences), CHAINS * care.draws * care.thinning)


@partial(jax.jit, static_argnums=(0, 1))
def _chain(
    drift: Drift, strength: str | None, priors: Priors, data: Grouped, seed: int, care: Care
) -> tuple[dict[str, Array], CutNormal | None, Array]:
    """One chain's draws, the strength's law at each of them, and the count of divergences."""
    free = {name: prior() for name, prior in priors.items() if name != strength}

    def evaluate(position: Array) -> tuple[Array, tuple[dict[str, Array], CutNormal | None]]:
        values, log_prior = _constrain(free, position)
        if strength is None:
            fit = log_likelihood(data, drift(values, jnp.asarray(data.start)), values["sigma"])
            return -log_prior - fit, (values, None)
        prior = CutNormal.of(priors[strength]())
        fit, law = integrate_strength(drift, strength, prior, values, data)
        return -log_prior - fit, (values, law)

    def explore(key: Array) -> tuple[Array, Array]:
        kernel = NUTS(
            potential_fn=lambda position: evaluate(position)[0],
            target_accept_prob=care.target_accept,
            step_size=0.1,
        )
        start_key, key = jax.random.split(key)
        start = jax.random.uniform(start_key, (len(free),), minval=-1, maxval=1)

        def advance(i: Array, carry: tuple[Any, Array, Array]) -> tuple[Any, Array, Array]:
            state, kept, divergences = carry
            state = kernel.sample(state, (), {})
            # Warm-up writes to the first row, which the first real draw then replaces.
            kept = kept.at[jnp.maximum(i - WARMUP, 0) // care.thinning].set(state.z)
            return state, kept, divergences + (state.diverging & (i >= WARMUP))

        empty = kernel.init(key, WARMUP, start), jnp.zeros((DRAWS, len(free))), jnp.zeros((), int)
        steps = WARMUP + care.draws * care.thinning
        _, kept, divergences = jax.lax.fori_loop(0, steps, advance, empty)
        return kept, divergences

    # XLA hands long sums to a library that a single kernel cannot call.
    run = one_kernel(explore) if len(data.start) <= MANY_GROUPS else explore
    positions, divergences = run(random_key(seed))
    _, (values, law) = jax.lax.map(evaluate, positions, batch_size=DRAWS // 40)
    return values, law, divergences


def _constrain(
    priors: dict[str, dist.Distribution], position: Array
) -> tuple[dict[str, Array], Array]:
    """Parameters from NUTS's unbounded coordinates, and the log prior of those coordinates.

    Positive parameters go through softplus. An exponential would turn a half-normal's tail
    into a wall that NUTS diverges on.
    """
    values, log_prior = {}, jnp.zeros(())
    for (name, prior), z in zip(priors.items(), position, strict=True):
        if isinstance(prior, dist.HalfNormal):
            unit = prior.scale / 3
            values[name] = unit * jax.nn.softplus(z)
            log_prior += z - values[name] / unit  # the Jacobian, log sigmoid(z)
        else:
            values[name] = prior.loc + prior.scale * z
        log_prior += prior.log_prob(values[name])
    return values, log_prior
