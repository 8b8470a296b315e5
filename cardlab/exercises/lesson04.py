"""Exercises for lesson 04, solving 24."""

from collections import Counter
from collections.abc import Collection
from fractions import Fraction
from itertools import permutations
from math import comb, prod
from numbers import Integral
from typing import Any

import numpy as np

from cardlab.exercises.checker import Attempt, Wrong, exercise
from cardlab.twentyfour import judge, solve

SEARCH_STEPS = 20_000_000
# From the smallest, each with the slip that it would show up.
HANDS: list[tuple[list[int], int, str]] = [
    ([24], 24, "One number makes the target only if it is the target."),
    ([4, 6], 24, ""),
    ([5, 5], 24, "Did you return True too soon?"),
    ([2, 3], 6, "Do you use the target that you were given?"),
    ([2, 48], 24, "Do you try both a / b and b / a?"),
    ([1, 25], 24, "Do you try both a - b and b - a?"),
    ([2, 49], 24, "Are you dividing with //, or rounding?"),
    ([5, 24], 24, "Every number must be used."),
    ([2, 2, 6], 24, "When two numbers are equal, do you remove only one of them?"),
    ([3, 3, 24], 24, ""),
    ([1, 1, 1, 1], 24, ""),
    ([4, 4, 6, 6], 24, "When cards are equal, do you remove only the two that you picked?"),
    ([1, 1, 2, 7], 24, "When cards are equal, do you remove only the two that you picked?"),
    ([1, 2, 7, 7], 24, "Do you try every pair, and every value, before giving up?"),
    ([1, 1, 11, 13], 24, ""),
    ([5, 5, 7, 7], 24, "Can you combine two pairs, as in 7 * 7 - 5 * 5?"),
    ([1, 5, 5, 5], 24, "It needs a fraction on the way: do not round or skip them."),
    ([3, 3, 8, 8], 24, "Are you comparing floats?"),
]


def my_combine(a: Any, b: Any) -> set[Any]:
    """Every value that one operation can make from a and b."""
    values = {a + b, a - b, b - a, a * b}
    if b != 0:
        values.add(a / b)
    if a != 0:
        values.add(b / a)
    return values


@exercise(
    my_combine,
    "For + and × the order does not matter. For − and ÷ it does, which makes six in all.",
    "Leave out a division when its divisor is 0.",
)
def _(attempt: Attempt) -> str:
    for a, b in (8, 2), (2, 8), (1, 4), (5, 0), (0, 5), (0, 0):
        got = set(attempt(a, b, returns=Collection, wanted="a set of numbers"))
        if missing := my_combine(a, b) - got:
            cause = "Subtraction and division can each be done both ways round."
            if any(value % 1 for value in missing) and (a // b in got and b // a in got):
                cause = "Divide with /, since // throws the fraction away."
            raise Wrong(f"{attempt.last} is missing {max(missing):g}. {cause}")
        if extra := got - my_combine(a, b):
            raise Wrong(f"{attempt.last} has {extra.pop()!r}, which no one operation makes.")
    return "Up to six values, and no division by zero."


def can_make(numbers: list[Any], target: int) -> bool:
    """Can these numbers, each used once, make the target exactly?"""
    if len(numbers) == 1:
        return bool(numbers[0] == target)
    for a, b, *rest in set(permutations(map(Fraction, numbers))):
        values = [a + b, a - b, a * b] + ([a / b] if b else [])
        if any(can_make([value, *rest], target) for value in values):
            return True
    return False


@exercise(
    can_make,
    "Start from makes_24. It needs a target, and numbers that never round.",
    "Turn each number into a Fraction, and pass the target down to the next call.",
)
def _(attempt: Attempt) -> str:
    attempt.steps = SEARCH_STEPS
    for hand, target, cause in HANDS:
        got = attempt(hand.copy(), target, returns=(bool, np.bool_), wanted="True or False")
        answer = solve(hand, target)
        if got != bool(answer):
            truth = f"has a solution, {answer}" if answer else f"cannot make {target}"
            cards = " ".join(map(str, hand))
            raise Wrong(f"{attempt.last} gave {got}, but {cards} {truth}. {cause}".strip())
    return "Right on every hand tried, 3 3 8 8 among them."


def deals_of(hand: list[int]) -> int:
    """How many different sets of four cards have these ranks."""
    return prod(comb(4, copies) for copies in Counter(hand).values())


@exercise(
    deals_of,
    "Take each rank in turn. In how many ways can you choose its suits?",
    "Choosing k of the 4 suits can be done in comb(4, k) ways. Multiply over the ranks.",
)
def _(attempt: Attempt) -> str:
    attempt.steps = SEARCH_STEPS  # going through every deal is slow, but it is right
    for hand in [1, 2, 3, 4], [5, 5, 7, 9], [3, 3, 8, 8], [2, 9, 2, 2], [6, 6, 6, 6]:
        got = attempt(hand.copy(), returns=Integral, wanted="a whole number")
        if got != deals_of(hand):
            causes = {
                256: "Two cards of one rank cannot have the same suit.",
                192: "5♦ 5♣ and 5♣ 5♦ are the same two cards: count them once.",
                16: "Each choice for one rank goes with every choice for the next: multiply.",
            }
            raise attempt.differs(got, deals_of(hand), causes.get(got, ""))
    return "From 256 deals for four different ranks, down to 1 for four of a kind."


def find_answer(numbers: list[int]) -> str | None:
    """Text that makes 24 from the numbers, such as "(4 * 6)", or None if there is none."""

    def search(items: list[tuple[Fraction, str]]) -> str | None:
        if len(items) == 1:
            return items[0][1] if items[0][0] == 24 else None
        for (a, x), (b, y), *rest in permutations(items):
            made = {"+": a + b, "-": a - b, "*": a * b} | ({"/": a / b} if b else {})
            for op, value in made.items():
                if answer := search([(value, f"({x} {op} {y})"), *rest]):
                    return answer
        return None

    return search([(Fraction(n), str(n)) for n in numbers])


@exercise(
    find_answer,
    "Let each number carry the text that made it: start with pairs such as (Fraction(3), '3').",
    "When you combine two values, combine their texts too, and put brackets round the result.",
    "Write an inner function that takes the list of pairs and returns a text or None.",
)
def _(attempt: Attempt) -> str:
    attempt.steps = SEARCH_STEPS
    for hand, _, cause in HANDS:
        got = attempt(hand.copy())
        if got is not None and not isinstance(got, str):
            raise attempt.differs(got, "(4 * 6)" if solve(hand) else None, "Return text or None.")
        if got is None and solve(hand):
            forgot = "Did you forget return?" if len(hand) == 1 else cause
            raise Wrong(
                f"{attempt.last} gave None, but there is a solution, {solve(hand)}. {forgot}"
            )
        if got is not None and not (verdict := judge(got, hand)):
            raise Wrong(f"{attempt.last} gave {got!r}. {verdict.message} Are brackets missing?")
    return f"Your solver says that 3 3 8 8 is {got}."
