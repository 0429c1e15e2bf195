"""The brief for programs: brief.json and forecast.csv."""

import csv
import json
from dataclasses import asdict, astuple, fields
from io import StringIO
from typing import Any

from unemp.brief.prose import news
from unemp.brief.sections.baseline import SCHEMA
from unemp.brief.sections.planning import Average
from unemp.brief.value import Brief

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_document(brief: Brief) -> dict[str, Any]:
    """Every field of the brief but the data behind its charts, under the same names."""
    values = asdict(brief)
    del values["past"]
    sahm = brief.rules.get("sahm")
    summary = {
        "schema": SCHEMA,
        "subject": news.subject(brief),
        "headline": news.headline(brief),
        "sahm": {"value": sahm and sahm.value, "triggered": sahm and sahm.triggered},
        "recession": {"probability": brief.odds.probability if brief.national else None},
        "long_run": {
            name: {"p_reach": p} for name, p in values["long_range"].pop("p_reach").items()
        },
    }
    return summary | values | {"failures": list(brief.failures.values())}


def as_json(brief: Brief) -> bytes:
    return json.dumps(as_document(brief), indent=1, allow_nan=False).encode() + b"\n"


def as_csv(brief: Brief) -> bytes:
    """`note` keeps a scenario or a sample from passing for news once the file is on its own."""
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(["series", *(field.name for field in fields(Average)), "model", "note"])
    series, note = as_cell(brief.series), news.standing(brief)
    writer.writerows([series, *astuple(x), brief.forecast_model, note] for x in brief.planning)
    return text.getvalue().encode()


def as_cell(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
