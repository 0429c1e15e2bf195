"""The run's steps and their order: collect, analyse, publish, notify."""

import json
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

from unemp.delivery.archive import Archive, Latest, safe_name
from unemp.delivery.claims import claimed
from unemp.delivery.mail import parse_address
from unemp.delivery.store import Store
from unemp.delivery.stores import open_store
from unemp.errors import DeliveryError, SourceError, StoreError, UnempError
from unemp.job import incidents
from unemp.job.analyse import Analyst, analyse
from unemp.job.collect import collect
from unemp.job.notify import check_mail_settings, notify, send_issue
from unemp.job.order import Order
from unemp.job.plan import Plan, gather, make_plan
from unemp.job.post import Post, typed
from unemp.job.publish import publish, refresh_index

Result = TypeVar("Result")
LINKED = {"html": "brief.html", "eml": "brief.eml", "json": "brief.json", "csv": "forecast.csv"}


class Step(Protocol):
    """Carries out one named step. The flow passes one that makes each a Prefect task."""

    def __call__(self, name: str, work: Callable[[], Result]) -> Result: ...


def directly(name: str, work: Callable[[], Result]) -> Result:
    return work()


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Literal["published", "unchanged"]
    brief: dict[str, Any]  # brief.json
    files: dict[str, str]  # paths, or signed URLs
    notes: list[str]  # what the operator should know
    problems: list[str]  # sends that failed

    def require_delivered(self) -> None:
        if self.problems:
            more = f" ({len(self.problems) - 1} more failed.)" if self.problems[1:] else ""
            raise DeliveryError(f"The brief is stored, but not all sent. {self.problems[0]}{more}")


def run(order: Order, analyst: Analyst = analyse, step: Step = directly) -> Outcome:
    """Do the job. Whether a live run ends well or badly, the operator's monitors hear of it."""
    settings = order.settings
    for recipient in typed(order.to):  # a slip at the keyboard is no news for the operator
        parse_address(recipient.text, recipient.label)
    try:
        store = open_store(settings.store, settings.timeout)
        outcome = _run(order, store, analyst, step)
    except Exception as error:
        incidents.report_failure(order, error)
        if isinstance(error, SourceError) and not order.trial:
            _send_what_is_owed(order, store)
        raise
    if not order.trial:
        incidents.report_success(settings, store, healthy=not outcome.problems)
    return outcome


def _run(order: Order, store: Store, analyst: Analyst, step: Step) -> Outcome:
    check_mail_settings(order)
    plan = step("collect", lambda: _collect(order, store))
    published = False
    if plan.is_needed:
        # Of several runs at once, one fits. The others wait, and then find nothing to do.
        with claimed(store, plan.archive.key("claims", "run.json")):
            plan = make_plan(order, plan.history, plan.archive)
            published = plan.is_needed and _make(plan, analyst, step)
    latest = plan.archive.latest()
    if latest is None:
        raise StoreError(f"{store.address} does not give back what it was given. Use another.")
    problems = step("notify", lambda: notify(plan, latest))
    refresh_index(plan.archive, order.settings)
    return _outcome(plan, latest, published, problems)


def _collect(order: Order, store: Store) -> Plan:
    history = collect(order.settings, through=order.through, as_of=order.as_of)
    trial = order.trial or ("sample" if history.sample else None)
    return make_plan(order, history, Archive(store, safe_name(history.series), order.prefix(trial)))


def _make(plan: Plan, analyst: Analyst, step: Step) -> bool:
    inputs, started = gather(plan), time.perf_counter()
    analysis = step("analyse", lambda: analyst(inputs, plan.order.settings))
    timings = {"analyse": round(time.perf_counter() - started, 3)}
    return step("publish", lambda: publish(plan, inputs, analysis, timings))


def _send_what_is_owed(order: Order, store: Store) -> None:
    """A source that is down must not hold back the mail of a brief that is stored already."""
    archive = incidents.expected_archive(order.settings, store)
    with suppress(UnempError), closing(Post(order.settings, store)) as post:
        if latest := archive.latest():
            send_issue(post, order, archive, latest)


def _outcome(plan: Plan, latest: Latest, published: bool, problems: list[str]) -> Outcome:
    archive, run = plan.archive, latest.run
    links = {kind: archive.store.link(archive.file_key(run, name)) for kind, name in LINKED.items()}
    links["folder"] = f"{archive.store.address}/{archive.prefix}{run.folder}"
    return Outcome(
        "published" if published else "unchanged",
        json.loads(archive.read(run, "brief.json")),
        links,
        [*filter(None, [plan.waiting, plan.warning]), *run.warnings],
        problems,
    )
