"""Files and folders as sources."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from unemp.data import inputs
from unemp.data.catalogue import fred_id, is_known
from unemp.data.columns import Dated, is_generic, read_columns
from unemp.data.frequency import FrequencyError, on_calendar
from unemp.data.history import NATIONAL_RATE
from unemp.data.layouts import find_grid
from unemp.data.sample import read_sample
from unemp.data.sheets import MOST_CELLS, read_sheets, too_large
from unemp.data.table import Column, Table, table_of
from unemp.errors import DataError

SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".xlsx", ".xlsm", ".xls", ".ods", ".zip", ".gz")
MOST_SERIES = 20_000


def read_path(path: Path, series: str | None = None) -> Table:
    """Every series of a file, or of a folder's files. `series` names one that has no name."""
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
        own, own_notes = _read_file(file)
        if len(own) == 1 and is_generic(own[0].name) and (len(files) > 1 or is_known(file.stem)):
            own = [replace(own[0], name=fred_id(file.stem))]
        found += own
        notes += own_notes
    name = path.resolve().name if path.is_dir() else path.name
    columns, left_out = _columns(name, found, series)
    if len(columns) == 1:
        [(heading, column)] = columns.items()
        if (better := _better_name(heading, column, series)) != heading:
            columns = {better: column}
            notes.append(f"The series headed {heading} in {name} is taken to be {better}.")
    return replace(table_of(columns, name), notes=(*notes, *left_out))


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


def _read_file(path: Path) -> tuple[list[Dated], list[str]]:
    sheets = [sheet for sheet in read_sheets(path) if sheet.rows]
    found, notes = [], []
    for sheet in sheets:
        if len(sheets) > 1 and sheet.name.lower().endswith("readme"):
            continue
        grid = find_grid(sheet)
        own, own_notes = read_columns(grid) if grid else ([], [])
        found += own
        notes += own_notes if own else [f"{sheet.name} holds no dated values and is left out."]
    if not any(np.isfinite(series.values).any() for series in found):
        raise DataError(
            f"{path.name} has no rows with a date and a value. It needs a header, such as "
            "observation_date,UNRATE, and under it rows such as 2024-01-01,3.7."
        )
    return found, notes


def _columns(
    source: str, found: list[Dated], wanted: str | None
) -> tuple[dict[str, Column], list[str]]:
    """A series listed in several places is joined. One of another frequency is left out."""
    parts = defaultdict(list)
    for part in found:
        parts[part.name].append(part)
    if len(parts) > MOST_SERIES:
        raise too_large(source, f"{MOST_SERIES:,} series")
    days = np.concatenate([[part.days.min(), part.days.max()] for part in found])
    if np.ptp(days.astype("M8[M]")).astype(int) * len(parts) > MOST_CELLS:
        raise too_large(source, f"{MOST_CELLS:,} cells (it runs from {days.min()} to {days.max()})")
    columns, refused = {}, {}
    for name, own in parts.items():
        days = np.concatenate([part.days for part in own])
        try:
            columns[name] = on_calendar(name, days, np.concatenate([part.values for part in own]))
        except FrequencyError as error:
            refused[name] = f"In {source}, {error}"
        except DataError as error:
            raise DataError(f"In {source}, {error}") from None
    columns = {name: column for name, column in columns.items() if len(column)}
    for name, fault in refused.items():
        if not columns or name == (wanted or NATIONAL_RATE):
            raise DataError(f"{fault}. Give monthly data.")
    return columns, [f"{fault}, so it is left out." for fault in refused.values()]


def _better_name(heading: str, column: Column, wanted: str | None) -> str:
    """The name of a file's only series. The national rules must not be applied to a county."""
    if is_known(heading) or (wanted and wanted.casefold() == heading.casefold()):
        return heading
    if wanted and is_generic(heading):
        return wanted
    vague = is_generic(heading) or re.search(r"unemp|jobless|^u.?3$", heading, re.IGNORECASE)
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
