"""The alert level. The live job and the backtest both step it with `next_level`."""

from dataclasses import dataclass
from typing import Literal

from unemp.data.history import NATIONAL_RATE, History
from unemp.signals.rules import read_rules

Level = Literal["calm", "watch", "warning"]
LEVELS: tuple[Level, ...] = ("calm", "watch", "warning")


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Probabilities at which a level begins. It ends `hysteresis` below where it began."""

    watch_at: float
    warning_at: float
    hysteresis: float


def next_level(
    previous: str | None, probability: float, rule_triggered: bool, thresholds: Thresholds
) -> Level:
    """The level after a new reading. `previous` is None where there has been none.

    A published rule alone gives a watch and never a warning: the rules stay on well into
    recoveries, and the yield curve fires a year or two early.
    """

    def reaches(threshold: float, held: bool) -> bool:
        # Rounding keeps 0.4 - 0.1 from standing above 0.3.
        return probability >= round(threshold - thresholds.hysteresis * held, 12)

    if reaches(thresholds.warning_at, previous == "warning"):
        return "warning"
    if rule_triggered or reaches(thresholds.watch_at, previous in ("watch", "warning")):
        return "watch"
    return "calm"


def any_rule_triggered(history: History) -> bool:
    """The published rules are national: they say nothing about any other series."""
    if history.series != NATIONAL_RATE:
        return False
    return any(reading.triggered for reading in read_rules(history).values())
