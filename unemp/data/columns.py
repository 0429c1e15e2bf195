"""From a sheet's dated rows to named series."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from unemp.data.catalogue import fred_id, is_known
from unemp.data.dates import CellError, is_date, quoted, read_dates
from unemp.data.layouts import Grid, is_release_day, key
from unemp.data.numbers import decimal_mark, is_missing, is_number, read_numbers
from unemp.data.publication import Days
from unemp.data.sheets import Row

UNNAMED = "Value"
_ID = re.compile(
    r"series( ?id| name)?|id|symbol|variable|(state|area|region|county|country)( name)?|location"
)
_VALUE = re.compile(r"(obs |observation )?value|(unemployment )?rate( percent)?|percent|0")
_NOT_DATA = re.compile(
    r"year|month|day|quarter|period( ?name)?|label|footnote.*|realtime.*|latest|(.* )?fips( code)?"
)
_INDEX = re.compile(r"|unnamed \d|index|x|row")
_VINTAGE = re.compile(r"(\w+)_((?:19|20)\d{6})")


@dataclass(frozen=True, slots=True, eq=False)
class Dated:
    """One series' values as a sheet lists them: in any order, and perhaps more than once."""

    name: str
    days: Days
    values: NDArray[np.float64]
    fault: str | None = None  # why its cells cannot be read, in which case it has no values


def is_generic(name: str) -> bool:
    """Whether a heading, like "Value", does not say which series it is."""
    return bool(_VALUE.fullmatch(key(name)))


def read_columns(grid: Grid) -> tuple[list[Dated], list[str]]:
    """The grid's series, and notes on what else it held."""
    if not grid.rows:
        return [], []
    grid, notes = _latest_vintage(grid)
    try:
        series, more = _series(grid)
    except CellError as error:
        raise grid.sheet.fault(grid.rows[error.position], str(error)) from None
    return series, notes + more


def _series(grid: Grid) -> tuple[list[Dated], list[str]]:
    columns = list(zip(*(row.cells for row in grid.rows), strict=True))
    keys = [key(name) for name in grid.header]
    days = read_dates(columns[0])
    ids = next((at for at, name in enumerate(keys) if at and _ID.fullmatch(name)), None)
    if ids and _counts_rows(columns[ids]):
        keys[ids], ids = "label", None
    places = [
        at
        for at in range(1, len(keys))
        if at != ids
        and not _NOT_DATA.fullmatch(keys[at])
        and (keys[at] or not all(map(is_missing, columns[at])))
        and not (_INDEX.fullmatch(keys[at]) and len(keys) > 2 and _counts_rows(columns[at]))
    ]
    if ids or "period" in keys:  # beside the value, BLS puts its changes
        places = [at for at in places if keys[at] in ("value", "observation value")] or places
    empty = [at for at in places if all(map(is_missing, columns[at]))]
    places = sorted(set(places) - set(empty))
    text = [at for at in places if _is_text(columns[at]) and not is_known(grid.header[at])]
    for at in text:
        if at < places[-1] and not is_release_day(grid.header[at]):
            _require_same_months(days, columns[at])
    places = [at for at in places if at not in text] or places
    notes = [
        f"The column {quoted(grid.header[at])} of {grid.sheet.name} holds text and is left out."
        for at in text
    ]

    # A comma between columns goes with a decimal point. A semicolon goes with either mark.
    marks = {at: decimal_mark(columns[at]) for at in places}
    shared = set(marks.values()) - {None} or {None if grid.sheet.separator == ";" else "."}
    usual = shared.pop() if len(shared) == 1 else None
    for at in places:
        if not grid.header[at] and (len(places) > 1 or any(grid.header[1:])):
            raise _headless(columns[at])

    def read(name: str, at: int, rows: Sequence[int]) -> Dated:
        own = days[np.asarray(rows)]
        cells = columns[at] if len(rows) == len(days) else [columns[at][row] for row in rows]
        try:
            return Dated(name, own, read_numbers(cells, marks.get(at) or usual))
        except CellError as error:
            fault = grid.sheet.fault(grid.rows[rows[error.position]], str(error))
            return Dated(name, own, np.full(len(own), np.nan), str(fault))

    names = {at: _name(grid, grid.header[at]) for at in sorted(places if ids else places + empty)}
    if ids:
        return [read(*own) for own in _by_id(names, columns[ids])], notes
    every_row = list(range(len(days)))
    return [read(name, at, every_row) for at, name in names.items()], notes


