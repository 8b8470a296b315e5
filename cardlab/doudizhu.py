"""The deal of Dou Dizhu (Fight the Landlord): three hands of 17, and three cards set aside."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from cardlab.arguments import kind_of, whole_number, yes_or_no
from cardlab.cards import BIG_JOKER, SMALL_JOKER, Card, flaw_in
from cardlab.deck import Deck

__all__ = ["SEATS", "Deal", "bombs", "deal", "has_rocket", "seat_of", "sort_hand"]

SEATS = ("A", "B", "C")
HAND_SIZE = 17


def strength(card: Card) -> int:
    """Where a card stands in this game: 3 is lowest, then up to K, A, 2 and the two jokers."""
    return int(card) if card.rank is None else (card.rank - 3) % 13


def sort_hand(cards: Iterable[Card]) -> tuple[Card, ...]:
    """The cards from weakest to strongest.

    >>> sort_hand(map(Card, [53, 0, 1, 2, 12]))
    (3♦, K♦, A♦, 2♦, big joker)
    """
    return tuple(sorted(_cards_in(cards), key=lambda card: (strength(card), card)))


def has_rocket(hand: Iterable[Card]) -> bool:
    """Does the hand hold both jokers, the strongest play in the game?"""
    return {Card(SMALL_JOKER), Card(BIG_JOKER)} <= set(_cards_in(hand))


def bombs(hand: Iterable[Card]) -> list[int]:
    """The ranks of which the hand holds all four cards."""
    counts = Counter(card.rank for card in _cards_in(hand) if card.rank)
    return [rank for rank, count in counts.items() if count == 4]


def seat_of(position: int, blocks: bool = False) -> int | None:
    """Which seat (0, 1 or 2) gets the card at this position? None for the landlord's three."""
    if whole_number(position, "A position", 0) >= 3 * HAND_SIZE:
        return None
    return position // HAND_SIZE if yes_or_no(blocks, "blocks") else position % 3


@dataclass(frozen=True)
class Deal:
    """54 cards in the order they leave the pile, dealt one at a time or in blocks of 17."""

    order: tuple[Card, ...]
    blocks: bool = False

    def __post_init__(self) -> None:
        yes_or_no(self.blocks, "blocks")
        order = _cards_in(self.order)
        if len(order) != 54:
            raise ValueError(
                f"Dou Dizhu needs all 54 cards, as in Deck(jokers=True), not {len(order)}."
            )
        if flaw := flaw_in(order, _cards_in(range(54)), str):
            raise ValueError(f"Dou Dizhu needs each card once, but this deck has {flaw}.")

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """The three hands, each sorted."""
        return tuple(
            sort_hand(c for i, c in enumerate(self.order) if seat_of(i, self.blocks) == seat)
            for seat in range(3)
        )

    @property
    def landlord_cards(self) -> tuple[Card, ...]:
        """The three cards left for whoever becomes the landlord."""
        return sort_hand(self.order[3 * HAND_SIZE :])

    def __repr__(self) -> str:
        piles = zip((*SEATS, "Landlord's cards"), (*self.hands, self.landlord_cards), strict=True)
        return "\n".join(f"{name}: {' '.join(map(str, cards))}" for name, cards in piles)


def deal(cards: Deck | Iterable[Card | int], blocks: bool = False) -> Deal:
    """Deal out a whole deck with jokers, or any ordering of the 54 cards.

    >>> deal(Deck(jokers=True)).landlord_cards
    (K♠, small joker, big joker)
    """
    dealt = Deal(_cards_in(cards), blocks)
    if isinstance(cards, Deck):
        cards.deal(54)
    return dealt


def _cards_in(hand: Iterable[Card | int]) -> tuple[Card, ...]:
    hand = kind_of(hand, Iterable, "The cards", "a list of cards or of their numbers")
    return tuple(card if isinstance(card, Card) else Card(card) for card in hand)
