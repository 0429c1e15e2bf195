"""Fitting the mean-reversion models, and simulating from them."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import numpy as np
from jax import Array
from jaxtyping import Float

from unemp.data.history import History
from unemp.errors import FitError
from unemp.models.catalogue import Drift, Priors, model_named, stretch_for
from unemp.models.diagnostics import Diagnostics, diagnose
from unemp.models.paths import Forecaster, Paths
from unemp.models.runtime import random_key
from unemp.models.sampler import SHORT, STRICT, USUAL, sample
from unemp.models.transitions import Frequency, Grouped, group, transitions

MIN_TRANSITIONS = 5  # fewer can lie on a model's curve by chance, and its shocks then vanish
# The paths add at most 0.2 points of Monte Carlo error to a probability, which leaves room
# under 0.3 for the error of the posterior draws.
PATHS = 64_000


@dataclass(frozen=True, slots=True, eq=False)
class Posterior:
    """Draws that passed the diagnostics. `logit`'s are on the logit scale."""

    model: str
    frequency: Frequency
    draws: dict[str, Float[np.ndarray, "chain draw"]]
    diagnostics: Diagnostics
    transitions: int
    retried: bool

    def summary(self) -> dict[str, Any]:
        """As plain values, for `unemp fit` and a run's manifest."""
        parameters = {
            name: {
                "mean": float(draws.mean()),
                "sd": float(draws.std()),
                "q05": float(np.quantile(draws, 0.05)),
                "q95": float(np.quantile(draws, 0.95)),
                "ess": self.diagnostics.ess[name],
                "r_hat": self.diagnostics.r_hat[name],
            }
            for name, draws in self.draws.items()
        }
        return {
            "model": self.model,
            "frequency": self.frequency.value,
            "transitions": self.transitions,
            "parameters": parameters,
            "divergences": self.diagnostics.divergences,
            "retried": self.retried,
        }


def prepare(history: History, name: str, frequency: Frequency) -> tuple[Priors, Grouped]:
    """The priors and the data that the sampler takes."""
    model = model_named(name)
    steps = transitions(history, frequency).to_numpy()
    if len(steps) < MIN_TRANSITIONS:
        raise FitError(
            f"The {frequency} {name} model needs {MIN_TRANSITIONS} {frequency} changes outside "
            f"the excluded months, and {history.series} has {len(steps)}. Give a longer history."
        )
    if (steps[:, 0] == steps[:, 1]).all():
        raise FitError(
            f"{history.series} never changes in {frequency} data, so nothing can be fitted."
        )
    return model.priors(stretch_for(steps.mean())), group(*model.to_state(steps).T)


def fit(
    history: History,
    name: str,
    frequency: Frequency = Frequency.MONTHLY,
    seed: int = 0,
    *,
    short: bool = False,
) -> Posterior:
    """Fit one model. If the diagnostics fail, try once more with care, then raise `FitError`."""
    priors, data = prepare(history, name, frequency)
    for care in (SHORT if short else USUAL, STRICT):
        chains = sample(model_named(name), priors, data, seed, care)
        diagnostics = diagnose(chains)
        if not diagnostics.faults:
            retried = care is STRICT
            return Posterior(name, frequency, chains.draws, diagnostics, int(data.total), retried)
    raise FitError(
        f"The {frequency} {name} fit failed its checks twice: {diagnostics.faults[0]}. "
        f"Check that {history.series} is a rate that varies from month to month."
    )


def simulate(
    posterior: Posterior, history: History, steps: int, seed: int = 0, paths: int = PATHS
) -> Paths:
    """Paths from the latest monthly rate, each under one posterior draw."""
    model = model_named(posterior.model)
    rate = history.rate.to_numpy()
    parameters = {}
    for name, draws in posterior.draws.items():
        evenly = np.arange(paths) * draws.size // paths
        parameters[name] = draws.ravel()[evenly].astype(np.float32)
    start = np.full(paths, model.to_state(rate[-1]), dtype=np.float32)
    states = np.asarray(_walk(model.drift, steps, parameters, start, seed))
    return Paths(history.origin, rate, model.to_rate(states).T, posterior.frequency.months)


def forecaster(name: str, months: int = 12, paths: int = PATHS) -> Forecaster:
    """The monthly model `name`, refitted on every history that it is given."""
    model_named(name)
    return partial(_forecast, name, months, paths)


def _forecast(name: str, months: int, paths: int, history: History, seed: int) -> Paths:
    return simulate(fit(history, name, seed=seed, short=True), history, months, seed, paths)


@partial(jax.jit, static_argnums=(0, 1))
def _walk(
    drift: Drift, steps: int, parameters: dict[str, np.ndarray], start: np.ndarray, seed: int
) -> Float[Array, "step path"]:
    def step(x: Array, shock: Array) -> tuple[Array, Array]:
        x = x + drift(parameters, x) + shock * parameters["sigma"]
        return x, x

    shocks = jax.random.normal(random_key(seed), (steps, len(start)))
    return jax.lax.scan(step, jax.numpy.asarray(start), shocks)[1]
