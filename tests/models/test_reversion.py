import json
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.commands import refusal, unemp
from tests.histories import generated_rate, history_of
from tests.models import quadrature
from unemp.errors import FitError
from unemp.models import reversion, sampler
from unemp.models.diagnostics import Diagnostics, diagnose
from unemp.models.likelihood import CutNormal, draw_exactly
from unemp.models.transitions import Frequency, group, transitions
from unemp.signals import statistics

MONTHLY, ANNUAL = Frequency

# Mean and sd on the sample through 2019-12.
EXACT = {
    ("linear", MONTHLY): {
        "ubar": (5.6848, 1.1383),
        "phi": (0.9931, 0.0039),
        "sigma": (0.2079, 0.005),
    },
    ("linear", ANNUAL): {
        "ubar": (5.6967, 0.7821),
        "phi": (0.8074, 0.0788),
        "sigma": (1.0472, 0.0895),
    },
    ("tanh", MONTHLY): {
        "ubar": (5.6133, 0.741),
        "beta": (-0.1847, 0.1623),
        "lam": (0.1305, 0.1906),
        "sigma": (0.2079, 0.005),
    },
    ("tanh", ANNUAL): {
        "ubar": (5.5356, 0.716),
        "beta": (-0.4059, 0.1584),
        "lam": (0.4766, 0.2778),
        "sigma": (1.0497, 0.0879),
    },
}


@pytest.fixture(scope="module")
def through_2019(sample):
    return sample.through(pd.Period("2019-12"))


@pytest.fixture(scope="module")
def fitted(through_2019):
    return cache(lambda name, frequency: reversion.fit(through_2019, name, frequency))


def assert_agrees(draws, exact):
    for name, (mean, sd) in exact.items():
        assert draws[name].mean() == pytest.approx(mean, abs=0.1 * sd), name
        assert draws[name].std() == pytest.approx(sd, rel=0.1), name


def assert_matches_oracle(history, name, frequency):
    exact = quadrature.posterior(name, *quadrature.pairs(history.rate, frequency is ANNUAL))
    assert_agrees(reversion.fit(history, name, frequency).draws, exact)


@pytest.mark.parametrize(("name", "frequency"), EXACT)
def test_the_oracle_gives_the_known_posterior(through_2019, name, frequency):
    pairs = quadrature.pairs(through_2019.rate, frequency is ANNUAL)
    found = quadrature.posterior(name, *pairs)
    for parameter, (mean, sd) in EXACT[name, frequency].items():
        assert found[parameter] == pytest.approx((mean, sd), abs=0.005 * sd + 6e-5)


@pytest.mark.parametrize(("name", "frequency"), EXACT)
def test_the_sampler_gives_the_known_posterior(fitted, name, frequency):
    posterior = fitted(name, frequency)
    assert_agrees(posterior.draws, EXACT[name, frequency])
    assert min(posterior.diagnostics.ess.values()) >= 2000


@pytest.mark.parametrize(
    ("frequency", "product", "steep"),
    [(MONTHLY, (-0.0079, 0.0047), 0.33), (ANNUAL, (-0.1865, 0.1212), 0.96)],
)
def test_beta_and_lam_have_the_known_joint_law(fitted, frequency, product, steep):
    beta, lam = (fitted("tanh", frequency).draws[name].ravel() for name in ("beta", "lam"))
    assert_agrees({"product": beta * lam}, {"product": product})
    assert np.mean(lam > 0.1) == pytest.approx(steep, abs=0.02)
    means, sds = zip(*(EXACT["tanh", frequency][name] for name in ("beta", "lam")), strict=True)
    correlation = (product[0] - np.prod(means)) / np.prod(sds)  # 0.52 monthly, 0.16 annual
    assert np.corrcoef(beta, lam)[0, 1] == pytest.approx(correlation, abs=0.04)


@pytest.mark.parametrize("frequency", Frequency)
@pytest.mark.parametrize("name", ["linear", "tanh", "logit"])
@pytest.mark.parametrize(
    "window", [("1948-01", "2026-09"), ("1970-01", "1995-06"), ("2016-10", "2026-09")]
)
def test_the_sampler_matches_the_oracle_on_other_windows(sample, window, name, frequency):
    """The first and the last window hold the pandemic and the gap of October 2025."""
    history = replace(sample, monthly=sample.monthly.loc[window[0] : window[1]])
    assert_matches_oracle(history, name, frequency)


