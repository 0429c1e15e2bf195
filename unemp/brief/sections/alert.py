"""The alert level, and the published rules that feed it."""

from collections.abc import Mapping
from dataclasses import dataclass

from unemp.brief.options import Options
from unemp.data.history import NATIONAL_RATE, History
from unemp.signals.alerts import Thresholds, any_rule_triggered, next_level
from unemp.signals.rules import Reading, read_rules


@dataclass(frozen=True, slots=True)
class Alert:
    level: str | None  # None if the headline fit failed before any level was set
    previous: str | None
    surprise: bool
    thresholds: Thresholds


def thresholds_of(options: Options) -> Thresholds:
    return Thresholds(options.watch_at, options.warning_at, options.hysteresis)


def rules_for(history: History) -> Mapping[str, Reading]:
    """The rules were made for the national rate, and say nothing of another."""
    return read_rules(history) if history.series == NATIONAL_RATE else {}


def set_alert(
    history: History,
    probability: float | None,
    in_force: str | None,
    surprise: bool,
    at: Thresholds,
) -> Alert:
    if probability is None:
        return Alert(in_force, in_force, surprise, at)
    level = next_level(in_force, probability, any_rule_triggered(history), at)
    return Alert(level, in_force, surprise, at)
