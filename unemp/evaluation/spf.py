"""A comparison with the Philadelphia Fed's Survey of Professional Forecasters."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from unemp.data.dates import CellError
from unemp.data.history import History
from unemp.data.numbers import read_numbers
from unemp.data.sheets import Row, Sheet, read_sheets
from unemp.errors import DataError
from unemp.evaluation import scores
from unemp.evaluation.backtest import touches
from unemp.evaluation.scores import Estimate

QUARTERS = ["UNEMP2", "UNEMP3", "UNEMP4", "UNEMP5"]  # the survey's own and the next three
COLUMNS = ["YEAR", "QUARTER", *QUARTERS]
YEARS = range(1968, 2200)


@dataclass(frozen=True, slots=True)
class Comparison:
    """Errors in a quarter's mean rate, over the same surveys."""

    quarters_ahead: int
    surveys: int
    rmse: float
    survey_rmse: float
    edge: Estimate  # the survey's mean squared error less the model's


def read_survey(path: Path) -> pd.DataFrame:
    """Forecasts by origin, which is the first month of the survey's quarter."""
    for sheet in read_sheets(path):
        for place, row in enumerate(sheet.rows):
            names = [cell.upper() for cell in row.cells]
            if all(names.count(name) == 1 for name in COLUMNS):
                columns = [names.index(name) for name in COLUMNS]
                return _surveys(sheet, sheet.rows[place + 1 :], columns, len(names))
    raise DataError(
        f"{path} is not the survey's table of mean forecasts. It needs {', '.join(COLUMNS)}."
    )


def _surveys(sheet: Sheet, rows: list[Row], columns: list[int], width: int) -> pd.DataFrame:
    surveys: dict[int, list[float]] = {}
    for row in rows:
        cells = [row.cell(column) for column in columns]
        try:  # no rate has thousands, so a comma in one is a decimal mark
            year, quarter, *rates = read_numbers([cell.replace(",", ".") for cell in cells], ".")
        except CellError as error:
            raise sheet.fault(row, str(error)) from None
        if not (year in YEARS and quarter in (1, 2, 3, 4)) or any(row.cells[width:]):
            raise sheet.fault(row, "this is not a year, a quarter and its forecasts. Correct it.")
        if any(rate < 1 or rate > 100 for rate in rates):
            raise sheet.fault(row, "a forecast is not a rate in percent, such as 4.2. Correct it.")
        origin = pd.Period(year=int(year), month=3 * int(quarter) - 2, freq="M").ordinal
        if origin in surveys:
            raise sheet.fault(row, "this survey is there twice. Remove one.")
        surveys[origin] = rates
    origins = pd.PeriodIndex.from_ordinals(np.array(list(surveys), dtype=int), freq="M")
    return pd.DataFrame(list(surveys.values()), origins, QUARTERS, dtype=float).sort_index()


def compare(
    survey: pd.DataFrame,
    forecasts: pd.DataFrame,
    history: History,
    known_at: Callable[[pd.Period], History],
) -> tuple[Comparison, ...]:
    """`forecasts` are one model's rows of a backtest. Quarters without a case are left out."""
    means = forecasts.pivot(index="origin", columns="horizon", values="mean")
    origins = pd.PeriodIndex(means.index.intersection(survey.index))
    if origins.empty:
        raise DataError("No survey falls among these origins. Widen --from and --to.")
    printed = [known_at(origin).rate.iloc[-1] for origin in origins]
    months = np.column_stack([printed, means.loc[origins]])
    quarterly = history.rate.rolling(3).mean()
    comparisons = []
    for ahead, column in enumerate(QUARTERS):
        last = 3 * ahead + 2
        ours, theirs = (
            months[:, last - 2 : last + 1].mean(axis=1),
            survey[column][origins].to_numpy(),
        )
        outcome = quarterly.reindex(origins + last).to_numpy()
        scored = ~np.isnan(outcome + theirs) & ~touches(origins, last, history.excluded)
        if scored.any():
            comparisons.append(_comparison(ahead, outcome[scored], ours[scored], theirs[scored]))
    return tuple(comparisons)


def _comparison(
    ahead: int, outcome: np.ndarray, ours: np.ndarray, theirs: np.ndarray
) -> Comparison:
    edge = scores.block_bootstrap((theirs - outcome) ** 2 - (ours - outcome) ** 2, block=8)
    errors = scores.rmse(outcome, ours), scores.rmse(outcome, theirs)
    return Comparison(ahead, len(outcome), *errors, edge)
