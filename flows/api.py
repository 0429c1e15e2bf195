"""The connection to Prefect's API."""

from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.settings import get_current_settings

from unemp.errors import SettingsError


def client() -> SyncPrefectClient:
    return get_client(sync_client=True)


def require_api() -> None:
    """Without an API, Prefect starts a throwaway server, on which no schedule ever fires."""
    if not get_current_settings().api.url:
        raise SettingsError(
            "No Prefect API is configured. Start one with `prefect server start --analytics-off`, "
            "and set PREFECT_API_URL=http://127.0.0.1:4200/api."
        )
    with client() as api:
        if error := api.api_healthcheck():
            raise SettingsError(
                f"The Prefect API does not answer ({type(error).__name__}). Start it or mend "
                "PREFECT_API_URL; `unemp run` works without Prefect if that is set to nothing."
            )
