"""The schedule, and the deployments that `unemp serve` and `unemp deploy` register."""

from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import prefect
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate, WorkPoolCreate
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.schedules import Cron, Schedule
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker

from unemp.delivery.stores import open_store
from unemp.job.notify import check_mail_settings
from unemp.job.order import Order
from unemp.settings import NEW_YORK, Settings

from . import NO_TELEMETRY, fitting
from .api import client, require_api
from .brief import CHECK, brief

# Checks that piled up while a worker was down are cancelled: one does the work of all.
ONE_AT_A_TIME = ConcurrencyLimitConfig(
    limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
)
LONGEST_TURN = 300  # seconds after which the next check may start, whatever became of the last


def schedules(settings: Settings) -> list[Schedule]:
    """Reports come at 08:30 New York time, on dates that slip. So every weekday is checked."""
    # Without a key BLS allows 25 queries a day: one for each check, and 7 more for new data.
    rationed = "bls" in settings.source and not settings.bls_api_key
    crons = {
        "release": "35,45,55 8 * * 1-5",
        "morning": f"5-55/10 9-{10 if rationed else 11} * * 1-5",
        "noon-and-afternoon": "5 12,16 * * 1-5",
    }
    return [Cron(cron, timezone=NEW_YORK.key, slug=slug) for slug, cron in crons.items()]


def serve(settings: Settings) -> None:
    deployments = _brief_deployments(settings)
    require_api()
    _drop_gpu_deployment()
    _register(deployments)
    # Left unpaused, the checks that a restart misses show as late, and are made up for.
    prefect.serve(*deployments, pause_on_shutdown=False)


def deploy(settings: Settings, cpu_pool: str, gpu_pool: str | None) -> list[str]:
    """Register the deployments, and return their names."""
    variables: dict[str, Any] = {"env": NO_TELEMETRY}
    # A worker starts each run in a new, empty folder, where it would find no unemp.toml.
    here = {"working_dir": str(Path.cwd())} if Path("unemp.toml").exists() else {}
    deployments = _brief_deployments(
        settings, work_pool_name=cpu_pool, job_variables=variables | here
    )
    if gpu_pool:
        where = {"work_pool_name": gpu_pool, "job_variables": variables}
        deployments.append(_deployment(fitting.fit, fitting.DEPLOYMENT, settings, **where))
    require_api()
    with client() as api:
        for pool in filter(None, [cpu_pool, gpu_pool]):
            _ensure_pool(api, pool)
    if not gpu_pool:
        _drop_gpu_deployment()
    _register(deployments)
    return [deployment.full_name for deployment in deployments]


def _drop_gpu_deployment() -> None:
    with client() as api, suppress(ObjectNotFound):
        old = api.read_deployment_by_name(f"{fitting.NAME}/{fitting.DEPLOYMENT}")
        api.delete_deployment(old.id)


def _register(deployments: list[RunnerDeployment]) -> None:
    """Prefect keeps a taken slot on disk, but the lease that would free it in memory.

    A power cut during a check would thus have every later one cancelled. So the slot decays.
    Checks that then overlap are kept apart by the store's claims.
    """
    decay = GlobalConcurrencyLimitUpdate(slot_decay_per_second=1 / LONGEST_TURN)
    with client() as api:
        for deployment in deployments:
            deployment.apply()
            if limit := api.read_deployment_by_name(deployment.full_name).global_concurrency_limit:
                api.update_global_concurrency_limit(limit.name, decay)


def _brief_deployments(settings: Settings, **where: Any) -> list[RunnerDeployment]:
    check_mail_settings(Order(settings))
    timing = {"schedules": schedules(settings), "concurrency_limit": ONE_AT_A_TIME}
    return [
        _deployment(brief, CHECK, settings, **timing, **where),
        _deployment(brief, "manual", settings, **where),
    ]


def _deployment(
    flow: prefect.Flow[..., Any], name: str, settings: Settings, **options: Any
) -> RunnerDeployment:
    # The store is fixed here. A worker left to its default would start each run with an empty
    # one, and mail everybody at every check.
    options["parameters"] = {"store": open_store(settings.store).address}
    options["entrypoint_type"] = EntrypointType.MODULE_PATH  # workers import the installed package
    return cast(RunnerDeployment, flow.to_deployment(name, **options))


def _ensure_pool(api: SyncPrefectClient, name: str) -> None:
    template = ProcessWorker.get_default_base_job_template()
    with suppress(ObjectAlreadyExists):
        api.create_work_pool(WorkPoolCreate(name=name, type="process", base_job_template=template))
