"""The inputs that come from the operator's own files: weather and a payroll provider."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from unemp.payrolls.claims import survey_weeks
from unemp.payrolls.lags import Column, change, newest

PROVIDER_LAG = np.timedelta64(7, "D")  # from the survey week's end until the counts are in
STALE_WEATHER_MONTHS = 4
WEATHER_HALF_LIFE_DAYS = 7


@dataclass(frozen=True, slots=True, eq=False)
class Extras:
    provider: pd.DataFrame = field(default_factory=pd.DataFrame)  # matched growth, by month
    events: pd.DataFrame = field(default_factory=pd.DataFrame)  # as `noaa.read_weather` gives them
    notes: tuple[str, ...] = ()


def read_extras(provider_file: Path | None = None, weather: Sequence[str] = ()) -> Extras:
    """DuckDB is imported only where there is a file for it."""
    provider, events, notes = pd.DataFrame(), pd.DataFrame(), tuple[str, ...]()
    if provider_file:
        from unemp.payrolls.provider import read_provider

        provider, notes = read_provider(provider_file)
    if weather:
        from unemp.payrolls.noaa import read_weather

        events = read_weather(weather)
    return Extras(provider, events, notes)


def provider_growth(extras: Extras, months: pd.PeriodIndex, day: date) -> dict[str, Column]:
    known = survey_weeks(months) + PROVIDER_LAG <= np.datetime64(day)
    return {
        str(name): np.where(known, column.reindex(months), np.nan)
        for name, column in extras.provider.items()
    }


def weather_features(extras: Extras, months: pd.PeriodIndex, day: date) -> dict[str, Column]:
    """How the weather's toll changed from one survey's week to the next, as published by `day`."""
    if extras.events.empty:
        return {}
    known = extras.events[extras.events["published"] <= pd.Timestamp(day)]
    return {
        f"{kind}, {name}": newest(change(np.log1p(total)), STALE_WEATHER_MONTHS)
        for kind, events in known.groupby("kind")
        for name, total in weather_totals(events, months).items()
    }


def weather_totals(events: pd.DataFrame, months: pd.PeriodIndex) -> dict[str, Column]:
    """An event counts for the first survey that it can touch, less the longer ago it ended.

    A month is unknown in a year without events, and after the last event's month.
    """
    surveys = survey_weeks(pd.period_range(months[0] - 1, months[-1] + 1))
    begin, end = (events[name].to_numpy().astype("M8[D]") for name in ("begin", "end"))
    place = np.searchsorted(surveys[:-1], begin)
    days_before = ((surveys[place] - end).astype(int) - 6).clip(min=0)
    weights = 0.5 ** (days_before / WEATHER_HALF_LIFE_DAYS)
    covered = np.isin(months.year - 1970, np.unique(begin.astype("M8[Y]").astype(int)))
    covered &= months.asi8 <= begin.max().astype("M8[M]").astype(int)
    sizes = {"count": 1.0, "casualties": events["casualties"], "damage": events["damage"] / 1e6}
    return {
        name: np.where(covered, np.bincount(place, weights * size, len(surveys))[1:-1], np.nan)
        for name, size in sizes.items()
    }
