"""A stand-in for BLS's API, with its limits."""

import pandas as pd

from tests.servers.web import StandIn
from unemp.data.catalogue import fred_id


class Bls(StandIn):
    """Serves `monthly` (a PeriodIndex, columns by FRED id) at `url`, for UNEMP_BLS_URL."""

    def __init__(self, monthly):
        super().__init__()
        self.monthly = monthly
        self.daily_limit = 25
        self.honours_keys = True

    def answer(self, path, query):
        if path != "/publicAPI/v2/timeseries/data/":
            return 404, "Not found"
        key = query.get("registrationkey")
        if len(self.requests) > self.daily_limit:
            message = f"The daily threshold for the user with registration key {key} is reached."
            return 200, {"status": "REQUEST_NOT_PROCESSED", "message": [message], "Results": {}}
        # Like BLS, it trims a query that asks for too much, and still calls that a success.
        most_series, most_years = (50, 20) if key and self.honours_keys else (25, 10)
        first = int(query["startyear"])
        last = min(int(query["endyear"]), first + most_years - 1)
        series = [
            {"seriesID": bls_id, "data": self._points(fred_id(bls_id), first, last)}
            for bls_id in query["seriesid"][:most_series]
        ]
        cut = f"Year range has been reduced to the system-allowed limit of {most_years} years."
        said = [cut] if last < int(query["endyear"]) else []
        return 200, {"status": "REQUEST_SUCCEEDED", "message": said, "Results": {"series": series}}

    def _points(self, name, first, last):
        if name not in self.monthly:
            return []
        column = self.monthly[name]
        column = column.loc[column.first_valid_index() : column.last_valid_index()]
        column = column[(column.index.year >= first) & (column.index.year <= last)]
        points = [
            {"year": str(year), "period": f"M{month:02}", "value": "-" if pd.isna(x) else str(x)}
            for year, month, x in zip(column.index.year, column.index.month, column, strict=True)
        ]
        annual = [{"year": str(first), "period": "M13", "value": "99.9"}] if points else []
        return annual + points[::-1]
