"""Exercises for lesson 05, writing the answer."""

from fractions import Fraction
from itertools import product
from typing import Any

from cardlab.exercises.checker import Attempt, Function, Mistakes, Wrong, exercise, in_any_order
from cardlab.twentyfour import PRECEDENCE, as_text

# Every shape and every choice of operations with up to three of them, the smallest first.
TREES: list[Any] = [7, *((8, op, 3) for op in "+-*/")]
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
    def mirrored(tree: Any) -> Any:
        return tree if isinstance(tree, int) else (mirrored(tree[2]), tree[1], mirrored(tree[0]))

    mistakes: Mistakes = {
        "Floats round. Turn each number into a Fraction.": lambda tree: float(value_of(tree)),
        "The left side and the right have changed places.": lambda tree: value_of(mirrored(tree)),
    }
    attempt.agrees([*TREES, (8, "*", (3, "-", 3))], mistakes)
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
    def printer(ties: str) -> Function:
        """It brackets weaker parts, and equal ones on the right of these signs."""

        def write(tree: Any, above: int = 0) -> str:
            if isinstance(tree, int):
                return str(tree)
            left, op, right = tree
            level = PRECEDENCE[op]
            right_level = level + 1 if op in ties else level
            text = f"{write(left, level)} {op} {write(right, right_level)}"
            return f"({text})" if level < above else text

        return write

    def tidied(text: Any, tree: Any) -> Any:
        signs = {" ": "", "×": "*", "÷": "/", "−": "-"}
        return "".join(signs.get(c, c) for c in text) if isinstance(text, str) else text

    mistakes = {
        "After - and /, a part of equal precedence needs brackets too.": printer(""),
        "After /, a part of equal precedence needs brackets too.": printer("-"),
        "After + and *, a part of equal precedence has needless brackets.": printer("+-*/"),
    }
    attempt.agrees(TREES, mistakes, tidied)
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
    def unmended(tree: Any, sign: int = 1) -> list[int]:
        if isinstance(tree, int):
            return [sign * tree]
        return sorted(unmended(tree[0], sign) + unmended(tree[2], 1 if tree[1] == "+" else -1))

    sums = [tree for tree in TREES if not set(as_text(tree)) & set("*/")] + [(4, "+", 4)]
    mistakes = {"A minus turns round every sign inside what it subtracts.": unmended}
    attempt.agrees(sums, mistakes, in_any_order)
    if any(list(attempt(tree)) != terms_of(tree) for tree in sums):
        raise Wrong(f"{attempt.last} has the right terms.", "Sort the terms, from the smallest.")
    return "The order and the grouping of a sum no longer matter."


def leaves_of(tree: Any) -> list[int]:
    """The numbers of a tree, from left to right."""
    if isinstance(tree, int):
        return [tree]
    left, _, right = tree
    return leaves_of(left) + leaves_of(right)


@exercise(
    leaves_of,
    "The base case is a number. Return a list that holds only that number.",
    "Otherwise find the leaves of the left side and of the right side. + joins two lists.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "The left side comes first.": lambda tree: leaves_of(tree)[::-1],
        "Keep the numbers in the order of the tree. Do not sort them.": (
            lambda tree: sorted(leaves_of(tree))
        ),
        "The base case must return a list, or + adds the numbers.": lambda t: sum(leaves_of(t)),
    }
    attempt.agrees([*TREES, (4, "+", 4)], mistakes)
    return "These are the cards that an answer uses."


def to_postfix(tree: Any) -> str:
    """The tree as text, with each operation after its two parts."""
    if isinstance(tree, int):
        return str(tree)
    left, op, right = tree
    return f"{to_postfix(left)} {to_postfix(right)} {op}"


@exercise(
    to_postfix,
    "The base case is a number. Return it as text, with str.",
    "Otherwise join three texts with spaces: the left side, the right side and the operation.",
)
def _(attempt: Attempt) -> str:
    def written_as(pattern: str) -> Function:
        def write(tree: Any) -> str:
            if isinstance(tree, int):
                return str(tree)
            return pattern.format(left=write(tree[0]), op=tree[1], right=write(tree[2]))

        return write

    mistakes: Mistakes = {
        "The operation comes after its two parts.": written_as("{left} {op} {right}"),
        "The operation comes after its two parts, not before.": written_as("{op} {left} {right}"),
        "The left side comes first.": written_as("{right} {left} {op}"),
        "Put one space between the parts.": written_as("{left}{right}{op}"),
        "The base case must return text. Use str.": (
            lambda tree: tree if isinstance(tree, int) else to_postfix(tree)
        ),
    }
    attempt.agrees(TREES, mistakes)
    return "Postfix notation never needs brackets."
