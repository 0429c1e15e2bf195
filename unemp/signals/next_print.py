"""What the next jobs report may print, and which print would trigger the Sahm rule."""

import numpy as np
from jaxtyping import Float

from unemp.models.paths import Paths
from unemp.signals import sahm

_POSSIBLE_PRINTS = np.arange(1001) / 10


def next_prints(paths: Paths) -> Float[np.ndarray, " draw"]:
    """Each path's first month, rounded as it would be printed."""
    if paths.step != 1:
        raise ValueError("the next print needs monthly paths")
    return np.round(paths.future[:, 0].astype(float), 1)


def print_odds(paths: Paths) -> dict[float, float]:
    """The chance of each print that some path gives, lowest print first."""
    prints, counts = np.unique(next_prints(paths), return_counts=True)
    return dict(zip(prints.tolist(), (counts / counts.sum()).tolist(), strict=True))


def lowest_sahm_print(paths: Paths) -> tuple[float, float] | None:
    """The lowest next print at which the rule stands triggered, and the chance of it or higher.

    The print is 0.0 where the rule stays on whatever comes, and there is none where no print
    could trigger it.
    """
    candidates = Paths(paths.origin, paths.history, _POSSIBLE_PRINTS[:, None])
    triggering = _POSSIBLE_PRINTS[sahm.sahm_ahead(candidates, 1)[:, 0] >= sahm.THRESHOLD]
    if not len(triggering):
        return None
    return float(triggering[0]), float(np.mean(next_prints(paths) >= triggering[0]))
