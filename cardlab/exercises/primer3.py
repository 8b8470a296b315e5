"""Exercises for primer P3, recursion."""

from itertools import combinations, combinations_with_replacement, product
from random import Random
from typing import Any

from cardlab.exercises.attempt import Attempt, Function, Mistakes
from cardlab.exercises.registry import exercise


def number_of_orders(n: int) -> int:
    """In how many orders n different cards can lie."""
    if n == 0:
        return 1
    return n * number_of_orders(n - 1)


@exercise(
    number_of_orders,
    "Any of the n cards can come first. In how many orders can the other n - 1 follow it?",
    "The base case is n == 0. An empty deck has exactly one order, so return 1.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "Every result is 0, as happens if the base case gives 0. It must give 1.": lambda n: 0,
        "An empty deck has exactly one order, so the result for 0 is 1.": (
            lambda n: number_of_orders(n) if n else 0
        ),
        "Multiply by n. Do not add it.": lambda n: 1 + n * (n + 1) // 2,
    }
    attempt.agrees([3, 2, 1, 0, *range(4, 10)], mistakes)
    if attempt.is_quick(9):
        attempt.agrees([*range(10, 26), 52])
    return "For 52 cards, the number has 68 digits."


def highest_card(hand: list[int]) -> int:
    """The largest number in a list of one or more."""
    if len(hand) == 1:
        return hand[0]
    return max(hand[0], highest_card(hand[1:]))


@exercise(
    highest_card,
    "Follow the broken version on [4, 9]. With which lists does it call itself?",
    "It needs a base case. What is the highest card of a hand of one card?",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "It goes on until the hand is empty. Stop earlier, with a base case for one card.": (
            lambda hand: hand[len(hand)]
        ),
        "It never looks at the last card.": lambda hand: max(hand[:-1], default=0),
        "It returns the first card, whatever the others are.": lambda hand: hand[0],
        "It returns the last card, whatever the others are.": lambda hand: hand[-1],
        "That is the lowest card.": min,
    }
    hands = [[4, 9], [9, 4], [7], [3, 12, 5], [1]]
    hands += [list(hand) for size in (1, 2, 3, 4) for hand in product((1, 2, 3), repeat=size)]
    rng = Random(0)
    hands += [rng.choices(range(1, 14), k=size) for size in range(1, 14) for _ in range(4)]
    attempt.agrees(hands, mistakes)
    return "It finds the highest card in every hand that was tried."


def count_cards(pile: Any) -> int:
    """How many cards are in a pile. A pile is one card (an int), or a list of piles."""
    if isinstance(pile, int):
        return 1
    total = 0
    for part in pile:
        total += count_cards(part)
    return total


@exercise(
    count_cards,
    "The base case is a single card: isinstance(pile, int) is True. How many cards is that?",
    "Otherwise the pile is a list. Call count_cards on each of its parts, and add the results.",
)
def _(attempt: Attempt) -> str:
    def adding(for_a_card: Function, for_nothing: int) -> Function:
        def total(pile: Any) -> Any:
            if isinstance(pile, int):
                return for_a_card(pile)
            return sum(map(total, pile)) if pile else for_nothing

        return total

    rng = Random(0)

    def random_pile(depth: int) -> Any:
        if depth == 0 or rng.random() < 0.2:
            return rng.randint(1, 13)
        return [random_pile(depth - 1) for _ in range(rng.randrange(4))]

    mistakes: Mistakes = {
        "It adds up the cards' numbers. Each card counts as 1.": adding(lambda card: card, 0),
        "An empty list holds no cards.": adding(lambda card: 1, 1),
        "A part of the list may hold many cards. Count them with another call.": (
            lambda pile: 1 if isinstance(pile, int) else len(pile)
        ),
    }
    piles: list[Any] = [[3, 5], [3, [5, 8]], [3, [5, [8, 2]], []], 7, [], [[[[[[[[4]]]]]]]]]
    parts: list[Any] = [1, 9, [], [9], [[]], [1, 2], [[1], 2]]
    piles += [list(pile) for size in (1, 2, 3) for pile in product(parts, repeat=size)]
    piles += [random_pile(depth) for depth in range(2, 8) for _ in range(10)]
    attempt.agrees(piles, mistakes)
    return "It is right at every depth that was tried."


def ways_to_make(hand: list[int], target: int) -> int:
    """How many selections of the cards add up to the target."""
    if target == 0:
        return 1
    if len(hand) == 0:
        return 0
    with_first = ways_to_make(hand[1:], target - hand[0])
    without_first = ways_to_make(hand[1:], target)
    return with_first + without_first


@exercise(
    ways_to_make,
    "A selection either uses the first card or does not. Count each kind, and add the two counts.",
    "If it uses the first card, the other cards must make target - hand[0].",
    "There are two base cases. A target of 0 gives 1. With no cards left, any other gives 0.",
)
def _(attempt: Attempt) -> str:
    def selections(hand: list[int], target: int) -> list[tuple[int, ...]]:
        sizes = range(len(hand) + 1)
        return [cards for n in sizes for cards in combinations(hand, n) if sum(cards) == target]

    mistakes: Mistakes = {
        "It finds whether there is a way. Count all the ways.": (
            lambda hand, target: ways_to_make(hand, target) > 0
        ),
        "Two cards of the same rank are different cards.": (
            lambda hand, target: len(set(selections(sorted(hand), target)))
        ),
        "It misses the selections that use the last card.": (
            lambda hand, target: ways_to_make(hand[:-1], target)
        ),
        "A selection may have any number of cards, not only two.": (
            lambda hand, target: sum(len(cards) == 2 for cards in selections(hand, target))
        ),
    }
    inputs = [([5, 5, 10], 15), ([1, 2, 3], 3), ([4], 4), ([4], 3), ([2, 2, 2], 4)]
    for size in range(1, 5):
        for hand in combinations_with_replacement((3, 1, 2), size):
            inputs += [(list(hand), target) for target in range(1, sum(hand) + 2)]
    rng = Random(0)
    for size in range(5, 11):
        inputs += [(rng.choices(range(1, 14), k=size), target) for target in (15, 24, 31, 40)]
    attempt.agrees(inputs, mistakes)
    return "Each card is either used or not, so ten cards give 1,024 selections to consider."
