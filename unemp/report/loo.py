"""Leave-one-out cross-validation by Pareto-smoothed importance sampling.

After Vehtari, Gelman and Gabry (2017), with Zhang and Stephens's (2009) fit of the tail. ArviZ
does the same, but is an optional extra and slow to import. The tests hold the two together.
"""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float
from scipy.special import logsumexp, softmax

from unemp.models.catalogue import Model
from unemp.report.pointwise import BLOCK, Draws, log_density

RELIABLE_K = 0.7  # above it, the weights' tail is too heavy for the estimate to be trusted


class Loo(NamedTuple):
    elpd: Float[np.ndarray, " step"]  # the log density of each step, had it been left out
    pareto_k: Float[np.ndarray, " step"]


def leave_one_out(model: Model, draws: Draws, start: np.ndarray, end: np.ndarray) -> Loo:
    distinct, member = np.unique(np.column_stack([start, end]), axis=0, return_inverse=True)
    blocks = np.split(distinct, range(BLOCK, len(distinct), BLOCK))
    parts = [psis(log_density(model, draws, *block.T)) for block in blocks]
    return Loo(*np.hstack(parts)[:, member.ravel()])


def psis(log_likelihood: Float[np.ndarray, "draw step"]) -> Loo:
    # A draw's weight is 1 / likelihood, so the heaviest come last.
    ratios = np.sort(np.ascontiguousarray(-log_likelihood.T), axis=1)
    log_weights = ratios - ratios[:, -1:]
    draws = ratios.shape[1]
    length = int(np.ceil(min(draws / 5, 3 * np.sqrt(draws))))
    cutoff = np.exp(log_weights[:, -length - 1, None])
    excess = np.maximum(np.exp(log_weights[:, -length:]) - cutoff, 1e-100)
    k, scale = _fit_pareto(excess)
    shares = (np.arange(length) + 0.5) / length
    smoothed = cutoff + scale * np.expm1(-k * np.log1p(-shares)) / k
    log_weights[:, -length:] = np.minimum(np.log(smoothed), 0)
    return Loo(logsumexp(log_weights - ratios, axis=1) - logsumexp(log_weights, axis=1), k[:, 0])


def _fit_pareto(excess: Float[np.ndarray, "step tail"]) -> tuple[np.ndarray, np.ndarray]:
    """The generalised Pareto shape and scale of each sorted row, as columns."""
    length = excess.shape[1]
    points = 30 + int(np.sqrt(length))
    quartile = excess[:, int(length / 4 + 0.5) - 1, None]
    grid = 1 / excess[:, -1:] + (1 - np.sqrt(points / (np.arange(points) + 0.5))) / (3 * quartile)
    shapes = np.log1p(-grid[:, :, None] * excess[:, None]).mean(axis=2)
    weights = softmax(length * (np.log(-grid / shapes) - shapes - 1), axis=1)
    slope = (weights * grid).sum(axis=1, keepdims=True)
    k = np.log1p(-slope * excess).mean(axis=1, keepdims=True)
    return (length * k + 10 * 0.5) / (length + 10), -k / slope  # ten imagined draws at k = 0.5
