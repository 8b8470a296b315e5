"""The lessons' charts, in one style. No meaning rests on colour alone."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, MaxNLocator
from numpy.typing import ArrayLike, NDArray

from cardlab.arguments import kind_of, numbers, one_of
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
PLAIN_NUMBERS = "{x:,.10g}"  # 10,000 and not 1e4
Marks = Mapping[str, float] | None


def bar_chart(bars: Mapping[Any, Any], x: str, y: str, alt: str, marks: Marks = None) -> Picture:
    """A bar for each key. `x` and `y` label the axes, and each mark is a named level line."""
    figure, ax = new_chart()
    kind_of(bars, Mapping, "The bars", "a dict from labels to heights")
    labels = [" ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in bars]
    heights = numbers([*bars.values()], "The heights")
    drawn = ax.bar(labels, heights, color=BLUE, width=0.7)
    _mark(ax.axhline, marks)
    if len(labels) > 20:
        ax.xaxis.set_major_locator(MaxNLocator(12, integer=True))
    else:
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}  # hides a line behind it
        texts = ax.bar_label(drawn, fmt=_bar_height, padding=2, bbox=backing)
        room = 0.07 * ax.get_ylim()[1]  # the height of a number
        for text, height in zip(texts, heights, strict=True):
            if height > room and any(0 < level - height < room for level in (marks or {}).values()):
                # On a line, the number would seem to be the line's, so it goes inside its bar.
                text.set(va="top", y=-4, color="white", bbox=None)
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
    figure, ax = new_chart()
    across = numbers(xs, "xs")
    one_of(log, "log", ("", "x", "y", "xy", "yx"))
    kind_of(lines, Mapping, "The lines", "a dict from names to lists of numbers")
    for (name, ys), (colour, style) in zip(lines.items(), cycle(LINES)):
        dots: dict[str, Any] = {"markersize": 5, "markevery": 1 + len(across) // 50}
        ax.plot(across, numbers(ys, "Each line"), style, color=colour, label=name, **dots)
    ax.set(xscale="log" if "x" in log else "linear", yscale="log" if "y" in log else "linear")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_formatter(PLAIN_NUMBERS)
        axis.set_minor_formatter(LogFormatter())
    _mark(ax.axhline, marks)
    label(ax, x, y)
    return picture(figure, alt)


def histogram(
    values: ArrayLike,
    x: str,
    alt: str,
    marks: Marks = None,
    curves: Mapping[str, Callable[[Any], Any]] | None = None,
    tail: float | None = None,
) -> Picture:
    """How often each value came up, with named upright marks and named density curves.

    Values from `tail` upwards are shaded, which shows a p-value.
    """
    figure, ax = new_chart()
    numbers(values, "The values")
    data = np.asarray(values)
    edges = _bin_edges(data, tail)
    if np.issubdtype(data.dtype, np.integer):
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    ax.hist(data, edges, color=SKY, edgecolor="white", linewidth=0.5)
    if tail is not None:
        name = f"at least {tail:.3g}: {(data >= tail).mean():.1%}"
        ax.hist(data[data >= tail], edges, fc=BLUE, ec="white", hatch="//", label=name)
    grid = np.linspace(*ax.get_xlim(), 300)
    for name, density in kind_of(curves or {}, Mapping, "The curves", "a dict").items():
        kind_of(density, Callable, "Each curve", "a function")
        ax.plot(grid, density(grid) * data.size * (edges[1] - edges[0]), color=INK, label=name)
    _mark(ax.axvline, marks)
    label(ax, x, "how many times")
    return picture(figure, alt)


def _bin_edges(data: NDArray[Any], tail: float | None) -> list[float]:
    """Where a histogram's bars begin and end. The shaded tail starts between two of them."""
    is_whole = np.issubdtype(data.dtype, np.integer)
    low = float(data.min())
    high = float(data.max())
    if is_whole:  # every bar must hold equally many whole numbers
        width = 1 + (high - low) // 45
        edges = np.arange(low - 0.5, high + width, width)
    else:
        edges = np.histogram_bin_edges(data, bins=35)
        width = edges[1] - edges[0]
    if tail is not None:
        start = float(numbers(tail, "The tail", 0))
        if is_whole:
            start -= 0.5
        shift = (edges[0] - start) % width
        edges = np.append(edges, edges[-1] + width) - shift
    return [float(edge) for edge in edges]


def interval_chart(intervals: ArrayLike, truth: float, x: str, alt: str) -> Picture:
    """A level line for each pair (low, high). Those that miss the true value are picked out."""
    figure, ax = new_chart()
    ends = numbers(intervals, "The intervals", 2)
    if ends.shape[1] != 2:
        raise ValueError(f"Each interval must be a pair (low, high), not {ends.shape[1]} numbers.")
    truth = float(numbers(truth, "The true value", 0))
    low, high = ends.T
    rows = np.arange(len(ends)) + 1
    hit = (low <= truth) & (truth <= high)
    missed = ~hit
    ax.hlines(rows[hit], low[hit], high[hit], SKY, lw=2, label=f"contain it: {hit.sum()}")
    ax.hlines(rows[missed], low[missed], high[missed], ORANGE, lw=4, label=f"miss: {missed.sum()}")
    ax.axvline(truth, color=INK, linestyle=":", linewidth=2, label="the true value")
    label(ax, x, "experiment")
    return picture(figure, alt)


def label(ax: Axes, x: str, y: str) -> None:
    """Name the axes, and put the key above them, where it hides nothing."""
    ax.set_xlabel(x, fontsize=11)
    ax.set_ylabel(y, fontsize=11)
    ax.spines[["top", "right"]].set_visible(False)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False, handlelength=3)


def new_chart() -> tuple[Figure, Axes]:
    """Empty axes, of the size that all the charts share."""
    figure = new_figure(660, 330, layout="constrained")
    return figure, figure.add_subplot()


def _bar_height(height: float) -> str:
    """Two decimal places, or more if that would show a small number as 0."""
    if abs(height) < 0.1:
        return np.format_float_positional(height, precision=2, fractional=False, trim="-")
    return f"{round(height, 2):,.10g}"


def _mark(draw_line: Callable[..., Any], marks: Marks) -> None:
    marks = kind_of(marks or {}, Mapping, "The marks", "a dict from names to numbers")
    styles = cycle([(ORANGE, "--"), (INK, ":"), (GREEN, "-.")])
    for (name, level), (colour, dashes) in zip(marks.items(), styles, strict=False):
        level = float(numbers(level, "Each mark", 0))
        draw_line(level, color=colour, linestyle=dashes, linewidth=2, label=name)
