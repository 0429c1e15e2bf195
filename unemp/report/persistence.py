"""Half-life and stationary spread under the linear model, monthly against annual."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.models.transitions import Frequency
from unemp.report import plots
from unemp.report.chapter import Chapter, Chart, Numbers, span, table
from unemp.report.study import Fit, Study, interval

_STYLES = {Frequency.MONTHLY: plots.SOLID, Frequency.ANNUAL: plots.DASHED}
_YEARS_SHOWN, _YEARS_QUOTED = 15, 5


def chapter(study: Study) -> Chapter:
    fits = study.named("linear")
    numbers = {fit.key: _measure(fit) for fit in fits}
    lives = [
        f"{_duration(numbers[fit.key]['half_life_months']['q50'])} on {fit.frequency} data"
        for fit in fits
    ]
    return Chapter(
        "persistence",
        "How long a shock lasts",
        f"Half of a shock is gone after {say.listed(lives)}." if fits else "",
        [
            "Under the linear model a share phi of any gap from ubar survives each step. The "
            "half-life is ln 0.5 / ln phi steps, and in the long run the rate has the standard "
            "deviation sigma / \N{SQUARE ROOT}(1 \N{MINUS SIGN} phi\N{SUPERSCRIPT TWO}). Both "
            "explode as phi nears 1, so the table gives medians.",
            _contrast(numbers) if len(fits) == len(Frequency) else "",
        ],
        [_decay(fits), table("The linear model", ["", "Median", "90% interval"], _rows(fits))]
        if fits
        else [],
        numbers,
    )


def _measure(fit: Fit) -> Numbers:
    phi = np.clip(fit.draws["phi"], 1e-12, 1 - 1e-12)
    return {
        "phi": interval(phi),
        "half_life_months": interval(fit.frequency.months * np.log(0.5) / np.log(phi)),
        "stationary_sd": interval(fit.draws["sigma"] / np.sqrt(1 - phi**2)),
    }


def _rows(fits: list[Fit]) -> list[list[str]]:
    shown = (
        ("phi", "phi", 3),
        ("half_life_months", "Half-life in months", 0),
        ("stationary_sd", "Stationary SD", 2),
    )
    return [
        [f"{name}, {fit.frequency}", say.number(found["q50"], decimals), span(found, decimals)]
        for key, name, decimals in shown
        for fit in fits
        for found in [_measure(fit)[key]]
    ]


def _duration(months: float) -> str:
    return f"{months:.1f} months" if months < 18 else f"{months / 12:.1f} years"


def _contrast(numbers: Numbers) -> str:
    monthly, annual = numbers["linear_monthly"], numbers["linear_annual"]
    ratio = monthly["half_life_months"]["q50"] / annual["half_life_months"]["q50"]
    return (
        "If this model were the whole truth, the two frequencies would agree but for chance. Here "
        f"the monthly half-life is {ratio:.2g} times the annual one, and the stationary standard "
        f"deviations are {monthly['stationary_sd']['q50']:.2f} and "
        f"{annual['stationary_sd']['q50']:.2f} points."
    )


def _decay(fits: list[Fit]) -> Chart:
    axes, left = plots.labelled("Years after the shock", y="{:g}%"), []
    when = np.linspace(0, _YEARS_SHOWN, 61)
    for fit in fits:
        yearly = fit.draws["phi"] ** (12 / fit.frequency.months)
        style, label = _STYLES[fit.frequency], say.capital(fit.frequency)
        plots.band(axes, when, 100 * yearly[:, None] ** when, style, label)
        left.append(f"{say.share(np.median(yearly) ** _YEARS_QUOTED)} on {fit.frequency} data")
    axes.axhline(50, **plots.GUIDE)
    axes.set(xlim=(0, _YEARS_SHOWN), ylim=(0, 102), yticks=[0, 25, 50, 75, 100])
    caption = (
        f"After {say.spelt(_YEARS_QUOTED)} years what is left is {say.listed(left)}. A line "
        "crosses 50% at its half-life. Shading is the 90% interval."
    )
    return Chart("The share of a shock that is left", caption, plots.finish(axes))
