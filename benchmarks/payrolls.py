"""The payroll nowcast's speed, and what each group of features adds.

    uv run python -m benchmarks.payrolls speed
    uv run python -m benchmarks.payrolls provider
    uv run python -m benchmarks.payrolls groups WEEKLY_CLAIMS_FILE NOAA_FILE

`speed` times a nowcast, and the 99-month backtest of every model beside a plain loop of one
100-tree fit a month, whose features are ready made. `provider` reads ten million generated rows.
"""

import resource
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

from unemp.evaluation.payrolls import backtest_payrolls, score
from unemp.job.collect import collect
from unemp.payrolls.extras import read_extras
from unemp.payrolls.nowcast import nowcast
from unemp.settings import load_settings

FIRST, LAST = pd.Period("2012-01"), pd.Period("2020-03")
# 100 months of 25,000 generated employers, four rows each; 100 of them are replaced each month.
GENERATE = """
import duckdb, sys
duckdb.sql('SET enable_progress_bar = false')
duckdb.sql('''
    SELECT (DATE '2012-01-01' + to_months(month::INT))::DATE AS month,
        'generated-' || (place + 100 * month) AS employer,
        5 + hash(place + 100 * month) % 200 + hash(place, month, job) % 3 AS head_count,
        'size ' || hash(place + 100 * month) % 5 AS size,
        'sector ' || hash(place + 100 * month) % 11 AS sector,
        'tenure ' || job % 2 AS tenure, 'job ' || job // 2 AS job_type
    FROM range(100) AS a(month), range(25000) AS b(place), range(4) AS c(job)
''').write_csv(sys.argv[1])
"""


def load(*sources):
    return collect(load_settings(source=["sample", *sources], series="PAYEMS"), rate=False)


def plain_loop(history):
    """The paper's second approach, on lags and claims."""
    changes = history.monthly["PAYNSA"].diff()
    claims = np.log(history.monthly["ICSA"]).diff()
    columns = [changes.shift(k) for k in (1, 2, 3, 12)] + [claims, claims.shift()]
    months = pd.get_dummies(changes.index.month).set_axis(changes.index)
    features = pd.concat([*columns, months], axis=1).dropna()
    table, target = features.to_numpy(float), changes[features.index].to_numpy()
    for month in pd.period_range(FIRST, LAST):
        row = features.index.get_loc(month)
        ExtraTreesRegressor(100, random_state=0).fit(table[:row], target[:row]).predict(
            table[[row]]
        )


def speed():
    history = load()
    print(f"nowcast     {timeit(lambda: nowcast(history), number=1):6.2f} s")
    own = timeit(lambda: backtest_payrolls(history, "PAYNSA", FIRST, LAST), number=1)
    plain = timeit(lambda: plain_loop(history), number=1)
    print(f"backtest    {own:6.2f} s\nplain loop  {plain:6.2f} s, {plain / own:.1f} times as long")


def provider():
    with TemporaryDirectory() as folder:
        file = Path(folder) / "generated.csv"
        subprocess.run([sys.executable, "-c", GENERATE, file], check=True)
        seconds = timeit(lambda: read_extras(file), number=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts in KiB
    print(f"ten million rows: {seconds:.1f} s, {peak:.2f} GiB at the peak")


def groups(claims, noaa):
    monthly, weekly = load(), load(claims)
    weather = read_extras(weather=[noaa])
    hindsight = replace(weather, events=weather.events.assign(published=weather.events["begin"]))
    cases = {
        "past payrolls alone": (monthly, [], None),
        "sectors": (monthly, ["sectors"], None),
        "monthly claims": (monthly, ["claims"], None),
        "weekly claims": (weekly, ["claims"], None),
        "weather as published": (monthly, ["weather"], weather),
        "weather known at once": (monthly, ["weather"], hindsight),
        "sectors and weekly claims": (weekly, ["sectors", "claims"], None),
    }
    for name, (history, chosen, extras) in cases.items():
        period = pd.Period("2000-01"), pd.Period("2019-12")
        table = backtest_payrolls(
            history, "PAYEMS", *period, extras=extras, groups=chosen, models=["headline", "mean_12"]
        )
        print(f"{name:28}", *(f"{model} {own.mae:.1f}" for model, own in score(table).items()))


if __name__ == "__main__":
    {"speed": speed, "provider": provider, "groups": groups}[sys.argv[1]](*sys.argv[2:])
