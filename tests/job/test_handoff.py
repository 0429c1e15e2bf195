"""Fitting through the store, with a thread for the other machine."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.job.rig import Analyst
from unemp.delivery import claims
from unemp.delivery.store import encode
from unemp.errors import FitError
from unemp.job import handoff
from unemp.settings import load_settings


@pytest.fixture
def inputs(job, monkeypatch):
    monkeypatch.setattr(handoff, "POLL", 0.01)
    job()
    return job.analyst.calls[0]


def test_an_edition_comes_back_whole_and_nothing_is_left_behind(job, inputs):
    store, settings = job.archive.store, load_settings()
    with ThreadPoolExecutor() as pool, handoff.offered(store, inputs) as ticket:
        worker = pool.submit(handoff.answer, store, ticket, settings, Analyst())
        analysis = handoff.await_answer(store, ticket, worker.done)
    here = Analyst()(inputs, settings)
    assert (analysis.device, analysis.versions) == (here.device, here.versions)
    assert analysis.edition.files.keys() == here.edition.files.keys()
    assert analysis.edition.files["brief.json"] == here.edition.files["brief.json"]
    for name in ("record", "diagnostics", "timings"):
        assert getattr(analysis.edition, name) == getattr(here.edition, name)
    assert store.keys("work") == []


def test_no_way_of_failing_leaves_the_check_waiting(job, inputs, monkeypatch):
    store = job.archive.store
    with handoff.offered(store, inputs) as ticket:
        with pytest.raises(FitError, match="without a result"):
            handoff.await_answer(store, ticket, lambda: True)
        monkeypatch.setattr(handoff, "START_WITHIN", 0.02)
        with pytest.raises(FitError, match="no worker"):
            handoff.await_answer(store, ticket, lambda: False)
        store.write(f"work/{ticket}/claim.json", encode({"state": "claimed"}))
        monkeypatch.setattr(claims, "LIFETIME", 0.02)
        with pytest.raises(FitError, match="died"):
            handoff.await_answer(store, ticket, lambda: False)
        monkeypatch.setattr(claims, "LIFETIME", 60)
        monkeypatch.setattr(handoff, "FINISH_WITHIN", 0.02)
        with pytest.raises(FitError, match="too long"):
            handoff.await_answer(store, ticket, lambda: False)
