"""Runs chunks of work on a Dask cluster. Its scheduler redoes those of a worker that dies."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from distributed import KilledWorker
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.settings import get_current_settings
from prefect_dask import DaskTaskRunner

from unemp.errors import FitError, SettingsError
from unemp.models import runtime
from unemp.settings import load_settings

from .api import require_api

Work = Callable[[], Any]


def map_on_dask(
    address: str, timeout: float, function: Callable[[Any], Any], chunks: Sequence[Any]
) -> Iterator[Any]:
    """`function` of each chunk, in order.

    With a Prefect API the chunks are tasks of one flow run. Without one they go straight to the
    task runner's client: workers could not reach a throwaway server on this machine.
    """
    # Prefect and Dask would look inside a bare chunk, and rebuild it.
    work = [partial(function, chunk) for chunk in chunks]
    runner = DaskTaskRunner(address=address, client_kwargs={"timeout": timeout})
    try:
        with runner:
            _require_workers(runner, timeout)
            if get_current_settings().api.url:
                yield from _as_flow(runner, work)
            else:
                futures = runner.client.map(_run, work, pure=False)
                yield from (future.result() for future in futures)
    except KilledWorker:
        raise FitError(
            "One chunk ended several Dask workers in a row. Give each 2 GiB of memory or more."
        ) from None
    except (OSError, CancelledError):
        raise FitError(f"The Dask scheduler at {address} was lost. Run this again.") from None


def _require_workers(runner: DaskTaskRunner, timeout: float) -> None:
    try:
        client = runner.client
    except (OSError, ValueError):
        raise SettingsError(
            f"No Dask scheduler answers at {runner.address}. "
            "Start one, or correct the address, as in tcp://HOST:8786."
        ) from None
    try:
        client.wait_for_workers(1, timeout)
    except TimeoutError:
        raise SettingsError(
            f"The Dask scheduler has no worker. Start one with `dask worker {runner.address}`."
        ) from None


def _as_flow(runner: DaskTaskRunner, work: Sequence[Work]) -> list[Any]:
    require_api()

    # It takes no parameters, as Prefect would store the data in its database.
    @flow(name="unemp-chunks", task_runner=runner, persist_result=False)
    def chunks() -> list[Any]:
        futures = [_run_as_task.submit(part) for part in work]
        return [future.result() for future in futures]

    return chunks()


def _run(work: Work) -> Any:
    settings = load_settings()  # the worker's own cache and device
    runtime.start(settings.cache_dir, settings.device)
    return work()


@task(name="chunk", cache_policy=NO_CACHE, persist_result=False)
def _run_as_task(work: Work) -> Any:
    return _run(work)
