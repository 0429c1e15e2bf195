"""A series as level, seasonal effect and noise, by the Kalman filter.

y[t] = level[t] + seasonal[t] + noise
level[t] = level[t-1] + slope[t-1] + shock     (the slope, if any, is a random walk too)
seasonal[t] + ... + seasonal[t-11] = shock
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from statistics import NormalDist

import numpy as np
import pandas as pd
from jaxtyping import Bool, Float
from scipy.optimize import minimize
from statsmodels.tsa.statespace.structural import UnobservedComponents

from unemp.errors import DataError, FitError

FEWEST_MONTHS = 24
HORIZON = 12
Z90 = NormalDist().inv_cdf(0.95)
# Without a floor, a series that repeats exactly has no maximum likelihood.
VARIANCE_FLOOR = 1e-9


@dataclass(frozen=True, slots=True, eq=False)
class Decomposition:
    """All in the unit of the series. Beside each state, `_q05` and `_q95` columns give its band."""

    observed: "pd.Series[float]"
    fitted: Bool[np.ndarray, " month"]  # the months that the fit saw
    variances: Mapping[str, float]
    smoothed: pd.DataFrame  # level, [slope,] seasonal, given every month
    filtered: pd.DataFrame  # the same, given the months so far; NaN until they settle the states
    seasonal_move: "pd.Series[float]"  # seasonal[t] - seasonal[t-1], given the months so far
    predicted: "pd.Series[float]"  # each month, given the months before it
    forecast: pd.DataFrame  # mean, q05, q95

    @property
    def adjusted(self) -> "pd.Series[float]":
        return self.observed - self.smoothed["seasonal"]

    @property
    def mae(self) -> float:
        """The mean absolute residual. It is in-sample, which favours a smoother."""
        return float((self.adjusted - self.smoothed["level"])[self.fitted].abs().mean())

    @property
    def peak_month(self) -> dict[int, int]:
        """The month of the highest seasonal effect, in each whole calendar year."""
        effects = self.smoothed["seasonal"]
        years = effects.groupby(pd.PeriodIndex(effects.index).year)
        return {int(str(year)): int(own.argmax()) + 1 for year, own in years if len(own) == 12}


def can_decompose(values: "pd.Series[float]") -> bool:
    seen = pd.PeriodIndex(values.dropna().index)
    return len(seen) >= FEWEST_MONTHS and seen.month.nunique() == 12


def decompose(
    observed: "pd.Series[float]",
    skipped: Bool[np.ndarray, " month"] | None = None,
    *,
    slope: bool = False,
    variances: Mapping[str, float] | None = None,
) -> Decomposition:
    """Fit a series on an unbroken monthly index, by maximum likelihood unless given `variances`.

    The fit treats `skipped` months as gaps, but they are adjusted like any other.
    """
    values = observed if skipped is None else observed.mask(skipped)
    if not can_decompose(values):
        raise DataError(
            f"The seasonal model needs {FEWEST_MONTHS} values, with every calendar month among "
            f"them; {observed.name} has {values.count()} outside the excluded months. "
            "Give a longer history."
        )
    # In units of a typical move, one set of starting values and tolerances suits every series.
    unit = float(values.dropna().diff().std()) or 1.0
    centre = float(values.mean())
    model = UnobservedComponents(
        (values.to_numpy() - centre) / unit,
        level="local linear trend" if slope else "local level",
        seasonal=12,
        use_exact_diffuse=True,
    )
    states = ["level", "slope", "seasonal"] if slope else ["level", "seasonal"]
    shocks = ["noise", *states]
    if variances is None:
        scaled = _maximise_likelihood(model)
    else:
        scaled = np.array([variances[name] for name in shocks]) / unit**2
    result = model.smooth(scaled, return_ssm=True)

    months = pd.PeriodIndex(observed.index)
    settled = np.arange(len(months)) >= result.nobs_diffuse
    offsets = np.array([centre if name == "level" else 0.0 for name in states])

    def bands(mean: np.ndarray, covariance: np.ndarray) -> pd.DataFrame:
        means = mean[: len(states)].T * unit + offsets
        spreads = Z90 * unit * np.sqrt(np.diagonal(covariance)[:, : len(states)].clip(min=0))
        names = [name + edge for edge in ("", "_q05", "_q95") for name in states]
        return pd.DataFrame(np.hstack([means, means - spreads, means + spreads]), months, names)

    smoothed = bands(result.smoothed_state, result.smoothed_state_cov)
    filtered = bands(result.filtered_state, result.filtered_state_cov)
    filtered.loc[~settled] = np.nan
    this_month, last_month = result.filtered_state[len(states) - 1 : len(states) + 1]
    ahead = result.predict(start=len(months), end=len(months) + HORIZON)
    mean = ahead.forecasts[0] * unit + centre
    if np.isnan(values.iloc[-1]):  # a skipped last month still says where the series stands
        mean += np.nan_to_num((observed - smoothed["level"] - smoothed["seasonal"]).iloc[-1])
    spread = Z90 * unit * np.sqrt(ahead.forecasts_error_cov[0, 0])
    return Decomposition(
        observed=observed,
        fitted=values.notna().to_numpy(),
        variances=dict(zip(shocks, (scaled * unit**2).tolist(), strict=True)),
        smoothed=smoothed,
        filtered=filtered,
        seasonal_move=pd.Series((this_month - last_month) * unit, months).where(settled),
        predicted=pd.Series(result.forecasts[0] * unit + centre, months).where(settled),
        forecast=pd.DataFrame(
            {"mean": mean, "q05": mean - spread, "q95": mean + spread},
            pd.period_range(months[-1] + 1, periods=HORIZON),
        ),
    )


def _maximise_likelihood(model: UnobservedComponents) -> Float[np.ndarray, " shock"]:
    """The variances. statsmodels' own `fit` stops early, and the likelihood can have two peaks."""

    def loss(deviations: np.ndarray) -> float:
        return float(-model.loglike(deviations**2 + VARIANCE_FLOOR) / model.nobs)

    grid = product((0.03, 0.3), repeat=model.k_params)
    start = min((np.array(point) for point in grid), key=loss)
    best = minimize(loss, start, method="BFGS")
    if not best.success:  # near a variance of zero, numerical gradients are too coarse
        best = minimize(loss, best.x, method="Nelder-Mead", options={"maxfev": 4000})
    if not best.success or not np.isfinite(best.fun):
        raise FitError("The seasonal model did not converge. Look for wild values in the series.")
    return np.asarray(best.x**2 + VARIANCE_FLOOR)
