"""What the next report may print, and what each print would mean."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from jaxtyping import Int

from unemp.brief.sections.figures import chance, tenths
from unemp.brief.sections.outlook import Outlook, probability_from
from unemp.brief.sections.scenario import with_prints
from unemp.data.history import NATIONAL_RATE, History
from unemp.models import headline
from unemp.models.paths import Paths
from unemp.signals.next_print import lowest_sahm_print, next_prints, print_odds

MOST_ROWS = 9
DRAWS = 20_000  # for the odds of each row
TAIL = 0.02  # each end row holds at least about this share of the paths
_WIDTHS = (1, 2, 5, 10, 20, 50, 100, 200)  # of a row, in tenths of a point


@dataclass(frozen=True, slots=True)
class Outcome:
    """The prints from `low` to `high`. An open end is None."""

    low: float | None
    high: float | None
    chance: float
    likeliest: float  # of those prints
    odds: float | None  # the headline probability once `likeliest` is printed, as in a what-if


@dataclass(frozen=True, slots=True)
class NextMonth:
    month: str
    median: float
    outcomes: tuple[Outcome, ...]
    prints: dict[str, float]  # the chance of each single print
    sahm_print: float | None  # the lowest at which the Sahm rule stands triggered
    sahm_chance: float | None


def look_ahead(outlook: Outlook, history: History, seed: int) -> NextMonth:
    """`outlook` runs on from the end of `history`."""
    odds_at = partial(_odds_at, outlook.fitted, history, seed) if outlook.fitted else None
    return tabulate(outlook.paths, odds_at, sahm=history.series == NATIONAL_RATE)


def tabulate(paths: Paths, odds_at: Callable[[float], float] | None, sahm: bool) -> NextMonth:
    """`odds_at` gives the odds after a print. `sahm` says whether that rule applies."""
    prints = np.rint(10 * next_prints(paths)).astype(int)
    trigger = lowest_sahm_print(paths) if sahm else None
    edges = _edges(prints, tenths(trigger[0]) if trigger else 0)
    rows = np.searchsorted(edges, prints, side="right")
    outcomes = []
    for row, (low, beyond) in enumerate(pairwise([None, *edges, None])):
        if (here := rows == row).any():
            likeliest = int(np.bincount(prints[here]).argmax()) / 10
            outcomes.append(
                Outcome(
                    low=None if low is None else low / 10,
                    high=None if beyond is None else (beyond - 1) / 10,
                    chance=chance(here.mean()),
                    likeliest=likeliest,
                    odds=chance(odds_at(likeliest)) if odds_at else None,
                )
            )
    return NextMonth(
        month=str(paths.origin + 1),
        median=float(np.quantile(prints, 0.5, method="nearest")) / 10,
        outcomes=tuple(outcomes),
        prints={f"{rate:.1f}": chance(share) for rate, share in print_odds(paths).items()},
        sahm_print=trigger[0] if trigger else None,
        sahm_chance=chance(trigger[1]) if trigger else None,
    )


def _odds_at(fitted: headline.Fit, history: History, seed: int, rate: float) -> float:
    assumed = with_prints(history, {str(history.origin + 1): rate})
    return probability_from(fitted, assumed, seed, DRAWS)


def _edges(prints: Int[np.ndarray, " draw"], anchor: int) -> list[int]:
    """The lowest print of each row but the first. No row but an end one straddles `anchor`."""
    low, high = map(int, np.quantile(prints, [TAIL, 1 - TAIL], method="nearest"))
    candidates = range(low + 1, max(high, low + 1) + 1)
    grids = ([edge for edge in candidates if (edge - anchor) % width == 0] for width in _WIDTHS)
    return next(edges for edges in grids if len(edges) < MOST_ROWS)
