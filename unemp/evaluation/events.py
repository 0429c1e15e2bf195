"""What a headline probability is a probability of, and whether it happened."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from unemp.data.history import NATIONAL_RATE, History
from unemp.models.paths import Paths
from unemp.signals.recession import WITHIN, has_risen, p_rise, recession_probability

NBER_DELAY = 24  # months after which USREC counts as published


@dataclass(frozen=True, slots=True, eq=False)
class Event:
    """The series are 1, 0 or NaN (not known), on the calendar of the history."""

    name: Literal["recession", "rise"]
    probability: Callable[[Paths], float]
    happened: "pd.Series[float]"  # by origin: it came within the next 12 months
    under_way: "pd.Series[float]"  # by month: a recession, or a point above the year's low
    delay: int  # months from an origin until its outcome is published


def headline_event(history: History) -> Event:
    """A recession for the US rate. NBER's label does not carry over to any other series."""
    return recession(history) if history.series == NATIONAL_RATE else rise(history)


def recession(history: History) -> Event:
    label = history.monthly.reindex(columns=["USREC"])["USREC"]
    happened = label.rolling(WITHIN).max().shift(-WITHIN)
    return Event("recession", recession_probability, happened, label, WITHIN + NBER_DELAY)


def rise(history: History) -> Event:
    rate = history.rate
    peak = rate.rolling(WITHIN, min_periods=1).max().shift(-WITHIN)
    low = rate.rolling(WITHIN, min_periods=1).min().shift(1)
    return Event("rise", p_rise, _risen(rate, peak), _risen(low, rate), WITHIN)


def _risen(start: "pd.Series[float]", end: "pd.Series[float]") -> "pd.Series[float]":
    risen = has_risen(start.to_numpy(), end.to_numpy())
    return pd.Series(np.where(start.isna() | end.isna(), np.nan, risen), start.index)
