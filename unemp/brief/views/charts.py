"""The brief's four charts. Lines and marks are named on the chart, never by colour alone."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from unemp.brief.prose import formats as say
from unemp.brief.prose.track_record import marks, recent_odds
from unemp.brief.sections.figures import Spread
from unemp.brief.value import Brief
from unemp.brief.views import canvas
from unemp.brief.views.canvas import BLUE, INK, MUTED, RED, TEXT_SIZE
from unemp.brief.views.images import Image

FAN_PAST_MONTHS = 36
LEGEND_ROOM = 0.21  # of the chart's height
_MARKERS = {
    "In time": ("o", INK),
    "Late": ("s", MUTED),
    "Missed": ("X", RED),
    "False alarm": ("v", RED),
}


def fan(brief: Brief) -> Image:
    return _fan_chart(brief, brief.forecast, FAN_PAST_MONTHS)


def long_range(brief: Brief) -> Image:
    return _fan_chart(brief, brief.long_range.annual_fan, len(brief.past.rates))


def odds(brief: Brief) -> Image:
    axes = canvas.new_axes(bottom=LEGEND_ROOM)
    _plot_odds(axes, recent_odds(brief), width=1.6)
    at = brief.alert.thresholds
    axes.axhline(100 * at.watch_at, color=MUTED, linewidth=1, linestyle=":", label="Watch")
    axes.axhline(100 * at.warning_at, color=RED, linewidth=1, linestyle="--", label="Warning")
    if brief.odds.probability is not None:
        axes.plot(_year(brief.month), 100 * brief.odds.probability, "o", color=BLUE, clip_on=False)
    return _finish(axes, brief)


def record(brief: Brief) -> Image:
    scored = brief.track_record
    assert scored is not None
    axes = canvas.new_axes(bottom=LEGEND_ROOM + 0.07 * (len(marks(scored)) > 3))
    _plot_odds(axes, scored.probabilities, width=0.8)
    for name, months in marks(scored).items():
        marker, colour = _MARKERS[name]
        heights = [108] * len(months)
        axes.plot(_years(months), heights, marker, color=colour, markersize=5, label=name)
    axes.set_ylim(0, 114)
    return _finish(axes, brief)


CHARTS: dict[str, Callable[[Brief], Image]] = {
    "fan": fan,
    "long_range": long_range,
    "odds": odds,
    "record": record,
}


def _fan_chart(brief: Brief, spreads: Sequence[Spread], past_months: int) -> Image:
    axes = canvas.new_axes(bottom=LEGEND_ROOM)
    rates = np.array(brief.past.rates[-past_months:])
    then = _year(brief.month) + np.arange(1 - len(rates), 1) / 12
    ahead = _years([brief.month, *(spread.month for spread in spreads)])
    q05, q25, q50, q75, q95 = np.array(
        [[brief.rate] * 5, *((x.q05, x.q25, x.q50, x.q75, x.q95) for x in spreads)]
    ).T
    axes.fill_between(ahead, q05, q95, color=canvas.PALE_BLUE, linewidth=0)
    axes.fill_between(ahead, q25, q75, color=canvas.MID_BLUE, linewidth=0)
    axes.plot(then, rates, color=INK, linewidth=1.3, label="Rate")
    axes.plot(ahead, q50, color=BLUE, linewidth=1.6, linestyle=(0, (3, 1.2)), label="Forecast")
    axes.plot(then[-1], brief.rate, "o", color=INK, markersize=3.5)
    if assumed := len(brief.scenario):
        axes.plot(then[-assumed:], rates[-assumed:], "D", color=RED, markersize=4, label="Assumed")
    axes.set_xlim(then[0], ahead[-1])
    _fit_heights(axes, then, rates, q05.min(), q95.max())
    return _finish(axes, brief)


def _fit_heights(axes: Axes, then: np.ndarray, rates: np.ndarray, low: float, high: float) -> None:
    """A spike like 2020's would flatten all else, so it runs off the top and is labelled."""
    peak, usual = np.nanmax(rates), max(np.nanquantile(rates, 0.92), high)
    top = usual * 1.2 if peak > 1.4 * usual else max(peak, high) * 1.05
    bottom = max(min(np.nanmin(rates), low) - 0.1 * top, 0)
    axes.set_ylim(bottom, max(top, bottom + 1))
    if peak > axes.get_ylim()[1]:
        when = then[np.nanargmax(rates)]
        early = when < np.mean(axes.get_xlim())
        axes.annotate(
            f"Peak {say.rate(peak)}",
            (when, axes.get_ylim()[1]),
            (18 if early else -8, -2),
            textcoords="offset points",
            ha="left" if early else "right",
            va="top",
            color=MUTED,
            fontsize=TEXT_SIZE,
            bbox={"facecolor": "white", "linewidth": 0, "pad": 1},
        )


def _plot_odds(axes: Axes, by_month: Mapping[str, float], width: float) -> None:
    years = _years(list(by_month))
    axes.plot(years, 100 * np.array(list(by_month.values())), color=BLUE, linewidth=width)
    axes.set_xlim(years[0], years[-1] + 0.02 * (years[-1] - years[0]) + 1 / 24)
    axes.set_ylim(0, 102)
    axes.set_yticks([0, 25, 50, 75, 100])


def _finish(axes: Axes, brief: Brief) -> Image:
    first, last = axes.get_xlim()
    shown = [x for x in brief.past.recessions if _year(x[1]) >= first and _year(x[0]) <= last]
    for index, (start, end) in enumerate(shown):
        span, label = (_year(start) - 1 / 24, _year(end) + 1 / 24), "" if index else "Recession"
        axes.axvspan(*span, color=canvas.SHADE, linewidth=0, zorder=0.6, label=label)
    if entries := len(axes.get_legend_handles_labels()[0]):
        axes.figure.legend(
            loc="lower center",
            ncols=entries if entries <= 4 else 3,
            frameon=False,
            fontsize=TEXT_SIZE,
            labelcolor=MUTED,
            handlelength=1.3 if entries <= 3 else 0.7,
            handletextpad=0.4,
            columnspacing=1,
            labelspacing=0.2,
            borderaxespad=0,
        )
    return canvas.to_image(axes)


def _year(month: str) -> float:
    return int(month[:4]) + (int(month[5:]) - 0.5) / 12


def _years(months: Sequence[str]) -> np.ndarray:
    return np.array([_year(month) for month in months])
