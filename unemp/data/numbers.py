"""Numbers as people and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from unemp.data.dates import CellError, quoted

_DASHES = str.maketrans("\u2212\u2013\u2014", "---")
_MISSING = re.compile(r"[-.:]*|\(?(n\.?[ad]\.?|#?n/a( n/a)?|nan|null|none|missing)\)?|\(x\)")
# (P), [1], a star, a dagger, a raised digit, or a letter for preliminary, revised and the like
_FOOTNOTE = re.compile(
    r"(?<=[-\d%])\s*(\(\w{1,2}(,\w{1,2})*\)|\[\w{1,2}\]|[*†‡¹²³⁰⁴-⁹]+|[prc]\b| e\b)"
    r"|^\([a-z]\)\s*(?=\d)"
)
_GROUPS = r"[1-9]\d{{0,2}}([{0} '\u2019]\d{{3}})+"
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(({_GROUPS.format(other)}|\d+)([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d{{1,2}})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


@lru_cache(maxsize=1 << 12)
def _bare(cell: str) -> str:
    # Footnotes go first: normalizing would turn a raised 1 into a further digit.
    text = _FOOTNOTE.sub("", cell[:200].lower().translate(_DASHES))
    return unicodedata.normalize("NFKC", text).strip().removesuffix("%").strip()


def _marks(text: str) -> str:
    """The decimal marks under which `text` is a number."""
    return "".join(mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text))


def is_number(cell: str) -> bool:
    return bool(_marks(_bare(cell)))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(_bare(cell)))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark of the first cell that allows only one. 1,234 and 1.234 allow both."""
    marks = (_marks(_bare(cell)) for cell in cells if "." in cell or "," in cell)
    return next((mark for mark in marks if len(mark) == 1), None)


def read_numbers(cells: Sequence[str], mark: str | None) -> NDArray[np.float64]:
    """A column's values, NaN where missing. Without a decimal `mark`, 1,234 is refused."""
    if mark == ".":
        with suppress(ValueError):  # most columns are plain, and this is many times faster
            values = np.array([float(cell or "nan") for cell in cells])
            if not np.isinf(values).any() and "_" not in "".join(cells):
                return values
    known: dict[str, float] = {}
    for position, cell in enumerate(cells):
        if cell not in known:
            known[cell] = _number(position, cell, mark)
    return np.array([known[cell] for cell in cells])


def _number(position: int, cell: str, mark: str | None) -> float:
    text = _bare(cell)
    if _MISSING.fullmatch(text):
        return np.nan
    marks = _marks(text)
    if not marks:
        what = f"{quoted(cell)} is not a number. Correct it, or leave a missing value empty."
        raise CellError(position, what)
    if mark is None and len(marks) == 2 and re.search("[.,]", text):
        raise CellError(
            position,
            f"{quoted(cell)} is ambiguous: its mark may set off decimals or thousands. "
            "Save the file with decimal points, commas between columns and no thousands marks.",
        )
    mark = mark if mark and mark in marks else marks[0]
    return float(re.sub(rf"[^-+\de{mark}]", "", text).replace(",", "."))
