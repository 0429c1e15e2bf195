"""Scores of forecasts. The outcome comes first, and an unknown outcome (NaN) scores NaN."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

Series = Float[np.ndarray, " case"]
Draws = Float[np.ndarray, "draw case"]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean with its 90% interval, which is absent where the cases are too few for one."""

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True, slots=True)
class Bin:
    """How often an event came after the probabilities from `low` up to `high`."""

    low: float
    high: float
    cases: int
    forecast: float
    observed: float


def crps(outcome: Series, draws: Draws) -> Series:
    """The continuous ranked probability score, E|X - y| - E|X - X'| / 2. Lower is better."""
    count = len(draws)
    weights = (2 * np.arange(count) - count + 1) / count**2
    score: Series = np.abs(draws - outcome).mean(axis=0) - weights @ np.sort(draws, axis=0)
    return score


def pit(outcome: Series, draws: Draws, uniform: Series) -> Series:
    """The outcome's rank among the draws, with ties broken by `uniform`: flat if calibrated."""
    rank = (draws < outcome).mean(axis=0) + uniform * (draws == outcome).mean(axis=0)
    return np.where(np.isnan(outcome), np.nan, rank)


def covered(outcome: Series, low: Series, high: Series) -> Series:
    """1 where the band holds the outcome, ends included, and 0 where it does not."""
    return np.where(np.isnan(outcome), np.nan, (low <= outcome) & (outcome <= high))


def rmse(outcome: Series, forecast: Series) -> float:
    return float(np.sqrt(np.mean((outcome - forecast) ** 2)))


def brier(happened: Series, probability: Series) -> Series:
    """The squared error of each probability. Lower is better."""
    errors: Series = (probability - happened) ** 2
    return errors


def reliability(happened: Series, probability: Series, bins: int = 5) -> tuple[Bin, ...]:
    """Probabilities beside frequencies, in the equally wide bins that hold any case."""
    place = np.minimum((probability * bins).astype(int), bins - 1)
    members = {int(number): place == number for number in np.unique(place)}
    return tuple(
        Bin(
            low=number / bins,
            high=(number + 1) / bins,
            cases=int(inside.sum()),
            forecast=float(probability[inside].mean()),
            observed=float(happened[inside].mean()),
        )
        for number, inside in members.items()
    )


def block_bootstrap(values: Series, block: int = 24, resamples: int = 2000) -> Estimate:
    """The mean of consecutive scores, with an interval from circular blocks of them.

    Forecasts a month apart share most of their future, so single scores cannot be resampled.
    """
    count = len(values)
    if count < 3 * block:
        return Estimate(float(values.mean()), None, None)
    block_means = values[(np.arange(count)[:, None] + np.arange(block)) % count].mean(axis=1)
    starts = np.random.default_rng(0).integers(count, size=(resamples, count // block))
    low, high = np.quantile(block_means[starts].mean(axis=1), [0.05, 0.95])
    return Estimate(float(values.mean()), float(low), float(high))
