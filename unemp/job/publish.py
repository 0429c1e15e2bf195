"""The step that stores a run and moves `latest` to it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from unemp.brief.index import render_index
from unemp.data.table import listed
from unemp.delivery.archive import MANIFEST, Archive, Latest, Run
from unemp.delivery.store import encode
from unemp.job import policy
from unemp.job.analyse import Analysis
from unemp.job.inputs import Inputs, pack
from unemp.job.plan import RECORD, Plan, share_record
from unemp.settings import Settings

# With the brief's options, these are all that a manifest shows: a new secret cannot slip in.
SHOWN_SETTINGS = {"source", "series", "vintages", "today", "exclude", "device"}


def publish(plan: Plan, inputs: Inputs, analysis: Analysis, timings: Mapping[str, float]) -> bool:
    """False if another run came first, which leaves `latest` as that one set it."""
    edition = analysis.edition
    run = _summary(plan, analysis)
    files = {**edition.files, **pack(inputs)}
    if record := edition.record or inputs.context.record:
        files[RECORD] = record
    files[MANIFEST] = encode(_manifest(plan, inputs, analysis, timings, files))
    issues = plan.latest.issues if plan.latest else []
    if run.kind != "refresh":
        issues = [*issues, run]
    latest = Latest(run, issues, plan.order.sources, policy.extents(plan.history))
    share_record(plan, edition.record)
    return plan.archive.publish(files, latest, plan.latest)


def refresh_index(archive: Archive, settings: Settings) -> None:
    """Rewrite the page of past briefs if it is out of date, as it is after a killed run too."""
    runs = archive.runs_of_all_series()
    entries = [asdict(run) | {"href": f"{run.folder}/brief.html"} for run in runs]
    page = render_index(entries, settings.title, settings.templates)
    key = f"{archive.prefix}index.html"
    stored = archive.store.read(key)
    if stored is None or stored.content != page:
        archive.store.write(key, page)


def _summary(plan: Plan, analysis: Analysis) -> Run:
    brief, data = json.loads(analysis.edition.files["brief.json"]), plan.history.digest()
    month = str(plan.history.origin)  # a scenario's brief may speak of a later one
    return Run(
        folder=plan.archive.new_folder(month),
        series=plan.history.series,
        month=month,
        day=plan.order.settings.today.isoformat(),
        inputs=plan.fingerprint,
        data=data,
        subject=brief["subject"],
        headline=brief["headline"],
        rate=brief["rate"],
        probability=brief["odds"]["probability"],
        level=brief["alert"]["level"],
        stale=brief["stale"],
        warnings=[*brief["failures"], *analysis.warnings, *_shortfall(plan)],
        **policy.judge(brief | {"month": month}, data, plan.latest)._asdict(),
    )


def _shortfall(plan: Plan) -> list[str]:
    """A warning if the brief has to do without fresh values of a series."""
    names = list(plan.history.unavailable)
    if plan.latest and plan.latest.sources == plan.order.sources:
        names += policy.thinner(plan.history, plan.latest)
    if not names:
        return []
    return [
        f"The source did not deliver all of {listed(dict.fromkeys(names))}. "
        "The brief was made from what there was."
    ]


def _manifest(
    plan: Plan,
    inputs: Inputs,
    analysis: Analysis,
    timings: Mapping[str, float],
    files: Mapping[str, bytes],
) -> dict[str, Any]:
    order = plan.order
    return {
        "series": plan.history.series,
        "month": str(plan.history.origin),
        "made": datetime.now(UTC).isoformat(timespec="seconds"),
        "trial": bool(plan.archive.prefix),
        "versions": analysis.versions,
        "settings": {
            **order.settings.model_dump(include=SHOWN_SETTINGS),
            **asdict(inputs.options),
            **{name: getattr(order, name) for name in ("through", "as_of", "what_if", "dry_run")},
        },
        "seed": inputs.options.seed,
        "input_hash": plan.fingerprint,
        "device": analysis.device,
        "diagnostics": analysis.edition.diagnostics,
        "timings": {**timings, **analysis.edition.timings},
        "files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    }
