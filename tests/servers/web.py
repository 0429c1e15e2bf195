"""A loopback HTTP server that fails on demand: the base of the stand-ins for FRED and BLS."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread
from urllib.parse import parse_qsl, urlsplit


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # ten runs at once, six threads each


class StandIn:
    """Use as a context manager. A subclass gives `answer(path, query) -> (status, body)`.

    `fail(fault, times=None, series=None)` spoils answers until `heal()`. A fault is an HTTP
    status (its body echoes the request), or one of:
      "hang"     never answers                 "trickle"  answers a byte at a time, without end
      "drop"     closes the connection         "html"     a web page with status 200
      "cut"      half of the promised bytes    "half"     the first half of the lines, as if whole
      "recent"   the header and the last 120 lines, as if whole
    """

    def __init__(self):
        self.requests = []  # (path, query) of each one received
        self.retry_after = None
        self._faults = []
        self._lock = Lock()
        self._closing = Event()

    def __enter__(self):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                stand_in._serve(self, dict(parse_qsl(urlsplit(self.path).query)))

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                stand_in._serve(self, json.loads(body))

            def log_message(self, *_):
                pass

        self._server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def fail(self, fault, times=None, series=None):
        self._faults.append({"fault": fault, "times": times, "series": series})

    def heal(self):
        self._faults.clear()

    def _next_fault(self, path, query):
        with self._lock:
            self.requests.append((path, query))
            for entry in self._faults:
                named = entry["series"] in (None, query.get("id"), query.get("series_id"))
                if named and entry["times"] != 0:
                    if entry["times"]:
                        entry["times"] -= 1
                    return entry["fault"]
        return None

    def _serve(self, handler, query):
        path = urlsplit(handler.path).path
        fault = self._next_fault(path, query)
        if fault == "hang":
            self._closing.wait()
        if fault in ("hang", "drop"):
            return
        status, body = self._spoilt(fault, path, query)
        with suppress(ConnectionError):
            handler.send_response(status)
            handler.send_header("Content-Length", len(body))
            if self.retry_after and status == 429:
                handler.send_header("Retry-After", self.retry_after)
            handler.end_headers()
            while fault == "trickle" and not self._closing.wait(0.05):
                handler.wfile.write(b" ")
            handler.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def _spoilt(self, fault, path, query):
        if isinstance(fault, int):
            return fault, f"Error in {path} {query}".encode()
        if fault == "html":
            return 200, b"<!DOCTYPE html>\n<html><body>Down for maintenance, sorry</body></html>\n"
        status, body = self.answer(path, query)
        lines = (body if isinstance(body, str) else json.dumps(body)).splitlines(keepends=True)
        if fault == "half":
            lines = lines[: len(lines) // 2]
        if fault == "recent":
            lines = lines[:1] + lines[1:][-120:]
        return status, "".join(lines).encode()
