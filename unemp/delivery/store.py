"""What the job needs of a store, be it a folder or a bucket."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol
from uuid import uuid4

from unemp.errors import StoreError

FORMAT = 1  # of every JSON document that the job writes


class Stored(NamedTuple):
    content: bytes
    version: str  # changes whenever the content does


class Store(Protocol):
    """Bytes by key. A write is atomic, and any failure is a `StoreError`."""

    @property
    def address(self) -> str:
        """An absolute path or an `s3://` URL, which `open_store` takes."""

    def read(self, key: str) -> Stored | None: ...

    def write(self, key: str, content: bytes) -> None: ...

    def swap(self, key: str, content: bytes, expected: str | None) -> str | None:
        """Write only if `key` is at version `expected`, where None means that it is absent.

        Returns the new version, or None if somebody else came first.
        """

    def delete(self, key: str) -> None: ...

    def keys(self, folder: str) -> list[str]:
        """Every key below `folder`, sorted."""

    def folders(self, folder: str) -> list[str]:
        """The names of the folders directly inside `folder`, sorted."""

    def link(self, key: str) -> str:
        """A path or a URL that opens `key`."""


def encode(document: Mapping[str, Any]) -> bytes:
    return json.dumps({"format": FORMAT, **document}, indent=2, default=str).encode()


def decode(content: bytes, key: str) -> dict[str, Any]:
    try:
        document: dict[str, Any] = json.loads(content)
        version = document.pop("format")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise StoreError(f"{key} in the store is damaged. Restore it, or remove it.") from None
    if version != FORMAT:
        raise StoreError(
            f"{key} in the store has format {version}, and this unemp reads format {FORMAT}. "
            "Upgrade unemp."
        )
    return document


def require(store: Store, key: str) -> bytes:
    stored = store.read(key)
    if stored is None:
        raise StoreError(f"{key} is missing from the store. Restore it from a backup.")
    return stored.content


def require_conditional_writes(store: Store) -> None:
    """Some S3 servers accept a condition and ignore it. No claim would hold on such a one."""
    key = f"claims/probe-{uuid4().hex}"
    store.write(key, b"first")
    try:
        ignored = store.swap(key, b"second", None) or store.swap(key, b"third", f'"{"0" * 32}"')
    finally:
        store.delete(key)
    if ignored:
        raise StoreError(
            f"{store.address} ignores conditional writes, so a message could go out twice and "
            "none was sent. Use a folder, or a server that honours If-Match and If-None-Match."
        )
