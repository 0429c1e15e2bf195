"""Why the odds moved."""

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Section, Table
from unemp.brief.prose.names import plain_name
from unemp.brief.prose.news import odds_sentence, stand_in
from unemp.brief.sections.change import REFITTING, REVISIONS, SCENARIO, Change, Part
from unemp.brief.value import Brief

_CAUSES = {
    REVISIONS: "revisions to earlier data",
    REFITTING: "refitting the model",
    SCENARIO: "the assumption",
    "GS10": "interest rates",
}


def why_in_short(brief: Brief) -> str:
    change = brief.change
    if brief.odds.probability is None:
        return odds_sentence(brief)
    if change is None:
        return ""
    movers = sorted((x for x in change.parts if x.points), key=lambda x: -abs(x.change))
    if not movers:
        return "Nothing moved them by as much as a point."
    ups, downs = ([x for x in movers if x.points * sign > 0] for sign in (1, -1))
    if not change.points:
        return f"On balance unchanged: {_effect(brief, ups[0])}; {_effect(brief, downs[0], False)}."
    along, against = (ups, downs) if change.points > 0 else (downs, ups)
    others = [*along[1:2], *against[:1]]
    if not others:
        return f"{say.capital(_effect(brief, along[0]))}."
    second = max(others, key=lambda part: abs(part.change))
    return f"{say.capital(_effect(brief, along[0]))}; {_effect(brief, second, unit=False)}."


def section(brief: Brief) -> Section | None:
    change = brief.change
    if change is None:
        return None
    rows = (
        (say.capital(stand_in(brief)) or "Last brief", say.chance(change.before)),
        *((say.capital(cause(brief, x.cause)), say.signed(x.points)) for x in change.parts),
        ("With it" if brief.scenario else "Now", say.chance(change.after)),
    )
    name = "Recession odds" if brief.national else "Odds of a one-point rise"
    return Section(
        "change",
        "Why the odds moved" if change.points else "What pulled on the odds",
        paragraphs=(compared_with(brief, change),),
        table=Table(f"{name}, step by step", ("Step", "Points"), rows, marked=(0, len(rows) - 1)),
        notes=(
            "New data are added in the order shown, so the first series takes the credit for "
            "news that several share. The steps are rounded so that they add up."
            if len(change.parts) > 1
            else "",
        ),
    )


def compared_with(brief: Brief, change: Change) -> str:
    if change.against == "actual":
        return "The comparison is with the same forecast without the assumption."
    if change.against == "brief":
        return f"The comparison is with the last brief, of {say.day(change.day)}."
    return say.joined(
        "There are no odds from an earlier brief, so the comparison is with the forecast that "
        f"the data through {say.month(change.month)} would have given.",
        "That cannot show revisions." if brief.release.revisions is None else "",
    )


def cause(brief: Brief, name: str) -> str:
    if name == brief.series:
        return "the new unemployment figure"
    return _CAUSES.get(name) or plain_name(name)


def _effect(brief: Brief, part: Part, unit: bool = True) -> str:
    size = say.points(part.points) if unit else str(abs(part.points))
    return f"{cause(brief, part.cause)} {'raised' if part.points > 0 else 'lowered'} them by {size}"
