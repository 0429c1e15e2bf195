"""What could silence the schedule for good, each on a Prefect server of its own."""

import os
import signal
import sys
from contextlib import suppress
from datetime import datetime, time, timedelta

import pytest

from tests.end_to_end.site import CHECK, deploy, diagnosis
from tests.job.rig import OPS
from tests.servers.prefect import prefect_server
from tests.servers.processes import descendants, running, wait_for
from unemp.settings import NEW_YORK

pytestmark = [
    pytest.mark.services,
    pytest.mark.filterwarnings("ignore:Session.login_data is deprecated"),
]
SLOWEST = 600  # seconds


@pytest.fixture(autouse=True)
def a_short_history(site, export):
    export({"UNEMP_TODAY": "1980-01-11", "UNEMP_TIMEOUT": SLOWEST})
    site.release("1979-12")


def start_a_check_that_hangs(site, prefect):
    site.fred.requests.clear()
    site.fred.fail("hang", times=1)
    run = prefect.start(CHECK)
    wait_for(lambda: site.fred.requests, "the check to ask FRED", SLOWEST)
    return run


def assert_a_killed_check_is_told(site, prefect, worker):
    run = start_a_check_that_hangs(site, prefect)
    for pid in descendants(worker.pid):  # as when memory runs out
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    assert prefect.finish(run)["type"] == "CRASHED"
    assert "was killed" in wait_for(site.notices, "the operator's mail")[0]


def test_a_power_cut_during_a_check_and_then_a_week_down(site, export, tmp_path):
    export({"UNEMP_OPERATORS": ""})  # a worker in another folder must find them in the file
    (tmp_path / "unemp.toml").write_text(f'operators = ["{OPS}"]')
    with prefect_server(tmp_path / "server") as prefect:
        deploy(prefect)
        with prefect.worker("cpu", tmp_path / "worker"):
            start_a_check_that_hangs(site, prefect)

    with prefect_server(tmp_path / "server") as prefect:
        # The killed check still has the only slot. Its time is made to pass 15 times as fast.
        slot = prefect.deployment(CHECK)["global_concurrency_limit"]
        path = f"v2/concurrency_limits/{slot['id']}"
        assert slot["active_slots"] == 1
        prefect.call("PATCH", path, slot_decay_per_second=15 * slot["slot_decay_per_second"])
        wait_for(lambda: prefect.call("GET", path)["active_slots"] == 0, "the slot", 60)
        prefect.call(
            "PATCH", path, slot_decay_per_second=slot["slot_decay_per_second"], active_slots=0
        )
        # Only now, since Prefect cancels a run that turns late while the slot is taken.
        missed = prefect.miss(CHECK, [timedelta(hours=1 + number) for number in range(5 * 23)])
        with prefect.worker("cpu", tmp_path / "worker") as worker:
            ends = [prefect.finish(run)["type"] for run in missed]
            assert set(ends) == {"COMPLETED", "CANCELLED"}
            assert ends.count("CANCELLED") > 100
            assert (site.briefed(), site.notices()) == (["1979-12"], [])
            assert_a_killed_check_is_told(site, prefect, worker)


def test_serve_checks_by_itself_and_tells_of_failures(site, tmp_path):
    command = [sys.executable, "-m", "unemp", "serve"]
    with (
        prefect_server(tmp_path / "server", scheduler=True) as prefect,
        running(command, tmp_path / "serve.log", prefect.variables) as serving,
    ):
        wait_for(lambda: b"polling" in (tmp_path / "serve.log").read_bytes(), "unemp serve")
        planned = wait_for(lambda: prefect.runs_of(CHECK), "the scheduler")
        for run in planned:
            start = datetime.fromisoformat(run["expected_start_time"]).astimezone(NEW_YORK)
            assert start.weekday() < 5
            assert time(8, 35) <= start.time() <= time(16, 5)

        check = prefect.deployment(CHECK)
        assert check["global_concurrency_limit"]["slot_decay_per_second"] > 0
        first, *others = [
            f"deployments/{check['id']}/schedules/{x['id']}" for x in check["schedules"]
        ]
        for path in others:
            prefect.call("DELETE", path)
        # A test cannot wait for 08:35. The schedule is stopped as soon as it has fired.
        prefect.call("PATCH", first, schedule={"cron": "* * * * *", "timezone": NEW_YORK.key})
        wait_for(lambda: site.fred.requests, "a scheduled check", SLOWEST)
        prefect.call("PATCH", first, schedule={"cron": "0 0 29 2 *", "timezone": NEW_YORK.key})

        def fired():
            return [run for run in prefect.runs_of(CHECK) if run["state_type"] == "COMPLETED"]

        assert wait_for(fired, "its end", SLOWEST)[0]["auto_scheduled"]
        assert (site.briefed(), site.notices()) == (["1979-12"], [])

        assert_a_killed_check_is_told(site, prefect, serving)
        assert list(diagnosis(prefect)) == ["prefect", "overdue"]
        assert prefect.finish(prefect.start(CHECK))["type"] == "COMPLETED"
        assert diagnosis(prefect) == {}

        (tmp_path / "unemp.toml").write_text("reach_levle = 6")
        assert prefect.finish(prefect.start(CHECK))["type"] == "FAILED"
        assert "Did you mean reach_level?" in site.notices()[1]
        (tmp_path / "unemp.toml").unlink()

        os.kill(serving.pid, signal.SIGSTOP)
        prefect.miss(CHECK, [timedelta(minutes=10)])
        assert "unemp serve" in diagnosis(prefect)["prefect"]
