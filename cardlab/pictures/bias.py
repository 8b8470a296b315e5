"""Pictures of bias: heat maps, and what the tests of an audit saw."""

import textwrap
from collections.abc import Iterable, Mapping
from math import ceil, inf
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from cardlab.arguments import kind_of, numbers, one_of
from cardlab.pictures.picture import Picture, new_figure, picture

if TYPE_CHECKING:
    from cardlab.fairness import Report

SCALE = "observed ÷ expected"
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
    return ax.imshow(ratios, cmap="RdBu_r", norm=scale, interpolation="nearest")


def show_report(report: "Report", tests: Iterable[str] | None = None) -> Picture:
    """A panel for each test that failed, or for those named.

    If none failed, it draws the first test beside a fair shuffle's, which is just as uneven.
    """
    # These load scipy, which a picture of a card should not have to wait for.
    from cardlab.fairness import Report
    from cardlab.fairness.display import printable
    from cardlab.fairness.simulation import fair_counterparts
    from cardlab.pictures.panels import PANELS, draw_beside_fair

    kind_of(report, Report, "The report", "the result of an audit")
    if isinstance(tests, str):
        tests = [tests]
    asked = kind_of(tests or report.failed, Iterable, "tests")
    keys = [one_of(key, "A test", report.tests) for key in asked]

    across = 1 if len(keys) == 1 else 2
    down = max(1, ceil(len(keys) / across))
    figure = new_figure(460 if across == 1 else 740, 40 + 300 * down, layout="constrained")
    heading = printable(f"{report.name}: {report.verdict}")
    figure.suptitle(textwrap.fill(heading, 48), parse_math=False)
    for i, key in enumerate(keys):
        ax = figure.add_subplot(down, across, i + 1)
        result = report.tests[key]
        PANELS[key](ax, result.test)
        _set_title(ax, f"{key}: {'failed' if result.failed else 'passed'}")
    if not keys:
        key, result = next(iter(report.tests.items()))
        ax, fair_ax = figure.subplots(1, 2)
        draw_beside_fair(ax, result.test, fair_ax, fair_counterparts({key: result.test})[key])
        _set_title(ax, f"{key}: passed")
        _set_title(fair_ax, "a fair shuffle,\nwith the same number of runs")
    findings = [f"{key}: {report.tests[key].finding}" for key in keys if key in report.failed]
    return picture(figure, printable(" ".join([f"{heading}.", *findings])))


def _set_title(ax: Axes, title: str) -> None:
    ax.set_title(title, fontsize=11, pad=30 if ax.get_legend() else 6)