@pytest.mark.parametrize(("name", "months"), [("tanh", 500), ("linear", 4200)])
def test_unrounded_data_stay_exact(name, months):
    assert_matches_oracle(history_of(generated_rate(months), "1600-01"), name, MONTHLY)


def test_the_walk_matches_its_one_dimensional_integral(through_2019, fitted):
    change = through_2019.rate.diff().dropna().to_numpy()
    sigma = np.linspace(0.15, 0.3, 2000)
    log_density = stats.norm.logpdf(change[:, None], 0, sigma).sum(axis=0) - sigma**2 / 2
    weights = np.exp(log_density - log_density.max())
    mean = np.average(sigma, weights=weights)
    sd = np.sqrt(np.average((sigma - mean) ** 2, weights=weights))
    assert_agrees(fitted("walk", MONTHLY).draws, {"sigma": (mean, sd)})


def test_the_asymmetric_model_recovers_its_term():
    generator, rate = np.random.default_rng(1), [5.5]
    for _ in range(839):
        gap = rate[-1] - 5.5
        drift = -0.2 * np.tanh(0.5 * gap) - 0.25 * max(gap, 0)
        rate.append(round(rate[-1] + drift + generator.normal(0, 0.6), 1))
    gamma = reversion.fit(history_of(rate), "asymmetric").draws["gamma"]
    assert np.quantile(gamma, 0.005) < -0.25 < np.quantile(gamma, 0.995) < 0


@pytest.mark.parametrize("level", [2, 25])
@pytest.mark.parametrize("name", ["linear", "tanh", "logit"])
def test_a_series_far_from_the_us_level_gets_the_same_fan_in_proportion(name, level):
    def relative_fan(level):
        history = history_of(np.round(generated_rate(360, level), 1))
        paths = reversion.simulate(reversion.fit(history, name, ANNUAL), history, 15)
        return np.quantile(paths.future[:, -1], [0.05, 0.5, 0.95]) / history.rate.mean()

    assert relative_fan(level)[1] == pytest.approx(1, abs=0.05)
    # Not exactly: prints are rounded, and the logit skews less at 25% than at 5.5%.
    assert relative_fan(level) == pytest.approx(relative_fan(5.5), rel=0.06)


def test_transitions_skip_the_gap_the_pandemic_and_the_unfinished_year(sample):
    monthly, annual = (transitions(sample, frequency).index for frequency in Frequency)
    left_out = sample.rate.index[1:].difference(monthly).astype(str).tolist()
    pandemic = pd.period_range("2020-03", "2022-01", freq="M").astype(str).tolist()
    assert left_out == [*pandemic, "2025-10", "2025-11"]
    assert annual.year.tolist() == [*range(1949, 2020), 2023, 2024, 2025]


@given(st.lists(st.integers(20, 120), min_size=2, max_size=400), st.floats(-1, 1))
def test_grouping_keeps_the_sum_of_squares(tenths, slope):
    rate = np.array(tenths) / 10
    data = group(rate[:-1], rate[1:])
    grouped = data.scatter + np.sum(data.size * (data.mean_change - slope * data.start) ** 2)
    direct = np.sum((np.diff(rate) - slope * rate[:-1]) ** 2)
    assert grouped == pytest.approx(direct, rel=1e-4, abs=1e-6)


@pytest.mark.parametrize(("mean", "low"), [(0.5, 0.0), (5.0, 0.0), (-2.0, 0.0), (3.0, None)])
def test_the_strength_is_drawn_exactly_even_far_into_a_tail(mean, low):
    law = CutNormal(np.full(5000, mean), np.array(100.0), low, np.array(1.0))
    draws = draw_exactly(law, np.random.default_rng(0))
    bounds = (np.array([-np.inf if low is None else low, 1.0]) - mean) / 0.1
    assert stats.kstest(draws, stats.truncnorm(*bounds, mean, 0.1).cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("name", "reach", "like_2020", "negative"),
    [("linear", 0.33, 0.006, 0.04), ("tanh", 0.26, 0.004, 0.10)],
)
def test_annual_paths_give_the_known_chances(
    through_2019, fitted, name, reach, like_2020, negative
):
    paths = reversion.simulate(fitted(name, ANNUAL), through_2019, 15)
    assert statistics.p_reach(paths, 7, 96) == pytest.approx(reach, abs=0.02)
    assert statistics.p_reach(paths, 6.7, 12) == pytest.approx(like_2020, abs=0.0015)
    assert np.mean(statistics.lowest(paths, 180) < 0) == pytest.approx(negative, abs=0.01)


