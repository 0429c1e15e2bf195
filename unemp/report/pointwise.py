"""A model's drift and likelihood at given rates, under each of its draws."""

from collections.abc import Mapping
from functools import partial

import jax
import numpy as np
from jax import Array
from jaxtyping import Float

from unemp.models.catalogue import Drift, Model

Draws = Mapping[str, Float[np.ndarray, " draw"]]

KEPT = 4000
BLOCK = 128  # rates to a call, so that one compiled shape serves any data


def thin(draws: Draws) -> Draws:
    return {name: values[:: max(len(values) // KEPT, 1)] for name, values in draws.items()}


def drift_at(model: Model, draws: Draws, states: np.ndarray) -> Float[np.ndarray, "draw state"]:
    """On the model's own scale."""
    blocks = np.pad(states, (0, -len(states) % BLOCK)).astype(np.float32).reshape(-1, BLOCK)
    parameters = {name: values.astype(np.float32) for name, values in draws.items()}
    drifts = [_drift(model.drift, parameters, block) for block in blocks]
    return np.hstack(drifts, dtype=float)[:, : len(states)]


def log_density(
    model: Model, draws: Draws, start: np.ndarray, end: np.ndarray
) -> Float[np.ndarray, "draw step"]:
    """Of each `end` given its `start`, per percentage point, whatever the model's own scale."""
    before, sigma = model.to_state(start), draws["sigma"][:, None]
    shock = (model.to_state(end) - before - drift_at(model, draws, before)) / sigma
    density = -(shock**2) / 2 - np.log(sigma * np.sqrt(2 * np.pi))
    if model.on_logit:  # the Jacobian, d logit(u / 100) / du
        density += np.log(100 / (end * (100 - end)))
    return np.asarray(density)


@partial(jax.jit, static_argnums=0)
def _drift(drift: Drift, parameters: Draws, states: Array) -> Array:
    return jax.vmap(drift, in_axes=(0, None))(parameters, states)
