"""The lessons' charts and tree diagrams, in one style. No meaning rests on colour alone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, cycle
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogFormatter, MaxNLocator
from numpy.typing import ArrayLike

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
from cardlab.twentyfour.expressions import SCHOOL_SIGNS, Expression, Tree, as_text, evaluate

LINES = [(BLUE, "o-"), (ORANGE, "s--"), (GREEN, "^-."), (PINK, "D:"), (SKY, "v-")]
Marks = Mapping[str, float] | None


def bar_chart(bars: Mapping[Any, Any], x: str, y: str, alt: str, marks: Marks = None) -> Picture:
    """A bar for each key. `x` and `y` label the axes, and each mark is a named level line."""
    figure, ax = _chart()
    kind_of(bars, Mapping, "The bars", "a dict from labels to heights")
    labels = [" ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in bars]
    drawn = ax.bar(labels, numbers([*bars.values()], "The heights"), color=BLUE, width=0.7)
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
    across, log = numbers(xs, "xs"), one_of(log, "log", ("", "x", "y", "xy", "yx"))
    kind_of(lines, Mapping, "The lines", "a dict from names to lists of numbers")
    for (name, ys), (colour, style) in zip(lines.items(), cycle(LINES)):
        dots: dict[str, Any] = {"markersize": 5, "markevery": 1 + len(across) // 50}
        ax.plot(across, numbers(ys, "Each line"), style, color=colour, label=name, **dots)
    ax.set(xscale="log" if "x" in log else "linear", yscale="log" if "y" in log else "linear")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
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
    figure, ax = _chart()
    numbers(values, "The values")
    data = np.asarray(values)
    low, high = data.min(), data.max()
    if data.dtype.kind in "iu":  # bins that hold equally many whole numbers
        width = 1 + (high - low) // 45
        edges = np.arange(low - 0.5, high + width, width)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        edges = np.linspace(low, high, 36)
    if tail is not None:  # move the bins a little, so that the shading starts between two bars
        start = float(numbers(tail, "The tail", 0)) - (0.5 if data.dtype.kind in "iu" else 0)
        width = edges[1] - edges[0]
        edges = np.append(edges, edges[-1] + width) - (edges[0] - start) % width
    ax.hist(data, edges.tolist(), color=SKY, edgecolor="white", linewidth=0.5)
    if tail is not None:
        name = f"at least {tail:.3g}: {(data >= tail).mean():.1%}"
        ax.hist(data[data >= tail], edges.tolist(), fc=ORANGE, ec="white", hatch="//", label=name)
    grid = np.linspace(*ax.get_xlim(), 300)
    for name, density in kind_of(curves or {}, Mapping, "The curves", "a dict").items():
        kind_of(density, Callable, "Each curve", "a function")
        ax.plot(grid, density(grid) * data.size * (edges[1] - edges[0]), color=INK, label=name)
    _mark(ax.axvline, marks)
    label(ax, x, "how many")
    return picture(figure, alt)


def small_charts(series: Sequence[ArrayLike], x: str, y: str, alt: str) -> Picture:
    """Numbered line charts on one scale, three to a row."""
    down = ceil(len(series) / 3)
    figure = new_figure(660, 40 + 170 * down, layout="constrained")
    grid = figure.subplots(down, 3, sharex=True, sharey=True, squeeze=False)
    for number, (ax, ys) in enumerate(zip(grid.flat, series, strict=False), 1):
        ax.plot(np.arange(np.size(ys)) + 1, numbers(ys, "Each series"), "o-", color=BLUE, ms=4)
        ax.set_title(str(number), fontsize=14, weight="bold")
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    figure.supxlabel(x, fontsize=12)
    figure.supylabel(y, fontsize=12)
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
    marks = kind_of(marks or {}, Mapping, "The marks", "a dict from names to numbers")
    styles = cycle([(ORANGE, "--"), (INK, ":"), (GREEN, "-.")])
    for (name, level), (colour, dashes) in zip(marks.items(), styles, strict=False):
        level = float(numbers(level, "Each mark", 0))
        draw_line(level, color=colour, linestyle=dashes, linewidth=2, label=name)


def show_trees(*trees: Tree | Expression) -> Picture:
    """Trees side by side. Beside each operation stands the value that it makes."""
    roots = [tree.tree if isinstance(tree, Expression) else tree for tree in trees]
    if not roots:
        raise ValueError("show_trees needs at least one tree, such as (6, '*', 4).")
    alt = f"Drawn as a tree: {'; '.join(map(as_text, roots))}."  # as_text refuses what is no tree
    levels = max(map(_depth, roots))
    figure = new_figure(min(740, 340 * len(roots)), 90 + 58 * levels, layout="constrained")
    for i, root in enumerate(roots):
        ax, columns = figure.add_subplot(1, len(roots), i + 1), count()
        _draw(ax, root, 0, columns)
        ax.set(xlim=(-0.6, next(columns) - 0.4), ylim=(-levels - 0.4, 0.5))
        ax.set_title(Expression(root).pretty(), fontsize=13)
        ax.set_axis_off()
    return picture(figure, alt)


def _draw(ax: Axes, tree: Tree, y: int, columns: Iterator[int]) -> float:
    """Leaves take the columns in turn, and an operation sits midway above its two parts."""
    if isinstance(tree, int):
        x, text = float(next(columns)), str(tree)
        box, colour = {"boxstyle": "round,pad=0.4", "fc": "white", "ec": INK}, INK
    else:
        left, right = (_draw(ax, part, y - 1, columns) for part in (tree[0], tree[2]))
        x, text = (left + right) / 2, SCHOOL_SIGNS[tree[1]]
        box, colour = {"boxstyle": "circle,pad=0.25", "fc": BLUE, "ec": BLUE}, "white"
        ax.plot([left, x, right], [y - 1, y, y - 1], color=INK, linewidth=1.2)
        ax.annotate(_value(tree), (x, y), (16, 4), textcoords="offset points", color=BLUE)
    ax.text(x, y, text, color=colour, fontsize=14, ha="center", va="center", bbox=box)
    return x


def _depth(tree: Tree) -> int:
    return 0 if isinstance(tree, int) else 1 + max(_depth(tree[0]), _depth(tree[2]))


def _value(tree: Tree) -> str:
    try:
        return f"= {evaluate(tree)}"
    except ZeroDivisionError:
        return "has no value"
