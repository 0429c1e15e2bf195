"""The mean-reversion models: x[t+1] = x[t] + drift(x[t]) + N(0, sigma^2).

After QuantEcon's lectures on unemployment dynamics. A new model is an entry in `MODELS`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
import numpyro.distributions as dist
from jax import Array
from jax.typing import ArrayLike
from scipy.special import expit, logit

from unemp.errors import SettingsError

US_LEVEL = 5.5
# The priors stand as written for a series whose mean lies here, as the US rate's has in every
# decade. For any other they are stretched by its mean over `US_LEVEL`.
US_LIKE = (3.5, 8.5)

Parameters = Mapping[str, ArrayLike]
# Calling a prior builds its distribution. That waits until inside `jit`: NumPyro orders a built
# one's leaves differently in each process, so the next process would miss the compile cache.
Prior = jax.tree_util.Partial
Priors = dict[str, Prior]
Drift = Callable[[Parameters, Array], Array]


@dataclass(frozen=True, slots=True)
class Model:
    drift: Drift
    priors: Callable[[float], Priors]  # given the stretch
    strength: str | None = None  # the parameter in which `drift` is linear
    on_logit: bool = False  # x is logit(u / 100) and not u, so the rate cannot go negative

    def to_state(self, rate: np.ndarray) -> np.ndarray:
        # A print of 0.0 stands for anything under 0.05, and has no logit of its own.
        return np.asarray(logit(np.clip(rate, 0.05, 99.95) / 100)) if self.on_logit else rate

    def to_rate(self, state: np.ndarray) -> np.ndarray:
        return np.asarray(100 * expit(state)) if self.on_logit else state


def stretch_for(mean_rate: float) -> float:
    low, high = US_LIKE
    return 1.0 if low <= mean_rate <= high else float(np.clip(mean_rate, 0.05, 99.95)) / US_LEVEL


def _no_drift(_: Parameters, x: Array) -> Array:
    return jnp.zeros_like(x)


def _linear_drift(p: Parameters, x: Array) -> Array:
    return (x - p["ubar"]) * (p["phi"] - 1)


def _tanh_drift(p: Parameters, x: Array) -> Array:
    return jnp.tanh((x - p["ubar"]) * p["lam"]) * p["beta"]


def _asymmetric_drift(p: Parameters, x: Array) -> Array:
    return _tanh_drift(p, x) + jnp.maximum(x - p["ubar"], 0) * p["gamma"]


def _walk_priors(stretch: float) -> Priors:
    return {"sigma": Prior(dist.HalfNormal, stretch)}


def _linear_priors(stretch: float) -> Priors:
    return {
        "ubar": Prior(dist.Normal, US_LEVEL * stretch, 2 * stretch),
        "phi": Prior(dist.Uniform, 0.0, 1.0),
        "sigma": Prior(dist.HalfNormal, stretch),
    }


def _tanh_priors(stretch: float) -> Priors:
    return {
        "ubar": Prior(dist.Normal, US_LEVEL * stretch, stretch),
        "beta": Prior(dist.TruncatedNormal, -0.3 * stretch, 0.2 * stretch, high=0.0),
        "lam": Prior(dist.HalfNormal, 0.5 / stretch),
        "sigma": Prior(dist.HalfNormal, 0.7 * stretch),
    }


def _asymmetric_priors(stretch: float) -> Priors:
    # Centred on symmetry. Three points above ubar, one sd of gamma adds as much pull as the
    # tanh term's prior allows at most, so neither term is ruled out.
    return _tanh_priors(stretch) | {"gamma": Prior(dist.Normal, 0.0, 0.1)}


def _logit_priors(stretch: float) -> Priors:
    # tanh's, rescaled at 5.5%. Logits are already relative, so a stretch moves only the centre.
    shift = float(logit(US_LEVEL * stretch / 100) - logit(US_LEVEL / 100))
    return {
        "ubar": Prior(dist.Normal, -2.84 + shift, 0.19),
        "beta": Prior(dist.TruncatedNormal, -0.058, 0.038, high=0.0),
        "lam": Prior(dist.HalfNormal, 2.6),
        "sigma": Prior(dist.HalfNormal, 0.135),
    }


MODELS = {
    "walk": Model(_no_drift, _walk_priors),
    "linear": Model(_linear_drift, _linear_priors, strength="phi"),
    "tanh": Model(_tanh_drift, _tanh_priors, strength="beta"),
    "asymmetric": Model(_asymmetric_drift, _asymmetric_priors, strength="beta"),
    "logit": Model(_tanh_drift, _logit_priors, strength="beta", on_logit=True),
}


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise SettingsError(f"There is no model {name!r}. Choose from {', '.join(MODELS)}.")
    return MODELS[name]
