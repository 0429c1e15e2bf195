"""Files and folders as sources."""

from pathlib import Path

import pandas as pd

from unemp.data.table import Table
from unemp.errors import DataError


def read_path(path: Path, series: str | None = None) -> Table:
    try:
        table = pd.read_csv(path, index_col=0, parse_dates=True, na_values=".").astype(float)
    except (OSError, ValueError) as error:
        raise DataError(f"{path} cannot be read: {error}.") from None
    if (table.index[1] - table.index[0]).days == 7:
        return Table(weekly=table, sources=(path.name,))
    return Table(table.to_period("M"), sources=(path.name,))
