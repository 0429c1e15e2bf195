import numpy as np
import pandas as pd
import pytest

SWING = np.array([9, 7, 3, -3, -4, 3, 4, 0, -4, -6, -5, -4]) / 10


@pytest.fixture(scope="session")
def swinging():
    """Makes a generated series: a random walk, plus `SWING`, plus noise."""

    def make(months, seed=0, start="1980-01"):
        random = np.random.default_rng(seed)
        index = pd.period_range(start, periods=months, freq="M")
        level = 8 + np.cumsum(random.normal(0, 0.08, months))
        values = level + SWING[index.month - 1] + random.normal(0, 0.05, months)
        return pd.Series(values, index, name="RATE")

    make.swing = SWING
    return make
