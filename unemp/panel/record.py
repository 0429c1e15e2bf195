"""The backtest of every series, pooled."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from tqdm import tqdm

from unemp.data.history import History
from unemp.errors import DataError, FitError
from unemp.evaluation import contest, scores
from unemp.evaluation.backtest import touches
from unemp.evaluation.events import headline_event
from unemp.evaluation.knowledge import Knowledge
from unemp.evaluation.parallel import Map
from unemp.evaluation.scorecard import HORIZONS
from unemp.evaluation.scores import Estimate
from unemp.models import headline
from unemp.panel.members import Members
from unemp.signals.recession import WITHIN

EVENT = 0  # stands for `p_rise` where a horizon is expected
MODEL = "headline"


@dataclass(frozen=True, slots=True, eq=False)
class Totals:
    """Sums over series, so that a large panel's record takes no more memory than a small one's."""

    sums: pd.DataFrame | None  # by horizon and origin: cases, model, rival, covered
    series: int
    failed: Mapping[str, str]  # the reason, by series

    def __add__(self, other: "Totals") -> "Totals":
        parts = [part.sums for part in (self, other) if part.sums is not None]
        sums = pd.concat(parts).groupby(["horizon", "origin"]).sum() if parts else None
        return Totals(sums, self.series + other.series, {**self.failed, **other.failed})


@dataclass(frozen=True, slots=True)
class Comparison:
    """Mean scores of the model and its naive rival. Lower is better."""

    cases: int
    model: float
    rival: float
    gain: Estimate  # the share by which the model's score is lower
    coverage: float | None  # of the 90% band


@dataclass(frozen=True, slots=True)
class Record:
    series: int
    first: str
    last: str
    crps: Mapping[int, Comparison]  # by horizon, beside each series' own AR(1)
    brier: Comparison | None  # of `p_rise`, beside each series' base rate so far
    failed: Mapping[str, str]


def backtest_all(
    members: Members,
    first: pd.Period | None = None,
    last: pd.Period | None = None,
    seed: int = 0,
    map: Map = map,
) -> Totals:
    """The sums of what `unemp backtest` gives for each series."""
    parts = map(partial(_backtest_one, first, last, seed), members.chunks(1))
    bar = tqdm(parts, total=len(members.names), desc="Backtest", unit="series", delay=2)
    return sum(bar, Totals(None, 0, {}))


def pool(totals: Totals) -> Record:
    if totals.sums is None or totals.sums.empty:
        causes = list(totals.failed.values())[:1] or ["Check --from and --to."]
        raise DataError(f"No forecast has an outcome to be scored on. {causes[0]}")
    by_horizon = {int(str(ahead)): sums for ahead, sums in totals.sums.groupby("horizon")}
    origins = totals.sums.index.get_level_values("origin")
    event = by_horizon.pop(EVENT, None)
    return Record(
        totals.series,
        str(origins.min()),
        str(origins.max()),
        crps={ahead: _compare(sums, with_band=True) for ahead, sums in by_horizon.items()},
        brier=None if event is None else _compare(event, with_band=False),
        failed=totals.failed,
    )


def _compare(sums: pd.DataFrame, with_band: bool) -> Comparison:
    """Series move together, so the interval resamples whole blocks of months, and never series."""
    cases, model, rival, covered = sums[["cases", "model", "rival", "covered"]].sum()
    lead = (sums["rival"] - sums["model"]).to_numpy()
    gain = scores.block_bootstrap(lead * len(sums) / rival) if rival else Estimate(0.0, None, None)
    coverage = covered / cases if with_band else None
    return Comparison(int(cases), model / cases, rival / cases, gain, coverage)


def _backtest_one(
    first: pd.Period | None, last: pd.Period | None, seed: int, members: Members
) -> Totals:
    [name] = members.names
    try:
        history = members.history(name)
        contest.require_adjusted(history)
        headline.fit(history)  # or a constant series would be scored as its AR(1), unremarked
        return Totals(_scores(history, first, last, seed), 1, {})
    except (DataError, FitError) as error:
        return Totals(None, 0, {name: str(error)})


def _scores(
    history: History, first: pd.Period | None, last: pd.Period | None, seed: int
) -> pd.DataFrame:
    origins = contest.origins_of(history, first, last)
    if origins.empty:
        raise DataError(f"There is no month of {history.series} to forecast from in that period.")
    results = contest.run_contest(
        contest.entrants([MODEL]),
        history,
        list(origins),
        known_at=Knowledge(history).at,
        seed=seed,
        progress=False,
    )
    rows = results.forecasts.set_index(["horizon", "origin"])
    own, naive = (rows[rows["model"] == name] for name in (MODEL, contest.NAIVE))
    covered = scores.covered(*(own[column].to_numpy() for column in ("outcome", "q05", "q95")))
    crps = pd.DataFrame({"model": own["crps"], "rival": naive["crps"], "covered": covered})
    scored = [crps[~own["excluded"] & own.index.isin(HORIZONS, level="horizon")]]
    if (event := headline_event(history)).name == "rise":
        happened = event.happened.reindex(origins).to_numpy()
        chances = {"model": own.loc[1, "p_event"], "rival": results.rivals["base_rate"]}
        brier = pd.DataFrame(
            {name: scores.brier(happened, np.asarray(p)) for name, p in chances.items()},
            pd.MultiIndex.from_product([[EVENT], origins], names=crps.index.names),
        )
        scored.append(brier[~touches(origins, WITHIN, history.excluded)])
    return pd.concat(scored).dropna(subset="model").assign(cases=1)
