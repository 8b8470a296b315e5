"""Exercises for primer P2, arrays."""

from itertools import permutations, product
from typing import Any

import numpy as np

from cardlab.exercises.attempt import Attempt, Mistakes
from cardlab.exercises.registry import exercise

SHAPES = (1, 1), (1, 5), (5, 1), (2, 3), (4, 4), (7, 13), (40, 5), (60, 52), (300, 13)


def _dealt(rows: int, cards: int, deck: int = 52) -> Any:
    """An array in which each row holds the first cards of a shuffled deck."""
    rng = np.random.default_rng([rows, cards, deck])
    return np.array([rng.permutation(deck)[:cards] for _ in range(rows)])


def bottom_cards(decks: Any, k: int) -> Any:
    """The last k cards of every deck."""
    return decks[:, -k:]


@exercise(
    bottom_cards,
    "An array takes two slices: decks[rows, columns]. A colon alone means all of them.",
    "As in a list, the slice -k: means the last k.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "Those are the last k rows. Take all the rows, and the last k columns.": (
            lambda decks, k: decks[-k:]
        ),
        "Those are the first k columns.": lambda decks, k: decks[:, :k],
        "That is a single column. The slice -k: has a colon.": lambda decks, k: decks[:, -k],
        "It leaves out the first k columns. Keep the last k.": lambda decks, k: decks[:, k:],
        "It leaves out the last k columns. Keep only those.": lambda decks, k: decks[:, :-k],
        "Keep the cards in their order.": lambda decks, k: bottom_cards(decks, k)[:, ::-1],
    }
    inputs = [(np.array([[3, 0, 2, 1], [1, 2, 3, 0], [0, 3, 1, 2]]), k) for k in (2, 1, 3, 4)]
    for rows, cards in SHAPES:
        inputs += [(_dealt(rows, cards), k) for k in range(1, cards + 1) if k < 6 or k == cards]
    attempt.agrees(inputs, mistakes)
    return "One slice works on every deck at once."


def hearts_in_each(hands: Any) -> Any:
    """For each hand, how many of its cards are hearts."""
    is_heart = hands // 13 == 2
    return is_heart.sum(axis=1)


@exercise(
    hearts_in_each,
    "hands // 13 is the suit of every card. Compare it with 2 to get an array of True and False.",
    "True counts as 1 in a sum. sum(axis=1) adds along each row.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "That is the total for all the hands. Give sum an axis.": (
            lambda hands: hearts_in_each(hands).sum()
        ),
        "That is a count for each column. axis=1 gives one for each row.": (
            lambda hands: hearts_in_each(hands.T)
        ),
        "Now count the True values in each row.": lambda hands: hands // 13 == 2,
        "That is the fraction of hearts. Use sum for the count.": (
            lambda hands: hearts_in_each(hands) / hands.shape[1]
        ),
        "The suit is card // 13, not card % 13.": lambda hands: (hands % 13 == 2).sum(axis=1),
    }
    inputs = [np.array([[26, 3, 30], [0, 13, 51]]), np.array([[25, 26], [38, 39], [27, 37]])]
    inputs += [np.arange(52).reshape(52, 1), np.arange(52).reshape(4, 13)]
    attempt.agrees(inputs + [_dealt(*shape) for shape in SHAPES], mistakes)
    return "Compare, and then add along an axis: the lessons count most things in this way."


def with_ace_on_top(decks: Any) -> Any:
    """Only the decks whose first card is an ace."""
    top_cards = decks[:, 0]
    is_ace = top_cards % 13 == 0
    return decks[is_ace]


