"""What a forecast from an origin may see: revised or real-time data, on release day or later."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from unemp.data.history import NATIONAL_RATE, History
from unemp.data.publication import publication_days, published_by
from unemp.data.table import listed
from unemp.data.vintages import Vintages, known_on
from unemp.errors import DataError


@dataclass(frozen=True, slots=True, eq=False)
class Knowledge:
    """Release day sees what is dated through the origin. A preview is made on the eve of the next
    report, and sees the claims that have come out since."""

    history: History  # revised
    vintages: Vintages | None = None
    preview: bool = False

    def at(self, origin: pd.Period) -> History:
        if self.vintages is not None:
            known = known_on(self._day(origin), self.vintages, self.history)
        elif self.preview:
            known = published_by(self.history, self._day(origin))
        else:
            known = self.history
        return known if self.preview else known.through(origin)

    def covered(self, origins: pd.PeriodIndex) -> pd.PeriodIndex:
        """Those that the vintages reach, if there are any."""
        if self.vintages is None:
            return origins
        if self.history.series not in self.vintages.series:
            raise DataError(
                f"There are no vintages of {self.history.series} in {self.vintages.source}. "
                "Leave out --vintages to use revised data."
            )
        days = self.vintages.days(self.history.series)
        first, last = pd.Period(days[0], "M"), pd.Period(days[-1], "M")
        return origins[(origins >= first - 1) & (origins < last)]

    @property
    def basis(self) -> str:
        """The kind of data that scores rest on, for a reader."""
        when = "the eve of the next report" if self.preview else "release day"
        if self.vintages is None:
            kind = "revised data, which are cleaner than first prints"
        else:
            kind = "real-time data, as they were published then"
            monthly = [name for name, own in self.vintages.series.items() if own.step_days >= 28]
            weekly = set(self.vintages.series) - set(monthly)
            if revised := [str(name) for name in self.history.weekly if name not in weekly]:
                kind += f", with revised weekly {listed(revised)}"
        sentence = f"The scores are of forecasts made on {when} from {kind}."
        if self.vintages is None and self.history.series != NATIONAL_RATE:
            sentence += (
                " Where a series is smoothed afterwards, as states' are, live errors are larger."
            )
        return sentence

    def _day(self, origin: pd.Period) -> date:
        if not self.preview:
            return (origin + 1).end_time.date()
        following = np.array([origin.ordinal + 1]).astype("M8[M]")
        eve: date = (publication_days(self.history.series, following)[0] - 1).item()
        return eve
