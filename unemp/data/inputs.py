"""A History as the files of a stored run, and back again without loss."""

import io
import json
from collections.abc import Mapping
from datetime import date
from pathlib import Path

import pandas as pd

from unemp.data.history import History, no_weeks
from unemp.errors import DataError

FORMAT = 1
ABOUT, MONTHLY, WEEKLY = NAMES = ("inputs.json", "inputs-monthly.csv", "inputs-weekly.csv")
_TEXTS = ("sources", "notes", "notices", "unavailable")


def iso_dates(table: pd.DataFrame) -> pd.Index:
    days = table.index.astype(str)
    return days + "-01" if isinstance(table.index, pd.PeriodIndex) else days


def to_csv(table: pd.DataFrame) -> str:
    """ISO dates, and each value with just the digits that give it back exactly."""
    # A leading apostrophe keeps a spreadsheet from running a series' name as a formula.
    names = [f"'{name}" if name[0] in "=+-@" else name for name in table.columns]
    return table.set_axis(iso_dates(table)).to_csv(
        header=names or True, index_label="observation_date", lineterminator="\n"
    )


def to_files(history: History) -> dict[str, bytes]:
    """The content of each of `NAMES`."""
    about = {
        "format": FORMAT,
        "series": history.series,
        "as_of": history.as_of.isoformat(),
        "excluded": history.excluded and [str(month) for month in history.excluded],
        "sample": history.sample,
        **{name: getattr(history, name) for name in _TEXTS},
        "monthly": list(history.monthly.columns),
        "weekly": list(history.weekly.columns),
        "digest": history.digest(),
    }
    return {
        ABOUT: json.dumps(about, indent=2).encode(),
        MONTHLY: to_csv(history.monthly).encode(),
        WEEKLY: to_csv(history.weekly).encode(),
    }


def from_files(files: Mapping[str, bytes]) -> History:
    try:
        about = json.loads(files[ABOUT])
        if about["format"] != FORMAT:
            raise DataError(
                f"The stored inputs have format {about['format']}, and this unemp reads "
                f"format {FORMAT}. Use the version that the run's manifest names."
            )
        monthly = _read(files[MONTHLY], about["monthly"])
        weekly = _read(files[WEEKLY], about["weekly"])
        excluded = [pd.Period(month, "M") for month in about["excluded"] or ()]
        history = History(
            about["series"],
            monthly.to_period("M"),
            date.fromisoformat(about["as_of"]),
            weekly if about["weekly"] else no_weeks(),
            excluded=(excluded[0], excluded[1]) if excluded else None,
            sample=about["sample"],
            **{name: tuple(about[name]) for name in _TEXTS},
        )
        intact = history.digest() == about["digest"]
    except (KeyError, TypeError, ValueError):
        intact = False
    if not intact:
        raise DataError(
            "The stored inputs are incomplete or were changed. Copy the run's folder again, "
            f"or give {MONTHLY} itself as --source."
        )
    return history


def read_folder(folder: Path) -> History:
    paths = [folder / name for name in NAMES]
    return from_files({path.name: path.read_bytes() for path in paths if path.is_file()})


def _read(content: bytes, names: list[str]) -> pd.DataFrame:
    # As text, because pandas' own parser of numbers may miss the last digit.
    table = pd.read_csv(io.BytesIO(content), index_col=0, dtype=object)
    days = pd.DatetimeIndex(table.index.to_numpy(dtype=str).astype("M8[D]"))
    return pd.DataFrame(table.to_numpy(dtype=float), days, names)
