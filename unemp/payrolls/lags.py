"""Looking back along an array. No value here depends on a later one, and gaps are passed over."""

import numpy as np
from jaxtyping import Float

Column = Float[np.ndarray, " time"]


def lag(values: Column, steps: int = 1) -> Column:
    return np.concatenate([np.full(steps, np.nan), values])[: len(values)]


def change(values: Column, steps: int = 1) -> Column:
    return np.asarray(values - lag(values, steps))


def growth(levels: Column) -> Column:
    """The change of the logarithm, in percent."""
    return change(100 * np.log(levels))


def past_mean(values: Column, count: int) -> Column:
    """The mean of the last `count` values that are present before each one."""
    present = ~np.isnan(values)
    sums = np.concatenate([[0.0], np.cumsum(values[present])])
    seen = np.cumsum(present) - present
    means = (sums[seen] - sums[np.maximum(seen - count, 0)]) / count
    return np.where(seen >= count, means, np.nan)


def same_month_mean(values: Column, years: int) -> Column:
    """The mean of the same calendar month in the last `years` that have it, or fewer at first."""
    means = np.full(len(values), np.nan)
    for month in range(12):
        own = values[month::12]
        for count in range(1, years + 1):
            longer = past_mean(own, count)
            means[month::12] = np.where(np.isnan(longer), means[month::12], longer)
    return means


def newest(values: Column, most: int) -> Column:
    """`values`, lagged as little as gives the last month a value, and by `most` at most.

    So the past months are trained on news as old as the news that the nowcast has.
    """
    ages = np.flatnonzero(~np.isnan(values[::-1][: most + 1]))
    return lag(values, int(ages[0])) if len(ages) else np.full(len(values), np.nan)
