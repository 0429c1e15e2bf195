"""The payroll models in the project's backtest, each forecast made on the eve of its report."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache, partial

import numpy as np
import pandas as pd

from unemp.data.history import History
from unemp.data.publication import published_by
from unemp.data.vintages import Vintages, known_on
from unemp.errors import DataError
from unemp.evaluation import scores
from unemp.evaluation.backtest import Origins, Setup, backtest
from unemp.models.paths import Forecaster, Paths
from unemp.payrolls.extras import Extras
from unemp.payrolls.features import OPTIONAL_GROUPS, make_design, reported_months
from unemp.payrolls.integrity import CLAIMS
from unemp.payrolls.lags import change
from unemp.payrolls.models import MODELS, NAIVE, RANGE_MONTHS, predict, to_paths
from unemp.payrolls.nowcast import eve_of_report

DEFAULT_MONTHS = 120


@dataclass(frozen=True, slots=True)
class Score:
    """One model over some months. Errors are of the change, in thousands."""

    months: int
    mae: float
    rmse: float
    r2_levels: float | None  # flatters any model: the level hardly moves
    right_direction: int
    coverage: float  # of the 90% range
    failed: int  # months in which the naive rule stood in


def first_prints(vintages: Vintages, target: str) -> pd.DataFrame:
    """By month, the `day` on which it came out, and its `level` and `change` on that day."""
    if target not in vintages.series:
        raise DataError(f"There are no vintages of {target}. Leave out --vintages.")
    series = vintages.series[target]
    months = pd.PeriodIndex(series.dates, freq="M")
    days = vintages.days(target)
    # The first vintage's months may have been revised before it was taken.
    seen = ~np.isnan(series.on(days[0]))
    rows = {}
    for day in days[1:]:
        levels = series.on(day)
        changes = np.where(change(months.asi8.astype(float)) == 1, change(levels), np.nan)
        for place in np.flatnonzero(~np.isnan(changes) & ~seen).tolist():
            rows[months[place]] = (day, levels[place], changes[place])
        seen |= ~np.isnan(levels)
    return pd.DataFrame(
        list(rows.values()), pd.PeriodIndex(list(rows), freq="M"), ["day", "level", "change"]
    ).sort_index()


def backtest_payrolls(
    revised: History,
    target: str,
    first: pd.Period | None = None,
    last: pd.Period | None = None,
    *,
    vintages: Vintages | None = None,
    extras: Extras | None = None,
    models: Sequence[str] = MODELS,
    groups: Collection[str] = OPTIONAL_GROUPS,
    seed: int = 0,
) -> pd.DataFrame:
    """The backtest's table, with `model`, `month` and the `level` that was printed.

    With vintages the outcomes are first prints. By default the last ten years are scored.
    """
    reported = reported_months(revised, target)
    revised = replace(revised, series=target)
    if vintages:
        printed = first_prints(vintages, target)
    else:
        levels = revised.monthly[target]
        printed = pd.DataFrame({"day": date.max, "level": levels, "change": levels.diff()}).dropna()
    printed = printed.loc[: reported[-1]].loc[first:last]
    if printed.empty:
        raise DataError(f"No change of {target} was printed in those months. Ask for others.")
    if first is None:
        printed = printed.iloc[-DEFAULT_MONTHS:]
    came_out = printed["day"].to_dict()

    def known_at(origin: pd.Period) -> History:
        # A report that came earlier than its rule says must not be seen either.
        day = min(eve_of_report(origin + 1), came_out[origin + 1] - timedelta(days=1))
        return known_on(day, vintages, revised) if vintages else published_by(revised, day)

    def forecasts(history: History, seed: int) -> dict[str, Paths]:
        design = make_design(history, target, extras or Extras(), groups)
        return {name: to_paths(design, own) for name, own in predict(design, models, seed).items()}

    setup = Setup(
        known_at,
        printed["change"],
        horizon=1,
        decimals=None,
        fallback=partial(_naive, target),
        excluded=revised.excluded,
        seed=seed,
    )

    def score_year(origins: Origins) -> list[pd.DataFrame]:
        """The models share each origin's data, and the headline its members' fits."""
        shared, fitted = replace(setup, known_at=cache(known_at)), cache(forecasts)

        def forecaster(name: str) -> Forecaster:
            return lambda history, seed: fitted(history, seed)[name]

        return [backtest(forecaster(name), shared, origins).assign(model=name) for name in models]

    origins = list(pd.PeriodIndex(printed.index) - 1)
    years = [origins[start : start + 12] for start in range(0, len(origins), 12)]
    tables = [table for year in years for table in score_year(year)]
    table = pd.concat(tables, ignore_index=True).sort_values("origin", kind="stable")
    table["month"] = pd.PeriodIndex(table["origin"]) + 1
    return table.join(printed["level"], on="month").reset_index(drop=True)


def basis(revised: History, vintages: Vintages | None, extras: Extras) -> str:
    """What kind of data a backtest had. Any input that it took in revised form is named."""
    if not vintages:
        return "revised data"
    weekly = [name for name, series in vintages.series.items() if series.step_days == 7]
    borrowed = {
        "claims": any(name in revised.weekly and name not in weekly for name in CLAIMS),
        "weather": not extras.events.empty,
        "provider data": not extras.provider.empty,
    }
    labels = [f"revised {name}" for name, taken in borrowed.items() if taken]
    return ", ".join(["real time against first prints", *labels])


def score(table: pd.DataFrame) -> dict[str, Score]:
    return {str(name): _score(own) for name, own in table.groupby("model", sort=False)}


def _score(table: pd.DataFrame) -> Score:
    outcome, forecast, low, high, level = (
        table[["outcome", "mean", "q05", "q95", "level"]].to_numpy().T
    )
    rmse = scores.rmse(outcome, forecast)
    return Score(
        months=len(table),
        mae=float(np.abs(outcome - forecast).mean()),
        rmse=rmse,
        r2_levels=float(1 - rmse**2 / level.var()) if level.var() else None,
        right_direction=int((np.sign(outcome) == np.sign(forecast)).sum()),
        coverage=float(scores.covered(outcome, low, high).mean()),
        failed=int(table["failed"].sum()),
    )


def _naive(target: str, history: History, _seed: int) -> Paths:
    """Stands in for a failed forecast, as when a shutdown leaves two months unreported."""
    changes = history.monthly[target].loc[: reported_months(history, target)[-1]].diff()
    origin, past = changes.index[-1], changes.to_numpy()
    if changes.count() < 24:
        raise DataError(f"There is too little of {target} before {origin + 1}. Start later.")
    if NAIVE[target] == "year_ago":
        guesses, errors = np.nan_to_num(past[-12:]), changes.diff(12)
    else:
        guesses, errors = (
            np.full(12, changes.dropna().iloc[-12:].mean()),
            changes - changes.rolling(12).mean().shift(),
        )
    recent = errors[~history.is_excluded(errors.index)].dropna().to_numpy()[-RANGE_MONTHS:]
    return Paths(origin, past, guesses + np.concatenate([recent, -recent])[:, None])
