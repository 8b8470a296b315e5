"""Expressions as trees, and the ways to write one down.

A tree is a number, or a tuple (left, operation, right) of two smaller trees.
"""

import operator
import reprlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from cardlab.arguments import one_of, yes_or_no

Tree: TypeAlias = int | tuple["Tree", str, "Tree"]

OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}
SCHOOL_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


def unpack(tree: Tree) -> tuple[Tree, str, Tree]:
    """A tree's left side, operation and right side, if it has them."""
    if isinstance(tree, (tuple, list)) and len(tree) == 3 and str(tree[1]) in OPERATIONS:
        return tree
    raise ValueError(
        f"A tree must be a whole number or a tuple such as (6, '*', 4), not {reprlib.repr(tree)}. "
        "parse(text) makes one from text, and an answer has its own in .tree."
    )


def evaluate(tree: Tree) -> Fraction:
    """The exact value of a tree.

    >>> evaluate((8, "/", (3, "-", (8, "/", 3))))
    Fraction(24, 1)
    """
    if isinstance(tree, int):
        return Fraction(tree)
    left, op, right = unpack(tree)
    return OPERATIONS[op](evaluate(left), evaluate(right))


def needs_brackets(child: Tree, parent_op: str, on_right: bool) -> bool:
    """Would `child` be misread beside `parent_op` without brackets?"""
    refuse_bad_arguments(child, parent_op, on_right)

    if isinstance(child, int):
        return False
    child_op = child[1]
    if PRECEDENCE[child_op] < PRECEDENCE[parent_op]:
        return True  # as in (1 + 2) * 3
    if PRECEDENCE[child_op] > PRECEDENCE[parent_op]:
        return False  # as in 1 * 2 + 3
    return on_right and parent_op in ("-", "/")  # as in 8 - (3 - 1)


def refuse_bad_arguments(child: Tree, parent_op: str, on_right: bool) -> None:
    """The checks of `needs_brackets`, kept apart because a lesson prints that function."""
    one_of(parent_op, "The operation", OPERATIONS)
    yes_or_no(on_right, "on_right")
    if not isinstance(child, int):
        unpack(child)


def as_text(tree: Tree) -> str:
    """A tree on one line, with only the brackets that it needs.

    >>> as_text(((8, "-", (3, "-", 1)), "*", 4))
    '(8 - (3 - 1)) * 4'
    """
    if isinstance(tree, int):
        return str(tree)
    left, op, right = unpack(tree)
    a = as_text(left)
    b = as_text(right)
    if needs_brackets(left, op, on_right=False):
        a = f"({a})"
    if needs_brackets(right, op, on_right=True):
        b = f"({b})"
    return f"{a} {op} {b}"


def as_latex(tree: Tree) -> str:
    """A tree as typeset mathematics, where a fraction bar does the work of brackets."""
    if isinstance(tree, int):
        return str(tree)
    left, op, right = unpack(tree)
    a = as_latex(left)
    b = as_latex(right)
    if op == "/":
        return rf"\dfrac{{{a}}}{{{b}}}"
    if needs_brackets(left, op, on_right=False):
        a = rf"\left({a}\right)"
    if needs_brackets(right, op, on_right=True):
        b = rf"\left({b}\right)"
    return rf"{a} \times {b}" if op == "*" else f"{a} {op} {b}"


@dataclass(frozen=True)
class Step:
    """One line of working.

    >>> print(Step(Fraction(8), "/", Fraction(1, 3)))
    8 ÷ (1/3) = 24
    """

    left: Fraction
    op: str
    right: Fraction

    @property
    def value(self) -> Fraction:
        return OPERATIONS[self.op](self.left, self.right)

    def __str__(self) -> str:
        a = _as_operand(self.left)
        b = _as_operand(self.right)
        return f"{a} {SCHOOL_SIGNS[self.op]} {b} = {self.value}"


def _as_operand(value: Fraction) -> str:
    """A fraction or a negative number needs brackets beside a sign."""
    if value.denominator == 1 and value >= 0:
        return str(value)
    return f"({value})"


def steps_of(tree: Tree) -> Iterator[Step]:
    """A tree's operations in an order in which they can be done."""
    if not isinstance(tree, int):
        left, op, right = unpack(tree)
        yield from steps_of(left)
        yield from steps_of(right)
        yield Step(evaluate(left), op, evaluate(right))


def lean_left(tree: Tree) -> Tree:
    """Regroup a + (b - c) as (a + b) - c, and likewise for products.

    Both print as a + b - c, and the second is the tree that a reader of that text sees.
    """
    if isinstance(tree, int):
        return tree
    left, op, right = unpack(tree)
    if op in ("+", "*") and not isinstance(right, int):
        middle, second_op, last = right
        if PRECEDENCE[second_op] == PRECEDENCE[op]:
            return lean_left(((left, op, middle), second_op, last))
    return lean_left(left), op, lean_left(right)


@dataclass(frozen=True)
class Expression:
    """A tree that can show itself. A notebook typesets it.

    >>> answer = Expression(((13, "-", 1), "*", 2))
    >>> print(answer, "=", answer.value)
    (13 - 1) * 2 = 24
    >>> answer.steps()
    ['13 − 1 = 12', '12 × 2 = 24']
    """

    tree: Tree

    def __post_init__(self) -> None:
        if not isinstance(self.tree, int):
            unpack(self.tree)

    @property
    def value(self) -> Fraction:
        return evaluate(self.tree)

    def pretty(self) -> str:
        """The text with the signs used at school: − × ÷."""
        return as_text(self.tree).translate(str.maketrans(SCHOOL_SIGNS))

    def latex(self) -> str:
        return as_latex(self.tree)

    def steps(self) -> list[str]:
        return [str(step) for step in steps_of(self.tree)]

    def __repr__(self) -> str:
        return as_text(self.tree)

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"
