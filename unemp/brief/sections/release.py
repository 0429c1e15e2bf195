"""What was printed and revised, against what we had forecast."""

from dataclasses import dataclass

from unemp.brief.sections.baseline import Baseline
from unemp.brief.sections.figures import tenths
from unemp.data.history import History


@dataclass(frozen=True, slots=True)
class Expected:
    """Our forecast of the latest print, with its 95% band."""

    origin: str
    rebuilt: bool  # made now from earlier data, and not read from a brief
    median: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Revision:
    month: str
    before: float
    after: float


@dataclass(frozen=True, slots=True)
class Release:
    previous_month: str  # the last month with a print before this one
    previous_rate: float
    expected: Expected | None
    surprise: bool  # the print lies outside the 95% band, both as printed
    revisions: tuple[Revision, ...] | None  # None without earlier data to compare
    unfamiliar: bool  # the fits skip this month, or have seen no move half as large as its own


def read_release(history: History, baseline: Baseline) -> Release:
    prints = history.rate.dropna()
    expected = _expected(str(history.origin), baseline)
    surprise = expected is not None and not (
        tenths(expected.low) <= tenths(prints.iloc[-1]) <= tenths(expected.high)
    )
    revisions = _revisions(baseline.history, history) if baseline.stored else None
    before = str(prints.index[-2]), float(prints.iloc[-2])
    return Release(*before, expected, surprise, revisions, _unfamiliar(history))


def _unfamiliar(history: History) -> bool:
    prints = history.rate.dropna()
    skipped = history.is_excluded(prints.index)
    seen = prints.mask(skipped).diff().abs().iloc[:-1].max()
    return bool(skipped[-1] or abs(prints.iloc[-1] - prints.iloc[-2]) > 2 * seen)


def _expected(month: str, baseline: Baseline) -> Expected | None:
    origin = str(baseline.history.origin)
    if origin == month:  # an update between reports keeps what the report's brief said
        kept = baseline.document["release"]["expected"]
        return Expected(**kept) if kept else None
    for spread in baseline.forecast:
        if spread.month == month:
            rebuilt = baseline.kind == "rebuilt"
            return Expected(origin, rebuilt, spread.q50, spread.q025, spread.q975)
    return None


def _revisions(before: History, after: History) -> tuple[Revision, ...]:
    old, new = before.rate.dropna().align(after.rate.dropna(), join="inner")
    return tuple(
        Revision(str(month), float(was), float(now))
        for month, was, now in zip(old.index, old, new, strict=True)
        if was != now and tenths(was) != tenths(now)
    )
