"""From a file's bytes to rows of text, whatever program saved it."""

import csv
import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from unemp.data.dates import is_date
from unemp.errors import DataError

MOST_BYTES = 50_000_000
MOST_UNPACKED_BYTES = 8 * MOST_BYTES  # of a workbook, whose XML is wordy
MOST_CELLS = 10_000_000
MOST_ROWS = 2_000_000
SEPARATORS = "\t;|, "  # where two fit equally well, the earlier is the likelier
NOT_UTF8 = 'is not UTF-8 text. Save the file as "CSV UTF-8" or as a workbook.'


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def garbled(self) -> bool:
        return any("\N{REPLACEMENT CHARACTER}" in cell for cell in self.cells)


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str  # for messages
    rows: list[Row]  # without the empty ones
    unit: str = "line"
    separator: str | None = None

    def fault(self, row: Row, what: str) -> DataError:
        if row.garbled:
            what = f"it {NOT_UTF8}"
        return DataError(f"{self.name}, {self.unit} {row.number}: {what}")


def read_sheets(path: Path) -> list[Sheet]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            return _sheets(path.name, file.read(MOST_BYTES + 1))
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or "it is damaged"
        raise DataError(f"{path} cannot be read: {cause}. Check it, or save it again.") from None


def _sheets(name: str, content: bytes, *, packed: bool = False) -> list[Sheet]:
    if len(content) > MOST_BYTES:
        raise too_large(name, f"{MOST_BYTES // 10**6} MB")
    if content.startswith(b"PK\x03\x04") and not packed:
        return _zipped(name, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):  # Excel before 2007
        return _workbook(name, content)
    text = content.decode("utf-8-sig", errors="replace")
    start = text.lstrip()[:100].lower()
    if not start:
        raise DataError(f"{name} is empty. Download or save it again.")
    if "\0" in text:
        raise DataError(f"{name} {NOT_UTF8}")
    if start.startswith(("<!doctype", "<html", "<?xml")):
        raise DataError(f"{name} is a web page or XML, not a table. Download the data as CSV.")
    if re.match(r"\{|\[\s*([][{]|$)", start):
        return [_json(name, text)]
    return [_split_again(_delimited(name, text))]


def _split_again(sheet: Sheet) -> Sheet:
    """A spreadsheet that expects another separator puts each whole line into its first column."""
    if any(any(row.cells[1:]) for row in sheet.rows):
        return sheet
    lines = {row.number: " ".join(row.cells[0].splitlines()) for row in sheet.rows}
    opening = [line[:2000] for line in islice(lines.values(), 250)]
    if all(2 * _dated_lines(opening, separator) <= len(opening) for separator in ",;\t"):
        return sheet  # prose
    text = "\n".join(lines.get(number + 1, "") for number in range(max(lines, default=0)))
    return replace(_delimited(sheet.name, text), unit=sheet.unit)


def too_large(name: str, limit: str) -> DataError:
    return DataError(f"{name} exceeds the limit of {limit}. Keep only the series that you need.")


def _rows(numbered: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    rows = (Row(number, list(map(str.strip, cells))) for number, cells in numbered)
    return [row for row in rows if any(row.cells)]


def _delimited(name: str, text: str) -> Sheet:
    if max(text.count("\n"), text.count("\r")) > MOST_ROWS:
        raise too_large(name, f"{MOST_ROWS:,} rows")
    lines = io.StringIO(text, newline=None).readlines()
    opening = [line[:2000] for line in islice(filter(str.strip, lines), 250)]
    separator = max(SEPARATORS, key=lambda separator: _dated_lines(opening, separator))
    if text.count(separator) > MOST_CELLS:
        raise too_large(name, f"{MOST_CELLS:,} cells")
    if separator == " ":
        lines = [line.strip() for line in lines]
    elif separator == ",":  # saved again by a spreadsheet that expects semicolons
        lines = [line.rstrip(";\n") + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    numbered, line = [], 1
    try:
        for cells in reader:
            # A cell may hold a line break, but a stray quote must not swallow rows of data.
            swallowed = lines[line : min(reader.line_num, line + 5)]
            if any(is_date(x.partition(separator)[0].strip()) for x in swallowed):
                raise csv.Error
            numbered.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise DataError(f"{name}, line {line}: a cell has no end. Check its quotes.") from None
    return Sheet(name, _rows(numbered), separator=separator)


def _dated_lines(lines: list[str], separator: str) -> int:
    """How many lines the separator splits so that a date or a year stands alone."""
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
    if separator == " ":  # dates hold spaces too, so it must leave no other separator over
        rows = (row for row in rows if not set("".join(row)) & set(",;|\t"))
    return sum(len(row) > 1 and any(is_date(x.strip(), bare=True) for x in row) for row in rows)


def _zipped(name: str, content: bytes) -> list[Sheet]:
    """A workbook, or the tables that FRED and ALFRED pack with a README."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [x for x in archive.infolist() if not x.filename.startswith("__MACOSX")]
        tables = [member for member in members if _is_table(member.filename.lower())]
        limit = MOST_BYTES if tables else MOST_UNPACKED_BYTES
        if sum(member.file_size for member in members) > limit:
            raise too_large(name, f"{limit // 10**6} MB unpacked")
        if not tables:
            return _workbook(name, content)
        try:
            contents = {f"{name}/{table.filename}": archive.read(table) for table in tables}
        except RuntimeError:  # a password, or a rare kind of compression
            raise DataError(f"{name} cannot be unpacked here. Unpack it first.") from None
    return [sheet for x, packed in contents.items() for sheet in _sheets(x, packed, packed=True)]


def _is_table(filename: str) -> bool:
    return filename.endswith((".csv", ".txt")) and "readme" not in filename


def _workbook(name: str, content: bytes) -> list[Sheet]:
    from unemp.data.workbook import worksheets  # only workbooks pay for importing calamine

    sheets, cells = [], 0
    for sheet in worksheets(name, content):
        cells += (sheet.total_height + 1) * (sheet.total_width + 1)
        if cells > MOST_CELLS:
            raise too_large(name, f"{MOST_CELLS:,} cells")
        grid = sheet.to_python(skip_empty_area=False)
        rows = _rows(enumerate(([_text(cell) for cell in row] for row in grid), 1))
        sheets.append(_split_again(Sheet(f"{name}, sheet {sheet.name}", rows, unit="row")))
    return sheets


def _text(cell: object) -> str:
    if cell is None:
        return ""
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _json(name: str, text: str) -> Sheet:
    try:
        document = json.loads(text)
        records = _records(document)
        header = list(records[0])
        cells = [header, *([_text(record.get(key)) for key in header] for record in records)]
    except json.JSONDecodeError as error:
        raise DataError(
            f"{name}, line {error.lineno}: the JSON is broken or cut short. Download it again."
        ) from None
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        raise DataError(
            f"{name} holds no observations as FRED's or BLS's API gives them. Download it again."
        ) from None
    count = document.get("count") if isinstance(document, dict) else None
    if isinstance(count, int) and count > len(records):
        raise DataError(
            f"{name} is one page, with {len(records)} of {count} observations. "
            "Download it again without `limit` and `offset`."
        )
    return Sheet(name, _rows(enumerate(cells)), unit="observation")


def _records(document: Any) -> list[dict[str, Any]]:
    if isinstance(document, list):
        return document
    if "observations" in document:
        return list(document["observations"])
    return [
        {"series id": series["seriesID"]} | {x: point[x] for x in ("year", "period", "value")}
        for series in document["Results"]["series"]
        for point in series["data"]
    ]
