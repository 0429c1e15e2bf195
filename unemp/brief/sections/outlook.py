"""The headline forecast: its fan, and the probability that a reader opens the brief for."""

from dataclasses import dataclass
from typing import Literal

from unemp.brief.sections.figures import chance
from unemp.data.history import History
from unemp.evaluation import rivals
from unemp.evaluation.events import Event, headline_event, rise
from unemp.models import headline
from unemp.models.paths import Paths
from unemp.signals import recession

MONTHS = 24
FEWEST_OUTCOMES = 60


@dataclass(frozen=True, slots=True)
class Odds:
    """The chance of `event` within 12 months. There is none if the headline fit failed."""

    event: Literal["recession", "rise"]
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
    probability: float | None = None

    @property
    def p_rise(self) -> float | None:
        return chance(recession.p_rise(self.paths)) if self.fitted else None


def headline_outlook(actual: History, history: History, seed: int) -> Outlook:
    """Fitted to `actual`, and simulated from the end of `history`, which may add assumed prints."""
    fitted = headline.fit(actual)
    paths = headline.simulate(fitted, history, seed)
    return Outlook("headline", paths, fitted, chance(headline_event(history).probability(paths)))


def probability_from(fitted: headline.Fit, history: History, seed: int, draws: int) -> float:
    """The odds that today's fit gives on other data."""
    paths = headline.simulate(fitted, history, seed, draws)
    return headline_event(history).probability(paths)


def odds_of(history: History, probability: float | None, previous: float | None) -> Odds:
    risen = rise(history).under_way
    seen = bool((risen[~history.is_excluded(risen.index)] == 1).any())
    event = headline_event(history)
    return Odds(event.name, probability, previous, _base_rate(event, history), seen)


def _base_rate(event: Event, history: History) -> float | None:
    """The track record's own rival, once enough outcomes are known to give one."""
    if event.happened.count() < event.delay + FEWEST_OUTCOMES:
        return None
    return round(rivals.base_rate(event, history.origin), 4)
