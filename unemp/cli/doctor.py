"""`unemp doctor`."""

from typing import TYPE_CHECKING

import typer

from unemp.cli.options import Json, Series, Source, print_json
from unemp.cli.run import Store, prefect_api
from unemp.errors import UnempError

if TYPE_CHECKING:
    from unemp.job.doctor import Finding
    from unemp.settings import Settings

commands = typer.Typer()

SCHEMA = 1


@commands.command()
def doctor(
    source: Source = None, series: Series = None, store: Store = None, as_json: Json = False
) -> None:
    """Check the set-up, and say how to mend each fault. Sends nothing."""
    from unemp.job.doctor import examine
    from unemp.settings import load_settings

    settings = load_settings(source=source, series=series, store=store)
    checks = []
    for name, finding in examine(settings, lambda: _prefect(settings)):
        checks.append({"name": name, **finding._asdict()})
        if not as_json:
            print(f"{finding.status:<6} {name:<8} {finding.text}", flush=True)
    faults = [check["name"] for check in checks if check["status"] == "fault"]
    if as_json:
        print_json({"schema": SCHEMA, "ok": not faults, "checks": checks})
    if faults:
        raise UnempError(f"To be mended: {', '.join(faults)}.")


def _prefect(settings: "Settings") -> "Finding":
    from unemp.job.doctor import Finding

    if not prefect_api():
        return Finding(
            "note",
            "No Prefect API is set. Set PREFECT_API_URL and run `unemp serve`, "
            "or have cron call `unemp run`.",
        )
    from unemp.flows.health import check_schedule

    finding: Finding = check_schedule(settings)
    return finding
