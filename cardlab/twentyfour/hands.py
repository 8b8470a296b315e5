"""What counts as a hand, and as a target."""

from collections import Counter
from collections.abc import Iterable

from cardlab.arguments import kind_of, whole_number
from cardlab.cards import Card

Hand = Iterable[int | Card]
Numbers = tuple[int, ...]
MOST_CARDS = 6
LARGEST = 1_000_000


def numbers_of(hand: Hand) -> Numbers:
    """A hand's numbers from small to large. A card counts as its rank.

    >>> numbers_of([Card.parse("K♠"), 6, Card.parse("A♥")])
    (1, 6, 13)
    """
    kind_of(hand, Iterable, "A hand", "a list of numbers or cards")
    if isinstance(hand, Counter):
        hand = hand.elements()
    elif isinstance(hand, dict):  # its values may be counts, or anything else
        raise ValueError("A hand must be a list of numbers or cards, or a Counter, not a dict.")
    numbers = sorted(map(_number_of, hand))
    if not 1 <= len(numbers) <= MOST_CARDS:
        raise ValueError(f"A hand must have 1 to {MOST_CARDS} numbers, not {len(numbers)}.")
    return tuple(numbers)


def _number_of(card: int | Card) -> int:
    if not isinstance(card, Card):
        return whole_number(card, "Each number in a hand", 0, LARGEST)
    if card.rank is None:
        raise ValueError(f"The {card} has no value in this game: use the cards from ace to king.")
    return card.rank


def checked_target(target: int) -> int:
    """The target as a plain int, if it is within the limit."""
    return whole_number(target, "The target", 0, LARGEST)
