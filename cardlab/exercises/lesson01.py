"""Exercises for lesson 01, cards as numbers."""

from numbers import Integral
from typing import Any

import numpy as np

from cardlab.cards import Card
from cardlab.exercises.checker import Attempt, Wrong, exercise
from cardlab.pictures import Picture, card_pixels, show_pixels, sprite_sheet


def rank_and_suit(n: int) -> tuple[int, int]:
    """The rank (1 to 13) and the suit (0 to 3) of card n."""
    return n % 13 + 1, n // 13


@exercise(
    rank_and_suit,
    "Card 15 has one full suit before it, and 2 cards left over. Which operation gives each?",
    "The suit is n // 13. The remainder counts from 0, but ranks count from 1.",
)
def _(attempt: Attempt) -> str:
    for n in range(52):
        got = tuple(attempt(n, returns=(tuple, list), wanted="a pair (rank, suit)"))
        rank, suit = rank_and_suit(n)
        if got != (rank, suit):
            causes: dict[Any, str] = {
                (0, suit): "Add the 1 after taking the remainder, or kings become 0.",
                (rank - 1, suit): "Remainders start at 0, but the ace has rank 1.",
                (suit, rank): "The rank comes first.",
                (rank, n / 13): "/ keeps the fraction; // counts whole suits.",
            }
            raise attempt.differs(got, (rank, suit), causes.get(got, ""))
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
    for n in range(52):
        rank, suit = rank_and_suit(n)
        got = attempt(rank, suit, returns=Integral, wanted="a whole number")
        if got != n:
            causes = {
                4 * (rank - 1)
                + suit: "Each suit's 13 cards lie together: it is the suit that skips.",
                n + 1: "Ranks count from 1, but card numbers count from 0.",
                n - 13: "Suits already count from 0.",
            }
            raise attempt.differs(got, n, causes.get(got, ""))
    return "It undoes rank_and_suit for all 52 cards."


def crop(sheet: Any, n: int) -> Any:
    """The pixels of card n, cut out of the sheet."""
    x, y = n % 13 * 80, n // 13 * 105
    return sheet[y : y + 105, x : x + 80]


@exercise(
    crop,
    "First find x and y, the card's top left corner. Then take a slice.",
    "An array is indexed by row first: sheet[top:bottom, left:right].",
)
def _(attempt: Attempt) -> tuple[str, Picture]:
    sheet = sprite_sheet()
    for n in range(55):
        got = attempt(sheet, n, returns=np.ndarray, wanted="a slice of the sheet")
        if got.shape[:2] != (105, 80):
            cause = "Rows (y) come first in an array, then columns (x)." * (
                got.shape[:2] == (80, 105)
            )
            size = f"{got.shape[0]} pixels high and {got.shape[1]} wide"
            raise Wrong(f"Your card {n} is {size}, not 105 high and 80 wide. {cause}".strip())
        if not np.array_equal(got, card_pixels(n)):
            other = next((k for k in range(54) if np.array_equal(got, card_pixels(k))), None)
            seen = "no whole card" if other is None else f"card {other}, the {Card(other).name}"
            raise Wrong(
                f"For card {n} you cut out {seen}. The column is n % 13, with no + 1, "
                "and the row is n // 13."
            )
    cut = np.hstack([attempt(sheet, n) for n in (0, 15, 37, 53, 54)])
    return "Here are five that your function cut out.", show_pixels(cut, "Five cards.")


def hand_at(deck: list[int], k: int) -> list[int]:
    """Hand number k (counting from 0) of four cards. The deck is left as it was."""
    return deck[4 * k : 4 * k + 4]


@exercise(
    hand_at,
    "Write down the positions that hands 0, 1 and 2 should take. Where does each start?",
    "There are two bugs: where the slice starts, and that a slice stops before its end.",
)
def _(attempt: Attempt) -> str:
    for size in 8, 52:
        deck = list(range(100 + size, 100, -1))
        for k in range(size // 4):
            given = deck.copy()
            got = list(attempt(given, k, returns=(list, tuple), wanted="a list of four cards"))
            if given != deck:
                raise Wrong(
                    f"{attempt.last} changed the deck. Look at the cards; do not take them."
                )
            if got != hand_at(deck, k):
                cause = "Each earlier hand has used up four cards."
                if len(got) == 3:
                    cause = "A slice stops before its end, so four cards need start:start + 4."
                raise attempt.differs(got, hand_at(deck, k), cause)
    return "Thirteen hands, and no card in two of them."
