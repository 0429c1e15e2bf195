import pickle
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from unemp.data.vintages import Vintages
from unemp.errors import DataError, FitError
from unemp.evaluation.backtest import Setup, backtest
from unemp.evaluation.contest import entrants, origins_of, run_contest
from unemp.evaluation.knowledge import Knowledge
from unemp.evaluation.scorecard import scorecard
from unemp.models import ar1
from unemp.models.paths import Paths
from unemp.signals.alerts import Thresholds

THRESHOLDS = Thresholds(0.3, 0.5, 0.1)
FORECAST = ["origin", "model", "horizon", "mean", "q05", "q50", "q95", "p_event"]


def months(first, last):
    return list(pd.period_range(first, last, freq="M"))


def no_change(history, seed):
    rate = history.rate.to_numpy()
    return Paths(history.origin, rate, np.full((3, 24), rate[-1]))


def failing(history, seed):
    raise FitError("no")


@pytest.fixture
def setup(sample):
    return Setup(sample.through, sample.rate)


def test_a_point_forecast_scores_its_absolute_error(sample, setup):
    table = backtest(no_change, setup, months("2008-01", "2008-02")).set_index(
        ["origin", "horizon"]
    )
    row = table.loc[(pd.Period("2008-02"), 12)]
    assert (row["mean"], row["outcome"], row["crps"]) == pytest.approx((4.9, 8.3, 3.4))
    assert len(table) == 24


def test_forecasts_that_touch_the_pandemic_are_marked(setup):
    table = backtest(no_change, setup, months("2019-02", "2022-01"))
    excluded = table[table["excluded"]].groupby("horizon")["origin"].agg(["min", "max"]).astype(str)
    assert excluded.loc[1].tolist() == ["2020-02", "2021-12"]
    assert excluded.loc[12].tolist() == ["2019-03", "2021-12"]


def test_a_failed_forecast_is_scored_as_the_fallback(setup):
    origins = months("1990-01", "1990-02")
    table = backtest(failing, replace(setup, fallback=no_change), origins)
    assert table["failed"].all()
    assert table["crps"].equals(backtest(no_change, setup, origins)["crps"])
    with pytest.raises(FitError):
        backtest(failing, setup, origins)


def test_a_row_depends_on_seed_and_origin_alone(setup):
    def elsewhere(function, chunks):
        return [pickle.loads(pickle.dumps(function))(chunk) for chunk in chunks]

    whole = backtest(ar1.forecast, setup, months("2000-01", "2000-06"))
    part = backtest(ar1.forecast, setup, months("2000-04", "2000-06"), map=elsewhere, chunk=2)
    pd.testing.assert_frame_equal(whole.iloc[36:].reset_index(drop=True), part)
    other = backtest(ar1.forecast, replace(setup, seed=1), months("2000-04", "2000-06"))
    assert (other["mean"] != part["mean"]).all()


def test_a_late_report_shifts_the_paths_and_data_from_the_future_are_refused(sample, setup):
    def counting(history, seed):
        return Paths(history.origin, history.rate.to_numpy(), np.arange(1.0, 25)[None])

    late = replace(setup, known_at=lambda origin: sample.through(origin - 2))
    assert backtest(counting, late, months("2000-01", "2000-01"))["mean"].iloc[0] == 3
    with pytest.raises(ValueError, match="made by 2000-01"):
        backtest(counting, replace(setup, known_at=lambda _: sample), months("2000-01", "2000-01"))


def test_default_origins_skip_the_gap_and_wait_for_a_past(sample):
    origins = origins_of(sample)
    assert (str(origins[0]), str(origins[-1]), len(origins)) == ("1976-01", "2026-09", 608)
    short = replace(sample, monthly=sample.monthly.loc["2005-01":"2014-12"])
    assert str(origins_of(short)[0]) == "2010-01"
    assert origins_of(replace(sample, monthly=sample.monthly.loc["2024-01":])).empty


def scramble(table, rows, columns=slice(None)):
    table = table.copy()
    shape = table.loc[rows, columns].shape
    table.loc[rows, columns] *= np.random.default_rng(0).uniform(0.5, 1.5, shape)
    return table


def assert_same_forecasts(left, right):
    pd.testing.assert_frame_equal(
        left.forecasts[FORECAST], right.forecasts[FORECAST], rtol=0, atol=0
    )
    pd.testing.assert_frame_equal(left.rivals, right.rivals, rtol=0, atol=0)


