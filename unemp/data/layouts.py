"""Finds the table in a sheet, and brings each layout to one: a header, then dated rows."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from unemp.data.catalogue import is_known
from unemp.data.dates import MONTHS, is_date, quoted
from unemp.data.numbers import is_missing, is_number
from unemp.data.sheets import MOST_CELLS, Row, Sheet, too_large

MOST_TITLE_ROWS = 200
_DATE_HEADER = re.compile(
    r"(.* |sas|obs)?date|(reference )?(month|period)|time( period)?|week( end.*)?|year( month)?"
)
# The day on which a figure came out is not the month that it is for.
_RELEASE_HEADER = re.compile(r"realtime|releas|publi|vintage|updat|retriev|download|as of")
# Rows of numbers that are no month's. FRED-MD has one of codes, headed "Transform", and BLS
# numbers its annual and half-year means M13, A01, Q05 and S01 to S03.
_SUMMARY = re.compile(
    r"(grand )?(total|sum|average|avg|mean|median|m(in|ax)(imum)?|count)s?|annual.*|transform|m13"
    r"|.* (m13|13|a01|q05|s0[1-3]|annual.*)"
)
_UNITS = re.compile(r"|(in )?(percent|pct|thousands|units?|number|text).*")


@dataclass(frozen=True, slots=True)
class Grid:
    """Rows as wide as `header`, each with its date in the first cell."""

    sheet: Sheet
    titles: list[Row]  # what stands above the header
    header: list[str]
    rows: list[Row]


def key(cell: str) -> str:
    """A heading without its letter case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", cell.lower()))


def blocks(sheet: Sheet) -> list[Sheet]:
    """BLS puts several series' tables under one another, each after a line "Series Id:"."""
    starts = [at for at, row in enumerate(sheet.rows) if row.cells[0].startswith("Series Id:")]
    edges = [0, *starts[1:], len(sheet.rows)]
    return [replace(sheet, rows=sheet.rows[start:end]) for start, end in pairwise(edges)]


def find_grid(sheet: Sheet) -> Grid | None:
    """The sheet's table, or None if it has none, as a README has not."""
    rows = sheet.rows
    if len(rows) * max((len(row.cells) for row in rows), default=0) > 2 * MOST_CELLS:
        raise too_large(sheet.name, f"{MOST_CELLS:,} cells")
    for at, row in enumerate(rows[:MOST_TITLE_ROWS]):
        keys = [key(cell) for cell in row.cells]
        if sum(name in MONTHS for name in _with_month_names(keys)) >= 3:
            return _year_by_month(_grid(sheet, at, keys.index("year") if "year" in keys else 0))
        has_date = any(name.endswith("date") for name in keys)
        if "year" in keys and {"period", "month"} & set(keys) and not has_date:
            return _year_and_month(_grid(_with_every_year(sheet, at, keys), at, keys.index("year")))
        column = _date_column(rows[:at], row)
        if column is not None:
            return _grid(sheet, _header_above(sheet, at, column), column)
        months_below = sum(key(below.cells[0]) in MONTHS for below in rows[at + 1 : at + 4]) == 3
        across = sum(is_date(cell, bare=months_below) for cell in row.cells[:20])
        if sheet.unit != "column" and across >= (2 if months_below else 4):
            return find_grid(_turned(sheet, at))
    return None


def _with_month_names(keys: list[str]) -> list[str]:
    """Beside a column of years, the headings 1 to 12, or M01 to M12, are months."""
    numbers = [name.lstrip("m0") for name in keys]
    names = {str(number): name for name, number in MONTHS.items()}
    if "year" not in keys or not names.keys() <= set(numbers) or len(keys) > 20:
        return keys
    return [names.get(number, name) for number, name in zip(numbers, keys, strict=True)]


def _with_every_year(sheet: Sheet, header_at: int, keys: list[str]) -> Sheet:
    """People write the year beside its first month only."""
    year_at, month_at = keys.index("year"), keys.index("period" if "period" in keys else "month")
    rows, year = list(sheet.rows), ""
    for at, row in enumerate(rows[header_at + 1 :], header_at + 1):
        year = row.cell(year_at) or year
        if row.cell(month_at) and not row.cell(year_at):
            rows[at] = Row(row.number, [*row.cells[:year_at], year, *row.cells[year_at + 1 :]])
    return replace(sheet, rows=rows)


def _date_column(above: list[Row], row: Row) -> int | None:
    """Where `row` has its date, if it is one of dated values."""
    cells = row.cells[:50] + row.cells[50:][-1:]
    columns = [*range(len(cells) - 1), len(row.cells) - 1]
    dated = [at for at in columns if is_date(row.cells[at])]
    dated.sort(key=lambda at: any(is_release_day(x.cell(at)) for x in above[-1:]))
    headed = [at for at in columns if any(_heads_dates(x.cell(at)) for x in above[-3:])]
    bare = [at for at in headed or [0] if is_date(row.cells[at], bare=True)]
    for column in [at for at in dated if at in headed] + dated + bare:
        if any(is_number(cell) for at, cell in enumerate(row.cells) if at != column):
            return column
    return None


def _heads_dates(cell: str) -> bool:
    return bool(_DATE_HEADER.fullmatch(key(cell))) and not is_release_day(cell)


def is_release_day(heading: str) -> bool:
    return bool(_RELEASE_HEADER.search(key(heading)))


