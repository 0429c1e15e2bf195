"""The models' forecasts of a year ahead, made again from past Decembers."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from unemp.brief.prose import formats as say
from unemp.data.history import History
from unemp.evaluation import contest, scores
from unemp.evaluation.backtest import Setup, backtest, touches
from unemp.models import ar1, reversion
from unemp.models.paths import Forecaster, Paths
from unemp.models.transitions import Frequency
from unemp.report.chapter import Chapter, Numbers, table
from unemp.report.comparison import CLEAR
from unemp.report.study import Fit, Study
from unemp.seasonal.adjust import adjust_if_seasonal

HORIZON = 12
MOST_ORIGINS, FEWEST_ORIGINS = 12, 3  # each costs ten fits
KEY, TITLE = "backtest", "Which model forecasts best?"


def chapter(study: Study) -> Chapter:
    origins = _origins(study.history)
    if len(origins) < FEWEST_ORIGINS or not study.fits:
        return Chapter(KEY, TITLE, "", [], [], {"origins": []})
    # A seasonal swing is estimated afresh at each origin, or later months would leak in.
    known_at = cache(lambda origin: adjust_if_seasonal(study.as_given.through(origin)))
    setup = Setup(known_at, study.history.rate, HORIZON, fallback=ar1.forecast, seed=study.seed)
    naive = _scored(ar1.forecast, setup, origins)
    numbers: Numbers = {"origins": list(map(str, origins)), contest.NAIVE: _measure(naive, naive)}
    for fit in study.fits:
        numbers[fit.key] = _measure(_scored(partial(_forecast, fit), setup, origins), naive)
    labels = {contest.NAIVE: "Naive AR(1)"} | {fit.key: fit.label for fit in study.fits}
    failed = [f"{labels[key]} ({n})" for key in labels if (n := numbers[key]["failed"])]
    return Chapter(
        KEY,
        TITLE,
        _finding(study.fits, numbers),
        [
            f"Each model is fitted again at {len(origins)} Decembers from {origins[0].year} to "
            f"{origins[-1].year}, on the months up to then, and forecasts the next December. "
            "CRPS is the error of the whole distribution, in points, and lower is better. The gap "
            "is from a naive rival, a monthly AR(1) by least squares. The last column counts the "
            "outcomes inside the 90% band.",
            "So few years can show only a large difference, and the data are revised ones, which "
            "are cleaner than first prints. Years that touch the excluded months are left out. "
            "The command unemp backtest --model NAME scores a "
            "monthly model from every month.",
        ],
        [
            table(
                "Forecasts of 12 months ahead",
                ["", "CRPS", "Gap", "SE", "Inside"],
                (_row(label, numbers[key], len(origins)) for key, label in labels.items()),
            )
        ],
        numbers,
        [f"Fits that failed are scored as the rival: {'; '.join(failed)}."] if failed else [],
    )


def _origins(history: History) -> list[pd.Period]:
    """Decembers, evenly spread, with an outcome and no excluded month on the way to it."""
    months = contest.origins_of(history)
    months = months[(months.month == 12) & ~touches(months, HORIZON, history.excluded)]
    months = months[history.rate.reindex(months + HORIZON).notna().to_numpy()]
    chosen = np.linspace(0, len(months) - 1, min(len(months), MOST_ORIGINS))
    return list(months[chosen.round().astype(int)])


def _forecast(fit: Fit, history: History, seed: int) -> Paths:
    step = fit.frequency.months
    posterior = reversion.fit(history, fit.name, fit.frequency, seed, short=True)
    paths = reversion.simulate(posterior, history, HORIZON // step, seed, contest.DRAWS)
    if fit.frequency is Frequency.MONTHLY:
        return paths
    # The backtest takes monthly paths. Only their last month is read here.
    return replace(paths, future=paths.future.repeat(step, axis=1), step=1)


def _scored(forecaster: Forecaster, setup: Setup, origins: list[pd.Period]) -> pd.DataFrame:
    rows = backtest(forecaster, setup, origins)
    return rows[rows["horizon"] == HORIZON]


def _measure(rows: pd.DataFrame, naive: pd.DataFrame) -> Numbers:
    gap = rows["crps"] - naive["crps"]
    return {
        "crps": float(rows["crps"].mean()),
        "gap": float(gap.mean()),
        "gap_se": float(gap.std() / np.sqrt(len(gap))),
        "covered": int(scores.covered(*rows[["outcome", "q05", "q95"]].to_numpy().T).sum()),
        "failed": int(rows["failed"].sum()),
    }


def _row(label: str, found: Numbers, cases: int) -> list[str]:
    gap = [say.signed(found["gap"], 3), say.number(found["gap_se"], 3)]
    shown = gap if found["gap_se"] else ["", ""]
    return [label, say.number(found["crps"], 3), *shown, f"{found['covered']}/{cases}"]


def _finding(fits: tuple[Fit, ...], numbers: Numbers) -> str:
    best = min(fits, key=lambda fit: numbers[fit.key]["crps"])
    found = numbers[best.key]
    size = "over" if abs(found["gap"]) > CLEAR * found["gap_se"] else "within"
    return (
        f"From {len(numbers['origins'])} past Decembers the best of the models was "
        f"{best.phrase}, with a CRPS of {found['crps']:.3f} against "
        f"{numbers[contest.NAIVE]['crps']:.3f} for a naive AR(1). The gap is {size} "
        f"{say.spelt(CLEAR)} standard errors."
    )
