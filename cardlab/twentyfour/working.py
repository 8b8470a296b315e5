"""Follow a player's working step by step. A one-line answer is working with a single step."""

from fractions import Fraction

from cardlab.twentyfour.expressions import Tree
from cardlab.twentyfour.hands import Numbers
from cardlab.twentyfour.piles import Mistake, Piles
from cardlab.twentyfour.sides import Side, is_one_number, meanings, split_into_steps
from cardlab.twentyfour.solver import splits, trees
from cardlab.twentyfour.tokens import tokenize


def follow(text: str, hand: Numbers, reuse_fractions: bool = True) -> list[Tree]:
    """What is left after the working: unused cards first, and the last result last.

    >>> follow("13 - 1 = 12, 12 * 12 = 144", (1, 6, 12, 13))
    [6, ((13, '-', 1), '*', 12)]
    """
    piles = Piles(hand, list(hand), reuse_fractions)
    steps = split_into_steps(tokenize(text))
    final_side = steps[-1][-1]
    for sides in steps:
        if len(sides) > 1 and is_one_number(sides[0]):  # "24 = ..." says the same as "... = 24"
            sides[0], sides[1] = sides[1], sides[0]
        all_used = len(piles.trees) == 1 and len(hand) > 1
        if all_used and piles.last_value in meanings(final_side):
            check_recap(sides, piles, text)
        else:
            play_step(sides, piles, text)
    return piles.trees


def play_step(sides: list[Side], piles: Piles, text: str) -> None:
    """Work out the first side. Each later one must equal the result so far, or carry on from it."""
    played, *later = sides
    piles.play(played)
    for side in later:
        if piles.carries_on(side):  # "13 - 1 = 12 * 12 = 144"
            piles.play(side)
            played = side
        else:
            check_equal(played, [piles.last_value], side, text)


def check_recap(sides: list[Side], piles: Piles, text: str) -> None:
    """Once the answer is complete, a step may repeat it, if it is true and uses the same cards."""
    first, *later = sides
    for side in later:
        check_equal(first, meanings(first), side, text)
    if not can_supply(piles.hand, piles.values_in(first)):
        cards = ", ".join(map(str, piles.hand))
        raise Mistake(f"{as_written(first, text)} does not come from your cards ({cards}).")


def check_equal(side: Side, values: list[Fraction], claim: Side, text: str) -> None:
    """`side` has one of these values, and the player claims that it equals another side."""
    if set(meanings(claim)).isdisjoint(values):
        value = values[0]
        message = f"{as_written(side, text)} makes {value}, not {as_written(claim, text)}."
        if value.denominator != 1:
            message += " Keep fractions as fractions."
        raise Mistake(message)


def can_supply(cards: Numbers, values: list[Fraction]) -> bool:
    """Can each of the values be made from cards of its own?"""
    if not values:
        return True
    first, *rest = values
    choices = [(cards, ()), *splits(cards)]
    choices += [(large, small) for small, large in splits(cards)]
    for used, unused in choices:
        tree = next(trees(used, first.as_integer_ratio()), None)
        if tree is not None and can_supply(unused, rest):
            return True
    return False


def as_written(side: Side, text: str) -> str:
    return text[side[0].start : side[-1].end]
