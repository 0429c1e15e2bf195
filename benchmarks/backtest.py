"""Time and peak memory of the headline's backtest from 1976, on an empty and a warm cache.

uv run python -m benchmarks.backtest
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time

COMMAND = [sys.executable, "-m", "unemp", "backtest", "--source", "sample", "--json"]


def main():
    with tempfile.TemporaryDirectory() as cache:
        for label in ("empty cache", "warm cache"):
            began = time.perf_counter()
            output = subprocess.check_output(COMMAND, env=os.environ | {"UNEMP_CACHE_DIR": cache})
            seconds = time.perf_counter() - began
            brier = json.loads(output)["brier"]["headline"]["value"]
            print(f"{label}: {seconds:.1f} s on {os.cpu_count()} cores, Brier {brier:.3f}")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"peak memory: {peak / (2**30 if sys.platform == 'darwin' else 2**20):.2f} GiB")


if __name__ == "__main__":
    main()
