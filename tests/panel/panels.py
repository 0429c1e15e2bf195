"""Generated panels."""

from datetime import date

import numpy as np
import pandas as pd

from tests.histories import generated_rate
from unemp.data.history import History
from unemp.panel.members import Members

MONTHS = pd.period_range("2000-01", "2019-12", freq="M")
TODAY = date(2020, 1, 25)


def table_of(names):
    columns = {
        name: generated_rate(len(MONTHS), 3 + number % 7, number).round(1)
        for number, name in enumerate(names)
    }
    return pd.DataFrame(columns, MONTHS)


def members_of(table):
    return Members(History(table.columns[0], table, TODAY, sources=("generated",)), tuple(table))


def saved(table, path):
    table.set_axis(table.index.to_timestamp()).to_csv(path, index_label="observation_date")
    return str(path)


def troubled():
    """Two sound series among all that can go wrong with one."""
    table = table_of(["sound", "gappy", "short", "ended", "huge", "seasonal", "also sound"])
    table.iloc[[30, 31, 32, -2], 1] = np.nan
    table.iloc[:-20, 2] = np.nan
    table.iloc[-14:, 3] = np.nan
    table.iloc[100, 4] = 140.0
    table["seasonal"] += (1.5 * np.cos(2 * np.pi * MONTHS.month / 12)).to_numpy().round(1)
    return table.assign(constant=4.0, empty=np.nan)