@pytest.mark.parametrize("series", ["UNRATE", "U6RATE"])
@pytest.mark.parametrize("origin", [pd.Period("2008-09"), pd.Period("2020-04")], ids=str)
def test_nothing_published_later_changes_any_forecast(sample, series, origin):
    def run(monthly):
        history = replace(sample, series=series, monthly=monthly)
        return run_contest(entrants(["headline"]), history, [origin])

    corrupt = scramble(sample.monthly, slice(origin + 1, None))
    corrupt.loc[origin - 23 :, "USREC"] = 1 - sample.monthly.loc[origin - 23 :, "USREC"]
    clean = run(sample.monthly)
    assert_same_forecasts(clean, run(corrupt))
    with pytest.raises(AssertionError):
        assert_same_forecasts(clean, run(scramble(sample.monthly, [origin - 3], ["ICSA"])))


def test_a_preview_sees_the_weeks_out_by_the_eve_of_the_report_and_no_more(sample):
    """June 2007's report came out on 6 July, a day after the claims of the week to 30 June."""
    weeks = pd.date_range("2007-01-06", "2007-12-29", freq="7D")
    weekly = pd.DataFrame({"ICSA": 320_000.0}, weeks)
    monthly = sample.monthly.assign(ICSA=sample.monthly["ICSA"].loc[:"2007-05"])

    def run(monthly, weekly):
        history = replace(sample, monthly=monthly, weekly=weekly)
        known_at = Knowledge(history, preview=True).at
        return run_contest(
            entrants(["headline"]), history, months("2007-05", "2007-05"), known_at=known_at
        )

    clean = run(monthly, weekly)
    later = scramble(monthly, slice("2007-06", None), ["UNRATE", "CE16OV", "PAYEMS"])
    assert_same_forecasts(clean, run(later, scramble(weekly, slice("2007-07-01", None))))
    with pytest.raises(AssertionError):
        assert_same_forecasts(clean, run(monthly, scramble(weekly, [pd.Timestamp("2007-06-30")])))


def test_real_time_forecasts_ignore_revised_data_and_later_vintages(sample):
    def vintages(later_factor):
        rate = sample.rate.loc["1990-01":"2001-05"]
        rows = pd.DataFrame(
            {"series": "UNRATE", "date": rate.index.to_timestamp(), "value": rate.values}
        )
        first = rows.assign(realtime_start=pd.Timestamp("2001-06-30"))
        later = rows.assign(
            realtime_start=pd.Timestamp("2001-07-01"), value=rate.values * later_factor
        )
        return Vintages.from_rows(pd.concat([first, later]), "a test")

    def run(history, later_factor):
        knowledge = Knowledge(history, vintages(later_factor))
        origins = months("2001-05", "2001-05")
        return run_contest(entrants(["headline"]), history, origins, known_at=knowledge.at)

    revised = scramble(sample.monthly, slice(None), sample.monthly.columns.drop("USREC"))
    assert_same_forecasts(run(sample, 1.0), run(replace(sample, monthly=revised), 1.3))
    knowledge = Knowledge(sample, vintages(1.0))
    assert knowledge.covered(origins_of(sample)).astype(str).tolist() == ["2001-05", "2001-06"]
    assert knowledge.at(pd.Period("2001-05")).as_of == date(2001, 6, 30)
    assert "real-time" in knowledge.basis
    with pytest.raises(DataError, match="no vintages of U6RATE"):
        replace(knowledge, history=replace(sample, series="U6RATE")).covered(origins_of(sample))


def score(history, origins):
    contest = run_contest(entrants(["headline"]), history, origins)
    return scorecard(contest, history, THRESHOLDS, "")


def crps(card, model):
    return np.array([score.crps.value for score in card.accuracy[model].values()])


def test_the_rate_alone_beats_the_ar1_and_leading_series_beat_that(sample):
    origins = months("1976-01", "2006-12")[::7]
    alone = score(replace(sample, monthly=sample.monthly[["UNRATE", "USREC"]]), origins)
    full = score(sample, origins)
    assert (crps(alone, "headline") < crps(alone, "ar1")).all()
    assert (crps(full, "headline") < crps(alone, "headline")).all()
    assert full.brier["headline"].value < alone.brier["headline"].value
    assert full.edge["probit"].value == pytest.approx(
        full.brier["probit"].value - full.brier["headline"].value
    )
    assert "probit" not in alone.brier
    assert alone.failures == full.failures == 0


@pytest.mark.services
def test_the_whole_record_meets_its_targets(sample):
    card = score(sample, list(origins_of(sample)))
    assert card.cases == 563
    assert crps(card, "ar1") == pytest.approx([0.093, 0.174, 0.289, 0.513], abs=0.002)
    assert card.brier["probit"].value == pytest.approx(0.158, abs=0.002)
    assert card.brier["base_rate"].value == pytest.approx(0.180, abs=0.002)
    assert (crps(card, "headline") <= [0.075, 0.130, 0.224, 0.421]).all()
    assert card.brier["headline"].value <= 0.088
    assert card.early_brier["headline"].value <= 0.085
    assert all(0.86 <= score.coverage <= 0.96 for score in card.accuracy["headline"].values())
