"""Where the chunks of a panel or a backtest run."""

from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import Any

from unemp.errors import SettingsError
from unemp.settings import Settings

Map = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]


def chunk_map(settings: Settings) -> Map:
    """A function like `map`: in this process, or on the Dask cluster that the settings name."""
    if settings.dask_address is None:
        return map
    if find_spec("prefect_dask") is None:
        raise SettingsError(
            "A Dask address is set, but Dask is not installed. Install unemp with its `dask` extra."
        )
    from unemp.flows.chunks import Cluster

    cluster = Cluster(settings.dask_address, settings.timeout)
    cluster.require()
    spread: Map = cluster.map
    return spread
