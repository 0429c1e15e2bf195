"""The four linear and tanh fits as NumPyro's manual would have them: the peer to beat.

Run alone, it makes those fits and nothing else.
"""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd
from numpyro.infer import MCMC, NUTS

SAMPLE = Path(__file__).parent.parent / "unemp" / "data" / "sample.csv"


def linear(start, end):
    ubar = numpyro.sample("ubar", dist.Normal(5.5, 2))
    phi = numpyro.sample("phi", dist.Uniform(0, 1))
    sigma = numpyro.sample("sigma", dist.HalfNormal(1))
    numpyro.sample("end", dist.Normal(ubar + phi * (start - ubar), sigma), obs=end)


def tanh(start, end):
    ubar = numpyro.sample("ubar", dist.Normal(5.5, 1))
    beta = numpyro.sample("beta", dist.TruncatedNormal(-0.3, 0.2, high=0))
    lam = numpyro.sample("lam", dist.HalfNormal(0.5))
    sigma = numpyro.sample("sigma", dist.HalfNormal(0.7))
    numpyro.sample(
        "end", dist.Normal(start + beta * jnp.tanh(lam * (start - ubar)), sigma), obs=end
    )


def fit(name, start, end, seed):
    """Draws by parameter, as (chain, draw)."""
    kernel = NUTS({"linear": linear, "tanh": tanh}[name])
    mcmc = MCMC(
        kernel,
        num_warmup=1000,
        num_samples=2000,
        num_chains=4,
        chain_method="vectorized",
        progress_bar=False,
    )
    mcmc.run(jax.random.key(seed), start, end)
    return {key: np.asarray(x) for key, x in mcmc.get_samples(group_by_chain=True).items()}


if __name__ == "__main__":
    monthly = pd.read_csv(SAMPLE, index_col=0).loc[:"2019-12-01", "UNRATE"].to_numpy()
    for name in ("linear", "tanh"):
        for rate in (monthly, monthly[11::12]):
            fit(name, rate[:-1], rate[1:], seed=0)
