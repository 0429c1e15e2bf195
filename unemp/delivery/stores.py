"""Picks the kind of store from its address."""

from pathlib import Path

from unemp.delivery.folder import FolderStore
from unemp.delivery.store import Store
from unemp.errors import SettingsError


def open_store(address: str, timeout: float = 20) -> Store:
    """The store at a path or at `s3://bucket/prefix`. Opening one creates nothing."""
    if address.lower().startswith("s3://"):
        from unemp.delivery.bucket import BucketStore  # boto3 is slow to import

        bucket, _, prefix = address[len("s3://") :].partition("/")
        if not bucket.strip():
            raise SettingsError("The store names no bucket. Write it as s3://bucket/prefix.")
        return BucketStore(bucket, prefix.strip("/"), timeout)
    if "://" in address or not address.strip():
        raise SettingsError("The store must be a folder or s3://bucket/prefix. Mend --store.")
    return FolderStore(Path(full_address(address)))


def full_address(address: str) -> str:
    """The same from any working folder. Unlike opening a bucket, this needs no credentials."""
    return address.rstrip("/") if "://" in address else str(Path(address).expanduser().resolve())
