"""A panel for each statistical test, which draws what it counted beside what was expected."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from cardlab.fairness import deal_tests, order_tests
from cardlab.pictures.bias import SCALE, heat_map
from cardlab.pictures.charts import label
from cardlab.pictures.picture import BLUE, INK, SKY


def position(ax: Axes, test: order_tests.Position) -> None:
    _ratios(ax, test.counts * test.cards / test.runs, "position after the shuffle", "card")
    _name_ticks(ax.yaxis, test.sample.labels)


def drift(ax: Axes, test: order_tests.Drift) -> None:
    starts = np.arange(test.cards)
    ends = test.counts / test.runs
    trend = np.polyval(np.polyfit(starts, ends, 1), starts)
    ax.plot(starts, ends, "o", color=SKY, markersize=4)
    ax.plot(starts, trend, color=BLUE, label="trend")
    ax.axhline((test.cards - 1) / 2, color=INK, linestyle=":", label="expected")
    label(ax, "position before the shuffle", "average position after it")


def neighbours(ax: Axes, test: order_tests.Neighbours) -> None:
    ratios = test.counts[:-1, :-1] * test.cards / test.runs
    np.fill_diagonal(ratios, np.nan)  # no card can follow itself
    _ratios(ax, ratios, "the card that follows", "card")
    _name_ticks(ax.xaxis, test.sample.labels)
    _name_ticks(ax.yaxis, test.sample.labels)


def rising(ax: Axes, test: order_tests.Rising) -> None:
    counts, what = test.extreme_side()
    _histogram(ax, counts, test.runs * test.probabilities(), what, f"{test.sample.unit}s")


def fixed_points(ax: Axes, test: order_tests.FixedPoints) -> None:
    expected = test.runs * test.probabilities()
    _histogram(ax, test.counts, expected, "cards left in place", f"{test.sample.unit}s")


def parity(ax: Axes, test: order_tests.Parity) -> None:
    expected = [test.runs / 2] * 2
    _bars(ax, ["even", "odd"], test.counts, expected, "parity", f"{test.sample.unit}s")


def repeats(ax: Axes, test: order_tests.Repeats) -> None:
    what = [f"identical {test.sample.unit}s"]
    _bars(ax, what, test.counts[:1], [test.expected()], "", "pairs")
    ax.set_xlim(-1.5, 1.5)


def steps(ax: Axes, test: order_tests.Steps) -> None:
    unit = test.sample.unit
    ratios = test.counts * test.cards / (test.runs - 1)
    _ratios(ax, ratios, f"position in the next {unit}", f"position in one {unit}")


def seats(ax: Axes, test: deal_tests.Seats) -> None:
    sample = test.sample
    means, _ = sample.one_deal(sample.copies)
    ratios = (test.counts / (test.runs * means))[:, : len(sample.seats)]
    gaps = abs(ratios - 1).max(axis=1)
    furthest = sample.labels[gaps.argmax()]
    span = max(0.5, gaps.max())  # with few deals, random variation alone is large
    _ratios(ax, ratios.T, f"card (the furthest off is {furthest})", "", span)
    ax.xaxis.label.set_parse_math(False)
    ax.set_aspect("auto")
    _name_ticks(ax.xaxis, sample.labels)
    _name_ticks(ax.yaxis, sample.seats)


def pairs(ax: Axes, test: deal_tests.Pairs) -> None:
    values = np.flatnonzero(test.counts)
    ax.bar(values, test.counts[values], color=SKY)
    ax.axvline(test.statistic(), color=BLUE, label="average")
    ax.axvline(test.mean, color=INK, linestyle=":", label="expected")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(6, integer=True))
    label(ax, f"pairs of {test.alike} in a deal's hands", "deals")


PANELS: dict[str, Callable[[Axes, Any], None]] = {
    "position": position,
    "drift": drift,
    "neighbours": neighbours,
    "rising": rising,
    "fixed_points": fixed_points,
    "parity": parity,
    "repeats": repeats,
    "steps": steps,
    "seats": seats,
    "suits": pairs,
    "ranks": pairs,
    "copies": pairs,
}


def _ratios(ax: Axes, ratios: Any, x: str, y: str, span: float = 0.5) -> None:
    """A heat map of observed ÷ expected, with its colour bar."""
    image = heat_map(ax, ratios, span)
    ax.figure.colorbar(image, ax=ax, label=SCALE, extend="both")
    ax.set(xlabel=x, ylabel=y)


def _name_ticks(axis: Any, names: Sequence[str]) -> None:
    """Mark an axis with the names that the report uses, and not with the cards' numbers."""
    step = 13 if len(names) in (52, 54) else 1 + (len(names) - 1) // 10
    # The jokers lie side by side, too close for a mark each.
    labels = ["jokers" if step > 1 and "joker" in name else name for name in names[::step]]
    labels = [name.replace(" joker", "\njoker") for name in labels]
    axis.set_ticks(range(0, len(names), step), labels, parse_math=False)


def _histogram(ax: Axes, counts: Any, expected: Any, x: str, y: str) -> None:
    """How often each value came up, for the values that did or that should have."""
    values = np.flatnonzero((counts > 0) | (expected > expected.sum() / 1000))
    _bars(ax, values, counts[values], expected[values], x, y)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _bars(ax: Axes, places: Any, counts: Any, expected: Any, x: str, y: str) -> None:
    """Bars for what was counted, and dots for what a fair shuffle would give."""
    ax.bar(places, counts, color=SKY, label="observed")
    ax.plot(places, expected, "o", color=INK, markersize=4, label="expected", clip_on=False)
    ax.yaxis.set_major_formatter("{x:,.10g}")
    label(ax, x, y)
