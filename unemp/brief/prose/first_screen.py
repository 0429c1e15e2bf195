"""The five answers: the print, the odds, why they moved, the rules, and the next report."""

from unemp.brief.prose import formats as say
from unemp.brief.prose.change import why_in_short
from unemp.brief.prose.document import Answer, Tile
from unemp.brief.prose.news import odds_move, stand_in
from unemp.brief.prose.rules import triggered
from unemp.brief.sections.figures import tenths, whole_percent
from unemp.brief.value import Brief

MOST_REVISIONS = 2  # named one by one


def tiles(brief: Brief) -> tuple[Tile, ...]:
    return _rate_tile(brief), _odds_tile(brief)


def answers(brief: Brief) -> tuple[Answer, ...]:
    found = {
        "Against our forecast." if brief.release.expected else "The data.": say.joined(
            against_forecast(brief), revisions(brief), gap(brief)
        ),
        "Why the odds moved." if odds_move(brief) else "The odds.": why_in_short(brief),
        f"Alert level: {brief.alert.level or 'not set'}.": level_reason(brief),
        "Next report.": next_report(brief),
    }
    return tuple(Answer(label, text) for label, text in found.items() if text)


def against_forecast(brief: Brief) -> str:
    expected = brief.release.expected
    if expected is None:
        return ""
    who = "We had expected"
    if brief.scenario:
        who = "We forecast"
    elif expected.rebuilt:
        who = f"{say.recent_month(expected.origin, brief.month)}'s data pointed to"
    band = f"{say.rate(expected.low)} to {say.rate(expected.high)}"
    if not brief.release.surprise:
        return f"{who} {say.rate(expected.median)}, with a 95% range of {band}."
    side = "above" if brief.rate > expected.median else "below"
    opening = "" if brief.scenario else "A surprise. "
    outside = f"{say.rate(brief.rate)} is {side} our 95% range of {band}"
    return f"{opening}{who} {say.rate(expected.median)}; {outside}."


def revisions(brief: Brief) -> str:
    revised = brief.release.revisions
    if revised is None:
        return ""
    if not revised:
        return "No earlier rate was revised."
    named = [
        f"{say.recent_month(x.month, brief.month)} from {say.rate(x.before)} to {say.rate(x.after)}"
        for x in revised[::-1][:MOST_REVISIONS]
    ]
    if others := len(revised) - len(named):
        named.append(say.count(others, "earlier month"))
    return f"Revised: {say.listed(named)}."


def gap(brief: Brief) -> str:
    """Only a gap just before this print is news. Older ones are told with the sources."""
    skipped = [month for month in brief.provenance.gaps if month > brief.release.previous_month]
    if len(skipped) > 2:
        return f"There is no rate for the {len(skipped)} months before it."
    months = [say.month(month) for month in skipped]
    return f"There is no rate for {' or '.join(months)}." if months else ""


def level_reason(brief: Brief) -> str:
    alert, probability = brief.alert, brief.odds.probability
    if probability is None:
        return "It stays as it was until there are odds again." if alert.level else "It needs odds."
    at = alert.thresholds
    mark = at.warning_at if alert.level == "warning" else at.watch_at
    was = f"It was {alert.previous}." if alert.previous not in (None, alert.level) else ""
    under = "just under" if whole_percent(probability) == whole_percent(mark) else "under"
    if probability >= mark:
        reason = f"The odds are {say.share(mark)} or more."
    elif alert.level == "calm":
        reason = f"The odds are {under} {say.share(mark)}, where a watch begins."
    elif alert.level == "watch" and (rules := triggered(brief)):
        reason = f"{rules}, though the odds are {under} {say.share(mark)}."
    else:
        reason = f"It holds until the odds fall under {say.share(mark - at.hysteresis)}."
    return say.joined(reason, was)


def next_report(brief: Brief) -> str:
    report = brief.next_report
    if report is None or brief.scenario:
        return ""
    day = say.day(report.day, weekday=True)
    return f"{day}." if report.announced else f"Probably {day}."


def _rate_tile(brief: Brief) -> Tile:
    release = brief.release
    move = tenths(brief.rate) - tenths(release.previous_rate)
    since = say.recent_month(release.previous_month, brief.month)
    before = f"{_from(move)} {say.rate(release.previous_rate)} in {since}."
    label = "assumed rate" if brief.scenario else "unemployment rate"
    return Tile(say.rate(brief.rate), label, (before,))


def _odds_tile(brief: Brief) -> Tile:
    odds = brief.odds
    event = "being in recession" if brief.national else "a one-point rise"
    label = f"chance of {event} at some time within 12 months"
    details = []
    if (move := odds_move(brief)) is not None:
        before, other = say.chance(odds.previous or 0), stand_in(brief)
        details.append(f"{say.capital(before)} {other}." if other else f"{_from(move)} {before}.")
    if odds.base_rate is not None:
        details.append(f"Long-run average {say.chance(odds.base_rate)}.")
    if odds.probability is None:
        return Tile("No figure", f"for the {label}", tuple(details))
    return Tile(say.capital(say.chance(odds.probability)), label, tuple(details))


def _from(move: int) -> str:
    return "Up from" if move > 0 else "Down from" if move < 0 else "Unchanged from"
