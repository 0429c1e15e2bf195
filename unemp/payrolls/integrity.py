"""Checks on the series that the nowcast reads. The readers check types and duplicates."""

import pandas as pd

from unemp.data.catalogue import ADP
from unemp.data.history import PANDEMIC, History
from unemp.data.table import listed
from unemp.errors import DataError
from unemp.payrolls.features import SECTORS, WINDOW, reported_months

CLAIMS = ("ICSA", "CCSA")
# How many times its neighbours' median a value may be: well beyond anything real but the pandemic.
MOST_TOTAL, MOST_SECTOR, MOST_CLAIMS = 1.05, 1.15, 2.5
PLAUSIBLE_THOUSANDS = (10_000, 1_000_000)


def check_inputs(history: History, target: str) -> tuple[str, ...]:
    """Refuse outliers, and return a sentence for each series with gaps."""
    last = reported_months(history, target)[-1]
    typical = history.monthly[target].median()
    if not PLAUSIBLE_THOUSANDS[0] < typical < PLAUSIBLE_THOUSANDS[1]:
        raise DataError(
            f"{target} is about {typical:,.0f}, which is not US payrolls in thousands. "
            "Give its level, in thousands."
        )
    limits = {target: MOST_TOTAL, ADP: MOST_TOTAL} | dict.fromkeys(SECTORS, MOST_SECTOR)
    monthly = history.monthly.loc[last - WINDOW :]
    notes = []
    for name, limit in (limits | dict.fromkeys(CLAIMS, MOST_CLAIMS)).items():
        if name in history.weekly:
            weeks = history.weekly[name].dropna().loc[monthly.index[0].start_time :]
            notes += _check(
                weeks.set_axis(pd.PeriodIndex(weeks.index, freq="W-SAT")), limit, history
            )
        elif name in monthly:
            notes += _check(monthly[name].dropna(), limit, history)
    return tuple(notes)


def _check(values: "pd.Series[float]", limit: float, history: History) -> list[str]:
    if values.empty:
        return []
    periods = pd.PeriodIndex(values.index)
    months = periods.asfreq("M")
    exempt = history.is_excluded(months) | ((months >= PANDEMIC[0]) & (months <= PANDEMIC[1]))
    ratio = values.to_numpy() / values.rolling(5, center=True, min_periods=1).median().to_numpy()
    wild = (values.to_numpy() <= 0) | (~exempt & ((ratio > limit) | (ratio < 1 / limit)))
    if wild.any():
        rows = listed(f"{_name(period)} ({values[period]:,.0f})" for period in periods[wild])
        raise DataError(
            f"{values.name} has outliers in {rows}. "
            "Correct them or, if they are true, put their months in the setting `exclude`."
        )
    if periods.asi8[-1] - periods.asi8[0] < len(periods):
        return []
    gaps = pd.period_range(periods[0], periods[-1]).difference(periods)
    return [f"{values.name} has no value for {listed(map(_name, gaps))}."]


def _name(period: pd.Period) -> str:
    return str(period if period.freqstr == "M" else period.asfreq("D"))
