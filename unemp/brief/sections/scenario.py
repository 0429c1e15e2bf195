"""A what-if: the data with assumed prints after the last real one."""

import re
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from unemp.data.history import History
from unemp.errors import SettingsError

MOST_MONTHS = 24


def assume(history: History, prints: Mapping[str, float]) -> History:
    if not prints:
        return history
    _check(history, prints)
    return with_prints(history, prints)


def with_prints(history: History, prints: Mapping[str, float]) -> History:
    """`prints` run on from the origin without a hole."""
    last = max(history.monthly.index[-1], history.origin + len(prints))
    monthly = history.monthly.reindex(pd.period_range(history.monthly.index[0], last))
    for month, rate in prints.items():
        monthly.loc[monthly.index == pd.Period(month, "M"), history.series] = rate
    return replace(history, monthly=monthly)


def _check(history: History, prints: Mapping[str, float]) -> None:
    if len(prints) > MOST_MONTHS:
        raise SettingsError(f"--what-if takes at most {MOST_MONTHS} months. Give fewer.")
    for ahead, (month, rate) in enumerate(sorted(prints.items()), start=1):
        due = str(history.origin + ahead)
        if not re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", month):
            raise SettingsError(f"--what-if: {month!r} is not a month. Write it as {due}=4.6.")
        if not 0 < rate < 100:
            raise SettingsError(
                f"--what-if {month}={rate:g} is no rate. Give a percent between 0 and 100."
            )
        if month < due:
            raise SettingsError(
                f"--what-if {month} is not after the last print, of {history.origin}. "
                f"Begin with {history.origin + 1}, or cut the data short with --through."
            )
        if month > due:
            raise SettingsError(
                f"--what-if {month} leaves a hole after {history.origin + ahead - 1}. "
                f"Give a print for {due} too."
            )
