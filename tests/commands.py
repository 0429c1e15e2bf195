"""Runs the command line as a user would."""

import os
import subprocess
import sys


def unemp(*arguments, **variables):
    """Run `unemp` in a new process, with `variables` added to its environment."""
    return subprocess.run(
        [sys.executable, "-m", "unemp", *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
        timeout=600,
    )


def refusal(result):
    """The message of an expected failure, which is one or two plain lines."""
    assert result.returncode != 0
    assert result.stdout == ""
    assert "Traceback" not in result.stderr
    assert 1 <= len(result.stderr.splitlines()) <= 2, result.stderr
    return result.stderr
