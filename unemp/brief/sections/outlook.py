"""The headline forecast: its fan, and the probability that a reader opens the brief for."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from jaxtyping import Float

from unemp.brief.sections.figures import chance
from unemp.data.history import NATIONAL_RATE, History
from unemp.evaluation import rivals
from unemp.evaluation.events import headline_event, rise
from unemp.models import headline
from unemp.models.paths import Paths
from unemp.signals import recession

MONTHS = 24
FEWEST_OUTCOMES = 60

Event = Literal["recession", "rise"]


@dataclass(frozen=True, slots=True)
class Odds:
    """The chance of `event` within 12 months. There is none if the headline fit failed."""

    event: Event
    probability: float | None
    previous: float | None  # what the baseline gave
    base_rate: float | None  # how often the event has followed a month, over the whole history
    downturn_seen: bool  # the months that the fits learn from hold a one-point rise


@dataclass(frozen=True, slots=True, eq=False)
class Outlook:
    """The headline's forecast or, if that failed, a stand-in's paths without any odds."""

    model: str
    paths: Paths
    fitted: headline.Fit | None = None
    chances: Float[np.ndarray, " draw"] | None = None  # of the event, on each path

    @property
    def probability(self) -> float | None:
        return None if self.chances is None else chance(self.chances.mean())

    @property
    def p_rise(self) -> float | None:
        return chance(recession.p_rise(self.paths)) if self.fitted else None


def headline_outlook(actual: History, history: History, seed: int) -> Outlook:
    """Fitted to `actual`, and simulated from the end of `history`, which may add assumed prints."""
    fitted = headline.fit(actual)
    paths = headline.simulate(fitted, history, seed)
    return Outlook("headline", paths, fitted, event_chances(event_of(history), paths))


def event_of(history: History) -> Event:
    """NBER's recessions are national, so any other series is asked about a one-point rise."""
    return "recession" if history.series == NATIONAL_RATE else "rise"


def event_chances(event: Event, paths: Paths) -> Float[np.ndarray, " draw"]:
    if event == "recession":
        return recession.recession_chances(paths)
    return recession.rise_chances(paths)


def odds_of(history: History, probability: float | None, previous: float | None) -> Odds:
    risen = rise(history).under_way
    seen = bool((risen[~history.is_excluded(risen.index)] == 1).any())
    return Odds(event_of(history), probability, previous, _base_rate(history), seen)


def _base_rate(history: History) -> float | None:
    """The track record's own rival, once enough outcomes are known to give one."""
    event = headline_event(history)
    if event.happened.count() < event.delay + FEWEST_OUTCOMES:
        return None
    return round(rivals.base_rate(event, history.origin), 4)
