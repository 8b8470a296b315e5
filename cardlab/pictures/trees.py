"""An expression, drawn as a tree."""

from collections.abc import Iterator
from itertools import count

from matplotlib.axes import Axes

from cardlab.pictures.picture import BLUE, INK, Picture, new_figure, picture
from cardlab.twentyfour.expressions import SCHOOL_SIGNS, Expression, Tree, as_text, evaluate

LEAF = {"boxstyle": "round,pad=0.4", "fc": "white", "ec": INK}
OPERATION = {"boxstyle": "circle,pad=0.25", "fc": BLUE, "ec": BLUE}


def show_trees(*trees: Tree | Expression) -> Picture:
    """Trees side by side. Beside each operation stands the value that it makes."""
    roots = [tree.tree if isinstance(tree, Expression) else tree for tree in trees]
    if not roots:
        raise ValueError("show_trees needs at least one tree, such as (6, '*', 4).")
    alt = f"Drawn as a tree: {'; '.join(map(as_text, roots))}."  # as_text refuses what is no tree
    levels = max(map(_depth, roots))
    figure = new_figure(min(740, 340 * len(roots)), 90 + 58 * levels, layout="constrained")
    for i, root in enumerate(roots):
        ax = figure.add_subplot(1, len(roots), i + 1)
        columns = count()
        _draw(ax, root, 0, columns)
        ax.set(xlim=(-0.6, next(columns) - 0.4), ylim=(-levels - 0.4, 0.5))
        ax.set_title(Expression(root).pretty(), fontsize=13)
        ax.set_axis_off()
    return picture(figure, alt)


def _draw(ax: Axes, tree: Tree, y: int, columns: Iterator[int]) -> float:
    """Leaves take the columns in turn, and an operation sits midway above its two parts."""
    if isinstance(tree, int):
        column = next(columns)
        ax.text(column, y, str(tree), color=INK, size=14, ha="center", va="center", bbox=LEAF)
        return column
    left, op, right = tree
    left_x = _draw(ax, left, y - 1, columns)
    right_x = _draw(ax, right, y - 1, columns)
    x = (left_x + right_x) / 2
    ax.plot([left_x, x, right_x], [y - 1, y, y - 1], color=INK, linewidth=1.2)
    ax.annotate(_value(tree), (x, y), (16, 4), textcoords="offset points", color=BLUE)
    sign = SCHOOL_SIGNS[op]
    ax.text(x, y, sign, color="white", size=14, ha="center", va="center", bbox=OPERATION)
    return x


def _depth(tree: Tree) -> int:
    return 0 if isinstance(tree, int) else 1 + max(_depth(tree[0]), _depth(tree[2]))


def _value(tree: Tree) -> str:
    try:
        return f"= {evaluate(tree)}"
    except ZeroDivisionError:
        return "has no value"
