"""The models ranked by leave-one-out cross-validation."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Table
from unemp.models.transitions import Frequency
from unemp.report.chapter import Chapter, Numbers, table
from unemp.report.loo import RELIABLE_K, leave_one_out
from unemp.report.pointwise import thin
from unemp.report.study import Fit, Study

CLEAR = 2  # standard errors


def chapter(study: Study) -> Chapter:
    numbers: Numbers = {}
    verdicts, tables = [], []
    for frequency in Frequency:
        if fits := study.at(frequency):
            numbers |= _measure(fits)
            ranked = sorted(fits, key=lambda fit: -numbers[fit.key]["elpd"])
            verdicts.append(_verdict(ranked, numbers))
            tables.append(_table(ranked, numbers))
    doubtful = [fit.phrase for fit in study.fits if numbers[fit.key]["unreliable"]]
    return Chapter(
        "loo",
        "Which model fits best?",
        " ".join(verdicts),
        [
            "Leave-one-out scores each change by its log density under a fit to all the others, "
            "and higher is better. The logit model's density is converted to percentage points, "
            "so all five are on one scale. Monthly and annual scores are of different data, and "
            "cannot be compared.",
            "This is not a forecast test: later changes help to predict earlier ones. The "
            "standard errors take the changes to be independent, and are too small if they are "
            "not.",
        ],
        tables,
        numbers,
        [
            "The scores come from Pareto-smoothed importance sampling, which is reliable while "
            f"every change has a Pareto k under {RELIABLE_K}. "
            + (f"Do not rely on {say.listed(doubtful)}." if doubtful else "That holds here.")
        ],
    )


def _measure(fits: list[Fit]) -> Numbers:
    loos = {x.key: leave_one_out(x.model, thin(x.draws), *x.steps.to_numpy().T) for x in fits}
    best = max((loo.elpd for loo in loos.values()), key=np.sum)
    return {
        key: {
            "elpd": float(elpd.sum()),
            "behind": float((best - elpd).sum()),
            "behind_se": float(np.std(best - elpd) * np.sqrt(len(elpd))),
            "largest_k": float(k.max()),
            "unreliable": int(np.sum(k > RELIABLE_K)),
        }
        for key, (elpd, k) in loos.items()
    }


def _verdict(ranked: list[Fit], numbers: Numbers) -> str:
    best, *others = ranked
    if not others or any(numbers[fit.key]["unreliable"] for fit in ranked):
        return f"On {best.frequency} data leave-one-out gives no reliable ranking."
    close = [
        x.name for x in others if numbers[x.key]["behind"] <= CLEAR * numbers[x.key]["behind_se"]
    ]
    rivals = "all the others" if len(close) == len(others) else close and say.listed(close)
    margin = (
        f"but within {say.spelt(CLEAR)} standard errors of {rivals}"
        if close
        else f"by over {say.spelt(CLEAR)} standard errors"
    )
    return f"On {best.frequency} data {best.name} scores best, {margin}."


def _table(ranked: list[Fit], numbers: Numbers) -> Table:
    columns = {"elpd": 1, "behind": 1, "behind_se": 1, "largest_k": 2}
    rows = (
        [fit.name, *(say.number(numbers[fit.key][key], places) for key, places in columns.items())]
        for fit in ranked
    )
    head = ["", "Score", "Behind", "SE", "Top k"]
    return table(f"Leave-one-out, {ranked[0].frequency}", head, rows)
