"""Pictures of bias: heat maps, and what each test of an audit saw."""

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil, inf
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from cardlab.arguments import kind_of, numbers, one_of
from cardlab.fairness import Report
from cardlab.fairness import deal_tests as deals
from cardlab.fairness import order_tests as orders
from cardlab.pictures.charts import label
from cardlab.pictures.picture import BLUE, INK, SKY, Picture, new_figure, picture

SCALE = "times the fair share"


def heat_maps(tables: Mapping[str, ArrayLike], alt: str = "", span: float = 0.5) -> Picture:
    """Tables of [card, position] counts or chances, on one scale from 1 - span to 1 + span."""
    if not kind_of(tables, Mapping, "The tables", "a dict, such as {'title': counts}"):
        raise ValueError("heat_maps needs at least one table, as in {'title': counts}.")
    if not 0 < (span := float(numbers(span, "The span", 0))) < inf:
        raise ValueError(f"The span must be above 0, not {span:g}.")
    across = 2 if len(tables) == 4 else min(len(tables), 3)
    down = ceil(len(tables) / across)
    width, height = {1: (430, 340), 2: (680, 300), 3: (740, 265)}[across]
    figure = new_figure(width, height * down, layout="constrained")
    for i, (title, table) in enumerate(tables.items()):
        ax, counts = figure.add_subplot(down, across, i + 1), numbers(table, "Each table", 2)
        image = _heat_map(ax, counts / counts.mean(), span)
        lines = [textwrap.fill(line, 40 if across == 1 else 24) for line in str(title).split("\n")]
        ax.set_title("\n".join(lines), fontsize=11, parse_math=False)
        ax.set(xlabel="position", ylabel="" if i % across else "card")
    figure.colorbar(image, ax=figure.axes, label=SCALE, extend="both", shrink=0.9 / down**0.5)
    titles = ", ".join(map(str, tables))
    return picture(figure, alt or f"Heat maps of card against position: {titles}.")


def show_report(report: Report, tests: Iterable[str] | None = None) -> Picture:
    """A panel for each test that failed, or for the first test if none did, or for those named."""
    kind_of(report, Report, "The report", "the result of an audit")
    tests = [tests] if isinstance(tests, str) else tests or report.failed or list(report.tests)[:1]
    keys = [one_of(key, "A test", report.tests) for key in kind_of(tests, Iterable, "tests")]
    across = min(len(keys), 2)
    down = ceil(len(keys) / across)
    figure = new_figure(460 if across == 1 else 740, 40 + 300 * down, layout="constrained")
    figure.suptitle(textwrap.fill(f"{report.name}: {report.verdict}", 48), parse_math=False)
    for i, key in enumerate(keys):
        ax, result = figure.add_subplot(down, across, i + 1), report.tests[key]
        PANELS[key](ax, result.test)
        title = f"{key}: {'failed' if result.failed else 'passed'}"
        ax.set_title(title, fontsize=11, pad=30 if ax.get_legend() else 6)
    findings = [f"{key}: {report.tests[key].finding}" for key in keys if key in report.failed]
    return picture(figure, " ".join([f"{report.name}: {report.verdict}.", *findings]))


def position(ax: Axes, test: orders.Position) -> None:
    _shares(ax, test.counts * test.cards / test.runs, "position after the shuffle", "card")
    _name_ticks(ax.yaxis, test.sample.labels)


def drift(ax: Axes, test: orders.Drift) -> None:
    starts, ends = np.arange(test.cards), test.counts / test.runs
    ax.plot(starts, ends, "o", color=SKY, markersize=4)
    ax.plot(starts, np.polyval(np.polyfit(starts, ends, 1), starts), color=BLUE, label="trend")
    ax.axhline((test.cards - 1) / 2, color=INK, linestyle=":", label="by chance")
    label(ax, "position before the shuffle", "average position after it")


def neighbours(ax: Axes, test: orders.Neighbours) -> None:
    shares = test.counts[:-1, :-1] * test.cards / test.runs
    np.fill_diagonal(shares, np.nan)  # no card can follow itself
    _shares(ax, shares, "the card that follows", "card")
    _name_ticks(ax.xaxis, test.sample.labels)
    _name_ticks(ax.yaxis, test.sample.labels)


