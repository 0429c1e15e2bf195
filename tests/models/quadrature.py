"""Exact posteriors by quadrature, written from the equations with none of the product's code."""

import numpy as np
from scipy.special import logit, logsumexp


def pairs(rate, annual=False):
    """Each usable (start, end), found month by month."""
    step = 12 if annual else 1
    usable = {
        month: value
        for month, value in rate.dropna().items()
        if not "2020-03" <= str(month) <= "2021-12" and (month.month == 12 or not annual)
    }
    return np.array([(usable[m - step], usable[m]) for m in usable if m - step in usable]).T


def posterior(model, start, end):
    """Each parameter's mean and sd."""
    if model == "logit":
        return _tanh(logit(start / 100), logit(end / 100), -2.84, 0.19, -0.058, 0.038, 2.6, 0.135)
    if model == "tanh":
        return _tanh(start, end, 5.5, 1, -0.3, 0.2, 0.5, 0.7)
    ubar, log_width = _even(-4, 15, 200)
    gap, log_gap_width = _dense_near_zero(1, 600)
    shape = start - ubar[:, None]
    squares = _squares(end - start, shape, -gap)
    log_prior = (log_width - ((ubar - 5.5) / 2) ** 2 / 2)[:, None] + log_gap_width
    return _moments({"ubar": ubar[:, None], "phi": 1 - gap}, log_prior, squares, len(start), 1)


def _tanh(start, end, centre, centre_sd, beta_mean, beta_sd, lam_sd, sigma_sd):
    ubar, log_ubar = _even(centre - 5.5 * centre_sd, centre + 5.5 * centre_sd, 50)
    lam, log_lam = _dense_near_zero(5 * lam_sd, 90)
    pull, log_pull = _dense_near_zero(6 * beta_sd - beta_mean, 120)
    shape = np.tanh(lam[:, None] * (start - ubar[:, None, None]))
    log_prior = (
        (log_ubar - ((ubar - centre) / centre_sd) ** 2 / 2)[:, None, None]
        + (log_lam - (lam / lam_sd) ** 2 / 2)[:, None]
        + (log_pull - ((pull + beta_mean) / beta_sd) ** 2 / 2)
    )
    grids = {"ubar": ubar[:, None, None], "lam": lam[:, None], "beta": -pull}
    return _moments(grids, log_prior, _squares(end - start, shape, -pull), len(start), sigma_sd)


def _squares(change, shape, strength):
    """The sum of (change - strength * shape)^2 over transitions, for every grid point."""
    cross, own = (shape @ change)[..., None], (shape**2).sum(axis=-1)[..., None]
    return change @ change - 2 * strength * cross + strength**2 * own


def _moments(grids, log_prior, squares, count, sigma_sd):
    # Sigma meets the rest only through the sum of squares, so integrate it on a table of those.
    table = np.geomspace(squares.min(), squares.max(), 1500)
    sigma = np.sqrt(table[0] / count) * np.geomspace(0.2, 30, 1200)
    joint = (1 - count) * np.log(sigma) - table[:, None] / (2 * sigma**2)
    joint -= (sigma / sigma_sd) ** 2 / 2
    evidence = logsumexp(joint, axis=1)
    given = np.exp(joint - evidence[:, None])

    def at_squares(values):
        return np.interp(np.log(squares), np.log(table), values)

    log_weight = log_prior + at_squares(evidence)
    weight = np.exp(log_weight - logsumexp(log_weight))
    powers = {name: (grid, grid**2) for name, grid in grids.items()}
    powers["sigma"] = at_squares(given @ sigma), at_squares(given @ sigma**2)
    raw = {name: [np.sum(weight * power) for power in both] for name, both in powers.items()}
    return {name: (mean, np.sqrt(square - mean**2)) for name, (mean, square) in raw.items()}


def _even(low, high, points):
    return np.linspace(low, high, points), np.zeros(points)


def _dense_near_zero(high, points):
    """Midpoints in t for x = high * t^3, with the log of each cell's width."""
    t = (np.arange(points) + 0.5) / points
    return high * t**3, 2 * np.log(t)
