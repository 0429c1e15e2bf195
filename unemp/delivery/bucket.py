"""A store in a bucket of S3, or of any server that speaks its protocol."""

import base64
import hashlib
import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

from unemp.delivery.store import Stored
from unemp.errors import StoreError

LINK_LIFETIME = 7 * 24 * 3600  # the most that a signed URL allows
SOMEBODY_CAME_FIRST = {"PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"}


class BucketStore:
    """The server and the credentials come from boto3's own `AWS_*` settings."""

    def __init__(self, bucket: str, prefix: str, timeout: float) -> None:
        self.address = f"s3://{bucket}/{prefix}".rstrip("/")
        self._bucket = bucket
        self._prefix = f"{prefix}/" if prefix else ""
        config = Config(
            signature_version="s3v4",
            connect_timeout=timeout,
            read_timeout=timeout,
            retries={"mode": "standard", "total_max_attempts": 3},
            # Several compatible servers refuse boto3's newer checksums. All take Content-MD5.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        with self._explained("opened"):
            self._client = boto3.Session().client("s3", config=config)

    def read(self, key: str) -> Stored | None:
        with self._explained("read"):
            try:
                reply = self._client.get_object(Bucket=self._bucket, Key=self._prefix + key)
            except self._client.exceptions.NoSuchKey:
                return None
            return Stored(reply["Body"].read(), reply["ETag"])

    def write(self, key: str, content: bytes) -> None:
        with self._explained("written"):
            self._put(key, content)

    def swap(self, key: str, content: bytes, expected: str | None) -> str | None:
        if expected and self.read(key) is None:
            return None  # MinIO would take If-Match on an absent key for a match
        condition = {"IfMatch": expected} if expected else {"IfNoneMatch": "*"}
        with self._explained("written"):
            try:
                return self._put(key, content, **condition)
            except ClientError as error:
                if _code(error) not in SOMEBODY_CAME_FIRST:
                    raise
                retried = error.response["ResponseMetadata"].get("RetryAttempts")
        # If the reply to our first try was lost, the write that came first is our own.
        stored = self.read(key) if retried else None
        return stored.version if stored and stored.content == content else None

    def delete(self, key: str) -> None:
        with self._explained("written"):
            self._client.delete_object(Bucket=self._bucket, Key=self._prefix + key)

    def keys(self, folder: str) -> list[str]:
        return [item["Key"].removeprefix(self._prefix) for item in self._list(folder, "Contents")]

    def folders(self, folder: str) -> list[str]:
        items = self._list(folder, "CommonPrefixes", Delimiter="/")
        return sorted(item["Prefix"].split("/")[-2] for item in items)

    def link(self, key: str) -> str:
        where = {"Bucket": self._bucket, "Key": self._prefix + key}
        with self._explained("read"):
            return self._client.generate_presigned_url("get_object", where, LINK_LIFETIME)

    def _put(self, key: str, content: bytes, **condition: Any) -> str:
        digest = hashlib.md5(content, usedforsecurity=False).digest()
        return self._client.put_object(
            Bucket=self._bucket,
            Key=self._prefix + key,
            Body=content,
            ContentType=mimetypes.guess_type(key)[0] or "application/octet-stream",
            ContentMD5=base64.b64encode(digest).decode(),
            **condition,
        )["ETag"]

    def _list(self, folder: str, field: str, **options: Any) -> list[dict[str, Any]]:
        with self._explained("read"):
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=f"{self._prefix}{folder}/", **options
            )
            return [item for item in pages.search(field) if item]

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        """Gives codes alone, since boto3's own messages can quote keys and signed URLs."""
        try:
            yield
        except NoCredentialsError:
            cause = "no credentials were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        except ClientError as error:
            cause = (
                f"the server answered {_code(error)}. "
                "Check that the bucket exists, has room, and is open to these credentials"
            )
        except (BotoCoreError, ValueError) as error:
            cause = (
                f"{type(error).__name__}. "
                "Check the bucket's name, AWS_ENDPOINT_URL, and that the server is up"
            )
        else:
            return
        raise StoreError(f"The store {self.address} cannot be {verb}: {cause}.") from None


def _code(error: ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")
