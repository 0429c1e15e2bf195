"""What `unemp doctor` asks of Prefect: will the next check run?"""

from datetime import UTC, datetime, timedelta

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.objects import FlowRun, WorkPoolStatus
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.sorting import FlowRunSort
from prefect.exceptions import ObjectNotFound
from prefect.settings import temporary_settings

from unemp.delivery.stores import open_store
from unemp.job.doctor import Finding
from unemp.settings import NEW_YORK, Settings

from . import brief, fitting
from .api import client, require_api

GRACE = timedelta(minutes=5)  # before a check that has not begun counts as overdue


def check_schedule(settings: Settings) -> Finding:
    once = {"client.max_retries": 0, "api.request_timeout": settings.timeout}
    with temporary_settings(once), client() as api:  # type: ignore[arg-type]
        require_api()
        if not (check := _deployment(api, f"{brief.NAME}/{brief.CHECK}")):
            return Finding("fault", "Nothing is scheduled. Run `unemp serve` or `unemp deploy`.")
        if fault := _fault(api, check):
            return Finding("fault", fault)
        if (store := check.parameters.get("store")) != open_store(settings.store).address:
            return Finding("note", f"The checks use another store, {store}. Give it as --store.")
        gpu = _deployment(api, f"{fitting.NAME}/{fitting.DEPLOYMENT}")
        if gpu and not _has_worker(api, gpu):
            return Finding("note", f"The CPU pool does the fitting. {_start_worker(gpu)}")
    return Finding("ok", "The checks are scheduled, and none is overdue.")


def _fault(api: SyncPrefectClient, check: DeploymentResponse) -> str | None:
    if check.paused or not any(schedule.active for schedule in check.schedules):
        return "The schedule is paused. Resume it in Prefect's UI."
    if not _has_worker(api, check):
        return _start_worker(check)
    due = {"before_": datetime.now(UTC) - GRACE}
    late = _newest(api, check, ["SCHEDULED"], expected_start_time=due)
    if late and late.expected_start_time:
        when = late.expected_start_time.astimezone(NEW_YORK)
        return (
            f"The check of {when:%Y-%m-%d %H:%M} New York time has not begun. "
            "Start `unemp serve` or the worker again."
        )
    last = _newest(api, check, ["COMPLETED", "FAILED", "CRASHED"])
    if last and last.state and not last.state.is_completed():
        return f"The last check, {last.name}, failed. Its log is in Prefect's UI."
    return None


def _newest(
    api: SyncPrefectClient, deployment: DeploymentResponse, states: list[str], **more: object
) -> FlowRun | None:
    runs = api.read_flow_runs(
        deployment_filter=DeploymentFilter.model_validate({"id": {"any_": [deployment.id]}}),
        flow_run_filter=FlowRunFilter.model_validate({"state": {"type": {"any_": states}}, **more}),
        sort=FlowRunSort.EXPECTED_START_TIME_DESC,
        limit=1,
    )
    return runs[0] if runs else None


def _deployment(api: SyncPrefectClient, name: str) -> DeploymentResponse | None:
    try:
        return api.read_deployment_by_name(name)
    except ObjectNotFound:
        return None


def _has_worker(api: SyncPrefectClient, deployment: DeploymentResponse) -> bool:
    if pool := deployment.work_pool_name:
        return api.read_work_pool(pool).status == WorkPoolStatus.READY
    return deployment.status == "READY"  # `unemp serve` has asked for its runs of late


def _start_worker(deployment: DeploymentResponse) -> str:
    if pool := deployment.work_pool_name:
        return f"The pool {pool} has no live worker. Run `prefect worker start --pool {pool}`."
    return "Nothing serves the schedule. Run `unemp serve`."
