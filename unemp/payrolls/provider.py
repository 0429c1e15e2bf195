"""A payroll provider's head counts, as monthly growth free of the clients it won and lost.

Only sums over employers leave this module. Messages name rows by number, never by content.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from unemp.data.table import listed
from unemp.errors import DataError
from unemp.payrolls.tables import Connection, database, open_rows, parse_dates, refuse_rows

HEADERS = {
    "month": ("month", "date", "period", "observationdate"),
    "employer": ("employer", "employerid", "client", "clientid"),
    "heads": ("headcount", "headcounts", "employees", "employment"),
    "size": ("size", "sizeclass"),
    "sector": ("sector", "industry"),
    "tenure": ("tenure",),
    "job_type": ("jobtype",),
}
REQUIRED = {"month": "month", "employer": "employer", "heads": "head_count"}
SEGMENTS = ("size", "sector", "tenure", "job_type")
MOST_ROWS = 200_000_000
MOST_DATES = 50_000
MOST_SEGMENTS = 12  # of each kind
# An employer whose head count changes so many times over in a month, and by so many, is left out.
OUTLIER_RATIO, OUTLIER_HEADS = 20, 1000


def read_provider(path: Path) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Growth in percent by month, in all and by segment, and what the checks noticed."""
    with database(path) as connection:
        found = open_rows(connection, path, HEADERS)
        if absent := [header for name, header in REQUIRED.items() if name not in found]:
            raise DataError(
                f"{path.name} has no column {listed(absent)}. "
                f"A provider's file needs {listed(REQUIRED.values())}."
            )
        _load(connection, path)
        _check(connection, path)
        _match(connection)
        _sum_up(connection, found)
        segments = [_growth(connection, kind) for kind in SEGMENTS if kind in found]
        table = pd.concat([_growth(connection, "whole"), *segments], axis=1)
        if table.empty:
            raise DataError(f"No employer of {path.name} is in two months in a row. Add months.")
        return table, _notes(connection, path)


def _load(connection: Connection, path: Path) -> None:
    """Make the view `counts`, with texts as hashes, which take a quarter of the memory.

    A count such as 1.234 could mean either, so it is not a number.
    """
    connection.execute(f"""
        CREATE TABLE loaded AS
        SELECT month AS date,
            if(employer IS NULL, NULL, hash(replace(employer, chr(160), ' '))) AS employer,
            CASE WHEN regexp_full_match(heads, '\\d{{1,3}}(,\\d{{3}})+(\\.0+)?')
                    THEN replace(heads, ',', '')::DOUBLE
                WHEN NOT regexp_full_match(heads, '\\d{{1,3}}\\.\\d{{3}}')
                    THEN try_cast(heads AS DOUBLE) END AS heads,
            hash(size, sector) AS class, hash(tenure, job_type) AS job,
            coalesce(month, employer, heads) IS NULL AS blank
        FROM file LIMIT {MOST_ROWS + 1}
    """)
    dates = connection.sql(f"""
        SELECT date, min(rowid) + 1 AS row, count(*) AS n FROM loaded WHERE NOT blank
        GROUP BY date ORDER BY row LIMIT {MOST_DATES}
    """).df()
    if dates.empty:
        raise DataError(f"{path.name} has no rows under its header. Check the file.")
    if len(dates) == MOST_DATES or dates["n"].sum() >= MOST_ROWS:
        raise DataError(
            f"{path.name} has over {MOST_ROWS:,} rows or {MOST_DATES:,} different dates. "
            "Give one row for each employer, month and segment."
        )
    days = parse_dates(dates.set_index("row")["date"].astype(str), path)
    months = pd.DataFrame({"date": dates["date"], "month": days.astype("M8[M]").astype(int)})
    connection.register("months", months)
    connection.execute("""
        CREATE VIEW counts AS SELECT loaded.rowid + 1 AS row, month, loaded.*
        FROM loaded JOIN months USING (date)
    """)


def _rows(connection: Connection, query: str) -> list[int]:
    return [row for (row,) in connection.sql(f"{query} ORDER BY 1 LIMIT 6").fetchall()]


