import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import differential_evolution
from statsmodels.tsa.statespace.structural import UnobservedComponents

from unemp.errors import DataError
from unemp.seasonal.model import Z90, decompose
from unemp.seasonal.opinion import official_gap
from unemp.seasonal.rivals import break_regression, one_step_errors

VARIANCES = {"noise": 0.02, "level": 0.01, "slope": 0.001, "seasonal": 0.004}


def dense_posterior(values, slope):
    """The oracle: the level's and the seasonal effect's means and sds, by one matrix inverse."""
    count = len(values)
    eye = np.eye(count)
    seen = eye[~np.isnan(values)]
    step, none = np.diff(eye, axis=0), np.zeros((count, count))
    year = np.array([eye[first : first + 12].sum(axis=0) for first in range(count - 11)])
    # The unknowns are the levels, the seasonal effects and the slopes.
    equations = {
        "noise": np.hstack([seen, seen, 0 * seen]),
        "level": np.hstack([step, none[1:], -eye[:-1] * slope]),
        "seasonal": np.hstack([0 * year, year, 0 * year]),
        "slope": np.hstack([0 * step, 0 * step, step]) if slope else np.hstack([none, none, eye]),
    }
    covariance = np.linalg.inv(sum(a.T @ a / VARIANCES[name] for name, a in equations.items()))
    mean = covariance @ equations["noise"].T @ values[~np.isnan(values)] / VARIANCES["noise"]
    return mean.reshape(3, count), np.sqrt(covariance.diagonal()).reshape(3, count)


@pytest.mark.parametrize("slope", [False, True])
def test_states_bands_and_forecast_match_a_dense_inverse(swinging, slope):
    values = swinging(40)
    values.iloc[[17, 30, 31]] = np.nan
    fit = decompose(values, slope=slope, variances=VARIANCES)

    mean, sd = dense_posterior(np.append(values, [np.nan] * 12), slope)
    for row, name in enumerate(["level", "seasonal"]):
        np.testing.assert_allclose(fit.smoothed[name], mean[row, :40], atol=1e-7)
        upper = mean[row, :40] + Z90 * sd[row, :40]
        np.testing.assert_allclose(fit.smoothed[f"{name}_q95"], upper, atol=1e-6)
    np.testing.assert_allclose(fit.forecast["mean"], mean[0, 40:] + mean[1, 40:], atol=1e-7)
    assert fit.forecast.index[0] == values.index[-1] + 1

    mean, _ = dense_posterior(np.append(values.iloc[:27], np.nan), slope)
    assert fit.filtered["level"].iloc[26] == pytest.approx(mean[0, 26])
    assert fit.seasonal_move.iloc[26] == pytest.approx(mean[1, 26] - mean[1, 25])
    assert fit.predicted.iloc[27] == pytest.approx(mean[0, 27] + mean[1, 27])


def test_a_global_search_finds_no_better_variances(swinging):
    values = swinging(60, seed=3)
    model = UnobservedComponents(values.to_numpy(), "llevel", seasonal=12, use_exact_diffuse=True)
    best = differential_evolution(
        lambda sds: -model.loglike(sds**2), [(1e-6, 0.3)] * 3, rng=0, popsize=8, maxiter=25
    )
    assert model.loglike(list(decompose(values).variances.values())) > -best.fun - 1e-4


@settings(max_examples=8)
@given(unit=st.sampled_from([1e-6, 0.01, 1e4, 1e9]), shift=st.floats(-1e4, 1e4))
def test_the_unit_and_the_origin_of_a_series_do_not_matter(swinging, unit, shift):
    values = swinging(60)
    scaled = decompose((values + shift) * unit).smoothed["seasonal"] / unit
    np.testing.assert_allclose(scaled, decompose(values).smoothed["seasonal"], atol=1e-4)


