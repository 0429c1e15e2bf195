"""What beta and lam each do, and whether the data can tell them apart."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.brief.views.canvas import BLUE
from unemp.report import plots
from unemp.report.chapter import STEP, Chapter, Chart, Numbers, table
from unemp.report.pointwise import drift_at, thin
from unemp.report.study import Fit, Study

BENDS_ABOVE = 0.1  # with a smaller lam, tanh is within 3% of a line for 3 points about ubar
RIDGE_ABOVE = 0.3  # the correlation from which the text speaks of a ridge


def chapter(study: Study) -> Chapter:
    fits = study.named("tanh")
    numbers = {fit.key: _measure(fit) for fit in fits}
    correlations = [
        f"{say.signed(numbers[fit.key]['correlation'], 2)} on {fit.frequency} data" for fit in fits
    ]
    rows = (
        [
            say.capital(fit.frequency),
            say.signed(numbers[fit.key]["correlation"], 2),
            say.chance(numbers[fit.key]["p_lam_above"]),
        ]
        for fit in fits
    )
    head = ["Data", "Correlation", f"P(lam > {BENDS_ABOVE})"]
    return Chapter(
        "ridge",
        "Beta and lam",
        f"Beta and lam have a correlation of {say.listed(correlations)}." if fits else "",
        [
            "Beta is the most that the tanh force can pull, and lam is how soon it gets there. "
            "Near ubar only their product shows, as the slope. Unless the data reveal the bend, "
            "the posterior lies along a ridge on which that product is constant, and where on it "
            "beta and lam sit is the priors' doing."
        ],
        [
            *(_varied(fit, name) for fit in fits[-1:] for name in ("beta", "lam")),
            *(_scatter(fit, numbers[fit.key]) for fit in fits),
            table("Beta and lam in the tanh model", head, rows),
        ],
        numbers,
    )


def _measure(fit: Fit) -> Numbers:
    beta, lam = fit.draws["beta"], fit.draws["lam"]
    return {
        "correlation": float(np.corrcoef(beta, lam)[0, 1]),
        "p_lam_above": float(np.mean(lam > BENDS_ABOVE)),
    }


def _varied(fit: Fit, name: str) -> Chart:
    middle = {key: float(np.median(values)) for key, values in fit.draws.items()}
    draws = {key: np.full(3, value) for key, value in middle.items()}
    draws[name] *= [0.5, 1, 2]
    reach = np.abs(fit.steps["start"] - middle["ubar"]).max()
    gaps = np.linspace(-reach, reach, 100)
    axes = plots.labelled("Points above ubar")
    axes.axhline(0, **plots.GUIDE)
    forces = drift_at(fit.model, draws, middle["ubar"] + gaps)
    styles = (plots.DOTTED, plots.SOLID, plots.DASHED)
    for force, style, label in zip(forces, styles, ("Half", "Median", "Double"), strict=True):
        axes.plot(gaps, force, label=label, **style)
    effect = {
        "beta": f"The pull levels off at {abs(middle['beta']):.2f} points a {STEP[fit.frequency]}. "
        "Doubling beta doubles it at every rate.",
        "lam": f"The pull reaches 76% of its limit {1 / middle['lam']:.1f} points from ubar. "
        "Doubling lam halves that distance, and leaves the limit alone.",
    }[name]
    title = f"What {name} does to the {fit.frequency} force, in points"
    return Chart(title, effect, plots.finish(axes))


def _scatter(fit: Fit, found: Numbers) -> Chart:
    draws = thin(fit.draws)
    beta, lam = draws["beta"], draws["lam"]
    slope, widest = np.median(beta * lam), np.quantile(lam, 0.995)
    axes = plots.labelled("lam")
    axes.plot(lam, beta, ".", color=BLUE, markersize=2, alpha=0.5, markeredgewidth=0)
    grid = np.linspace(widest / 300, widest, 300)
    label = f"beta \N{MULTIPLICATION SIGN} lam = {say.number(slope, 4)}, the median"
    axes.plot(grid, slope / grid, label=label, **plots.DASHED)
    axes.set(xlim=(0, widest), ylim=(np.quantile(beta, 0.002), 0))
    shape = (
        "A ridge: the draws follow the curve, so the data fix the product better than its parts."
        if found["correlation"] > RIDGE_ABOVE
        else "Little of a ridge: one parameter says little about the other."
    )
    caption = (
        f"{shape} The correlation is {say.signed(found['correlation'], 2)}, and lam exceeds "
        f"{BENDS_ABOVE} in {say.chance(found['p_lam_above'])} of draws."
    )
    return Chart(f"Draws of beta against lam, {fit.frequency}", caption, plots.finish(axes))
