"""The random walk's fan against the data."""

from dataclasses import replace

import numpy as np

from unemp.brief.prose import formats as say
from unemp.brief.views.canvas import PALE_BLUE
from unemp.report import plots
from unemp.report.chapter import Chapter, Chart, Numbers, percent, span
from unemp.report.study import Fit, Study, interval


def chapter(study: Study) -> Chapter:
    fits, rate = study.named("walk"), study.fitted_rate
    numbers: Numbers = {}
    charts = []
    for fit in fits:
        chart, numbers[fit.key] = _against_data(fit)
        charts.append(chart)
    wider = [
        f"{say.chance(numbers[fit.key]['share_wider_than_data'])} ({fit.frequency})" for fit in fits
    ]
    finding = fits and (
        f"In the fitted months the rate stayed between {say.rate(rate.min())} and "
        f"{say.rate(rate.max())}. Of random walks, {say.listed(wider)} range more widely than "
        "the data do at the same dates."
    )
    return Chapter(
        "walk",
        "Is it a random walk?",
        finding or "",
        [
            "A random walk has no level to return to, so its fan widens without end. Each fan "
            "starts at the first fitted value and uses the size of shock that the data show. "
            "Data that keep to a small part of the fan point to a pull towards some level."
        ],
        charts,
        numbers,
    )


def _against_data(fit: Fit) -> tuple[Chart, Numbers]:
    rate, paths = fit.history.rate, fit.replicas
    paths = replace(paths, future=paths.future[:, : np.sum(paths.months <= rate.index[-1])])
    seen = fit.steps["end"].reindex(paths.months).to_numpy()
    known = ~np.isnan(seen)
    wider = np.ptp(paths.future[:, known], axis=1) > np.ptp(seen[known])
    found = interval(paths.future[:, -1]) | {"share_wider_than_data": float(wider.mean())}

    axes = plots.over_time()
    when, (low, _, high) = plots.fan_lines(paths)
    axes.fill_between(when, low, high, color=PALE_BLUE, linewidth=0, label="90% of walks")
    plots.draw_rate(axes, rate)
    axes.margins(x=0)
    caption = (
        f"From {percent(paths.history[-1])} in {say.month(str(paths.origin))}, the band grows to "
        f"{span(found)}%. The latest rate is {say.rate(rate.iloc[-1])}."
    )
    return Chart(f"The {fit.frequency} random walk's fan", caption, plots.finish(axes)), found
