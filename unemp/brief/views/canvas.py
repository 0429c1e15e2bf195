"""The look that every chart shares. Sizes are set for a phone, where most are read."""

from io import BytesIO

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from unemp.brief.views.images import Image

INK, MUTED, GRID, SHADE = "#1b2430", "#535d6b", "#e3e6ea", "#d5d8dd"
BLUE, MID_BLUE, PALE_BLUE, RED = "#17508f", "#93b7e0", "#d6e4f5", "#a8321c"
TEXT_SIZE = 10.5  # points: 12 px where the chart is 343 px wide
INCHES, DPI = (4.0, 2.6), 240
SHOWN = (480, 312)


def new_axes(bottom: float = 0.11) -> Axes:
    """Fixed margins: measuring the labels to fit them would double the cost of a chart."""
    figure = Figure(INCHES, DPI, facecolor="white")
    axes = figure.add_axes((0.13, bottom, 0.815, 0.97 - bottom))
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(MUTED)
    axes.tick_params(labelsize=TEXT_SIZE, colors=MUTED, length=3, left=False, pad=2)
    axes.grid(axis="y", color=GRID, linewidth=0.7)
    axes.set_axisbelow(True)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:.0f}")
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter("{x:g}%")
    return axes


def to_image(axes: Axes) -> Image:
    """An opaque PNG, since a mail client may put any colour behind it."""
    assert isinstance(axes.figure, Figure)
    buffer = BytesIO()
    FigureCanvasAgg(axes.figure).print_png(  # type: ignore[no-untyped-call]
        buffer, metadata={"Software": None}, pil_kwargs={"compress_level": 3}
    )
    return Image(buffer.getvalue(), "png", *SHOWN)
