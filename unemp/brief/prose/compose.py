"""The order in which a brief, and the preview of the next report, tell their parts."""

from unemp.brief.prose import (
    change,
    first_screen,
    news,
    next_month,
    outlook,
    rules,
    sources,
    track_record,
)
from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Answer, Document
from unemp.brief.prose.names import subject_of, title_for
from unemp.brief.value import Brief

SECTIONS = (
    change.section,
    next_month.section,
    next_month.payroll_section,
    outlook.fan_section,
    outlook.planning_section,
    track_record.history_section,
    rules.section,
    next_month.seasonal_section,
    outlook.long_range_section,
    track_record.section,
    sources.section,
    sources.method,
)
_ORIGIN = "Written automatically by unemp. Its forecasts are not official statistics."


def compose(brief: Brief, title: str | None) -> Document:
    return Document(
        title=title or title_for(brief.series),
        dateline=say.day(brief.as_of),
        subject=news.subject(brief),
        heading=news.heading(brief),
        summary=news.odds_sentence(brief),
        cautions=news.cautions(brief),
        level=brief.alert.level,
        tiles=first_screen.tiles(brief),
        answers=first_screen.answers(brief),
        rules=rules.table(brief),
        sections=tuple(section for write in SECTIONS if (section := write(brief))),
        footer=(*brief.provenance.notices, _ORIGIN),
    )


def compose_preview(brief: Brief, title: str | None) -> Document | None:
    """For the day before the next report. There is none without a forecast, or of a scenario."""
    ahead = brief.next_month
    if ahead is None or brief.scenario:
        return None
    name, month = subject_of(brief.series), say.month(ahead.month, year=False)
    expected = f"{name} is expected at {say.rate(ahead.median)} in {month}"
    latest = (
        f"{say.rate(brief.rate)} in {say.month(brief.month)}. {news.odds_sentence(brief, False)}"
    )
    answers = (Answer("Due.", first_screen.next_report(brief)), Answer("Last report.", latest))
    sections = (next_month.section(brief), next_month.payroll_section(brief))
    return Document(
        title=title or title_for(brief.series),
        dateline=f"Preview, {say.day(brief.as_of)}",
        subject=f"{news.tag(brief)}Preview: {expected}",
        heading=expected,
        summary=next_month.payroll_range(brief.payrolls) if brief.payrolls else "",
        cautions=news.cautions(brief),
        level=None,
        tiles=(),
        answers=tuple(answer for answer in answers if answer.text),
        rules=None,
        sections=tuple(section for section in sections if section),
        footer=(*brief.provenance.notices, _ORIGIN),
    )
