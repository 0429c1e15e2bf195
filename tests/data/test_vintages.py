from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unemp.data.catalogue import FRED_API_NOTICE
from unemp.data.publication import announced_report, published_by, report_days
from unemp.data.vintages import COLUMNS, Vintages, known_on, read_vintages
from unemp.errors import DataError, SettingsError, SourceError
from unemp.job.collect import collect, load_vintages
from unemp.settings import load_settings

DAY = date(2023, 3, 31)
ROWS = pd.DataFrame(
    [
        ("UNRATE", "2023-02-03", "2022-12-01", 3.5),
        ("UNRATE", "2023-02-03", "2023-01-01", 3.4),
        ("UNRATE", "2023-03-10", "2023-02-01", 3.6),
        ("UNRATE", "2023-04-07", "2023-01-01", 3.3),
        ("UNRATE", "2023-04-07", "2023-03-01", 3.5),
        ("PAYEMS", "2023-03-10", "2023-02-01", 155350.0),
    ],
    columns=COLUMNS,
)


def typed(rows):
    return Vintages.from_rows(rows.astype({"realtime_start": "M8[s]", "date": "M8[s]"}), "test")


@pytest.fixture
def with_claims(sample):
    weeks = pd.date_range("2023-01-07", periods=20, freq="7D")
    return replace(sample, weekly=pd.DataFrame({"ICSA": 1.0, "CCSA": 2.0}, weeks))


def last_dates(table):
    return {name: str(column.last_valid_index())[:10] for name, column in table.items()}


@given(
    st.dictionaries(
        st.tuples(st.integers(0, 9), st.integers(1, 6)), st.integers(1, 99) | st.none(), min_size=1
    ),
    st.integers(-1, 10),
)
def test_a_day_has_the_last_value_published_by_then(changes, asked):
    rows = [
        ("X", DAY + timedelta(day), f"2022-{month:02}-01", value or np.nan)
        for (day, month), value in changes.items()
    ]
    latest = {month: x for (day, month), x in sorted(changes.items()) if day <= asked}
    monthly = typed(pd.DataFrame(rows, columns=COLUMNS)).on(DAY + timedelta(asked)).monthly
    found = {
        month.month: x for _, column in monthly.items() for month, x in column.dropna().items()
    }
    assert found == {month: x for month, x in latest.items() if x}


def test_what_has_no_vintages_is_missing_late_or_called_revised(with_claims):
    history = known_on(DAY, typed(ROWS), with_claims)
    assert list(history.rate) == [3.5, 3.4, 3.6]
    assert last_dates(history.monthly) == {
        "PAYEMS": "2023-02",
        "UNRATE": "2023-02",
        "USREC": "2021-02",
    }
    assert last_dates(history.weekly) == {"ICSA": "2023-03-25", "CCSA": "2023-03-18"}
    assert known_on(date(2023, 3, 29), typed(ROWS), with_claims).weekly.index[-1].day == 18

    kept = known_on(DAY, typed(ROWS), with_claims, keep=["GS10", "PAYEMS"])
    assert last_dates(kept.monthly)["GS10"] == "2023-02"
    assert kept.monthly["PAYEMS"].count() == 1
    assert kept.notes[-1].endswith("these are revised: GS10, weekly ICSA, weekly CCSA.")


def test_a_day_or_a_series_without_vintages_is_refused(sample):
    with pytest.raises(DataError, match=r"first vintage of UNRATE.*2023-02-03"):
        known_on(date(2020, 1, 1), typed(ROWS), sample)
    with pytest.raises(DataError, match="no vintages of U6RATE"):
        known_on(DAY, typed(ROWS), replace(sample, series="U6RATE"))


def test_revised_data_are_cut_by_publication_and_not_by_observation(with_claims):
    history = published_by(with_claims, DAY)
    ends = last_dates(history.monthly)
    assert [ends[name] for name in ("UNRATE", "PAYEMS", "GS10", "JTSJOL", "ICSA", "USREC")] == [
        *["2023-02", "2023-02", "2023-02", "2023-01", "2023-03", "2021-02"]
    ]
    assert history.as_of == DAY
    assert "revised" in history.notes[-1]


@pytest.mark.parametrize(
    ("day", "origin"),
    [
        ("2023-03-09", "2023-01"),
        ("2023-03-10", "2023-02"),
        ("2025-11-19", "2025-08"),
        ("2025-11-20", "2025-09"),
        ("2025-12-16", "2025-11"),
    ],
)
def test_a_month_appears_on_the_day_of_its_report(day, origin):
    as_of = date.fromisoformat(day)
    assert str(collect(load_settings(source=["sample"]), as_of=as_of).origin) == origin
    assert str(collect(load_settings(source=["sample"], today=as_of)).origin) == origin


def test_the_rule_for_report_days_gives_the_announced_ones():
    by_rule = report_days(np.arange("2026-12", "2027-12", dtype="M8[M]")).tolist()
    assert by_rule == [announced_report(date(2027, month, 1)) for month in range(1, 13)]


