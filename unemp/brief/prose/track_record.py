"""The odds over time, and how well they have done."""

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Figure, Section, Table
from unemp.brief.sections.track_record import TrackRecord
from unemp.brief.value import Brief
from unemp.signals.recession import WITHIN

RECENT_MONTHS = 60
_RIVALS = {
    "headline": "This brief",
    "probit": "Yield curve alone",
    "base_rate": "Long-run average",
}


def recent_odds(brief: Brief) -> dict[str, float]:
    """The backtest's odds for the months before this one, and then this brief's own."""
    past = brief.track_record.probabilities if brief.track_record else {}
    odds = {
        month: chance
        for month, chance in past.items()
        if 0 < say.months_between(month, brief.month) <= RECENT_MONTHS
    }
    return odds | ({} if brief.odds.probability is None else {brief.month: brief.odds.probability})


def history_section(brief: Brief) -> Section | None:
    odds = recent_odds(brief)
    if len(odds) < 12:
        return None
    peak = max(reversed(odds), key=lambda month: odds[month])
    since = say.month(min(odds))
    if peak == brief.month:
        summary = f"The odds are at their highest since at least {since}."
    else:
        summary = (
            f"Since {since} the odds peaked at {say.chance(odds[peak])}, in {say.month(peak)}."
        )
        alarms = brief.track_record.false_alarms if brief.track_record else ()
        year_over = say.months_between(peak, brief.month) >= WITHIN
        if year_over and any(first <= peak <= last for first, last in alarms):
            summary += " That was a false alarm."
    at = brief.alert.thresholds
    levels = (
        f"A watch begins at {say.share(at.watch_at)}"
        f"{', or when a published rule is triggered' if brief.national else ''}. "
        f"A warning begins at {say.share(at.warning_at)}."
    )
    name = "recession" if brief.national else "a one-point rise"
    first, last = (f"{say.chance(odds[x])} in {say.month(x)}" for x in (min(odds), max(odds)))
    alt = f"Chart of the odds by month, from {first} to {last}."
    return Section(
        "history",
        "The odds over time",
        paragraphs=(say.joined(summary, levels),),
        figure=Figure("odds", f"Chance of {name} within 12 months", alt),
        notes=("Earlier months come from the backtest, so they can differ from past briefs.",),
    )


def section(brief: Brief) -> Section | None:
    record = brief.track_record
    if record is None or not record.brier:
        return None
    skipped = brief.provenance.excluded
    noun = "recession" if brief.national else "one-point rise"
    rows = tuple(
        (_RIVALS[name], _score(record.brier, name), _score(record.early_brier, name))
        for name in record.brier
    )
    return Section(
        "record",
        "Track record",
        paragraphs=(say.joined(warnings(record, noun), false_alarms(record)), skill(record)),
        table=Table(
            "Error of the odds (Brier score: lower is better)",
            ("Odds from", "All months", f"Outside {'recessions' if brief.national else 'rises'}"),
            rows,
        ),
        figure=Figure("record", f"The odds since {record.first_month[:4]}", _described(record)),
        notes=(
            say.joined(notice(record), bands(record)),
            say.joined(
                f"This is a backtest of {say.count(record.cases, 'monthly forecast')}, not a "
                "record of briefs sent, and the model was designed with hindsight.",
                f"Its scores leave out {say.span(*skipped)}." if skipped else "",
                record.basis,
            ),
        ),
    )


def warnings(record: TrackRecord, noun: str) -> str:
    since = record.first_month[:4]
    if not record.calls:
        return f"No {noun} has begun in the record since {since}."
    outcomes = [
        f"warned of {say.spelt(len(record.early)) if record.early else 'none'} in time",
        f"been late for {say.spelt(len(record.late))}" if record.late else "",
        f"missed {say.spelt(len(record.missed))}" if record.missed else "",
    ]
    return (
        f"Of {say.count(len(record.calls), noun)} since {since}, the model would have "
        f"{say.listed(filter(None, outcomes))}."
    )


def notice(record: TrackRecord) -> str:
    leads = [call.lead for call in record.early if call.lead]
    if not leads:
        return ""
    lapsed = sum(call.lapsed for call in record.early)
    though = f", but {say.spelt(lapsed)} had ended again before the start" if lapsed else ""
    which = "warning" if len(leads) == 1 else "warnings"
    return f"The early {which} came {_months(leads)} ahead{though}."


def false_alarms(record: TrackRecord) -> str:
    alarms = record.false_alarms
    said = f"It gave {say.count(len(alarms), 'false alarm')}"
    if alarms:
        first, last = alarms[-1]
        which = "the latest " if len(alarms) > 1 else ""
        if last == record.last_month:
            said += f" so far, counting the warning that has stood since {say.month(first)}"
        else:
            said += f", {which}{'in' if first == last else 'from'} {say.span(first, last)}"
    if record.undecided:
        said += f", and {say.count(len(record.undecided), 'warning')} too recent to judge"
    return f"{said}."


def marks(record: TrackRecord) -> dict[str, list[str]]:
    """The months that the chart marks, by what it calls them."""
    found = {
        "In time": [call.start for call in record.early],
        "Late": [call.start for call in record.late],
        "Missed": [call.start for call in record.missed],
        "False alarm": [first for first, _ in record.false_alarms],
    }
    return {name: months for name, months in found.items() if months}


def _described(record: TrackRecord) -> str:
    years = (
        f"{name}: {', '.join(x[:4] for x in months)}." for name, months in marks(record).items()
    )
    return say.joined(f"Chart of the odds since {record.first_month[:4]} and each warning.", *years)


def _months(leads: list[int]) -> str:
    low, high = min(leads), max(leads)
    return say.count(high, "month") if low == high else f"{low} to {high} months"


def skill(record: TrackRecord) -> str:
    rivals = {"base_rate": "always quoting the long-run average", "probit": "the yield curve alone"}
    compared = [
        f"{_against(record.brier['headline'], record.brier[name])} that of {words}"
        for name, words in rivals.items()
        if record.brier.get(name)
    ]
    return f"The error of the odds was {' and '.join(compared)}." if compared else ""


def bands(record: TrackRecord) -> str:
    if record.coverage is None or "ar1" not in record.rmse:
        return ""
    return (
        f"A year ahead, the 90% range held the rate {say.chance(record.coverage)} of the time, and "
        f"the typical miss was {say.number(record.rmse['headline'])} points, against "
        f"{say.number(record.rmse['ar1'])} for simple mean reversion."
    )


def _against(own: float, rival: float) -> str:
    gap = own / rival - 1
    if abs(gap) < 0.02:
        return "about the same as"
    return f"{say.share(abs(gap))} {'below' if gap < 0 else 'above'}"


def _score(scores: dict[str, float], name: str) -> str:
    return say.number(scores[name], 3) if name in scores else "\N{EN DASH}"
