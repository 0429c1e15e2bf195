"""The payroll nowcast, and last month's beside what was printed.

The nowcast's modules are imported only where there are payrolls, since they load scikit-learn.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from unemp.brief.options import Options
from unemp.brief.sections.baseline import Baseline
from unemp.data.history import History
from unemp.errors import UnempError

if TYPE_CHECKING:
    from unemp.payrolls.extras import Extras

PAYROLLS = "PAYEMS"


@dataclass(frozen=True, slots=True)
class LastNowcast:
    forecast: int
    rebuilt: bool  # made now from earlier data, and not read from a brief


@dataclass(frozen=True, slots=True)
class Errors:
    """Mean absolute errors over recent months."""

    months: int
    own: int
    naive: int


@dataclass(frozen=True, slots=True)
class Payrolls:
    """Changes in nonfarm payrolls, in thousands."""

    month: str
    forecast: int
    q05: int
    q95: int
    used: tuple[str, ...]  # of the optional groups of inputs
    notes: tuple[str, ...]
    errors: Errors | None
    printed_month: str  # the one before `month`
    printed: int | None
    last: LastNowcast | None  # of `printed_month`
    revised: int | None  # of all earlier months together; None without earlier data to compare


def nowcast_payrolls(history: History, baseline: Baseline, options: Options) -> Payrolls | None:
    if not history.has(PAYROLLS):
        return None
    from unemp.payrolls.extras import read_extras
    from unemp.payrolls.nowcast import nowcast, printed_change

    extras = read_extras(options.provider_file, options.weather)
    made = nowcast(history, options.seed, extras)
    past, before = made.record, made.month - 1
    printed = printed_change(history, before)
    return Payrolls(
        month=str(made.month),
        forecast=round(made.forecast),
        q05=round(made.q05),
        q95=round(made.q95),
        used=made.used,
        notes=made.notes,
        errors=Errors(past.months, round(past.error), round(past.naive_error)) if past else None,
        printed_month=str(before),
        printed=None if printed is None else round(printed),
        last=_told(baseline, before) or _rebuilt(history, before, extras, options.seed),
        revised=net_revision(baseline.history, history) if baseline.stored else None,
    )


def net_revision(before: History, after: History) -> int | None:
    """How far the level of the last month that both have has moved, in thousands."""
    if not before.has(PAYROLLS):
        return None
    moves = (after.monthly[PAYROLLS] - before.monthly[PAYROLLS]).dropna()
    return round(moves.iloc[-1]) if len(moves) else None


def _told(baseline: Baseline, month: pd.Period) -> LastNowcast | None:
    told = baseline.document.get("payrolls") or {}
    if told.get("month") == str(month):
        return LastNowcast(told["forecast"], rebuilt=False)
    if told.get("printed_month") == str(month) and told["last"]:
        return LastNowcast(**told["last"])
    return None


def _rebuilt(history: History, month: pd.Period, extras: "Extras", seed: int) -> LastNowcast | None:
    from unemp.payrolls.nowcast import before_report, nowcast

    try:
        earlier = nowcast(before_report(history), seed, extras, with_record=False)
    except UnempError:
        return None
    return LastNowcast(round(earlier.forecast), rebuilt=True) if earlier.month == month else None
