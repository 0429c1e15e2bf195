"""Forecasters of a rate, backtested beside their rivals."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial

import pandas as pd
from tqdm import tqdm

from unemp.data.history import History
from unemp.evaluation.backtest import Origins, Setup, backtest
from unemp.evaluation.events import Event, headline_event
from unemp.evaluation.rivals import base_rate, yield_probit
from unemp.models import ar1
from unemp.models.paths import Forecaster
from unemp.signals.alerts import any_rule_triggered

KnownAt = Callable[[pd.Period], History]
Map = Callable[[Callable[[Origins], "Contest"], list[Origins]], Iterable["Contest"]]

NAIVE = "ar1"
DRAWS = 2000
CHUNK = 24  # origins
FIRST_ORIGIN = pd.Period("1976-01", "M")
MIN_PAST = 60  # months of the series before its first origin
MAX_ORIGINS = 1200


@dataclass(frozen=True, slots=True, eq=False)
class Contest:
    forecasts: pd.DataFrame  # the backtest's rows, with a column `model`
    rivals: pd.DataFrame  # by origin: base_rate, probit (NaN without a spread), rule_triggered


def default_origins(history: History) -> pd.PeriodIndex:
    """The months with a report, from 1976 or once the series is five years old."""
    months = pd.PeriodIndex(history.rate.dropna().index[MIN_PAST:])
    return months[months >= FIRST_ORIGIN][-MAX_ORIGINS:]


def run_contest(
    models: Mapping[str, Forecaster],
    history: History,
    origins: Origins,
    *,
    known_at: KnownAt | None = None,
    seed: int = 0,
    map: Map = map,
) -> Contest:
    """Score `models` and the AR(1) on `history`, which forecasts see only through `known_at`.

    That defaults to `history` cut at the origin. `map` may run the chunks of origins anywhere.
    """
    chunks = [origins[first : first + CHUNK] for first in range(0, len(origins), CHUNK)]
    run = partial(_run_chunk, models, history, known_at or history.through, seed)
    return join(list(_with_progress(map(run, chunks), len(origins))))


def join(parts: list[Contest]) -> Contest:
    forecasts = pd.concat([part.forecasts for part in parts])
    return Contest(
        forecasts.sort_values("origin", kind="stable", ignore_index=True),
        pd.concat([part.rivals for part in parts]),
    )


def _with_progress(parts: Iterable[Contest], origins: int) -> Iterator[Contest]:
    with tqdm(total=origins, desc="Backtest", unit="month", disable=origins <= CHUNK) as bar:
        for part in parts:
            bar.update(len(part.rivals))
            yield part


def _run_chunk(
    models: Mapping[str, Forecaster],
    history: History,
    known_at: KnownAt,
    seed: int,
    origins: Origins,
) -> Contest:
    event, known_at = headline_event(history), lru_cache(CHUNK)(known_at)
    setup = Setup(
        known_at,
        history.rate,
        event=event.probability,
        fallback=ar1.forecast,
        excluded=history.excluded,
        seed=seed,
    )
    tables = [
        backtest(forecaster, setup, origins, chunk=CHUNK).assign(model=name)
        for name, forecaster in {**models, NAIVE: ar1.forecast}.items()
    ]
    has_probit = event.name == "recession" and history.has("GS10") and history.has("TB3MS")
    rivals = [_rivals(event, origin, known_at(origin), has_probit) for origin in origins]
    return Contest(pd.concat(tables), pd.DataFrame(rivals, pd.PeriodIndex(list(origins), freq="M")))


def _rivals(event: Event, origin: pd.Period, known: History, has_probit: bool) -> dict[str, float]:
    return {
        "base_rate": base_rate(event, origin),
        "probit": yield_probit(event, origin, known) if has_probit else float("nan"),
        "rule_triggered": any_rule_triggered(known),
    }
