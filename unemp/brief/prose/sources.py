"""Sources, dates, what was missing, and the method."""

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Section, Table
from unemp.brief.prose.names import STATE_NAMES, plain_name, with_id
from unemp.brief.sections.payrolls import PAYROLLS
from unemp.brief.sections.seasonal import UNADJUSTED
from unemp.brief.value import NOWCAST, RECORD, SEASONAL, Brief


def section(brief: Brief) -> Section:
    data = brief.provenance
    rows = tuple((_row_name(name), _period(last)) for name, last in data.latest.items())
    origin = f"From {say.listed(data.sources)}, as" if data.sources else "The data are as"
    return Section(
        "sources",
        "Sources, and what was missing",
        paragraphs=(
            f"{origin} of {say.day(brief.as_of)}. The rate goes back to "
            f"{say.month(data.first_month)}.",
        ),
        points=(*missing(brief), *data.notes),
        table=Table("Series behind the forecast", ("Series", "Latest"), rows),
    )


def missing(brief: Brief) -> list[str]:
    data, found = brief.provenance, []
    if data.gaps:
        months = (
            " or ".join(map(say.month, data.gaps))
            if len(data.gaps) <= 3
            else f"{len(data.gaps)} of the last 24 months"
        )
        found.append(f"There is no rate for {months}. Averages leave the gap out.")
    if data.missing:
        found.append(f"The forecast had to do without {say.listed(map(with_id, data.missing))}.")
    if data.late:
        late = say.listed(map(plain_name, data.late))
        found.append(f"The data on {late} end early, so the model estimates the months since.")
    if data.unavailable:
        found.append(f"The download failed for {say.listed(map(with_id, data.unavailable))}.")
    if brief.failures:
        parts = say.listed(f"the {name}" for name in brief.failures)
        verb = "is" if len(brief.failures) == 1 else "are"
        found.append(f"{say.capital(parts)} failed this time and {verb} left out.")
    if brief.national and not brief.scenario:
        if brief.payrolls is None and NOWCAST not in brief.failures:
            found.append(f"There is no payroll nowcast: it needs {with_id(PAYROLLS)}.")
        if brief.seasonal is None and SEASONAL not in brief.failures:
            found.append(
                f"There is no seasonal check: it needs ten years of {with_id(UNADJUSTED)}, "
                "up to this month."
            )
    if brief.adjusted:
        found.append("There is no track record: one on the adjusted series would use hindsight.")
    elif not (brief.track_record and brief.track_record.brier) and RECORD not in brief.failures:
        needs = f"{plain_name('USREC')} (USREC) and " if brief.national else ""
        found.append(f"The odds have no track record yet: that needs {needs}a long history.")
    return found


def method(brief: Brief) -> Section:
    skipped = brief.provenance.excluded
    odds = (
        "The recession odds count the futures in which unemployment climbs as it does in "
        "recessions. One already under way counts too."
        if brief.national
        else "The odds count the futures with a rate a point or more above the latest. National "
        "recession rules and NBER's dates do not apply to this series."
    )
    doubts = "doubt about the model's parameters"
    if brief.series in STATE_NAMES:
        doubts += " and for the yearly revision of state rates"
    return Section(
        "method",
        "Method",
        points=(
            "A Bayesian model learns how the rate has followed its own momentum and the series "
            "listed above, and simulates tens of thousands of futures.",
            odds,
            f"Ranges and averages are read off those same futures, and allow for {doubts}.",
            "The long range comes from three simpler models of how the rate drifts back to its "
            "usual level.",
            say.joined(
                "Every model is refitted for each brief, and left out if it fails its checks.",
                f"The fits skip {say.span(*skipped)}." if skipped else "",
            ),
        ),
    )


def _row_name(series: str) -> str:
    named = with_id(series)
    return series if named == series else say.capital(named.removeprefix("the "))


def _period(last: str) -> str:
    if len(last) > len("YYYY-MM"):
        return f"{int(last[-2:])} {say.short_month(last[:7])}"
    return say.short_month(last)
