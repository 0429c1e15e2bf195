"""A real Prefect server on loopback, its workers, and a view of it through its REST API."""

import sys
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter, Retry

from tests.servers.processes import answers, free_port, running, wait_for

PREFECT = [sys.executable, "-m", "prefect"]
FINAL = ("COMPLETED", "FAILED", "CRASHED", "CANCELLED")
# The server answers 503 while its SQLite file is locked, and Prefect's own clients retry too.
WHILE_BUSY = Retry(8, status_forcelist=[503], allowed_methods=None, backoff_factor=0.1)


@dataclass
class Prefect:
    url: str
    home: Path

    @property
    def variables(self):
        return {
            "PREFECT_API_URL": self.url,
            "PREFECT_HOME": str(self.home),
            "PREFECT_WORKER_QUERY_SECONDS": "1",
            "PREFECT_RUNNER_POLL_FREQUENCY": "1",
        }

    def call(self, method, path, **body):
        with requests.Session() as session:
            session.mount("http://", HTTPAdapter(max_retries=WHILE_BUSY))
            reply = session.request(method, f"{self.url}/{path}", json=body or None, timeout=60)
        reply.raise_for_status()
        return reply.json() if reply.content else None

    def all(self, kind, **filters):
        """Every item of a kind: flow_runs, task_runs, logs, artifacts, deployments, work_pools."""
        items = []
        while page := self.call("POST", f"{kind}/filter", offset=len(items), **filters):
            items += page
        return items

    def deployment(self, name):
        return self.call("GET", f"deployments/name/{name}")

    def runs_of(self, name):
        return self.all("flow_runs", deployments={"id": {"any_": [self.deployment(name)["id"]]}})

    def miss(self, name, ages):
        """Leave runs of a deployment waiting that were due those lengths of time ago."""
        path = f"deployments/{self.deployment(name)['id']}/create_flow_run"
        times = [{"scheduled_time": (datetime.now(UTC) - age).isoformat()} for age in ages]
        states = [{"type": "SCHEDULED", "state_details": time} for time in times]
        return [self.call("POST", path, state=state)["id"] for state in states]

    def start(self, name, **parameters):
        """Ask for a run of a deployment, as the UI does. Returns the run's id."""
        path = f"deployments/{self.deployment(name)['id']}/create_flow_run"
        return self.call("POST", path, parameters=parameters)["id"]

    def finish(self, run_id, seconds=600):
        """Wait for a run to end, and return its state."""

        def final_state():
            state = self.call("GET", f"flow_runs/{run_id}")["state"]
            return state["type"] in FINAL and state

        return wait_for(final_state, "the flow run to end", seconds)

    @contextmanager
    def worker(self, pool, folder, variables=None):
        """A live worker, whose output goes to `folder`/worker.log."""
        folder.mkdir(parents=True, exist_ok=True)
        command = [*PREFECT, "worker", "start", "--pool", pool, "--install-policy", "never"]
        with running(command, folder / "worker.log", self.variables | (variables or {})) as process:
            wait_for(
                lambda: self.call("GET", f"work_pools/{pool}")["status"] == "READY", "a worker"
            )
            yield process


@contextmanager
def prefect_server(folder, scheduler=False):
    """Without `scheduler`, the hour at which tests run starts no check of its own."""
    folder.mkdir(exist_ok=True)
    port = free_port()
    server = Prefect(f"http://127.0.0.1:{port}/api", folder)
    command = [*PREFECT, "server", "start", "--host", "127.0.0.1", "--port", port]
    variables = server.variables | {"PREFECT_SERVER_SERVICES_SCHEDULER_ENABLED": scheduler}
    with running([*command, "--analytics-off", "--no-ui"], folder / "server.log", variables):
        wait_for(lambda: answers(f"{server.url}/ready"), "the Prefect server")
        yield server
