"""FRED's public CSV downloads, through pandas-datareader."""

import re
from datetime import date

import numpy as np
import pandas as pd
import requests
from pandas_datareader.fred import FredReader

from unemp.data.frequency import FrequencyError, on_calendar
from unemp.data.table import Column
from unemp.data.web import AbsentError, Service, Session
from unemp.errors import DataError, SourceError

# The header's first name has changed before, so any is taken.
_HEADER = re.compile(r'\ufeff?"?[\w ]+"?,"?(\w+)"?')
_ROW = re.compile(r"\d{4}-\d\d-\d\d,(-?\d*\.?\d*(e[-+]?\d+)?)", re.ASCII | re.IGNORECASE)


class _Reader(FredReader):  # type: ignore[misc]
    """The whole history, not the default five years. The session does the retrying."""

    def __init__(self, name: str, service: Service, session: Session) -> None:
        super().__init__(name, date(1776, 1, 1), date(2200, 1, 1), retry_count=0, session=session)
        self.address = f"{service.url}/graph/fredgraph.csv"

    @property
    def url(self) -> str:
        return self.address

    def close(self) -> None:
        """The session is shared, and its owner closes it."""

    def _sanitize_response(self, response: requests.Response) -> str:
        # Left alone, the reader takes an error page or half a line for data.
        text = response.content.decode(errors="replace")
        if column_name(text) not in (self.symbols, "VALUE"):
            raise AbsentError("it sent another series")
        return text


def fetch_series(name: str, service: Service, session: Session) -> Column:
    if not re.fullmatch(r"\w+", name, re.ASCII):
        raise AbsentError("that is not a FRED id")
    try:
        column = _Reader(name, service, session).read()[name]
        days = pd.DatetimeIndex(column.index).to_numpy().astype("M8[D]")
        return on_calendar(name, days, column.to_numpy(dtype=np.float64))
    except FrequencyError:
        raise
    except DataError:
        raise SourceError("it sent two different values for one date") from None
    except (TypeError, ValueError):
        raise SourceError("it sent dates that are invalid or out of order") from None


def column_name(text: str) -> str:
    """The name of the series in a download, once that is seen to be a whole table of values."""
    header, *rows = text.strip().splitlines() or [""]
    named = _HEADER.fullmatch(header)
    if not named:
        page = text.lstrip().startswith("<")
        raise SourceError(f"it sent {'an HTML page' if page else 'something'} instead of CSV data")
    bad = next((line for line, row in enumerate(rows, 2) if not _ROW.fullmatch(row)), None)
    unfinished = bool(rows) and not text.endswith("\n")
    if unfinished and (bad == len(rows) + 1 or _lost_digits(rows)):
        raise SourceError("its answer was cut short")
    if bad:
        raise SourceError(f"line {bad} of its answer is not a date and a number")
    if not any(row[-1].isdigit() for row in rows):
        raise SourceError("it sent no values")
    return named[1].upper()


def _lost_digits(rows: list[str]) -> bool:
    """FRED writes all of a series' values to the same decimals."""
    *earlier, last = (len(row.partition(".")[2]) for row in rows[-13:])
    return len(earlier) > 1 and last < sorted(earlier)[1]
