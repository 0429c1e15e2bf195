"""The job as a Prefect flow, with each of its steps a task."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from prefect import Flow, Task, flow, get_run_logger, runtime, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import FlowRun, State, TaskRun

from unemp.errors import SettingsError, StoreError, UnempError
from unemp.job import incidents, steps
from unemp.job.order import Order, parse_day, parse_what_if
from unemp.job.steps import Outcome, Result
from unemp.settings import load_settings, salvage_settings

from .api import require_api
from .fitting import analyse_on_pool

NAME, CHECK = "unemp-brief", "check"
RETRY_DELAYS = [2.0, 5.0]  # seconds


def _report_crash(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """A killed run cannot speak for itself, so its worker does."""
    error = UnempError("A check was killed or could not start. See the worker's log and memory.")
    incidents.report_failure(_order(flow_run.parameters), error)


@flow(name=NAME, persist_result=False, on_crashed=[_report_crash])
def brief(
    store: str | None = None,
    source: list[str] | None = None,
    series: str | None = None,
    through: str | None = None,
    as_of: str | None = None,
    vintages: str | None = None,
    what_if: list[str] | None = None,
    seed: int | None = None,
    dry_run: bool = False,
) -> str:
    """Make the brief if the data are new, store it, and send what is owed.

    An empty parameter takes the worker's setting. Prefect stores parameters in clear, so
    recipients and other secrets come from the worker's settings alone.

    Args:
        store: A folder's absolute path, or s3://bucket/prefix.
        source: fred, bls, sample, or a file or folder on the worker.
        series: The series to forecast, such as UNRATE or CAUR.
        through: A trial that ignores the months after this one (YYYY-MM).
        as_of: A trial on what was known on this day (YYYY-MM-DD).
        vintages: The data as first published: a file on the worker, or alfred.
        what_if: A trial with assumed prints, such as 2026-10=4.6.
        seed: The same seed gives the same numbers.
        dry_run: A trial on today's data. No trial is mailed.
    """
    parameters = dict(locals())
    try:
        order = _order(parameters)
    except SettingsError as error:
        if runtime.deployment.name == CHECK:  # nobody watches it fail
            incidents.report_failure(Order(salvage_settings(store=store)), error)
        raise
    outcome = _run(order)
    outcome.require_delivered()
    return outcome.status


def _order(parameters: Mapping[str, Any]) -> Order:
    given = {name: value for name, value in parameters.items() if value not in ("", [])}
    flags = "store", "source", "series", "vintages", "seed"
    settings = load_settings(**{name: given.get(name) for name in flags})
    # A worker's folder is new for each run. A store there would be empty, and all mailed again.
    if runtime.deployment.id and not (
        "://" in settings.store or Path(settings.store).is_absolute()
    ):
        raise SettingsError("The parameter store must be an absolute path or s3://bucket/prefix.")
    return Order(
        settings,
        given.get("through"),
        parse_day(given.get("as_of")),
        parse_what_if(given.get("what_if") or ()),
        bool(given.get("dry_run")),
    )


def run_as_flow(order: Order) -> Outcome:
    """Run `order` in this process as a flow run. It is no parameter, since it holds secrets."""
    try:
        require_api()
    except SettingsError as error:
        incidents.report_failure(order, error)
        raise
    outcomes = []

    @flow(name=NAME, persist_result=False)
    def typed_command() -> None:
        outcomes.append(_run(order))
        outcomes[0].require_delivered()

    state = typed_command(return_state=True)
    if not outcomes:
        state.result()  # raises what the flow raised
    return outcomes[0]


def _run(order: Order) -> Outcome:
    outcome = steps.run(order, analyse_on_pool, _as_task)
    log, headline = get_run_logger(), outcome.brief["headline"]
    log.info("%s (%s)", headline, outcome.status)
    for note in (*outcome.notes, *outcome.problems):
        log.warning("%s", note)
    text = f"**{_plain(headline)}**\n\n{_where(outcome)} ({outcome.status})"
    create_markdown_artifact(text, key="unemp-trial" if order.trial else "unemp-brief")
    return outcome


def _as_task(name: str, work: Callable[[], Result]) -> Result:
    """Tasks take no arguments and keep no results, so Prefect sees neither secrets nor data."""
    make = partial(task, name=name, cache_policy=NO_CACHE, persist_result=False)
    retrying = make(
        retries=len(RETRY_DELAYS),
        retry_delay_seconds=RETRY_DELAYS,
        retry_condition_fn=_store_failed,
    )
    result: Result = retrying(work)()
    return result


def _store_failed(_: Task[..., Any], __: TaskRun, state: State[Any]) -> bool:
    """Downloads retry by themselves, and bad input or a failed fit would only fail again."""
    return isinstance(state.result(raise_on_failure=False), StoreError)


def _where(outcome: Outcome) -> str:
    """A signed link, unless it would put a session's token into Prefect's database."""
    link = outcome.files["html"]
    if link.startswith("http") and "X-Amz-Security-Token" not in link:
        return f"[Open the brief]({link})"
    return _plain(f"{outcome.files['folder']}/brief.html")


def _plain(text: str) -> str:
    """Markdown that shows `text` as it is."""
    return re.sub(r"([\\`*_\[\]<>&!#|~])", r"\\\1", text)
