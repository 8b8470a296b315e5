"""The deal of Dou Dizhu (Fight the Landlord): three hands of 17, and three cards set aside."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from cardlab.arguments import kind_of, whole_number, yes_or_no
from cardlab.cards import BIG_JOKER, SMALL_JOKER, Card
from cardlab.deck import Deck
from cardlab.messages import flaw_in

__all__ = ["SEATS", "Deal", "bombs", "deal", "has_rocket", "seat_of", "sort_hand"]

SEATS = ("A", "B", "C")
HAND_SIZE = 17


def strength(card: Card) -> int:
    """Where a card stands in this game: 3 is lowest, then up to K, A, 2 and the two jokers."""
    if card.rank is None:
        return card.number
    return (card.rank - 3) % 13


def sort_hand(cards: Iterable[Card]) -> tuple[Card, ...]:
    """The cards from weakest to strongest.

    >>> sort_hand(map(Card, [53, 0, 1, 2, 12]))
    (3♦, K♦, A♦, 2♦, big joker)
    """
    return tuple(sorted(_cards_in(cards), key=lambda card: (strength(card), card)))


def has_rocket(hand: Iterable[Card]) -> bool:
    """Does the hand hold both jokers, the strongest play in the game?"""
    cards = _cards_in(hand)
    return Card(SMALL_JOKER) in cards and Card(BIG_JOKER) in cards


def bombs(hand: Iterable[Card]) -> list[int]:
    """The ranks of which the hand holds all four cards."""
    counts = Counter(card.rank for card in _cards_in(hand) if card.rank)
    return [rank for rank, count in counts.items() if count == 4]


def seat_of(position: int, blocks: bool = False) -> int | None:
    """Which seat (0, 1 or 2) gets the card at this position? None for the landlord's three."""
    whole_number(position, "A position", 0)
    yes_or_no(blocks, "blocks")

    if position >= 3 * HAND_SIZE:
        return None
    if blocks:
        return position // HAND_SIZE
    return position % 3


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
        flaw = flaw_in(order, _cards_in(range(54)), str)
        if flaw:
            raise ValueError(f"Dou Dizhu needs each card once, but this deck has {flaw}.")
        object.__setattr__(self, "order", order)  # what was given may be good for one reading only

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """The three hands, each sorted."""
        hands: list[list[Card]] = [[], [], []]
        for position, card in enumerate(self.order):
            seat = seat_of(position, self.blocks)
            if seat is not None:
                hands[seat].append(card)
        return tuple(sort_hand(hand) for hand in hands)

    @property
    def landlord_cards(self) -> tuple[Card, ...]:
        """The three cards left for whoever becomes the landlord."""
        return sort_hand(self.order[3 * HAND_SIZE :])

    def __repr__(self) -> str:
        piles = dict(zip(SEATS, self.hands, strict=True))
        piles["Landlord's cards"] = self.landlord_cards
        lines = [f"{name}: {' '.join(map(str, cards))}" for name, cards in piles.items()]
        return "\n".join(lines)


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