@pytest.mark.parametrize("vintages", [None, "vintages.csv.gz"])
def test_corrupting_what_came_out_later_changes_nothing(with_claims, vintages):
    def digest(monthly, weekly, rows):
        monthly.to_csv("monthly.csv")
        weekly.to_csv("weekly.csv")
        rows.to_csv("vintages.csv.gz", index=False)
        settings = load_settings(source=["monthly.csv", "weekly.csv"], vintages=vintages)
        return collect(settings, as_of=DAY, rate=False).digest()

    monthly = with_claims.monthly.loc["2020":, ["UNRATE", "PAYEMS", "GS10", "USREC"]].copy()
    weekly, rows = with_claims.weekly.copy(), ROWS.copy()
    before = digest(monthly, weekly, rows)
    monthly.loc["2023-03":] = 77.0
    monthly.loc["2021-03":, "USREC"] = 1.0
    weekly.loc["2023-03-26":] = 77.0
    rows.loc[rows["realtime_start"] > str(DAY), "value"] = 77.0
    assert digest(monthly, weekly, rows) == before
    weekly.loc["2023-03-25", "ICSA"] = 77.0
    assert digest(monthly, weekly, rows) != before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("UNRATE,soon,2023-02-01,3.6", "line 8: 'soon' is not a date"),
        ("UNRATE.,2023-05-05,2023-04-01,3.4", "line 8: 'UNRATE.' is no series' id"),
        ("UNRATE,2023-05-05,2023-04-01,3,4", "line 8: it has more cells"),
        ("UNRATE,2023-05-05,2023-04-01,high", "line 8"),
        ("UNRATE,2023-03-10,2023-02-01,3.7", "two values of UNRATE for 2023-02-01"),
    ],
)
def test_a_bad_row_of_vintages_is_named(line, message):
    Path("vintages.csv").write_text(ROWS.to_csv(index=False) + line)
    with pytest.raises(DataError, match=message):
        read_vintages("vintages.csv")


def test_a_missing_or_foreign_file_of_vintages_is_refused():
    Path("other.csv").write_text("date,UNRATE\n2024-01-01,3.7\n")
    with pytest.raises(DataError, match="needs the columns series,realtime_start,date,value"):
        read_vintages("other.csv")
    with pytest.raises(DataError, match="No such file"):
        read_vintages("missing.csv")


def test_vintages_saved_again_by_a_spreadsheet():
    text = ROWS.iloc[::-1, ::-1].to_csv(index=False, sep=";", decimal=",")
    Path("vintages.csv").write_text("My vintages\n\n" + text.title())
    assert read_vintages("vintages.csv").on(DAY).monthly.equals(typed(ROWS).on(DAY).monthly)


def test_a_replayed_day_sees_nothing_dated_later(fred, online, with_claims):
    fred.vintages, fred.day, fred.weekly = ROWS, DAY, with_claims.weekly
    history = collect(online(today=DAY), only=("GS10", "ICSA"), rate=False)
    assert set(last_dates(history.monthly).values()) == {"2023-02"}
    assert last_dates(history.weekly) == {"ICSA": "2023-03-25"}


def test_the_reference_vintages_match_a_plain_filter(reference_data):
    path = reference_data / "checks" / "vintages.csv.gz"
    rows, vintages = pd.read_csv(path), read_vintages(path)
    for day in (date(1999, 8, 31), DAY, date(2025, 12, 31)):
        known = rows[rows["realtime_start"] <= str(day)].sort_values("realtime_start")
        expected = known.pivot_table("value", "date", "series", aggfunc="last")
        np.testing.assert_array_equal(vintages.on(day).monthly, expected)


@pytest.mark.parametrize("key", [None, "key"])
def test_alfred_gives_one_day_with_or_without_a_key(fred, online, key):
    fred.vintages = ROWS
    addresses = {"alfred_url": fred.url, "fred_api_url": fred.url}
    settings = online(source=["sample"], vintages="alfred", fred_api_key=key, **addresses)
    history = collect(settings, as_of=DAY, rate=False)
    assert list(history.rate) == [3.5, 3.4, 3.6]
    assert history.notices == ((FRED_API_NOTICE,) if key else ())


def test_a_later_vintage_than_the_one_asked_for_is_refused(fred, online):
    fred.vintages, answer = ROWS, fred.answer
    fred.answer = lambda path, query: answer(path, query | {"vintage_date": "2023-04-07"})
    with pytest.raises(SourceError, match="no vintage of 2023-03-31"):
        load_vintages(online(vintages="alfred", alfred_url=fred.url), DAY)


def test_alfreds_pages_and_withdrawn_values(fred, online):
    withdrawn = pd.DataFrame([("UNRATE", "2023-03-10", "2022-12-01", np.nan)], columns=COLUMNS)
    fred.vintages, fred.page_size = pd.concat([ROWS, withdrawn]), 3
    with pytest.raises(SettingsError, match="UNEMP_FRED_API_KEY"):
        load_vintages(online(vintages="alfred"))
    vintages = load_vintages(online(vintages="alfred", fred_api_url=fred.url, fred_api_key="key"))
    for day in (date(2023, 3, 9), DAY, date(2023, 4, 7)):
        assert vintages.on(day).monthly.equals(typed(fred.vintages).on(day).monthly)


def test_over_2000_vintages_of_a_daily_series_come_in_parts(fred, online):
    days = pd.date_range("2015-01-01", periods=2004)
    iso = days.strftime("%Y-%m-%d")
    fred.vintages = pd.DataFrame(
        {"series": "T10Y3M", "realtime_start": iso, "date": iso, "value": np.arange(2004.0)}
    )
    settings = online(vintages="alfred", series="T10Y3M", fred_api_url=fred.url, fred_api_key="key")
    spread = load_vintages(settings).series["T10Y3M"]
    for count in (1, 2000, 2001, 2004):
        known = spread.on(days[count - 1].date())
        np.testing.assert_array_equal(known[~np.isnan(known)], np.arange(count))

    fred.requests.clear()
    fred.fail(400)
    with pytest.raises(SourceError, match="T10Y3M: it answered with HTTP status 400"):
        load_vintages(settings)
    assert [query["series_id"] for _, query in fred.requests].count("T10Y3M") == 1
