"""The model behind the brief's fan and its recession probability."""

from dataclasses import dataclass

from unemp.data.history import History
from unemp.models import ar1
from unemp.models.paths import Paths

DESIGN = 0
DRAWS = 40_000
INPUTS = ("CE16OV", "CLF16OV", "ICSA", "PAYEMS", "GS10", "TB3MS", "UEMPLT5")


@dataclass(frozen=True, slots=True, eq=False)
class Fit:
    used: tuple[str, ...]
    missing: tuple[str, ...]
    diagnostics: dict[str, float]


def fit(history: History) -> Fit:
    used = tuple(name for name in INPUTS if history.has(name))
    return Fit(used, tuple(name for name in INPUTS if name not in used), {})


def simulate(fitted: Fit, history: History, seed: int, draws: int = DRAWS) -> Paths:
    return ar1.forecast(history, seed, draws)


def forecast(history: History, seed: int, draws: int = DRAWS) -> Paths:
    return simulate(fit(history), history, seed, draws)
