"""One series' runs in the store, and the `latest` document that names the ones that count."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any, Literal
from uuid import uuid4

from unemp.delivery.store import Store, decode, encode, require
from unemp.errors import StoreError

MANIFEST = "manifest.json"


@dataclass(frozen=True, slots=True)
class Run:
    """A stored run, in short."""

    folder: str  # below the archive's prefix
    series: str
    month: str
    day: str  # when it was made
    kind: Literal["report", "alert", "refresh"]  # a new month, a rise within one, or neither
    inputs: str  # a hash of all that went into it
    data: str  # a hash of the data alone
    subject: str
    headline: str
    rate: float
    probability: float | None
    level: str | None  # None until a headline fit has succeeded
    stale: bool
    alert: bool  # news for those who take alerts only
    for_lists: bool  # if not, it goes only to an address typed on the command
    warnings: list[str]  # for the operator


@dataclass(frozen=True, slots=True)
class Latest:
    run: Run
    issues: list[Run]  # the runs that were reports or alerts, oldest first
    sources: list[str]
    extents: dict[str, list[Any]]  # of the run's data: each series' last date and count of values
    version: str | None = None  # the store's, as read

    @property
    def report(self) -> Run:
        """The first brief of the newest month."""
        return next(run for run in reversed(self.issues) if run.kind == "report")


def safe_name(series: str) -> str:
    """A series' name as one harmless part of a key, distinct even where case is ignored."""
    if re.fullmatch(r"[A-Z0-9][A-Z0-9_]{0,39}", series):
        return series
    readable = re.sub(r"[^A-Za-z0-9]+", "_", series).strip("_")[:40] or "series"
    return f"{readable}-{hashlib.sha256(series.encode()).hexdigest()[:8]}"


@dataclass(frozen=True, slots=True)
class Archive:
    store: Store
    name: str  # from `safe_name`
    prefix: str = ""  # a trial's, with its closing slash

    def key(self, area: str, *parts: str) -> str:
        """This series' place in one of the store's top folders."""
        return self.prefix + "/".join((area, self.name, *parts))

    def file_key(self, run: Run, name: str) -> str:
        return f"{self.prefix}{run.folder}/{name}"

    def read(self, run: Run, name: str) -> bytes:
        return require(self.store, self.file_key(run, name))

    def read_optional(self, run: Run, name: str) -> bytes | None:
        stored = self.store.read(self.file_key(run, name))
        return stored.content if stored else None

    def latest(self) -> Latest | None:
        key = self.key("briefs", "latest.json")
        if not (stored := self.store.read(key)):
            return None
        document = decode(stored.content, key)
        return Latest(
            Run(**document["run"]),
            [Run(**run) for run in document["issues"]],
            document["sources"],
            document["extents"],
            stored.version,
        )

    def new_folder(self, month: str) -> str:
        return f"briefs/{self.name}/{month}/{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{uuid4().hex[:6]}"

    def publish(self, files: Mapping[str, bytes], new: Latest, old: Latest | None) -> bool:
        """Write the run's folder, its manifest last, and only then move `latest` from `old`.

        False if another run moved it meanwhile.
        """
        # Whoever began these did so from `old` or before, and cannot win once `latest` moves.
        debris = self._unfinished(new.run.month)
        names = sorted(files, key=lambda name: name == MANIFEST)
        keys = [self.file_key(new.run, name) for name in names]
        try:
            for key, name in zip(keys, names, strict=True):
                self.store.write(key, files[name])
        except StoreError:
            self._discard(keys)
            raise
        document = {name: value for name, value in asdict(new).items() if name != "version"}
        key = self.key("briefs", "latest.json")
        moved = self.store.swap(key, encode(document), old.version if old else None)
        if moved:
            self._discard(debris)
        return bool(moved)

    def runs_of_all_series(self) -> list[Run]:
        """What the index lists, newest first: each report and alert, and the latest refresh."""
        runs: dict[str, Run] = {}
        for name in self.store.folders(f"{self.prefix}briefs"):
            if latest := Archive(self.store, name, self.prefix).latest():
                runs |= {run.folder: run for run in (*latest.issues, latest.run)}
        oldest_first = sorted(runs.values(), key=lambda run: run.month)
        return oldest_first[::-1]

    def _unfinished(self, month: str) -> list[str]:
        """The files of runs that were killed before they wrote their manifest."""
        folder = self.key("briefs", month)
        keys = self.store.keys(folder)
        runs = [key.removeprefix(f"{folder}/").partition("/") for key in keys]
        whole = {run for run, _, name in runs if name == MANIFEST}
        ours = re.compile(r"\d{8}T\d{6}Z-[0-9a-f]{6}").fullmatch
        unfinished = {run for run, _, _ in runs if ours(run)} - whole
        return [key for key, (run, _, _) in zip(keys, runs, strict=True) if run in unfinished]

    def _discard(self, keys: list[str]) -> None:
        with suppress(StoreError):  # nothing names them, so they do no harm if they stay
            for key in reversed(keys):
                self.store.delete(key)
