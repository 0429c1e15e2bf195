"""What goes into the making of a brief besides the data, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from unemp.data.history import History


@dataclass(frozen=True, slots=True)
class Options:
    """The settings that shape a brief, under the names that they have in `Settings`."""

    seed: int
    reach_level: float
    reach_years: int
    watch_at: float
    warning_at: float
    hysteresis: float
    fiscal_year_start: int
    title: str | None
    logo: Path | None
    templates: Path | None
    provider_file: Path | None
    weather: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Context:
    """What a run knows besides its data. Everything is absent on an empty store."""

    last_brief: Mapping[str, Any] | None = None  # brief.json of the last full brief before this one
    last_history: History | None = None  # the data that it was made from
    level: str | None = None  # the alert level in force
    record: bytes | None = None  # the track record, as an earlier `Edition` left it
    next_report: str | None = None  # the ISO date of the next jobs report, where known
    what_if: Mapping[str, float] = field(default_factory=dict)  # assumed prints, by YYYY-MM
    look_back: Literal["as_of", "through"] | None = None  # the flag that cut the data short


@dataclass(frozen=True, slots=True, eq=False)
class Edition:
    """A brief in all its forms, ready to store."""

    files: Mapping[str, bytes]  # brief.html, brief.eml, brief.json, preview.eml, forecast.csv, ...
    record: bytes | None  # the track record, extended to this month
    diagnostics: Mapping[str, Any]  # of each fit, for the manifest
    timings: Mapping[str, float]  # seconds, for the manifest
