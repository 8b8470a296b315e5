"""When are two answers the same?

Flatten each into sums and products. Strike out of each sum the largest group of terms that adds
to 0, and out of each product the largest group of factors that multiplies to 1, always leaving
something. Two answers are the same when what remains is the same apart from order.
"""

from functools import lru_cache
from itertools import combinations, islice
from typing import TypeAlias

from cardlab.twentyfour.expressions import (
    Expression,
    Tree,
    evaluate,
    lean_left,
    needs_brackets,
    unpack,
)
from cardlab.twentyfour.solver import Hand, Ratio, all_trees, ratio, trees_of

# A value, whether it is a sum "+", a product "*" or a card "", and its parts in sorted order.
Form: TypeAlias = "tuple[Ratio, str, tuple[Part, ...]]"
# A part has the sign 1 if it is added or multiplied, and -1 if it is subtracted or divided by.
Part: TypeAlias = "tuple[int, Form]"
KIND = {"+": "+", "-": "+", "*": "*", "/": "*"}
NOTHING = {"+": (0, 1), "*": (1, 1)}
MOST_COMPARED = 2000


def solutions(hand: Hand, target: int = 24) -> list[Expression]:
    """One expression for each really different way to make the target, simplest first.

    >>> solutions([1, 1, 5, 5])
    [5 * 5 * 1 - 1, (5 + 1) * (5 - 1)]
    """
    first: dict[Form, Tree] = {}
    for tree in sorted(filter(plainly_grouped, all_trees(hand, target)), key=clutter):
        first.setdefault(essence(tree), tree)
    return [Expression(lean_left(tree)) for tree in first.values()]


def simplest(hand: Hand, target: int = 24) -> tuple[Expression | None, bool]:
    """The first of the `solutions`, and whether that is certain.

    Six numbers can have millions of trees, and so only the first few are compared.
    """
    found = list(islice(trees_of(hand, target), MOST_COMPARED))
    best = min(found, key=lambda tree: (not plainly_grouped(tree), clutter(tree)), default=None)
    return None if best is None else Expression(lean_left(best)), len(found) < MOST_COMPARED


def plainly_grouped(tree: Tree) -> bool:
    """Does the last chain run from left to right, with its minuses or divisions at the end?

    Every tree has a regrouping of that kind, so the others need not be looked at.
    """
    if isinstance(tree, int):
        return True
    left, op, right = tree
    if not isinstance(right, int) and KIND[right[1]] == KIND[op]:
        return False
    return isinstance(left, int) or (left[1], op) not in (("-", "+"), ("/", "*"))


def same_solution(first: Tree, second: Tree) -> bool:
    """Do two trees differ only in order, in grouping, or in parts that cancel?

    >>> same_solution(((2, "-", 5), "*", (1, "-", 9)), ((9, "-", 1), "*", (5, "-", 2)))
    True
    """
    return essence(turned_round(first)) == essence(turned_round(second))


def turned_round(tree: Tree) -> Tree:
    """The same tree with its subtractions turned round, so that no part is negative."""
    if isinstance(tree, int):
        return tree
    left, op, right = unpack(tree)
    x, y = turned_round(left), turned_round(right)
    if op in "*/":
        return x, op, y
    a, b = evaluate(left), evaluate(right) * (1 if op == "+" else -1)
    if a * b >= 0:
        return x, "+", y
    return (x, "-", y) if abs(a) >= abs(b) else (y, "-", x)


def essence(tree: Tree) -> Form:
    """What remains of a tree after flattening it and striking out what cancels."""
    return strike(flatten(tree))


@lru_cache(maxsize=8192)
def flatten(tree: Tree) -> Form:
    """A tree as sums of products of sums, whatever the order and the grouping."""
    if isinstance(tree, int):
        return (tree, 1), "", ()
    left, op, right = tree
    kind = KIND[op]
    parts = (1, flatten(left)), (1 if op == kind else -1, flatten(right))
    return total(kind, parts), kind, spread(kind, parts)


@lru_cache(maxsize=8192)
def strike(form: Form) -> Form:
    """Strike out what cancels, from the inside outwards."""
    value, kind, parts = form
    if not parts:
        return form
    parts = spread(kind, tuple((sign, strike(part)) for sign, part in parts))
    for size in range(len(parts) - 1, 0, -1):
        for group in combinations(parts, size):  # signs of -1 come first, so 1/1 keeps its top
            if total(kind, group) == NOTHING[kind]:
                kept = list(parts)
                for part in group:
                    kept.remove(part)
                alone = len(kept) == 1 and kept[0][0] == 1
                return kept[0][1] if alone else (value, kind, tuple(kept))
    return value, kind, parts


def spread(kind: str, parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """Open up the sums inside a sum, or the products inside a product, and sort."""
    opened: list[Part] = []
    for sign, form in parts:
        opened += [(sign * s, f) for s, f in form[2]] if form[1] == kind else [(sign, form)]
    return tuple(sorted(opened))


def total(kind: str, parts: tuple[Part, ...]) -> Ratio:
    """What the parts add up to, or multiply to."""
    top, bottom = NOTHING[kind]
    for sign, ((p, q), _, _) in parts:
        if kind == "+":
            top, bottom = top * q + sign * p * bottom, bottom * q
        else:
            top, bottom = (top * p, bottom * q) if sign == 1 else (top * q, bottom * p)
    return ratio(top, bottom)


@lru_cache(maxsize=8192)
def clutter(tree: Tree) -> int:
    """How fussy a tree is to read: fractions count most, then divisions, brackets and minuses."""
    if isinstance(tree, int):
        return 0
    left, op, right = tree
    is_fraction = flatten(tree)[0][1] != 1
    brackets = [needs_brackets(left, op, on_right=False), needs_brackets(right, op, on_right=True)]
    own = (100 if is_fraction else 0) + 2 * brackets.count(True) + {"/": 3, "-": 1}.get(op, 0)
    return own + clutter(left) + clutter(right)
