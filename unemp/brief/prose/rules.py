"""The published rules, kept apart from NBER's dating of recessions."""

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Section, Table
from unemp.brief.prose.names import with_id
from unemp.brief.value import Brief
from unemp.signals.rules import Reading

_MEANINGS = {
    "sahm": "how far the three-month average rate stands above its low of the past year",
    "michaillat_saez": "the smaller of the year's rise in unemployment and fall in job openings",
    "sos": "how far the insured unemployment rate has risen in the past year",
    "yield_curve": "the 10-year Treasury yield less the 3-month, which signals below zero",
}


def table(brief: Brief) -> Table | None:
    if not brief.rules:
        return None
    readings = list(brief.rules.values())
    return Table(
        "Published recession rules, in percentage points",
        ("Rule", "Now", "Trigger", "Status"),
        tuple(_row(reading) for reading in readings),
        marked=tuple(row for row, reading in enumerate(readings) if reading.triggered),
    )


def section(brief: Brief) -> Section | None:
    if not brief.rules:
        return None
    return Section(
        "rules",
        "What the rules say",
        paragraphs=(say.joined(verdict(brief), nber(brief)),),
        points=tuple(_explained(brief, reading) for reading in brief.rules.values()),
    )


def triggered(brief: Brief) -> str:
    """A clause that names the triggered rules, if there are any."""
    names = [f"the {_in_a_sentence(rule)}" for rule in brief.rules.values() if rule.triggered]
    if not names:
        return ""
    return f"{say.capital(say.listed(names))} {'is' if len(names) == 1 else 'are'} triggered"


def verdict(brief: Brief) -> str:
    if clause := triggered(brief):
        return (
            f"{clause}. That is a signal, not a recession in itself: the National Bureau "
            "of Economic Research (NBER) dates those, often many months later."
        )
    if all(rule.value is not None for rule in brief.rules.values()):
        return "No rule is triggered."
    return "No rule that we have the data for is triggered."


def nber(brief: Brief) -> str:
    """What the data hold of NBER's dates. They cannot show that there is no recession today."""
    if not brief.past.recessions:
        return ""
    first, last = brief.past.recessions[-1]
    if last >= brief.month:
        return f"With hindsight, NBER dates a recession from {say.month(first)}."
    return f"In these data, the latest month of NBER-dated recession is {say.month(last)}."


def _row(reading: Reading) -> tuple[str, ...]:
    name = reading.name.removesuffix(" rule").removesuffix(" indicator")
    threshold = say.number(reading.threshold)
    if reading.value is None or reading.distance is None:
        return name, "\N{EN DASH}", threshold, "Not available"
    away = f"{say.number(reading.distance)} away" if round(reading.distance, 2) else "On the edge"
    return name, say.number(reading.value), threshold, "Triggered" if reading.triggered else away


def _explained(brief: Brief, reading: Reading) -> str:
    meaning = f"{reading.name}: {_MEANINGS.get(reading.key, 'a published rule')}."
    if reading.value is None or reading.period is None or reading.distance is None:
        return f"{meaning} Not available: it needs {say.listed(map(with_id, reading.missing))}."
    weekly = len(reading.period) > len(brief.month)
    when = f"the week to {say.day(reading.period)}" if weekly else say.month(reading.period)
    gap = say.number(abs(reading.distance))
    place = f"{gap} {'past' if reading.triggered else 'short of'} its trigger"
    if not round(reading.distance, 2):
        place = "just enough to trigger it" if reading.triggered else "on the edge of its trigger"
    return f"{meaning} It stood at {say.number(reading.value)} in {when}, {place}."


def _in_a_sentence(reading: Reading) -> str:
    return reading.name.lower() if reading.key == "yield_curve" else reading.name
