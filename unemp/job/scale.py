"""Where the chunks of a panel or a backtest run."""

from importlib.util import find_spec

from unemp.errors import SettingsError
from unemp.evaluation.parallel import Map, in_threads
from unemp.settings import Settings


def chunk_map(settings: Settings) -> Map:
    """A function like `map`: in this process, or on the Dask cluster that the settings name."""
    if settings.dask_address is None:
        return in_threads
    if find_spec("prefect_dask") is None:
        raise SettingsError(
            "A Dask address is set, but Dask is not installed. Install unemp with its `dask` extra."
        )
    from unemp.flows.chunks import Cluster

    cluster = Cluster(settings.dask_address, settings.timeout)
    cluster.require()
    spread: Map = cluster.map
    return spread
