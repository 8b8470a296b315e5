"""Pictures of bias: heat maps of observed against expected counts."""

import reprlib
import textwrap
from collections.abc import Iterable, Mapping
from math import ceil, inf
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, TwoSlopeNorm
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from cardlab.arguments import kind_of, numbers
from cardlab.pictures.picture import Picture, new_figure, picture

SCALE = "observed ÷ expected"
# The blue half stops short of navy, on which a thin line of dark red could not be seen.
COLOURS = ListedColormap(colormaps["RdBu_r"](np.interp(range(255), [0, 127, 254], [0.18, 0.5, 1])))
SIZES = {1: (430, 340), 2: (680, 300), 3: (740, 265)}  # of a row with so many heat maps


def heat_maps(tables: Mapping[str, ArrayLike], alt: str = "", span: float = 0.5) -> Picture:
    """Tables [card, position] of counts or probabilities, on a scale from 1 - span to 1 + span."""
    kind_of(tables, Mapping, "The tables", "a dict, such as {'title': counts}")
    if not tables:
        raise ValueError("heat_maps needs at least one table, as in {'title': counts}.")
    span = float(numbers(span, "The span", 0))
    if not 0 < span < inf:
        raise ValueError(f"The span must be above 0, not {span:g}.")

    across = 2 if len(tables) == 4 else min(len(tables), 3)
    down = ceil(len(tables) / across)
    width, height = SIZES[across]
    figure = new_figure(width, height * down, layout="constrained")
    for i, (title, table) in enumerate(tables.items()):
        ax = figure.add_subplot(down, across, i + 1)
        counts = numbers(table, "Each table", 2)
        image = heat_map(ax, counts / counts.mean(), span)
        lines = [textwrap.fill(line, 40 if across == 1 else 24) for line in str(title).split("\n")]
        ax.set_title("\n".join(lines), fontsize=11, parse_math=False)
        ax.set(xlabel="position", ylabel="" if i % across else "card")
    figure.colorbar(image, ax=figure.axes, label=SCALE, extend="both", shrink=0.9 / down**0.5)
    titles = ", ".join(map(str, tables))
    return picture(figure, alt or f"Heat maps of card against position: {titles}.")


def heat_map(ax: Axes, ratios: Any, span: float) -> AxesImage:
    """Draw observed ÷ expected: red above 1, white at 1 and blue below."""
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    scale = TwoSlopeNorm(1, max(0, 1 - span), 1 + span)
    ax.set_facecolor("gray")  # shows where there is nothing to count
    return ax.imshow(ratios, cmap=COLOURS, norm=scale, interpolation="nearest")


def show_report(report: Any, tests: Iterable[str] | None = None) -> Picture:
    """A panel for each test of an audit that failed, or for those named.

    If none failed, it draws the first test beside a fair shuffle's, which is just as uneven.
    """
    if not hasattr(report, "picture"):
        raise ValueError(f"The report must be the result of an audit, not {reprlib.repr(report)}.")
    drawn: Picture = report.picture(tests)
    return drawn
