"""Answers and files that look whole, but are not what they should be."""

import io
import zipfile
from pathlib import Path

import pytest

from tests.data.test_files import CLEAN, read, workbook
from unemp.data import alfred, files, layouts, sheets
from unemp.data.files import read_path
from unemp.errors import DataError, SourceError
from unemp.job.collect import collect, load_vintages, next_report

HEADER = "observation_date,UNRATE\n"
OBSERVATION = {"realtime_start": "2020-01-10", "realtime_end": "9999-12-31", "date": "2019-12-01"}


def bls_answer(*values):
    points = [{"year": "2026", "period": "M01", "value": value} for value in values]
    series = [{"seriesID": "LNS14000000", "data": points}]
    return {"status": "REQUEST_SUCCEEDED", "Results": {"series": series}}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (HEADER + "2024-01-01,3.7\n2024-02-01,high\n", "line 3 of its answer"),
        (HEADER + "2024-01-01,\n2024-02-01,.\n", "no values"),
        (HEADER + CLEAN + "2024-02-01,4.1\n", "two different values"),
        (HEADER + CLEAN + "2024-13-01,4.1\n", "dates that are invalid"),
        (HEADER + "".join(f"{year}-01-01,4.1\n" for year in range(2000, 2020)), "annual"),
    ],
)
def test_freds_answer(fred, online, body, cause):
    fred.answer = lambda *_: (200, body)
    with pytest.raises(SourceError, match=cause):
        collect(online(), only=())


def test_a_name_that_is_no_id_never_enters_a_query(fred, online):
    with pytest.raises(SourceError, match="not a FRED id"):
        collect(online(series="UNRATE&id=GDP"), only=())
    assert fred.requests == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"status": "REQUEST_NOT_PROCESSED", "message": ["The key is invalid"]}, "refused the key"),
        ({"status": "REQUEST_FAILED", "message": []}, "refused the query"),
        ({"status": "REQUEST_SUCCEEDED", "Results": {}}, "lacks the series' data"),
        (bls_answer("4.1", "4.2"), "not one number a month"),
        (bls_answer("high"), "not one number a month"),
    ],
)
def test_blss_answer(bls, online, body, cause):
    bls.answer = lambda *_: (200, body)
    with pytest.raises(SourceError, match=cause):
        collect(online(source=["bls"], bls_url=bls.url), only=())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"vintage_dates": []}, "no vintages of it"),
        ({"vintage_dates": None}, "has no vintage_dates"),
        ({"vintage_dates": [], "count": 3}, "cut short"),
        ({"observations": []}, "no observations"),
        ({"observations": [OBSERVATION | {"value": "high"}]}, "not dates and numbers"),
        ({"count": 10**9}, "exceeds 2 rows"),
    ],
)
def test_the_apis_vintages(fred, online, monkeypatch, changes, cause):
    monkeypatch.setattr(alfred, "MOST_ROWS", 2)
    sound = {"vintage_dates": ["2020-01-10"], "observations": [OBSERVATION | {"value": "3.5"}]}
    fred.answer = lambda *_: (200, sound | changes)
    with pytest.raises(SourceError, match=cause):
        load_vintages(online(vintages="alfred", fred_api_url=fred.url, fred_api_key="key"))


def test_a_calendar_without_dates_gives_way_to_the_announced_one(fred, online, caplog):
    fred.release_dates = ["soon"]
    settings = online(fred_api_url=fred.url, fred_api_key="key", today="2027-01-05")
    assert str(next_report(settings)) == "2027-01-08"
    assert "something other than dates" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("date,series,value\n2024-01-01,A,1\n2024-02-01,,2\n2024-03-01,A,3\n", "line 3.*not named"),
        (
            "date,realtime_start,value\n2024-01-01,2024-02-02,1\n2024-02-01,never,2\n",
            "line 3.*never",
        ),
        (b"date,taux\nf\xe9vr. 2024,3.7\nao\xfbt 2024,3.8\n", "UTF-8"),
        ((HEADER + CLEAN).encode("utf-16-le"), "UTF-8"),
    ],
)
def test_a_files_cells(content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def test_a_zip_that_is_locked_or_no_workbook():
    locked = bytearray(zipped(**{"rates.csv": HEADER + CLEAN}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1  # the flag of encryption
    with pytest.raises(DataError, match="Unpack it first"):
        read(bytes(locked), "rates.zip")
    with pytest.raises(DataError, match="no workbook"):
        read(zipped(picture="..."), "rates.xlsx")


@pytest.mark.parametrize(
    ("module", "limit", "value", "content", "cause"),
    [
        (files, "MOST_SERIES", 1, "date,A,B\n2024-01,1,2\n2024-02,2,3\n", "1 series"),
        (layouts, "MOST_CELLS", 4, HEADER + CLEAN, "4 cells"),
        (sheets, "MOST_BYTES", 1000, zipped(**{"a.csv": HEADER + CLEAN * 99}), "MB unpacked"),
    ],
    ids=["series", "cells", "unpacked"],
)
def test_limits(monkeypatch, module, limit, value, content, cause):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(DataError, match=cause):
        read(content)


def test_a_workbooks_cells_are_counted_before_they_are_read(monkeypatch):
    monkeypatch.setattr(sheets, "MOST_CELLS", 3)
    with pytest.raises(DataError, match=r"book\.xlsx.* 3 cells"):
        read_path(workbook(data=[["date", "rate"], ["2024-01", 3.7], ["2024-02", 3.8]]))


def test_a_path_that_the_system_refuses():
    with pytest.raises(DataError, match="cannot be read"):
        read_path(Path("x" * 300))
