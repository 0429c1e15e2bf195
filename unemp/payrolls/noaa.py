"""Reads NOAA's Storm Events details files and its list of billion-dollar disasters."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from unemp.errors import DataError
from unemp.payrolls.tables import database, open_rows, parse_dates, refuse_rows

HEADERS = {
    "event": ("eventid", "name"),
    "begin_month": ("beginyearmonth",),
    "begin_day": ("beginday",),
    "end_month": ("endyearmonth",),
    "end_day": ("endday",),
    "injuries": ("injuriesdirect",),
    "damage": ("damageproperty",),
    "begin_date": ("begindate",),
    "end_date": ("enddate",),
    "deaths": ("deaths",),
    "cost": ("costunadjustedmusd", "unadjustedcost"),
    "published": ("published",),
}
STORM_EVENTS = {"event", "begin_month", "begin_day", "end_month", "end_day", "injuries", "damage"}
DISASTERS = {"event", "begin_date", "end_date", "deaths", "cost"}
MOST_ROWS = 2_000_000  # in one file; a year has about 70,000
PUBLICATION_DAYS = 75  # after the end of an event's month
DOLLARS = {"": 1, "H": 1e2, "K": 1e3, "M": 1e6, "B": 1e9}


def read_weather(paths: Iterable[str]) -> pd.DataFrame:
    """One row an event: kind, begin, end, published, casualties, and damage in dollars."""
    files = [file for path in paths for file in _files(Path(path).expanduser())]
    events = pd.concat([_read(file) for file in dict.fromkeys(files)], ignore_index=True)
    key = ["kind", "event", "begin"]  # two disasters may share a name
    twice = events[events.duplicated(key, keep=False)]
    if len(twice):
        first, second = twice.sort_values([*key, "file", "row"]).iloc[:2].itertuples()
        raise DataError(
            f"One event is in {first.file!s}, data row {first.row!s}, and again in "
            f"{second.file!s}, data row {second.row!s}. Keep one."
        )
    return events.drop(columns=["event", "file", "row"])


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted([*path.glob("*.csv"), *path.glob("*.csv.gz")])
    if not files:
        raise DataError(f"The folder {path} has no .csv or .csv.gz file of weather. Add one.")
    return files


def _read(path: Path) -> pd.DataFrame:
    with database(path) as connection:
        found = open_rows(connection, path, HEADERS)
        if not (found >= STORM_EVENTS or found >= DISASTERS):
            raise DataError(
                f"{path.name} lacks columns of both a Storm Events details file and NOAA's "
                "disaster list. Give the file as NOAA publishes it."
            )
        text = connection.sql(f"SELECT * FROM file LIMIT {MOST_ROWS + 1}").df().astype(str)
    if len(text) > MOST_ROWS:
        raise DataError(f"{path.name} has over {MOST_ROWS:,} rows. Give one file a year.")
    text = text.set_axis(text.index + 1).dropna(how="all")
    if text.empty:
        raise DataError(f"{path.name} holds no events. Check the file.")
    events = _storms(text, path) if found >= STORM_EVENTS else _disasters(text, path)
    if "published" in found:
        events["published"] = parse_dates(text["published"], path)
    else:
        month_end = events["end"] + pd.offsets.MonthEnd(0)
        events["published"] = month_end + pd.Timedelta(days=PUBLICATION_DAYS)
    in_order = (events["begin"] <= events["end"]) & (events["begin"] <= events["published"])
    refuse_rows(path, events.index[~in_order], "dates that are out of order")
    amounts = events[["casualties", "damage"]]
    plausible = ((amounts >= 0) & (amounts < [1e6, 1e13])).all(axis=1)
    refuse_rows(path, events.index[~plausible], "an unreadable or impossible toll or cost")
    refuse_rows(path, text.index[text["event"].isna()], "an event without a name or id")
    return events.assign(event=text["event"], file=path.name, row=text.index)


def _storms(text: pd.DataFrame, path: Path) -> pd.DataFrame:
    amount = text["damage"].fillna("0").str.upper().str.extract(r"^(\d*\.?\d*)([HKMB]?)$")
    return pd.DataFrame(
        {
            "kind": "storms",
            "begin": parse_dates(text["begin_month"] + text["begin_day"].str.zfill(2), path),
            "end": parse_dates(text["end_month"] + text["end_day"].str.zfill(2), path),
            "casualties": _numbers(text["injuries"]),
            "damage": _numbers(amount[0].replace("", "0")) * amount[1].map(DOLLARS),
        }
    )


def _disasters(text: pd.DataFrame, path: Path) -> pd.DataFrame:
    days = parse_dates(pd.concat([text["begin_date"], text["end_date"]]), path)
    begin, end = np.split(days, 2)
    return pd.DataFrame(
        {
            "kind": "disasters",
            "begin": begin,
            "end": end,
            "casualties": _numbers(text["deaths"]),
            "damage": 1e6 * _numbers(text["cost"].replace("TBD", "0")),  # not yet costed
        }
    )


def _numbers(text: "pd.Series[str]") -> "pd.Series[float]":
    ungrouped = text.fillna("0").str.replace(r"(?<=\d),(?=\d{3}\b)", "", regex=True)
    return pd.to_numeric(ungrouped, errors="coerce")
