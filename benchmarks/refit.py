"""Effective draws per second of a refit, beside plain NumPyro and, if installed, nutpie.

    uv run --group peers python -m benchmarks.refit

Each round ends the data in a month that no sampler has seen, and times warm-up too. unemp keeps
only compiled code. nutpie's compiling is left out, and plain NumPyro's is what it costs.
"""

import importlib.util
import os
import platform
import sys
import time

import jax
import numpy as np
import pandas as pd
from numpyro.diagnostics import effective_sample_size

from benchmarks import plain_numpyro
from unemp.job.collect import collect
from unemp.models import reversion, sampler
from unemp.models.catalogue import MODELS
from unemp.models.transitions import Frequency, transitions
from unemp.settings import load_settings

FITS = [(name, frequency) for name in ("linear", "tanh") for frequency in Frequency]
WARM_UP_MONTH = "2010-12"
ROUNDS = ["2016-12", "2018-12", "2019-12", "2024-12", "2026-09"]


def ours(history, name, frequency, seed):
    return lambda: (
        sampler.sample(MODELS[name], *reversion.prepare(history, name, frequency), seed).draws
    )


def ours_with_checks(history, name, frequency, seed):
    return lambda: reversion.fit(history, name, frequency, seed).draws


def plain(history, name, frequency, seed):
    start, end = transitions(history, frequency).to_numpy().T
    return lambda: plain_numpyro.fit(name, start, end, seed)


def nutpie_on_pymc(history, name, frequency, seed):
    import nutpie
    import pymc as pm

    start, end = transitions(history, frequency).to_numpy().T
    with pm.Model() as model:
        if name == "linear":
            ubar = pm.Normal("ubar", 5.5, 2)
            mean = ubar + pm.Uniform("phi", 0, 1) * (start - ubar)
            sigma = pm.HalfNormal("sigma", 1)
        else:
            gap = start - pm.Normal("ubar", 5.5, 1)
            beta = pm.TruncatedNormal("beta", -0.3, 0.2, upper=0)
            mean = start + beta * pm.math.tanh(pm.HalfNormal("lam", 0.5) * gap)
            sigma = pm.HalfNormal("sigma", 0.7)
        pm.Normal("end", mean, sigma, observed=end)
    compiled = nutpie.compile_pymc_model(model)

    def run():
        trace = nutpie.sample(
            compiled, draws=2000, tune=1000, chains=4, seed=seed + 1, progress_bar=False
        )
        return {site.name: trace.posterior[site.name].to_numpy() for site in model.free_RVs}

    return run


def cost(prepare, history, seed):
    """Seconds for the four fits, and their seconds per 1,000 ESS of the worst parameter, summed."""
    seconds = per_thousand = 0
    for name, frequency in FITS:
        run = prepare(history, name, frequency, seed)
        began = time.perf_counter()
        draws = run()
        took = time.perf_counter() - began
        worst = min(effective_sample_size(np.asarray(x, float)) for x in draws.values())
        seconds += took
        per_thousand += 1000 * took / worst
    return seconds, per_thousand


def main():
    jax.config.update("jax_enable_compilation_cache", False)
    sample = collect(load_settings(source=["sample"]))
    samplers = {"unemp": ours, "unemp, with its checks": ours_with_checks, "plain NumPyro": plain}
    if importlib.util.find_spec("nutpie"):
        samplers["nutpie"] = nutpie_on_pymc
    cost(ours, sample.through(pd.Period(WARM_UP_MONTH)), 0)
    rows = []
    for number, month in enumerate(ROUNDS):
        print(f"through {month}", file=sys.stderr)
        history = sample.through(pd.Period(month))
        for label, prepare in samplers.items():
            seed = len(rows) + number
            rows.append((label, *cost(prepare, history, seed)))
    columns = ["sampler", "seconds", "seconds per 1,000 ESS"]
    medians = pd.DataFrame(rows, columns=columns).groupby("sampler", sort=False).median()
    medians["times unemp's"] = medians[columns[2]] / medians[columns[2]].iloc[0]
    print(
        f"Python {platform.python_version()}, jax {jax.__version__} on {jax.default_backend()}, "
        f"{os.cpu_count()} cores; medians of {len(ROUNDS)} rounds of four fits"
    )
    print(medians.round(4).to_string())


if __name__ == "__main__":
    main()
