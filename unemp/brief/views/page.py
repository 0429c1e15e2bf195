"""The brief as one self-contained web page."""

from collections.abc import Mapping
from pathlib import Path

from unemp.brief.prose.document import Document
from unemp.brief.value import Brief
from unemp.brief.views.images import Image
from unemp.brief.views.templating import render


def page(
    brief: Brief, document: Document, images: Mapping[str, Image], templates: Path | None
) -> bytes:
    sources = {name: image.data_uri for name, image in images.items()}
    values = {"brief": brief, "document": document, "images": images, "sources": sources}
    return render("brief.html.j2", templates, **values).encode()
