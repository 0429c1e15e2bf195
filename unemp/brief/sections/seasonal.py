"""Whether this month's move survives our own seasonal adjustment."""

from dataclasses import dataclass

from unemp.brief.sections.figures import rounded
from unemp.data.history import History
from unemp.errors import DataError

UNADJUSTED = "UNRATENSA"


@dataclass(frozen=True, slots=True)
class Seasonal:
    """In percentage points."""

    since: str
    official_move: float
    own_move: float
    usual_gap: float
    flagged: bool
    drifting: bool


def check_season(history: History) -> Seasonal | None:
    """None where the unadjusted rate is absent, late or too short."""
    if not history.has(UNADJUSTED):
        return None
    from unemp.seasonal.opinion import second_opinion  # loads statsmodels

    try:
        opinion = second_opinion(history)
    except DataError:
        return None
    return Seasonal(
        since=str(opinion.since),
        official_move=rounded(opinion.official_move),
        own_move=rounded(opinion.own_move),
        usual_gap=rounded(opinion.usual_gap),
        flagged=bool(opinion.flagged),
        drifting=bool(opinion.drifting),
    )