def rising(ax: Axes, test: orders.Rising) -> None:
    counts, what = test.odder_side()
    _against_law(ax, counts, test.runs * test.chances(), what, f"{test.sample.unit}s")


def fixed_points(ax: Axes, test: orders.FixedPoints) -> None:
    fair = test.runs * test.chances()
    _against_law(ax, test.counts, fair, "cards left in place", f"{test.sample.unit}s")


def parity(ax: Axes, test: orders.Parity) -> None:
    fair = [test.runs / 2] * 2
    _against_chance(ax, ["even", "odd"], test.counts, fair, "parity", f"{test.sample.unit}s")


def repeats(ax: Axes, test: orders.Repeats) -> None:
    what = [f"identical {test.sample.unit}s"]
    _against_chance(ax, what, test.counts[:1], [test.expected()], "", "pairs")
    ax.set_xlim(-1.5, 1.5)


def steps(ax: Axes, test: orders.Steps) -> None:
    shares, unit = test.counts * test.cards / (test.runs - 1), test.sample.unit
    _shares(ax, shares, f"position in the next {unit}", f"position in one {unit}")


def seats(ax: Axes, test: deals.Seats) -> None:
    shares = (test.counts / (test.runs * test.one_deal()[0]))[:, : len(test.sample.seats)]
    gaps = abs(shares - 1).max(axis=1)  # a few hands stray far by luck, so the scale must stretch
    furthest = test.sample.labels[gaps.argmax()].replace("$", r"\$")
    _shares(ax, shares.T, f"card (the furthest off is {furthest})", "", max(0.5, gaps.max()))
    ax.set_aspect("auto")
    _name_ticks(ax.xaxis, test.sample.labels)
    _name_ticks(ax.yaxis, test.sample.seats)


def pairs(ax: Axes, test: deals.Pairs) -> None:
    values = np.flatnonzero(test.counts)
    ax.bar(values, test.counts[values], color=SKY)
    ax.axvline(test.law()[0], color=BLUE, label="average")
    ax.axvline(test.mean, color=INK, linestyle=":", label="by chance")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(6, integer=True))
    label(ax, f"pairs of {test.alike} in a deal's hands", "deals")


PANELS: dict[str, Callable[[Axes, Any], None]] = {
    panel.__name__: panel
    for panel in (position, drift, neighbours, rising, fixed_points, parity, repeats, steps, seats)
} | dict.fromkeys(["suits", "ranks", "copies"], pairs)


def _heat_map(ax: Axes, shares: Any, span: float) -> AxesImage:
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    scale = TwoSlopeNorm(1, max(0, 1 - span), 1 + span)
    ax.set_facecolor("gray")  # shows where there is nothing to count; white means a fair share
    return ax.imshow(shares, cmap="RdBu_r", norm=scale, interpolation="nearest")


def _shares(ax: Axes, shares: Any, x: str, y: str, span: float = 0.5) -> None:
    ax.figure.colorbar(_heat_map(ax, shares, span), ax=ax, label=SCALE, extend="both")
    ax.set(xlabel=x, ylabel=y)


def _name_ticks(axis: Any, names: Sequence[str]) -> None:
    """Mark an axis with the names that the report uses, and not with the cards' numbers."""
    step = 13 if len(names) in (52, 54) else 1 + (len(names) - 1) // 10
    # The jokers lie side by side, too close for a mark each.
    labels = ["jokers" if step > 1 and "joker" in name else name for name in names[::step]]
    labels = [name.replace(" joker", "\njoker") for name in labels]
    axis.set_ticks(range(0, len(names), step), labels, parse_math=False)


def _against_law(ax: Axes, counts: Any, fair: Any, x: str, y: str) -> None:
    """How often each value came up, for the values that did or that should have."""
    values = np.flatnonzero((counts > 0) | (fair > fair.sum() / 1000))
    _against_chance(ax, values, counts[values], fair[values], x, y)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _against_chance(ax: Axes, places: Any, counts: Any, fair: Any, x: str, y: str) -> None:
    """Bars for what was counted, and dots for what a fair shuffle would give."""
    ax.bar(places, counts, color=SKY, label="seen")
    ax.plot(places, fair, "o", color=INK, markersize=4, label="by chance", clip_on=False)
    ax.yaxis.set_major_formatter("{x:,.10g}")
    label(ax, x, y)
