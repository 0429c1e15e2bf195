"""The headline forecast: its fan, and the probability that a reader opens the brief for."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from jaxtyping import Float

from unemp.brief.sections.figures import chance
from unemp.data.history import NATIONAL_RATE, History
from unemp.evaluation import rivals
from unemp.evaluation.events import headline_event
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


def event_of(history: History) -> Event:
    """NBER's recessions are national, so any other series is asked about a one-point rise."""
    return "recession" if history.series == NATIONAL_RATE else "rise"


def event_chances(event: Event, paths: Paths) -> Float[np.ndarray, " draw"]:
    if event == "recession":
        return recession.recession_chances(paths)
    return recession.rise_chances(paths)


def probability_of(event: Event, paths: Paths) -> float:
    return chance(event_chances(event, paths).mean())


def headline_paths(fitted: headline.Fit, history: History, seed: int) -> Paths:
    paths = headline.simulate(fitted, history, seed)
    return replace(paths, future=np.maximum(paths.future[:, :MONTHS], 0))


def base_rate(history: History) -> float | None:
    """The track record's own rival, once enough outcomes are known to give one."""
    event = headline_event(history)
    if event.happened.count() < event.delay + FEWEST_OUTCOMES:
        return None
    return round(rivals.base_rate(event, history.origin), 4)
