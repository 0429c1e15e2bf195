"""How the alert levels would have done: the lead at each recession, and every false alarm."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from unemp.evaluation.events import Event
from unemp.signals.alerts import LEVELS, Level, Thresholds, next_level
from unemp.signals.recession import WITHIN

Spell = tuple[pd.Period, pd.Period]  # first and last month


@dataclass(frozen=True, slots=True)
class Call:
    """`lead` counts months from the sending of the alert to `start`: negative if late.

    An origin's report comes out in the following month. A miss has no lead.
    """

    start: pd.Period
    lead: int | None
    lapsed: bool = False  # that first alert had ended again before `start`


@dataclass(frozen=True, slots=True)
class AlertRecord:
    """The spells at one level or above."""

    calls: tuple[Call, ...]
    false_alarms: tuple[Spell, ...]
    undecided: tuple[Spell, ...]  # raised less than a year ago, and nothing has come of them yet
    share_on: float  # of all origins


def replay_levels(
    probability: "pd.Series[float]", rule_triggered: "pd.Series[bool]", thresholds: Thresholds
) -> "pd.Series[str]":
    """The level after each origin, as the job would have stepped it."""
    level, levels = None, []
    for chance, triggered in zip(probability, rule_triggered, strict=True):
        level = next_level(level, chance, triggered, thresholds)
        levels.append(level)
    return pd.Series(levels, probability.index, dtype=str)


def alert_record(levels: "pd.Series[str]", level: Level, event: Event) -> AlertRecord:
    on = levels.isin(LEVELS[LEVELS.index(level) :])
    alerts = spells(on)
    # A dip of a few months does not make two rises out of one.
    episodes = _joined(spells(event.under_way.dropna() == 1), gap=6)
    ends = [levels.index[0] - 1, *(last for _, last in episodes)]
    calls = tuple(
        _call(episode, alerts, after=end)
        for episode, end in zip(episodes, ends, strict=False)
        if levels.index[0] < episode[0] <= levels.index[-1] + 1
    )
    empty = [alert for alert in alerts if not any(_meets(alert, other) for other in episodes)]
    decided = [pd.notna(event.happened.get(first)) for first, _ in empty]
    return AlertRecord(
        calls=calls,
        false_alarms=tuple(alert for alert, done in zip(empty, decided, strict=True) if done),
        undecided=tuple(alert for alert, done in zip(empty, decided, strict=True) if not done),
        share_on=float(on.mean()),
    )


def spells(on: "pd.Series[bool]") -> list[Spell]:
    """The runs of True."""
    edges = np.flatnonzero(np.diff(on.to_numpy(dtype=int), prepend=0, append=0))
    return [(on.index[first], on.index[after - 1]) for first, after in edges.reshape(-1, 2)]


def _joined(runs: list[Spell], gap: int) -> list[Spell]:
    joined = runs[:1]
    for first, last in runs[1:]:
        if first <= joined[-1][1] + gap:
            joined[-1] = joined[-1][0], last
        else:
            joined.append((first, last))
    return joined


def _meets(alert: Spell, episode: Spell) -> bool:
    """Whether the alert was on during the episode or in the year before it."""
    return alert[0] <= episode[1] and alert[1] >= episode[0] - WITHIN


def _call(episode: Spell, alerts: list[Spell], after: pd.Period) -> Call:
    """An alert left on from the episode before counts only from `after`, that one's end."""
    start = episode[0]
    own = [alert for alert in alerts if alert[1] > after and _meets(alert, episode)]
    if not own:
        return Call(start, None)
    first = max(own[0][0], after + 1)
    return Call(start, start.ordinal - first.ordinal - 1, lapsed=own[0][1] < start - 1)
