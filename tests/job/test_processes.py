"""Real processes, killed at every step or started ten at once."""

import hashlib
import itertools
import json
import multiprocessing
import os
import signal

import pytest

from tests.job.rig import ANN, BOB, CAT, Job, save, table
from tests.servers.fixtures import stores
from unemp.delivery import claims
from unemp.delivery.mail import Mailer
from unemp.delivery.stores import open_store

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    ["__main__", "pytest", "requests", "trustme", "unemp.job.steps", "unemp.brief.index"]
)


def start(target, *arguments):
    process = PROCESSES.Process(target=with_variables, args=(dict(os.environ), target, *arguments))
    process.start()
    return process


def with_variables(variables, target, *arguments):
    os.environ.clear()
    os.environ.update(variables)
    target(*arguments)


def run_until_killed(settings, effect_to_die_at):
    """Die just before the given one of the run's effects on the store or the mail server."""
    effects = itertools.count()

    def mortal(method):
        def call(*arguments):
            if next(effects) == effect_to_die_at:
                os.kill(os.getpid(), signal.SIGKILL)
            return method(*arguments)

        return call

    store = type(open_store(settings["store"]))
    for owner, name in ((store, "write"), (store, "swap"), (store, "delete"), (Mailer, "send")):
        setattr(owner, name, mortal(getattr(owner, name)))
    Job(**settings)()


def assert_whole(archive):
    run = archive.latest().run
    for name, digest in json.loads(archive.read(run, "manifest.json"))["files"].items():
        assert hashlib.sha256(archive.read(run, name)).hexdigest() == digest
    return run.month


@pytest.mark.parametrize(
    ("store_address", "stride"),
    [
        ("folder", 9),
        pytest.param("folder", 1, marks=pytest.mark.services),
        pytest.param("minio", 1, marks=pytest.mark.services),
    ],
    indirect=["store_address"],
)
def test_a_run_killed_at_any_step_is_made_good_by_the_next(
    store_address, stride, smtp, monkeypatch
):
    monkeypatch.setattr(claims, "LIFETIME", 0.05)
    monkeypatch.setattr(claims, "POLL", 0.01)
    months_seen, repeats = set(), 0
    for effect in itertools.count(0, stride):
        job = Job(f"{store_address}/{effect}")
        job.on("2026-09-04", table("2026-08"))
        job.settings |= {"source": [save(table())], "today": "2026-10-02", "recipients": [ANN, BOB]}
        smtp.clear()
        process = start(run_until_killed, job.settings, effect)
        process.join()
        months_seen.add(assert_whole(job.archive))
        assert job().problems == []
        assert assert_whole(job.archive) == "2026-09"
        for address in (ANN, BOB):
            assert len({message["Message-ID"] for message in smtp.to(address)}) == 1
        assert len(smtp.messages) <= 3
        repeats += len(smtp.messages) - 2
        keys = job.archive.store.keys("briefs/UNRATE/2026-09")
        assert sum(key.endswith("/brief.json") for key in keys) == sum(
            "manifest" in k for k in keys
        )
        assert b"2026-09/" in job.archive.store.read("index.html").content
        if process.exitcode == 0:
            break
        assert process.exitcode == -signal.SIGKILL
    assert months_seen == {"2026-08", "2026-09"}
    # A message repeats only if the kill fell between sending it and recording that.
    assert repeats == 2 if stride == 1 else repeats <= 2


def run_with_the_others(settings, gate, results):
    job = Job(**settings)
    gate.wait()
    outcome = job()
    results.put((outcome.status, len(job.analyst.calls), outcome.files["folder"], outcome.problems))


@stores("folder", "minio")
def test_ten_runs_at_once_give_one_brief_and_one_mail_each(job, smtp):
    job.settings["recipients"] = [ANN, BOB, CAT]
    gate, results = PROCESSES.Barrier(10, timeout=120), PROCESSES.SimpleQueue()
    processes = [start(run_with_the_others, job.settings, gate, results) for _ in range(10)]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 10
    statuses, fits, folders, problems = zip(*[results.get() for _ in processes], strict=True)
    assert sorted(statuses) == ["published"] + ["unchanged"] * 9
    assert (sum(fits), len(set(folders)), any(problems)) == (1, 1, False)
    assert len(job.archive.store.folders("briefs/UNRATE/2026-09")) == 1
    assert sorted(smtp.envelopes) == [[ANN], [BOB], [CAT]]


def test_a_run_that_was_overtaken_does_not_move_latest_back(job, monkeypatch):
    job.on("2026-08-07", table("2026-07"))
    monkeypatch.setattr(claims, "LIFETIME", 0.05)
    monkeypatch.setattr(claims, "RENEWALS", 1e-4)  # as if the process were frozen
    analyst = job.analyst

    def slow(inputs, settings):
        Job(job.settings["store"]).on("2026-10-02", table())
        return analyst(inputs, settings)

    job.analyst = slow
    outcome = job.on("2026-09-04", table("2026-08"))
    assert (outcome.status, outcome.brief["month"]) == ("unchanged", "2026-09")
    assert assert_whole(job.archive) == "2026-09"
