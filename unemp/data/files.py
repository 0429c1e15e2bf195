"""Files and folders as sources."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from unemp.data import inputs
from unemp.data.catalogue import DEFAULT_PULL, fred_id, is_known
from unemp.data.columns import Dated, is_generic, read_columns
from unemp.data.frequency import FrequencyError, on_calendar
from unemp.data.history import NATIONAL_RATE
from unemp.data.layouts import blocks, find_grid
from unemp.data.sample import read_sample
from unemp.data.sheets import MOST_CELLS, NOT_UTF8, read_sheets, too_large
from unemp.data.table import Column, Table, table_of
from unemp.errors import DataError

SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".xlsx", ".xlsm", ".xls", ".ods", ".zip", ".gz")
MOST_SERIES = 20_000
_MAY_BE_NATIONAL = re.compile(
    r"unemp|unrate|jobless|arbeitslos|ch.mage|desempleo|^(u.?3|ur?|y|total|all)$"
    r"|^(u\.?s\.?a?\.?|united states|national)\b",
    re.IGNORECASE,
)


def read_path(path: Path, series: str | None = None, *, panel: bool = False) -> Table:
    """Every series of a file, or of a folder's files.

    `series` is the one that must be readable, and names one that has no name. For a `panel`,
    any may be unreadable.
    """
    path = path.expanduser()
    try:
        stored = [x for x in (path, path / "inputs") if (x / inputs.ABOUT).is_file()]
        if stored:
            return _stored_run(stored[0])
        if not path.exists():
            raise DataError(
                f"There is no such file or folder as {path}. "
                "A source is fred, bls, sample, or the path of a file or folder."
            )
        files = _data_files(path) if path.is_dir() else [path]
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}. Check the path.") from None

    found: list[Dated] = []
    notes: list[str] = []
    for file in files:
        own, own_notes = _read_file(file, may_be_prose=len(files) > 1 and file.suffix == ".txt")
        stem = re.sub(r" ?\(\d+\)$", "", file.stem)  # as a browser numbers its downloads
        found += _named(own, stem) if len(files) > 1 or is_known(stem) else own
        notes += own_notes
    name = path.resolve().name if path.is_dir() else path.name
    columns, left_out, more = _columns(name, found, series or NATIONAL_RATE, panel)
    renamed = {
        heading: better
        for heading, column in columns.items()
        if len(columns) == 1 or (_same(heading, series) and NATIONAL_RATE not in columns)
        if (better := _better_name(heading, column, series)) != heading
    }
    notes += [f"The series headed {x} in {name} is taken to be {y}." for x, y in renamed.items()]
    table = table_of({renamed.get(x, x): column for x, column in columns.items()}, name)
    return replace(table, notes=(*notes, *more), left_out=left_out, renamed=renamed)


def _same(name: str, other: str | None) -> bool:
    return other is not None and name.casefold() == other.casefold()


def _named(found: list[Dated], name: str) -> list[Dated]:
    """A lone series headed "Value" or the like takes the name of its file or sheet."""
    if len(found) == 1 and is_generic(found[0].name):
        return [replace(found[0], name=fred_id(name))]
    return found


def _data_files(folder: Path) -> list[Path]:
    files = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and not path.name.lower().startswith((".", "~$", "readme"))  # ~$ is Excel's lock
    ]
    if not files:
        raise DataError(f"The folder {folder} holds no CSV, Excel or JSON file. Check the path.")
    return files


def _read_file(path: Path, *, may_be_prose: bool) -> tuple[list[Dated], list[str]]:
    sheets = [sheet for sheet in read_sheets(path) if sheet.rows]
    by_sheet: dict[str, list[Dated]] = defaultdict(list)
    notes = []
    for sheet in (block for whole in sheets for block in blocks(whole)):
        if len(sheets) > 1 and sheet.name.lower().endswith("readme"):
            continue
        grid = find_grid(sheet)
        own, own_notes = read_columns(grid) if grid else ([], [])
        notes += own_notes if own else [f"{sheet.name} holds no dated values and is left out."]
        if own:
            by_sheet[sheet.name.rpartition(", sheet ")[2]] += own
    if len(by_sheet) > 1:
        by_sheet = {title: _named(own, title) for title, own in by_sheet.items()}
    found = [series for own in by_sheet.values() for series in own]
    if may_be_prose or any(x.fault or np.isfinite(x.values).any() for x in found):
        return found, notes
    if any(row.garbled for sheet in sheets for row in sheet.rows):
        raise DataError(f"{path.name} {NOT_UTF8}")
    raise _no_rows(path.name)


def _no_rows(name: str) -> DataError:
    return DataError(
        f"{name} has no rows with a date and a value. It needs a header, such as "
        "observation_date,UNRATE, and under it rows such as 2024-01-01,3.7."
    )


def _columns(
    source: str, found: list[Dated], wanted: str, panel: bool
) -> tuple[dict[str, Column], dict[str, str], list[str]]:
    """The usable series, why each other is not, and notes that say so."""
    columns, left_out, unreadable = {}, {}, []
    notes: list[str] = []
    for name, parts in _by_name(source, found).items():
        try:
            columns[name] = _joined(source, parts, notes)
        except FrequencyError as error:
            left_out[name] = f"In {source}, {error}. Give monthly data."
            notes.append(f"In {source}, {error}, so it is left out.")
        except DataError as error:
            left_out[name] = str(error)
            notes.append(f"{name} is left out. {error}")
            unreadable.append(name)
    # What a forecast might use, or might be of, must be mended rather than done without.
    chosen = any(_same(name, wanted) for name in columns)
    for name in sorted(left_out, key=lambda name: not _same(name, wanted)):
        needed = name in unreadable and (name in DEFAULT_PULL or not chosen)
        if not columns or (not panel and (needed or _same(name, wanted))):
            raise DataError(left_out[name])
    return columns, left_out, notes


def _joined(source: str, parts: list[Dated], notes: list[str]) -> Column:
    """A series that is listed in several places, less a table of its annual means or the like."""
    name = parts[0].name
    if fault := next((part.fault for part in parts if part.fault), None):
        raise DataError(fault)
    if len(parts) > 1 and 0 < len(kept := list(filter(_has_usable_spacing, parts))) < len(parts):
        notes.append(f"In {source}, a table of {name} that is not monthly is left out.")
        parts = kept
    days = np.concatenate([part.days for part in parts])
    values = np.concatenate([part.values for part in parts])
    if np.isnan(values).all():
        raise FrequencyError(f"{name} has no value")
    try:
        return on_calendar(name, days, values)
    except FrequencyError:
        raise
    except DataError as error:
        raise DataError(f"In {source}, {error}") from None


def _has_usable_spacing(part: Dated) -> bool:
    try:
        on_calendar(part.name, part.days, np.where(np.isnan(part.values), np.nan, 0))
    except FrequencyError:
        return False
    return True


def _by_name(source: str, found: list[Dated]) -> dict[str, list[Dated]]:
    if not found:
        raise _no_rows(source)
    parts = defaultdict(list)
    for part in found:
        parts[part.name].append(part)
    if len(parts) > MOST_SERIES:
        raise too_large(source, f"{MOST_SERIES:,} series")
    days = np.concatenate([[part.days.min(), part.days.max()] for part in found])
    if np.ptp(days.astype("M8[M]")).astype(int) * len(parts) > MOST_CELLS:
        raise too_large(source, f"{MOST_CELLS:,} cells (it runs from {days.min()} to {days.max()})")
    return parts


def _better_name(heading: str, column: Column, wanted: str | None) -> str:
    """The name of a file's only or chosen series. National rules must not judge a county."""
    if is_known(heading):
        return heading
    if wanted and is_generic(heading) and not _same(heading, wanted):
        return wanted
    vague = is_generic(heading) or wanted == NATIONAL_RATE or _MAY_BE_NATIONAL.search(heading)
    return NATIONAL_RATE if vague and _is_national(column) else heading


def _is_national(column: Column) -> bool:
    """Whether the values are the US rate's, but for revisions.

    Over any 36 months since 1976, no state's mean distance from it is under 0.08.
    """
    if not isinstance(column.index, pd.PeriodIndex):
        return False
    national = read_sample().monthly[NATIONAL_RATE]
    gaps = (column - national).abs().dropna()
    return len(gaps) >= 36 and bool(gaps.mean() < 0.06)


def _stored_run(folder: Path) -> Table:
    history = inputs.read_folder(folder)
    return Table(
        history.monthly,
        history.weekly,
        sources=history.sources,
        notes=history.notes,
        notices=history.notices,
        sample=history.sample,
        series=history.series,
        as_of=history.as_of,
    )
