"""An expression drawn as a tree."""

from collections.abc import Iterator
from itertools import count

from matplotlib.axes import Axes

from cardlab.pictures.picture import BLUE, INK, Picture, new_figure, picture
from cardlab.twentyfour.expressions import SCHOOL_SIGNS, Expression, Tree, as_text, evaluate


def show_trees(*trees: Tree | Expression) -> Picture:
    """Trees side by side. Beside each operation stands the value that it makes."""
    roots = [tree.tree if isinstance(tree, Expression) else tree for tree in trees]
    if not roots:
        raise ValueError("show_trees needs at least one tree, such as (6, '*', 4).")
    levels = max(map(_depth, roots))
    figure = new_figure(min(740, 340 * len(roots)), 90 + 58 * levels, layout="constrained")
    for i, root in enumerate(roots):
        ax, columns = figure.add_subplot(1, len(roots), i + 1), count()
        _draw(ax, root, 0, columns)
        ax.set(xlim=(-0.6, next(columns) - 0.4), ylim=(-levels - 0.4, 0.5))
        ax.set_title(Expression(root).pretty(), fontsize=13)
        ax.set_axis_off()
    return picture(figure, f"Drawn as a tree: {'; '.join(map(as_text, roots))}.")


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
