"""Forecasters of a rate, backtested beside their rivals."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial

import pandas as pd
from tqdm import tqdm

from unemp.data.history import NATIONAL_RATE, History
from unemp.errors import DataError, SettingsError
from unemp.evaluation.backtest import Origins, Setup, backtest
from unemp.evaluation.events import Event, headline_event
from unemp.evaluation.parallel import Map
from unemp.evaluation.rivals import base_rate, yield_probit
from unemp.models import ar1, headline
from unemp.models.headline_inputs import HORIZON
from unemp.models.paths import Forecaster
from unemp.seasonal.adjust import is_seasonal
from unemp.signals.alerts import any_rule_triggered

KnownAt = Callable[[pd.Period], History]

NAIVE = "ar1"
PROBABILITY_RIVALS = ("base_rate", "probit")
DRAWS = 2000
CHUNK = 24  # origins
FIRST_ORIGIN = pd.Period("1976-01", "M")
MIN_PAST, USUAL_PAST = 23, 60  # usable months before the first origin: at least, and by default
USUAL_ORIGINS = 1200  # at most, unless a first origin is given


@dataclass(frozen=True, slots=True, eq=False)
class Contest:
    forecasts: pd.DataFrame  # the backtest's rows, with a column `model`
    rivals: pd.DataFrame  # by origin: base_rate, probit (NaN without a spread), rule_triggered


def entrants(names: Iterable[str]) -> dict[str, Forecaster]:
    """The forecasters of these names, less the rivals, which always run."""
    return {name: _entrant(name) for name in names if name not in (NAIVE, *PROBABILITY_RIVALS)}


def _entrant(name: str) -> Forecaster:
    if name == "headline":
        return partial(headline.forecast, draws=DRAWS)
    from unemp.models import catalogue, reversion  # NumPyro is slow to import

    if name not in catalogue.MODELS:
        choices = ", ".join(["headline", NAIVE, *PROBABILITY_RIVALS, *catalogue.MODELS])
        raise SettingsError(f"There is no model {name!r}. Choose from {choices}.")
    return reversion.forecaster(name, HORIZON, DRAWS)


def origins_of(
    history: History, first: pd.Period | None = None, last: pd.Period | None = None
) -> pd.PeriodIndex:
    """The months with a report. By default they start in 1976, or once the series has a past."""
    rate = history.rate.dropna()
    months = pd.PeriodIndex(rate.index[~history.is_excluded(rate.index)])
    past = MIN_PAST if first else USUAL_PAST
    if len(months) <= past:
        return months[:0]
    reported = pd.PeriodIndex(rate.loc[max(months[past], first or FIRST_ORIGIN) : last].index)
    return reported if first else reported[-USUAL_ORIGINS:]


def require_adjusted(history: History) -> None:
    if is_seasonal(history.rate.mask(history.is_excluded(history.rate.index))):
        raise DataError(
            f"{history.series} has a seasonal swing, and adjusting it would let forecasts see "
            "later months. Backtest a seasonally adjusted series."
        )


def has_probit(history: History) -> bool:
    return history.series == NATIONAL_RATE and all(map(history.has, ("USREC", "GS10", "TB3MS")))


def run_contest(
    models: Mapping[str, Forecaster],
    history: History,
    origins: Origins,
    *,
    known_at: KnownAt | None = None,
    seed: int = 0,
    map: Map = map,
    progress: bool = True,
) -> Contest:
    """Score `models` and the AR(1) on `history`, which forecasts see only through `known_at`.

    That defaults to `history` cut at the origin. `map` may run the chunks of origins anywhere.
    """
    chunks = [origins[first : first + CHUNK] for first in range(0, len(origins), CHUNK)]
    run = partial(_run_chunk, models, history, known_at or history.through, seed)
    parts = map(run, chunks)
    return join(list(_with_progress(parts, len(origins)) if progress else parts))


def join(parts: list[Contest]) -> Contest:
    forecasts = pd.concat([part.forecasts for part in parts])
    return Contest(
        forecasts.sort_values("origin", kind="stable", ignore_index=True),
        pd.concat([part.rivals for part in parts]),
    )


def _with_progress(parts: Iterable[Contest], origins: int) -> Iterator[Contest]:
    quick = origins <= CHUNK
    wait = 1 if sys.stderr.isatty() else 60  # seconds; a log keeps every update
    with tqdm(total=origins, desc="Backtest", unit="month", mininterval=wait, disable=quick) as bar:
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
    with_probit = has_probit(history)
    rivals = [_rivals(event, origin, known_at(origin), with_probit) for origin in origins]
    return Contest(pd.concat(tables), pd.DataFrame(rivals, pd.PeriodIndex(list(origins), freq="M")))


def _rivals(event: Event, origin: pd.Period, known: History, with_probit: bool) -> dict[str, float]:
    return {
        "base_rate": base_rate(event, origin),
        "probit": yield_probit(event, origin, known) if with_probit else float("nan"),
        "rule_triggered": any_rule_triggered(known),
    }
