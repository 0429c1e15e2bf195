"""Keeps a seasonal swing away from models that are meant for adjusted data."""

from dataclasses import replace

import numpy as np
import pandas as pd

from unemp.data.history import History

FEWEST_CHANGES = 23  # two years of values
RECENT_CHANGES = 120
# Official adjusted series keep a trace of seasonality, so the swing must be both sure and large.
SURE_AT = 3.0  # standard normal deviates
LEAST_SHARE = 0.2  # of the variance of monthly changes


def is_seasonal(values: "pd.Series[float]") -> bool:
    """Whether the calendar month predicts the monthly change, over all years or the last ten."""
    changes = values.diff().round(9).dropna()
    return _month_matters(changes) or _month_matters(changes.iloc[-RECENT_CHANGES:])


def adjust_if_seasonal(history: History) -> History:
    """`history`, with its series adjusted and a note that says so if it has a seasonal swing."""
    rate, name = history.rate, history.series
    skipped = history.is_excluded(rate.index)
    if rate.mask(skipped).diff().count() < FEWEST_CHANGES:
        skipped = np.zeros_like(skipped)  # a short series cannot spare them
    if rate.diff().count() < FEWEST_CHANGES:
        note = f"{name} is too short to test for a seasonal swing, and is taken to be adjusted."
        return replace(history, notes=(*history.notes, note))
    if not is_seasonal(rate.mask(skipped)):
        return history
    adjusted = _adjust(rate, skipped)
    if np.allclose(rate, rate.round(1), equal_nan=True):
        adjusted = adjusted.round(1)  # rules such as Sahm's are defined on rounded prints
    note = (
        f"{name} has a seasonal swing, so every figure here is for the series as seasonally "
        f"adjusted by unemp: {adjusted.iloc[-1]:.4g} in {history.origin.strftime('%B %Y')}, "
        f"against {rate.iloc[-1]:.4g} unadjusted."
    )
    monthly = history.monthly.copy()
    monthly[name] = adjusted
    return replace(history, monthly=monthly, notes=(*history.notes, note))


def _month_matters(changes: "pd.Series[float]") -> bool:
    """An analysis of variance, on changes clipped so that a few huge ones cannot hide a swing."""
    if len(changes) < FEWEST_CHANGES:
        return False
    changes = changes.clip(float(changes.quantile(0.02)), float(changes.quantile(0.98)))
    if changes.nunique() == 1:
        return False
    by_month = changes.groupby(pd.PeriodIndex(changes.index).month).transform("mean")
    share = by_month.var() / changes.var()
    between, within = 11, len(changes) - 12
    ratio = (share / between) / (max(1 - share, 1e-12) / within)
    # Paulson's normal approximation to the F distribution, which spares importing SciPy.
    root, a, b = ratio ** (1 / 3), 2 / (9 * between), 2 / (9 * within)
    deviate = ((1 - b) * root - (1 - a)) / np.sqrt(a + b * root**2)
    return bool(deviate > SURE_AT and share > LEAST_SHARE)


def _adjust(rate: "pd.Series[float]", skipped: np.ndarray) -> "pd.Series[float]":
    """Take the swing to be a fixed amount or a fixed share, whichever predicts better of late."""
    from unemp.seasonal.model import decompose  # statsmodels is slow to import and seldom needed

    amount = decompose(rate, skipped, slope=True)
    if (rate <= 0).any():
        return amount.adjusted
    share = decompose(rate.apply(np.log), skipped, slope=True)

    def error(predicted: "pd.Series[float]") -> float:
        return float((predicted - rate)[~skipped].iloc[-RECENT_CHANGES:].abs().mean())

    if error(amount.predicted) < error(share.predicted.apply(np.exp)) and amount.adjusted.min() > 0:
        return amount.adjusted
    return share.adjusted.apply(np.exp)
