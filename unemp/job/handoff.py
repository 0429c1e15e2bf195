"""Fitting on another machine, with nothing in common but the store."""

import io
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile

from unemp.brief.options import Edition
from unemp.delivery import claims
from unemp.delivery.store import Store, decode, encode, require
from unemp.errors import FitError, StoreError
from unemp.job.analyse import Analysis, Analyst, analyse, analyse_files
from unemp.job.inputs import Inputs, pack
from unemp.settings import Settings

INPUTS, CLAIM, ANSWER = "inputs.zip", "claim.json", "answer.zip"
ABOUT, RECORD = "analysis.json", "analysis.record"
START_WITHIN = 120.0  # seconds
FINISH_WITHIN = 600.0
POLL = 1.0


@contextmanager
def offered(store: Store, inputs: Inputs) -> Iterator[str]:
    """Leave the inputs in the store for as long as the block lasts, under the ticket given."""
    ticket = uuid4().hex
    store.write(_key(ticket, INPUTS), _zip(pack(inputs)))
    try:
        yield ticket
    finally:
        with suppress(StoreError):
            for name in (INPUTS, ANSWER, CLAIM):
                store.delete(_key(ticket, name))


def answer(store: Store, ticket: str, settings: Settings, analyst: Analyst = analyse) -> None:
    """The fitting worker's side. Its claim, renewed while it works, is its sign of life."""
    files = _unzip(require(store, _key(ticket, INPUTS)))
    with claims.claimed(store, _key(ticket, CLAIM)):
        analysis = analyse_files(files, settings, analyst)
        if store.read(_key(ticket, INPUTS)):  # else nobody waits any more
            store.write(_key(ticket, ANSWER), _zip(_pack(analysis)))


def await_answer(store: Store, ticket: str, has_ended: Callable[[], bool]) -> Analysis:
    """The worker's analysis, or a `FitError` as soon as it is plain that none will come."""
    watch, deadline = claims.Watch(), time.monotonic() + FINISH_WITHIN
    while time.monotonic() < deadline:
        ended = has_ended()  # asked first, since the answer is written before the end
        if stored := store.read(_key(ticket, ANSWER)):
            return _unpack(_unzip(stored.content))
        if ended:
            raise FitError("its run ended without a result")
        claim = store.read(_key(ticket, CLAIM))
        if watch.idle(claim) > (claims.LIFETIME if claim else START_WITHIN):
            raise FitError("its worker died" if claim else "no worker took up the run")
        time.sleep(POLL)
    raise FitError("its worker took too long")


def _key(ticket: str, name: str) -> str:
    return f"work/{ticket}/{name}"


def _pack(analysis: Analysis) -> dict[str, bytes]:
    edition = analysis.edition
    about = {
        "device": analysis.device,
        "versions": analysis.versions,
        "diagnostics": edition.diagnostics,
        "timings": edition.timings,
    }
    return {**edition.files, ABOUT: encode(about), RECORD: edition.record or b""}


def _unpack(files: dict[str, bytes]) -> Analysis:
    about, record = decode(files.pop(ABOUT), ABOUT), files.pop(RECORD)
    edition = Edition(files, record or None, about["diagnostics"], about["timings"])
    return Analysis(edition, about["device"], about["versions"])


def _zip(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _unzip(content: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