@exercise(
    with_ace_on_top,
    "decks[:, 0] is the first card of every deck. A card is an ace if card % 13 is 0.",
    "Make a mask with one True or False for each deck. decks[mask] keeps the rows that are True.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "That is the mask. Use it to select the rows.": lambda decks: decks[:, 0] % 13 == 0,
        "There are four aces: cards 0, 13, 26 and 39.": lambda decks: decks[decks[:, 0] == 0],
        "For an ace, card % 13 is 0, not 1.": lambda decks: decks[decks[:, 0] % 13 == 1],
        "The top card is in column 0.": lambda decks: decks[decks[:, -1] % 13 == 0],
        "Return the whole rows, not only their first cards.": lambda d: with_ace_on_top(d)[:, 0],
    }
    inputs = [np.array([[13, 5, 2], [4, 0, 9], [0, 7, 1]]), np.array([[39, 1], [26, 2], [1, 13]])]
    inputs += [np.array([[card, 51 - card] for card in range(52)])]
    attempt.agrees(inputs + [_dealt(*shape) for shape in SHAPES], mistakes)
    return "A mask selects rows without a loop."


def suit_counts(cards: Any) -> Any:
    """Four counts: how many of the cards have suit 0, 1, 2 and 3."""
    suits = cards // 13
    return np.bincount(suits, minlength=4)


@exercise(
    suit_counts,
    "cards // 13 gives the suits, and np.bincount counts how often each number appears.",
    "bincount stops at the largest number that it sees, unless you give it minlength=4.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "The last suits need a count even when it is 0. Use minlength=4.": (
            lambda cards: np.bincount(cards // 13)
        ),
        "A suit that is missing needs a count of 0.": (
            lambda cards: np.unique(cards // 13, return_counts=True)[1]
        ),
        "The suit is card // 13, not card % 4.": lambda cards: np.bincount(cards % 4, minlength=4),
        "Count the suits, cards // 13, not the cards.": lambda c: np.bincount(c, minlength=4),
    }
    hands = [[0, 14, 15, 30, 51], [3, 7, 20], [40, 2], *([card] for card in range(52))]
    hands += [[13 * a, 13 * b + 6, 13 * c + 12] for a, b, c in product(range(4), repeat=3)]
    hands += [_dealt(1, size)[0] for size in range(4, 53, 4)]
    hands += [_dealt(300, 5).ravel()]
    attempt.agrees(map(np.array, hands), mistakes)
    return "There are always four counts, even when a suit is missing."


def comes_before(decks: Any, a: int, b: int) -> Any:
    """The fraction of the decks in which card a is at an earlier position than card b."""
    positions = decks.argsort(axis=1)
    a_is_earlier = positions[:, a] < positions[:, b]
    return a_is_earlier.mean()


@exercise(
    comes_before,
    "decks[:, a] is the card at position a. You need the opposite: the position of card a.",
    "In decks.argsort(axis=1), column a holds the position of card a in each deck.",
    "Compare two columns. The mean of True and False values is the fraction that are True.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "It compares the cards at positions a and b. Compare the positions of cards a and b.": (
            lambda decks, a, b: np.mean(decks[:, a] < decks[:, b])
        ),
        "That is how often b comes before a.": lambda decks, a, b: comes_before(decks, b, a),
        "That is the count. Divide it by the number of decks.": (
            lambda decks, a, b: comes_before(decks, a, b) * len(decks)
        ),
    }
    decks = np.array([[1, 2, 0], [2, 0, 1], [2, 1, 0], [1, 2, 0]])
    inputs = [(decks, a, b) for a, b in permutations(range(3), 2)]
    for order, (a, b) in product(permutations(range(3)), permutations(range(3), 2)):
        inputs.append((np.array([order]), a, b))
    inputs.append((np.tile([1, 0], (300, 1)), 1, 0))
    for rows, cards in (3, 2), (5, 5), (7, 13), (301, 52):
        pairs = [(0, cards - 1), (cards - 1, 0), *_dealt(4, 2, cards).tolist()]
        inputs += [(_dealt(rows, cards, cards), a, b) for a, b in pairs]
    attempt.agrees(inputs, mistakes)
    return "After a fair shuffle it is close to 1/2, for any two cards."
