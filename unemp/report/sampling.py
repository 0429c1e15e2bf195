"""The sampler's diagnostics."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.models.diagnostics import MAX_DIVERGENT_SHARE, MAX_R_HAT, MIN_ESS
from unemp.models.sampler import CHAINS, DRAWS
from unemp.report import plots
from unemp.report.chapter import Chapter, Chart, Numbers, table
from unemp.report.study import Fit, Study

_STYLES = (plots.SOLID, plots.DASHED, plots.DOTTED, plots.GUIDE)


def chapter(study: Study) -> Chapter:
    numbers = {fit.key: _measure(fit) for fit in study.fits}
    rows = [_row(fit, numbers[fit.key]) for fit in study.fits]
    rows += [[key.replace("_", ", "), "failed", "", ""] for key in study.failures]
    hardest = sorted(study.fits, key=lambda fit: numbers[fit.key]["least_ess"])[:1]
    retried = [fit.phrase for fit in study.fits if fit.posterior.retried]
    return Chapter(
        "diagnostics",
        "Can the sampler be trusted?",
        f"{len(study.fits)} of {len(rows)} fits passed the sampler's checks.",
        [
            f"Each fit has {CHAINS} chains of {DRAWS:,} draws from NUTS. It passes if every R-hat "
            f"is at most {MAX_R_HAT}, every effective sample size (ESS) is at least {MIN_ESS:,}, "
            f"and at most {MAX_DIVERGENT_SHARE:.1%} of steps diverge. No number in this report "
            "comes from a fit that did not.",
            *dict.fromkeys(study.failures.values()),
        ],
        [
            *map(_chains, hardest),
            table("The worst parameter of each fit", ["", "R-hat", "ESS", "Diverged"], rows),
        ],
        numbers,
        [f"Passed at a second try, with smaller steps: {say.listed(retried)}."] if retried else [],
    )


def _measure(fit: Fit) -> Numbers:
    diagnostics = fit.posterior.diagnostics
    return {
        "largest_r_hat": max(diagnostics.r_hat.values()),
        "least_ess": min(diagnostics.ess.values()),
        "divergences": diagnostics.divergences,
        "retried": fit.posterior.retried,
    }


def _row(fit: Fit, found: Numbers) -> list[str]:
    r_hat, ess = say.number(found["largest_r_hat"], 3), say.number(found["least_ess"], 0)
    return [fit.label, r_hat, ess, str(found["divergences"])]


def _chains(fit: Fit) -> Chart:
    diagnostics = fit.posterior.diagnostics
    name = min(diagnostics.ess, key=diagnostics.ess.__getitem__)
    chains = fit.posterior.draws[name]
    axes = plots.labelled(name, y=None)
    for number, (chain, style) in enumerate(zip(chains, _STYLES, strict=False), 1):
        label = f"Chain {number}" if number == 1 else str(number)
        plots.density(axes, chain, np.quantile(chains, [0.001, 0.995]).tolist(), style, label)
    caption = (
        f"The chains should agree. This parameter mixed least well of all, with an ESS of "
        f"{diagnostics.ess[name]:,.0f} and an R-hat of {diagnostics.r_hat[name]:.3f}."
    )
    return Chart(f"Each chain's draws of {name}: {fit.label}", caption, plots.finish(axes))
