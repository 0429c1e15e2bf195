"""The highest and lowest rate ahead, and the chance of reaching a level."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.brief.sections.figures import chance
from unemp.models.transitions import Frequency
from unemp.report import plots
from unemp.report.chapter import Chapter, Chart, Numbers, percent, rate_span, table
from unemp.report.study import Fit, Study, interval
from unemp.signals import statistics


def chapter(study: Study) -> Chapter:
    level, years, fits = study.reach_level, study.reach_years, study.fits
    numbers: Numbers = {"level": level, "years": years}
    numbers |= {fit.key: _measure(fit, level, 12 * years) for fit in fits}
    # The precedent is read at a frequency's own steps, so any of its fits gives the same.
    groups = {fit.frequency: study.at(fit.frequency) for fit in fits}
    for frequency, (first, *_) in groups.items():
        precedent = statistics.reach_precedent(first.ahead, level, 12 * years)
        numbers[f"precedent_{frequency}"] = precedent._asdict()
    reach = [[fit.label, say.chance(numbers[fit.key]["p_reach"])] for fit in fits]
    reach += [[f"History, at {x} steps", _how_often(numbers[f"precedent_{x}"])] for x in groups]
    ranges = (
        [fit.label, rate_span(numbers[fit.key]["lowest"]), rate_span(numbers[fit.key]["highest"])]
        for fit in fits
    )
    return Chapter(
        "extremes",
        "How high, and how low",
        _finding(study, list(groups.values())[-1], numbers) if fits else "",
        [
            f"These are the extremes of each path within {say.count(years, 'year')} of "
            f"{say.month(str(study.history.origin))}. An annual model sees the rate once a year, "
            "and misses a peak in between. The answer depends much on the model, so history "
            "stands beside it: how often the same thing followed a month with a rate within "
            f"{statistics.SIMILAR} points of the latest. Such months come in a few runs, and are "
            "far from independent cases."
        ],
        [
            *(_chart(fit, 12 * years, numbers[fit.key]) for fit in study.named("logit")),
            table(f"Reaching {level:g}% within {say.count(years, 'year')}", ["", "Chance"], reach),
            table("90% intervals of the extremes, in percent", ["", "Lowest", "Highest"], ranges),
        ],
        numbers,
    )


def _measure(fit: Fit, level: float, months: int) -> Numbers:
    return {
        "p_reach": chance(statistics.p_reach(fit.ahead, level, months)),
        "highest": interval(statistics.highest(fit.ahead, months)),
        "lowest": interval(statistics.lowest(fit.ahead, months)),
    }


def _how_often(precedent: Numbers) -> str:
    hits, starts = precedent["hits"], precedent["starts"]
    return f"{say.share(hits / starts)} ({hits:,} of {starts:,})" if starts else "no precedent"


def _finding(study: Study, fits: list[Fit], numbers: Numbers) -> str:
    chances = sorted(numbers[fit.key]["p_reach"] for fit in fits)
    said = " to ".join(dict.fromkeys(map(say.chance, (chances[0], chances[-1]))))
    precedent = numbers[f"precedent_{fits[0].frequency}"]
    history = (
        f"From similar rates it happened after {precedent['hits']:,} of "
        f"{precedent['starts']:,} past months."
        if precedent["starts"]
        else "The data hold no precedent from a similar rate."
    )
    return (
        f"From {say.rate(study.history.rate.iloc[-1])}, the {fits[0].frequency} models put the "
        f"chance of {study.reach_level:g}% or more within {say.count(study.reach_years, 'year')} "
        f"at {said}. {history}"
    )


def _chart(fit: Fit, months: int, found: Numbers) -> Chart:
    highest, lowest = statistics.highest(fit.ahead, months), statistics.lowest(fit.ahead, months)
    within = 0.9 * np.quantile(lowest, 0.001), np.quantile(highest, 0.99)
    axes = plots.labelled("Rate", x="{:g}%", y=None)
    plots.density(axes, lowest, within, plots.DASHED, "Lowest")
    plots.density(axes, highest, within, plots.SOLID, "Highest")
    axes.axvline(fit.ahead.history[-1], label="Latest", **plots.DOTTED)
    reading = "yearly reading" if fit.frequency is Frequency.ANNUAL else "month"
    caption = (
        f"The lowest {reading} has a median of {percent(found['lowest']['q50'])} and the "
        f"highest one of {percent(found['highest']['q50'])}. One path in twenty goes above "
        f"{percent(found['highest']['q95'])}."
    )
    return Chart(f"The lowest and highest rate ahead: {fit.label}", caption, plots.finish(axes))
