"""Messages to the operator. One that cannot be sent waits in the store for a later run."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from unemp.delivery.archive import Archive
from unemp.delivery.store import decode, encode
from unemp.job.post import Post


class Notice(NamedTuple):
    subject: str
    text: str


def send_notices(post: Post, archive: Archive, fresh: Mapping[str, Notice], today: date) -> None:
    """Send the `fresh` notices, which are keyed by their mailing, and those still waiting."""
    store, key = archive.store, archive.key("state", "notices.json")
    stored = store.read(key)
    kept = decode(stored.content, key)["notices"] if stored else {}
    waiting = {mailing: Notice(*fields) for mailing, fields in kept.items()}
    late = f"\n\nThis was found on {today}, and could not be sent then."
    unsent = {
        mailing: waiting.get(mailing, Notice(subject, text + late))
        for mailing, (subject, text) in {**fresh, **waiting}.items()
        if not post.tell_operator(mailing, subject, text)
    }
    if unsent and unsent != waiting:
        store.write(key, encode({"notices": unsent}))
    elif stored and not unsent:
        store.delete(key)
