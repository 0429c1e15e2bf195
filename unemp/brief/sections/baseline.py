"""What this brief is compared with: the last one, or else the one that could have been written."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from unemp.brief.options import Context
from unemp.brief.sections.figures import Spread, spreads
from unemp.brief.sections.outlook import headline_outlook
from unemp.data.history import History
from unemp.errors import FitError
from unemp.seasonal.adjust import adjust_if_seasonal

SCHEMA = 1  # of brief.json

# The last mailed brief; a forecast made now from earlier data; the data without the scenario.
Kind = Literal["brief", "rebuilt", "actual"]


@dataclass(frozen=True, slots=True, eq=False)
class Baseline:
    kind: Kind
    history: History
    stored: bool  # `history` holds the values as they stood then, so revisions can be seen
    probability: float | None
    forecast: tuple[Spread, ...]
    document: Mapping[str, Any]  # its brief.json, where there is one


def baseline_for(history: History, context: Context, seed: int) -> Baseline:
    """`history` is as it was read, before any seasonal adjustment, as the last brief's is."""
    if context.what_if:
        return _rebuilt("actual", history, seed)
    last, document = context.last_history, context.last_brief or {}
    if last is None or last.series != history.series or last.origin > history.origin:
        return _rebuilt("rebuilt", month_before(history), seed)
    if document.get("schema") != SCHEMA or document["odds"]["probability"] is None:
        if last.origin == history.origin:
            return _rebuilt("rebuilt", month_before(history), seed)
        return _rebuilt("rebuilt", last, seed, stored=True)
    forecast = tuple(Spread(**row) for row in document["forecast"])
    probability = document["odds"]["probability"]
    return Baseline("brief", adjust_if_seasonal(last), True, probability, forecast, document)


def month_before(history: History) -> History:
    """The data through the month of the print before the last, in today's values."""
    return history.through(history.rate.dropna().index[-2])


def _rebuilt(kind: Kind, history: History, seed: int, stored: bool = False) -> Baseline:
    history = adjust_if_seasonal(history)
    try:
        outlook = headline_outlook(history, history, seed)
    except FitError:
        return Baseline(kind, history, stored, None, (), {})
    return Baseline(kind, history, stored, outlook.probability, spreads(outlook.paths), {})
