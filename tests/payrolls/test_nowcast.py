from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import HuberRegressor

from tests.payrolls.generated import weekly_claims
from unemp.data.catalogue import ADP
from unemp.data.publication import published_by
from unemp.errors import DataError
from unemp.payrolls.claims import survey_weeks
from unemp.payrolls.extras import Extras
from unemp.payrolls.features import make_design
from unemp.payrolls.lags import past_mean, same_month_mean
from unemp.payrolls.learners import cross_fit, ridge, trees
from unemp.payrolls.models import HEADLINE, importances, predict
from unemp.payrolls.nowcast import before_report, eve_of_report, nowcast, printed_change


@pytest.fixture(scope="module")
def weekly(sample):
    return replace(sample, weekly=weekly_claims(sample))


def with_column(history, name, values):
    return replace(history, monthly=history.monthly.assign(**{name: values}))


def last_row(history):
    design = make_design(history, "PAYEMS", Extras())
    return dict(zip(design.names, design.features[-1], strict=True))


@given(st.lists(st.floats(-9, 9) | st.just(np.nan), max_size=50), st.integers(1, 4))
def test_past_means_match_plain_loops(values, count):
    values = np.array(values, dtype=float)
    for place in range(len(values)):
        before = [x for x in values[:place] if not np.isnan(x)][-count:]
        expected = np.mean(before) if len(before) == count else np.nan
        assert past_mean(values, count)[place] == pytest.approx(expected, abs=1e-9, nan_ok=True)
        same = [x for x in values[place % 12 : place : 12] if not np.isnan(x)][-count:]
        expected = np.mean(same) if same else np.nan
        mean = same_month_mean(values, count)[place]
        assert mean == pytest.approx(expected, abs=1e-9, nan_ok=True)


def test_the_survey_week_holds_the_twelfth():
    months = pd.PeriodIndex(["2024-05", "2024-10", "2024-11"], freq="M")
    assert survey_weeks(months).astype(str).tolist() == ["2024-05-18", "2024-10-12", "2024-11-16"]


@pytest.mark.parametrize(
    ("day", "initial", "continued"),
    [
        (date(2019, 7, 4), ("2019-06-15", "2019-05-18"), ("2019-06-15", "2019-05-18")),
        # On release day the newest claims are of two and three weeks before the survey's.
        (date(2019, 6, 7), ("2019-05-25", "2019-04-27"), ("2019-05-25", "2019-04-27")),
    ],
)
def test_claims_are_lined_up_with_the_survey(weekly, day, initial, continued):
    features, logs = last_row(published_by(weekly, day)), np.log(weekly.weekly)
    expected = logs["ICSA"][initial[0]] - logs["ICSA"][initial[1]]
    assert features["initial claims, survey week"] == pytest.approx(expected)
    expected = logs["CCSA"][continued[0]] - logs["CCSA"][continued[1]]
    assert features["continued claims"] == pytest.approx(expected)


@pytest.mark.parametrize("target", ["PAYEMS", "PAYNSA"])
def test_a_training_row_holds_what_its_own_nowcast_held(weekly, target):
    then, later = (
        make_design(published_by(weekly, eve_of_report(pd.Period(month))), target, Extras())
        for month in ("2016-05", "2019-06")
    )
    assert then.names == later.names
    row = later.months.get_loc("2016-05")
    np.testing.assert_allclose(later.features[row], then.features[-1], atol=1e-9)
    assert later.trend[row] + later.season[row] == pytest.approx(then.trend[-1] + then.season[-1])


def test_a_month_is_predicted_by_a_part_that_never_saw_it():
    random = np.random.default_rng(0)
    features, target = random.normal(size=(200, 3)), random.normal(size=200)
    moved = target + 50 * (np.arange(200) == 190)
    plain, other = (cross_fit(ridge, features, y, 0).predict() for y in (target, moved))
    assert plain[190] == other[190]
    assert plain[100] != other[100]
    noise = cross_fit(trees, features, target, 0).predict()
    assert abs(np.corrcoef(noise, target)[0, 1]) < 0.2


def test_the_learners_find_a_signal_and_the_ridge_ignores_wild_months():
    random = np.random.default_rng(0)
    features = random.normal(size=(400, 3))
    signal = 2 * features[:, 0] - features[:, 1]
    target = signal + random.normal(0, 0.3, 400)
    assert np.corrcoef(cross_fit(trees, features, target, 0).predict(), signal)[0, 1] > 0.8
    target[::40] += 100
    peer = HuberRegressor().fit(features, target).predict(features)
    assert np.abs(cross_fit(ridge, features, target, 0).predict() - peer).mean() < 0.3


