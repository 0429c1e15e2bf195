"""What every chapter reads: the data, and each model fitted at each frequency."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from jaxtyping import Float

from unemp.brief.prose import formats as say
from unemp.brief.sections.long_range import YEARS
from unemp.data.catalogue import RECESSION
from unemp.data.history import NATIONAL_RATE, History
from unemp.errors import FitError
from unemp.evaluation.alerts import Spell, spells
from unemp.models import reversion
from unemp.models.catalogue import MODELS, Model
from unemp.models.paths import Paths
from unemp.models.reversion import Posterior
from unemp.models.transitions import Frequency, transitions
from unemp.report.pointwise import Draws, drift_at, thin
from unemp.signals import statistics

# Annual paths are the brief's own, so that the two agree. Monthly ones cost twelve times as much.
PATHS = {Frequency.MONTHLY: 16_000, Frequency.ANNUAL: reversion.PATHS}
LONG_PATHS, CENTURY = 2000, 1200  # paths, and months
RUNAWAY = 1000.0  # percent: `asymmetric` can explode, and is cut off here


@dataclass(frozen=True, eq=False)
class Fit:
    """A posterior with the data that it came from."""

    posterior: Posterior
    history: History
    seed: int

    @property
    def name(self) -> str:
        return self.posterior.model

    @property
    def frequency(self) -> Frequency:
        return self.posterior.frequency

    @property
    def model(self) -> Model:
        return MODELS[self.name]

    @property
    def key(self) -> str:
        """Its name in JSON."""
        return f"{self.name}_{self.frequency}"

    @property
    def label(self) -> str:
        return f"{self.name}, {self.frequency}"

    @property
    def phrase(self) -> str:
        """Its name in a sentence."""
        return f"{self.frequency} {self.name}"

    @cached_property
    def draws(self) -> Draws:
        return {name: chains.ravel() for name, chains in self.posterior.draws.items()}

    @cached_property
    def steps(self) -> pd.DataFrame:
        return transitions(self.history, self.frequency)

    @cached_property
    def ahead(self) -> Paths:
        """Fifteen years of paths from the latest rate."""
        return self._simulate(self.history, 12 * YEARS, PATHS[self.frequency])

    @cached_property
    def replicas(self) -> Paths:
        """Histories from the start of the first fitted change.

        They run for whole centuries, so that another month of data compiles nothing new.
        """
        first = self.steps.index[0] - self.frequency.months
        centuries = (self.history.origin - first).n // CENTURY + 1
        return self._simulate(self.history.through(first), centuries * CENTURY, LONG_PATHS)

    @property
    def share_negative(self) -> float:
        """Of the paths ahead, those that ever go below zero."""
        return float(np.mean(statistics.lowest(self.ahead, 12 * YEARS) < 0))

    def say_negative(self, share: float) -> str:
        """A simulation cannot show that something never happens, but the logit scale can."""
        return "never" if self.model.on_logit else say.chance(share)

    def drift(self, rates: np.ndarray) -> Float[np.ndarray, "draw rate"]:
        """The change that a step without a shock makes from each rate, in points."""
        states = self.model.to_state(rates)
        following = states + drift_at(self.model, thin(self.draws), states)
        return np.asarray(self.model.to_rate(following) - rates)

    def with_draws(self, draws: Mapping[str, np.ndarray]) -> "Fit":
        """The same model under other parameters, such as its priors'."""
        return replace(self, posterior=replace(self.posterior, draws=dict(draws)))

    def _simulate(self, start: History, months: int, count: int) -> Paths:
        steps = months // self.frequency.months
        paths = reversion.simulate(self.posterior, start, steps, self.seed, count)
        return replace(paths, future=np.fmin(paths.future, RUNAWAY))


@dataclass(frozen=True, slots=True, eq=False)
class Study:
    history: History  # seasonally adjusted, where it had a swing
    as_given: History
    outcomes: "pd.Series[float]"  # may run past the history; no model ever sees it
    fits: tuple[Fit, ...]  # those that passed their checks
    failures: Mapping[str, str]  # why each of the others did not, by key
    seed: int
    reach_level: float
    reach_years: int

    def fit(self, name: str, frequency: Frequency) -> Fit | None:
        return next((x for x in self.at(frequency) if x.name == name), None)

    def at(self, frequency: Frequency) -> list[Fit]:
        return [fit for fit in self.fits if fit.frequency is frequency]

    def named(self, *names: str) -> list[Fit]:
        return [fit for fit in self.fits if fit.name in names]

    def pairs(self, first: str, second: str) -> Iterator[tuple[Fit, Fit]]:
        """The two models, at each frequency at which both were fitted."""
        for fit in self.named(first):
            if other := self.fit(second, fit.frequency):
                yield fit, other

    @property
    def fitted_rate(self) -> "pd.Series[float]":
        """The rate in the months that are neither missing nor excluded."""
        rate = self.history.rate
        return rate[~self.history.is_excluded(rate.index)].dropna()

    @property
    def recessions(self) -> list[Spell]:
        """NBER's, which date the national rate alone."""
        history = self.history
        if history.series != NATIONAL_RATE or not history.has(RECESSION):
            return []
        return spells(history.monthly[RECESSION].loc[history.rate.index] == 1)


def fit_all(history: History, seed: int) -> tuple[tuple[Fit, ...], dict[str, str]]:
    """Every model at both frequencies, and the cause of each failure."""
    fits, failures = [], {}
    for frequency, name in product(Frequency, MODELS):
        try:
            fits.append(Fit(reversion.fit(history, name, frequency, seed), history, seed))
        except FitError as error:
            failures[f"{name}_{frequency}"] = str(error)
    return tuple(fits), failures


def interval(values: np.ndarray) -> dict[str, float]:
    """The median and the 90% interval."""
    q05, q50, q95 = np.quantile(values, [0.05, 0.5, 0.95]).tolist()
    return {"q05": q05, "q50": q50, "q95": q95}
