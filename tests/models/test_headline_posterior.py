"""The headline's closed forms against NumPyro, exact normal theory and generated data."""

import jax
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd
import pytest
from numpyro.infer.util import log_density
from scipy.special import logit

from unemp.models import headline
from unemp.models import headline_state as memory
from unemp.models.headline_inputs import (
    CLAIMS,
    HORIZON,
    PAST,
    PAYROLLS,
    RATE,
    SERIES,
    YEARS,
    Observed,
    observe,
)
from unemp.models.headline_paths import simulate_block, start
from unemp.models.headline_posterior import (
    estimate,
    local_variance,
    prior_scales,
    regress,
    regression_table,
)

ALL = np.ones(SERIES, dtype=bool)


def test_the_closed_form_is_the_posterior_of_the_numpyro_model():
    """Its log density is quadratic, so gradient and curvature at one point prove it."""
    rng = np.random.default_rng(0)
    design, changes = rng.normal(size=(40, 3)), rng.normal(size=(40, 1))
    precisions, prior = rng.uniform(0.2, 3, (40, 1)), np.array([[0.1, 0.5, 2.0]])

    def model():
        coefficients = numpyro.sample("b", dist.Normal(0, prior[0]))
        noise = precisions[:, 0] ** -0.5
        numpyro.sample("change", dist.Normal(design @ coefficients, noise), obs=changes[:, 0])

    def density(coefficients):
        return log_density(model, (), {}, {"b": coefficients})[0]

    (mean,), (factor,) = jax.device_get(jax.jit(regress)(design, changes, precisions, prior))
    slope, curvature = jax.jit(lambda b: (jax.grad(density)(b), jax.hessian(density)(b)))(mean)
    np.testing.assert_allclose(slope, 0, atol=1e-4)
    np.testing.assert_allclose(factor @ factor.T, np.linalg.inv(-np.array(curvature)), atol=1e-6)


def test_momentum_is_an_exponential_mean_of_earlier_changes(sample):
    observed = observe(sample.through(pd.Period("2019-12")))
    units = jax.device_get(estimate(observed, ALL).units)
    design, changes = jax.device_get(jax.jit(regression_table)(observed, units))
    expected = pd.Series(changes[:, CLAIMS]).ewm(alpha=0.2, adjust=False).mean() * 9**0.25
    np.testing.assert_allclose(design[1:, 2 * SERIES + CLAIMS], expected[:-1], atol=1e-5)


def test_the_local_variance_follows_a_break_and_forgets_it_in_a_gap():
    squares = np.repeat([1.0, 9.0, 100.0], 100)[:, None] * np.ones(SERIES)
    variance = np.array(jax.jit(local_variance)(squares, squares < 50, np.full(SERIES, 5.0)))
    assert variance[[99, 199, 299], 0] == pytest.approx([1, 9, 5], abs=0.15)


def generated(seed):
    """The rate follows last month's claims, which have momentum; their shocks correlate 0.4."""
    rng = np.random.default_rng(seed)
    changes = rng.standard_normal((PAST + HORIZON, SERIES))
    changes[:, RATE] = 0.4 * changes[:, CLAIMS] + np.sqrt(0.84) * changes[:, RATE]
    for month in range(1, PAST):
        changes[month, :2] += np.array([0.25, 0.3]) * changes[month - 1, CLAIMS]
    changes[PAST:] = np.nan
    changes = (0.02 * changes).astype(np.float32)
    excluded, benchmarks = np.zeros(len(changes), bool), np.zeros((HORIZON, YEARS), np.float32)
    return Observed(changes.cumsum(axis=0), changes, ~np.isnan(changes), excluded, benchmarks)


def test_parameters_are_recovered_from_generated_data():
    """Up to the prior's pull toward zero, which normal theory gives exactly."""
    fits = [jax.device_get(estimate(generated(seed), ALL)) for seed in range(40)]
    prior = np.array(jax.jit(prior_scales)(ALL))
    for series, effect in ((RATE, 0.25), (CLAIMS, 0.3), (PAYROLLS, 0.0)):
        errors, widths = [], []
        for fit in fits:
            truth = np.zeros(memory.PREDICTORS)
            truth[CLAIMS] = effect * fit.units.usual[CLAIMS] / fit.units.usual[series]
            covariance = fit.factor[series] @ fit.factor[series].T
            pull = covariance[:, CLAIMS] * truth[CLAIMS] / prior[series, CLAIMS] ** 2
            errors.append(fit.mean[series] - (truth - pull))
            widths.append(np.sqrt(np.diag(covariance)))
        bias = np.abs(np.mean(errors, axis=0))
        assert bias[CLAIMS] < 0.02
        # A series' own slow momentum has the small downward bias of any autoregression.
        assert (bias <= 0.5 * np.mean(widths, axis=0)).all()
        assert np.mean(np.abs(errors) <= 1.645 * np.array(widths)) >= 0.9
        assert np.mean(widths, axis=0)[CLAIMS] < 0.7 * prior[series, CLAIMS]
    assert np.mean([f.correlation[RATE, CLAIMS] for f in fits]) == pytest.approx(0.4, abs=0.03)
    sizes = np.mean([np.sqrt(f.variance) * f.units.usual for f in fits], axis=0)
    assert sizes == pytest.approx(np.full(4, 0.02), rel=0.03)


@pytest.mark.parametrize("claims", [np.nan, 0.04], ids=["release day", "claims known"])
def test_the_next_print_has_the_exact_conditional_mean_and_variance(claims):
    observed = generated(0)
    posterior = jax.device_get(estimate(observed, ALL))
    posterior = posterior._replace(factor=0 * posterior.factor)
    observed.changes[PAST, CLAIMS] = claims
    observed.levels[PAST, CLAIMS] = observed.levels[PAST - 1, CLAIMS] + claims
    begin = jax.device_get(start(posterior, observed))._replace(hazard=np.float32(0))
    rates = np.hstack([simulate_block(posterior, begin, 0, block)[0] for block in range(8)])
    usual = posterior.units.usual
    drawn = (logit(rates.astype(float) / 100) - observed.levels[PAST - 1, RATE]) / usual[RATE]

    design, _ = jax.device_get(jax.jit(regression_table)(observed, posterior.units))
    mean, covariance = posterior.mean @ design[PAST], begin.root @ begin.root.T
    expected, variance = mean[RATE], covariance[RATE, RATE]
    if not np.isnan(claims):
        slope = covariance[RATE, CLAIMS] / covariance[CLAIMS, CLAIMS]
        expected += slope * (claims / usual[CLAIMS] - mean[CLAIMS])
        variance -= slope * covariance[RATE, CLAIMS]
    assert drawn.mean() == pytest.approx(expected, abs=1e-3)
    assert drawn.var() == pytest.approx(variance, rel=0.05)


def test_doubt_about_the_coefficients_widens_the_fan(sample):
    short = sample.through(pd.Period("1951-12"))
    fitted = headline.fit(short)
    sure = fitted.posterior._replace(factor=0 * np.array(fitted.posterior.factor))
    certain = headline.Fit(sure, (), (), {})
    wide, narrow = (headline.simulate(f, short, 0, 2000).future[:, 11] for f in (fitted, certain))
    assert wide.std() > 1.1 * narrow.std()
