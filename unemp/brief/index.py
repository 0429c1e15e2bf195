"""The store's page of past briefs. It loads neither JAX nor matplotlib."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from unemp.brief.prose import formats as say
from unemp.brief.prose.names import title_for
from unemp.brief.views.templating import render

_KINDS = {"report": "Monthly brief", "alert": "Alert", "refresh": "Update"}


def render_index(
    entries: Sequence[Mapping[str, Any]], title: str | None = None, templates: Path | None = None
) -> bytes:
    """Entries come newest first, each with series, month, day, kind, headline, level and href."""
    groups: dict[str, list[dict[str, str]]] = {}
    for entry in entries:
        level = f"; alert level {entry['level']}" if entry["level"] else ""
        kind = _KINDS.get(entry["kind"], entry["kind"])
        groups.setdefault(title_for(entry["series"]), []).append(
            {
                "href": entry["href"],
                "month": say.month(entry["month"]),
                "about": f"{kind} of {say.day(entry['day'])}{level}",
                "headline": entry["headline"],
            }
        )
    return render("index.html.j2", templates, title=title or "Past briefs", groups=groups).encode()
