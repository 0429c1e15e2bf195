"""The posterior of gamma, the extra pull above ubar."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.brief.sections.figures import chance
from unemp.models import reversion
from unemp.report import plots
from unemp.report.chapter import STEP, Chapter, Chart, Numbers, span
from unemp.report.study import Fit, Study, interval


def chapter(study: Study) -> Chapter:
    fits = study.named("asymmetric")
    numbers = {
        fit.key: interval(gamma) | {"p_negative": chance((gamma < 0).mean())}
        for fit in fits
        for gamma in [fit.draws["gamma"]]
    }
    chances = [f"{say.chance(numbers[x.key]['p_negative'])} on {x.frequency} data" for x in fits]
    return Chapter(
        "asymmetry",
        "Is the pull stronger from above?",
        f"The chance that high rates are pulled back harder is {say.listed(chances)}."
        if fits
        else "",
        [
            "Gamma adds to the force for each point above ubar. If it is negative, high rates "
            "fall faster than low ones rise. Its prior is centred on zero, where that chance is "
            "50%. It makes the force lopsided and not the shocks, so it cannot produce sudden "
            "rises and slow recoveries."
        ],
        [_chart(fit, numbers[fit.key]) for fit in fits],
        numbers,
    )


def _chart(fit: Fit, found: Numbers) -> Chart:
    gamma = fit.draws["gamma"]
    prior = reversion.prepare(fit.history, fit.name, fit.frequency)[0]["gamma"]()
    grid = np.linspace(-1, 1, 100) * np.quantile(np.abs(gamma), 0.999)
    heights = np.exp(-(((grid - prior.loc) / prior.scale) ** 2) / 2) / np.sqrt(2 * np.pi)
    axes = plots.labelled(f"gamma, per {STEP[fit.frequency]}", y=None)
    plots.density(axes, gamma, (grid[0], grid[-1]), plots.SOLID, "Posterior")
    axes.plot(grid, heights / prior.scale, label="Prior", **plots.DASHED)
    axes.axvline(0, **plots.GUIDE)
    verdict = (
        "includes zero, so the data do not establish an asymmetry"
        if found["q05"] <= 0 <= found["q95"]
        else f"excludes zero: the pull from above is {'weaker' if found['q05'] > 0 else 'stronger'}"
    )
    caption = f"The 90% interval, {span(found, 3)}, {verdict}."
    return Chart(f"The asymmetry term, {fit.frequency}", caption, plots.finish(axes))
