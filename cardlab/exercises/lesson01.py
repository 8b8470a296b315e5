"""Exercises for lesson 01, cards as numbers."""

from functools import partial
from random import Random
from typing import Any

import numpy as np

from cardlab.adapter import name_of
from cardlab.exercises.attempt import Attempt, Mistakes, Wrong
from cardlab.exercises.registry import exercise
from cardlab.pictures import Picture, show_pixels, sprite_sheet


def rank_and_suit(n: int) -> tuple[int, int]:
    """The rank (1 to 13) and the suit (0 to 3) of card n."""
    rank = n % 13 + 1
    suit = n // 13
    return rank, suit


@exercise(
    rank_and_suit,
    "Card 15 has one full suit before it, and 2 cards left over. Which operation gives each?",
    "The suit is n // 13. The remainder counts from 0, but ranks count from 1.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "Remainders start at 0, but the ace has rank 1.": lambda n: (n % 13, n // 13),
        "Add the 1 after the remainder, or kings get rank 0.": lambda n: ((n + 1) % 13, n // 13),
        "The rank comes first.": lambda n: (n // 13, n % 13 + 1),
        "The suit must be a whole number. Use //, not /.": lambda n: (n % 13 + 1, n / 13),
    }
    attempt.agrees(range(52), mistakes)
    return "All 52 cards are right."


def card_number(rank: int, suit: int) -> int:
    """The number of the card with this rank (1 to 13) and suit (0 to 3)."""
    return 13 * suit + rank - 1


@exercise(
    card_number,
    "How many cards come before the first card of suit 2?",
    "Skip 13 cards for each earlier suit, and then rank - 1 more.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "Each suit's 13 cards lie together.": lambda rank, suit: 4 * (rank - 1) + suit,
        "Ranks count from 1, but card numbers count from 0.": lambda rank, suit: 13 * suit + rank,
        "Suits already count from 0.": lambda rank, suit: card_number(rank, suit - 1),
    }
    attempt.agrees(map(rank_and_suit, range(52)), mistakes)
    return "It undoes rank_and_suit for all 52 cards."


def crop(sheet: Any, n: int) -> Any:
    """The pixels of card n, cut out of the sheet."""
    x = (n % 13) * 80
    y = (n // 13) * 105
    return sheet[y : y + 105, x : x + 80]


@exercise(
    crop,
    "First find x and y, the card's top left corner. Then take a slice.",
    "An array is indexed by row first: sheet[top:bottom, left:right].",
)
def _(attempt: Attempt) -> tuple[str, Picture]:
    sheet = sprite_sheet()
    mistakes: Mistakes = {
        "Rows (y) come first in an array, then columns (x).": (
            lambda sheet, n: sheet[n % 13 * 80 :, n // 13 * 105 :][:80, :105]
        ),
        "A slice stops before its end, so do not subtract 1.": lambda sheet, n: crop(sheet, n)[
            :-1, :-1
        ],
        "The column is n % 13, with no + 1.": lambda sheet, n: crop(sheet[:, 80:], n),
    }
    inputs = [(sheet, n) for n in range(55)]
    attempt.agrees(inputs, mistakes, explain=partial(_what_was_cut, attempt))
    cut = np.hstack([attempt(sheet.copy(), n) for n in (0, 15, 37, 53, 54)]).astype(sheet.dtype)
    return "Your function cuts out all 55 pictures correctly.", show_pixels(cut, "Five cards.")


def _what_was_cut(attempt: Attempt, sheet: Any, n: int) -> str:
    """Say which rows and columns the attempt takes, by giving it a sheet of coordinates."""
    rows, columns, _ = np.indices(sheet.shape)
    call = f"{name_of(attempt.function)}(sheet, {n})"
    try:
        taken = [np.array(attempt(numbers, n)) for numbers in (rows, columns)]
    except (Wrong, ValueError):
        return ""
    if taken[0].ndim != sheet.ndim:
        return ""
    right = _rectangle(crop(rows, n), crop(columns, n))
    if taken[0].size == 0:
        return f"{call} took no pixels at all. Card {n} has {right}."
    if _rectangle(*taken) == right:
        return ""
    return f"{call} took {_rectangle(*taken)}. Card {n} has {right}."


def _rectangle(rows: Any, columns: Any) -> str:
    return f"rows {rows.min()} to {rows.max()} and columns {columns.min()} to {columns.max()}"


def hand_at(deck: list[int], k: int) -> list[int]:
    """Hand number k (counting from 0) of four cards. The deck is left as it was."""
    start = 4 * k
    return deck[start : start + 4]


@exercise(
    hand_at,
    "Write down the positions that hands 0, 1 and 2 should take. Where does each start?",
    "There are two bugs: where the slice starts, and that a slice stops before its end.",
)
def _(attempt: Attempt) -> str:
    deck = list(range(51, -1, -1))
    for k in 1, 0, 12:
        given = deck.copy()
        attempt(given, k)
        if given != deck:
            raise Wrong(f"{attempt.last} changed the deck.", "Copy the cards. Do not remove them.")
    mistakes: Mistakes = {
        "A slice stops before its end, so this one has three cards.": lambda d, k: d[k : k + 3],
        "The start is right, but a slice stops before its end.": lambda d, k: hand_at(d, k)[:3],
        "Each earlier hand has used up four cards.": lambda d, k: d[k : k + 4],
        "Hands count from 0.": lambda d, k: hand_at(d, k - 1),
    }
    decks = [deck[:8], deck, *(Random(size).sample(range(size), size) for size in (4, 52, 54, 104))]
    attempt.agrees([(cards, k) for cards in decks for k in range(len(cards) // 4)], mistakes)
    return "A deck of 52 gives thirteen hands, and no card is in two of them."