@pytest.mark.parametrize("size", [0, 1])
def test_a_series_that_repeats_exactly_is_fitted(swinging, size):
    months = swinging(48).index
    fit = decompose(pd.Series(5 + size * swinging.swing[months.month - 1], months))
    np.testing.assert_allclose(fit.adjusted, 5, atol=1e-6)


def test_skipped_months_do_not_touch_the_pattern_but_are_adjusted(swinging):
    values = swinging(72)
    skipped = np.arange(72) >= 66
    calm, shocked = decompose(values, skipped), decompose(values + 10 * skipped, skipped)
    pd.testing.assert_frame_equal(calm.smoothed, shocked.smoothed)
    np.testing.assert_allclose(shocked.adjusted - calm.adjusted, 10 * skipped, atol=1e-9)
    np.testing.assert_allclose(shocked.forecast["mean"] - calm.forecast["mean"], 10)


def test_the_peak_month_follows_a_pattern_that_moves(swinging):
    values = swinging(246, start="1980-07")
    peak = np.where(values.index.year < 1990, 7, 8)
    peaks = decompose(values + 3 * (values.index.month == peak)).peak_month
    assert list(peaks) == list(range(1981, 2001))
    assert [peaks[year] for year in (1981, 1988, 1991, 2000)] == [7, 7, 8, 8]


def test_too_little_of_a_series_is_refused(swinging):
    values = swinging(60)
    for scant in (values.iloc[:23], values.where(values.index.month != 2)):
        with pytest.raises(DataError, match="every calendar month"):
            decompose(scant)


def dummy_fit(values, months):
    table = pd.DataFrame({"year": months.year, "month": months.month}, months).astype(str)
    dummies = pd.get_dummies(table).astype(float)
    return dummies @ np.linalg.lstsq(dummies.loc[values.index], values)[0]


def test_the_rival_is_least_squares_on_each_side_of_the_break(swinging):
    values = swinging(100, start="1980-04")
    values.iloc[[5, 50]] = np.nan
    sides = values[:"1983-12"].dropna(), values["1984-01":].dropna()
    residuals = pd.concat([side - dummy_fit(side, side.index) for side in sides])
    fit = decompose(values)
    assert break_regression(fit, 1983) == (1983, pytest.approx(residuals.abs().mean()))
    assert break_regression(fit) == min(
        (break_regression(fit, year) for year in range(1980, 1988)), key=lambda pair: pair[1]
    )
    with pytest.raises(DataError, match="1980 to 1987"):
        break_regression(fit, 1988)


def test_one_step_errors_are_those_of_forecasts_from_the_past_alone(swinging):
    values = swinging(60)
    variances = decompose(values.iloc[:30]).variances
    errors = []
    for month in values.index[30:]:
        past = values[: month - 1]
        side = past["1983-01":] if month.year > 1983 else past
        stand_in = month - 12 if month.month == 1 else month
        forecasts = (
            decompose(past, variances=variances).forecast["mean"].iloc[0],
            dummy_fit(side, side.index.union([month]))[stand_in],
            past.iloc[-1] + past.iloc[-12] - past.iloc[-13],
        )
        errors.append(np.abs(values[month] - np.array(forecasts)))
    scored = one_step_errors(decompose(values), 1982)
    assert (scored.first, scored.months) == ("1982-07", 30)
    assert [scored.model, scored.regression, scored.naive] == pytest.approx(np.mean(errors, axis=0))


def test_our_adjustment_is_near_the_official_one(sample):
    raw = sample.monthly["UNRATENSA"]
    fit = decompose(raw, sample.is_excluded(raw.index))
    gaps = (fit.adjusted - sample.rate).abs().drop(pd.period_range("2020-03", "2021-12", freq="M"))
    assert official_gap(sample, fit) == pytest.approx(gaps.mean())
    assert gaps.mean() < 0.12
    assert np.isnan(fit.adjusted["2025-10"])
    assert gaps["2025-11"] < 0.2
