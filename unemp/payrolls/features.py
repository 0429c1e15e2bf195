"""From a History to the table that the learners see: one row a month, the last one unreported."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from jaxtyping import Bool, Float

from unemp.data.catalogue import ADP
from unemp.data.history import History
from unemp.errors import DataError
from unemp.payrolls.claims import claims_features, survey_weeks
from unemp.payrolls.extras import Extras, provider_growth, weather_features
from unemp.payrolls.lags import Column, change, growth, lag, newest, past_mean, same_month_mean

ADJUSTED, UNADJUSTED = "PAYEMS", "PAYNSA"
SECTORS = ("USGOVT", "USCONS", "MANEMP", "USTPU", "USPBS", "TEMPHELPS", "USEHS", "USLAH")
OPTIONAL_GROUPS = ("sectors", "claims", "ADP", "weather", "provider")
WINDOW = 540
SEASONAL_YEARS = 3
FEWEST_MONTHS = 36  # to train on
FEWEST_FEATURE_MONTHS = 18
# Thousands of census takers hired and let go in a year that ends in 0, by month: how far the
# change in government payrolls lay from its median, on average in 1990 and 2000.
CENSUS = np.array([0, 0, 98, 49, 256, -179, -35, -94, -88, 0, 0, 0])


@dataclass(frozen=True, slots=True, eq=False)
class Design:
    """Growth is in percent a month, without census takers, and NaN where not to be fitted."""

    target: str
    months: pd.PeriodIndex
    skipped: Bool[np.ndarray, " month"]  # the excluded months
    level: Column  # thousands
    census: Column  # thousands
    growth: Column
    trend: Column  # mean growth of the twelve months before
    season: Column  # what this calendar month added to the trend in the last years
    names: tuple[str, ...]
    features: Float[np.ndarray, "month feature"]
    groups: tuple[str, ...]  # the optional groups that have a feature here
    fitted_before: int = WINDOW  # the first row that fits may not see

    def in_thousands(self, growth: Column) -> Column:
        return np.asarray(lag(self.level) * np.expm1(growth / 100) + self.census)


def reported_months(history: History, target: str) -> pd.PeriodIndex:
    if not history.has(target):
        raise DataError(f"The payroll nowcast needs {target}. Add a source that has it.")
    return pd.PeriodIndex(history.monthly[target].dropna().index)


def make_design(
    history: History, target: str, extras: Extras, groups: Collection[str] = OPTIONAL_GROUPS
) -> Design:
    """The table for the month after the last value of `target`."""
    reported = reported_months(history, target)
    months = pd.period_range(reported[0], reported[-1] + 1)[-WINDOW:]
    skipped = history.is_excluded(months)

    def levels(name: str) -> Column:
        if name not in history.monthly:
            return np.full(len(months), np.nan)
        return history.monthly[name].reindex(months).to_numpy()

    def surprise(rate: Column, *, seasonal: bool = False) -> Column:
        """Growth beyond the series' own trend and season."""
        rate = np.where(skipped, np.nan, rate)
        beyond: Column = rate - past_mean(rate, 12)
        return beyond - same_month_mean(beyond, SEASONAL_YEARS) if seasonal else beyond

    level = levels(target)
    census = np.where((months.year % 10 == 0) & (months.year > 2000), CENSUS[months.month - 1], 0.0)
    rate = np.where(skipped, np.nan, 100 * np.log((level - census) / lag(level)))
    trend = past_mean(rate, 12)
    season = np.zeros(len(months))
    if target == UNADJUSTED:
        season = same_month_mean(rate - trend, SEASONAL_YEARS)
    trained = ~np.isnan(rate - trend - season)
    if trained.sum() < FEWEST_MONTHS:
        raise DataError(
            f"The payroll nowcast needs about five years of {target} outside the excluded months. "
            "Give a longer history."
        )

    optional: dict[str, Mapping[str, Column]] = {
        "sectors": {name: lag(surprise(growth(levels(name)))) for name in SECTORS},
        "claims": claims_features(history, months, skipped),
        "ADP": {"ADP": newest(growth(levels(ADP)), 1) - trend},
        "weather": weather_features(extras, months, history.as_of),
        "provider": {
            name: newest(surprise(values, seasonal=True), 1)
            for name, values in provider_growth(extras, months, history.as_of).items()
        },
    }
    columns = _usable(_own_past(rate - season, trend) | _calendar(months, season), trained)
    used = {group: _usable(optional[group], trained) for group in optional if group in groups}
    for own in used.values():
        columns |= own
    return Design(
        target=target,
        months=months,
        skipped=skipped,
        level=level,
        census=census,
        growth=np.where(trained, rate, np.nan),
        trend=trend,
        season=season,
        names=tuple(columns),
        features=np.column_stack(list(columns.values())),
        groups=tuple(group for group, own in used.items() if own),
    )


def _own_past(rate: Column, trend: Column) -> dict[str, Column]:
    recent = {f"payrolls, {k} back": lag(rate, k) - trend for k in (1, 2, 3)}
    return recent | {"payrolls, last 6 months": past_mean(rate, 6) - trend}


def _calendar(months: pd.PeriodIndex, season: Column) -> dict[str, Column]:
    """Surveys lie four or five weeks apart, and a late one catches more of the season's swing."""
    surveys = survey_weeks(months)
    weeks = change(surveys.astype(float)) / 7
    lateness = (surveys - months.asi8.astype("M8[M]").astype("M8[D]")).astype(float)
    lateness -= same_month_mean(lateness, SEASONAL_YEARS)
    next_season = lag(season, 11)
    return {
        "weeks between surveys": weeks,
        "survey date against the season": change(lateness * (season + next_season)),
    }


def _usable(
    columns: Mapping[str, Column], trained: Bool[np.ndarray, " month"]
) -> dict[str, Column]:
    """Those that are known for the month to forecast, and vary over enough months before it."""

    def usable(values: Column) -> bool:
        past = values[trained & ~np.isnan(values)]
        return (
            len(past) >= FEWEST_FEATURE_MONTHS and np.ptp(past) > 1e-9 and np.isfinite(values[-1])
        )

    return {name: values for name, values in columns.items() if usable(values)}
