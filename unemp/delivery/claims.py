"""A claim gives one process at a time the right to do something, and expires if it dies.

The holder keeps rewriting its claim. Whoever watches a claim stay the same for its whole lifetime
takes it over. No two clocks are compared, so machines need not agree on the time.
"""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

from unemp.delivery.store import Store, Stored, decode, encode
from unemp.errors import StoreError

LIFETIME = 30.0  # seconds
RENEWALS = 6  # in a lifetime
LONGEST_WAIT = 15 * 60
POLL = 0.2
CLAIMED = "claimed"

Outcome = Mapping[str, Any]


class Watch:
    """Tells for how long a key has stayed as it is."""

    def __init__(self) -> None:
        self._version: str | None = None
        self._since = time.monotonic()

    def idle(self, stored: Stored | None) -> float:
        version = stored.version if stored else None
        if version != self._version:
            self._version, self._since = version, time.monotonic()
        return time.monotonic() - self._since


class Claim:
    def __init__(self, store: Store, key: str, version: str) -> None:
        self._store, self._key, self._version = store, key, version
        self._ended = threading.Event()
        self._renewer = threading.Thread(target=self._renew, daemon=True)
        self._renewer.start()

    def record(self, outcome: Outcome) -> None:
        """End the claim, and leave in its place what came of it."""
        self._stop()
        self._store.write(self._key, encode(outcome))

    def release(self) -> None:
        """End the claim without a trace, unless it has ended already."""
        if not self._ended.is_set():
            self._stop()
            with suppress(StoreError):  # it then expires
                stored = self._store.read(self._key)
                if stored and stored.version == self._version:
                    self._store.delete(self._key)

    def _stop(self) -> None:
        self._ended.set()
        self._renewer.join()

    def _renew(self) -> None:
        while not self._ended.wait(LIFETIME / RENEWALS):
            with suppress(StoreError):  # the next renewal may get through
                renewed = self._store.swap(self._key, _fresh_claim(), self._version)
                self._version = renewed or self._version


@contextmanager
def claimed(
    store: Store, key: str, settled: Callable[[Outcome], bool] = lambda outcome: False
) -> Iterator[Claim | None]:
    """Wait for the claim on `key`. Gives None if its last holder left a `settled` outcome."""
    claim = _acquire(store, key, settled)
    try:
        yield claim
    finally:
        if claim:
            claim.release()


def _acquire(store: Store, key: str, settled: Callable[[Outcome], bool]) -> Claim | None:
    watch, deadline = Watch(), time.monotonic() + LONGEST_WAIT
    while time.monotonic() < deadline:
        stored = store.read(key)
        outcome = decode(stored.content, key) if stored else {}
        held = outcome.get("state") == CLAIMED
        if stored and not held and settled(outcome):
            return None
        if watch.idle(stored) > LIFETIME or not held:
            version = store.swap(key, _fresh_claim(), stored.version if stored else None)
            if version:
                return Claim(store, key, version)
        time.sleep(POLL)
    raise StoreError(
        f"Another run has held {key} for {LONGEST_WAIT // 60} minutes. "
        "Let it end, or stop it, and run again."
    )


def _fresh_claim() -> bytes:
    return encode({"state": CLAIMED, "nonce": uuid4().hex})
