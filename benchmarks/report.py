"""Times `unemp report` in a new process: once on an empty cache, then on a warm one."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory
from time import perf_counter

COMMAND = [sys.executable, "-m", "unemp", "report", "--source", "sample", "--output", "-"]
RUNS = {
    "cold, through 2019-12": ["--through", "2019-12"],
    "warm, through 2019-12": ["--through", "2019-12"],
    "warm, whole sample": [],
}

if __name__ == "__main__":
    with TemporaryDirectory() as cache:
        for name, flags in RUNS.items():
            start = perf_counter()
            variables = os.environ | {"UNEMP_CACHE_DIR": cache}
            subprocess.run([*COMMAND, *flags], env=variables, stdout=subprocess.DEVNULL, check=True)
            print(f"{name}: {perf_counter() - start:.1f} s")
