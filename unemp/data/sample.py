"""The packaged sample: public US statistics as revised in October 2026."""

from importlib.resources import files

import pandas as pd

from unemp.data.table import Table


def read_sample() -> Table:
    with (files("unemp.data") / "sample.csv").open("rb") as file:
        table = pd.read_csv(file, index_col=0, parse_dates=True)
    monthly = table.astype(float).to_period("M").rename_axis(None)
    return Table(monthly, sources=("the packaged sample",), sample=True)
