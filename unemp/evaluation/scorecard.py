"""A contest's scores."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from unemp.data.history import History
from unemp.evaluation import scores
from unemp.evaluation.alerts import AlertRecord, alert_record, replay_levels
from unemp.evaluation.backtest import touches
from unemp.evaluation.contest import PROBABILITY_RIVALS, Contest
from unemp.evaluation.events import headline_event
from unemp.evaluation.scores import Bin, Estimate
from unemp.signals.alerts import LEVELS, Thresholds
from unemp.signals.recession import WITHIN

HORIZONS = (1, 3, 6, 12)


@dataclass(frozen=True, slots=True)
class Accuracy:
    """One model's forecasts of the rate at one horizon."""

    cases: int
    crps: Estimate
    rmse: float
    coverage: float  # of the 90% band, on draws rounded as prints are
    pit_coverage: float  # the same by randomised PIT, which rounding does not lift


@dataclass(frozen=True, slots=True, eq=False)
class Scorecard:
    """Mappings are keyed by model, and hold only what has a known outcome: they may be empty."""

    model: str  # the one that `probability`, `reliability`, `edge` and the alerts belong to
    basis: str  # a sentence: the kind of data that the scores rest on
    event: str  # "recession" or "rise"
    first: pd.Period
    last: pd.Period
    failures: int  # origins at which the AR(1) stood in
    probability: "pd.Series[float]"  # by origin
    happened: "pd.Series[float]"  # by origin; NaN where not yet known
    levels: "pd.Series[str]"  # by origin
    accuracy: Mapping[str, Mapping[int, Accuracy]]  # by model and horizon
    excluded_accuracy: Mapping[str, Mapping[int, Accuracy]]  # forecasts that touch the pandemic
    cases: int  # origins behind `brier`
    brier: Mapping[str, Estimate]
    early_brier: Mapping[str, Estimate]  # from origins at which the event was not under way
    excluded_brier: Mapping[str, Estimate]
    edge: Mapping[str, Estimate]  # each rival's Brier score less the model's
    reliability: tuple[Bin, ...]
    alerts: Mapping[str, AlertRecord]  # by level: watch, warning


def scorecard(
    contest: Contest, history: History, thresholds: Thresholds, basis: str, model: str = "headline"
) -> Scorecard:
    """`history` gives the outcomes of the event."""
    event, forecasts = headline_event(history), contest.forecasts
    origins = pd.PeriodIndex(contest.rivals.index)
    chances = _chances(contest)
    happened = event.happened.reindex(origins)
    excluded = touches(origins, WITHIN, history.excluded)
    known = happened.notna().to_numpy()
    scored = known & ~excluded
    early = scored & (event.under_way.reindex(origins) == 0).to_numpy()
    errors = {name: scores.brier(happened.to_numpy(), chances[name]) for name in chances}
    probability = pd.Series(chances[model], origins)
    levels = replay_levels(probability, contest.rivals["rule_triggered"], thresholds)
    judged = LEVELS[1:] if known.any() else ()
    return Scorecard(
        model=model,
        basis=basis,
        event=event.name,
        first=origins[0],
        last=origins[-1],
        failures=forecasts[forecasts["failed"] & (forecasts["model"] == model)]["origin"].nunique(),
        probability=probability,
        happened=happened,
        levels=levels,
        accuracy=accuracy(forecasts[~forecasts["excluded"]]),
        excluded_accuracy=accuracy(forecasts[forecasts["excluded"]]),
        cases=int(scored.sum()),
        brier=_means(errors, scored),
        early_brier=_means(errors, early),
        excluded_brier=_means(errors, known & excluded),
        edge=_means(
            {k: error - errors[model] for k, error in errors.items() if k != model}, scored
        ),
        reliability=scores.reliability(happened.to_numpy()[scored], chances[model][scored]),
        alerts={level: alert_record(levels, level, event) for level in judged},
    )


def accuracy(forecasts: pd.DataFrame) -> dict[str, dict[int, Accuracy]]:
    """By model and horizon, over the rows whose outcome is known."""
    known = forecasts[forecasts["outcome"].notna() & forecasts["horizon"].isin(HORIZONS)]
    return {
        str(model): {int(str(ahead)): _accuracy(part) for ahead, part in rows.groupby("horizon")}
        for model, rows in known.groupby("model", sort=False)
    }


def _accuracy(rows: pd.DataFrame) -> Accuracy:
    outcome, mean, low, high = (rows[name].to_numpy() for name in ("outcome", "mean", "q05", "q95"))
    return Accuracy(
        cases=len(rows),
        crps=scores.block_bootstrap(rows["crps"].to_numpy()),
        rmse=scores.rmse(outcome, mean),
        coverage=float(scores.covered(outcome, low, high).mean()),
        pit_coverage=float(rows["pit"].between(0.05, 0.95).mean()),
    )


def _chances(contest: Contest) -> dict[str, np.ndarray]:
    firsts = contest.forecasts[contest.forecasts["horizon"] == 1].groupby("model", sort=False)
    rivals = contest.rivals[list(PROBABILITY_RIVALS)].dropna(axis="columns")
    return {str(name): rows["p_event"].to_numpy() for name, rows in firsts} | {
        name: rivals[name].to_numpy() for name in rivals.columns
    }


def _means(values: Mapping[str, np.ndarray], chosen: np.ndarray) -> dict[str, Estimate]:
    if not chosen.any():
        return {}
    return {name: scores.block_bootstrap(scored[chosen]) for name, scored in values.items()}
