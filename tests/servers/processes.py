"""Ports and processes for the servers that tests start."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=180):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if value := condition():
            return value
        time.sleep(0.1)
    raise TimeoutError(f"gave up waiting for {what}")


def answers(url):
    with suppress(OSError), urlopen(url, timeout=5):
        return True
    return False


@contextmanager
def running(command, log, variables=None, cwd=None):
    """A process in a group of its own, all of which ends with the block."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            [str(part) for part in command],
            env=os.environ | {name: str(value) for name, value in (variables or {}).items()},
            cwd=cwd or log.parent,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        kill(process)


def kill(process):
    """End a process from `running` and its descendants, as a power cut would."""
    if process.returncode is None:
        # A Prefect worker gives each run a group of its own, which would outlive the worker's.
        for pid in descendants(process.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def descendants(pid):
    """As Linux lists them. Elsewhere, none are found."""
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            children += map(int, listing.read_text().split())
    return [found for child in children for found in (child, *descendants(child))]
