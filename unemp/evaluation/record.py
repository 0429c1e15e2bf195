"""The headline's track record: its backtest, kept in the store and extended each month."""

import hashlib
import io
import json
import logging
import zlib
from dataclasses import dataclass
from datetime import date
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from unemp.data.history import History
from unemp.evaluation.contest import Contest, entrants, join, origins_of, run_contest
from unemp.evaluation.events import NBER_DELAY, headline_event
from unemp.evaluation.knowledge import Knowledge
from unemp.evaluation.parallel import in_threads
from unemp.evaluation.scorecard import HORIZONS, Scorecard, scorecard
from unemp.models import headline
from unemp.signals.alerts import Thresholds

FORMAT = 1
MAX_REVISION = 0.15  # points; a mean difference beyond this is another series, not a revision

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    design: str  # all that would change the forecasts, besides the data
    as_of: date  # the day of the newest data behind any forecast
    rate: "pd.Series[float]"  # the series as it then stood
    digests: dict[int, str]  # by a month's ordinal: the inputs up to it, as they then stood
    contest: Contest | None  # None while the series is too short for a first forecast

    def summarise(self, history: History, thresholds: Thresholds) -> Scorecard | None:
        """None until the outcome of some forecast is known."""
        if self.contest is None:
            return None
        card = scorecard(self.contest, history, thresholds, Knowledge(history).basis)
        return card if card.accuracy else None

    def to_bytes(self) -> bytes:
        """A NumPy archive of plain arrays."""
        about = [FORMAT, self.design, self.as_of.isoformat(), list(self.digests.items())]
        arrays: dict[str, Any] = {"about": np.array(json.dumps(about))}
        arrays |= _arrays("rate", self.rate.to_frame("rate").rename_axis("origin").reset_index())
        if self.contest is not None:
            arrays |= _arrays("forecasts", self.contest.forecasts)
            arrays |= _arrays("rivals", self.contest.rivals.rename_axis("origin").reset_index())
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **arrays)
        return buffer.getvalue()


def update(stored: bytes | None, history: History, seed: int) -> Record:
    """The record up to the origin of `history`, with as much of `stored` as still holds.

    Forecasts whose outcomes were still open are made again, to be scored.
    """
    origins, design = origins_of(history), _design(history, seed)
    digests = _digests(history)
    earlier = _read(stored) if stored else None
    parts, kept = [], origins[:0]
    if earlier and earlier.contest and earlier.design == design and len(origins):
        kept = _still_good(earlier, history, origins, digests)
        parts.append(_only(earlier.contest, kept))
    if len(kept) < len(origins):
        fresh = list(origins[len(kept) :])
        parts.append(run_contest(entrants(["headline"]), history, fresh, seed=seed, map=in_threads))
    contest = _only(join(parts), origins) if len(origins) else None
    return Record(design, history.as_of, history.rate, digests, contest)


def _design(history: History, seed: int) -> str:
    return f"{headline.DESIGN} {history.series} {history.excluded} {seed} {_inputs(history)}"


def _inputs(history: History) -> list[str]:
    return [name for name in (*headline.INPUTS, "USREC") if history.has(name)]


def _digests(history: History) -> dict[int, str]:
    """For each month, a hash of the inputs up to it."""
    table = history.monthly.reindex(columns=[history.series, *headline.INPUTS])
    table["label"] = headline_event(history).under_way.shift(NBER_DELAY)
    running, digests = hashlib.blake2b(digest_size=8), {}
    for month, row in zip(table.index.astype("int64"), table.fillna(-1).to_numpy(), strict=True):
        running.update(row.tobytes())
        digests[int(month)] = running.hexdigest()
    return digests


def _still_good(
    earlier: Record, history: History, origins: pd.PeriodIndex, digests: dict[int, str]
) -> pd.PeriodIndex:
    """The first origins, as far as the stored forecasts and their scores may stand for them.

    Those scored on an earlier day stay as they were, though the data have since been revised.
    Any others stay only where their data are the same, so that no later revision leaks in.
    """
    assert earlier.contest is not None
    revision = (earlier.rate - history.rate).abs().mean()
    from_before = earlier.as_of < history.as_of and revision <= MAX_REVISION
    ends = earlier.rate.index[-1].ordinal, history.origin.ordinal

    def holds(origin: int) -> bool:
        then, now = (min(origin + max(HORIZONS), end) for end in ends)
        if from_before and then == now == origin + max(HORIZONS):
            return True
        return then == now and earlier.digests.get(now) == digests[now]

    good = origins.isin(earlier.contest.rivals.index) & [holds(x) for x in origins.astype("int64")]
    return origins[: [*good, False].index(False)]


def _only(contest: Contest, origins: pd.PeriodIndex) -> Contest:
    forecasts, rivals = contest.forecasts, contest.rivals
    chosen = forecasts["origin"].isin(origins) & forecasts["horizon"].isin(HORIZONS)
    return Contest(forecasts[chosen].reset_index(drop=True), rivals[rivals.index.isin(origins)])


def _read(stored: bytes) -> Record | None:
    """None for a record in another format or a damaged one: it can always be computed again."""
    try:
        with np.load(io.BytesIO(stored)) as archive:
            version, *about = json.loads(str(archive["about"]))
            if version != FORMAT or "forecasts.origin" not in archive:
                return None
            design, as_of, digests = about
            rate = _table("rate", archive).set_index("origin")["rate"]
            rivals = _table("rivals", archive).set_index("origin").rename_axis(None)
            contest = Contest(_table("forecasts", archive), rivals)
            return Record(design, date.fromisoformat(as_of), rate, dict(digests), contest)
    except (BadZipFile, EOFError, KeyError, OSError, ValueError, zlib.error):
        log.warning("The stored track record is damaged, so it is computed again.")
        return None


def _arrays(name: str, table: pd.DataFrame) -> dict[str, np.ndarray]:
    plain = table.assign(origin=table["origin"].astype("int64"))
    return {f"{name}.{column}": np.array(plain[column].tolist()) for column in plain.columns}


def _table(name: str, archive: Any) -> pd.DataFrame:
    columns = {key.split(".")[1]: archive[key] for key in archive if key.startswith(f"{name}.")}
    months = pd.PeriodIndex.from_ordinals(columns["origin"], freq="M")
    return pd.DataFrame(columns | {"origin": months})
