"""Generated data: no real provider or employer is behind them."""

import numpy as np
import pandas as pd


def provider_rows(growth, employers=300, seed=0):
    """Head counts that all follow `growth` (percent by month), while clients come and go.

    Far more clients come than go, so that the provider's total overstates growth.
    """
    random = np.random.default_rng(seed)
    count = len(growth)
    joins = random.integers(-count // 4, count, employers)
    leaves = joins + random.integers(count // 2, 2 * count, employers)
    month, employer = np.nonzero((joins <= (t := np.arange(count)[:, None])) & (t < leaves))
    heads = (
        random.lognormal(6, 1, employers)[employer]
        * np.exp(growth.cumsum().to_numpy() / 100)[month]
    )
    return pd.DataFrame(
        {
            "month": growth.index.astype(str)[month],
            "employer": np.char.add("generated-", employer.astype(str)),
            "head_count": heads.round().astype(int),
            "size": np.where(heads > 500, "large", "small"),
            "sector": np.array(["goods", "services"])[employer % 2],
        }
    )


def weekly_claims(history, seed=0):
    """Weeks that scatter around the sample's monthly initial claims."""
    weeks = pd.date_range("1975-01-04", "2026-07-25", freq="W-SAT")
    level = history.monthly["ICSA"].reindex(weeks.to_period("M")).to_numpy()
    noise = np.random.default_rng(seed).lognormal(0, 0.02, (2, len(weeks)))
    return pd.DataFrame({"ICSA": level * noise[0], "CCSA": 8 * level * noise[1]}, weeks)
