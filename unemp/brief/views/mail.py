"""The brief as a mail: text and HTML, with styles inlined and pictures attached by CID."""

from collections.abc import Mapping
from email.message import EmailMessage
from email.policy import SMTP
from hashlib import sha256
from pathlib import Path

import css_inline

from unemp.brief.prose.document import Document
from unemp.brief.value import Brief
from unemp.brief.views.images import Image
from unemp.brief.views.templating import render


def mail(
    brief: Brief,
    document: Document,
    images: Mapping[str, Image],
    templates: Path | None,
    csv: bytes | None = None,
) -> bytes:
    """A whole message but for From, To, Date and Message-ID, which the sender adds."""
    ids = {name: f"{name}.{_digest(image.content)}@unemp" for name, image in images.items()}
    sources = {name: f"cid:{content_id}" for name, content_id in ids.items()}
    values = {"brief": brief, "document": document, "images": images, "sources": sources}
    text = render("mail.txt.j2", templates, **values)
    html = css_inline.inline(
        render("mail.html.j2", templates, **values), link_tags="remove", resolve_css_variables=True
    )

    message = EmailMessage(SMTP)
    message["Subject"] = _header_text(document.subject)
    message.set_content(text, cte="quoted-printable")
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    rich = message.get_body(("html",))
    assert isinstance(rich, EmailMessage)
    for name, image in images.items():
        if sources[name] in html:  # a user's template may leave one out
            rich.add_related(
                image.content,
                "image",
                image.subtype,
                cid=f"<{ids[name]}>",
                disposition="inline",
                filename=f"{name}.{image.subtype}",
            )
    if csv is not None:
        message.add_attachment(
            csv, "text", "csv", filename="forecast.csv", params={"charset": "utf-8"}
        )
    # Random boundaries would make two runs on the same data differ.
    for depth, part in enumerate(part for part in message.walk() if part.is_multipart()):
        part.set_boundary(f"=_{depth}_{_digest(text.encode())}")
    # Folding puts a subject of 70 to 78 characters on a line of its own, after a stray space.
    unfolded = SMTP.clone(max_line_length=998)
    return message.as_bytes(policy=unfolded if document.subject.isascii() else SMTP)


def _header_text(text: str) -> str:
    """On one line, and with nothing that a mail client would decode."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split()).replace("=?", "= ?")


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
