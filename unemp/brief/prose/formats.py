"""How numbers, dates and lists are written."""

from collections.abc import Iterable
from datetime import date

from unemp.brief.sections.figures import whole_percent

_MINUS = "\N{MINUS SIGN}"
_SMALL_NUMBERS = "no one two three four five six seven eight nine".split()  # noqa: SIM905


def chance(probability: float) -> str:
    """Never 0% or 100%: neither a simulation nor a short record can show a certainty."""
    percent = whole_percent(probability)
    return "under 1%" if percent < 1 else "over 99%" if percent > 99 else f"{percent}%"


def share(fraction: float) -> str:
    return f"{whole_percent(fraction)}%"


def rate(percent: float) -> str:
    return f"{percent:.1f}%"


def number(value: float, decimals: int = 2) -> str:
    return f"{value:z,.{decimals}f}".replace("-", _MINUS)


def signed(value: float, decimals: int = 0) -> str:
    return ("+" if round(value, decimals) > 0 else "") + number(value, decimals)


def jobs(thousands: int, unit: bool = False) -> str:
    """A change in payrolls."""
    size = abs(thousands)
    if not size:
        return "no change"
    amount = f"{size / 1000:.1f} million" if size >= 1000 else f"{size},000"
    return f"a {'gain' if thousands > 0 else 'loss'} of {amount}{' jobs' if unit else ''}"


def points(whole: int) -> str:
    return f"{abs(whole)} point{'' if abs(whole) == 1 else 's'}"


def count(how_many: int, noun: str) -> str:
    """As in "no alarms", "one alarm" and "12 alarms"."""
    return f"{spelt(how_many)} {noun}{'' if how_many == 1 else 's'}"


def spelt(how_many: int) -> str:
    return _SMALL_NUMBERS[how_many] if how_many < len(_SMALL_NUMBERS) else f"{how_many:,}"


def month(text: str, year: bool = True) -> str:
    first = date.fromisoformat(f"{text}-01")
    return f"{first:%B} {first.year}" if year else f"{first:%B}"


def span(first: str, last: str) -> str:
    return month(first) if first == last else f"{month(first)} to {month(last)}"


def short_month(text: str) -> str:
    first = date.fromisoformat(f"{text}-01")
    return f"{first:%b} {first.year}"


def months_between(earlier: str, later: str) -> int:
    return 12 * (int(later[:4]) - int(earlier[:4])) + int(later[5:7]) - int(earlier[5:7])


def recent_month(text: str, now: str) -> str:
    """With its year only where the name alone could mislead."""
    return month(text, year=abs(months_between(text, now)) > 5)


def day(text: str, weekday: bool = False) -> str:
    when = date.fromisoformat(text)
    return (f"{when:%A} " if weekday else "") + f"{when.day} {when:%B} {when.year}"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(*sentences: str) -> str:
    """A paragraph of the sentences that apply."""
    return " ".join(sentence for sentence in sentences if sentence)
