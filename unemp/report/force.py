"""The restoring force over the data, and the 45-degree diagram."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.brief.views.canvas import INK
from unemp.models.transitions import Frequency
from unemp.report import plots
from unemp.report.chapter import STEP, Chapter, Chart, Numbers
from unemp.report.study import Fit, Study, interval

_GROUPS = 12  # of monthly changes, whose noise would hide the pull if each were drawn
_COBWEB_YEARS = 10


def chapter(study: Study) -> Chapter:
    pairs = list(study.pairs("linear", "tanh"))
    numbers = {fit.key: _measure(fit) for pair in pairs for fit in pair}
    charts = [_force(linear, tanh, numbers) for linear, tanh in pairs]
    charts += [_cobweb(fit) for fit in study.at(Frequency.ANNUAL) if fit.name in ("linear", "tanh")]
    return Chapter(
        "force",
        "The restoring force",
        _at_the_top(*pairs[-1], numbers) if pairs else "",
        [
            "The force is the change to expect from each rate. A linear force keeps growing with "
            "the distance from ubar, and a tanh force levels off. They differ most at extreme "
            "rates, where the data are fewest.",
            "A 45-degree diagram follows that force with the shocks switched off: go up or down "
            "to the curve for next year's rate, across to the diagonal, and repeat. Monthly "
            "steps are too small to draw this way.",
        ],
        charts,
        numbers,
    )


def _measure(fit: Fit) -> Numbers:
    top = float(fit.steps["start"].max())
    return {"highest_start": top, "drift_from_highest": interval(fit.drift(np.array([top])))}


def _at_the_top(linear: Fit, tanh: Fit, numbers: Numbers) -> str:
    decimals = 3 if linear.frequency is Frequency.MONTHLY else 2
    straight, bent = (
        say.signed(numbers[fit.key]["drift_from_highest"]["q50"], decimals)
        for fit in (linear, tanh)
    )
    return (
        f"From {say.rate(numbers[linear.key]['highest_start'])}, the highest rate fitted, the "
        f"linear model expects {straight} points in a {STEP[linear.frequency]} and the tanh "
        f"model {bent}."
    )


def _force(linear: Fit, tanh: Fit, numbers: Numbers) -> Chart:
    step, steps = STEP[linear.frequency], linear.steps.sort_values("start", kind="stable")
    dots = np.column_stack([steps["start"], steps["end"] - steps["start"]])
    grid = np.linspace(dots[0, 0], dots[-1, 0], 100)
    each = f"one {step}"
    if linear.frequency is Frequency.MONTHLY and len(dots) > _GROUPS:
        each = f"the mean of about {len(dots) // _GROUPS:,} months with similar rates"
        dots = np.array([group.mean(axis=0) for group in np.array_split(dots, _GROUPS)])
    axes = plots.labelled(f"Rate at the start of the {step}", x="{:g}%")
    axes.axhline(0, **plots.GUIDE)
    axes.plot(*dots.T, "o", color=INK, markersize=2.5, alpha=0.7, label="Data")
    plots.band(axes, grid, linear.drift(grid), plots.DASHED, "linear")
    plots.band(axes, grid, tanh.drift(grid), plots.SOLID, "tanh")
    caption = (
        f"{_at_the_top(linear, tanh, numbers)} Shading is the 90% interval of the force. Each dot "
        f"is {each}."
    )
    return Chart(f"The change in a {step}, in points", caption, plots.finish(axes))


def _cobweb(fit: Fit) -> Chart:
    grid = np.linspace(fit.steps.to_numpy().min(), fit.steps.to_numpy().max(), 100)
    following = grid + np.median(fit.drift(grid), axis=0)
    axes = plots.labelled("Rate this year", x="{:g}%", y="{:g}%")
    axes.plot(grid, grid, label="No change", **plots.GUIDE)
    axes.plot(grid, following, label=fit.name, **plots.SOLID)
    trips: list[str] = []
    for start in (grid[-1], grid[0]):
        path = [start]
        for _ in range(_COBWEB_YEARS):
            path.append(np.interp(path[-1], grid, following))
        corners = np.repeat(path, 2)
        label = "" if trips else "Yearly steps"
        axes.plot(corners[:-1], corners[1:], color=plots.DASHED["color"], lw=0.9, label=label)
        trips.append(f"from {say.rate(start)} to {say.rate(path[-1])}")
    caption = (
        f"In {_COBWEB_YEARS} years without shocks the rate goes {say.listed(trips)}. The curve is "
        f"the posterior median, and the median of ubar is {say.rate(np.median(fit.draws['ubar']))}."
    )
    return Chart(f"Next year's rate: annual {fit.name} model", caption, plots.finish(axes))
