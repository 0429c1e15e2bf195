"""A panel as one self-contained page."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from unemp.brief.prose import formats as say
from unemp.brief.prose.names import STATE_NAMES
from unemp.brief.sections.figures import whole_percent
from unemp.brief.views.templating import render
from unemp.data.history import History
from unemp.models.headline_inputs import MADE_FROM
from unemp.panel import views
from unemp.panel.batch import DRAWS
from unemp.panel.breadth import Breadth, breadth
from unemp.panel.outlook import Row

MAP = """
.. .. .. .. .. .. .. .. .. .. ME
AK .. .. .. .. WI .. .. .. VT NH
WA ID MT ND MN IL MI .. NY MA ..
OR NV WY SD IA IN OH PA NJ CT RI
CA UT CO NE MO KY WV VA MD DE ..
.. AZ NM KS AR TN NC SC DC .. ..
.. .. .. OK LA MS AL GA .. .. ..
HI .. .. TX .. .. .. .. FL .. ..
"""
SHADES_FROM = (10, 25, 50)  # percent
STALE_AFTER_MONTHS = 3  # state rates come out about three weeks after the national one
LEGEND = ("under 10%", "10 to 24%", "25 to 49%", "50% or more")


@dataclass(frozen=True, slots=True)
class Tile:
    code: str
    row: int
    column: int
    figure: str
    shade: int | None  # None without a current forecast
    marked: bool
    description: str


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    order: float | None  # what the table is sorted by
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    remark: str
    cells: tuple[Cell, ...]


def as_page(rows: Sequence[Row], data: History, templates: Path | None = None) -> str:
    spread = breadth(rows)
    states = bool(spread and spread.states)
    return render(
        "panel.html.j2",
        templates,
        title="State unemployment outlook" if states else "Unemployment outlook by series",
        headline=views.headline(spread) if spread else "The outlook of each series",
        kind="state" if states else "series",
        states=states,
        dateline=say.day(data.as_of.isoformat()),
        cautions=_cautions(data, spread),
        share=spread and say.share(spread.share),
        mean_chance=spread and say.chance(spread.mean_p_rise),
        tiles=_tiles(rows, spread.month) if spread and states else (),
        legend=LEGEND,
        lines=[_line(row, spread.month if spread else None) for row in views.by_risk(rows)],
        failed=[(_name(row), row.reason) for row in rows if row.reason],
        notes=[*data.notes, *(row.note for row in rows if row.note), *data.notices],
        sources=say.listed(data.sources or ["the data given"]),
        leading=any(data.has(name) for names in MADE_FROM.values() for name in names),
        draws=say.spelt(DRAWS),
    )


def _cautions(data: History, spread: Breadth | None) -> list[str]:
    found = ["This page uses the built-in sample, which is not updated."] if data.sample else []
    if spread and say.months_between(spread.month, data.as_of.isoformat()) > STALE_AFTER_MONTHS:
        found.append(f"The data are old: they end in {say.month(spread.month)}.")
    return found


def _name(row: Row) -> str:
    return STATE_NAMES.get(row.series, row.series)


def _line(row: Row, month: str | None) -> Line:
    band = f"{row.q05_12:.1f} to {row.q95_12:.1f}"
    above_low = "no value" if row.above_low is None else say.signed(row.above_low, 2)
    remarks = [f"from {say.short_month(str(row.month))}"] * (row.month != month)
    return Line(
        _name(row),
        ", ".join(remarks + ["seasonally adjusted here"] * bool(row.note)),
        (
            Cell(f"{row.rate:.1f}%", row.rate),
            Cell("▲ " * bool(row.deteriorating) + above_low, row.above_low),
            Cell(say.chance(row.p_rise or 0), row.p_rise),
            Cell(f"{row.mean_12:.1f}%", row.mean_12, band),
        ),
    )


def _tiles(rows: Sequence[Row], month: str) -> list[Tile]:
    current = {row.series: row for row in rows if row.month == month}
    return [
        _tile(code, row, column, current.get(f"{code}UR"))
        for row, codes in enumerate(MAP.strip().splitlines(), 1)
        for column, code in enumerate(codes.split(), 1)
        if code != ".."
    ]


def _tile(code: str, row: int, column: int, state: Row | None) -> Tile:
    name = STATE_NAMES[f"{code}UR"]
    if state is None or state.p_rise is None:
        return Tile(code, row, column, "n/a", None, False, f"{name}: no current forecast")
    percent, marked = whole_percent(state.p_rise), bool(state.deteriorating)
    figure = "<1" if percent < 1 else ">99" if percent > 99 else str(percent)
    description = f"{name}: {say.chance(state.p_rise)} chance of a rise{', deteriorating' * marked}"
    return Tile(code, row, column, figure, bisect_right(SHADES_FROM, percent), marked, description)
