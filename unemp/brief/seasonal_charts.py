"""The charts of `unemp seasonal`, on one sheet."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from unemp.brief.views.canvas import BLUE, GRID, INK, MID_BLUE, MUTED, RED
from unemp.seasonal.model import Decomposition

RECENT_MONTHS = 120
MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def save_charts(fit: Decomposition, path: Path) -> None:
    """The format follows the file's ending: .png, .svg or .pdf."""
    figure = Figure((11, 7.5), dpi=130, layout="constrained")
    figure.suptitle(f"{fit.observed.name}, with 90% bands", parse_math=False)
    panels = figure.subplots(2, 2).ravel()
    for draw, axes in zip((_adjusted, _level, _seasonal, _peaks), panels, strict=True):
        draw(axes, fit)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color=GRID)
        axes.set_axisbelow(True)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter("{x:.0f}")
    figure.savefig(path)


def _adjusted(axes: Axes, fit: Decomposition) -> None:
    axes.set_title("Adjusted series and forecast", loc="left")
    _line(axes, fit.observed.iloc[-RECENT_MONTHS:], "Observed", MUTED, ":")
    _line(axes, fit.adjusted.iloc[-RECENT_MONTHS:], "Adjusted", INK)
    _line(axes, fit.forecast["mean"], "Forecast, unadjusted", BLUE)
    _band(axes, fit.forecast["q05"], fit.forecast["q95"])
    axes.legend(frameon=False)


def _level(axes: Axes, fit: Decomposition) -> None:
    axes.set_title("Level", loc="left")
    # Through excluded months the level is a bridge, which the data there contradict.
    kept = fit.fitted | fit.observed.isna()
    smoothed = fit.smoothed.where(kept, axis=0)
    _line(axes, fit.filtered["level"].where(kept), "Filtered", RED, "--")
    _line(axes, smoothed["level"], "Smoothed", BLUE)
    _band(axes, smoothed["level_q05"], smoothed["level_q95"])
    axes.legend(frameon=False)


def _seasonal(axes: Axes, fit: Decomposition) -> None:
    axes.set_title("Seasonal effect", loc="left")
    recent = fit.smoothed.iloc[-RECENT_MONTHS:]
    _line(axes, recent["seasonal"], "Smoothed", BLUE)
    _band(axes, recent["seasonal_q05"], recent["seasonal_q95"])


def _peaks(axes: Axes, fit: Decomposition) -> None:
    axes.set_title("Peak month", loc="left")
    peaks = fit.peak_month
    axes.plot(list(peaks), list(peaks.values()), "o", color=BLUE, markersize=4)
    axes.set_yticks(range(1, 13), MONTH_NAMES)
    axes.set_ylim(0.5, 12.5)


def _years(values: "pd.Series[float]") -> list[float]:
    return [month.year + (month.month - 1) / 12 for month in values.index]


def _line(
    axes: Axes, values: "pd.Series[float]", label: str, colour: str, style: str = "-"
) -> None:
    axes.plot(_years(values), values, label=label, color=colour, linestyle=style, linewidth=1.1)


def _band(axes: Axes, low: "pd.Series[float]", high: "pd.Series[float]") -> None:
    axes.fill_between(_years(low), low, high, color=MID_BLUE, alpha=0.5, linewidth=0)
