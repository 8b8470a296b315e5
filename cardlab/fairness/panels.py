"""A panel for each statistical test, which draws what it counted beside what was expected."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from scipy import stats

from cardlab.arguments import kind_of, one_of
from cardlab.fairness import deal_tests, order_tests, player_tests
from cardlab.fairness.report import Report
from cardlab.fairness.testing import TableTest, Test, fair_counterparts
from cardlab.messages import printable
from cardlab.pictures.bias import SCALE, heat_map
from cardlab.pictures.charts import label
from cardlab.pictures.picture import BLUE, INK, ORANGE, SKY, Picture, new_figure, picture


def position(ax: Axes, test: order_tests.Position) -> None:
    counts, expected = test.table()
    _ratios(ax, counts / expected, "position after the shuffle", "card")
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
    counts, expected = test.table()
    ratios = counts / np.where(expected, expected, np.nan)  # no card can follow itself
    _ratios(ax, ratios, "the card that follows", "card")
    _name_ticks(ax.xaxis, test.sample.labels)
    _name_ticks(ax.yaxis, test.sample.labels)


def rising(ax: Axes, test: order_tests.Rising) -> None:
    counts, what = test.extreme_side()
    _histogram(ax, counts, test.orders * test.probabilities(), what, f"{test.sample.unit}s")


def fixed_points(ax: Axes, test: order_tests.FixedPoints) -> None:
    expected = test.runs * test.probabilities()
    _histogram(
        ax, test.counts, expected, "cards in their starting positions", f"{test.sample.unit}s"
    )


def parity(ax: Axes, test: order_tests.Parity) -> None:
    expected = [test.runs / 2] * 2
    _bars(ax, ["even", "odd"], test.counts, expected, "parity", f"{test.sample.unit}s")


def repeats(ax: Axes, test: order_tests.Repeats) -> None:
    what = [f"identical {test.sample.unit}s"]
    _bars(ax, what, test.counts[:1], [test.expected()], "", "pairs")
    ax.set_xlim(-1.5, 1.5)
    ax.set_ylim(0, max(1, ax.get_ylim()[1]))  # or an expected 1e-12 would fill the panel


def steps(ax: Axes, test: order_tests.Steps) -> None:
    unit = test.sample.unit
    ratios = test.counts * test.cards / (test.runs - 1)
    _ratios(ax, ratios, f"position in the next {unit}", f"position in one {unit}")


def seats(ax: Axes, test: deal_tests.Seats) -> None:
    sample = test.sample
    means, _ = sample.one_deal(sample.copies)
    ratios = (test.counts / (test.runs * means))[:, : len(sample.seats)]
    furthest = _short(sample.labels[test.extreme().row])
    span = max(0.5, abs(ratios - 1).max())  # with few deals, random variation alone is large
    _ratios(ax, ratios.T, f"{sample.thing} (most extreme: {furthest})", "", span)
    ax.set_aspect("auto")
    _name_ticks(ax.xaxis, sample.labels)
    _name_ticks(ax.yaxis, sample.seats)


def pairs(ax: Axes, test: deal_tests.Pairs) -> None:
    values = np.flatnonzero(test.counts)
    scale = 100 / test.most
    ax.bar(scale * values, test.counts[values], width=0.8 * scale, color=SKY)
    ax.axvline(scale * test.statistic(), color=BLUE, label="average")
    ax.axvline(scale * test.mean, color=INK, linestyle=":", label="expected")
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    ax.xaxis.set_major_formatter("{x:g}%")
    label(ax, f"how often two cards from one hand\n{test.alike}", f"{test.sample.unit}s")


def counts_of_a_hand(ax: Axes, test: player_tests.CountsTest) -> None:
    worst = test.extreme
    asked = _of_the_extreme_hand(test)
    seen = [question.seen for question in asked]
    expected = [question.mean for question in asked]
    across = _of_seat(f"most extreme: {_short(test.labels[worst.row])}", test)
    _bars(ax, range(len(asked)), seen, expected, across, "times it came")
    _name_ticks(ax.xaxis, [test.labels[question.row] for question in asked], most=14)


def _of_the_extreme_hand(test: player_tests.CountsTest) -> list[player_tests.Question]:
    asked = [question for question in test.questions if question.hand == test.extreme.hand]
    return sorted(asked, key=lambda question: question.row)


def strength(ax: Axes, test: player_tests.Strength) -> None:
    cards = test.runs * test.sample.sizes[test.extreme.hand]
    _on_curve(
        ax, test.extreme, 1 / cards, _of_seat(f"average value of a {test.sample.thing}", test)
    )


def overlap(ax: Axes, test: player_tests.Overlap) -> None:
    what = f"{test.sample.thing}s that came again in the next {test.sample.unit}"
    _on_curve(ax, test.extreme, 1, _of_seat(what, test))


def evenness(ax: Axes, test: player_tests.Evenness) -> None:
    gaps, variances = test.gaps()
    z_scores = (gaps / variances**0.5).ravel()
    middles = np.arange(-4, 5)
    counts = np.bincount(z_scores.round().clip(-4, 4).astype(int) + 4, minlength=len(middles))
    expected = len(z_scores) * (stats.norm.cdf(middles + 0.5) - stats.norm.cdf(middles - 0.5))
    _bars(ax, middles, counts, expected, "standard deviations from expected", "counts")


class Panel(NamedTuple):
    draw: Callable[[Axes, Any], None]
    caption: str  # for a page, which leaves out a panel that has none


_RING = "The ring marks the most extreme count."
_MAP = f"Red means more often than expected, and blue less often. {_RING}"
_BARS = "The bars show what came up, and the dots what is expected."
_PAIRS = (
    "Each bar counts the deals in which two cards from one hand matched that often. "
    "The solid line is their average, and the dotted line is the expected average."
)
_CURVE = "The line is the result. Almost all fair results fall in the shaded area."
_RISING = "Each deck is split into sequences of cards that are"
_EVENNESS = (
    "The counts are grouped by how far they are from the expected count. Fair counts spread out "
    "roughly as the dots do. Counts that are too even gather in the middle bar."
)
PANELS = {
    "position": Panel(position, f"Each square is one card in one position. {_MAP}"),
    "drift": Panel(drift, "Each dot is one card. The trend should be nearly level."),
    "neighbours": Panel(neighbours, f"Each square is one card followed by another. {_MAP}"),
    "rising": Panel(rising, f"{_RISING} still in order. {_BARS}"),
    "rising_steps": Panel(rising, f"{_RISING} in the same order as in the deck before it. {_BARS}"),
    "fixed_points": Panel(fixed_points, _BARS),
    "parity": Panel(parity, _BARS),
    "repeats": Panel(repeats, ""),  # its one bar says no more than the finding does
    "steps": Panel(steps, f"Each square is a move from one position to another. {_MAP}"),
    "seats": Panel(seats, f"Each stripe is one {{thing}}. {_MAP}"),
    "suits": Panel(pairs, _PAIRS),
    "ranks": Panel(pairs, _PAIRS),
    "copies": Panel(pairs, _PAIRS),
    "rank_counts": Panel(counts_of_a_hand, f"{_BARS} {_RING}"),
    "poker_hands": Panel(counts_of_a_hand, f"{_BARS} {_RING}"),
    "strength": Panel(strength, _CURVE),
    "overlap": Panel(overlap, _CURVE),
    "evenness": Panel(evenness, _EVENNESS),
}


def draw_report(report: Report, tests: Iterable[str] | None) -> Picture:
    """The panels of the tests named, or of those that failed, or else one beside a fair one."""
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
        PANELS[key].draw(ax, result.test)
        _set_title(ax, f"{key}: {'failed' if result.failed else 'passed'}")
    if not keys:
        key, result = next(iter(report.tests.items()))
        ax, fair_ax = figure.subplots(1, 2)
        draw_beside_fair(ax, result.test, fair_ax, fair_counterparts({key: result.test})[key])
        _set_title(ax, f"{key}: passed")
        _set_title(fair_ax, f"a fair {report.noun},\nwith the same number of {report.unit}s")
    findings = [f"{key}: {report.tests[key].finding}" for key in keys if key in report.failed]
    return picture(figure, printable(" ".join([f"{heading}.", *findings])))


def _set_title(ax: Axes, title: str) -> None:
    ax.set_title(title, fontsize=11, pad=30 if ax.get_legend() else 6)


def draw_beside_fair(ax: Axes, test: Test, fair_ax: Axes, fair_test: Test) -> None:
    """Draw a test's panel, and the same test's for a fair shuffle, on the same scale."""
    PANELS[test.key].draw(ax, test)
    PANELS[test.key].draw(fair_ax, fair_test)
    if isinstance(test, order_tests.Rising):  # of decks or inverses; a fair deck's inverse is fair
        fair_ax.set_xlabel(ax.get_xlabel())
    if ax.images:
        limits = [*ax.images[0].get_clim(), *fair_ax.images[0].get_clim()]
        for image in ax.images[0], fair_ax.images[0]:
            image.set_clim(min(limits), max(limits))
    else:
        across = [*ax.get_xlim(), *fair_ax.get_xlim()]
        up = [*ax.get_ylim(), *fair_ax.get_ylim()]
        for axes in ax, fair_ax:
            axes.set(xlim=(min(across), max(across)), ylim=(min(up), max(up)))


def ring_the_extreme(ax: Axes, test: Test) -> None:
    """Mark the count that the finding quotes, if it quotes one of many."""
    across: float
    up: float
    if isinstance(test, player_tests.CountsTest):
        across, up = _of_the_extreme_hand(test).index(test.extreme), test.extreme.seen
    elif isinstance(test, TableTest) and ax.images:
        cell = test.extreme()
        on_its_side = isinstance(test, deal_tests.Seats)
        across, up = (cell.row, cell.column) if on_its_side else (cell.column, cell.row)
    else:
        return
    ax.plot(across, up, "o", markersize=13, fillstyle="none", color=INK, clip_on=False)


def _of_seat(words: str, test: player_tests.PlayerTest) -> str:
    """An axis label, which names the most extreme hand if there are several."""
    seats = test.sample.seats
    return words if len(seats) == 1 else f"{words}\n({_short(seats[test.extreme.hand])})"


def _short(name: str) -> str:
    """A user's word for an axis, where matplotlib would take $...$ for a formula."""
    name = printable(name)
    if len(name) > 14:
        name = name[:13] + "…"
    return name.replace("$", r"\$")


