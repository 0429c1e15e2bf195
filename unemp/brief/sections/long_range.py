"""The mean-reversion models: refitted on every run, and read for the years ahead."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from unemp.brief.options import Options
from unemp.brief.sections.figures import Spread, chance, rounded, spreads
from unemp.data.history import History
from unemp.models import reversion
from unemp.models.paths import Paths
from unemp.models.reversion import Posterior
from unemp.models.transitions import Frequency
from unemp.signals import statistics

MODELS = ("linear", "tanh", "logit")
YEARS = 15
HIGHEST_YEARS = 8

Fits = Mapping[tuple[str, Frequency], Posterior]  # those that passed their checks


@dataclass(frozen=True, slots=True)
class LongRange:
    """Fans come from `logit`, which cannot go negative. A failed fit leaves its part empty."""

    level: float
    years: int
    p_reach: dict[str, float | None]  # by annual model
    precedent_hits: int  # past months with a rate like today's that went on to reach the level
    precedent_starts: int
    monthly_fan: tuple[Spread, ...]  # 12 months
    annual_fan: tuple[Spread, ...]  # 15 years
    highest: dict[str, float]  # quantiles of the highest yearly reading within 8 years


def read_long_range(fits: Fits, history: History, options: Options) -> LongRange:
    months = 12 * options.reach_years
    annual = {
        name: reversion.simulate(posterior, history, YEARS, options.seed)
        for (name, frequency), posterior in fits.items()
        if frequency is Frequency.ANNUAL
    }
    p_reach = {
        name: chance(statistics.p_reach(paths, options.reach_level, months))
        for name, paths in annual.items()
    }
    past = Paths(history.origin, history.rate.to_numpy(), np.empty((0, 0)), step=12)
    precedent = statistics.reach_precedent(past, options.reach_level, months)
    # As many steps as the annual paths have, so that both run the same compiled code.
    monthly, logit = monthly_paths(fits, history, YEARS, options.seed), annual.get("logit")
    return LongRange(
        level=options.reach_level,
        years=options.reach_years,
        p_reach={name: p_reach.get(name) for name in MODELS},
        precedent_hits=precedent.hits,
        precedent_starts=precedent.starts,
        monthly_fan=spreads(monthly)[:12] if monthly else (),
        annual_fan=spreads(logit) if logit else (),
        highest=_highest(logit) if logit else {},
    )


def monthly_paths(fits: Fits, history: History, months: int, seed: int) -> Paths | None:
    posterior = fits.get(("logit", Frequency.MONTHLY))
    return reversion.simulate(posterior, history, months, seed) if posterior else None


def _highest(paths: Paths) -> dict[str, float]:
    values = np.quantile(statistics.highest(paths, 12 * HIGHEST_YEARS), statistics.QUANTILES)
    shares = zip(statistics.QUANTILES, values, strict=True)
    return {f"q{round(100 * share):02d}": rounded(value) for share, value in shares}
