"""Exercises for lesson 05, writing the answer."""

from fractions import Fraction
from itertools import product
from numbers import Real
from typing import Any

from cardlab.exercises.checker import Attempt, Wrong, exercise
from cardlab.twentyfour import PRECEDENCE, as_text, evaluate, parse
from cardlab.twentyfour.expressions import Tree
from cardlab.twentyfour.parser import Unreadable

# Every shape and every choice of operations with up to three of them, the smallest first.
TREES: list[Tree] = [7, *((8, op, 3) for op in "+-*/")]
for p, q in product("-+*/", repeat=2):
    TREES += (8, p, (3, q, 1 if q in "+-" else 2)), ((8, p, 3), q, 2)
for p, q, r in product("-+*/", repeat=3):
    TREES += ((13, p, 7), q, (5, r, 2)), (13, p, (7, q, (5, r, 3))), (13, p, ((7, q, 5), r, 3))


def value_of(tree: Any) -> Fraction:
    """The exact value of a tree."""
    if isinstance(tree, int):
        return Fraction(tree)
    left, op, right = tree
    a, b = value_of(left), value_of(right)
    if op == "/":
        return a / b
    return {"+": a + b, "-": a - b, "*": a * b}[op]


@exercise(
    value_of,
    "A number is its own value. For a tuple, first find the values of its two sides.",
    "Return Fraction(tree) for a number, and every division after that will be exact.",
)
def _(attempt: Attempt) -> str:
    for tree in [*TREES, (8, "*", (3, "-", 3))]:
        got, right = attempt(tree, returns=Real, wanted="a number"), evaluate(tree)
        if got != right:
            cause = "Is the left side on the left?" if right and got in (-right, 1 / right) else ""
            if abs(got - right) < 1e-9 or got == right // 1:
                cause = "Floats and // both round. Turn each number into a Fraction."
            raise attempt.differs(got, right, cause)
    return f"Exact on all {len(TREES) + 1} trees."


def to_text(tree: Any) -> str:
    """The tree as text, with only the brackets that it needs."""
    if isinstance(tree, int):
        return str(tree)
    left, op, right = tree
    a, b = to_text(left), to_text(right)
    if not isinstance(left, int) and PRECEDENCE[left[1]] < PRECEDENCE[op]:
        a = f"({a})"
    if not isinstance(right, int):
        weaker = PRECEDENCE[right[1]] < PRECEDENCE[op]
        if weaker or (PRECEDENCE[right[1]] == PRECEDENCE[op] and op in "-/"):
            b = f"({b})"
    return f"{a} {op} {b}"


@exercise(
    to_text,
    "Start from hasty, which is right about every left side.",
    "A right side of equal precedence needs brackets too, but only after two of the four signs.",
)
def _(attempt: Attempt) -> str:
    for tree in TREES:
        got = attempt(tree, returns=str, wanted="text")
        try:
            value = evaluate(parse(got))
        except (Unreadable, ZeroDivisionError) as problem:
            raise Wrong(f"{attempt.last} gave {got!r}, which cannot be read. {problem}") from None
        if value != evaluate(tree):
            raise Wrong(
                f"Your text for {as_text(tree)} is {got!r}, which reads back as {value}, not "
                f"{evaluate(tree)}. A bracket is missing."
            )
        if got.count("(") > as_text(tree).count("("):
            raise Wrong(f"{got!r} has a needless bracket: {as_text(tree)!r} has the same value.")
    return f"No bracket missing and none needless, on all {len(TREES)} trees."


def terms_of(tree: Any, sign: int = 1) -> list[int]:
    """The signed numbers of a tree that holds only + and -, in sorted order."""
    if isinstance(tree, int):
        return [sign * tree]
    left, op, right = tree
    return sorted(terms_of(left, sign) + terms_of(right, sign if op == "+" else -sign))


@exercise(
    terms_of,
    "Work out 8 - (3 - 1) by hand. Is the 1 added or subtracted in the end?",
    "A minus turns round the sign that was passed down, whichever that was.",
)
def _(attempt: Attempt) -> str:
    for tree in TREES:
        if not set(as_text(tree)) & set("*/"):
            got = list(attempt(tree, returns=(list, tuple), wanted="a list of numbers"))
            if got != terms_of(tree):
                cause = "Subtracting a difference turns round every sign inside it."
                if sorted(got) == terms_of(tree):
                    cause = "Sort the terms, so that their order cannot matter."
                raise attempt.differs(got, terms_of(tree), cause)
    return "Two sums are the same exactly when their lists of terms are equal."
