"""The models, and every parameter's posterior."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Table
from unemp.models.transitions import Frequency
from unemp.report.chapter import Chapter, Numbers, table
from unemp.report.study import Fit, Study, interval

PRODUCT = "beta_lam"  # the slope of the tanh term at its centre
_SHOWN = {PRODUCT: "beta \N{MULTIPLICATION SIGN} lam"}


def chapter(study: Study) -> Chapter:
    numbers = {fit.key: _measure(fit) for fit in study.fits}
    counts = {fit.frequency: len(fit.steps) for fit in study.fits}
    changes = [f"{count:,} {frequency}" for frequency, count in counts.items()]
    return Chapter(
        "estimates",
        "The models and their estimates",
        f"{len(study.fits)} fits learn from {say.listed(changes)} changes." if changes else "",
        [
            "Each model says that the rate u changes by a pull plus a normal shock of size sigma. "
            "The walk has no pull. The linear model pulls by (phi \N{MINUS SIGN} 1)"
            "(u \N{MINUS SIGN} ubar), and the tanh model by beta tanh(lam (u \N{MINUS SIGN} "
            "ubar)), which levels off far from ubar. The asymmetric model adds gamma for each "
            "point above ubar. The logit model is the tanh model on logit(u / 100), and its "
            "parameters are on that scale.",
            "Monthly models learn from one month to the next, and annual ones from December to "
            "December. None knows of momentum or of leading series, so they speak of the years "
            "ahead. The brief's 24-month fan and its odds come from another model.",
        ],
        [_table(study.at(frequency), frequency, numbers) for frequency in counts],
        numbers,
    )


def _measure(fit: Fit) -> Numbers:
    draws = dict(fit.draws)
    if "lam" in draws:
        draws[PRODUCT] = draws["beta"] * draws["lam"]
    return {
        name: {"mean": float(np.mean(values)), "sd": float(np.std(values))} | interval(values)
        for name, values in draws.items()
    }


def _table(fits: list[Fit], frequency: Frequency, numbers: Numbers) -> Table:
    columns = {"Mean": "mean", "SD": "sd", "5%": "q05", "95%": "q95"}
    rows = (
        [
            f"{fit.name}: {_SHOWN.get(name, name)}",
            *(say.number(found[key], 2 if name == "ubar" else 4) for key in columns.values()),
        ]
        for fit in fits
        for name, found in numbers[fit.key].items()
    )
    return table(f"Posteriors, {frequency}", ["Parameter", *columns], rows)
