"""Features from unemployment insurance claims, lined up with the payroll survey's week."""

import numpy as np
import pandas as pd
from jaxtyping import Bool

from unemp.data.history import History
from unemp.data.publication import Days
from unemp.payrolls.lags import Column, change, newest, past_mean

STALE_WEEKS = 9
STALE_MONTHS = 3


def survey_weeks(months: pd.PeriodIndex) -> Days:
    """The Saturday that ends the week of the 12th, for which employers report their payrolls."""
    twelfth = months.asi8.astype("M8[M]").astype("M8[D]") + np.timedelta64(11, "D")
    return np.asarray(np.busday_offset(twelfth, 0, roll="forward", weekmask="Sat"))


def claims_features(
    history: History, months: pd.PeriodIndex, skipped: Bool[np.ndarray, " month"]
) -> dict[str, Column]:
    def unusual(values: Column, count: int) -> Column:
        return np.asarray(values - past_mean(np.where(skipped, np.nan, values), count))

    features: dict[str, Column] = {}
    # The week after the survey's is the last that is always out before the report.
    initial = _around_survey(history, "ICSA", months, weeks_after=1)
    if initial is not None:
        four_weeks = initial[:, 1:5].mean(axis=1)
        features |= {
            "initial claims, survey week": change(initial[:, 1]),
            "initial claims, 4 weeks": change(four_weeks),
            "initial claims, 4 weeks against a year": unusual(four_weeks, 12),
            "initial claims, 4 weeks against 5 years": unusual(four_weeks, 60),
            "initial claims, 6 weeks against a year": unusual(initial.mean(axis=1), 12),
            "initial claims, newest 2 weeks": initial[:, :2].mean(1) - initial[:, 2:].mean(1),
        }
    elif history.has("ICSA"):
        level = _monthly(history, "ICSA", months)
        features |= {
            "initial claims, month": change(level),
            "initial claims, month against a year": unusual(level, 12),
            "initial claims, month against 5 years": unusual(level, 60),
        }
    continued = _around_survey(history, "CCSA", months, weeks_after=0)
    if continued is not None or history.has("CCSA"):
        rise = change(_monthly(history, "CCSA", months) if continued is None else continued[:, 0])
        features |= {
            "continued claims": rise,
            "continued claims, against a year": unusual(rise, 12),
        }
    return features


def _monthly(history: History, name: str, months: pd.PeriodIndex) -> Column:
    return newest(np.log(history.monthly[name].reindex(months).to_numpy()), STALE_MONTHS)


def _around_survey(
    history: History, name: str, months: pd.PeriodIndex, weeks_after: int
) -> np.ndarray | None:
    """Six weeks of log claims for each month, newest first; None without recent weekly data.

    They end `weeks_after` the survey's week. Where the last month's do not reach so far yet,
    every month's end as much earlier.
    """
    weeks = history.weekly[name].dropna() if name in history.weekly else pd.Series()
    if weeks.empty:
        return None
    surveys = survey_weeks(months)
    number = np.ceil((weeks.index.to_numpy().astype("M8[D]") - surveys[-1]).astype(int) / 7)
    latest = min(weeks_after, number[-1])
    if latest < -STALE_WEEKS:
        return None
    wanted = (surveys - surveys[-1]).astype(int)[:, None] / 7 + latest - np.arange(6)
    # A week that is missing inside the record lies between its neighbours.
    return np.asarray(np.interp(wanted, number, np.log(weeks.to_numpy()), left=np.nan))
