"""Where each model keeps the rate once it has forgotten where it began."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.brief.views.canvas import SHADE
from unemp.report import plots
from unemp.report.chapter import Chapter, Chart, Numbers, percent, span, table
from unemp.report.study import CENTURY, Fit, Study, interval

# `walk` has no stationary distribution, nor has `asymmetric` under a positive gamma.
_STYLES = {"linear": plots.DASHED, "tanh": plots.DOTTED, "logit": plots.SOLID}


def chapter(study: Study) -> Chapter:
    fits, usable = study.named(*_STYLES), study.fitted_rate.to_numpy()
    numbers = {fit.key: _measure(_settled(fit)) for fit in fits}
    if not fits:
        return Chapter("stationary", "The long run", "", [], [], numbers)
    numbers["data"] = data = _measure(usable)
    rows = [["Data", say.number(data["q50"], 1), span(data), "never"]]
    rows += [
        [fit.label, say.number(x["q50"], 1), span(x), fit.say_negative(x["share_negative"])]
        for fit in fits
        for x in [numbers[fit.key]]
    ]
    frequencies = dict.fromkeys(fit.frequency for fit in fits)
    return Chapter(
        "stationary",
        "The long run",
        f"In the long run the {fits[-1].phrase} model keeps the rate within "
        f"{span(numbers[fits[-1].key])}% nine times in ten, against {span(data)}% in the fitted "
        "months.",
        [
            "The stationary distribution is where a model keeps the rate once its start is "
            "forgotten. It is read here off the last 50 years of paths at least a century long, "
            "each under one posterior draw, so it includes doubt about the parameters. The walk "
            "has none, nor has the asymmetric model when gamma is positive."
        ],
        [
            *(_chart([x for x in fits if x.frequency is f], usable, numbers) for f in frequencies),
            table("The rate in the long run, in percent", ["", "Median", "90%", "Below 0"], rows),
        ],
        numbers,
    )


def _settled(fit: Fit) -> np.ndarray:
    step = fit.frequency.months
    return fit.replicas.future[:, -CENTURY // 2 // step :: 12 // step].ravel()


def _measure(rates: np.ndarray) -> Numbers:
    return interval(rates) | {"share_negative": float(np.mean(rates < 0))}


def _chart(fits: list[Fit], usable: np.ndarray, numbers: Numbers) -> Chart:
    low = min(usable.min(), *(numbers[fit.key]["q05"] for fit in fits))
    high = max(usable.max(), *(numbers[fit.key]["q95"] for fit in fits))
    within = low - 0.2 * (high - low), high + 0.2 * (high - low)
    axes = plots.labelled("Rate", x="{:g}%", y=None)
    axes.hist(usable, 12, density=True, color=SHADE, label="Data")
    for fit in fits:
        plots.density(axes, _settled(fit), within, _STYLES[fit.name], fit.name)
    under = [f"{fit.name} {say.chance(np.mean(_settled(fit) < usable.min()))}" for fit in fits]
    caption = (
        f"Look at the left tail. The fitted months never went below {percent(usable.min())}; the "
        f"share of time that each model spends there is: {', '.join(under)}."
    )
    return Chart(f"Stationary distributions, {fits[0].frequency}", caption, plots.finish(axes))
