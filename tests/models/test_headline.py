"""The headline model as its callers see it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unemp.errors import FitError
from unemp.models import headline
from unemp.models.headline_downturn import hazard
from unemp.models.headline_inputs import CLAIMS, PAST, RATE, observe
from unemp.models.headline_paths import simulate_block, start
from unemp.models.headline_posterior import estimate
from unemp.signals.recession import recession_probability


def future(history, seed=0):
    return headline.forecast(history, seed, draws=2000).future


def until(history, month):
    return history.through(pd.Period(month))


def edited(history, rows, columns, change):
    table = history.monthly.copy()
    table.loc[rows, columns] = change(table.loc[rows, columns])
    return replace(history, monthly=table)


def blank(values):
    return values * np.nan


def test_paths_are_reproducible_and_more_draws_only_add_to_them(sample):
    paths = headline.simulate(headline.fit(sample), sample, 0, draws=2500)
    assert (paths.origin, paths.future.shape) == (sample.origin, (2500, 24))
    assert np.array_equal(paths.future[:2000], future(sample))
    assert not np.array_equal(paths.future[:500], paths.future[2000:])
    assert not np.array_equal(future(sample), future(sample, seed=1))


def test_the_probability_is_good_to_three_tenths_of_a_point(sample):
    """At even odds, the worst case, from the spread of single blocks."""
    history = until(sample, "2007-10")
    blocks = [recession_probability(headline.forecast(history, seed, 2000)) for seed in range(12)]
    assert 0.3 < np.mean(blocks) < 0.7
    assert np.std(blocks, ddof=1) * np.sqrt(2000 / headline.DRAWS) < 0.003


def test_new_data_compile_nothing(sample):
    future(sample)
    sizes = [function._cache_size() for function in (estimate, start, simulate_block)]
    future(replace(until(sample, "1990-01"), series="U2RATE"), seed=5)
    assert [function._cache_size() for function in (estimate, start, simulate_block)] == sizes


def test_the_odds_tell_a_recession_from_an_expansion(sample):
    odds = {
        m: recession_probability(headline.forecast(until(sample, m), 0, 2000))
        for m in ("1981-11", "1984-03")
    }
    assert odds["1981-11"] > 0.9
    assert odds["1984-03"] < 0.1


@pytest.mark.parametrize("name", ["ICSA", "PAYEMS", "TB3MS", "CE16OV"])
@pytest.mark.parametrize("rows", [slice(None), slice("2016-01", None)], ids=["absent", "stale"])
def test_a_missing_series_is_named_and_the_forecast_goes_on(sample, name, rows):
    history = until(sample, "2016-12")
    degraded = edited(history, rows, name, blank)
    fitted = headline.fit(degraded)
    assert name in fitted.missing
    assert name not in fitted.used
    assert len(fitted.missing) <= 2
    assert headline.fit(history).missing == ()
    assert np.abs(future(degraded).mean(axis=0) - future(history).mean(axis=0))[:12].max() < 0.3


def test_a_stale_series_has_no_effect_at_all(sample):
    stale = edited(sample, slice("2026-01", None), "ICSA", blank)
    assert np.allclose(future(stale), future(edited(sample, slice(None), "ICSA", blank)), atol=1e-4)


def test_late_claims_are_filled_in_from_what_has_come_out(sample):
    history = until(sample, "2008-12")
    late = edited(history, slice("2008-11", None), "ICSA", blank)
    assert "ICSA" in headline.fit(late).used
    assert future(late)[:, 5].mean() == pytest.approx(future(history)[:, 5].mean(), abs=0.3)


def test_claims_since_the_report_move_the_next_print(sample):
    history = until(sample, "2016-12")

    def next_print(factor):
        weeks = pd.date_range("2016-12-03", "2017-01-21", freq="7D")
        claims = np.where(weeks.year == 2017, factor, 1) * history.monthly["ICSA"].iloc[-1]
        nowcast = replace(history, weekly=pd.DataFrame({"ICSA": claims}, weeks))
        assert np.exp(observe(nowcast).levels[PAST, CLAIMS]) == pytest.approx(
            claims[-4:].mean(), rel=1e-5
        )
        return future(nowcast)[:, 0].mean()

    assert next_print(0.85) + 0.02 < next_print(1.0) < next_print(1.15) - 0.02


def test_the_unrounded_rate_is_used_only_where_it_agrees_with_the_print(sample):
    def last_rate(history):
        return 100 / (1 + np.exp(-observe(history).levels[PAST - 1, RATE]))

    assert last_rate(sample) == pytest.approx(100 * (1 - 163152 / 170262), abs=1e-5)
    assumed = edited(sample, "2026-09", "UNRATE", lambda _: 4.6)
    assert last_rate(assumed) == pytest.approx(4.6, abs=1e-5)
    assert future(assumed)[:, 0].mean() > future(sample)[:, 0].mean() + 0.2


@pytest.mark.parametrize("month", ["2025-11", "2025-12"])
def test_the_october_2025_gap_is_bridged_but_not_fitted(sample, month):
    history = until(sample, month)
    months = [
        headline.fit(each).diagnostics["months"] for each in (until(sample, "2025-09"), history)
    ]
    assert months[1] - months[0] == (month == "2025-12")
    assert future(history)[:, 0].mean() == pytest.approx(history.rate.iloc[-1], abs=0.15)


def test_the_pandemic_leaves_no_trace_in_later_forecasts(sample):
    history, labour = until(sample, "2022-06"), ["UNRATE", "ICSA", "PAYEMS"]
    other = edited(history, slice("2020-03", "2021-12"), labour, lambda values: 1.7 * values)
    assert np.array_equal(future(history), future(other))
    assert not np.array_equal(future(history), future(replace(history, excluded=None)))


@pytest.mark.parametrize(("month", "odds"), [("2020-04", (0.9, 1)), ("2021-06", (0, 0.3))])
def test_a_forecast_made_during_the_pandemic_is_sane(sample, month, odds):
    paths = headline.forecast(until(sample, month), 0, 2000)
    low, median, high = np.quantile(paths.future[:, 11], [0.05, 0.5, 0.95]) / paths.history[-1]
    assert 0.5 < low < 0.95
    assert 0.7 < median < 1.2
    assert 1.0 < high < 2.0
    assert odds[0] <= recession_probability(paths) <= odds[1]


@settings(max_examples=15)
@given(st.floats(0.02, 6), st.integers(30, 700), st.integers(0, 200))
def test_any_level_and_length_gives_rates_that_start_near_the_last(sample, factor, months, back):
    rate = sample.rate[:"2019-12"].iloc[: 864 - back].iloc[-months:]
    history = replace(sample, series="X", monthly=(factor * rate).to_frame("X"))
    paths = future(history)
    assert ((paths > 0) & (paths < 100)).all()
    assert np.median(paths[:, 0]) == pytest.approx(history.rate.iloc[-1], rel=0.1)


def test_a_history_without_a_downturn_does_not_rule_one_out(sample):
    """The rate fell all through these 120 months, so the risk is 1 in 72 + 119 a month."""
    calm = replace(sample, monthly=sample.monthly.loc["2010-01":"2019-12"])
    assert hazard(observe(calm)) == pytest.approx(1 / 191)
    assert 0.04 < recession_probability(headline.forecast(calm, 0, 8000)) < 0.15
    assert hazard(observe(replace(sample, monthly=sample.monthly.loc["2014-01":]))) > 0
    assert hazard(observe(replace(sample, monthly=sample.monthly.loc["2005-01":]))) == 0


def test_a_fit_can_be_used_with_data_that_lack_its_series(sample):
    bare = replace(sample, monthly=sample.monthly[["UNRATE"]])
    paths = headline.simulate(headline.fit(sample), bare, 0, 2000)
    assert paths.future[:, 0].mean() == pytest.approx(4.2, abs=0.1)


def test_a_series_that_is_too_short_or_constant_is_refused(sample):
    constant = edited(sample, slice(None), "U6RATE", lambda values: 0 * values + 5)
    for history in (until(sample, "1949-06"), replace(constant, series="U6RATE")):
        with pytest.raises(FitError, match="Supply a longer history"):
            headline.fit(history)
