"""The one backtest: any forecaster, fitted again at each origin and scored on what followed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from unemp.data.history import PANDEMIC, History
from unemp.errors import DataError, FitError
from unemp.evaluation import scores
from unemp.evaluation.parallel import Map
from unemp.models.paths import Forecaster, Paths

Origins = Sequence[pd.Period]
Columns = dict[str, np.ndarray]


@dataclass(frozen=True, slots=True, eq=False)
class Setup:
    """What is forecast, from which data, and how it is scored."""

    known_at: Callable[[pd.Period], History]  # all that a forecast from an origin may see
    outcomes: "pd.Series[float]"  # by month, in the unit of the paths
    horizon: int = 12
    decimals: int | None = 1  # draws are rounded as the outcomes are
    event: Callable[[Paths], float] | None = None  # gives the column `p_event`
    fallback: Forecaster | None = None  # stands in for a forecast that fails
    excluded: tuple[pd.Period, pd.Period] | None = PANDEMIC
    seed: int = 0


def backtest(
    forecaster: Forecaster, setup: Setup, origins: Origins, *, map: Map = map, chunk: int = 12
) -> pd.DataFrame:
    """One row for each origin and horizon.

    The columns are origin, horizon, mean, q05, q50, q95, outcome, crps, pit, p_event, `failed`
    (the fallback was scored) and `excluded` (the months from origin to target touch the excluded
    window). `map` is given a function and chunks of origins, and may run them anywhere: a row
    depends on the seed and its origin alone.
    """
    if len(origins) == 0:
        raise DataError("There is no month to forecast from. Ask for a longer period.")
    chunks = [origins[first : first + chunk] for first in range(0, len(origins), chunk)]
    return pd.concat(map(partial(_score_chunk, forecaster, setup), chunks), ignore_index=True)


def origin_seed(seed: int, origin: pd.Period) -> int:
    """A seed for each origin, so that simulation errors cancel in a mean score."""
    return int(np.random.SeedSequence([seed, origin.year, origin.month]).generate_state(1)[0] >> 1)


def touches(
    origin: pd.Period | pd.PeriodIndex,
    horizon: int | np.ndarray,
    window: tuple[pd.Period, pd.Period] | None,
) -> np.ndarray:
    """Whether any month from an origin to its target lies in the window."""
    start = origin.ordinal if isinstance(origin, pd.Period) else origin.astype("int64").to_numpy()
    if window is None:
        return np.zeros(np.shape(start + horizon), dtype=bool)
    return np.asarray((start <= window[1].ordinal) & (start + horizon >= window[0].ordinal))


def _score_chunk(forecaster: Forecaster, setup: Setup, origins: Origins) -> pd.DataFrame:
    parts = [_score_origin(forecaster, setup, origin) for origin in origins]
    table = pd.DataFrame({name: np.hstack([part[name] for part in parts]) for name in parts[0]})
    table.insert(0, "origin", pd.PeriodIndex(list(origins), freq="M").repeat(setup.horizon))
    return table


def _score_origin(forecaster: Forecaster, setup: Setup, origin: pd.Period) -> Columns:
    history, seed = setup.known_at(origin), origin_seed(setup.seed, origin)
    try:
        paths, failed = _from(origin, forecaster(history, seed), setup.horizon), False
    except (FitError, DataError):
        if setup.fallback is None:
            raise
        paths, failed = _from(origin, setup.fallback(history, seed), setup.horizon), True
    horizons = np.arange(1, setup.horizon + 1)
    outcome = setup.outcomes.reindex(paths.months[: setup.horizon]).to_numpy(dtype=float)
    exact = paths.future[:, : setup.horizon].astype(float)
    draws = exact if setup.decimals is None else exact.round(setup.decimals)
    q05, q50, q95 = np.quantile(np.sort(draws, axis=0), [0.05, 0.5, 0.95], axis=0)
    return {
        "horizon": horizons,
        "mean": exact.mean(axis=0),
        "q05": q05,
        "q50": q50,
        "q95": q95,
        "outcome": outcome,
        "crps": scores.crps(outcome, draws),
        "pit": scores.pit(outcome, draws, np.random.default_rng([seed, 1]).random(setup.horizon)),
        "p_event": np.full(setup.horizon, setup.event(paths) if setup.event else np.nan),
        "failed": np.full(setup.horizon, failed),
        "excluded": touches(origin, horizons, setup.excluded),
    }


def _from(origin: pd.Period, paths: Paths, horizon: int) -> Paths:
    """Paths that start after `origin`. Where its report was late, they were made from earlier."""
    late = origin.ordinal - paths.origin.ordinal
    if late < 0 or paths.step != 1:
        raise ValueError(f"need monthly paths made by {origin}, got paths from {paths.origin}")
    future = paths.future[:, late:]
    if future.shape[1] < horizon or not np.isfinite(future).all():
        raise FitError(f"The forecast from {origin} does not cover {horizon} months.")
    return Paths(origin, np.append(paths.history, np.full(late, np.nan)), future)
