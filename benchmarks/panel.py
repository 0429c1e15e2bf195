"""Time and peak memory of generated panels, on each device. Run: python benchmarks/panel.py

Each case runs in a new process. `whole` is all of `unemp panel` after compiling, from the CSV to
the page. `device` is the batched fits and paths alone. The exit status is 1 if memory passes
4 GiB, if time grows faster than the number of series, or if a GPU and the CPU disagree.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

MOST_GIB = 4
SLACK = 1.25  # for noise, in the time that a series takes in a larger panel
# Both devices draw the same noise, so they differ by rounding, and by the few paths that it tips.
TOLERANCE = {"p_rise": 0.005, "mean_12": 0.01, "q05_12": 0.02, "q95_12": 0.02}


def generated(count):
    """Fifty years of rates from about 2% to 15%, with a common cycle and each its own."""
    months = pd.date_range("1976-01", periods=600, freq="MS", name="observation_date")
    shocks = np.random.default_rng(0).normal(0, 0.006, (count + 1, len(months))).T
    cycles = np.zeros_like(shocks)
    for month in range(2, len(months)):
        cycles[month] = 1.87 * cycles[month - 1] - 0.875 * cycles[month - 2] + shocks[month]
    levels = np.random.default_rng(1).uniform(3, 9, count)
    rates = levels * np.exp(cycles[:, :1] + cycles[:, 1:])
    return pd.DataFrame(rates.round(1), months, [f"area {n}" for n in range(count)])


def measure(count, device):
    os.environ["UNEMP_DEVICE"] = device
    from unemp.cli import app
    from unemp.job.panel import collect_panel
    from unemp.models.headline_inputs import observe
    from unemp.panel import batch
    from unemp.panel.outlook import CHUNK
    from unemp.settings import load_settings

    with tempfile.TemporaryDirectory() as folder, redirect_stdout(StringIO()):
        file = Path(folder, "generated.csv")
        generated(count).to_csv(file)
        command = ["panel", "--source", str(file), "--output", folder]
        app([*command, "--series", "area 0"], standalone_mode=False)  # compiles
        started = time.perf_counter()
        app(command, standalone_mode=False)
        whole = time.perf_counter() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        table = pd.read_csv(Path(folder, "outlook.csv"))
        members = collect_panel(load_settings(source=[str(file)]))

    on_device = 0.0
    for chunk in members.chunks(CHUNK):
        observed = [observe(chunk.history(name)) for name in chunk.names]
        started = time.perf_counter()
        list(batch.futures(observed, 0))
        on_device += time.perf_counter() - started
    return whole, on_device, peak / 2 ** (30 if sys.platform == "darwin" else 20), table


def has_gpu():
    import jax

    return jax.default_backend() == "gpu"


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(counts):
    devices = ["cpu", "gpu"] if in_new_process(has_gpu) else ["cpu"]
    faults, results, pace = [], {}, {}
    print("device  series  whole s  device s  ms a series  peak GiB")
    for count in sorted(counts):
        for device in devices:
            whole, on_device, peak, table = in_new_process(measure, count, device)
            results[device] = on_device, table[list(TOLERANCE)]
            each = 1000 * whole / count
            print(f"{device:6}{count:8}{whole:9.1f}{on_device:10.1f}{each:13.1f}{peak:10.2f}")
            checks = {
                "a series has no forecast": table["p_rise"].isna().any(),
                "too much memory": peak >= MOST_GIB,
                "slower than linear": each > SLACK * pace.setdefault(device, each),
            }
            faults += [f"{device}, {count}: {fault}" for fault, found in checks.items() if found]
        if "gpu" in results:
            (cpu_time, cpu), (gpu_time, gpu) = results["cpu"], results["gpu"]
            gaps = (cpu - gpu).abs().max()
            print(f"  GPU {cpu_time / gpu_time:.1f} times as fast; largest gaps {gaps.to_dict()}")
            if (gaps > pd.Series(TOLERANCE)).any():
                faults.append(f"{count}: the GPU and the CPU disagree")
    if devices == ["cpu"]:
        print("JAX has no GPU here, so its speed and its agreement with the CPU are not measured.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[51, 510, 3200])
    main(parser.parse_args().counts)
