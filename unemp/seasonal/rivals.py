"""What the seasonal model has to beat: a regression on month and year dummies, and a naive rule."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from jaxtyping import Float

from unemp.errors import DataError
from unemp.seasonal.model import Decomposition, can_decompose, decompose

Calendar = Float[np.ndarray, "year 12"]
# Each one-step forecast refits the regression, so a very long series is scored on its end.
MOST_MONTHS_SCORED = 600


@dataclass(frozen=True, slots=True)
class OneStep:
    """Mean absolute errors of forecasts that saw only the months before their target."""

    first: str
    months: int
    model: float
    regression: float
    naive: float  # last month plus the change of a year ago


def break_regression(fit: Decomposition, break_year: int | None = None) -> tuple[int, float]:
    """The break year and mean absolute residual of regressions through that year and after it.

    Without `break_year`, the one that fits best.
    """
    first_year, table = _calendar(fit.observed.where(fit.fitted))
    years = range(first_year, first_year + len(table) - 1)
    if break_year is not None and break_year not in years:
        raise DataError(
            f"A break after {break_year} leaves no data on one side. "
            f"Choose a year from {years[0]} to {years[-1]}."
        )

    def mae(year: int) -> float:
        sides = np.split(table, [year - first_year + 1])
        return float(np.nanmean(np.abs(np.vstack([side - _regress(side) for side in sides]))))

    chosen = min(years, key=mae) if break_year is None else break_year
    return chosen, mae(chosen)


def one_step_errors(fit: Decomposition, break_year: int) -> OneStep | None:
    """Score the later half of the series, with variances from the earlier half; None if too short.

    The regression is told of the break, and drops the years before it once it has a whole new one.
    """
    values = fit.observed.where(fit.fitted)
    start = max(len(values) // 2, len(values) - MOST_MONTHS_SCORED)
    if not can_decompose(values.iloc[:start]):
        return None
    slope = "slope" in fit.variances
    variances = decompose(values.iloc[:start], slope=slope).variances
    forecasts = pd.DataFrame(
        {
            "model": decompose(values, slope=slope, variances=variances).predicted,
            "regression": _regression_forecasts(values, start, break_year),
            "naive": values.shift(1) + values.diff().shift(12),
        }
    )
    errors = forecasts.sub(values, axis=0).iloc[start:].dropna().abs()
    if errors.empty:
        return None
    return OneStep(str(errors.index[0]), len(errors), *errors.mean().tolist())


def _regression_forecasts(
    values: "pd.Series[float]", start: int, break_year: int
) -> "pd.Series[float]":
    first_year, table = _calendar(values)
    forecasts = {}
    for month in pd.PeriodIndex(values.index)[start:]:
        top = break_year + 1 - first_year if month.year > break_year + 1 else 0
        past = table[top : month.year - first_year + 1].copy()
        past[-1, month.month - 1 :] = np.nan
        # In January the year has no effect of its own yet, so it takes the last one known.
        known = _regress(past)[:, month.month - 1]
        known = known[~np.isnan(known)]
        forecasts[month] = known[-1] if len(known) else np.nan
    return pd.Series(forecasts)


def _calendar(values: "pd.Series[float]") -> tuple[int, Calendar]:
    first, last = values.index[0], values.index[-1]
    padded = np.pad(values.to_numpy(), (first.month - 1, 12 - last.month), constant_values=np.nan)
    return first.year, padded.reshape(-1, 12)


def _regress(table: Calendar) -> Calendar:
    """Least-squares year effect plus month effect. Sweeping the years out leaves 12 unknowns."""
    seen = ~np.isnan(table)
    values = np.where(seen, table, 0.0)
    weights = seen / seen.sum(axis=1, keepdims=True).clip(min=1)
    year_means = (weights * values).sum(axis=1, keepdims=True)
    normal = np.diag(seen.sum(axis=0)) - seen.T @ weights
    months = np.linalg.lstsq(normal, (seen * (values - year_means)).sum(axis=0), rcond=1e-10)[0]
    fitted = year_means - (weights @ months)[:, None] + months
    return np.where(seen.any(axis=1, keepdims=True), fitted, np.nan)
