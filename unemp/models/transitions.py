"""The steps of a rate that mean-reversion models learn from."""

import math
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd
from jaxtyping import Float

from unemp.data.history import History

# Groups are padded to 128, or else to a multiple of 1,024, so that new data fit the compiled
# shape. The US rate has taken about 85 distinct values since 1948.
FEW_GROUPS, MANY_GROUPS = 128, 1024


class Frequency(StrEnum):
    MONTHLY = "monthly"
    ANNUAL = "annual"  # December to December

    @property
    def months(self) -> int:
        return 12 if self is Frequency.ANNUAL else 1


class Grouped(NamedTuple):
    """Transitions grouped by where they start: all that a Gaussian likelihood needs, exactly.

    Rounded data have few distinct starts; unrounded data get a group each.
    """

    start: Float[np.ndarray, " group"]
    size: Float[np.ndarray, " group"]  # 0 in the padding
    mean_change: Float[np.ndarray, " group"]
    scatter: float  # the squared changes about their groups' means, summed
    total: float  # the number of transitions


def transitions(history: History, frequency: Frequency) -> pd.DataFrame:
    """`start` and `end` by closing month, less those with an end that is missing or excluded."""
    rate = history.rate
    usable = np.where(history.is_excluded(rate.index), np.nan, rate.to_numpy())
    step = frequency.months
    start, end, months = usable[:-step], usable[step:], pd.PeriodIndex(rate.index[step:])
    keep = ~np.isnan(start + end)
    if frequency is Frequency.ANNUAL:
        keep &= months.month == 12
    return pd.DataFrame({"start": start[keep], "end": end[keep]}, index=months[keep])


def group(start: Float[np.ndarray, " step"], end: Float[np.ndarray, " step"]) -> Grouped:
    change = end - start
    distinct, member, size = np.unique(start, return_inverse=True, return_counts=True)
    mean_change = np.bincount(member, change) / size
    unit = FEW_GROUPS if len(distinct) <= FEW_GROUPS else MANY_GROUPS
    length = unit * math.ceil(len(distinct) / unit)
    padded = np.zeros((3, length), dtype=np.float32)
    padded[:, : len(distinct)] = distinct, size, mean_change
    scatter = float(np.sum((change - mean_change[member]) ** 2))
    return Grouped(padded[0], padded[1], padded[2], scatter, float(len(change)))
