"""The series of a panel, each as the History that a run on it alone would see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from unemp.data.catalogue import RATES, is_known
from unemp.data.history import History
from unemp.data.rates import require_rate
from unemp.errors import DataError
from unemp.models import headline


@dataclass(frozen=True, slots=True, eq=False)
class Members:
    data: History  # its `series` means nothing here
    names: tuple[str, ...]
    left_out: Mapping[str, str] = field(default_factory=dict)  # why a file's series is unusable

    def history(self, name: str) -> History:
        """One series with the leading indicators. A DataError says why it cannot be forecast."""
        if name in self.left_out:
            raise DataError(self.left_out[name])
        if name in self.data.unavailable:
            raise DataError(f"The download of {name} failed. Try again later.")
        if is_known(name) and name not in RATES:
            raise DataError(f"{name} is not an unemployment rate.")
        own = self.data.monthly.filter(list(dict.fromkeys([name, *headline.INPUTS])))
        history = replace(self.data, series=name, monthly=own, notes=())
        require_rate(history)
        return history

    def chunks(self, size: int) -> list[Self]:
        """Each holds only the columns that it needs, as it may be sent to another machine."""
        starts = range(0, len(self.names), size)
        return [self._only(self.names[start : start + size]) for start in starts]

    def _only(self, names: Sequence[str]) -> Self:
        columns = list(dict.fromkeys([*names, self.data.series, *headline.INPUTS]))
        data = replace(self.data, monthly=self.data.monthly.filter(columns))
        return replace(self, data=data, names=tuple(names))
