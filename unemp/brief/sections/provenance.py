"""Where the data came from, how far they reach, and what they lack."""

from dataclasses import dataclass

import numpy as np

from unemp.brief.sections.figures import Months, as_text
from unemp.data.catalogue import RECESSION
from unemp.data.history import NATIONAL_RATE, History
from unemp.data.publication import report_days
from unemp.evaluation.alerts import spells
from unemp.models import headline

GAP_MONTHS = 24  # older gaps touch no rule and no planning period
PAST_MONTHS = 240


@dataclass(frozen=True, slots=True)
class Provenance:
    sources: tuple[str, ...]
    first_month: str
    latest: dict[str, str]  # the last month or week of each series that the headline used
    missing: tuple[str, ...]  # the headline's inputs that the data lack
    late: tuple[str, ...]  # of `latest`, those that end before the rate does
    unavailable: tuple[str, ...]  # downloads that failed
    gaps: tuple[str, ...]  # recent months without a print
    excluded: Months | None  # what the fits skip
    notes: tuple[str, ...]
    notices: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class NextReport:
    day: str
    announced: bool  # otherwise it follows from BLS's usual calendar


@dataclass(frozen=True, slots=True)
class Past:
    """The rate so far, for the charts."""

    first_month: str
    rates: tuple[float, ...]  # NaN where never published
    recessions: tuple[Months, ...]  # NBER's, for the national rate only


def trace(history: History, fitted: headline.Fit | None) -> Provenance:
    rate = history.rate
    recent = rate.iloc[-GAP_MONTHS:]
    used = dict.fromkeys([history.series, *(fitted.used if fitted else ())])
    latest = {name: last for name in used if (last := _latest(history, name))}
    skipped = rate.index[history.is_excluded(rate.index)]
    return Provenance(
        sources=history.sources,
        first_month=str(rate.index[0]),
        latest=latest,
        missing=fitted.missing if fitted else (),
        late=tuple(name for name, last in latest.items() if last < str(history.origin)),
        unavailable=history.unavailable,
        gaps=tuple(map(str, recent.index[recent.isna()])),
        excluded=(str(skipped[0]), str(skipped[-1])) if len(skipped) else None,
        notes=history.notes,
        notices=history.notices,
    )


def next_report(history: History, announced: str | None) -> NextReport | None:
    """The national jobs report's day. Other series have calendars of their own."""
    if history.series != NATIONAL_RATE:
        return None
    if announced:
        return NextReport(announced, True)
    usual = str(report_days(np.array([str(history.origin + 1)], dtype="M8[M]"))[0])
    return NextReport(usual, False) if usual >= str(history.as_of) else None


def read_past(history: History) -> Past:
    rate = history.rate.iloc[-PAST_MONTHS:]
    dated = history.series == NATIONAL_RATE and history.has(RECESSION)
    recessions = spells(history.monthly[RECESSION] == 1) if dated else []
    return Past(str(rate.index[0]), tuple(rate.tolist()), as_text(recessions))


def _latest(history: History, name: str) -> str | None:
    """A month, or the last day of a week."""
    tables = (table for table in (history.weekly, history.monthly) if name in table)
    ends = (table[name].last_valid_index() for table in tables)
    return max((str(end).split()[0] for end in ends if end is not None), default=None)
