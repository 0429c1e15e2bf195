"""Sends the fitting to the GPU pool, and does it here if that pool fails."""

from contextlib import suppress
from dataclasses import replace

from httpx import HTTPError
from prefect import flow
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.objects import State, WorkPoolStatus
from prefect.client.schemas.responses import DeploymentResponse
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

from unemp.delivery.store import Store
from unemp.delivery.stores import open_store
from unemp.errors import FitError
from unemp.job import handoff
from unemp.job.analyse import Analysis, analyse
from unemp.job.inputs import Inputs
from unemp.settings import Settings, load_settings

from .api import client

NAME, DEPLOYMENT = "unemp-fit", "gpu"


@flow(name=NAME, persist_result=False)
def fit(store: str, ticket: str) -> None:
    """Fit the models for a check, which has left their inputs in the store under a ticket."""
    settings = load_settings(store=store)
    handoff.answer(open_store(store, settings.timeout), ticket, settings, analyse)


def analyse_on_pool(inputs: Inputs, settings: Settings) -> Analysis:
    """Fit on the GPU pool if one is deployed. This process is the CPU pool's."""
    store, cause = open_store(settings.store, settings.timeout), None
    try:
        with client() as api, suppress(ObjectNotFound):
            deployment = api.read_deployment_by_name(f"{NAME}/{DEPLOYMENT}")
            # The pool reaches only its own store, and no row of a provider may pass through that.
            if deployment.parameters["store"] == store.address and not inputs.options.provider_file:
                return _hand_over(api, deployment, inputs, store)
    except FitError as error:
        cause = str(error)
    except HTTPError:
        cause = "Prefect's API failed"
    analysis = analyse(inputs, settings)
    warning = f"The GPU pool did not do the fitting, as {cause}. The CPU pool did it instead."
    return replace(analysis, warnings=(warning,)) if cause else analysis


def _hand_over(
    api: SyncPrefectClient, deployment: DeploymentResponse, inputs: Inputs, store: Store
) -> Analysis:
    if api.read_work_pool(str(deployment.work_pool_name)).status != WorkPoolStatus.READY:
        raise FitError("it has no live worker")
    with handoff.offered(store, inputs) as ticket:
        run = api.create_flow_run_from_deployment(deployment.id, parameters={"ticket": ticket})

        def has_ended() -> bool:
            state = api.read_flow_run(run.id).state
            return bool(state and state.is_final())

        try:
            return handoff.await_answer(store, ticket, has_ended)
        except FitError as error:
            # Prefect would show a dead worker's run as Running for ever, or start it late.
            with suppress(HTTPError):
                if not has_ended():
                    given_up: State[None] = Crashed(message=f"Given up, as {error}.")
                    api.set_flow_run_state(run.id, given_up, force=True)
            raise
