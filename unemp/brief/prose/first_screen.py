"""The five answers: the print, the odds, why they moved, the rules, and the next report."""

from unemp.brief.prose import formats as say
from unemp.brief.prose.change import why_in_short
from unemp.brief.prose.document import Answer, Tile
from unemp.brief.prose.news import odds_move
from unemp.brief.sections.figures import tenths, whole_percent
from unemp.brief.value import Brief

MOST_REVISIONS = 2  # named one by one


def tiles(brief: Brief) -> tuple[Tile, ...]:
    release = brief.release
    move = tenths(brief.rate) - tenths(release.previous_rate)
    before = f"in {say.recent_month(release.previous_month, brief.month)}"
    if move:
        before = f"{'Up' if move > 0 else 'Down'} from {say.rate(release.previous_rate)} {before}"
    label = "Assumed rate" if brief.scenario else "Unemployment rate"
    rate = Tile(label, say.rate(brief.rate), f"{before}." if move else f"The same as {before}.")
    return rate, _odds_tile(brief)


def answers(brief: Brief) -> tuple[Answer, ...]:
    found = {
        "The print." if not brief.scenario else "The assumption.": say.joined(
            against_forecast(brief), revisions(brief), gap(brief)
        ),
        "The odds." if not odds_move(brief) else "Why the odds moved.": why_in_short(brief),
        f"Alert level: {brief.alert.level or 'not set'}.": level_reason(brief),
        "Next report.": next_report(brief),
    }
    return tuple(Answer(label, text) for label, text in found.items() if text)


def against_forecast(brief: Brief) -> str:
    expected = brief.release.expected
    if expected is None:
        return ""
    who = "We had forecast"
    if brief.scenario:
        who = "Without it we forecast"
    elif expected.rebuilt:
        who = f"{say.recent_month(expected.origin, brief.month)}'s data pointed to"
    band = f"{say.rate(expected.low)} to {say.rate(expected.high)}"
    if not brief.release.surprise:
        return f"{who} {say.rate(expected.median)}, with a 95% range of {band}."
    side = "above" if brief.rate > expected.median else "below"
    opening = "" if brief.scenario else "A surprise. "
    return f"{opening}{who} {say.rate(expected.median)}; this is {side} our 95% range of {band}."


def revisions(brief: Brief) -> str:
    revised = brief.release.revisions
    if revised is None:
        return ""
    if not revised:
        return "No earlier month was revised."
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
    triggered = sum(bool(rule.triggered) for rule in brief.rules.values())
    rules = (
        f"{say.count(triggered, 'published rule')} {'is' if triggered == 1 else 'are'} triggered"
    )
    under = "just under" if whole_percent(probability) == whole_percent(mark) else "under"
    if probability >= mark:
        reason = f"The odds are {say.share(mark)} or more."
    elif alert.level == "calm":
        reason = f"The odds are {under} {say.share(mark)}, where a watch begins."
    elif alert.level == "watch" and triggered:
        reason = f"{say.capital(rules)}, though the odds are {under} {say.share(mark)}."
    else:
        reason = f"It holds until the odds fall under {say.share(max(mark - at.hysteresis, 0))}."
    return say.joined(reason, was)


def next_report(brief: Brief) -> str:
    report = brief.next_report
    if report is None or brief.scenario:
        return ""
    day = say.day(report.day, weekday=True)
    return f"{day}." if report.announced else f"About {say.day(report.day)}, by the usual calendar."


def _odds_tile(brief: Brief) -> Tile:
    odds = brief.odds
    label = f"{'Recession' if brief.national else 'One-point rise'} within 12 months"
    usual = "" if odds.base_rate is None else f"Long-run average {say.share(odds.base_rate)}."
    if odds.probability is None:
        return Tile(label, "No figure", usual)
    before = ""
    if odds.previous is not None:
        move = odds_move(brief) or 0
        way = "Up" if move > 0 else "Down"
        before = f"{way} from {say.chance(odds.previous)}." if move else "Unchanged."
    return Tile(label, say.capital(say.chance(odds.probability)), say.joined(before, usual))
