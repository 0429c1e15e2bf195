"""Wall time and peak memory of every command, each in a new process, beside plain NumPyro.

    uv run python -m benchmarks.commands [monthly] [sizes] [others] [worker]

Live runs download from a stand-in for FRED on loopback. "Cold" is an empty cache and store.
"""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.panel import generated
from tests.servers.fred import Fred
from tests.servers.prefect import prefect_server
from unemp.data.sample import read_sample

ROOT = Path(__file__).parent.parent
UNEMP = [sys.executable, "-m", "unemp"]
MONTHS = pd.period_range("2026-04", "2026-09", freq="M")
OFFLINE = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_API_URL": "",
}


def measure(command, folder, **variables):
    """Seconds and GiB of one process, which keeps its cache and store in `folder`."""
    folder.mkdir(exist_ok=True)
    variables = os.environ | {"UNEMP_CACHE_DIR": str(folder / "cache")} | variables
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if status:
            output.seek(0)
            sys.exit(f"{command} failed:\n{output.read()}")
    return seconds, usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)


def show(label, *results):
    seconds, memory = zip(*results, strict=True)
    print(f"{label:58}{statistics.median(seconds):7.2f} s{max(memory):7.2f} GiB", flush=True)
    return statistics.median(seconds)


def cold_and_warm(label, command, folder):
    for state in ("cold", "warm"):
        show(f"{label}, {state}", measure(command, folder, UNEMP_STORE=state))


def release(fred, month):
    """Have the stand-in serve the report for `month`, and return the variables of that day."""
    fred.monthly = read_sample().monthly.loc[:month]
    return {"UNEMP_FRED_URL": fred.url, "UNEMP_TODAY": f"{month + 1}-10"}


def monthly(folder):
    plain_script = [sys.executable, str(ROOT / "benchmarks" / "plain_numpyro.py")]
    run, ours, plain, idle = [*UNEMP, "run"], [], [], []
    with Fred() as fred:
        show("the first run ever", measure(run, folder, **release(fred, MONTHS[0])))
        for month in MONTHS[1:]:
            ours.append(measure(run, folder, **release(fred, month)))
            idle.append(measure(run, folder, **release(fred, month)))
            plain.append(measure(plain_script, folder))
    show("a run that finds nothing new", *idle)
    share = show("a month's run", *ours) / show("four plain NumPyro fits and nothing else", *plain)
    print(f"a month's run takes {share:.2f} of plain NumPyro's time")


def sizes(folder):
    sample = read_sample().monthly
    rate = sample.loc[:"2019-12", "UNRATE"].to_numpy()
    # Forward and backward in turn, so that the pieces meet.
    tenfold = np.resize(np.concatenate([rate, rate[::-1]]), 10 * len(sample))
    months = pd.period_range(end=sample.index[-1], periods=len(tenfold))
    tables = {
        "the sample": sample,
        "ten years": sample.iloc[-120:],
        "ten times as long": pd.DataFrame({"RATE": tenfold}, months),
    }
    for label, table in tables.items():
        table.rename_axis("date").to_csv(folder / f"{label}.csv")
        for command in (["run"], ["fit", "tanh"], ["backtest"], ["report"], ["data"]):
            arguments = [*UNEMP, *command, "--source", str(folder / f"{label}.csv")]
            cold_and_warm(f"{command[0]} on {label}", arguments, folder / f"{command[0]} {label}")


def others(folder):
    show("--help", *(measure([*UNEMP, "--help"], folder) for _ in range(5)))
    generated(51).to_csv(folder / "states.csv")
    commands = {
        "payrolls": [*UNEMP, "payrolls", "--source", "sample"],
        "seasonal": [*UNEMP, "seasonal", "--source", "sample"],
        "panel of 51 generated series": [*UNEMP, "panel", "--source", str(folder / "states.csv")],
        "report through 2019": [*UNEMP, "report", "--source", "sample", "--through", "2019-12"],
        "unemp.forecast": [sys.executable, "-c", "import unemp; unemp.forecast('sample')"],
        "unemp.make_brief": [sys.executable, "-c", "import unemp; unemp.make_brief('sample')"],
    }
    for label, command in commands.items():
        cold_and_warm(label, command, folder / label)


def worker(folder):
    """From the request for a run to its end, with a worker that polls every second."""
    with Fred() as fred, prefect_server(folder) as prefect:
        variables = release(fred, MONTHS[0]) | {"UNEMP_STORE": str(folder / "store")}
        variables |= {"UNEMP_CACHE_DIR": str(folder / "cache"), "UNEMP_TODAY": "2026-06-10"}
        measure([*UNEMP, "deploy"], folder, **variables | prefect.variables)
        with prefect.worker("cpu", folder / "worker", variables):
            for label, month in (("first", 0), ("a month's", 1), ("nothing new", 1)):
                release(fred, MONTHS[month])
                began = time.perf_counter()
                state = prefect.finish(prefect.start("unemp-brief/check"))
                assert state["type"] == "COMPLETED", state
                print(f"{'the flow on a worker: ' + label:58}{time.perf_counter() - began:7.2f} s")


def main():
    os.environ.update(OFFLINE)
    parts = {part.__name__: part for part in (monthly, sizes, others, worker)}
    print(f"Python {platform.python_version()}, jax {version('jax')}, {os.cpu_count()} cores")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
