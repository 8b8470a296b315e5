"""Exercises for lesson 05, writing the answer."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

import ipywidgets as widgets

from cardlab.exercises.attempt import (
    NO_RETURN,
    Attempt,
    Function,
    Mistakes,
    Wrong,
    first_true,
    in_any_order,
)
from cardlab.exercises.registry import exercise
from cardlab.exercises.values import show
from cardlab.twentyfour import PRECEDENCE

CLICKS = 12  # enough to need two digits


def _every_tree(numbers: list[int], ops: str) -> Iterator[Any]:
    """Every shape, with every choice of operations, that has these numbers from left to right."""
    if len(numbers) == 1:
        yield numbers[0]
    for split in range(1, len(numbers)):
        lefts = _every_tree(numbers[:split], ops)
        rights = _every_tree(numbers[split:], ops)
        yield from product(lefts, ops, rights)


def _random_tree(numbers: list[int], ops: str, rng: Random) -> Any:
    if len(numbers) == 1:
        return numbers[0]
    split = rng.randrange(1, len(numbers))
    left = _random_tree(numbers[:split], ops, rng)
    right = _random_tree(numbers[split:], ops, rng)
    return left, rng.choice(ops), right


def _trees(ops: str = "-+*/") -> list[Any]:
    """All the trees with up to three operations, the smallest first, and then some deep ones."""
    trees: list[Any] = []
    for numbers in [7], [8, 3], [8, 3, 2], [13, 7, 5, 3]:
        trees += _every_tree(numbers, ops)
    rng = Random(0)
    for size in [*range(5, 11)] * 20:
        trees.append(_random_tree(rng.sample(range(3, 100, 2), size), ops, rng))
    return trees


def value_of(tree: Any) -> Fraction:
    """The exact value of a tree."""
    if isinstance(tree, int):
        return Fraction(tree)
    left, op, right = tree
    a = value_of(left)
    b = value_of(right)
    if op == "+":
        return a + b
    if op == "-":
        return a - b
    if op == "*":
        return a * b
    return a / b


@exercise(
    value_of,
    "A number is its own value. For a tuple, first find the values of its two sides.",
    "Return Fraction(tree) for a number, and every division after that will be exact.",
)
def _(attempt: Attempt) -> str:
    def mirrored(tree: Any) -> Any:
        return tree if isinstance(tree, int) else (mirrored(tree[2]), tree[1], mirrored(tree[0]))

    mistakes: Mistakes = {
        "Floats are rounded. Turn each number into a Fraction.": lambda tree: float(value_of(tree)),
        "The left side and the right have changed places.": lambda tree: value_of(mirrored(tree)),
    }
    trees = [*_trees(), (8, "*", (3, "-", 3)), ((3, "-", 3), "/", 8), (4, "/", 4)]
    attempt.agrees(trees, mistakes)
    return f"It is exact on all {len(trees)} trees."


def to_text(tree: Any) -> str:
    """The tree as text, with only the brackets that it needs."""
    if isinstance(tree, int):
        return str(tree)
    left, op, right = tree
    a = to_text(left)
    b = to_text(right)
    if not isinstance(left, int) and PRECEDENCE[left[1]] < PRECEDENCE[op]:
        a = f"({a})"
    if not isinstance(right, int):
        is_lower = PRECEDENCE[right[1]] < PRECEDENCE[op]
        is_equal = PRECEDENCE[right[1]] == PRECEDENCE[op]
        if is_lower or (is_equal and op in "-/"):
            b = f"({b})"
    return f"{a} {op} {b}"


@exercise(
    to_text,
    "Start from hasty, which is right about every left side.",
    "A right side of equal precedence needs brackets too, but only after two of the operations.",
)
def _(attempt: Attempt) -> str:
    def printer(ties: str) -> Function:
        """It brackets parts of lower precedence, and equal ones on the right of these signs."""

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
        "After - and /, a right side of equal precedence needs brackets too.": printer(""),
        "After /, a right side of equal precedence needs brackets too.": printer("-"),
        "After + and *, a right side of equal precedence needs no brackets.": printer("+-*/"),
    }
    trees = [*_trees(), ((8, "-", 3), "-", (8, "-", 3)), ((4, "/", 2), "/", (4, "/", 2))]
    attempt.agrees(trees, mistakes, tidied)
    return f"On all {len(trees)} trees, no bracket is missing and none is unnecessary."


def terms_of(tree: Any, sign: int = 1) -> list[int]:
    """The signed numbers of a tree that holds only + and -, in sorted order."""
    if isinstance(tree, int):
        return [sign * tree]
    left, op, right = tree
    right_sign = sign if op == "+" else -sign
    terms = terms_of(left, sign) + terms_of(right, right_sign)
    return sorted(terms)


@exercise(
    terms_of,
    "Work out 8 - (3 - 1) by hand. Is the 1 added or subtracted in the end?",
    "After +, the right side keeps the sign that was passed in. After -, it gets the opposite.",
)
def _(attempt: Attempt) -> str:
    def broken(tree: Any, sign: int = 1) -> list[int]:
        if isinstance(tree, int):
            return [sign * tree]
        return sorted(broken(tree[0], sign) + broken(tree[2], 1 if tree[1] == "+" else -1))

    sums = [*_trees("-+"), *_every_tree([4, 4, 4], "+-"), *_every_tree([9, 2, 11, 2, 5], "+-")]
    mistakes = {"A minus changes every sign inside the part that it subtracts.": broken}
    attempt.agrees(sums, mistakes, in_any_order)
    if any(list(attempt(tree)) != terms_of(tree) for tree in sums):
        raise Wrong(f"{attempt.last} has the right terms.", "Sort the terms, from the smallest.")
    return "Sums that differ only in order or in brackets now give the same list."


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
        "The base case must return a list, so that + joins the two sides.": (
            lambda tree: sum(leaves_of(tree))
        ),
    }
    attempt.agrees([*_trees(), (4, "+", 4), ((12, "-", 1), "*", (12, "-", 1))], mistakes)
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
    attempt.agrees([*_trees(), (4, "+", 4)], mistakes)
    return "Postfix notation never needs brackets."


def score_button() -> Any:
    """A new button that shows how many times it has been clicked."""

    def add_one(button: Any) -> None:
        button.description = str(int(button.description) + 1)

    button = widgets.Button(description="0")
    button.on_click(add_one)
    return button


@exercise(
    score_button,
    "Make the button, give it a callback with on_click, and return the button.",
    "The callback gets the button as its argument. int(button.description) is the score so far.",
    "Add 1 to the score, and store it in button.description. It must be text, so use str.",
)
def _(attempt: Attempt) -> str:
    first = attempt()
    _count_with(attempt, first)
    second = attempt()
    if second is first:
        seen = f"A second {attempt.last} gave the same button, which says {first.description!r}."
        raise Wrong(seen, "Make the button inside the function, so that each call makes a new one.")
    try:
        _count_with(attempt, second)
    except Wrong as fault:
        cause = "Each button needs its own score. Keep it in button.description."
        raise Wrong(f"The first button counts, but a second does not. {fault}", cause) from None
    return f"The check clicked your button {CLICKS} times, and it counted from 0 to {CLICKS}."


def _count_with(attempt: Attempt, button: Any) -> None:
    """Fail unless this is a button that counts its clicks from 0."""
    if not isinstance(button, widgets.Button):
        cause = NO_RETURN if button is None else "Return the button itself."
        raise Wrong(f"{attempt.last} gave {show(button)}, not a button.", cause)
    if not any(button._click_handlers.callbacks):
        raise Wrong(
            "A click does nothing, because the button has no callback.",
            "Call button.on_click(callback), with no brackets after the callback's name.",
        )
    if button.description != "0":
        raise Wrong(f"Before any click, the button says {button.description!r}, not '0'.")
    for clicks in range(1, CLICKS + 1):
        before = button.description
        _click(attempt, button)
        if button.description == before:
            raise Wrong(
                f"After click {clicks}, the button still says {before!r}, not '{clicks}'.",
                "The callback must work out the new score, and store it in button.description.",
            )
        if button.description != str(clicks):
            joined = button.description == f"{before}1"
            raise Wrong(
                f"Click {clicks} changed {before!r} to {button.description!r}, not to '{clicks}'.",
                "+ joins texts. Use int to make the score a number first." if joined else "",
            )


def _click(attempt: Attempt, button: Any) -> None:
    """Click as a browser would. `Button.click` would hide errors, and work when disabled."""
    if button.disabled:
        raise Wrong(f"The button says {button.description!r}, and is disabled.")
    for callback in list(button._click_handlers.callbacks):
        try:
            attempt.run(callback, button)
        except Wrong as fault:
            error = str(fault.__cause__)
            causes = {
                "A callback must take one argument, the button.": "positional argument" in error,
                "A description must be text. Use str.": "'description' trait" in error,
                "A description is text. Use int to make it a number.": "concatenate" in error,
                "Keep the score in button.description, and read it from there.": (
                    isinstance(fault.__cause__, UnboundLocalError)
                ),
            }
            seen = str(fault).replace(attempt.last, "A click", 1)
            raise Wrong(seen, first_true(causes) or fault.cause) from fault.__cause__
