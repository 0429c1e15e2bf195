"""The webhook and the heartbeat. Their URLs are secrets, so no error or log line holds one."""

import json
from html import escape
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from unemp.errors import DeliveryError


def post(url: str, text: str, timeout: float) -> None:
    """Post Slack-compatible JSON, escaped so that a series' name cannot become a mention."""
    body = json.dumps({"text": escape(text, quote=False)}).encode()
    _call("webhook", url, body, timeout)


def ping(url: str, timeout: float) -> None:
    _call("heartbeat", url, None, timeout)


class _NoRedirects(HTTPRedirectHandler):
    """A redirected POST turns into a GET, which would lose the message and report success."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _call(name: str, url: str, body: bytes | None, timeout: float) -> None:
    # urllib rather than requests, which logs each URL's path at debug level.
    headers = {"Content-Type": "application/json", "User-Agent": "unemp"}
    try:
        build_opener(_NoRedirects).open(Request(url, body, headers), timeout=timeout).close()
    except (OSError, HTTPException, ValueError) as error:
        cause = f"answered {error.code}" if isinstance(error, HTTPError) else "was not reached"
        raise DeliveryError(f"The {name} {cause}. Check UNEMP_{name.upper()}_URL.") from None
