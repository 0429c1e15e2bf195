"""The provider's file and the weather. Every file here is generated."""

import gzip
from datetime import date
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

from tests.payrolls.generated import provider_rows
from unemp.errors import DataError
from unemp.payrolls.extras import provider_growth, read_extras, weather_features, weather_totals
from unemp.payrolls.nowcast import before_report, nowcast
from unemp.payrolls.provider import read_provider

SMALL = """month,employer,head count
2024-01,a,1000
2024-01,left,500
2024-02,a,1100
2024-02,new,9000
2024-03,a,1100
2024-03,new,8900
"""
SMALL_GROWTH = 100 * np.log([1.1, 10000 / 10100])


def write(text, name="generated.csv"):
    Path(name).write_text(text, encoding="utf-8", newline="")
    return Path(name)


@pytest.fixture(scope="module")
def truth(sample):
    return (100 * np.log(sample.monthly["PAYEMS"]).diff())["2008-01":"2019-12"]


def test_the_bias_of_won_and_lost_clients_vanishes(truth):
    rows = provider_rows(truth)
    total = 100 * np.log(rows.groupby("month")["head_count"].sum()).diff()
    assert total.mean() - truth.mean() > 0.5
    table, notes = read_provider(write(rows.to_csv(index=False)))
    assert table.shape == (143, 5)
    assert table.sub(truth, axis=0).mean().abs().max() < 0.002
    assert notes == ()


def test_every_segment_matches_a_plain_matched_panel(truth):
    rows = provider_rows(truth[:8], employers=40)
    rows = rows.merge(
        pd.DataFrame({"tenure": ["new", "old", "old"], "job_type": list("xxy")}), "cross"
    )
    rows["head_count"] += np.random.default_rng(0).integers(50, size=len(rows))
    rows = rows.sample(frac=0.8, random_state=0)
    duckdb.from_df(rows).write_parquet("generated.parquet")
    table, _ = read_provider(Path("generated.parquet"))
    for month in truth.index[1:8]:
        before, now = (rows[rows["month"] == str(own)] for own in (month - 1, month))
        before, now = (
            before[before.employer.isin(now.employer)],
            now[now.employer.isin(before.employer)],
        )
        now = now.assign(size=now.employer.map(before.groupby("employer")["size"].first()))
        for kind in ("size", "sector", "tenure", "job_type"):
            ratios = now.groupby(kind).head_count.sum() / before.groupby(kind).head_count.sum()
            for label, ratio in ratios.items():
                assert table.loc[month, f"provider, {kind} {label}"] == pytest.approx(
                    100 * np.log(ratio)
                )


def test_a_provider_improves_the_nowcast_from_the_day_its_counts_are_in(sample, truth):
    extras = read_extras(write(provider_rows(truth).to_csv(index=False)))
    history = before_report(sample.through(pd.Period("2019-12")))
    result = nowcast(history, extras=extras)
    assert "provider" in result.used
    assert result.record.error < 0.85 * nowcast(history).record.error
    early = provider_growth(extras, truth.index, date(2019, 12, 13))["provider, all"]
    assert np.isnan(early[-2:]).tolist() == [False, True]


@pytest.mark.parametrize(
    "text",
    [
        SMALL,
        "\ufeff" + SMALL.replace(",", ";").replace("\n", "\r\n"),
        "Generated export,,\n\n" + SMALL + ",,\n\n",
        SMALL.replace("1100", '"1,100"').replace(",a,", ", a ,").replace("head count", "HeadCount"),
        SMALL.replace("2024-01", "Jan 2024").replace("2024-02", "2024-02-29 00:00:00"),
        SMALL + "2024-02,left,0\n",
        SMALL.replace(",a,", ',"x\'); DROP TABLE loaded; --",'),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_growth(text):
    np.testing.assert_allclose(read_provider(write(text))[0]["provider, all"], SMALL_GROWTH)


def test_a_segment_spelt_in_several_ways_is_one_segment():
    text = "month,employer,employees,sector\n2024-01,a 1,10,Goods.\n2024-02,a\xa01,20, goods\n"
    table, _ = read_provider(write(text + "2024-03,a 1,40,GOODS\n"))
    np.testing.assert_allclose(table["provider, sector goods"], [100 * np.log(2)] * 2)


def test_a_file_name_is_neither_a_pattern_nor_sql():
    write(SMALL.replace("1100", "7"), "it's 1.csv")
    table, _ = read_provider(write(SMALL, "it's [1].csv"))
    np.testing.assert_allclose(table["provider, all"], SMALL_GROWTH)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALL + "2024-02,secret,5\n2024-02,secret,6\n", "duplicates .* row 7, 8"),
        (SMALL + "2024-03,secret,many\n", "head count .* row 7"),
        (SMALL + "2024-03,secret,-4\n", "head count .* row 7"),
        (SMALL + "2024-03,secret,nan\n", "head count .* row 7"),
        (SMALL + "2024-03,secret,1.234\n", "head count .* row 7"),
        (SMALL + "secret,2024-03,4\n", "date .* row 7"),
        (SMALL + ",secret,4\n", "date .* row 7"),
        (SMALL + "2024-03,,4\n", "no employer in data row 7"),
        (SMALL + "2024-03,secret,4,5\n", "line 8"),
        (SMALL.replace("employer", "secret"), "no column employer"),
        ("month,employer,head_count\n", "no rows"),
        ("month,employer,head_count\n2024-01,secret,4\n", "two months in a row"),
        (
            "month,employer,head_count,size,tenure\n2024-01,secret,4,a,x\n2024-01,secret,4,b,y\n",
            "two sizes",
        ),
        ("", "no column month"),
        ("PAR1secret", "must be Parquet"),
    ],
)
def test_a_fault_is_named_by_its_row_and_never_quoted(text, message):
    with pytest.raises(DataError, match=message) as refusal:
        read_provider(write(text))
    assert "secret" not in str(refusal.value)


