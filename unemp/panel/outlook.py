"""A forecast of every series. One that cannot be forecast gets a reason, and the rest go on."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from jaxtyping import Float
from tqdm import tqdm

from unemp.brief.sections.figures import chance, rounded
from unemp.data.history import History
from unemp.errors import DataError, FitError
from unemp.evaluation.parallel import Map
from unemp.models import headline
from unemp.models.headline_inputs import Observed, observe
from unemp.panel import batch
from unemp.panel.members import Members
from unemp.seasonal.adjust import adjust_if_seasonal
from unemp.signals import recession, sahm, statistics

CHUNK = batch.GPU_BATCH  # series
AHEAD = recession.WITHIN  # months


@dataclass(frozen=True, slots=True)
class Row:
    """Rates are in percent. A series with a `reason` has nothing else."""

    series: str
    month: str | None = None  # the last with a value, from which the forecast starts
    rate: float | None = None
    p_rise: float | None = None
    above_low: float | None = None  # the Sahm indicator: the three-month mean less its year's low
    deteriorating: bool | None = None
    mean_12: float | None = None  # the rate 12 months on
    q05_12: float | None = None
    q95_12: float | None = None
    note: str | None = None
    reason: str | None = None


def forecast_all(members: Members, seed: int = 0, map: Map = map) -> list[Row]:
    """A row depends on its series, the leading indicators and the seed, wherever `map` runs it."""
    rows: list[Row] = []
    count = len(members.names)
    with tqdm(total=count, desc="Panel", unit="series", disable=count <= CHUNK) as bar:
        for part in map(partial(_forecast_chunk, seed), members.chunks(CHUNK)):
            rows += part
            bar.update(len(part))
    return rows


def _forecast_chunk(seed: int, members: Members) -> list[Row]:
    rows: dict[str, Row] = {}
    ready: dict[History, Observed] = {}
    for name in members.names:
        try:
            history = adjust_if_seasonal(members.history(name))
            observed = observe(history)
            headline.require_usable(history, observed)
            ready[history] = observed
        except (DataError, FitError) as error:
            rows[name] = Row(name, reason=str(error))
    for history, future in zip(ready, batch.futures(list(ready.values()), seed), strict=True):
        rows[history.series] = _row(history, future)
    return [rows[name] for name in members.names]


def _row(history: History, future: Float[np.ndarray, "draw horizon"]) -> Row:
    try:
        paths = headline.as_paths(history, future[:, :AHEAD])
    except FitError as error:
        return Row(history.series, reason=str(error))
    last = statistics.fan(paths, (0.05, 0.95)).iloc[-1]
    above_low = float(sahm.sahm(paths.history[-sahm.MEMORY - 1 :])[-1])
    known = not np.isnan(above_low)
    return Row(
        history.series,
        month=str(paths.origin),
        rate=rounded(paths.history[-1]),
        p_rise=chance(recession.p_rise(paths)),
        above_low=above_low if known else None,
        deteriorating=above_low >= sahm.THRESHOLD if known else None,
        mean_12=rounded(last["mean"]),
        q05_12=rounded(last["q05"]),
        q95_12=rounded(last["q95"]),
        note=" ".join(history.notes) or None,
    )
