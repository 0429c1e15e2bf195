"""How surprising 2020 was to models that had seen nothing later than 2019."""

import numpy as np
import pandas as pd

from unemp.brief.prose import formats as say
from unemp.brief.sections.figures import chance
from unemp.data.rates import FEWEST_MONTHS
from unemp.report import plots
from unemp.report.chapter import Chapter, Chart, Numbers, small_chance, span, table
from unemp.report.study import Fit, Study, fit_all, interval
from unemp.seasonal.adjust import adjust_if_seasonal

EVE = pd.Period("2019-12", "M")
_STYLES = {"linear": plots.DASHED, "tanh": plots.DOTTED, "logit": plots.SOLID}


def chapter(study: Study) -> Chapter:
    origin = _origin(study.history.rate.dropna())
    fits = study.fits
    if origin != study.history.origin:
        fits, _ = fit_all(adjust_if_seasonal(study.as_given.through(origin)), study.seed)
    target = origin + 12
    outcome = study.outcomes.dropna().get(target)
    outcome = None if outcome is None else float(outcome)
    numbers: Numbers = {"origin": str(origin), "target": str(target), "outcome": outcome}
    numbers |= {fit.key: _measure(fit, outcome) for fit in fits}
    shown = [fit for fit in fits if fit.name in _STYLES and fit.frequency is fits[-1].frequency]
    finding = _finding(shown, target, outcome, numbers) if shown else ""

    head, rows = ["", "90% band"], [[fit.label, span(numbers[fit.key])] for fit in fits]
    if outcome is not None:
        head.append(f"P({say.rate(outcome)} or more)")
        for row, fit in zip(rows, fits, strict=True):
            row.append(small_chance(numbers[fit.key]["p_at_least"]))
    return Chapter(
        "surprise",
        f"How surprising {target.year} was" if outcome is not None else "A year ahead",
        finding,
        [
            f"The models are fitted to the data through {say.month(str(origin))}, and asked for "
            f"the rate in {say.month(str(target))}.",
            _standing(study, target, outcome),
            _largest_jump(study, fits, origin),
        ],
        [
            *([_chart(shown, target, outcome, finding)] if shown else []),
            table(f"Forecasts of {say.month(str(target))}, in percent", head, rows),
        ],
        numbers,
    )


def _origin(rate: "pd.Series[float]") -> pd.Period:
    """December 2019 where the data allow, and otherwise their last month."""
    reaches = EVE in rate.index and len(rate.loc[:EVE]) >= FEWEST_MONTHS
    return EVE if reaches else rate.index[-1]


def _next_year(fit: Fit) -> np.ndarray:
    return fit.ahead.future[:, 12 // fit.frequency.months - 1]


def _measure(fit: Fit, outcome: float | None) -> Numbers:
    rates = _next_year(fit)
    return interval(rates) | {
        "p_at_least": None if outcome is None else chance((rates >= outcome).mean())
    }


def _finding(fits: list[Fit], target: pd.Period, outcome: float | None, numbers: Numbers) -> str:
    month, last = say.month(str(target)), fits[-1]
    if outcome is None:
        return f"The {last.phrase} model's 90% band for {month} is {span(numbers[last.key])}%."
    chances = [f"{small_chance(numbers[fit.key]['p_at_least'])} ({fit.name})" for fit in fits]
    return (
        f"{month} came in at {say.rate(outcome)}. A year before, the {last.frequency} models gave "
        f"that or more a chance of {say.listed(chances)}."
    )


def _standing(study: Study, target: pd.Period, outcome: float | None) -> str:
    if outcome is None:
        return "The source has no value for that month, so there is no outcome to set beside them."
    if target > study.history.origin:
        return (
            "The outcome lies after the end of this report's data. It is read from the source "
            "only to be set beside the forecasts, and no model has seen it."
        )
    return ""


def _largest_jump(study: Study, fits: tuple[Fit, ...], origin: pd.Period) -> str:
    changes = study.outcomes.loc[origin : origin + 12].diff().dropna()
    linear = next((fit for fit in fits if fit.key == "linear_monthly"), None)
    if linear is None or len(changes) < 12:
        return ""
    at = int(changes.abs().argmax())
    month, change = changes.index[at], changes.iloc[at]
    shocks = abs(change) / np.median(linear.draws["sigma"])
    return (
        f"On the way, the largest monthly change was {say.signed(change, 1)} points in "
        f"{say.month(str(month))}: {shocks:.0f} times the monthly linear model's sigma."
    )


def _chart(fits: list[Fit], target: pd.Period, outcome: float | None, caption: str) -> Chart:
    ends = [*np.quantile([_next_year(fit) for fit in fits], [0.0005, 0.9995])]
    ends += [] if outcome is None else [outcome]
    margin = 0.05 * np.ptp(ends)
    axes = plots.labelled(f"Rate in {say.month(str(target))}", x="{:g}%", y=None)
    for fit in fits:
        within = min(ends) - margin, max(ends) + margin
        plots.density(axes, _next_year(fit), within, _STYLES[fit.name], fit.name)
    if outcome is not None:
        axes.axvline(outcome, label="Outcome", **plots.DATA)
    title = f"The {fits[0].frequency} forecasts from {say.month(str(target - 12))}"
    return Chart(title, caption, plots.finish(axes))
