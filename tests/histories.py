"""Generated data for tests."""

from datetime import date

import numpy as np
import pandas as pd

from unemp.data.history import History


def history_of(values, start="1950-01", name="RATE"):
    months = pd.period_range(start, periods=len(values), freq="M")
    return History(name, pd.DataFrame({name: np.asarray(values, float)}, months), date(2200, 1, 1))


def generated_rate(months, level=5.5, seed=0):
    """An unrounded AR(1) about `level`, whose shocks scale with the level."""
    shocks = np.random.default_rng(seed).normal(0, 0.03 * level, months)
    gaps = [0.0]
    for shock in shocks[1:]:
        gaps.append(0.97 * gaps[-1] + shock)
    return level + np.array(gaps)
