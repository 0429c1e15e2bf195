"""Leave-one-out, against quadrature that really leaves each change out."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit, logsumexp, ndtr
from scipy.stats import norm

from tests.models.quadrature import pairs
from unemp.models import reversion
from unemp.models.catalogue import MODELS
from unemp.models.transitions import Frequency
from unemp.report.loo import RELIABLE_K, leave_one_out, psis
from unemp.report.pointwise import log_density, thin


def midpoints(low, high, count):
    return low + (high - low) * (np.arange(count) + 0.5) / count


def grid(*axes):
    return [axis.reshape(-1, 1) for axis in np.meshgrid(*axes)]


def exact_linear(start, end):
    ubar, phi, sigma = grid(midpoints(-1, 12, 40), midpoints(0.4, 1, 30), midpoints(0.7, 1.6, 20))
    prior = norm.logpdf(ubar, 5.5, 2) + norm.logpdf(sigma)
    return left_out(prior, norm.logpdf(end, ubar + phi * (start - ubar), sigma))


def exact_logit(start, end):
    ubar, beta, lam, sigma = grid(
        midpoints(-3.5, -2.2, 14),
        midpoints(-0.2, 0, 14),
        midpoints(0, 10, 20),
        midpoints(0.13, 0.29, 12),
    )
    prior = norm.logpdf(ubar, -2.84, 0.19) + norm.logpdf(beta, -0.058, 0.038)
    prior += norm.logpdf(lam, 0, 2.6) + norm.logpdf(sigma, 0, 0.135)
    x = logit(start / 100)
    centre = x + beta * np.tanh(lam * (x - ubar))
    # The density of the rate itself, as the slope of its distribution function: no Jacobian.
    below, above = (ndtr((logit((end + h) / 100) - centre) / sigma) for h in (-1e-3, 1e-3))
    return left_out(prior, np.log(np.maximum(above - below, 1e-300) / 2e-3))


def left_out(log_prior, log_likelihood):
    joint = log_prior + log_likelihood.sum(axis=1, keepdims=True)
    return logsumexp(joint) - logsumexp(joint - log_likelihood, axis=0)


@pytest.mark.parametrize(("name", "exact"), [("linear", exact_linear), ("logit", exact_logit)])
def test_each_score_is_that_of_a_fit_without_the_change(sample, name, exact):
    history = sample.through(pd.Period("2019-12", "M"))
    start, end = pairs(history.rate, annual=True)
    posterior = reversion.fit(history, name, Frequency.ANNUAL)
    draws = thin({key: chains.ravel() for key, chains in posterior.draws.items()})
    found, expected = leave_one_out(MODELS[name], draws, start, end), exact(start, end)
    assert found.elpd == pytest.approx(expected, abs=0.1)
    assert found.elpd.sum() == pytest.approx(expected.sum(), abs=0.25)
    assert found.pareto_k.max() < RELIABLE_K
    # The same draws scored without leaving anything out would fail that test.
    flattering = logsumexp(log_density(MODELS[name], draws, start, end), axis=0, b=1 / 4000)
    assert flattering.sum() > expected.sum() + 1


@given(st.sampled_from(list(MODELS)), st.floats(1, 30))
def test_every_models_density_is_per_percentage_point(name, start):
    values = {"ubar": 1.0, "phi": 0.9, "beta": -0.1, "lam": 1.0, "gamma": 0.01, "sigma": 0.2}
    draws = {key: np.array([value]) for key, value in values.items()}
    end = midpoints(-5, 35, 1000) if name != "logit" else midpoints(0.1, 70, 1000)
    density = np.exp(log_density(MODELS[name], draws, np.full(1000, start), end))
    assert density.sum() * (end[1] - end[0]) == pytest.approx(1, abs=0.002)


def test_k_measures_the_tail_and_flags_a_heavy_one():
    shapes = np.array([0.2, 0.5, 1.0])
    ratios = midpoints(0, 1, 4000)[:, None] ** -shapes  # exact Pareto quantiles
    assert psis(-np.log(ratios)).pareto_k == pytest.approx(shapes, abs=0.04)


@pytest.mark.filterwarnings("ignore:Estimated shape parameter")
def test_smoothing_matches_arviz():
    arviz = pytest.importorskip("arviz")
    centres = np.random.default_rng(0).normal(0, 0.5, (4, 1000, 1))
    log_likelihood = norm.logpdf([0.0, 1.0, 3.0, 6.0], centres)
    groups = {"posterior": {"mu": centres[..., 0]}, "log_likelihood": {"y": log_likelihood}}
    old = arviz.__version__.startswith("0.")
    data = arviz.from_dict(**groups) if old else arviz.from_dict(groups)
    theirs = arviz.loo(data, pointwise=True, reff=1.0)
    ours = psis(log_likelihood.reshape(4000, 4))
    assert ours.pareto_k == pytest.approx(theirs.pareto_k.values, abs=0.01)
    # Past the limit, ArviZ's own versions disagree on the score.
    reliable = ours.pareto_k < RELIABLE_K
    assert reliable.tolist() == [True, True, False, False]
    scores = (theirs.loo_i if old else theirs.elpd_i).values
    assert ours.elpd[reliable] == pytest.approx(scores[reliable], abs=0.01)
