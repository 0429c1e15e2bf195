"""The commands against a real Prefect server, with the real models."""

import json
import sys
from pathlib import Path

import pytest

from tests.commands import refusal, unemp
from tests.job.rig import ANN, OPS, save
from tests.servers.processes import free_port, running, wait_for

pytestmark = pytest.mark.services


def tasks_of(prefect, run):
    tasks = prefect.all("task_runs", flow_runs={"id": {"any_": [run["id"]]}})
    return [
        (task["name"].partition("-")[0], task["state_type"], task["run_count"])
        for task in sorted(tasks, key=lambda task: task["expected_start_time"])
    ]


def assert_tasks(prefect, *expected):
    """Of the newest flow run. Prefect records tasks a moment after they end."""
    run = max(prefect.all("flow_runs"), key=lambda run: run["created"])
    wait_for(lambda: tasks_of(prefect, run) == list(expected), f"the tasks {expected}", 60)
    return run


def done(*names):
    return [(name, "COMPLETED", 1) for name in names]


@pytest.fixture
def live_data(sample, export):
    export({"UNEMP_SOURCE": save(sample.monthly), "UNEMP_TODAY": "2026-10-02"})


@pytest.fixture(autouse=True)
def no_deployments_left(prefect):
    yield
    for deployment in prefect.all("deployments"):
        prefect.call("DELETE", f"deployments/{deployment['id']}")


def test_unemp_run_goes_through_the_flow(prefect, smtp):
    arguments = "run", "--source", "sample", "--to", ANN, "--json"
    first = unemp(*arguments, **prefect.variables)
    assert first.returncode == 0, first.stderr
    assert_tasks(prefect, *done("collect", "analyse", "publish", "notify"))
    answer = json.loads(first.stdout)
    assert (answer["status"], answer["month"], answer["rate"]) == ("published", "2026-09", 4.2)

    second = unemp(*arguments, **prefect.variables, PYTHONPROFILEIMPORTTIME=1)
    assert json.loads(second.stdout) == answer | {"status": "unchanged"}
    assert " jax\n" not in second.stderr
    run = assert_tasks(prefect, *done("collect", "notify"))
    (artifact,) = [one for one in prefect.all("artifacts") if one["flow_run_id"] == run["id"]]
    assert answer["headline"] in artifact["data"].replace("\\", "")
    assert answer["files"]["html"] in artifact["data"].replace("\\", "")
    (message,) = smtp.to(ANN)
    assert message["Subject"] == answer["subject"]
    (forecast,) = [part for part in message.walk() if part.get_filename() == "forecast.csv"]
    stored = Path(answer["files"]["csv"]).read_bytes()
    assert forecast.get_payload(decode=True).splitlines() == stored.splitlines()

    Path("empty.csv").touch()
    assert "empty" in refusal(unemp("run", "--source", "empty.csv", **prefect.variables))
    assert assert_tasks(prefect, ("collect", "FAILED", 1))["state_type"] == "FAILED"
    kinds = "flow_runs", "task_runs", "logs", "artifacts"
    assert "planted" not in json.dumps([prefect.all(kind) for kind in kinds])


@pytest.mark.usefixtures("live_data")
def test_an_api_that_is_down_gets_one_line_and_the_operator_hears(smtp):
    down = f"http://127.0.0.1:{free_port()}/api"
    assert "does not answer" in refusal(unemp("run", PREFECT_API_URL=down, UNEMP_OPERATORS=OPS))
    assert ["does not answer" in message.get_content() for message in smtp.to(OPS)] == [True]


@pytest.mark.usefixtures("live_data")
def test_a_deployed_check_fits_on_the_cpu_pool_while_the_gpu_pool_has_no_worker(
    prefect, smtp, tmp_path
):
    Path("unemp.toml").write_text(f'recipients = ["{ANN}"]\noperators = ["{OPS}"]')
    for _ in range(2):
        result = unemp("deploy", "--cpu-pool", "here", "--gpu-pool", "idle", **prefect.variables)
        assert result.returncode == 0, result.stderr
    check = prefect.deployment("unemp-brief/check")
    assert [one["schedule"]["timezone"] for one in check["schedules"]] == ["America/New_York"] * 3
    assert "planted" not in json.dumps(prefect.all("deployments"))
    with prefect.worker("here", tmp_path / "worker"):
        state = prefect.finish(prefect.start("unemp-brief/check"))
    assert state["type"] == "COMPLETED", state["message"]
    assert (tmp_path / "unemp-store/briefs/UNRATE/latest.json").exists()
    assert len(smtp.to(ANN)) == 1
    assert ["no live worker" in message.get_content() for message in smtp.to(OPS)] == [True]
    assert unemp("deploy", "--cpu-pool", "here", **prefect.variables).returncode == 0
    assert sorted(one["name"] for one in prefect.all("deployments")) == ["check", "manual"]


def test_serve_takes_a_manual_runs_parameters(prefect, tmp_path):
    Path("unemp.toml").write_text("reach_level = 6.5")
    command = [sys.executable, "-m", "unemp", "serve"]
    with running(command, tmp_path / "serve.log", prefect.variables):
        wait_for(lambda: len(prefect.all("deployments")) == 2, "the deployments")
        run = prefect.start("unemp-brief/manual", source=["sample"], through="1975-12", seed=3)
        state = prefect.finish(run)
        lost = prefect.finish(prefect.start("unemp-brief/manual", source=["sample"], store="here"))
    assert "absolute path" in lost["message"]
    assert state["type"] == "COMPLETED", state["message"]
    (manifest,) = tmp_path.glob("unemp-store/trials/*/briefs/UNRATE/1975-12/*/manifest.json")
    settings = json.loads(manifest.read_text())["settings"]
    assert (settings["seed"], settings["reach_level"]) == (3, 6.5)
