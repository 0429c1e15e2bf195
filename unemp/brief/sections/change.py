"""Why the probability moved: revisions, then each new series in turn, and refitting.

Every step is simulated from today's fit with the same random numbers, so that the difference
between two steps is due to their data alone. What is left of the change is refitting.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from unemp.brief.sections.baseline import Baseline, Kind
from unemp.brief.sections.figures import whole_percent
from unemp.brief.sections.outlook import Outlook, probability_from
from unemp.data.history import NATIONAL_RATE, History
from unemp.models import headline
from unemp.models.headline_inputs import UNROUNDED_FROM

# Differences under common random numbers need far fewer paths than the probability itself.
DRAWS = 8_000
REVISIONS, REFITTING, SCENARIO = "revisions", "refitting", "scenario"
# Series that the model reads as one: the unrounded rate, and the yield spread.
_TOGETHER = {NATIONAL_RATE: UNROUNDED_FROM, "GS10": ("TB3MS",)}


@dataclass(frozen=True, slots=True)
class Part:
    cause: str  # a series with new data, or one of the three names above
    change: float  # in probability
    points: int  # as printed: whole points that add up to the printed change


@dataclass(frozen=True, slots=True)
class Change:
    against: Kind
    month: str  # the baseline's last print
    day: str
    before: float
    after: float
    parts: tuple[Part, ...]

    @property
    def points(self) -> int:
        return whole_percent(self.after) - whole_percent(self.before)


def explain_change(
    outlook: Outlook | None, history: History, baseline: Baseline, seed: int
) -> Change | None:
    if outlook is None or outlook.fitted is None:
        return None
    before, probability = baseline.probability, outlook.probability
    if before is None or probability is None:
        return None
    total = probability - before
    if baseline.kind == "actual":
        changes = {SCENARIO: total}
    else:
        changes = _data_effects(outlook.fitted, baseline, history, seed)
        changes[REFITTING] = total - sum(changes.values())
    printed = whole_percent(probability) - whole_percent(before)
    points = apportion([100 * change for change in changes.values()], printed)
    parts = tuple(
        Part(cause, round(change, 4) + 0.0, whole)
        for (cause, change), whole in zip(changes.items(), points, strict=True)
    )
    old = baseline.history
    return Change(baseline.kind, str(old.origin), str(old.as_of), before, probability, parts)


def apportion(values: Sequence[float], total: int) -> list[int]:
    """Whole numbers near `values` that add up to `total`. A zero stays zero if another can move."""
    exact = np.asarray(values)
    whole = np.rint(exact).astype(int)
    while short := total - int(whole.sum()):
        step = np.sign(short)
        claims = np.where(exact == 0, -np.inf, step * (exact - whole))
        whole[claims.argmax()] += step
    return [int(value) for value in whole]


def _data_effects(
    fitted: headline.Fit, baseline: Baseline, new: History, seed: int
) -> dict[str, float]:
    inputs = tuple(dict.fromkeys([new.series, *fitted.used]))
    steps = dict(_steps(baseline.history, new, inputs))
    reached = [probability_from(fitted, history, seed, DRAWS) for history in steps.values()]
    effects = dict(zip(list(steps)[1:], (b - a for a, b in pairwise(reached)), strict=True))
    return {REVISIONS: 0.0} | effects if baseline.stored else effects


def _steps(old: History, new: History, inputs: Sequence[str]) -> Iterator[tuple[str, History]]:
    """From the old data to the new. A step that changes no input is left out."""
    yield "", old
    seen, updated = _digest(old, inputs), set[str]()
    for cause, names in {REVISIONS: (), **_groups(inputs)}.items():
        updated.update(names)
        history = replace(
            new,
            monthly=_known_before(old.monthly, new.monthly, updated),
            weekly=_known_before(old.weekly, new.weekly, updated),
        )
        if (digest := _digest(history, inputs)) != seen:
            seen = digest
            yield cause, history


def _groups(inputs: Sequence[str]) -> dict[str, tuple[str, ...]]:
    leader = {name: first for first, rest in _TOGETHER.items() for name in rest}
    firsts = dict.fromkeys(leader.get(name, name) for name in inputs)
    return {first: (first, *_TOGETHER.get(first, ())) for first in firsts}


def _known_before(old: pd.DataFrame, new: pd.DataFrame, updated: Collection[str]) -> pd.DataFrame:
    """Today's values, for the dates that `old` had and for the whole of the `updated` series."""
    had = old.reindex(index=new.index, columns=new.columns).notna().to_numpy(dtype=bool)
    values = np.where(had | new.columns.isin(updated), new.to_numpy(dtype=float), np.nan)
    return pd.DataFrame(values, new.index, new.columns)


def _digest(history: History, inputs: Sequence[str]) -> bytes:
    columns = [
        table[name].to_numpy(dtype=float)
        for table in (history.monthly, history.weekly)
        for name in inputs
        if name in table
    ]
    values = np.concatenate(columns)
    return bytes(values[~np.isnan(values)])
