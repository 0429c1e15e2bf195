"""Requests that retry, end in bounded time and never show their address, which may hold a key."""

import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Thread
from typing import Any, TypeVar

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from unemp.errors import SourceError

T = TypeVar("T")

MOST_BYTES = 50_000_000
THREADS = 6
LONGEST_WAIT = 10  # seconds, whatever Retry-After asks for

_requesting = ContextVar("requesting", default=False)
# urllib3 logs each address in full. Its records of other libraries' requests still pass.
for _name in ("connection", "connectionpool", "poolmanager", "response", "util.retry"):
    logging.getLogger(f"urllib3.{_name}").addFilter(lambda _: not _requesting.get())


class AbsentError(SourceError):
    """The service does not have what was asked for, so asking again will not help."""


@dataclass(frozen=True, slots=True)
class Service:
    """Where a service is, and how many seconds to wait for it."""

    url: str = field(repr=False)
    timeout: float
    key: str | None = field(default=None, repr=False)


class _Retry(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        return min(super().parse_retry_after(retry_after), LONGEST_WAIT)


class Session(requests.Session):
    """Gives a whole, successful response, or a `SourceError` whose text is a short cause."""

    def __init__(self, timeout: float) -> None:
        super().__init__()
        self.timeout = timeout
        retry = _Retry(
            total=3,
            read=1,
            backoff_factor=0.25,
            status_forcelist=(429, 500, 502, 503, 504),
            allowed_methods=None,  # BLS is queried by POST
            raise_on_status=False,
        )
        for scheme in ("http://", "https://"):
            self.mount(scheme, HTTPAdapter(max_retries=retry))

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        options |= {"timeout": self.timeout, "stream": True, "hooks": {"response": _load}}
        token = _requesting.set(True)
        try:
            response = super().request(method, url, *args, **options)
        except (OSError, ValueError) as error:  # requests' own errors are among these
            cause = self._cause(error)
        else:
            if response.status_code == 200:
                return response
            kind = AbsentError if response.status_code in (400, 404, 410) else SourceError
            raise kind(f"it answered with HTTP status {response.status_code}")
        finally:
            _requesting.reset(token)
        raise SourceError(cause)  # out here, so that the error with the address is not chained

    def _cause(self, error: Exception) -> str:
        if isinstance(error, requests.Timeout) or "timed out" in str(error):
            return _silence(self.timeout)
        if isinstance(error, requests.exceptions.SSLError):
            return "its TLS certificate could not be verified"
        if isinstance(error, requests.exceptions.ChunkedEncodingError):
            return "its answer was cut short"
        if isinstance(error, requests.ConnectionError):
            return "the connection failed"
        return f"the request failed with {type(error).__name__}"


def _load(response: requests.Response, **_: object) -> None:
    """Read the body, but not without end."""
    body = bytearray()
    for chunk in response.iter_content(1 << 16):
        body += chunk
        if len(body) > MOST_BYTES:
            response.close()
            raise SourceError(f"its answer exceeds {MOST_BYTES // 10**6} MB")
    response._content = bytes(body)


def _silence(seconds: float) -> str:
    return f"it did not answer within {seconds:g} s"


def json_object(response: requests.Response) -> dict[str, Any]:
    try:
        document = response.json()
    except ValueError:
        document = None
    if not isinstance(document, dict):
        raise SourceError("it sent something other than JSON")
    return document


def gather(
    fetch: Callable[[str], T], names: Sequence[str], seconds: float
) -> tuple[dict[str, T], dict[str, SourceError]]:
    """What `fetch` gave for each name within `seconds` in all, and why it gave no more.

    A socket's timeout does not end an answer that trickles in, and an executor waits for its
    threads at exit. Daemon threads can be left behind.
    """
    deadline = time.monotonic() + seconds
    waiting = deque(names)
    outcomes: dict[str, T | Exception] = {}

    def work() -> None:
        while time.monotonic() < deadline:
            try:
                name = waiting.popleft()
            except IndexError:
                return
            try:
                outcomes[name] = fetch(name)
            except Exception as error:
                outcomes[name] = error

    threads = [Thread(target=work, daemon=True) for _ in names[:THREADS]]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    fetched, failed = {}, {}
    for name in names:
        outcome = outcomes.get(name, SourceError(_silence(seconds)))
        if isinstance(outcome, SourceError):
            failed[name] = outcome
        elif isinstance(outcome, Exception):
            raise outcome
        else:
            fetched[name] = outcome
    return fetched, failed


def within(seconds: float, fetch: Callable[[], T]) -> T:
    """The result of `fetch`, or a `SourceError` after `seconds`."""
    fetched, failed = gather(lambda _: fetch(), [""], seconds)
    if failed:
        raise failed[""]
    return fetched[""]