def test_the_monte_carlo_error_of_a_probability_is_under_three_tenths_of_a_point(through_2019):
    def chance(seed):
        posterior = reversion.fit(through_2019, "tanh", ANNUAL, seed)
        return statistics.p_reach(reversion.simulate(posterior, through_2019, 15, seed), 6, 96)

    assert np.std([chance(seed) for seed in range(30)], ddof=1) < 0.003


def test_annual_paths_start_from_the_latest_month_and_logit_stays_positive(sample):
    paths = reversion.simulate(reversion.fit(sample, "logit", ANNUAL), sample, 15)
    assert [str(month) for month in paths.months[:2]] == ["2027-09", "2028-09"]
    assert paths.history[-1] == 4.2
    assert paths.future.min() > 0


def test_the_seed_alone_decides_the_numbers(sample):
    def future(seed):
        return reversion.forecaster("tanh", paths=100)(sample, seed).future

    np.testing.assert_array_equal(future(1), future(1))
    assert not np.array_equal(future(1), future(2))


def noise(**changes):
    draws = np.random.default_rng(0).normal(size=(4, 1000))
    return sampler.Chains({"ubar": draws}, 0, 4000)._replace(**changes)


@pytest.mark.parametrize(
    ("chains", "fault"),
    [
        (noise(divergences=5), "diverged"),
        (noise(draws={"ubar": noise().draws["ubar"] + np.arange(4)[:, None]}), "R-hat"),
        (noise(draws={"ubar": noise().draws["ubar"].repeat(4, axis=1)[:, :1000]}), "effective"),
        (noise(draws={"ubar": np.ones((4, 1000))}), "nan"),
    ],
)
def test_each_diagnostic_can_fail_a_fit(chains, fault):
    assert diagnose(noise()).faults == []
    assert fault in " ".join(diagnose(chains).faults)


@pytest.mark.parametrize(
    ("ess", "r_hat", "divergences"),
    [(1999, 1.01, 4), (np.nan, 1.01, 4), (2000, 1.011, 4), (2000, np.nan, 4), (2000, 1.01, 5)],
)
def test_the_limits_are_the_documented_ones(ess, r_hat, divergences):
    assert Diagnostics({"ubar": 2000}, {"ubar": 1.01}, 4, 4000).faults == []
    assert len(Diagnostics({"ubar": ess}, {"ubar": r_hat}, divergences, 4000).faults) == 1


def test_a_failed_fit_is_retried_with_stricter_settings(through_2019, monkeypatch):
    # So low a target makes NUTS take steps that really do diverge.
    monkeypatch.setattr(reversion, "USUAL", sampler.Care(0.02, 1))
    posterior = reversion.fit(through_2019, "tanh")
    assert posterior.retried
    assert_agrees(posterior.draws, EXACT["tanh", MONTHLY])


def test_a_fit_that_fails_twice_gives_no_numbers(through_2019, monkeypatch):
    monkeypatch.setattr(reversion, "USUAL", sampler.Care(0.02, 1))
    monkeypatch.setattr(reversion, "STRICT", sampler.Care(0.02, 2))
    with pytest.raises(FitError, match="failed its checks twice"):
        reversion.fit(through_2019, "tanh")


@pytest.mark.parametrize(
    ("rate", "frequency", "cause"),
    [([5.0] * 120, MONTHLY, "never changes"), (generated_rate(60), ANNUAL, "longer history")],
)
def test_data_with_nothing_to_learn_from_are_refused(rate, frequency, cause):
    with pytest.raises(FitError, match=cause):
        reversion.fit(history_of(rate), "linear", frequency)


def test_the_command_prints_a_fit():
    arguments = ["--frequency", "annual", "--source", "sample", "--through", "2019-12", "--json"]
    document = json.loads(unemp("fit", "linear", *arguments).stdout)
    assert document["parameters"]["phi"]["mean"] == pytest.approx(0.8074, abs=0.008)
    assert document["parameters"]["phi"]["ess"] >= 2000
    assert document["divergences"] <= 16


def test_the_command_names_the_models_it_knows():
    assert "linear, tanh" in refusal(unemp("fit", "cubic", "--source", "sample"))


def test_a_backtests_short_fit_is_the_start_of_the_full_one(sample):
    full, short = (reversion.fit(sample, "linear", short=short) for short in (False, True))
    assert short.diagnostics.iterations == full.diagnostics.iterations // 2
    for name, draws in short.draws.items():
        np.testing.assert_array_equal(draws, full.draws[name][:, : sampler.DRAWS // 2])
