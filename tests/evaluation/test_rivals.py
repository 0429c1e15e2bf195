from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import norm

from tests.histories import history_of
from unemp.errors import FitError
from unemp.evaluation.events import headline_event, recession
from unemp.evaluation.rivals import base_rate, fit_probit, yield_probit
from unemp.models import ar1


def test_the_recession_event_covers_the_twelve_months_after_the_origin(sample):
    """USREC is 1 from January 2008 to June 2009."""
    happened = recession(sample).happened
    assert happened[["2006-12", "2007-01", "2009-05", "2009-06"]].tolist() == [0, 1, 1, 0]
    assert happened.last_valid_index() == sample.origin - 12


def test_another_series_is_scored_on_a_rise_of_a_point(sample):
    values = [3.1] * 14 + [4.0, np.nan, 4.1] + [3.0] * 12
    table = pd.DataFrame({"X": values}, pd.period_range("2000-01", periods=29, freq="M"))
    event = headline_event(replace(sample, series="X", monthly=table))
    assert event.name == "rise"
    np.testing.assert_equal(
        event.happened.values, [0] * 4 + [1] * 10 + [0, np.nan, 0] + [np.nan] * 12
    )
    assert event.under_way[event.under_way == 1].index.astype(str).tolist() == ["2001-05"]


def test_the_base_rate_waits_for_the_nber(sample):
    event = recession(sample)
    assert base_rate(event, pd.Period("2010-01")) == event.happened[:"2007-01"].mean()
    assert base_rate(event, pd.Period("1949-01")) == 0.5


def test_the_probit_maximises_the_likelihood():
    rng = np.random.default_rng(0)
    spread = rng.normal(1, 1, 500)
    happened = (rng.standard_normal(500) < 0.2 - 0.8 * spread).astype(float)
    best = minimize(
        lambda b: -norm.logcdf((2 * happened - 1) * (b[0] + b[1] * spread)).sum(), [0, 0]
    )
    assert fit_probit(happened, spread) == pytest.approx(best.x, abs=1e-3)
    assert np.isfinite(fit_probit((spread < 0).astype(float), spread)).all()


def test_a_probit_without_a_spread_is_the_base_rate(sample):
    event, origin = recession(sample), pd.Period("2006-12")
    bare = replace(sample, monthly=sample.monthly.drop(columns="GS10"))
    assert yield_probit(event, origin, bare) == base_rate(event, origin)
    assert yield_probit(event, origin, sample) > 0.5  # the curve was inverted


def test_the_ar1_has_the_moments_of_its_least_squares_fit(sample):
    history = sample.through(pd.Period("2019-12"))
    rate = history.rate.to_numpy()
    phi, constant = np.polyfit(rate[:-1], rate[1:], 1)
    sigma = np.std(rate[1:] - phi * rate[:-1], ddof=2)
    last = ar1.forecast(history, 0, draws=40_000).future[:, -1]
    mean = constant / (1 - phi)
    assert last.mean() == pytest.approx(mean + phi**24 * (rate[-1] - mean), abs=0.02)
    assert last.std() == pytest.approx(sigma * np.sqrt((1 - phi**48) / (1 - phi**2)), rel=0.02)
    with pytest.raises(FitError, match="Supply more"):
        ar1.forecast(sample.through(pd.Period("1948-06")), 0)


def test_the_ar1_skips_the_pandemic_and_starts_from_the_last_print(sample):
    history = sample.through(pd.Period("2020-04"))
    rate = history.rate[:"2020-02"].to_numpy()
    phi, constant = np.polyfit(rate[:-1], rate[1:], 1)
    first = ar1.forecast(history, 0, draws=40_000).future[:, 0]
    assert first.mean() == pytest.approx(constant + phi * 14.8, abs=0.005)
    assert first.std() == pytest.approx(np.std(rate[1:] - phi * rate[:-1], ddof=2), rel=0.02)


def test_the_ar1_of_an_explosive_series_is_a_random_walk_with_drift():
    rate = 1.1 ** np.arange(13)
    changes = np.diff(rate)
    last = ar1.forecast(history_of(rate), 0, draws=40_000).future[:, -1]
    assert last.mean() == pytest.approx(rate[-1] + 24 * changes.mean(), abs=0.01)
    assert last.std() == pytest.approx(np.sqrt(24) * changes.std(ddof=2), rel=0.02)


def test_the_ar1_of_a_series_that_never_moves_stays_there():
    assert (ar1.forecast(history_of(np.full(24, 4.0)), 0).future == 4).all()
