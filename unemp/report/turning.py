"""Wecker's turning points, in the data and on the monthly models' paths."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.brief.sections.figures import chance
from unemp.brief.sections.long_range import YEARS
from unemp.brief.views.canvas import RED
from unemp.data.history import NATIONAL_RATE
from unemp.models.transitions import Frequency
from unemp.report import plots
from unemp.report.chapter import Chapter, Chart, Numbers, table
from unemp.report.study import Fit, Study
from unemp.signals import statistics

MONTHS = 12
RISE = 1.0  # points


def chapter(study: Study) -> Chapter:
    rate, recessions = study.history.rate, study.recessions
    turns = rate.iloc[3:][statistics.upturns(rate.round(1).to_numpy())]
    inside = sum(first <= month <= last for month in turns.index for first, last in recessions)
    numbers: Numbers = {"upturns": len(turns), "recessions": len(recessions) or None}
    fits, national = study.at(Frequency.MONTHLY), study.history.series == NATIONAL_RATE
    numbers |= {fit.key: _measure(fit, national) for fit in fits}

    finding = (
        f"The data show {say.count(len(turns), 'Wecker upturn')} since "
        f"{rate.index[0].year}"
        + (f", against {say.count(len(recessions), 'recession')}." if recessions else ".")
    )
    axes = plots.over_time()
    plots.draw_rate(axes, rate)
    axes.plot(
        plots.years(turns.index), turns, "^", color=RED, markersize=4, zorder=4, label="Upturn"
    )
    plots.shade(axes, recessions)
    axes.margins(x=0)
    caption = (
        f"Of the {len(turns)} upturns, {len(turns) - inside} came outside a recession."
        if recessions
        else f"A mark is the second of two rises. There are {len(turns)} in {len(rate):,} months."
    )

    chances = {"p_upturn": "Upturn", "p_rise": f"{RISE:g}-point rise"}
    chances |= {"p_sahm": "Sahm"} if national else {}
    rows = (
        [fit.name, *(say.chance(found[key]) for key in chances), _wait(found["median_wait"])]
        for fit in fits
        for found in [numbers[fit.key]]
    )
    return Chapter(
        "turning_points",
        "Turning points",
        finding,
        [
            "An upturn, in Wecker's sense, is two monthly rises in a row after a month without "
            "one, on rates rounded to 0.1. It is a pattern in the prints and no sign of a "
            "recession. The table counts it on each monthly model's paths, with the median wait "
            "for the next and the chance of a rise from the lowest rate on the way.",
            "These models take each month's shock to be fresh, and of the same size in calm "
            "times as in crises. For the year ahead, rely on the brief's odds and not on these.",
        ],
        [
            Chart("Upturns in the data", caption, plots.finish(axes)),
            table(f"Chances within {MONTHS} months", ["", *chances.values(), "Wait"], rows),
        ],
        numbers,
    )


def _measure(fit: Fit, national: bool) -> Numbers:
    waits = statistics.wait_for_upturn(fit.ahead)
    median = float(np.quantile(waits, 0.5, method="higher"))
    return {
        "p_upturn": chance((waits <= MONTHS).mean()),
        "median_wait": median if np.isfinite(median) else None,
        "p_rise": chance(statistics.p_rise_from_low(fit.ahead, RISE, MONTHS)),
        "p_sahm": chance(statistics.p_sahm(fit.ahead, MONTHS)) if national else None,
    }


def _wait(months: float | None) -> str:
    return f"over {YEARS} years" if months is None else f"{months:.0f} months"
