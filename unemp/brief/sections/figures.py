"""Figures are rounded once, as they enter the brief, so that all its forms agree."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from unemp.models.paths import Paths
from unemp.signals import statistics

QUANTILES = {"q025": 0.025, "q05": 0.05, "q25": 0.25, "q50": 0.5}
QUANTILES |= {"q75": 0.75, "q95": 0.95, "q975": 0.975}
_LEAST_CHANCE = 0.0001

Months = tuple[str, str]  # the first and the last, as YYYY-MM


@dataclass(frozen=True, slots=True)
class Spread:
    """The rate in one month ahead, in percent."""

    month: str
    mean: float
    q025: float
    q05: float
    q25: float
    q50: float
    q75: float
    q95: float
    q975: float


def spreads(paths: Paths) -> tuple[Spread, ...]:
    fan = statistics.fan(paths, tuple(QUANTILES.values()))
    rows = zip(fan.index, fan.to_numpy(), strict=True)
    return tuple(Spread(str(month), *map(rounded, row)) for month, row in rows)


def as_text(spells: Iterable[tuple[pd.Period, pd.Period]]) -> tuple[Months, ...]:
    return tuple((str(first), str(last)) for first, last in spells)


def rounded(value: float) -> float:
    return round(float(value), 3) + 0.0


def chance(share: float) -> float:
    """A share of simulated paths as a probability. No simulation proves a 0 or a 1."""
    return round(min(max(float(share), _LEAST_CHANCE), 1 - _LEAST_CHANCE), 4)


def whole_percent(probability: float) -> int:
    return round(100 * probability)


def tenths(rate: float) -> int:
    """A rate as it is printed, in tenths of a point."""
    return round(10 * round(rate, 1))
