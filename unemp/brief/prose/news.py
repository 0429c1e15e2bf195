"""The subject, the headline, and the cautions that stand above them."""

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Answer
from unemp.brief.prose.names import subject_of
from unemp.brief.sections.figures import tenths, whole_percent
from unemp.brief.value import Brief


def subject(brief: Brief) -> str:
    level = brief.alert.level
    alert = f"{say.capital(level)}: " if level in ("watch", "warning") else ""
    update = "Update: " if is_update(brief) and not alert else ""
    dated = brief.stale or brief.look_back is not None
    surprise = ", a surprise" if brief.alert.surprise and not brief.scenario else ""
    printed = f"{subject_of(brief.series)} {say.rate(brief.rate)}"
    if brief.adjusted:  # the reader's own file holds another figure
        printed += " (seasonally adjusted)"
    when = say.month(brief.month, year=dated)
    return f"{tag(brief)}{alert}{update}{printed} in {when}{surprise}; {_odds_in_short(brief)}"


def tag(brief: Brief) -> str:
    """What a subject begins with when the brief is not today's news."""
    return f"[{standing(brief)}] " if standing(brief) else ""


def standing(brief: Brief) -> str:
    marks = {
        "scenario": brief.scenario,
        "sample data": brief.sample,
        f"as of {brief.as_of}": brief.look_back == "as_of",
        "look back": brief.look_back == "through",
        "stale" if brief.sample else "stale data": brief.stale,
    }
    return say.capital(", ".join(mark for mark, applies in marks.items() if applies))


def is_update(brief: Brief) -> bool:
    """Whether the last brief already had this month's print."""
    return brief.change is not None and brief.change.month == brief.month


def heading(brief: Brief) -> str:
    name, rate = subject_of(brief.series), say.rate(brief.rate)
    if brief.scenario:
        return f"{name} at an assumed {rate} in {say.month(brief.month)}"
    move = tenths(brief.rate) - tenths(brief.release.previous_rate)
    after_gap = say.months_between(brief.release.previous_month, brief.month) > 1
    verb = "rose to" if move > 0 else "fell to" if move < 0 else "was" if after_gap else "held at"
    return f"{name} {verb} {rate} in {say.month(brief.month)}"


def headline(brief: Brief) -> str:
    return f"{heading(brief)}. {odds_sentence(brief)}"


def odds_sentence(brief: Brief, with_move: bool = True) -> str:
    probability = brief.odds.probability
    if probability is None:
        return "Our main model failed its checks, so there are no odds this time."
    event = (
        "being in recession at some time"
        if brief.national
        else f"a one-point rise, to {say.rate((tenths(brief.rate) + 10) / 10)} or more,"
    )
    moved = _moved(brief) if with_move else ""
    return f"The chance of {event} within 12 months is {say.chance(probability)}{moved}."


def odds_move(brief: Brief) -> int | None:
    """In whole points, so that it is the difference of the two figures as printed."""
    now, before = brief.odds.probability, brief.odds.previous
    return None if now is None or before is None else whole_percent(now) - whole_percent(before)


def stand_in(brief: Brief) -> str:
    """What the odds are compared with, where that is not a brief which a reader has seen."""
    change = brief.change
    if change is None or change.against == "brief":
        return ""
    if change.against == "actual":
        return "without the assumption"
    return f"on {say.recent_month(change.month, brief.month)}'s data"


def cautions(brief: Brief) -> tuple[Answer, ...]:
    found = []
    if brief.scenario:
        prints = (f"{say.rate(x)} in {say.month(month)}" for month, x in brief.scenario.items())
        found.append(Answer("Scenario.", f"Assumed, not published: {say.listed(prints)}."))
    if brief.sample:
        found.append(Answer("Sample data.", "Not a live download."))
    if brief.look_back == "as_of":
        found.append(Answer("Look back.", f"Written as of {say.day(brief.as_of)}."))
    if brief.look_back == "through":
        cut = "Later months are left out, but the figures are today's revised ones."
        found.append(Answer("Look back.", cut))
    if brief.stale:
        last = brief.provenance.latest[brief.series]
        found.append(Answer("Stale data.", f"Our newest rate is for {say.month(last[:7])}."))
    if is_update(brief):
        found.append(Answer("Update.", "There is no new month's rate since the last brief."))
    if brief.adjusted:
        found.append(Answer("Adjusted.", "We have taken the seasonal swing out of every rate."))
    if brief.release.unfamiliar:
        doubt = "The models learned from no month like this one, and may be far off."
        found.append(Answer("Take care.", doubt))
    elif not brief.odds.downturn_seen:
        doubt = "These data hold no downturn to learn from, so the odds are rough."
        found.append(Answer("Take care.", doubt))
    return tuple(found)


def _odds_in_short(brief: Brief) -> str:
    name = "recession odds" if brief.national else "odds of a one-point rise"
    if brief.odds.probability is None:
        return f"{name} not available"
    move = odds_move(brief)
    still = ", unchanged" if move == 0 and not stand_in(brief) else ""
    moved = f", {_way(move)} {abs(move)}" if move else still
    return f"{name} {say.chance(brief.odds.probability)}{moved}"


def _moved(brief: Brief) -> str:
    move = odds_move(brief)
    if move is None:
        return ""
    if other := stand_in(brief):
        before = f"against {say.chance(brief.odds.previous or 0)}" if move else "the same as"
        return f", {before} {other}"
    return f", {_way(move)} {say.points(move)}" if move else ", unchanged"


def _way(move: int) -> str:
    return "up" if move > 0 else "down"
