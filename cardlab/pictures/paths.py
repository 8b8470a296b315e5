"""The paths of a shuffle of three cards, drawn as a tree."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import permutations, product

from matplotlib.axes import Axes

from cardlab.pictures.picture import BLUE, INK, ORANGE, Picture, new_figure, picture

Draws = tuple[int, ...]
ORDERS = list(permutations(range(3)))
HEADINGS = ["start", "first swap", "second swap", "third swap"]
STEP = 2  # from one draw to the next. The columns of the orders are 1 apart
FIRST_COLUMN = 3 * STEP + 1.5
BOX = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": "none"}


def show_paths(follow: Callable[[Draws], Sequence[int]], marked: Sequence[int] = ()) -> Picture:
    """The 27 paths of three draws from 0 to 2, and a count of the orders in which they end.

    `follow(draws)` gives the deck after those draws. The `marked` path has a thick line.
    """
    figure = new_figure(720, 540)
    ax = figure.add_axes((0, 0, 1, 1), xlim=(-0.6, FIRST_COLUMN + 5.6), ylim=(28.4, -2.8))
    ax.set_axis_off()
    for depth, heading in enumerate(HEADINGS):
        ax.text(depth * STEP, -1.2, heading, ha="center", va="center", color=INK)
        for draws in product(range(3), repeat=depth):
            is_marked = bool(marked) and draws == tuple(marked[:depth])
            _draw_branch(ax, draws, follow(draws), is_marked)

    ends = [tuple(follow(path)) for path in product(range(3), repeat=3)]
    _draw_tally(ax, ends)
    counts = ", ".join(str(ends.count(order)) for order in ORDERS)
    alt = f"A tree that branches into 3, 9 and 27 paths. The six orders get {counts} of them."
    return picture(figure, alt)


def _place(draws: Draws) -> tuple[float, float]:
    """Each whole path has a row, from 0 to 26. A part of one is level with its middle branch."""
    first, second, third = (*draws, 1, 1, 1)[:3]
    return len(draws) * STEP, 9 * first + 3 * second + third


def _draw_branch(ax: Axes, draws: Draws, deck: Sequence[int], is_marked: bool) -> None:
    """The deck after these draws, and the line that leads to it."""
    x, y = _place(draws)
    weight = "bold" if is_marked else "normal"
    ax.text(x, y, _spaced(deck), ha="center", va="center", color=INK, weight=weight, bbox=BOX)
    if draws:
        from_x, from_y = _place(draws[:-1])
        colour, width = (ORANGE, 3) if is_marked else ("gray", 1)
        ax.plot([from_x + 0.4, x - 0.4], [from_y, y], color=colour, linewidth=width)
        if len(draws) < 3:  # the last branches are too close together for labels
            middle = (from_x + x) / 2, (from_y + y) / 2
            ax.text(*middle, f"j={draws[-1]}", ha="center", va="center", color=BLUE, bbox=BOX)


def _draw_tally(ax: Axes, ends: list[Draws]) -> None:
    """A column for each order, with a dot in the row of each path that ends in it."""
    ax.text(FIRST_COLUMN + 2.5, -2.3, "the order in which it ends", ha="center", color=INK)
    ax.text(FIRST_COLUMN - 0.6, 27.6, "paths:", ha="right", va="center", color=INK, size=12)
    counts = Counter(ends)
    for column, order in enumerate(ORDERS):
        x = FIRST_COLUMN + column
        ax.fill_betweenx([-0.6, 26.6], x - 0.4, x + 0.4, color=BLUE, alpha=0.1, linewidth=0)
        ax.text(x, -1.2, _spaced(order), ha="center", va="center", color=INK)
        ax.text(x, 27.6, str(counts[order]), ha="center", va="center", color=INK, size=14)
    for row, order in enumerate(ends):
        x = FIRST_COLUMN + ORDERS.index(order)
        ax.plot([3 * STEP + 0.45, x], [row, row], ":", color="gray", linewidth=0.6)
        ax.plot(x, row, "o", color=BLUE)


def _spaced(deck: Sequence[int]) -> str:
    return " ".join(map(str, deck))
