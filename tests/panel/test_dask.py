"""A real Dask cluster on loopback."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.commands import refusal, unemp
from tests.panel.panels import saved, table_of
from tests.servers.processes import free_port, kill, running, wait_for
from unemp.panel.outlook import CHUNK

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.services

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, stack, folder):
        self.stack, self.folder, self.workers = stack, folder, {}
        port = free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self._start("scheduler", "scheduler", "--port", port)
        self.client = stack.enter_context(distributed.Client(self.address, timeout=120))

    def add_workers(self, *names):
        for name in names:
            options = ["--name", name, "--nthreads", 1, "--no-nanny", "--local-directory", name]
            self.workers[name] = self._start(name, "worker", self.address, *options)
        self.client.wait_for_workers(len(self.workers), 120)

    def is_busy(self, name):
        workers = self.client.scheduler_info()["workers"].values()
        return any(
            x["name"] == name and x["metrics"]["task_counts"].get("executing") for x in workers
        )

    def _start(self, name, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOCAL]
        return self.stack.enter_context(running(command, self.folder / f"{name}.log"))


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path)


def succeeded(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_a_killed_workers_chunk_is_redone_and_the_table_is_the_same(cluster, prefect):
    file = saved(table_of([f"area {number}" for number in range(CHUNK + 40)]), "areas.csv")
    panel = ["panel", "--source", file, "--json", "--output"]
    cluster.add_workers("doomed", "spared")
    with ThreadPoolExecutor() as pool:
        spread = pool.submit(unemp, *panel, "many", "--dask", cluster.address, **prefect.variables)
        wait_for(lambda: spread.done() or cluster.is_busy("doomed"), "a chunk to start")
        assert not spread.done(), spread.result().stderr
        kill(cluster.workers["doomed"])
        rows = succeeded(spread.result())
    assert rows == succeeded(unemp(*panel, "one"))
    assert all(row["p_rise"] for row in rows)
    assert Path("many/outlook.csv").read_bytes() == Path("one/outlook.csv").read_bytes()
    [run] = prefect.all("flow_runs", flows={"name": {"any_": ["unemp-chunks"]}})
    assert run["state_type"] == "COMPLETED"
    assert run["parameters"] == {}


def test_backtests_match_and_need_no_prefect_server(cluster):
    period = ["--source", saved(table_of("ab"), "areas.csv"), "--from", "2016-01", "--json"]
    refused = unemp("panel", "--backtest", *period, "--dask", cluster.address, UNEMP_TIMEOUT=2)
    assert "has no worker" in refusal(refused)
    cluster.add_workers("only")
    for command in (["panel", "--backtest"], ["backtest", "--series", "a"]):
        spread = unemp(*command, *period, UNEMP_DASK_ADDRESS=cluster.address)
        assert succeeded(spread) == succeeded(unemp(*command, *period))


def test_an_address_without_a_scheduler_is_refused():
    address, file = f"tcp://127.0.0.1:{free_port()}", saved(table_of("a"), "areas.csv")
    result = unemp("panel", "--source", file, "--dask", address, UNEMP_TIMEOUT=1)
    assert "No Dask scheduler answers" in refusal(result)
