from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.histories import history_of
from unemp.data.vintages import read_vintages
from unemp.signals import rules, sahm


@pytest.fixture(scope="module")
def published(reference_data):
    table = pd.read_csv(reference_data / "checks" / "published_indicators.csv", index_col=0)
    return table.set_axis(pd.PeriodIndex(table.index, freq="M"))


def reading(history, key, month=None):
    return rules.read_rules(history.through(pd.Period(month)) if month else history)[key]


def test_sahm_equals_freds_series_in_every_month(sample, published):
    theirs = published["SAHMCURRENT"].dropna()
    assert len(theirs) > 900
    assert rules.sahm_values(sample)[theirs.index].tolist() == theirs.tolist()


def test_sahm_in_real_time_equals_freds_series(reference_data, published):
    vintages = read_vintages(reference_data / "checks" / "vintages.csv.gz")
    first_seen = {}
    for month in pd.period_range("1999-08", "2026-01", freq="M"):
        rate = vintages.on(month.end_time.date()).monthly["UNRATE"]
        values = rules.sahm_values(history_of(rate, str(rate.index[0])))
        first_seen.setdefault(values.index[-1], values.iloc[-1])
    both = pd.concat([pd.Series(first_seen), published["SAHMREALTIME"]], axis=1).dropna()
    assert len(both) >= 315
    assert (both[0] != both["SAHMREALTIME"]).sum() <= 1


@given(st.lists(st.integers(20, 150), min_size=15, max_size=15), st.integers(0, 15))
def test_sahm_equals_exact_arithmetic_with_a_gap_anywhere(tenths, gap):
    def mean(end):
        present = [Fraction(tenths[i], 10) for i in range(end - 2, end + 1) if i != gap]
        return sum(present) / len(present)

    exact = mean(14) - min(mean(end) for end in range(2, 14))
    rate = np.where(np.arange(15) == gap, np.nan, np.array(tenths) / 10)
    assert sahm.sahm(rate)[0] == float(round(exact, 2))


def test_a_missing_october_stays_on_the_calendar():
    history = history_of([4.0] * 20 + [4.3, 4.4, np.nan, 4.6])
    assert reading(history, "sahm").value == 0.5  # dropping the row would give 0.43
    assert reading(history, "sahm").triggered


def test_sahm_in_august_2024(sample):
    found = reading(sample, "sahm", "2024-08")
    assert (found.value, found.triggered, found.distance) == (0.57, True, -0.07)


def test_michaillat_saez_fired_in_march_2024(sample):
    assert not reading(sample, "michaillat_saez", "2024-02").triggered
    assert reading(sample, "michaillat_saez", "2024-03").triggered
    august = reading(sample, "michaillat_saez", "2024-08")
    assert (august.value, august.probability) == (0.54, pytest.approx(0.25 / 0.52))


def test_the_yield_curve_follows_the_new_york_fed(sample):
    today = reading(sample, "yield_curve")
    assert (today.value, today.probability) == pytest.approx((0.955, 0.1276), abs=1e-4)
    assert not today.triggered
    assert reading(sample, "yield_curve", "2023-06").triggered


@pytest.mark.parametrize(("weeks_higher", "triggered"), [(13, False), (14, True)])
def test_sos_signals_only_above_its_threshold(sample, weeks_higher, triggered):
    insured = [1.2] * (100 - weeks_higher) + [1.6] * weeks_higher
    weeks = pd.date_range(end="2026-09-26", periods=100, freq="7D")
    found = reading(replace(sample, weekly=pd.DataFrame({"IURSA": insured}, weeks)), "sos")
    assert found.value == pytest.approx(0.4 * weeks_higher / 26, abs=1e-6)
    assert (found.triggered, found.period) == (triggered, "2026-09-26")


def test_sos_on_real_claims(sample, reference_data):
    path = reference_data / "checks" / "claims_weekly.csv"
    history = replace(sample, weekly=pd.read_csv(path, index_col=0, parse_dates=True))
    assert not reading(history, "sos", "2007-06").triggered
    assert reading(history, "sos", "2008-06").triggered
    assert reading(history, "sos").missing == ("IURSA",)  # that file's IURSA ends in 2020


def test_a_rule_names_the_series_that_it_lacks(sample):
    found = rules.read_rules(replace(sample, monthly=sample.monthly[["UNRATE", "GS10"]]))
    assert {key: value.missing for key, value in found.items()} == {
        "sahm": (),
        "michaillat_saez": ("UNEMPLOY", "CLF16OV", "JTSJOL"),
        "sos": ("IURSA",),
        "yield_curve": ("TB3MS",),
    }
    assert found["sos"].value is None


def test_michaillat_saez_takes_the_vacancy_fall_where_that_is_smaller(sample):
    months = pd.period_range("2020-01", periods=24, freq="M")
    step = np.arange(24) >= 20
    table = {"UNRATE": 4.0, "CLF16OV": 1000.0, "UNEMPLOY": 40 + 10 * step, "JTSJOL": 50 - 2 * step}
    history = replace(sample, monthly=pd.DataFrame(table, months, dtype=float))
    assert reading(history, "michaillat_saez").value == 0.2