def _check(connection: Connection, path: Path) -> None:
    """Refuse wrong types and duplicates, and make `employers`: one row an employer and month."""
    faults = {
        "employer IS NULL": "no employer",
        "NOT coalesce(heads BETWEEN 0 AND 1e9, false)": "a head count that is not a plain number",
    }
    for condition, fault in faults.items():
        refuse_rows(path, _rows(connection, f"SELECT row FROM counts WHERE {condition}"), fault)
    repeats = """
        SELECT unnest([min(row), max(row)]) FROM counts
        GROUP BY month, employer, job HAVING count(*) > 1
    """
    refuse_rows(path, _rows(connection, repeats), "duplicates of an employer, month and job")
    connection.execute("""
        CREATE TABLE employers AS
        SELECT month, employer, sum(heads) AS heads, min(row) AS row,
            min(class) AS class, min(class) <> max(class) AS mixed
        FROM counts GROUP BY month, employer
    """)
    mixed = _rows(connection, "SELECT row FROM employers WHERE mixed")
    refuse_rows(path, mixed, "an employer with two sizes or sectors in one month, first")


def _match(connection: Connection) -> None:
    """Make `pairs`: the employers that are present in a month and in the one before."""
    connection.execute(f"""
        CREATE TABLE pairs AS
        SELECT month, employer, now.row, earlier_class AS class, now.heads, earlier,
            greatest(now.heads, earlier) > {OUTLIER_RATIO} * least(now.heads, earlier)
                AND abs(now.heads - earlier) > {OUTLIER_HEADS} AS outlier
        FROM employers AS now JOIN (
            SELECT month + 1 AS month, employer, class AS earlier_class, heads AS earlier
            FROM employers
        ) USING (month, employer)
        WHERE now.heads > 0 AND earlier > 0  -- a client that has left often lingers as a zero
    """)


def _sum_up(connection: Connection, found: set[str]) -> None:
    """Make `cells`: the matched employers' head counts in a month and the one before, by segment.

    Size and sector are those of the earlier month, so an employer that outgrows its class takes
    no jobs along. Tenure and job type belong to the worker, and count as they are in each month.
    """
    connection.execute("""
        CREATE TABLE labels AS SELECT DISTINCT size, sector, tenure, job_type FROM file;
        CREATE TABLE cells AS
        SELECT *, 'all' AS whole, NULL::VARCHAR AS tenure, NULL::VARCHAR AS job_type FROM (
            SELECT month, class, sum(heads) AS heads, sum(earlier) AS earlier
            FROM pairs WHERE NOT outlier GROUP BY ALL
        ) JOIN (SELECT DISTINCT size, sector FROM labels) ON class = hash(size, sector)
    """)
    if not found & {"tenure", "job_type"}:
        return
    for column, back in (("heads", 0), ("earlier", 1)):
        connection.execute(f"""
            INSERT INTO cells BY NAME SELECT * EXCLUDE (job) FROM (
                SELECT pairs.month, job, sum(counts.heads) AS {column} FROM counts JOIN pairs
                    ON pairs.month = counts.month + {back} AND pairs.employer = counts.employer
                WHERE NOT outlier GROUP BY ALL
            ) JOIN (SELECT DISTINCT tenure, job_type FROM labels) ON job = hash(tenure, job_type)
        """)


def _growth(connection: Connection, kind: str) -> pd.DataFrame:
    # Segments rank by their first month alone, so that later rows cannot change an earlier choice.
    table = connection.sql(f"""
        WITH sums AS MATERIALIZED (
            SELECT month, rtrim(lower(nfc_normalize({kind})), '.') AS label,
                sum(heads) AS heads, sum(earlier) AS earlier
            FROM cells WHERE {kind} <> '' GROUP BY ALL HAVING sum(heads) > 0 AND sum(earlier) > 0
        ), chosen AS (
            SELECT label FROM sums GROUP BY label
            ORDER BY min(month), arg_min(earlier, month) DESC, label LIMIT {MOST_SEGMENTS}
        )
        SELECT month, label, 100 * ln(heads / earlier) AS growth FROM sums JOIN chosen USING (label)
    """).df()
    wide: pd.DataFrame = table.pivot(index="month", columns="label", values="growth")
    wide.index = pd.PeriodIndex.from_ordinals(wide.index.to_numpy(dtype=int), freq="M")
    prefix = f"provider, {kind} " if kind in SEGMENTS else "provider, "
    return wide.add_prefix(prefix)


def _notes(connection: Connection, path: Path) -> tuple[str, ...]:
    notes = []
    seen = connection.sql("SELECT DISTINCT month FROM employers").fetchnumpy()["month"]
    gaps = np.setdiff1d(np.arange(seen.min(), seen.max()), seen).astype("M8[M]")
    if len(gaps):
        notes.append(f"{path.name} has no rows for {listed(map(str, gaps))}.")
    if outliers := _rows(connection, "SELECT row FROM pairs WHERE outlier"):
        notes.append(
            f"Head counts in {path.name} that changed over {OUTLIER_RATIO}-fold in a month are "
            f"left out, starting with data row {listed(map(str, outliers))}."
        )
    return tuple(notes)
