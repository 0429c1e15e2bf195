"""`unemp serve` and `unemp deploy`."""

from typing import Annotated

import typer

from unemp.cli.run import Store

commands = typer.Typer()

CpuPool = Annotated[str, typer.Option(metavar="NAME", help="The work pool that runs each check.")]
GpuPool = Annotated[
    str | None, typer.Option(metavar="NAME", help="The work pool that does the fitting, if any.")
]


@commands.command()
def serve(store: Store = None) -> None:
    """Run the schedule on this machine until stopped. Needs a Prefect server."""
    from unemp.flows import deployments
    from unemp.settings import load_settings

    deployments.serve(load_settings(store=store))


@commands.command()
def deploy(store: Store = None, cpu_pool: CpuPool = "cpu", gpu_pool: GpuPool = None) -> None:
    """Register the schedule on Prefect work pools, and create the pools if need be."""
    from unemp.flows import deployments
    from unemp.settings import load_settings

    for name in deployments.deploy(load_settings(store=store), cpu_pool, gpu_pool):
        print(f"Registered {name}")
    for pool in filter(None, [cpu_pool, gpu_pool]):
        print(f"Start a worker with: prefect worker start --pool {pool}")
