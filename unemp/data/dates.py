"""Dates as people and spreadsheets spell them.

pandas guesses one format from the first cell, and reads 01/02/1948 as January 2 and 48 as 2048.
Here the whole column decides, and what it cannot decide is refused.
"""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache

import numpy as np

from unemp.data.publication import Days

_NAMES = "january february march april may june july august september october november december"
MONTHS = {
    spelling: number
    for number, name in enumerate(_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_SPREADSHEET_EPOCH = date(1899, 12, 30)

# A late hour with a time zone may be midnight of the next day elsewhere, so it is no match.
_TIME = re.compile(
    r"[t ]+(\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?|(0\d:\d\d|12:00|23:59)(:[\d.]+)? ?(z|utc|[-+][\d:]+))$"
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_FOOTNOTE = re.compile(r"(?<=\d) ?(\(\w\)|\[\w\]|[*†‡]+|[pr])$")
_PARTS = {
    "Y": r"(?P<year>[12]\d{3})",
    "y": r"'?(?P<year>[12]\d{3}|\d\d)",
    "M": r"(?P<month>\d\d?)",
    "N": rf"(?P<month>{'|'.join(MONTHS)})",
    "D": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "Q": r"q0?(?P<quarter>[1-4])",
    "_": r"[-/., ]+",
    "~": r"[-/.,: ]*",
}


def _form(template: str) -> re.Pattern[str]:
    return re.compile("".join(_PARTS.get(letter, letter) for letter in template), re.ASCII)


_EITHER_ORDER = _form("M_D_y")
_FORMS = [
    *map(_form, ["Y_M_D", "Y[-/ :]M", "Y~mM", "Y~N", "Y_N_D", "N_D_y", "D~N~y", "N~y", "M[-/]Y"]),
    *map(_form, ["Y~Q", "Q~Y"]),
    re.compile(rf"(?P<year>\d\d?)-{_PARTS['N']}"),  # Excel saves Jan-01 again as 1-Jan
    _EITHER_ORDER,
]
# These are numbers too, so they count as dates only in a column that should hold dates.
_BARE_FORMS = [
    *map(_form, [r"Y(\.0)?", r"Y\.?(?=\d\d$)M", r"(?=\d\d\.)M\.Y", r"Y(?=\d{4}$)MD"]),
    re.compile(r"(?P<serial>\d{5})(\.0*)?", re.ASCII),
]


class CellError(ValueError):
    """The cell at `position` in a column cannot be read."""

    def __init__(self, position: int, what: str) -> None:
        super().__init__(what)
        self.position = position


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")


@lru_cache(maxsize=1 << 14)  # a long file repeats each date for every series
def _match(cell: str, bare: bool) -> re.Match[str] | None:
    if len(cell) > 50:
        return None
    text = _TIME.sub("", " ".join(unicodedata.normalize("NFKC", cell).lower().split()))
    text = _FOOTNOTE.sub("", _WEEKDAY.sub("", text))
    forms = _FORMS + _BARE_FORMS if bare else _FORMS
    return next(filter(None, (form.fullmatch(text) for form in forms)), None)


def is_date(cell: str, *, bare: bool = False) -> bool:
    """Whether a cell has the form of a date; with `bare`, also 1948, 194801 or serial 17533."""
    return _match(cell, bare) is not None


def read_dates(cells: Sequence[str]) -> Days:
    """A column of dates. A month, quarter or year stands for its first day."""
    matches = {cell: _match(cell, bare=True) for cell in dict.fromkeys(cells)}
    month_first = {cell: _day(match) for cell, match in matches.items()}
    day_first = month_first | {
        cell: _day(match, swap=True)
        for cell, match in matches.items()
        if match and match.re is _EITHER_ORDER
    }
    days = min(month_first, day_first, key=lambda days: list(days.values()).count(None))
    for cell, day in days.items():
        if day is None:
            what = f"{quoted(cell)} is not a date. Write it as YYYY-MM-DD, or remove the row."
            raise CellError(cells.index(cell), what)
    if month_first != day_first and all(month_first.values()) and all(day_first.values()):
        days = _monthly_reading(cells, month_first, day_first)
    places = {cell: at for at, cell in enumerate(days)}
    return np.array(list(days.values()), dtype="M8[D]")[[places[cell] for cell in cells]]


def _monthly_reading(
    cells: Sequence[str], one: dict[str, date | None], other: dict[str, date | None]
) -> dict[str, date | None]:
    """No series has January 1 to 12 of each year alone: over the years, one reading is absurd."""

    def count(days: dict[str, date | None], unit: str) -> int:
        return len(np.unique(np.array(list(days.values()), dtype=f"M8[{unit}]")))

    if count(one, "Y") > 1 and count(one, "M") != count(other, "M"):
        return max(one, other, key=lambda days: count(days, "M"))
    cell = next(cell for cell in one if one[cell] != other[cell])
    raise CellError(
        cells.index(cell),
        f"{quoted(cell)} is ambiguous: {one[cell]} with the month first, {other[cell]} with the "
        "day first. Write the dates as YYYY-MM-DD.",
    )


def _day(match: re.Match[str] | None, swap: bool = False) -> date | None:
    if match is None:
        return None
    parts = match.groupdict()
    if "serial" in parts:
        return _SPREADSHEET_EPOCH + timedelta(days=int(parts["serial"]))
    year = int(parts["year"])
    if year < 100:  # the latest such year that has begun
        this_year = date.today().year
        year = this_year - (this_year - year) % 100
    spelt = parts.get("month") or str(3 * int(parts.get("quarter", 1)) - 2)
    month, day = MONTHS.get(spelt) or int(spelt), int(parts.get("day", 1))
    try:
        return date(year, day, month) if swap else date(year, month, day)
    except ValueError:
        return None
