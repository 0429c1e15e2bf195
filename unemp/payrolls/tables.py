"""Large CSV and Parquet files, read through DuckDB. Its errors quote rows, so none is passed on."""

import csv
import glob
import gzip
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd

from unemp.data.dates import CellError, read_dates
from unemp.data.publication import Days
from unemp.data.table import listed
from unemp.errors import DataError

Connection = duckdb.DuckDBPyConnection
# A column's name in SQL, and the headers that it may have, in lower case and letters only.
Headers = Mapping[str, Sequence[str]]

MOST_TITLE_LINES = 30
MOST_HEADER_CHARACTERS = 100_000


@contextmanager
def database(path: Path) -> Iterator[Connection]:
    """A database for reading `path`. It fetches nothing, and what it spills to disk is removed."""
    with TemporaryDirectory(prefix="unemp-") as spill:
        config: dict[str, str | bool | int | float | list[str]] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "memory_limit": "1200MB",
            "threads": 2,
            "temp_directory": spill,
        }
        try:
            with duckdb.connect(config=config) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield connection
        except (OSError, EOFError, csv.Error) as error:
            cause = getattr(error, "strerror", None) or "it is damaged"
            raise DataError(f"{path} cannot be read: {cause}. Check the file.") from None
        except duckdb.Error as error:
            line = re.search(r"Error on Line: (\d+)", str(error))
            where = f" at line {line[1]}" if line else f" ({type(error).__name__})"
            raise DataError(
                f"{path.name} cannot be read{where}. "
                "It must be Parquet, or UTF-8 CSV with one kind of line end and as many fields in "
                "each row as in its header."
            ) from None


def open_rows(connection: Connection, path: Path, headers: Headers) -> set[str]:
    """Make the view `file`, with each of `headers` as trimmed text or NULL. Return those found."""
    literal = glob.escape(str(path.expanduser().resolve()))
    with path.expanduser().open("rb") as file:
        parquet = file.read(4) == b"PAR1"
    if parquet:
        rows = connection.read_parquet(literal, hive_partitioning=False)
        names = rows.columns
    else:
        skip, delimiter, names = _find_header(path.expanduser(), headers)
        rows = connection.read_csv(
            literal,
            auto_detect=False,
            hive_partitioning=False,
            header=True,
            skiprows=skip,
            sep=delimiter,
            quotechar='"',
            escapechar='"',
            columns={f"c{place}": "VARCHAR" for place in range(len(names))},
        )
    # Columns are picked by position, so that no text of the user's enters a query.
    places = _places(names, headers)
    if twice := [name for name, own in places.items() if len(own) > 1]:
        raise DataError(f"{path.name} has more than one column for {listed(twice)}. Keep one.")
    columns = [
        f"nullif(trim(#{own[0] + 1}::VARCHAR), '') AS {name}" if own else f"NULL::VARCHAR AS {name}"
        for name, own in places.items()
    ]
    rows.project(", ".join(columns)).create_view("file")
    return {name for name, own in places.items() if own}


def refuse_rows(path: Path, rows: Iterable[int], fault: str) -> None:
    if named := [str(row) for row in rows]:
        raise DataError(f"{path.name} has {fault} in data row {listed(named)}. Correct the file.")


def parse_dates(texts: "pd.Series[str]", path: Path) -> Days:
    """The dates in a column whose index is the row number."""
    try:
        return read_dates(texts.fillna("").tolist())
    except CellError as error:
        raise DataError(
            f"{path.name} has a date that is unreadable or ambiguous in data row "
            f"{texts.index[error.position]}. Write it as YYYY-MM-DD."
        ) from None


def _places(names: Sequence[str], headers: Headers) -> dict[str, list[int]]:
    plain = [re.sub("[^a-z]", "", name.lower()) for name in names]
    return {
        column: [place for place, name in enumerate(plain) if name in spellings]
        for column, spellings in headers.items()
    }


def _find_header(path: Path, headers: Headers) -> tuple[int, str, list[str]]:
    """The lines to skip, the delimiter and the fields that name the most of `headers`."""
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        lines = list(
            islice(iter(lambda: file.readline(MOST_HEADER_CHARACTERS), ""), MOST_TITLE_LINES)
        )
    candidates = [
        (skip, delimiter, next(csv.reader([line], delimiter=delimiter)) or [""])
        for skip, line in enumerate(lines or [""])
        for delimiter in ",;\t|"
    ]
    return max(candidates, key=lambda found: sum(map(bool, _places(found[2], headers).values())))
