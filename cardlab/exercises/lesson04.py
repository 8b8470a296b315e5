"""Exercises for lesson 04, solving 24."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import combinations_with_replacement, permutations, product
from math import comb, perm, prod
from random import Random
from typing import Any

from cardlab.exercises.attempt import Attempt, Function, Mistakes, Wrong
from cardlab.exercises.registry import exercise
from cardlab.exercises.values import show
from cardlab.twentyfour import judge, solve

# From the smallest. Each mistake in a solver gets a different set of them wrong.
PICKED = [[4, 6], [24], [5, 5], [2, 48], [1, 25], [2, 49], [5, 24], [2, 2, 6], [3, 3, 24]]
PICKED += [[1, 1, 1, 1], [4, 4, 6, 6], [1, 1, 2, 7], [1, 2, 7, 7], [1, 1, 11, 13], [5, 5, 7, 7]]
PICKED += [[1, 1, 7, 7], [4, 4, 10, 10], [1, 5, 5, 5], [3, 3, 7, 7], [6, 1, 4, 3], [3, 3, 8, 8]]
# The first makes 24 + 1/13, and the last comes within 1e-12. None of them makes 24.
NEAR_MISSES = [[24, 1, 13], [24, 1, 200], [24, 1, 2000], [24, 1, 999_983, 1_000_000]]


def _hands() -> list[list[int]]:
    """The hands to try. Few have four cards, since a right solver may take a second for each."""
    rng = Random(0)
    hands = PICKED + NEAR_MISSES + [[7], [48, 2], [30, 6], [6, 30]]
    hands += map(list, combinations_with_replacement(range(1, 14), 2))
    hands += [rng.choices(range(1, 14), k=3) for _ in range(60)]
    hands += [rng.choices(range(1, 14), k=4) for _ in range(8)]
    return hands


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
    "For + and × the order does not matter. For − and ÷ it does, so there are six values in all.",
    "Divide by a number only if it is not 0.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "Subtraction and division can each be done in both orders.": (
            lambda a, b: {a + b, a - b, a * b, a / b if b else a}
        ),
        "Leave out a division by 0.": lambda a, b: my_combine(a, b) | {a / b, b / a},
        "Divide with /, because // rounds down.": _rounded_down,
    }
    inputs: list[Any] = [(8, 2), (2, 8), (3, 7), (5, 0), (0, 5), (0, 0)]
    inputs += product(range(-4, 5), repeat=2)
    inputs += product([4, Fraction(1, 2), Fraction(-1, 4)], repeat=2)  # exact as floats too
    rng = Random(0)
    inputs += [(rng.randint(-200, 200), rng.randint(-200, 200)) for _ in range(40)]
    attempt.agrees(inputs, mistakes)
    return "There are up to six values, and no division by zero."


def _rounded_down(a: Any, b: Any) -> set[Any]:
    quotients = {x // y for x, y in [(a, b), (b, a)] if y != 0}
    return {a + b, a - b, b - a, a * b} | quotients


def _search(
    numbers: list[Any], target: int, combine: Function = my_combine, tolerance: float = 0
) -> bool:
    """A solver that uses floats."""
    return any(abs(value - target) <= tolerance for value in _values(tuple(numbers), combine))


@cache
def _values(numbers: tuple[Any, ...], combine: Function) -> set[Any]:
    """Everything that the numbers can make. Several mistakes ask for it, for the same hands."""
    if len(numbers) == 1:
        return set(numbers)
    made = set()
    for a, b, *rest in permutations(numbers):
        if a <= b and rest == sorted(rest):  # another order would only repeat this
            for value in combine(a, b):
                made |= _values((value, *rest), combine)
    return made


def _in_a_chain(numbers: list[int], target: int) -> bool:
    """A solver whose every step takes in one more card."""
    for first, *rest in permutations(numbers):
        made = {Fraction(first)}
        for number in rest:
            made = {value for so_far in made for value in my_combine(so_far, number)}
        if target in made:
            return True
    return False


SOLVER_MISTAKES: Mistakes = {
    "Floats are rounded, so they can miss an exact answer. Use Fraction from the start.": _search,
    "It rounds down, as dividing with // does. Use / and Fraction.": partial(
        _search, combine=_rounded_down
    ),
    "It never combines two pairs, as in 7 * 7 - 5 * 5.": _in_a_chain,
    "Use the target that you were given.": lambda numbers, target: bool(solve(numbers)),
    **{
        f"It accepts a value within {tolerance} of the target. Use Fraction and ==.": partial(
            _search, tolerance=tolerance
        )
        for tolerance in (0.1, 0.01, 0.001)
    },
    "It accepts a value that is only very close to the target. Use Fraction and ==.": partial(
        _search, tolerance=1e-9
    ),
    "A step may give a negative number, so keep both a - b and b - a.": (
        lambda numbers, target: target >= 0 and bool(solve(numbers, target))
    ),
}


def can_make(numbers: list[Any], target: int) -> bool:
    """True if these numbers, each used once, can make the target exactly."""
    if len(numbers) == 1:
        return numbers == [target]
    for i, j in permutations(range(len(numbers)), 2):
        a = Fraction(numbers[i])
        b = Fraction(numbers[j])
        rest = [numbers[k] for k in range(len(numbers)) if k != i and k != j]
        values = [a + b, a - b, a * b]
        if b != 0:
            values.append(a / b)
        for value in values:
            if can_make([value, *rest], target):
                return True
    return False


@exercise(
    can_make,
    "Start from makes_24. It needs a target, and numbers that are never rounded.",
    "Turn each number into a Fraction, and pass the target down to the next call.",
)
def _(attempt: Attempt) -> str:
    inputs = [([2, 3], 6), *((hand, 24) for hand in _hands()), ([7, 2, 4], 14)]
    for a, b in product(range(1, 5), repeat=2):
        inputs += [([a, b], target) for target in range(-2, 5)]
    rng = Random(0)
    inputs += [(rng.choices(range(1, 14), k=3), rng.randrange(40)) for _ in range(40)]
    inputs += [([2, 3, 4, 5], 120), ([5, 5, 9, 13], 0), ([2, 5, 7], -9)]
    attempt.agrees(inputs, SOLVER_MISTAKES)
    return "It is right on every hand that was tried, including 3 3 8 8."


def deals_of(hand: list[int]) -> int:
    """How many different sets of four cards have these ranks."""
    deals = 1
    for copies in Counter(hand).values():
        deals *= comb(4, copies)
    return deals


@exercise(
    deals_of,
    "Take each rank in turn. In how many ways can you choose its suits?",
    "Choosing k of the 4 suits can be done in comb(4, k) ways. Multiply these numbers.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "Two cards of one rank cannot have the same suit.": lambda hand: 4**4,
        "5♦ 5♣ and 5♣ 5♦ are the same two cards.": lambda h: prod(
            perm(4, h.count(r)) for r in set(h)
        ),
        "Do not add the choices: multiply.": lambda h: sum(comb(4, h.count(r)) for r in set(h)),
        "Take each rank only once.": lambda hand: prod(comb(4, hand.count(r)) for r in hand),
    }
    # Only which cards are equal matters, and these are all the 15 patterns. There are no more
    # hands, since a right answer may go through all the 270,725 deals for each.
    hands = [[1, 2, 3, 4], [5, 5, 7, 9], [3, 3, 8, 8], [2, 9, 2, 2], [6, 6, 6, 6]]
    hands += [[13, 1, 13, 12], [1, 10, 11, 1], [4, 13, 13, 2], [9, 1, 5, 1], [7, 3, 11, 11]]
    hands += [[12, 5, 12, 5], [1, 13, 13, 1], [10, 10, 10, 4], [13, 13, 8, 13], [2, 1, 1, 1]]
    attempt.agrees(hands, mistakes)
    return "Four different ranks have 256 deals. Four cards of the same rank have only 1."


def find_answer(numbers: list[int]) -> str | None:
    """Text that makes 24 from the numbers, such as "(4 * 6)", or None if there is none."""

    def search(items: list[tuple[Fraction, str]]) -> str | None:
        if len(items) == 1:
            value, text = items[0]
            return text if value == 24 else None
        for i, j in permutations(range(len(items)), 2):
            a, a_text = items[i]
            b, b_text = items[j]
            rest = [items[k] for k in range(len(items)) if k != i and k != j]
            values = {"+": a + b, "-": a - b, "*": a * b}
            if b != 0:
                values["/"] = a / b
            for op, value in values.items():
                text = f"({a_text} {op} {b_text})"
                answer = search([(value, text), *rest])
                if answer is not None:
                    return answer
        return None

    return search([(Fraction(n), str(n)) for n in numbers])


@exercise(
    find_answer,
    "Keep each number together with its text. Start with pairs such as (Fraction(3), '3').",
    "When you combine two values, combine their texts too, and put brackets round the result.",
    "Write a second function that takes the list of pairs and returns a text or None.",
)
def _(attempt: Attempt) -> str:
    hands = _hands()
    answers = [(hand, attempt(hand.copy())) for hand in hands]
    wrong = [(hand, text) for hand, text in answers if not _is_right(text, hand)]
    if not wrong:
        return f"Your solver says that 3 3 8 8 is {attempt([3, 3, 8, 8])}."
    hand, text = wrong[0]
    attempt(hand.copy())  # again, so that what it prints belongs to this call
    if _is_calculation(text):
        why = judge(text, hand).message
    elif solve(hand):
        why = f"One answer is {solve(hand)}."
    else:
        why = "This hand has no answer."
    raise Wrong(f"{attempt.last} gave {show(text)}. {why}", _cause(wrong, hands))


def _cause(wrong: list[tuple[list[int], Any]], hands: list[list[int]]) -> str:
    """What all the wrong answers of a `find_answer` have in common, if anything."""
    if all(text is not None and not _is_calculation(text) for _, text in wrong):
        return "Return the calculation as text, or None if there is none."
    if all(_is_calculation(text) and _has_only_wrong_brackets(text, hand) for hand, text in wrong):
        return "The numbers and signs are right, but the brackets are not."
    missed = [hand for hand, text in wrong if text is None]
    if len(missed) == len(wrong):
        for cause, solver in SOLVER_MISTAKES.items():
            if all((solver(hand, 24) != bool(solve(hand))) == (hand in missed) for hand in hands):
                return cause
    return ""


def _is_calculation(text: Any) -> bool:
    return isinstance(text, str) and any(map(str.isdigit, text))


def _is_right(text: Any, hand: list[int]) -> bool:
    if text is None:
        return solve(hand) is None
    return _is_calculation(text) and bool(judge(text, hand))


def _has_only_wrong_brackets(text: str, hand: list[int]) -> bool:
    return any(judge(fixed, hand) for fixed in _bracketings(text))


def _bracketings(text: str) -> Iterator[str]:
    """Every way to bracket these numbers and signs."""
    text = re.sub("[()]", "", text)
    yield text
    signs = list(re.finditer("[-+*/]", text))
    if len(signs) > 3:  # four cards have room for no more
        return
    for sign in signs:
        for a, b in product(_bracketings(text[: sign.start()]), _bracketings(text[sign.end() :])):
            yield f"({a}){sign[0]}({b})"
