"""A panel as JSON, CSV and plain text."""

import csv
from collections.abc import Sequence
from dataclasses import asdict, astuple, fields
from io import StringIO
from typing import Any

from unemp.brief.prose import formats as say
from unemp.brief.views.data import as_cell
from unemp.panel.breadth import Breadth, breadth
from unemp.panel.outlook import Row
from unemp.panel.record import Comparison, Record

SCHEMA = 1
REVISED = (
    "The scores are of forecasts made from revised data. Where a series is smoothed afterwards, "
    "as states' are, live errors are larger."
)


def as_document(rows: Sequence[Row]) -> list[dict[str, Any]]:
    return [asdict(row) | {"schema": SCHEMA} for row in rows]


def as_csv(rows: Sequence[Row]) -> str:
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow([*(field.name for field in fields(Row)), "schema"])
    for row in rows:
        writer.writerow([*(as_cell(x) if isinstance(x, str) else x for x in astuple(row)), SCHEMA])
    return text.getvalue()


def by_risk(rows: Sequence[Row]) -> list[Row]:
    """The series that were forecast, the likeliest to rise first."""
    return sorted((row for row in rows if not row.reason), key=lambda row: -(row.p_rise or 0))


def headline(spread: Breadth) -> str:
    kind = "states" if spread.states else "series"
    verb = "was" if spread.deteriorating == 1 else "were"
    return (
        f"{spread.deteriorating:,} of {spread.counted:,} {kind} ({say.share(spread.share)}) "
        f"{verb} deteriorating in {say.month(spread.month)}"
    )


def as_text(rows: Sequence[Row]) -> str:
    width = max(len(row.series) for row in [*rows, Row("series")])
    lines = [f"{'series':{width}}  month     rate  p_rise  above low  in 12 months (90% band)"]
    for row in by_risk(rows):
        above_low = "" if row.above_low is None else f"{row.above_low:.2f}"
        lines.append(
            f"{row.series:{width}}  {row.month}{row.rate:7.1f}{row.p_rise:8.2f}{above_low:>11}"
            f"{row.mean_12:6.1f} ({row.q05_12:.1f} to {row.q95_12:.1f})"
        )
    lines += [f"{row.series:{width}}  no forecast: {row.reason}" for row in rows if row.reason]
    if spread := breadth(rows):
        lines += ["", f"{headline(spread)}: 0.5 points or more above their 12-month low."]
    return "\n".join(lines)


def record_as_document(record: Record) -> dict[str, Any]:
    return {"schema": SCHEMA, "basis": REVISED, **asdict(record)}


def record_as_text(record: Record) -> str:
    head = f"{'':18}{'cases':>9}{'model':>8}{'rival':>8}  {'lower by':22}90% band"
    lines = [
        _comparison(f"CRPS, {say.count(ahead, 'month')}", x) for ahead, x in record.crps.items()
    ]
    if record.brier:
        lines.append(_comparison("Brier of p_rise", record.brier))
    return "\n".join(
        [
            f"{record.series:,} series, origins {record.first} to {record.last}. {REVISED}",
            "The rivals are each series' own AR(1) and base rate. "
            "In brackets: 90% intervals by block bootstrap.",
            "",
            head,
            *lines,
            *(f"{name} is left out: {reason}" for name, reason in record.failed.items()),
        ]
    )


def _comparison(title: str, scores: Comparison) -> str:
    gain = scores.gain
    interval = "" if gain.low is None else f" [{gain.low:.1%}, {gain.high:.1%}]"
    coverage = "" if scores.coverage is None else f"{scores.coverage:8.1%}"
    return (
        f"{title:18}{scores.cases:9,}{scores.model:8.3f}{scores.rival:8.3f}  "
        f"{f'{gain.value:.1%}{interval}':22}{coverage}"
    ).rstrip()
