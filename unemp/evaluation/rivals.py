"""The rivals that give only a probability. Each sees the outcomes published by its origin."""

import numpy as np
import pandas as pd
from jaxtyping import Float

from unemp.data.history import History
from unemp.evaluation.events import Event

NEWTON_STEPS = 25
RIDGE = 1e-3  # keeps the coefficients finite where the spread separates the outcomes


def base_rate(event: Event, origin: pd.Period) -> float:
    """How often the event has happened so far: one half before any outcome is known."""
    known = _published(event, origin)
    return float(known.mean()) if len(known) else 0.5


def yield_probit(event: Event, origin: pd.Period, history: History) -> float:
    """A probit of the event on GS10 - TB3MS, or the base rate where it cannot be fitted."""
    from scipy.special import ndtr

    if not (history.has("GS10") and history.has("TB3MS")):
        return base_rate(event, origin)
    spread = (history.monthly["GS10"] - history.monthly["TB3MS"]).loc[:origin].dropna()
    happened = _published(event, origin).reindex(spread.index).to_numpy()
    known = ~np.isnan(happened)
    if len(np.unique(happened[known])) < 2:
        return base_rate(event, origin)
    intercept, slope = fit_probit(happened[known], spread.to_numpy()[known])
    return float(ndtr(intercept + slope * spread.iloc[-1]))


def fit_probit(
    happened: Float[np.ndarray, " case"], predictor: Float[np.ndarray, " case"]
) -> Float[np.ndarray, "2"]:
    """Intercept and slope by Newton's method. statsmodels takes a second to import."""
    from scipy.special import log_ndtr

    signed = (2 * happened - 1)[:, None] * np.column_stack([np.ones_like(predictor), predictor])
    coefficients = np.zeros(2)
    for _ in range(NEWTON_STEPS):
        index = signed @ coefficients
        mills = np.exp(-(index**2) / 2 - log_ndtr(index)) / np.sqrt(2 * np.pi)
        curvature = (signed.T * mills * (mills + index)) @ signed + RIDGE * np.eye(2)
        step = np.linalg.solve(curvature, mills @ signed - RIDGE * coefficients)
        coefficients += step
        if np.abs(step).max() < 1e-6:
            break
    return coefficients


def _published(event: Event, origin: pd.Period) -> "pd.Series[float]":
    return event.happened.loc[: origin - event.delay].dropna()
