import logging
import traceback
from datetime import date

import numpy as np
import pandas as pd
import pytest

from unemp.data import web
from unemp.data.catalogue import JOBS_REPORT, STATES
from unemp.data.fred import column_name
from unemp.errors import SettingsError, SourceError
from unemp.job.collect import collect, load_vintages, next_report, read_sources

pytestmark = pytest.mark.usefixtures("no_backoff")

KEY = "planted" + "0123456789abcdef"


def test_the_default_pull_has_every_series_whole(fred, online, sample):
    fred.weekly = pd.DataFrame({"CCSA": 1.0}, pd.date_range("2026-08-01", periods=6, freq="7D"))
    history = collect(online())
    pd.testing.assert_frame_equal(
        history.monthly[sample.monthly.columns], sample.monthly, check_names=False
    )
    assert len(history.weekly["CCSA"]) == 6
    assert history.notes == ("FRED did not deliver IURSA, ADPMNUSNERSA.",)
    assert (history.sources, history.unavailable, history.sample) == (("FRED",), (), False)
    assert fred.asked_for("IURSA") == 1  # a 404 is not retried


@pytest.mark.parametrize("header", ["DATE", "observation_date"])
@pytest.mark.parametrize("missing", [".", "", None])
def test_a_missing_month_stays_on_the_calendar(fred, online, sample, header, missing):
    fred.monthly = sample.monthly["2025-08":"2025-11"]
    fred.date_header, fred.missing = header, missing
    rate = collect(online(), rate=False, only=()).rate
    np.testing.assert_array_equal(rate, [4.3, 4.4, np.nan, 4.5])
    assert len(fred.requests) == 1


@pytest.mark.parametrize(("fault", "times"), [(504, 2), (429, 3), ("drop", 1)])
def test_a_passing_fault_is_retried(fred, online, fault, times):
    fred.fail(fault, times=times)
    assert str(collect(online(), only=()).origin) == "2026-09"
    assert len(fred.requests) == times + 1


@pytest.mark.parametrize(("asked", "waited"), [("2", 2), ("86400", web.LONGEST_WAIT)])
def test_retry_after_is_heeded_within_reason(fred, online, monkeypatch, asked, waited):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    fred.retry_after = asked
    fred.fail(429, times=1)
    collect(online(), only=())
    assert waits == [waited]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("hang", "did not answer within 0.2 s"),
        ("trickle", "did not answer within 0.2 s"),
        (429, "status 429"),
        (504, "status 504"),
        (404, "status 404"),
        ("drop", "connection failed"),
        ("html", "HTML page"),
        ("cut", "answer was cut short"),
        ("half", r"cut short \(1948-01 to 1987-04\)"),
        ("recent", r"cut short \(2016-10 to 2026-09\)"),
    ],
)
def test_a_lasting_fault_names_its_cause_and_a_later_run_heals(fred, online, fault, cause):
    fred.fail(fault)
    with pytest.raises(SourceError, match=f"FRED did not deliver UNRATE: .*{cause}") as failure:
        collect(online(timeout=0.2 if fault in ("hang", "trickle") else 20))
    assert "--source sample" in str(failure.value)
    assert {query["id"] for _, query in fred.requests} == {"UNRATE"}
    fred.heal()
    assert str(collect(online(), only=()).origin) == "2026-09"


@pytest.mark.parametrize("end", ["2024-0", "2024-04-01,", "2024-04-01,3", "2024-04-01,3."])
def test_half_a_last_line_is_not_a_value(end):
    rows = "DATE,UNRATE\n2024-01-01,3.7\n2024-02-01,3.9\n2024-03-01,3.8\n"
    assert column_name(rows + "2024-04-01,3.9") == "UNRATE"
    with pytest.raises(SourceError, match="cut short"):
        column_name(rows + end)


def test_an_endless_answer_is_refused(online, monkeypatch):
    monkeypatch.setattr(web, "MOST_BYTES", 1000)
    with pytest.raises(SourceError, match="exceeds"):
        collect(online())


def test_optional_series_that_fail_are_told_apart_from_absent_ones(fred, online):
    fred.fail(504, series="PAYEMS")
    fred.fail("half", series="GS10")
    history = collect(online(), only=("PAYEMS", "GS10", "CCSA", "TB3MS"))
    assert list(history.monthly) == ["UNRATE", "TB3MS"]
    assert history.unavailable == ("PAYEMS", "GS10")
    assert history.notes == ("FRED did not deliver PAYEMS, GS10, CCSA.",)


def test_one_download_that_hangs_does_not_hold_the_others(fred):
    fred.fail("hang", series="GS10")
    session = web.Session(600)
    url = f"{fred.url}/graph/fredgraph.csv"
    fetched, failed = web.gather(lambda x: session.get(url, params={"id": x}), ["GS10", "ICSA"], 1)
    assert (list(fetched), list(failed)) == (["ICSA"], ["GS10"])


def test_another_series_under_the_name_asked_for_is_not_taken(fred, online):
    answer = fred.answer
    fred.answer = lambda path, _: answer(path, {"id": "UNRATE"})
    assert list(collect(online(), only=("PAYEMS",)).monthly) == ["UNRATE"]