def _header_above(sheet: Sheet, first: int, column: int) -> int:
    """The likeliest of the rows just above the data, which may also hold titles and units.

    Where the data have no header, it is -1.
    """
    rows = sheet.rows
    while first and is_date(rows[first - 1].cell(column), bare=True):
        first -= 1  # earlier dates that have no values

    def likelihood(at: int) -> tuple[bool, ...]:
        names = [cell for place, cell in enumerate(rows[at].cells) if place != column and cell]
        codes = len(set(names)) > 1 and all(re.fullmatch(r"\d{4,}", name) for name in names)
        words = not any(map(is_date, names)) and not all(map(is_number, names))
        return (
            words or ((codes or names == ["0"]) and not rows[at].cell(column)),
            _heads_dates(rows[at].cell(column)),
            any(map(is_known, names)),
            not all(_UNITS.fullmatch(key(name)) for name in names),
        )

    # Nearest first, to win a tie. Series may have numbers for names, as counties do,
    # and pandas heads a series without a name 0.
    best = max(range(first - 1, max(first - 4, -1), -1), key=likelihood, default=-1)
    return best if best >= 0 and any(likelihood(best)[:2]) else -1


def _grid(sheet: Sheet, header_at: int, column: int) -> Grid:
    """The rows under the header, with `column` first. Only rows without data are left out."""
    header = sheet.rows[header_at].cells if header_at >= 0 else []
    body = [row for row in sheet.rows[header_at + 1 :] if row.cells != header]
    dated = [is_date(row.cell(column), bare=True) for row in body]
    first = dated.index(True) if any(dated) else len(body)
    last = len(body) - 1 - dated[::-1].index(True) if any(dated) else -1
    rows = []
    for at, row in enumerate(body):
        label = row.cell(column)
        if dated[at]:
            rows.append(row)
        elif not _SUMMARY.fullmatch(key(label or next(filter(None, row.cells)))) and (
            first < at < last or _holds_data(row, column)
        ):
            raise sheet.fault(
                row,
                f"{quoted(label)} is not a date. Write it as YYYY-MM-DD, or remove the row.",
            )
    width = max([len(header), column + 1, *(len(row.cells) for row in rows)])

    def arranged(cells: list[str]) -> list[str]:
        cells = cells + [""] * (width - len(cells))
        return [cells[column], *cells[:column], *cells[column + 1 :]]

    rows = [Row(row.number, arranged(row.cells)) for row in rows]
    return Grid(sheet, sheet.rows[: max(header_at, 0)], arranged(header), rows)


def _holds_data(row: Row, column: int) -> bool:
    """As a footnote or a row of units does not. A row with the wrong separator does."""
    filled = [cell for cell in row.cells if not is_missing(cell)]
    if len(filled) == 1:
        return is_number(filled[0]) or is_date(re.split(r"[,;|\s]", filled[0])[0])
    label = row.cell(column)
    numbers = [cell for cell in filled if is_number(cell) and (cell != label or len(cell) > 2)]
    if len(label.split()) > 2:  # a comma in a footnote's sentence may set a year apart
        numbers = [cell for cell in numbers if not re.fullmatch(r"\d{4}", cell)]
    return any(not re.fullmatch(r"\d{4}\.", cell) for cell in numbers)


def _turned(sheet: Sheet, header_at: int) -> Sheet:
    """A table whose dates or years run across its top, the other way round."""
    titles = [Row(0, row.cells) for row in sheet.rows[:header_at]]
    rows = [row.cells for row in sheet.rows[header_at:] if any(row.cells[1:])]
    columns = [list(cells) for cells in zip_longest(*rows, fillvalue="")]
    turned = [Row(number, cells) for number, cells in enumerate(columns, 1) if any(cells)]
    return replace(sheet, rows=titles + turned, unit="column")


def _year_by_month(grid: Grid) -> Grid:
    """A row for each year and a column for each month. Annual and half-year means are dropped."""
    keys = _with_month_names([key(name) for name in grid.header])
    rest = [at for at, name in enumerate(keys) if at and name not in MONTHS]
    for at in rest:
        is_mean = re.fullmatch(r"half ?[12]|ann.*|year.*|q[1-4]", keys[at])
        if is_mean or _SUMMARY.fullmatch(keys[at]):
            continue
        if row := next((row for row in grid.rows if is_number(row.cells[at])), None):
            what = f"{quoted(row.cells[at])} stands under {quoted(grid.header[at])}, not a month."
            raise grid.sheet.fault(row, f"{what} Correct the heading, or remove the column.")
    ids = [at for at in rest if keys[at] == "series id"]
    rows = [
        Row(number, [f"{_whole(cells[0])} {name}", cells[at], *(cells[place] for place in ids)])
        for number, cells in grid.rows
        for at, name in enumerate(keys)
        if name in MONTHS
    ]
    return replace(grid, header=["date", "Value", *(keys[at] for at in ids)], rows=rows)


def _year_and_month(grid: Grid) -> Grid:
    """The year in one column, and in another the month: M01, 1 or January."""
    keys = [key(name) for name in grid.header]
    at = keys.index("period" if "period" in keys else "month")
    rows = []
    for number, cells in grid.rows:
        day = cells[at] if is_date(cells[at]) else f"{_whole(cells[0])} {_whole(cells[at])}"
        if "day" in keys:
            day += f" {_whole(cells[keys.index('day')])}"
        if not _SUMMARY.fullmatch(key(day)):
            rows.append(Row(number, [day, *cells[1:]]))
    return replace(grid, rows=rows)


def _whole(number: str) -> str:
    return number.removesuffix(".0")
