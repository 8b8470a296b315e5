"""The lessons' everyday charts, in one style. No meaning rests on colour alone."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import ArrayLike

from cardlab.pictures.picture import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PINK,
    SKY,
    Picture,
    new_figure,
    picture,
)

LINES = [(BLUE, "o-"), (ORANGE, "s--"), (GREEN, "^-."), (PINK, "D:"), (SKY, "v-")]
Marks = Mapping[str, float] | None


def bar_chart(bars: Mapping[Any, Any], x: str, y: str, alt: str, marks: Marks = None) -> Picture:
    """A bar for each key. `x` and `y` label the axes, and each mark is a named level line."""
    figure, ax = _chart()
    labels = [" ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in bars]
    drawn = ax.bar(labels, [float(height) for height in bars.values()], color=BLUE, width=0.7)
    if len(labels) > 20:
        ax.xaxis.set_major_locator(MaxNLocator(12, integer=True))
    else:
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}  # hides a line behind it
        ax.bar_label(drawn, fmt=lambda height: f"{round(height, 2):,.10g}", padding=2, bbox=backing)
    _mark(ax.axhline, marks)
    label(ax, x, y)
    return picture(figure, alt)


def line_chart(
    xs: Sequence[float],
    lines: Mapping[str, ArrayLike],
    x: str,
    y: str,
    alt: str,
    marks: Marks = None,
    log: str = "",
) -> Picture:
    """A line for each key. `log` names the axes that have a logarithmic scale: "x", "y" or "xy"."""
    figure, ax = _chart()
    for (name, ys), (colour, style) in zip(lines.items(), cycle(LINES)):
        ax.plot(xs, ys, style, color=colour, label=name, markersize=5, markevery=1 + len(xs) // 50)
    ax.set(xscale="log" if "x" in log else "linear", yscale="log" if "y" in log else "linear")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    _mark(ax.axhline, marks)
    label(ax, x, y)
    return picture(figure, alt)


def histogram(
    values: ArrayLike,
    x: str,
    alt: str,
    marks: Marks = None,
    curves: Mapping[str, Callable[[Any], Any]] | None = None,
) -> Picture:
    """How often each value came up, with named upright marks and named density curves."""
    figure, ax = _chart()
    data = np.asarray(values)
    low, high = data.min(), data.max()
    if data.dtype.kind in "iu":  # bins that hold equally many whole numbers
        width = 1 + (high - low) // 45
        edges = np.arange(low - 0.5, high + width, width)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        edges = np.linspace(low, high, 36)
    ax.hist(data, edges.tolist(), color=SKY, edgecolor="white", linewidth=0.5)
    grid = np.linspace(*ax.get_xlim(), 300)
    for name, density in (curves or {}).items():
        ax.plot(grid, density(grid) * data.size * (edges[1] - edges[0]), color=INK, label=name)
    _mark(ax.axvline, marks)
    label(ax, x, "how many")
    return picture(figure, alt)


def label(ax: Axes, x: str, y: str) -> None:
    """Name the axes, and put the key above them, where it hides nothing."""
    ax.set_xlabel(x, fontsize=11)
    ax.set_ylabel(y, fontsize=11)
    ax.spines[["top", "right"]].set_visible(False)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False, handlelength=3)


def _chart() -> tuple[Figure, Axes]:
    figure = new_figure(660, 330, layout="constrained")
    return figure, figure.add_subplot()


def _mark(draw_line: Callable[..., Any], marks: Marks) -> None:
    styles = cycle([(ORANGE, "--"), (INK, ":"), (GREEN, "-.")])
    for (name, level), (colour, dashes) in zip((marks or {}).items(), styles, strict=False):
        draw_line(float(level), color=colour, linestyle=dashes, linewidth=2, label=name)
