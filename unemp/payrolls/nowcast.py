"""The payroll nowcast, as the brief and the command line show it."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from unemp.data.history import History
from unemp.data.publication import published_by, report_days
from unemp.errors import FitError
from unemp.models.paths import Paths
from unemp.payrolls.extras import Extras
from unemp.payrolls.features import (
    ADJUSTED,
    FEWEST_MONTHS,
    OPTIONAL_GROUPS,
    Design,
    make_design,
    reported_months,
)
from unemp.payrolls.integrity import check_inputs
from unemp.payrolls.lags import change
from unemp.payrolls.models import HEADLINE, NAIVE, predict, to_paths

RECORD_YEARS = 3


@dataclass(frozen=True, slots=True)
class Record:
    """Mean absolute errors in thousands, on revised data, of fits that saw only earlier years.

    Each month had claims as old as this nowcast has.
    """

    first: pd.Period
    last: pd.Period
    months: int
    error: float
    naive_error: float


@dataclass(frozen=True, slots=True, eq=False)
class Nowcast:
    """The change in `month`, in thousands, with its 90% range."""

    month: pd.Period
    forecast: float
    q05: float
    q95: float
    used: tuple[str, ...]  # of the optional groups of features
    missing: tuple[str, ...]
    notes: tuple[str, ...]  # what the integrity checks noticed
    paths: Paths
    record: Record | None


def nowcast(
    history: History,
    seed: int = 0,
    extras: Extras | None = None,
    *,
    target: str = ADJUSTED,
    with_record: bool = True,
) -> Nowcast:
    """The headline forecast for the month after the last one reported."""
    extras = extras or Extras()
    notes = check_inputs(history, target)
    design = make_design(history, target, extras)
    changes = predict(design, [HEADLINE], seed)[HEADLINE]
    paths = to_paths(design, changes)
    q05, q95 = np.quantile(paths.future, [0.05, 0.95]).tolist()
    if not np.isfinite([q05, q95]).all():
        raise FitError(f"The payroll nowcast failed. Look for gaps in {target}.")
    given = {"provider": not extras.provider.empty, "weather": not extras.events.empty}
    notes += extras.notes
    notes += tuple(
        f"The {group} data are too short or too old to be used."
        for group in given
        if given[group] and group not in design.groups
    )
    if design.skipped[-1]:
        notes += ("The payroll model is not fitted to months like these, and may be far off.",)
    return Nowcast(
        month=design.months[-1],
        forecast=float(changes[-1]),
        q05=q05,
        q95=q95,
        used=design.groups,
        missing=tuple(group for group in OPTIONAL_GROUPS if group not in design.groups),
        notes=notes,
        paths=paths,
        record=_record(design, seed) if with_record else None,
    )


def eve_of_report(month: pd.Period) -> date:
    """The day before the jobs report on `month`."""
    day: date = report_days(np.array([month.ordinal], dtype="M8[M]"))[0].item()
    return day - timedelta(days=1)


def before_report(history: History) -> History:
    """Today's values of what was out on the eve of the latest report."""
    month = reported_months(history, ADJUSTED)[-1]
    return published_by(replace(history, series=ADJUSTED), eve_of_report(month))


def printed_change(history: History, month: pd.Period) -> float | None:
    """The change in payrolls that these data show for `month`, in thousands."""
    printed = history.monthly[ADJUSTED].diff().get(month) if history.has(ADJUSTED) else None
    return None if printed is None or np.isnan(printed) else float(printed)


def _record(design: Design, seed: int) -> Record | None:
    fitted = np.flatnonzero(~np.isnan(design.growth))
    if len(fitted) < FEWEST_MONTHS + 12 * RECORD_YEARS:
        return None
    scored = fitted[-12 * RECORD_YEARS :]
    forecasts = []
    for year in np.split(scored, RECORD_YEARS):
        # Only the fit loses the later months; their features hold nothing from their own future.
        earlier = replace(design, fitted_before=int(year[0]))
        forecasts.append(predict(earlier, [HEADLINE], seed)[HEADLINE][year])
    (naive,) = predict(design, [NAIVE[design.target]], seed).values()
    printed = change(design.level)[scored]
    return Record(
        first=design.months[scored[0]],
        last=design.months[scored[-1]],
        months=len(scored),
        error=float(np.abs(printed - np.concatenate(forecasts)).mean()),
        naive_error=float(np.abs(printed - naive[scored]).mean()),
    )
