"""A workbook's cells as its owner sees them."""

import io
import re
from collections.abc import Iterator
from decimal import Decimal
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from unemp.errors import DataError

_BUILT_IN_PERCENTS = {"9", "10"}


def worksheets(name: str, content: bytes) -> Iterator[CalamineSheet]:
    try:
        workbook = CalamineWorkbook.from_filelike(_as_shown(io.BytesIO(content)))
        for title in workbook.sheet_names:
            yield workbook.get_sheet_by_name(title, load_merged_cells=False)
    except (CalamineError, ElementTree.ParseError, RuntimeError):
        raise DataError(
            f"{name} is no workbook, or is damaged, too large or protected by a password. "
            "Save its table as CSV."
        ) from None


def _as_shown(file: io.BytesIO) -> io.BytesIO:
    """calamine gives 0.042 for a cell that shows 4.2%, and nothing for one that shows #REF!.

    It has no option for either, so those cells of an .xlsx are rewritten before it reads them.
    """
    if not is_zipfile(file) or "xl/styles.xml" not in (source := ZipFile(file)).namelist():
        file.seek(0)
        return file
    styles = "|".join(_percent_styles(source.read("xl/styles.xml"))).encode()
    percent = re.compile(
        rb'(<c(?![^<>]* t="[^n])[^<>]* s="(?:%b)"[^<>/]*>(?:<f[^<>]*>(?:[^<>]*</f>)?)?<v>)'
        rb"(-?\d+\.?\d*(?:[eE][-+]?\d{1,3})?)(?=</v>)" % styles
    )
    rewritten = io.BytesIO()
    with ZipFile(rewritten, "w") as target:
        for member in dict.fromkeys(source.namelist()):
            part = source.read(member)
            if member.startswith("xl/worksheets/"):
                part = re.sub(rb'(<c [^<>]*t=)"e"', rb'\1"str"', part)
                part = percent.sub(_in_percent, part) if styles else part
            target.writestr(member, part)
    rewritten.seek(0)
    return rewritten


def _in_percent(cell: re.Match[bytes]) -> bytes:
    # Excel shows 15 digits, and stores 4.2% as 4.2000000000000003E-2.
    return cell[1] + f"{Decimal(cell[2].decode()) * 100:.15g}".encode()


def _percent_styles(styles: bytes) -> list[str]:
    """The positions of the cell styles that multiply by 100. A quoted or escaped % does not."""
    root = ElementTree.fromstring(styles)
    formats = _BUILT_IN_PERCENTS | {
        form.get("numFmtId")
        for form in root.iterfind("{*}numFmts/{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|[\\_*].', "", form.get("formatCode", ""))
    }
    cell_styles = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    return [str(at) for at, style in cell_styles if style.get("numFmtId") in formats]
