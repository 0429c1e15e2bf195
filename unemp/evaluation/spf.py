"""A comparison with the Philadelphia Fed's Survey of Professional Forecasters."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from unemp.data.history import History
from unemp.errors import DataError
from unemp.evaluation import scores
from unemp.evaluation.backtest import touches
from unemp.evaluation.scores import Estimate

QUARTERS = ["UNEMP2", "UNEMP3", "UNEMP4", "UNEMP5"]  # the survey's own and the next three
COLUMNS = ["YEAR", "QUARTER", *QUARTERS]
MOST_ROWS = 10_000
LAYOUT = f"It needs a CSV of the survey's mean forecasts, with the columns {','.join(COLUMNS)}."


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
    try:
        text = pd.read_csv(path, dtype=str, index_col=False, nrows=MOST_ROWS + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).strip().splitlines()[0]
        raise DataError(f"{path} cannot be read: {cause}. {LAYOUT}") from None
    text = text.rename(columns=lambda name: name.strip().upper())
    if any(list(text.columns).count(name) != 1 for name in COLUMNS) or len(text) > MOST_ROWS:
        raise DataError(f"{path} is not the survey's table. {LAYOUT}")
    text = text[COLUMNS].apply(lambda cells: cells.str.strip()).replace("", None).dropna(how="all")
    table = text.apply(pd.to_numeric, errors="coerce")
    good = (table[QUARTERS].ge(0) & table[QUARTERS].lt(100) | text[QUARTERS].isna()).all(axis=1)
    good &= table["YEAR"].isin(range(1900, 3000)) & table["QUARTER"].isin([1, 2, 3, 4])
    good &= ~table.duplicated(["YEAR", "QUARTER"])
    if not good.all():
        row = ",".join(text[~good].iloc[0].fillna(""))[:60]
        raise DataError(f"{path} has a repeated survey or a bad value in {row!r}. Correct it.")
    ordinals = (12 * (table["YEAR"] - 1970) + 3 * (table["QUARTER"] - 1)).to_numpy(dtype=int)
    origins = pd.PeriodIndex.from_ordinals(ordinals, freq="M")
    return pd.DataFrame(table[QUARTERS].to_numpy(dtype=float), origins, QUARTERS).sort_index()


def compare(
    survey: pd.DataFrame,
    forecasts: pd.DataFrame,
    history: History,
    known_at: Callable[[pd.Period], History],
) -> tuple[Comparison, ...]:
    """`forecasts` are one model's rows of a backtest. Quarters without a case are left out."""
    means = forecasts.pivot(index="origin", columns="horizon", values="mean")
    origins = pd.PeriodIndex(means.index.intersection(survey.index))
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
