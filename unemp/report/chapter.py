"""A chapter of the report: finished text and pictures, and the numbers behind them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Table
from unemp.brief.views.images import Image
from unemp.models.transitions import Frequency

Numbers = dict[str, Any]  # plain JSON values

STEP = {Frequency.MONTHLY: "month", Frequency.ANNUAL: "year"}


@dataclass(frozen=True, slots=True)
class Chart:
    title: str  # what is drawn
    caption: str  # what to see in it
    image: Image


@dataclass(frozen=True, slots=True)
class Chapter:
    key: str
    title: str
    finding: str  # one sentence for the first screen; empty if the fits that it needs failed
    paragraphs: Sequence[str]
    exhibits: Sequence[Chart | Table]
    numbers: Numbers
    notes: Sequence[str] = ()


def table(caption: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    return Table(caption, tuple(head), tuple(map(tuple, rows)))


def span(interval: Mapping[str, float], decimals: int = 1) -> str:
    return f"{say.number(interval['q05'], decimals)} to {say.number(interval['q95'], decimals)}"


def rate_span(interval: Mapping[str, float]) -> str:
    """Of simulated rates, which run away under `asymmetric` when gamma is positive."""
    low, high = (say.number(interval[end], 1) for end in ("q05", "q95"))
    return f"{low} to {high if interval['q95'] <= 100 else 'over 100'}"


def percent(rate: float) -> str:
    """A simulated rate, which may be negative."""
    return f"{say.number(rate, 1)}%"


def small_chance(probability: float) -> str:
    """With a decimal where the size of a tail is the point."""
    if probability < 0.001:
        return "under 0.1%"
    return f"{100 * probability:.1f}%" if probability < 0.0995 else say.chance(probability)
