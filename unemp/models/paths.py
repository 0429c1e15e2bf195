"""What every forecaster yields."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from jaxtyping import Float

from unemp.data.history import History


@dataclass(frozen=True, slots=True, eq=False)
class Paths:
    """Equally likely futures of one series, in its own unit, unrounded."""

    origin: pd.Period
    history: Float[np.ndarray, " past"]  # monthly, ends at origin; NaN where never published
    future: Float[np.ndarray, "draw horizon"]
    step: int = 1  # months from one column of `future` to the next

    def __post_init__(self) -> None:
        if (self.history.ndim, self.future.ndim) != (1, 2):
            shapes = self.history.shape, self.future.shape
            raise ValueError(f"need (past,) and (draw, horizon), got {shapes}")

    @property
    def months(self) -> pd.PeriodIndex:
        """The month of each column of `future`."""
        ahead = pd.period_range(self.origin, periods=self.step * self.future.shape[1] + 1)
        return ahead[self.step :: self.step]


# The second argument is the seed.
Forecaster = Callable[[History, int], Paths]
