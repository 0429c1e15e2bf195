"""The two years ahead, the averages for planners, and the long range."""

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Figure, Section, Table
from unemp.brief.sections.figures import Spread, tenths
from unemp.brief.sections.long_range import HIGHEST_YEARS, LongRange
from unemp.brief.sections.planning import Average
from unemp.brief.value import Brief

_MODELS = {
    "linear": "Pull grows with distance (linear)",
    "tanh": "Pull levels off (tanh)",
    "logit": "Tanh, never below zero (logit)",
}
_BANDS = "Half of the simulated futures lie in the inner band, and nine in ten in the outer."
QUARTERS_SHOWN = 4


def fan_section(brief: Brief) -> Section:
    title = "The next two years"
    if not brief.forecast:
        return Section("fan", title, ("No model passed its checks, so there is no forecast.",))
    year, two_years = brief.forecast[11], brief.forecast[-1]
    ahead = (
        f"Our middle forecast is {say.rate(year.q50)} in {say.month(year.month)}, with a 90% range "
        f"of {_range(year)}. A year later it is {say.rate(two_years.q50)}, with a range of "
        f"{_range(two_years)}."
    )
    stand_in = (
        "The main model failed its checks, so this fan comes from the simpler monthly logit "
        "model. That knows only today's rate, and is slow to see a downturn."
        if brief.forecast_model == "logit"
        else ""
    )
    alt = (
        f"Chart: the rate is {say.rate(brief.rate)} in {say.month(brief.month)}, and the forecast "
        f"widens to {_range(two_years)} by {say.month(two_years.month)}."
    )
    return Section(
        "fan",
        title,
        paragraphs=(stand_in, say.joined(ahead, lopsided(two_years))),
        figure=Figure("fan", "The rate, and our forecast", alt, _BANDS),
    )


def lopsided(spread: Spread) -> str:
    above, below = (abs(tenths(x) - tenths(spread.q50)) for x in (spread.q95, spread.q05))
    if above >= 1.5 * max(below, 2):
        return "The range is lopsided: it reaches much further up than down."
    return ""


def planning_section(brief: Brief) -> Section | None:
    if not brief.planning:
        return None
    quarters = [x for x in brief.planning if x.span == "quarter"][:QUARTERS_SHOWN]
    years = [x for x in brief.planning if x.span.endswith("year")]
    fiscal = next(x for x in years if x.span == "fiscal_year" and x.months_published <= 6)
    rows = tuple((_period(x), *map(say.rate, (x.low, x.base, x.high))) for x in quarters + years)
    return Section(
        "planning",
        "For planners",
        paragraphs=(
            f"For {_period(fiscal).lower()}, {say.month(fiscal.first_month)} to "
            f"{say.month(fiscal.last_month)}, the base case is an average rate of "
            f"{say.rate(fiscal.base)}. There is a 1 in 20 chance that it comes in under "
            f"{say.rate(fiscal.low)}, and the same that it tops {say.rate(fiscal.high)}.",
        ),
        table=Table("Average rate over the period", ("Period", "Low", "Base", "High"), rows),
        notes=(
            "The averages include the months already known. Every month, quarter and year is in "
            "forecast.csv, which comes with this brief.",
        ),
    )


def long_range_section(brief: Brief) -> Section:
    far = brief.long_range
    rows = [
        (_MODELS[name], "Fit failed" if chance is None else say.chance(chance))
        for name, chance in far.p_reach.items()
    ]
    hits, starts = far.precedent_hits, far.precedent_starts
    happened = say.chance(hits / starts) if 0 < hits < starts else f"{hits:,} of {starts:,}"
    rows.append(("What happened from similar rates", happened if starts else "No cases"))
    figure = None
    if far.annual_fan:
        last = far.annual_fan[-1]
        alt = (
            f"Chart: by {last.month[:4]} the middle forecast is {say.rate(last.q50)}, with a 90% "
            f"range of {_range(last)}."
        )
        figure = Figure("long_range", "The next 15 years, from the annual logit model", alt, _BANDS)
    caption = f"Chance of {far.level:g}% or more within {say.count(far.years, 'year')}"
    return Section(
        "long-range",
        "The long range",
        paragraphs=(say.joined(reach(brief), precedent(far)), peak(far)),
        table=Table(caption, ("Annual model", "Chance"), tuple(rows), marked=(len(rows) - 1,)),
        figure=figure,
        notes=(
            "These models know only that the rate drifts back toward its long-run level. They "
            "look at it once a year, so a peak between two readings is not counted.",
        ),
    )


def reach(brief: Brief) -> str:
    far = brief.long_range
    chances = sorted(chance for chance in far.p_reach.values() if chance is not None)
    if not chances:
        return "No annual model passed its checks, so there are no long-range odds."
    span = " to ".join(dict.fromkeys(map(say.chance, (chances[0], chances[-1]))))
    within = f"within {say.count(far.years, 'year')}"
    if brief.rate >= far.level:
        return (
            f"The rate is already {far.level:g}% or more. The chance that it is still or again "
            f"that high at a yearly reading {within} is {span}."
        )
    by_model = ", depending on the model" if " to " in span else ""
    return f"The chance that the rate reaches {far.level:g}% {within} is {span}{by_model}."


def precedent(far: LongRange) -> str:
    hits, starts = far.precedent_hits, far.precedent_starts
    if not starts:
        return "The data hold no month, far enough back, that began near today's rate."
    often = f"happened {say.chance(hits / starts)} of the time"
    often = "never happened" if not hits else "always happened" if hits == starts else often
    return (
        f"In the past that {often}: from {hits:,} of {starts:,} months with a rate within half a "
        "point of today's. Such months come in runs, so they are fewer cases than they seem."
    )


def peak(far: LongRange) -> str:
    if not far.highest:
        return ""
    low, middle, high = (say.rate(far.highest[name]) for name in ("q05", "q50", "q95"))
    return (
        f"The logit model puts the highest yearly reading of the next {say.spelt(HIGHEST_YEARS)} "
        f"years at {middle}, with a 90% range of {low} to {high}."
    )


def _range(spread: Spread) -> str:
    return f"{say.rate(spread.q05)} to {say.rate(spread.q95)}"


def _period(average: Average) -> str:
    year = average.last_month[:4]
    if average.span == "quarter":
        first, last = (say.short_month(x)[:3] for x in (average.first_month, average.last_month))
        return f"{first}\N{EN DASH}{last} {year}"
    return f"{'Fiscal' if average.span == 'fiscal_year' else 'Calendar'} {year}"
