"""Published recession rules. A new rule is a function and an entry in `RULES`."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np
import pandas as pd

from unemp.data.history import History
from unemp.signals import sahm

MAX_LAG_MONTHS = 6  # a value older than this says nothing about today


@dataclass(frozen=True, slots=True)
class Rule:
    key: str
    name: str
    threshold: float
    values: Callable[[History], "pd.Series[float]"]
    signals: Callable[[float, float], bool]  # given a value and the threshold
    monthly_inputs: tuple[str, ...] = ()
    weekly_inputs: tuple[str, ...] = ()
    probability: Callable[[float], float] | None = None  # the authors' own, of their own event


@dataclass(frozen=True, slots=True)
class Reading:
    """A rule's latest value, in percentage points. Without one, `missing` names what it lacks."""

    key: str
    name: str
    threshold: float
    value: float | None = None
    period: str | None = None  # the month, or the week's last day, that the value is for
    triggered: bool | None = None
    distance: float | None = None  # still to go to the threshold; negative once past it
    probability: float | None = None
    missing: tuple[str, ...] = ()


def sahm_values(history: History) -> "pd.Series[float]":
    rate = history.rate
    if len(rate) <= sahm.MEMORY:
        return rate.iloc[:0]
    return pd.Series(sahm.sahm(rate.to_numpy()), index=rate.index[sahm.MEMORY :])


def michaillat_saez_values(history: History) -> "pd.Series[float]":
    """The smaller of unemployment's rise and vacancies' fall over the last year."""
    data = history.monthly
    jobless = 100 * data["UNEMPLOY"] / data["CLF16OV"]
    vacant = 100 * data["JTSJOL"].shift() / data["CLF16OV"]
    jobless_mean, vacant_mean = (x.rolling(3, min_periods=1).mean() for x in (jobless, vacant))
    rise = jobless_mean - jobless_mean.rolling(13).min()
    fall = vacant_mean.rolling(13).max() - vacant_mean
    return rise.clip(upper=fall).where(jobless.notna() & vacant.notna() & fall.notna()).round(2)


def sos_values(history: History) -> "pd.Series[float]":
    """The 26-week mean of the insured unemployment rate, less its low of the 52 weeks before."""
    mean = history.weekly["IURSA"].dropna().asfreq("7D").rolling(26).mean()
    return (mean - mean.shift().rolling(52).min()).round(6)


def yield_spread_values(history: History) -> "pd.Series[float]":
    """The 10-year yield less the three-month bill's, the bill on a bond-equivalent basis."""
    discount = history.monthly["TB3MS"]
    return history.monthly["GS10"] - 365 * discount / (360 - 0.91 * discount)


def new_york_fed_probability(spread: float) -> float:
    """Of a recession in the twelfth month from now: Phi(-0.5333 - 0.6330 spread)."""
    return erfc((0.5333 + 0.6330 * spread) / sqrt(2)) / 2


def michaillat_saez_probability(value: float) -> float:
    """That a recession has already begun."""
    return min(max((value - 0.29) / 0.52, 0.0), 1.0)


RULES = (
    Rule("sahm", "Sahm rule", sahm.THRESHOLD, sahm_values, operator.ge),
    Rule(
        "michaillat_saez",
        "Michaillat-Saez rule",
        0.29,
        michaillat_saez_values,
        operator.ge,
        monthly_inputs=("UNEMPLOY", "CLF16OV", "JTSJOL"),
        probability=michaillat_saez_probability,
    ),
    Rule("sos", "SOS indicator", 0.2, sos_values, operator.gt, weekly_inputs=("IURSA",)),
    Rule(
        "yield_curve",
        "Yield curve",
        0.0,
        yield_spread_values,
        operator.lt,
        monthly_inputs=("GS10", "TB3MS"),
        probability=new_york_fed_probability,
    ),
)


def read_rules(history: History) -> dict[str, Reading]:
    return {rule.key: read_rule(rule, history) for rule in RULES}


def read_rule(rule: Rule, history: History) -> Reading:
    oldest = history.origin - MAX_LAG_MONTHS
    lacking = [name for name in rule.monthly_inputs if not _recent(history.monthly, name, oldest)]
    lacking += [name for name in rule.weekly_inputs if not _recent(history.weekly, name, oldest)]
    if lacking:
        return Reading(rule.key, rule.name, rule.threshold, missing=tuple(lacking))
    values = rule.values(history).dropna()
    if values.empty or pd.Period(values.index[-1], "M") < oldest:
        inputs = rule.monthly_inputs + rule.weekly_inputs or (history.series,)
        return Reading(rule.key, rule.name, rule.threshold, missing=inputs)
    value = float(values.iloc[-1])
    triggered = rule.signals(value, rule.threshold)
    gap = round(abs(value - rule.threshold), 6)
    return Reading(
        rule.key,
        rule.name,
        rule.threshold,
        value,
        period=str(values.index[-1]).split()[0],
        triggered=triggered,
        distance=-gap + 0.0 if triggered else gap,
        probability=rule.probability(value) if rule.probability else None,
    )


def _recent(table: pd.DataFrame, name: str, oldest: pd.Period) -> bool:
    if name not in table:
        return False
    present = np.flatnonzero(~np.isnan(table[name].to_numpy()))
    return len(present) > 0 and pd.Period(table.index[present[-1]], "M") >= oldest
