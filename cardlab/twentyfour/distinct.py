"""When are two answers the same?

Flatten each into sums and products. Strike out of each sum the largest group of terms that adds
to 0, and out of each product the largest group of factors that multiplies to 1, always leaving
something. Two answers are the same when what remains is the same apart from order.
"""

from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple, TypeAlias

from cardlab.twentyfour.expressions import (
    Expression,
    Tree,
    evaluate,
    lean_left,
    needs_brackets,
    unpack,
)
from cardlab.twentyfour.solver import Hand, Ratio, all_trees, ratio, trees_of

KIND = {"+": "+", "-": "+", "*": "*", "/": "*"}
IDENTITY = {"+": (0, 1), "*": (1, 1)}  # what changes nothing: 0 in a sum, and 1 in a product
MOST_COMPARED = 2000


class Form(NamedTuple):
    """A sum (of the kind "+"), a product ("*") or a card (""), with its parts in sorted order."""

    value: Ratio
    kind: str
    parts: "tuple[Part, ...]"


# A part has the sign 1 if it is added or multiplied, and -1 if it is subtracted or divided by.
Part: TypeAlias = tuple[int, Form]


def solutions(hand: Hand, target: int = 24) -> list[Expression]:
    """One expression for each really different way to make the target, simplest first.

    >>> solutions([1, 1, 5, 5])
    [5 * 5 * 1 - 1, (5 + 1) * (5 - 1)]
    """
    candidates = [tree for tree in all_trees(hand, target) if plainly_grouped(tree)]
    first: dict[Form, Tree] = {}
    for tree in sorted(candidates, key=clutter):
        first.setdefault(essence(tree), tree)
    return [Expression(lean_left(tree)) for tree in first.values()]


def simplest(hand: Hand, target: int = 24) -> tuple[Expression | None, bool]:
    """The first of the `solutions`, and whether that is certain.

    Six numbers can have millions of trees, and so only the first few are compared.
    """
    found = list(islice(trees_of(hand, target), MOST_COMPARED))
    if not found:
        return None, True
    best = min(found, key=lambda tree: (not plainly_grouped(tree), clutter(tree)))
    saw_them_all = len(found) < MOST_COMPARED
    return Expression(lean_left(best)), saw_them_all


def plainly_grouped(tree: Tree) -> bool:
    """Does the last chain run from left to right, with its minuses or divisions at the end?

    Every tree has a regrouping of that kind, so the others need not be looked at.
    """
    if isinstance(tree, int):
        return True
    left, op, right = tree
    if not isinstance(right, int) and KIND[right[1]] == KIND[op]:
        return False
    if isinstance(left, int):
        return True
    return (left[1], op) not in [("-", "+"), ("/", "*")]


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
    x = turned_round(left)
    y = turned_round(right)
    if op in ("*", "/"):
        return x, op, y
    a = evaluate(left)
    b = evaluate(right) if op == "+" else -evaluate(right)
    if a * b >= 0:  # the two terms have the same sign, so their sizes add up
        return x, "+", y
    if abs(a) >= abs(b):
        return x, "-", y
    return y, "-", x


def essence(tree: Tree) -> Form:
    """What remains of a tree after flattening it and striking out what cancels."""
    return strike(flatten(tree))


@lru_cache(maxsize=8192)
def flatten(tree: Tree) -> Form:
    """A tree as sums of products of sums, whatever the order and the grouping."""
    if isinstance(tree, int):
        return Form((tree, 1), "", ())
    left, op, right = tree
    kind = KIND[op]
    right_sign = 1 if op == kind else -1
    parts = ((1, flatten(left)), (right_sign, flatten(right)))
    return Form(total(kind, parts), kind, spread(kind, parts))


@lru_cache(maxsize=8192)
def strike(form: Form) -> Form:
    """Strike out what cancels, from the inside outwards."""
    if not form.parts:
        return form
    struck = tuple((sign, strike(part)) for sign, part in form.parts)
    parts = spread(form.kind, struck)
    kept = list(parts)
    for part in cancelling_group(form.kind, parts):
        kept.remove(part)
    if len(kept) == 1:
        sign, only = kept[0]
        if sign == 1:
            return only
    return Form(form.value, form.kind, tuple(kept))


def cancelling_group(kind: str, parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """The largest group of the parts, short of all of them, that changes nothing."""
    for size in range(len(parts) - 1, 0, -1):
        for group in combinations(parts, size):  # signs of -1 come first, so 1/1 keeps its top
            if total(kind, group) == IDENTITY[kind]:
                return group
    return ()


def spread(kind: str, parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """Open up the sums inside a sum, or the products inside a product, and sort."""
    opened: list[Part] = []
    for sign, form in parts:
        if form.kind == kind:
            opened += [(sign * inner_sign, inner) for inner_sign, inner in form.parts]
        else:
            opened.append((sign, form))
    return tuple(sorted(opened))


def total(kind: str, parts: tuple[Part, ...]) -> Ratio:
    """What the parts add up to, or multiply to."""
    top, bottom = IDENTITY[kind]
    for sign, form in parts:
        p, q = form.value
        if kind == "+":
            top = top * q + sign * p * bottom
            bottom *= q
        elif sign == 1:
            top *= p
            bottom *= q
        else:
            top *= q
            bottom *= p
    return ratio(top, bottom)


@lru_cache(maxsize=8192)
def clutter(tree: Tree) -> int:
    """How hard a tree is to read: fractions count most, then divisions, brackets and minuses."""
    if isinstance(tree, int):
        return 0
    left, op, right = tree
    points = clutter(left) + clutter(right)
    _, denominator = flatten(tree).value
    if denominator != 1:
        points += 100
    if op == "/":
        points += 3
    if needs_brackets(left, op, on_right=False):
        points += 2
    if needs_brackets(right, op, on_right=True):
        points += 2
    if op == "-":
        points += 1
    return points