def _on_curve(ax: Axes, question: player_tests.Question, scale: float, x: str) -> None:
    """The normal curve of a fair total, and a line at the total that was seen."""
    mean = scale * question.mean
    deviation = scale * question.variance**0.5
    values = mean + deviation * np.linspace(-4, 4, 81)
    ax.fill_between(values, stats.norm.pdf(values, mean, deviation), color=SKY, label="if fair")
    ax.axvline(scale * question.seen, color=ORANGE, linewidth=2.5, label="observed")
    ax.set(yticks=[], ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(5))
    ax.xaxis.set_major_formatter("{x:,.10g}")
    label(ax, x, "how likely")


def _ratios(ax: Axes, ratios: Any, x: str, y: str, span: float = 0.5) -> None:
    """A heat map of observed ÷ expected, with its colour bar."""
    image = heat_map(ax, ratios, span)
    ax.figure.colorbar(image, ax=ax, label=SCALE, extend="both")
    ax.set(xlabel=x, ylabel=y)


def _name_ticks(axis: Any, names: Sequence[str], most: int = 10) -> None:
    """Mark an axis with the names that the report uses, and not with the cards' numbers."""
    step = 13 if len(names) in (52, 54) else 1 + (len(names) - 1) // most
    # The jokers lie side by side, too close for a mark each.
    labels = ["jokers" if step > 1 and "joker" in name else name for name in names[::step]]
    labels = [_short(name).replace(" joker", "\njoker") for name in labels]
    axis.set_ticks(range(0, len(names), step), labels)
    crowded = sum(map(len, labels)) > 28 or (len(labels) > 10 and "jokers" in labels)
    if axis.axis_name == "x" and crowded:
        axis.set_tick_params(labelrotation=90)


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