def test_a_files_own_series_is_not_asked_of_fred(fred, online, sample):
    sample.rate.rename("Kent").to_csv("kent.csv")
    history = collect(online(source=["fred", "kent.csv"], series="Kent"), only=("GS10",))
    assert list(history.monthly) == ["GS10", "Kent"]
    assert len(fred.requests) == 1


def test_a_source_without_an_address_is_off_once_another_has_one(online):
    with pytest.raises(SettingsError, match="UNEMP_BLS_URL"):
        collect(online(source=["bls"]))


@pytest.mark.parametrize(("key", "queries"), [(None, 8), (KEY, 4)])
def test_bls_gives_whole_histories_within_its_limits(bls, online, sample, key, queries):
    history = collect(online(source=["bls"], bls_url=bls.url, bls_api_key=key))
    expected = sample.monthly[[*JOBS_REPORT, "JTSJOL"]]
    pd.testing.assert_frame_equal(history.monthly, expected, check_names=False)
    assert len(bls.requests) == queries
    assert "on 2026-10-02. BLS.gov cannot vouch" in history.notices[0]


def test_bls_is_asked_once_while_nothing_changes_and_for_all_after_a_revision(bls, online):
    bls.monthly = bls.monthly[["UNRATE"]]
    settings = online(source=["bls"], bls_url=bls.url)
    first = collect(settings, only=())
    assert collect(settings).digest() == first.digest()
    assert len(bls.requests) == 8 + 1
    bls.monthly = bls.monthly + 0.5
    assert collect(settings).rate.equals(first.rate + 0.5)


def test_an_answer_that_bls_cut_down_is_refused(bls, online):
    bls.honours_keys = False
    with pytest.raises(SourceError, match="cut the query down"):
        collect(online(source=["bls"], bls_url=bls.url, bls_api_key=KEY))


def test_bls_has_the_states(bls, online, sample):
    bls.monthly = pd.DataFrame({name: sample.rate["2020":] + n for n, name in enumerate(STATES)})
    settings = online(source=["bls"], bls_url=bls.url, series="CAUR")
    table = read_sources(settings, only=(*STATES, "UNRATE", "PAYEMS"))
    pd.testing.assert_frame_equal(table.monthly[list(STATES)], bls.monthly, check_names=False)
    assert len(bls.requests) == 20


def test_bls_stands_in_for_fred_and_is_named(fred, bls, online, sample):
    bls.monthly = sample.monthly[["UNRATE", "PAYEMS"]]
    settings = online(bls_url=bls.url)
    fred.fail(504, series="PAYEMS")
    history = collect(settings, only=("PAYEMS", "GS10"))
    assert (history.sources, history.unavailable) == (("FRED", "BLS"), ())
    assert history.notes == ("FRED failed, so BLS stood in for PAYEMS.",)

    fred.fail("html")
    history = collect(settings, only=("PAYEMS", "GS10"))
    assert history.rate.equals(sample.rate)
    assert (history.sources, history.unavailable) == (("BLS",), ("GS10",))
    assert "cannot vouch" in history.notices[0]

    bls.daily_limit = 0
    with pytest.raises(SourceError, match=r"HTML page.*Nor did BLS: its daily limit"):
        collect(settings)


def chain(error):
    """Every error behind one, even those that a traceback would hide."""
    while error:
        yield "".join(traceback.format_exception(error))
        error = error.__cause__ or error.__context__


@pytest.mark.parametrize("fault", [200, 400, 403, 504, "drop", "cut"])
def test_keys_appear_in_no_log_and_no_chained_error(fred, bls, online, caplog, fault):
    caplog.set_level(logging.DEBUG)
    fred.fail(fault)
    bls.daily_limit = 0
    settings = online(
        source=["bls"],
        vintages="alfred",
        fred_api_url=fred.url,
        fred_api_key=KEY,
        bls_url=bls.url,
        bls_api_key=KEY,
    )
    for ask in (load_vintages, collect):
        with pytest.raises(SourceError) as failure:
            ask(settings)
        assert KEY not in "".join(chain(failure.value))
    assert next_report(settings) is None
    assert KEY in str(fred.requests)
    assert KEY in str(bls.requests)
    assert KEY not in caplog.text


def test_the_next_report_comes_from_freds_calendar_or_the_built_in_one(fred, online):
    assert next_report(online(today=date(2027, 1, 8))) == date(2027, 1, 8)
    assert next_report(online(today=date(2027, 9, 4))) == date(2027, 10, 8)
    assert next_report(online(today=date(2027, 12, 4))) is None
    assert next_report(online(today=date(2008, 1, 1))) is None
    keyed = online(today=date(2027, 1, 4), fred_api_url=fred.url, fred_api_key=KEY)
    fred.release_dates = [date(2026, 12, 4), date(2027, 1, 13), date(2027, 2, 5)]
    assert next_report(keyed) == date(2027, 1, 13)
    assert "FRED® API but is not endorsed" in collect(keyed, only=()).notices[0]
    fred.fail(504)
    assert next_report(keyed) == date(2027, 1, 8)
