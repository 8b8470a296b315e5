"""Exercises for lesson 04, solving 24."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from math import comb, perm, prod
from typing import Any

from cardlab.exercises.checker import Attempt, Function, Mistakes, Wrong, exercise, first_true, show
from cardlab.twentyfour import all_trees, judge, solve

# From the smallest. Each slip of a solver gets a different set of them wrong.
HANDS = [[4, 6], [24], [5, 5], [2, 48], [1, 25], [2, 49], [5, 24], [2, 2, 6], [3, 3, 24]]
HANDS += [[1, 1, 1, 1], [4, 4, 6, 6], [1, 1, 2, 7], [1, 2, 7, 7], [1, 1, 11, 13], [5, 5, 7, 7]]
HANDS += [[1, 1, 7, 7], [4, 4, 10, 10], [1, 5, 5, 5], [3, 3, 7, 7], [6, 1, 4, 3], [3, 3, 8, 8]]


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
    mistakes: Mistakes = {
        "Subtraction and division can each be done both ways round.": (
            lambda a, b: {a + b, a - b, a * b, a / b if b else a}
        ),
        "Leave out a division by 0.": lambda a, b: my_combine(a, b) | {a / b, b / a},
        "Divide with /, since // throws the fraction away.": _rounded_down,
    }
    attempt.agrees([(8, 2), (2, 8), (3, 7), (5, 0), (0, 5), (0, 0)], mistakes)
    return "Up to six values, and no division by zero."


def _rounded_down(a: Any, b: Any) -> set[Any]:
    return {value // 1 for value in my_combine(a, b)}


def _search(numbers: list[Any], target: int, combine: Function = my_combine) -> bool:
    """The lesson's first solver, which knows no fractions."""
    if len(numbers) == 1:
        return bool(numbers[0] == target)
    steps = {(v, *rest) for a, b, *rest in permutations(numbers) for v in combine(a, b)}
    return any(_search(list(step), target, combine) for step in steps)


def _in_a_chain(numbers: list[int], target: int) -> bool:
    """A solver whose every step takes in one more card."""
    trees: list[Any] = list(all_trees(numbers, target))
    return any(isinstance(tree, int) or int in map(type, tree) for tree in trees)


SLIPS: Mistakes = {
    "Floats round, and so miss an exact answer. Use fractions.": _search,
    "It rounds, as dividing with // does. Use fractions.": partial(_search, combine=_rounded_down),
    "It never combines two pairs, as in 7 * 7 - 5 * 5.": _in_a_chain,
    "Use the target that you were given.": lambda numbers, target: bool(solve(numbers)),
}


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
    attempt.agrees([([2, 3], 6), *((hand, 24) for hand in HANDS), ([7, 2, 4], 14)], SLIPS)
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
    mistakes: Mistakes = {
        "Two cards of one rank cannot have the same suit.": lambda hand: 4**4,
        "5♦ 5♣ and 5♣ 5♦ are the same.": lambda h: prod(perm(4, h.count(r)) for r in set(h)),
        "Do not add the choices: multiply.": lambda h: sum(comb(4, h.count(r)) for r in set(h)),
        "Take each rank only once.": lambda hand: prod(comb(4, hand.count(r)) for r in hand),
    }
    attempt.agrees([[1, 2, 3, 4], [5, 5, 7, 9], [3, 3, 8, 8], [2, 9, 2, 2], [6] * 4], mistakes)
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
    answers = [(hand, attempt(hand.copy())) for hand in HANDS]
    wrong = [(hand, text) for hand, text in answers if not _is_right(text, hand)]
    if not wrong:
        return f"Your solver says that 3 3 8 8 is {answers[-1][1]}."
    causes = {
        cause: wrong == [(hand, None) for hand in HANDS if slip(hand, 24) != bool(solve(hand))]
        for cause, slip in SLIPS.items()
    }
    causes["Return a sum as text, or else None."] = all(
        text is not None and not _is_sum(text) for _, text in wrong
    )
    causes["The numbers and signs are right, but the brackets are not."] = all(
        _is_sum(text) and any(judge(mended, hand) for mended in _bracketings(text))
        for hand, text in wrong
    )
    hand, text = wrong[0]
    attempt(hand.copy())  # again, so that what it prints belongs to this call
    truth = f"One answer is {solve(hand)}." if solve(hand) else "This hand has no answer."
    why = judge(text, hand).message if _is_sum(text) else truth
    raise Wrong(f"{attempt.last} gave {show(text)}. {why}", first_true(causes))


def _is_sum(text: Any) -> bool:
    return isinstance(text, str) and any(map(str.isdigit, text))


def _is_right(text: Any, hand: list[int]) -> bool:
    return not solve(hand) if text is None else _is_sum(text) and bool(judge(text, hand))


def _bracketings(text: str) -> Iterator[str]:
    """Every way to bracket these numbers and signs afresh."""
    yield (text := re.sub("[()]", "", text))
    signs = list(re.finditer("[-+*/]", text))
    if len(signs) > 3:  # four cards have room for no more
        return
    for sign in signs:
        for a, b in product(_bracketings(text[: sign.start()]), _bracketings(text[sign.end() :])):
            yield f"({a}){sign[0]}({b})"
