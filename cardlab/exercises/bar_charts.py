"""What a reader's function draws, read from matplotlib's own objects, however it was drawn."""

from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.patches import StepPatch
from numpy.typing import ArrayLike

from cardlab.exercises.attempt import Attempt, Wrong


@dataclass(frozen=True)
class Chart:
    """The heights of its bars, from left to right, and what else a reader would see in it.

    >>> print(Chart([3, -3, 0.5]))
    3 bars, with heights 3, -3, 0.5
    """

    heights: list[float]
    xlabel: str = ""
    ylabel: str = ""
    besides: str = "empty axes"

    def __str__(self) -> str:
        heights = ", ".join(f"{round(height, 2):g}" for height in self.heights)
        if not self.heights:
            return f"{self.besides}, and no bars"
        if len(self.heights) == 1:
            return f"1 bar, with height {heights}"
        return f"{len(self.heights)} bars, with heights {heights}"

    def shows(self, heights: ArrayLike, any_order: bool = False) -> bool:
        """A bar of height 0 cannot be seen, so it may be left out. Nor can rounding be seen."""
        drawn = [height for height in self.heights if abs(height) > 0.05]
        wanted = [height for height in np.ravel(heights) if abs(height) > 0.05]
        if any_order:
            drawn.sort()
            wanted.sort()
        return len(drawn) == len(wanted) and np.allclose(drawn, wanted, atol=0.05)


def charts_drawn_by(attempt: Attempt, *args: Any) -> list[Chart]:
    """Call the attempt, and read each pair of axes in every figure that it makes."""
    figures: list[Figure] = []
    make_figure = Figure.__init__

    def make_and_note(figure: Figure, *args: Any, **options: Any) -> None:
        make_figure(figure, *args, **options)
        figures.append(figure)

    def show(*args: Any, **options: Any) -> None:
        plt.close("all")  # as in a notebook, where whatever follows goes into a new figure

    plt.close("all")
    # patch.dict puts pyplot back as it was, even after plt.xlabel = "order".
    with patch.object(Figure, "__init__", make_and_note), patch.dict(vars(plt), show=show):
        attempt(*args)
        for name in "xlabel", "ylabel", "title":
            if not callable(getattr(plt, name)):
                raise Wrong(
                    f"{attempt.last} replaced the function plt.{name}, by using =.",
                    f'Call it, as in plt.{name}("some text"). Restart the kernel to get it back.',
                )
    plt.close("all")
    return [_read(figure, ax) for figure in figures for ax in figure.axes]


def _read(figure: Figure, ax: Axes) -> Chart:
    tallest: dict[float, float] = {}  # a bar may be drawn over another, to give it a colour
    for place, height in _bars(ax) or _upright_lines(ax):
        place = round(place, 6)
        tallest[place] = max(tallest.get(place, 0), height, key=abs)
    heights = [float(tallest[place]) for place in sorted(tallest)]

    besides = "empty axes"
    if ax.lines:
        besides = "a line"
    elif any(isinstance(collection, PathCollection) for collection in ax.collections):
        besides = "dots"
    elif ax.has_data():
        besides = "another kind of chart"
    xlabel = ax.get_xlabel() or figure.get_supxlabel()
    ylabel = ax.get_ylabel() or figure.get_supylabel()
    return Chart(heights, xlabel.strip(), ylabel.strip(), besides)


def _bars(ax: Axes) -> list[tuple[float, float]]:
    """The place and the height of each bar that bar, barh, hist or stairs has drawn."""
    bars = []
    for container in ax.containers:
        if isinstance(container, BarContainer):
            for bar in container:
                x, y = bar.get_center()
                is_upright = container.orientation == "vertical"
                bars.append((x, bar.get_height()) if is_upright else (y, bar.get_width()))
    for shape in ax.patches:
        if isinstance(shape, StepPatch):
            heights, edges, _ = shape.get_data()
            bars += zip(edges, heights, strict=False)
    return bars


def _upright_lines(ax: Axes) -> list[tuple[float, float]]:
    """The lines of vlines and stem, which are narrow bars."""
    lines = [c.get_segments() for c in ax.collections if isinstance(c, LineCollection)]
    ends = [(segment[0], segment[-1]) for segments in lines for segment in segments]
    return [(start[0], end[1] - start[1]) for start, end in ends if start[0] == end[0]]