def test_the_nowcast_of_the_sample(sample):
    result = nowcast(sample, 1)
    assert str(result.month) == str(result.paths.months[0]) == "2026-10"
    assert -300 < result.q05 < result.forecast < result.q95 < 400
    assert result.paths.future.mean() == pytest.approx(result.forecast)
    assert (result.used, result.missing) == (("sectors", "claims"), ("ADP", "weather", "provider"))
    assert result.forecast == nowcast(sample, 1, with_record=False).forecast
    changes = sample.monthly["PAYEMS"].diff()
    naive = (changes - changes.rolling(12).mean().shift()).abs().iloc[-36:].mean()
    assert (result.record.months, result.record.naive_error) == (36, pytest.approx(naive))


def test_the_record_comes_from_fits_that_end_before_it(sample):
    design = replace(make_design(sample, "PAYEMS", Extras()), fitted_before=500)
    corrupt = replace(design, growth=design.growth + (np.arange(len(design.growth)) >= 500))
    np.testing.assert_array_equal(*(predict(d, [HEADLINE], 0)[HEADLINE] for d in (design, corrupt)))


def test_last_months_nowcast_does_not_see_its_print(sample):
    assert printed_change(sample, pd.Period("2026-09")) == 29
    assert printed_change(sample, pd.Period("2026-10")) is None
    corrupt = sample.monthly.copy()
    corrupt.iloc[-1] *= 1.01
    honest, other = (
        nowcast(before_report(history), with_record=False)
        for history in (sample, replace(sample, monthly=corrupt))
    )
    assert (str(honest.month), honest.forecast) == ("2026-09", other.forecast)


def test_the_pandemic_does_not_reach_later_nowcasts(sample):
    history = sample.through(pd.Period("2022-06"))
    corrupt = history.monthly.copy()
    corrupt.loc["2020-04":"2021-06"] *= 0.5
    forecasts = [
        nowcast(replace(history, monthly=monthly), with_record=False).forecast
        for monthly in (history.monthly, corrupt)
    ]
    assert forecasts[0] == pytest.approx(forecasts[1], abs=15)


def test_in_an_upheaval_the_range_is_as_wide_as_its_errors(sample):
    result = nowcast(sample.through(pd.Period("2020-04")), with_record=False)
    assert result.q05 < -5000 < printed_change(sample, result.month) < result.q95
    assert "not fitted to months like these" in result.notes[-1]


def test_a_series_that_knows_the_answer_is_used_and_ranks_first(sample):
    generated = sample.monthly["PAYEMS"]["2010-01":] * 850  # ADP's is in persons, from 2010
    history = with_column(sample, ADP, generated).through(pd.Period("2019-06"))
    history = with_column(history, "PAYEMS", history.monthly["PAYEMS"][:"2019-05"])
    without = nowcast(with_column(history, ADP, np.nan))
    result = nowcast(history)
    assert "ADP" in result.used
    assert result.record.error < 0.6 * without.record.error
    assert (
        next(iter(importances(make_design(history, "PAYEMS", Extras()), "trees_months", 0)))
        == "ADP"
    )


def test_census_takers_are_expected_in_a_census_year_only(sample):
    def forecast(month):
        return nowcast(sample.through(pd.Period(month) - 1), with_record=False).forecast

    assert forecast("2010-05") - forecast("2010-06") > 300
    assert abs(forecast("2011-05") - forecast("2011-06")) < 150


@pytest.mark.parametrize(
    ("name", "month", "factor"),
    [
        ("PAYEMS", "2026-09", 10),
        ("PAYEMS", "2015-03", 0.9),
        ("ICSA", "2019-01", 0),
        ("MANEMP", "2001-01", 2),
    ],
)
def test_an_outlier_is_refused_by_name(sample, name, month, factor):
    values = sample.monthly[name].copy()
    values[month] *= factor
    with pytest.raises(DataError, match=rf"{name} has outliers in {month} \("):
        nowcast(with_column(sample, name, values))


def test_gaps_are_named_and_bridged(weekly):
    values = weekly.monthly["PAYEMS"].copy()
    values["2026-08"] = np.nan
    history = replace(
        with_column(weekly, "PAYEMS", values), weekly=weekly.weekly.drop("2019-06-15")
    )
    result = nowcast(history, with_record=False)
    assert result.notes[:2] == (
        "PAYEMS has no value for 2026-08.",
        "ICSA has no value for 2019-06-15.",
    )
    assert -300 < result.forecast < 400


def test_unusable_payrolls_are_refused(sample):
    payrolls = sample.monthly["PAYEMS"]
    cases = {
        "needs PAYEMS": np.nan,
        "in thousands": payrolls * 1000,
        "longer": payrolls["2024-01":],
    }
    for message, values in cases.items():
        with pytest.raises(DataError, match=message):
            nowcast(with_column(sample, "PAYEMS", values))


@pytest.mark.parametrize("target", ["PAYEMS", "PAYNSA"])
def test_six_years_of_payrolls_alone_are_enough(sample, target):
    monthly = sample.monthly.loc["2013-01":"2018-12", [target]]
    result = nowcast(replace(sample, series=target, monthly=monthly), target=target)
    assert (result.used, result.record) == ((), None)
    assert result.forecast == pytest.approx(sample.monthly[target].diff()["2019-01"], abs=250)