def _require_same_months(days: Days, cells: Sequence[str]) -> None:
    """Tables pasted side by side each have their own dates, and only the first's are read."""
    dated = [at for at, cell in enumerate(cells) if is_date(cell)]
    if 2 * len(dated) <= sum(map(bool, cells)):
        return
    months = read_dates([cells[at] for at in dated]).astype("M8[M]")
    for at in np.array(dated)[months != days[dated].astype("M8[M]")]:
        raise CellError(
            at,
            f"the row is dated both {days[at]} and {quoted(cells[at])}. "
            "Keep one column of dates, or give each table a sheet or file of its own.",
        )


def _headless(cells: Sequence[str]) -> CellError:
    position = next(at for at, cell in enumerate(cells) if not is_missing(cell))
    return CellError(
        position,
        f"{quoted(cells[position])} stands in a column without a name. Name the column, "
        "or, if a comma split a number in two, write it with a decimal point.",
    )


def _counts_rows(cells: Sequence[str]) -> bool:
    """Row numbers, as pandas and R save them, even after rows were filtered or reversed."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    steps = np.diff([int(cell) for cell in cells])
    return bool((steps > 0).all() or (steps < 0).all())


def _is_text(cells: Sequence[str]) -> bool:
    """Mostly words. A few words among numbers are mistakes, which must be reported."""
    sample = list(filter(None, cells))
    sample = [cell for cell in sample[:: len(sample) // 10 + 1] if not is_missing(cell)]
    return 2 * sum(map(is_number, sample)) < len(sample)


def _name(grid: Grid, heading: str) -> str:
    heading = " ".join(heading.split()) or UNNAMED
    if is_generic(heading):
        titles = "\n".join(" ".join(row.cells) for row in grid.titles)
        if named := re.search(r"series id:? +(\w+)", titles, re.IGNORECASE):
            heading = named[1]
    # As in "UNRATE (%)". Other additions, such as "(change)", make it another series.
    plain = re.sub(r"[ ,]*[(\[]?(%|percent)[)\]]?$", "", heading, flags=re.IGNORECASE)
    return fred_id(plain if is_known(plain) else heading)


def _by_id(headings: dict[int, str], ids: Sequence[str]) -> Iterator[tuple[str, int, list[int]]]:
    """Each series' name, column and rows, where a column says whose value each row holds."""
    rows = defaultdict(list)
    for position, name in enumerate(ids):
        if not name:
            raise CellError(position, "the series is not named. Fill in its name.")
        rows[fred_id(name)].append(position)
    for name, own in rows.items():
        for at, heading in headings.items():
            if len(rows) == 1 and (is_known(heading) or len(headings) > 1):
                yield heading, at, own
            else:
                yield (name if len(headings) == 1 else f"{name} {heading}"), at, own


def _latest_vintage(grid: Grid) -> tuple[Grid, list[str]]:
    """ALFRED gives each vintage a column, such as UNRATE_20240105, or each revision a row."""
    note = f"Of the vintages in {grid.sheet.name}, the latest is used."
    keys = [key(name) for name in grid.header]
    vintages = [
        (x[2], x[1], at) for at, name in enumerate(grid.header) if (x := _VINTAGE.fullmatch(name))
    ]
    if vintages:
        own: dict[str, list[int]] = defaultdict(list)
        for _, name, at in sorted(vintages, reverse=True):
            own[name].append(at)
        others = sorted(set(range(len(keys))) - {at for *_, at in vintages})
        # A download of "new and revised only" leaves unchanged values empty.
        rows = [
            Row(
                number,
                [cells[at] for at in others]
                + [
                    next((cells[at] for at in x if not is_missing(cells[at])), "")
                    for x in own.values()
                ],
            )
            for number, cells in grid.rows
        ]
        header = [grid.header[at] for at in others] + list(own)
        return replace(grid, header=header, rows=rows), [note] * (len(vintages) > len(own))
    start = next((at for at, name in enumerate(keys) if name.startswith("realtime start")), None)
    if start is None or len({row.cells[start] for row in grid.rows}) == 1:
        return grid, []
    try:
        published = read_dates([row.cells[start] for row in grid.rows])
    except CellError as error:
        raise grid.sheet.fault(grid.rows[error.position], str(error)) from None
    identity = [0, *(at for at, name in enumerate(keys) if _ID.fullmatch(name))]
    labels = [tuple(row.cells[at] for at in identity) for row in grid.rows]
    latest = {labels[at]: published[at] for at in np.argsort(published)}
    rows = [row for at, row in enumerate(grid.rows) if published[at] == latest[labels[at]]]
    return replace(grid, rows=rows), [note] * (len(rows) < len(grid.rows))
