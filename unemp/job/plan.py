"""Between collecting and analysing: is there anything to do, and from what is it to be made?"""

import hashlib
import json
import time
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from unemp.brief.options import Context
from unemp.data import inputs as history_files
from unemp.data.catalogue import JOBS_REPORT
from unemp.data.history import History
from unemp.data.table import listed
from unemp.delivery.archive import Archive, Latest, Run
from unemp.delivery.store import decode, encode, require
from unemp.job import policy
from unemp.job.collect import SERVICES, next_report
from unemp.job.inputs import Inputs, code_digest, fingerprint, options_of
from unemp.job.order import Order

RECORD = "track-record"
PATIENCE = 2 * 3600  # seconds that the rest of a report is awaited


@dataclass(frozen=True, slots=True, eq=False)
class Plan:
    order: Order
    history: History
    archive: Archive
    latest: Latest | None
    precedent: Latest | None  # the live briefs that this one follows on from
    fingerprint: str
    waiting: str | None = None  # why new data are held back for now
    warning: str | None = None  # why they are passed over, for the operator

    @property
    def is_needed(self) -> bool:
        same = self.latest and self.latest.run.inputs == self.fingerprint
        return not (same or self.waiting or self.warning)


def make_plan(order: Order, history: History, archive: Archive) -> Plan:
    latest, options = archive.latest(), options_of(order.settings)
    precedent = _live_precedent(order, history, archive) if archive.prefix else latest
    if history.unavailable and precedent and precedent.sources == order.sources:
        earlier = _history_of(replace(archive, prefix=""), precedent.run)
        history = policy.with_earlier_series(history, earlier)
    if archive.prefix:
        assumed = sorted(order.what_if.items()), precedent and precedent.run.folder
        inputs = fingerprint(history, options, assumed)
        return Plan(order, history, archive, latest, precedent, inputs)
    plan = Plan(order, history, archive, latest, latest, fingerprint(history, options))
    return _guarded(plan, latest) if latest and plan.is_needed else plan


def gather(plan: Plan) -> Inputs:
    """The inputs of the edition, with what earlier runs left in the store."""
    order, history = plan.order, plan.history
    due = None if order.look_back else report_due(order, history)
    context = Context(
        next_report=due.isoformat() if due else None,
        what_if=order.what_if,
        look_back=order.look_back,
    )
    if plan.precedent:
        context = _with_precedent(context, plan, plan.precedent)
    elif plan.archive.prefix:
        context = replace(context, record=_shared_record(plan))
    return Inputs(history, options_of(order.settings), context)


def follows_the_calendar(history: History) -> bool:
    """Whether the series' next print comes with the next jobs report."""
    return history.series in JOBS_REPORT and not history.stale


def report_due(order: Order, history: History) -> date | None:
    """The announced day of the series' next print."""
    if not follows_the_calendar(history):
        return None
    # On the day of a report that is in already, the calendar's next one is that same report.
    earliest = max(order.settings.today, (history.origin + 2).start_time.date())
    return next_report(order.settings.model_copy(update={"today": earliest}))


def share_record(plan: Plan, record: bytes | None) -> None:
    """Keep a trial's track record for later trials on the same data."""
    if record and plan.archive.prefix and not plan.precedent and not plan.order.what_if:
        plan.archive.store.write(_record_key(plan, plan.history), record)


def _guarded(plan: Plan, latest: Latest) -> Plan:
    """Keep data that are cut short, or only half there, from replacing the last brief."""
    history, sources = plan.history, plan.order.sources
    policy.require_whole(history, sources, latest)
    # A file is saved whole, and a change of source is meant. Only a service delivers in parts.
    if sources != latest.sources or not set(sources) & set(SERVICES):
        return plan
    if (awaited := policy.awaited(history, latest)) and _is_patient(plan, latest):
        waiting = (
            f"A new report has begun to arrive, but not yet {listed(awaited)}. "
            f"The brief follows when it is whole, or in {PATIENCE // 3600} hours as it stands."
        )
        return replace(plan, waiting=waiting)
    if str(history.origin) == latest.run.month and policy.thinner(history, latest):
        warning = (
            "The source gave less than it did for the last brief, which therefore stands. "
            "`unemp data` shows what it gives now."
        )
        return replace(plan, warning=warning)
    return plan


def _is_patient(plan: Plan, latest: Latest) -> bool:
    """Whether the wait for the rest of a report began today, and not long ago."""
    store, key = plan.archive.store, plan.archive.key("state", "waiting.json")
    today = plan.order.settings.today.isoformat()
    stored = store.read(key)
    wait = decode(stored.content, key) if stored else {}
    if wait.get("after") != latest.run.folder:
        store.write(key, encode({"after": latest.run.folder, "day": today, "since": time.time()}))
        return True
    return bool(wait["day"] == today and time.time() - wait["since"] < PATIENCE)


def _live_precedent(order: Order, history: History, trial: Archive) -> Latest | None:
    """A dry run or a scenario on the live data reads the live briefs. Other trials start bare."""
    if order.look_back or history.sample:
        return None
    live = replace(trial, prefix="").latest()
    fits = live and live.sources == order.sources and live.run.month <= str(history.origin)
    return live if fits else None


def _with_precedent(context: Context, plan: Plan, precedent: Latest) -> Context:
    live, data = replace(plan.archive, prefix=""), plan.history.digest()
    if not policy.is_same_series(plan.history, _history_of(live, precedent.run)):
        return context  # another file with the same column name has no claim on that record
    record = live.read_optional(precedent.run, RECORD)
    context = replace(context, level=precedent.run.level, record=record)
    # A brief made again from the same data, under a new setting, keeps its point of comparison.
    before = next((run for run in reversed(precedent.issues) if run.data != data), None)
    if before is None:
        return context
    brief = live.read_optional(before, "brief.json")
    if brief is None:  # old runs may be deleted to save room
        return context
    last_history = _history_of(live, before)
    if not policy.is_same_series(plan.history, last_history):
        return context
    return replace(context, last_brief=json.loads(brief), last_history=last_history)


def _history_of(archive: Archive, run: Run) -> History:
    return history_files.from_files({name: archive.read(run, name) for name in history_files.NAMES})


def _shared_record(plan: Plan) -> bytes | None:
    """The newest record made from exactly these data, or from these data up to an earlier month."""
    store, history = plan.archive.store, plan.history
    keys = store.keys(f"trials/records/{plan.archive.name}")
    months = sorted({pd.Period(key.split("/")[-2], "M") for key in keys}, reverse=True)
    earlier = (month for month in months if history.rate.index[0] <= month <= history.origin)
    for month in (None, *earlier):
        key = _record_key(plan, history.through(month) if month else history)
        if key in keys:
            return require(store, key)
    return None


def _record_key(plan: Plan, history: History) -> str:
    made_from = history.digest(), history.excluded, plan.order.settings.seed, code_digest()
    name = hashlib.sha256(repr(made_from).encode()).hexdigest()[:16]
    return f"trials/records/{plan.archive.name}/{history.origin}/{name}"
