"""Whether a fit's draws can be trusted."""

from dataclasses import dataclass

import numpy as np
from numpyro.diagnostics import effective_sample_size, split_gelman_rubin

from unemp.models.sampler import Chains

MAX_R_HAT = 1.01
MIN_ESS = 2000
MAX_DIVERGENT_SHARE = 0.001


@dataclass(frozen=True, slots=True)
class Diagnostics:
    ess: dict[str, float]
    r_hat: dict[str, float]
    divergences: int
    iterations: int

    @property
    def faults(self) -> list[str]:
        """Why the fit may not be published; empty if it may. A NaN counts as a fault."""
        found = [
            f"R-hat of {name} is {value:.3f} (limit {MAX_R_HAT})"
            for name, value in self.r_hat.items()
            if not value <= MAX_R_HAT
        ] + [
            f"effective sample size of {name} is {value:.0f} (needs {MIN_ESS})"
            for name, value in self.ess.items()
            if not value >= MIN_ESS
        ]
        if self.divergences > MAX_DIVERGENT_SHARE * self.iterations:
            found.append(f"{self.divergences} of {self.iterations} steps diverged")
        return found


def diagnose(chains: Chains) -> Diagnostics:
    with np.errstate(all="ignore"):  # stuck chains give NaN, which `faults` reports
        return Diagnostics(
            ess={name: float(effective_sample_size(x)) for name, x in chains.draws.items()},
            r_hat={name: float(split_gelman_rubin(x)) for name, x in chains.draws.items()},
            divergences=chains.divergences,
            iterations=chains.iterations,
        )
