"""`unemp run`."""

import os
import sys
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from unemp.cli.options import Json, Seed, Series, Source, Through, Vintages, print_json
from unemp.errors import SettingsError

commands = typer.Typer()

Store = Annotated[
    str | None,
    typer.Option(
        "--store",
        metavar="PLACE",
        help="A folder (unemp-store by default) or s3://bucket/prefix.",
    ),
]
To = Annotated[
    list[str] | None,
    typer.Option("--to", metavar="ADDRESS", help="Mail the brief here too. May repeat."),
]
AsOf = Annotated[
    str | None,
    typer.Option("--as-of", metavar="YYYY-MM-DD", help="Use only what was known on this day."),
]
WhatIf = Annotated[
    list[str] | None,
    typer.Option(
        "--what-if",
        metavar="YYYY-MM=RATE",
        help="Assume a coming print, such as 2026-10=4.6. May repeat. Never mailed.",
    ),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Make the brief apart from the live ones; send nothing.")
]


@commands.command()
def run(
    source: Source = None,
    series: Series = None,
    through: Through = None,
    as_of: AsOf = None,
    vintages: Vintages = None,
    what_if: WhatIf = None,
    store: Store = None,
    to: To = None,
    dry_run: DryRun = False,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Make the brief if the data are new, store it, and send what is owed."""
    from unemp.job import incidents, steps
    from unemp.job.order import Order, parse_day, parse_what_if
    from unemp.settings import load_settings, salvage_settings, split_commas

    flags = {"source": source, "series": series, "vintages": vintages, "store": store, "seed": seed}
    asked = through, parse_day(as_of), parse_what_if(what_if or ()), dry_run
    typed = tuple(address for text in to or () for address in split_commas(text) or [text])
    try:
        order = Order(load_settings(**flags), *asked, typed)
    except SettingsError as error:
        if not sys.stderr.isatty():  # as under cron, where nobody sees it fail
            incidents.report_failure(Order(salvage_settings(**flags), *asked), error)
        raise
    if prefect_api():
        # The run's log is in Prefect's UI. Here it would bury the one line that names a failure.
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
        from unemp.flows.brief import run_as_flow

        outcome: steps.Outcome = run_as_flow(order)
    else:
        outcome = steps.run(order)
    for note in outcome.notes:
        print(note, file=sys.stderr)
    if as_json:
        print_json({**outcome.brief, "status": outcome.status, "files": outcome.files})
    else:
        print(outcome.brief["headline"])
        kind = "trial's brief" if order.trial else "brief"
        print(f"The {kind} ({outcome.status}): {outcome.files['html']}")
    outcome.require_delivered()


def prefect_api() -> str | None:
    """The API that a variable or the active profile names, found without Prefect's slow import."""
    if "PREFECT_API_URL" in os.environ:
        return os.environ["PREFECT_API_URL"] or None
    home = Path(os.environ.get("PREFECT_HOME", "~/.prefect"))
    path = Path(os.environ.get("PREFECT_PROFILES_PATH", home / "profiles.toml"))
    with suppress(OSError, KeyError, ValueError, RuntimeError):
        profiles = tomllib.loads(path.expanduser().read_text())
        active = os.environ.get("PREFECT_PROFILE") or profiles["active"]
        return str(profiles["profiles"][active]["PREFECT_API_URL"])
    return None
