"""Do the states improve the national forecast? Run: python benchmarks/breadth.py STATES.csv

At each origin, the headline's past errors are regressed on a summary of the states, and its paths
are shifted by the error that this predicts. Only origins through 2006 are used.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from unemp.data.catalogue import STATES
from unemp.evaluation import scores
from unemp.evaluation.backtest import origin_seed
from unemp.evaluation.events import recession
from unemp.job.collect import collect
from unemp.models import headline, runtime
from unemp.settings import load_settings
from unemp.signals import sahm
from unemp.signals.recession import recession_probability

ORIGINS = pd.period_range("1978-06", "2006-12", freq="M")
TRAINING = 72  # origins before the first that is scored
AHEAD = 15  # months, as the recession probability looks three past its year
RIDGE = 24  # months of no effect that the prior is worth
# The states come out after the jobs report, so a month is the least lag. Their revised values are
# smoothed over both past and future, and only the longer lag keeps clear of most of that.
LAGS = (1, 7)


def summaries(states):
    """By name, the columns to regress on. A pooled linear forecast is a sum of the last three."""
    gaps = pd.DataFrame(sahm.sahm(states.to_numpy().T).T, states.index[sahm.MEMORY :])
    share = (gaps >= sahm.THRESHOLD).mean(axis=1)
    return {
        "share deteriorating": pd.concat([share, share.diff(3)], axis=1),
        "share rising over 3 months": (states.diff(3) > 0.05).mean(axis=1).to_frame(),
        "pooled momentum": pd.concat(
            [np.log(states).diff(n).mean(axis=1) for n in (1, 3, 12)], axis=1
        ),
    }


def shifts(predictors, errors):
    """Each origin's predicted errors, from the errors that were known by then."""
    predicted = np.zeros_like(errors)
    for now in range(TRAINING, len(errors)):
        scaled = (predictors - predictors[:now].mean(axis=0)) / predictors[:now].std(axis=0)
        for ahead in range(AHEAD):
            past = scaled[: now - ahead]
            moments = past.T @ past + RIDGE * np.eye(past.shape[1])
            slopes = np.linalg.solve(moments, past.T @ errors[: now - ahead, ahead])
            predicted[now, ahead] = scaled[now] @ slopes
    return predicted


def score(paths, outcomes, happened, shift):
    """By origin: CRPS at 3, 6 and 12 months, and the Brier score."""
    rows = []
    for now in range(TRAINING, len(paths)):
        moved = replace(paths[now], future=paths[now].future[:, :AHEAD] + shift[now])
        crps = scores.crps(outcomes[now], moved.future.round(1))
        rows.append([*crps[[2, 5, 11]], (recession_probability(moved) - happened[now]) ** 2])
    return np.array(rows)


def main(file):
    settings = load_settings(source=["sample", file], series="UNRATE")
    runtime.start(settings.cache_dir, settings.device)
    history = collect(settings, real_time=False)
    paths = [headline.forecast(history.through(x), origin_seed(0, x), 2000) for x in ORIGINS]
    outcomes = np.array([history.rate[x.months[:AHEAD]] for x in paths])
    errors = outcomes - np.array([x.future[:, :AHEAD].mean(axis=0) for x in paths])
    happened = recession(history).happened[ORIGINS].to_numpy()
    plain = score(paths, outcomes, happened, np.zeros_like(errors))
    print(f"Origins {ORIGINS[TRAINING]} to {ORIGINS[-1]}: CRPS at 3, 6, 12 months; Brier")
    print("the headline alone:", plain.mean(axis=0).round(3))
    print("Change in each, with 90% intervals. Lower is better.")
    for name, columns in summaries(history.monthly[list(STATES)].dropna(how="all")).items():
        for lag in LAGS:
            shift = shifts(columns.loc[ORIGINS - lag].to_numpy(), errors)
            change = (score(paths, outcomes, happened, shift) - plain) / plain.mean(axis=0)
            found = map(scores.block_bootstrap, change.T)
            cells = (f"{x.value:+.0%} [{x.low:+.0%}, {x.high:+.0%}]" for x in found)
            print(f"{name}, lag {lag}:", *cells, sep="  ")


if __name__ == "__main__":
    main(sys.argv[1])
