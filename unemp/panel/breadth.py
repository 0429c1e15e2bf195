"""How widespread a rise in unemployment is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from unemp.data.catalogue import STATES
from unemp.panel.outlook import Row


@dataclass(frozen=True, slots=True)
class Breadth:
    """Of the series that end in `month`. Each counts once, whatever its labour force."""

    month: str
    states: bool  # only states are counted
    counted: int
    deteriorating: int
    mean_p_rise: float

    @property
    def share(self) -> float:
        return self.deteriorating / self.counted


def breadth(rows: Sequence[Row]) -> Breadth | None:
    """In the month in which most series end. Where most are states, it is of the states alone."""
    judged = [row for row in rows if row.deteriorating is not None]
    states = [row for row in judged if row.series in STATES]
    if of_states := 2 * len(states) > len(judged):
        judged = states
    if not judged:
        return None
    ends = Counter(str(row.month) for row in judged)
    month = max(ends, key=lambda month: (ends[month], month))
    current = [row for row in judged if row.month == month]
    return Breadth(
        month,
        of_states,
        counted=len(current),
        deteriorating=sum(bool(row.deteriorating) for row in current),
        mean_p_rise=sum(row.p_rise or 0 for row in current) / len(current),
    )
