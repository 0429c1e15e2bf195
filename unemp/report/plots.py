"""What the report's charts have in common, on the brief's canvas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from unemp.brief.views import canvas
from unemp.brief.views.canvas import BLUE, INK, MUTED, RED, TEXT_SIZE
from unemp.brief.views.images import Image
from unemp.evaluation.alerts import Spell
from unemp.models.paths import Paths

# Lines differ in dash as well as in colour.
SOLID: dict[str, Any] = {"color": BLUE, "linewidth": 1.7}
DASHED: dict[str, Any] = {"color": RED, "linewidth": 1.5, "linestyle": (0, (3, 1.5))}
DOTTED: dict[str, Any] = {"color": INK, "linewidth": 1.5, "linestyle": (0, (1, 1.2))}
DATA: dict[str, Any] = {"color": INK, "linewidth": 1.0}
GUIDE: dict[str, Any] = {"color": MUTED, "linewidth": 0.7}
FAN_PAST_MONTHS = 180


def over_time() -> Axes:
    """Years across, percent up."""
    return _with_ticks(canvas.new_axes(bottom=0.21), "{:.0f}", "{:g}%")


def labelled(across: str, x: str = "{:g}", y: str | None = "{:g}") -> Axes:
    """`x` and `y` format the ticks. A density needs none for `y`."""
    axes = canvas.new_axes(bottom=0.29)
    axes.set_xlabel(across, color=MUTED, fontsize=TEXT_SIZE, labelpad=2)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    _with_ticks(axes, x, y or "")
    if y is None:
        axes.set_yticks([])
        axes.set_position((0.06, 0.29, 0.88, 0.68))
    return axes


def _with_ticks(axes: Axes, x: str, y: str) -> Axes:
    axes.xaxis.set_major_formatter(lambda value, _: _tick(x, value))
    axes.yaxis.set_major_formatter(lambda value, _: _tick(y, value))
    _, bottom, _, height = axes.get_position().bounds
    axes.set_position((0.145, bottom, 0.805, height))  # room for a sign, and for the last tick
    return axes


def _tick(form: str, value: float) -> str:
    return form.format(round(value, 9) + 0.0).replace("-", "\N{MINUS SIGN}")


def years(months: pd.Index) -> np.ndarray:
    return np.asarray(1970 + (months.astype("int64").to_numpy() + 0.5) / 12)


def draw_rate(axes: Axes, rate: "pd.Series[float]") -> None:
    axes.plot(years(rate.index), rate.to_numpy(), label="Data", zorder=3, **DATA)


def shade(axes: Axes, recessions: Sequence[Spell]) -> None:
    for index, spell in enumerate(recessions):
        first, last = years(pd.PeriodIndex(spell))
        label = "" if index else "Recession"
        axes.axvspan(first, last, color=canvas.SHADE, linewidth=0, zorder=0.6, label=label)


def band(axes: Axes, x: np.ndarray, draws: np.ndarray, style: dict[str, Any], label: str) -> None:
    """The median of each column, inside its 90% interval."""
    low, middle, high = np.quantile(draws, [0.05, 0.5, 0.95], axis=0)
    axes.fill_between(x, low, high, color=style["color"], alpha=0.17, linewidth=0)
    axes.plot(x, middle, label=label, **style)


def fans(rate: "pd.Series[float]", shaded: Paths, outlined: Paths, labels: Sequence[str]) -> Axes:
    """Two 90% bands from the end of the data: one as an area, the other as its edges."""
    axes = over_time()
    draw_rate(axes, rate.iloc[-FAN_PAST_MONTHS:])
    when, (low, middle, high) = fan_lines(shaded)
    axes.fill_between(when, low, high, color=canvas.PALE_BLUE, linewidth=0, label=labels[0])
    axes.plot(when, middle, **SOLID)
    when, (low, _, high) = fan_lines(outlined)
    axes.plot(when, low, label=labels[1], **DASHED)
    axes.plot(when, high, **DASHED)
    axes.margins(x=0)
    return axes


def fan_lines(paths: Paths) -> tuple[np.ndarray, np.ndarray]:
    """The years, and the 5%, 50% and 95% lines, from the origin on."""
    lines = np.quantile(np.sort(paths.future.T, axis=1), [0.05, 0.5, 0.95], axis=1)
    when = years(paths.months.insert(0, paths.origin))
    return when, np.insert(lines, 0, paths.history[-1], axis=1)


def density(
    axes: Axes, values: np.ndarray, within: Sequence[float], style: dict[str, Any], label: str
) -> None:
    """A frequency polygon. What lies outside `within` still counts towards the total."""
    counts, edges = np.histogram(values, 40, (within[0], within[1]))
    heights = counts / (values.size * np.diff(edges))
    axes.plot((edges[1:] + edges[:-1]) / 2, heights, label=label, **style)
    axes.set_xlim(within[0], within[1])


def finish(axes: Axes) -> Image:
    if not len(axes.get_yticks()):
        axes.set_ylim(bottom=0)
    axes.figure.legend(
        loc="lower center",
        ncols=4,
        frameon=False,
        fontsize=TEXT_SIZE,
        labelcolor=MUTED,
        handlelength=1.5,
        handletextpad=0.4,
        columnspacing=0.9,
        borderaxespad=0,
    )
    return canvas.to_image(axes)
