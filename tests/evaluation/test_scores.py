import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kstest, norm

from unemp.evaluation import scores

numbers = st.floats(-50, 50)


@given(numbers, st.lists(numbers, min_size=1, max_size=30))
def test_crps_equals_its_definition_over_all_pairs(outcome, values):
    draws = np.array(values)[:, None]
    expected = np.abs(draws - outcome).mean() - np.abs(draws - draws.T).mean() / 2
    assert scores.crps(np.array([outcome]), draws)[0] == pytest.approx(expected, abs=1e-9)


def test_crps_of_a_normal_forecast_is_the_closed_form():
    draws = norm.ppf((np.arange(20_000) + 0.5) / 20_000)[:, None]
    z = 0.7
    expected = z * (2 * norm.cdf(z) - 1) + 2 * norm.pdf(z) - 1 / np.sqrt(np.pi)
    assert scores.crps(np.array([z]), draws)[0] == pytest.approx(expected, abs=1e-5)


def test_pit_is_flat_for_calibrated_rounded_forecasts_only():
    rng = np.random.default_rng(1)
    outcome, uniform = rng.normal(0, 0.1, 3000).round(1), rng.random(3000)
    draws = rng.normal(0, 0.1, (500, 3000))
    assert kstest(scores.pit(outcome, draws.round(1), uniform), "uniform").pvalue > 0.01
    assert kstest(scores.pit(outcome, (2 * draws).round(1), uniform), "uniform").pvalue < 1e-6


def test_an_unknown_outcome_scores_nan():
    outcome, draws = np.array([np.nan]), np.ones((5, 1))
    assert np.isnan(scores.crps(outcome, draws))
    assert np.isnan(scores.pit(outcome, draws, np.array([0.5])))
    assert np.isnan(scores.covered(outcome, draws[0], draws[0]))


def test_small_scores_by_hand():
    outcome = np.array([1.0, 2.0, 3.1])
    assert scores.covered(outcome, np.ones(3), np.full(3, 3.0)).tolist() == [1, 1, 0]
    assert scores.rmse(np.zeros(2), np.array([1.0, -7.0])) == 5
    happened, probability = np.array([0.0, 1, 1, 0]), np.array([0.1, 0.1, 1.0, 0.8])
    assert scores.brier(happened, probability) == pytest.approx([0.01, 0.81, 0, 0.64])
    assert scores.reliability(happened, probability) == (
        scores.Bin(0.0, 0.2, 2, 0.1, 0.5),
        scores.Bin(0.8, 1.0, 2, 0.9, 0.5),
    )


def test_the_bootstrap_allows_for_overlapping_scores():
    """Means of 12 running shocks have the shocks' own standard error, not a third of it."""
    shocks = np.random.default_rng(2).standard_normal(6011)
    estimate = scores.block_bootstrap(np.convolve(shocks, np.ones(12) / 12, "valid"))
    assert estimate.high - estimate.low == pytest.approx(2 * 1.645 / np.sqrt(6000), rel=0.2)
    assert estimate.low < estimate.value < estimate.high


def test_few_cases_get_no_interval():
    assert scores.block_bootstrap(np.arange(11.0)) == scores.Estimate(5.0, None, None)
