"""A stand-in for FRED, its API and ALFRED."""

from datetime import date

import pandas as pd

from tests.servers.web import StandIn


class Fred(StandIn):
    """Serves tables, and vintages as they stood on `day`. Every attribute may be set at any time.

        with Fred(sample.monthly) as fred:
            fred.fail(504, times=2)  # see StandIn for the faults
            unemp("run", UNEMP_FRED_URL=fred.url)

    `monthly` has a PeriodIndex and `weekly` a DatetimeIndex. `vintages` has the columns
    series, realtime_start, date and value, with ISO dates as text; its series win over the
    tables'. Any other id gets a 404. `url` also serves as UNEMP_ALFRED_URL and UNEMP_FRED_API_URL.
    """

    def __init__(self, monthly=None, weekly=None, vintages=None, day=date.max):
        super().__init__()
        self.monthly, self.weekly, self.vintages, self.day = monthly, weekly, vintages, day
        self.date_header = "observation_date"
        self.missing = ""  # how a missing value is written; None leaves its row out
        self.release_dates = []
        self.page_size = 100_000

    def asked_for(self, name):
        return sum(query.get("id") == name for _, query in self.requests)

    def answer(self, path, query):
        name = query.get("id") or query.get("series_id")
        if path == "/graph/fredgraph.csv":
            return self._csv(name, self._column(name))
        if path == "/graph/alfredgraph.csv":
            day = query["vintage_date"]
            return self._csv(f"{name}_{day.replace('-', '')}", self._vintage(name, day))
        if "api_key" not in query:
            return self._error("Variable api_key is not set.")
        if path == "/fred/release/dates":
            releases = [{"release_id": 50, "date": str(day)} for day in self.release_dates]
            return self._page("release_dates", releases, query)
        rows = self._rows(name)
        if rows is None:
            return self._error("The series does not exist.")
        if path == "/fred/series/vintagedates":
            return self._page("vintage_dates", sorted(set(rows["realtime_start"])), query)
        return self._observations(rows, query)

    def _rows(self, name):
        if self.vintages is None:
            return None
        rows = self.vintages[self.vintages["series"] == name]
        return rows.sort_values("realtime_start") if len(rows) else None

    def _vintage(self, name, day):
        rows = self._rows(name)
        if rows is None:
            return None
        known = rows[rows["realtime_start"] <= str(day)].drop_duplicates("date", keep="last")
        return known.set_index("date")["value"].sort_index()

    def _column(self, name):
        if self._rows(name) is not None:
            return self._vintage(name, self.day)
        for table, form in ((self.weekly, "%Y-%m-%d"), (self.monthly, "%Y-%m-01")):
            if table is not None and name in table:
                return table[name].set_axis(table.index.strftime(form))
        return None

    def _csv(self, name, column):
        if column is None or column.isna().all():
            return 404, "<html>Page not found</html>"
        column = column.loc[column.first_valid_index() : column.last_valid_index()]
        if self.missing is None:
            column = column.dropna()
        return 200, column.rename(name).to_csv(
            index_label=self.date_header, na_rep=self.missing or "", lineterminator="\n"
        )

    def _observations(self, rows, query):
        first, last = query["realtime_start"], query["realtime_end"]
        if rows["realtime_start"][rows["realtime_start"].between(first, last)].nunique() > 2000:
            return self._error("This exceeds the maximum number of vintage dates allowed (2000).")
        replaced = pd.to_datetime(rows.groupby("date")["realtime_start"].shift(-1))
        ends = (replaced - pd.Timedelta(days=1)).dt.strftime("%Y-%m-%d").fillna("9999-12-31")
        observations = [
            {
                "realtime_start": max(start, first),
                "realtime_end": min(end, last),
                "date": day,
                "value": str(value),
            }
            for start, end, day, value in zip(
                rows["realtime_start"], ends, rows["date"], rows["value"], strict=True
            )
            if start <= last and end >= first and pd.notna(value)
        ]
        return self._page("observations", observations, query)

    def _page(self, field, items, query):
        offset, limit = int(query.get("offset", 0)), min(int(query["limit"]), self.page_size)
        return 200, {"count": len(items), "offset": offset, field: items[offset : offset + limit]}

    def _error(self, message):
        return 400, {"error_code": 400, "error_message": f"Bad Request. {message}"}