def test_gaps_and_outliers_are_named_and_left_out():
    table, notes = read_provider(write(SMALL + "2024-02,left,50000\n2024-06,a,1\n"))
    np.testing.assert_allclose(table["provider, all"], SMALL_GROWTH)
    assert "2024-04, 2024-05" in notes[0]
    assert notes[1].endswith("data row 7.")


def test_a_missing_file_is_named():
    with pytest.raises(DataError, match=r"absent\.csv cannot be read"):
        read_extras(Path("absent.csv"))


STORMS = """BEGIN_YEARMONTH,BEGIN_DAY,END_YEARMONTH,END_DAY,EVENT_ID,INJURIES_DIRECT,DAMAGE_PROPERTY,EVENT_NARRATIVE
202410,9,202410,10,1,4,2.50M,"In the survey's week,
of October 6 to 12"
202409,29,202409,29,2,2,1B,A week before it
202410,13,202410,13,3,0,,After it
202411,12,202411,12,4,1,500.00K,
"""  # noqa: E501
DISASTERS = """Generated disasters
Name,Disaster,Begin Date,End Date,CPI-Adjusted Cost,Unadjusted Cost,Deaths
Storm,Severe Storm,20241009,20241010,9,2500.5,3
Storm,Severe Storm,20241109,20241110,TBD,TBD,0
"""
AUTUMN = pd.period_range("2024-10", "2024-12", freq="M")


def test_storms_are_weighted_to_the_week_of_the_twelfth(tmp_path):
    (tmp_path / "details.csv.gz").write_bytes(gzip.compress(STORMS.encode()))
    totals = weather_totals(read_extras(weather=[str(tmp_path)]).events, AUTUMN)
    np.testing.assert_allclose(totals["count"], [1.5, 1 + 0.5**4, np.nan])
    np.testing.assert_allclose(totals["casualties"], [5, 1, np.nan])
    np.testing.assert_allclose(totals["damage"], [502.5, 0.5, np.nan])


def test_the_disaster_list_is_read_as_noaa_lays_it_out():
    events = read_extras(weather=[str(write(DISASTERS))]).events
    assert events["damage"].tolist() == [2.5005e9, 0]
    assert events["published"].astype(str).tolist() == ["2025-01-14", "2025-02-13"]


def test_weather_counts_only_once_published():
    extras = read_extras(weather=[str(write(DISASTERS))])
    months = pd.period_range("2024-01", "2025-01", freq="M")
    assert weather_features(extras, months, date(2025, 1, 13)) == {}
    features = weather_features(extras, months, date(2025, 1, 14))
    assert features["disasters, casualties"][-1] == pytest.approx(np.log1p(3))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STORMS.replace("1B", "lots"), "cost in data row 2"),
        (STORMS.replace("202410,13,202410", "202410,33,202410"), "date .* row 3"),
        (STORMS.replace("202410,13,202410", "202411,13,202410"), "out of order in data row 3"),
        (STORMS + "202411,12,202411,12,4,1,,\n", "row 4, and again .* row 5"),
        (SMALL, "lacks columns"),
    ],
)
def test_faults_in_the_weather_are_named(text, message):
    with pytest.raises(DataError, match=message):
        read_extras(weather=[str(write(text))])


def test_the_real_disaster_list_is_used_until_it_is_too_old(sample, reference_data):
    extras = read_extras(weather=[reference_data / "checks" / "noaa_billion_dollar_disasters.csv"])
    assert len(extras.events) == 403
    history = before_report(sample.through(pd.Period("2017-12")))
    assert "weather" in nowcast(history, extras=extras, with_record=False).used
    assert "too old" in nowcast(sample, extras=extras, with_record=False).notes[-1]
