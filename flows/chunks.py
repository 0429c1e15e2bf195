"""Runs chunks of work on a Dask cluster. Its scheduler redoes those of a worker that dies."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

from distributed import KilledWorker
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.settings import get_current_settings
from prefect_dask.task_runners import DaskTaskRunner

from unemp.errors import FitError, SettingsError
from unemp.models import runtime
from unemp.settings import load_settings

from .api import require_api

Work = Callable[[], Any]

# As a parameter of the flow, all the data would be stored by Prefect and sent with every task.
_WORK: ContextVar[Sequence[Work]] = ContextVar("work")


@dataclass(frozen=True, slots=True)
class Cluster:
    address: str  # of its scheduler
    timeout: float  # seconds to wait for the scheduler, and for a first worker

    def require(self) -> None:
        """Dask would otherwise wait for a worker for ever."""
        if _has_api():
            require_api()
        with self._runner() as runner:
            try:
                client = runner.client
            except (OSError, ValueError):
                raise SettingsError(
                    f"No Dask scheduler answers at {self.address}. "
                    "Start one, or correct the address, as in tcp://HOST:8786."
                ) from None
            try:
                client.wait_for_workers(1, self.timeout)
            except TimeoutError:
                raise SettingsError(
                    f"The Dask scheduler has no worker. Start `dask worker {self.address}`."
                ) from None

    def map(self, function: Callable[[Any], Any], chunks: Sequence[Any]) -> Iterator[Any]:
        """`function` of each chunk, in order.

        With a Prefect API the chunks are the tasks of one flow run. Without one they go straight
        to the task runner's client: workers could not reach a throwaway server on this machine.
        """
        # Prefect and Dask would look inside a bare chunk, and rebuild it.
        work = [partial(function, chunk) for chunk in chunks]
        try:
            yield from (_as_flow if _has_api() else _directly)(self._runner(), work)
        except KilledWorker:
            raise FitError(
                "One chunk ended several Dask workers in a row. Give each 2 GiB of memory or more."
            ) from None
        except (OSError, CancelledError):
            raise FitError(f"The Dask cluster at {self.address} failed. Run this again.") from None

    def _runner(self) -> DaskTaskRunner:
        runner = DaskTaskRunner(address=self.address, client_kwargs={"timeout": self.timeout})
        runner.logger.setLevel(logging.WARNING)
        return runner


def _has_api() -> bool:
    return bool(get_current_settings().api.url)


def _directly(runner: DaskTaskRunner, work: Sequence[Work]) -> Iterator[Any]:
    with runner:
        for future in runner.client.map(_run, work, pure=False):  # type: ignore[no-untyped-call]
            yield future.result()


def _as_flow(runner: DaskTaskRunner, work: Sequence[Work]) -> list[Any]:
    token = _WORK.set(work)
    try:
        return _chunks.with_options(task_runner=runner)()
    finally:
        _WORK.reset(token)


@flow(name="unemp-chunks", persist_result=False)
def _chunks() -> list[Any]:
    futures = [_run_as_task.submit(part) for part in _work()]
    return [future.result() for future in futures]


def _work() -> Sequence[Work]:
    """The flow is pickled with the globals that it names, which a ContextVar may not be among."""
    return _WORK.get()


def _run(work: Work) -> Any:
    settings = load_settings()  # the worker's own cache and device
    runtime.start(settings.cache_dir, settings.device)
    return work()


@task(name="chunk", cache_policy=NO_CACHE, persist_result=False)
def _run_as_task(work: Work) -> Any:
    return _run(work)
