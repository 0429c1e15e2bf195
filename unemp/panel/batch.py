"""The headline model's fits and paths for many series, in batches of one size on the device."""

from collections.abc import Iterator, Sequence
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float

from unemp.models import headline, runtime
from unemp.models.headline_inputs import Observed
from unemp.models.headline_paths import BLOCK, simulate_block, start
from unemp.models.headline_posterior import estimate

BLOCKS = 2
DRAWS = BLOCKS * BLOCK  # the first of those that a run on the series alone makes
CPU_BATCH, GPU_BATCH = 8, 128


def futures(observed: Sequence[Observed], seed: int) -> Iterator[Float[np.ndarray, "draw horizon"]]:
    """Each series' paths, which are not finite where its fit failed."""
    on_cpu = runtime.device_name() == "cpu"
    size = CPU_BATCH if on_cpu else GPU_BATCH
    for first in range(0, len(observed), size):
        batch = list(observed[first : first + size])
        padded = batch + batch[-1:] * (size - len(batch))  # one shape is compiled once
        paths = fit_and_simulate(*stack(padded), seed, vectorised=not on_cpu)
        yield from (months.T for months in np.asarray(paths)[: len(batch)])


def stack(observed: Sequence[Observed]) -> tuple[Observed, Bool[np.ndarray, "batch series"]]:
    used = np.stack([headline.usable_series(series) for series in observed])
    return jax.tree.map(lambda *parts: np.stack(parts), *observed), used


@partial(jax.jit, static_argnames="vectorised")
def fit_and_simulate(
    observed: Observed, used: Bool[np.ndarray, "batch series"], seed: int, *, vectorised: bool
) -> Float[Array, "batch horizon draw"]:
    """A GPU takes all series at once. A CPU takes them in turn, as one alone fits its cache."""

    def one(series: tuple[Observed, Array]) -> Array:
        posterior = estimate(*series)
        block = partial(simulate_block, posterior, start(posterior, series[0]), seed)
        return jnp.hstack(jax.lax.map(block, jnp.arange(BLOCKS)))

    paths: Array = jax.lax.map(one, (observed, used), batch_size=len(used) if vectorised else None)
    return paths
