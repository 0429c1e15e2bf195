"""What a series must be like before it is modelled as a rate."""

import pandas as pd

from unemp.data.history import History
from unemp.data.table import Column
from unemp.errors import DataError

FEWEST_MONTHS = 60
MONTHS_AHEAD = 12  # of the clock, which may be wrong


def require_percent(name: str, column: Column) -> None:
    """Refuse values that cannot be, or may not be, a rate in percent."""
    values = column.dropna()
    outside = values[(values <= 0) | (values >= 100)]
    if len(outside):
        raise DataError(
            f"{name} is {outside.iloc[0]:g} in {outside.index[0]}, but a rate must lie between "
            "0 and 100 percent. Correct it, or leave a missing month empty."
        )
    if values.max() <= 1:
        last = values.iloc[-1]
        raise DataError(
            f"{name} never exceeds 1, so {last:g} may be a fraction ({last * 100:g} percent) "
            f"or a percent. Write the rates in percent, such as {last * 100:g}."
        )
    slipped = values[(values < 0.3) & (values * 30 < values.max())]
    if len(slipped):
        raise DataError(
            f"{name} is {slipped.iloc[0]:g} in {slipped.index[0]} and up to {values.max():g} "
            "elsewhere, which mixes fractions with percents. Write every rate in percent."
        )


def _require_no_slip(name: str, values: Column) -> None:
    """A real leap, as in April 2020, is not undone the next month. A lost decimal point is."""
    spikes = values[
        (values >= 10) & (values > 5 * values.shift()) & (values > 5 * values.shift(-1))
    ]
    if len(spikes):
        raise DataError(
            f"{name} is {spikes.iloc[0]:g} in {spikes.index[0]}, over five times the months on "
            "either side. Check its decimal point, or leave that month empty."
        )


def require_rate(history: History) -> None:
    """Refuse a History whose series is no rate in percent, or too short to fit."""
    require_percent(history.series, history.rate)
    months = history.rate.dropna().index
    ahead = (months[-1] - pd.Period(history.as_of, "M")).n
    after_a_jump = len(months) > 1 and (months[-1] - months[-2]).n > 3
    if ahead > (0 if after_a_jump else MONTHS_AHEAD):
        raise DataError(
            f"{history.series} runs to {months[-1]}, which lies in the future. Correct the dates "
            "(a spreadsheet may turn 1948 into 2048), or cut projections off with --through."
        )
    _require_no_slip(history.series, history.rate.dropna())
    count = len(months)
    if count < FEWEST_MONTHS:
        raise DataError(
            f"The history of {history.series} is too short: {count} months, where a forecast "
            f"needs {FEWEST_MONTHS}. Give a longer one."
        )
