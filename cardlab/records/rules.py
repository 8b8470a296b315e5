"""What a sound record holds: each card of the deck once, or hands of the right sizes."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

from cardlab.cards import Card, flaw_in
from cardlab.records.messages import counted
from cardlab.records.tokens import SHORTHAND, Face, bare, face_of, filled, is_card, name_for

Hands = list[list[str]]  # a record's tokens, hand by hand, or all of them in one list
Notation = Callable[[str], Face | None]  # a token's face, or None if it is not written this way
STRANGER = -1  # the number of a token that is not in the deck


class Numbering(dict[str, int]):
    """Each token's position in a deck. It is worked out once for each spelling of a card."""

    def __init__(self, deck: Counter[Face], notation: Notation) -> None:
        self.positions = {face: position for position, face in enumerate(deck)}
        self.notation = notation

    def __missing__(self, token: str) -> int:
        face = self.notation(token)
        if face is None or face not in self.positions:
            return STRANGER
        self[token] = self.positions[face]
        return self[token]


class Rule:
    """What orders and deals have in common: a deck, its notation, and the cards in a record."""

    def __init__(self, deck: Counter[Face], notation: Notation, size: int) -> None:
        self.deck = deck
        self.notation = notation
        self.size = size
        self.numbering = Numbering(deck, notation)

    def in_deck(self, token: str) -> bool:
        return self.numbering[token] != STRANGER

    def is_card(self, token: str) -> bool:
        """Is it in the deck, or at least written like the deck's cards, as 99 is beside 1 to 10?"""
        raise NotImplementedError

    def check(self, hands: Hands) -> tuple[list[int], str]:
        """The cards' positions in the deck, and the record's flaw, which is "" if it is sound."""
        raise NotImplementedError


class OrderRule(Rule):
    """An order holds each card of the deck once.

    >>> OrderRule([7, 8, 9], face_of).check([["9", "7", "7"]])
    ([2, 0, 0], 'card 7 twice and no card 8')
    """

    def __init__(self, deck: Sequence[Face], notation: Notation, one_suit: bool = False) -> None:
        super().__init__(Counter(deck), notation, len(deck))
        self.one_suit = one_suit  # only ranks are compared, and each row may have its own suit

    def is_card(self, token: str) -> bool:
        return self.in_deck(token) or (self.notation(token) is not None and is_card(token))

    def check(self, hands: Hands) -> tuple[list[int], str]:
        (cards,) = hands
        numbers = list(map(self.numbering.__getitem__, cards))
        different = set(numbers)
        if STRANGER in different and filled(cards) != cards:  # empty cells do not count
            return self.check([filled(cards)])
        if STRANGER in different or not 0 < len(numbers) == len(different) == self.size:
            return numbers, self._flaw(cards, numbers)
        if self.one_suit and len(suits_in(cards)) > 1:
            return numbers, "cards of two suits"
        return numbers, ""

    def _flaw(self, cards: list[str], numbers: list[int]) -> str:
        faces = [card if (face := self.notation(card)) is None else face for card in filled(cards)]
        if not faces:
            return "no cards"
        if set(numbers) == {STRANGER}:
            return f"{faces[0]!r:.40} in place of the cards"
        if abs(len(faces) - self.size) > 2 and STRANGER not in numbers:
            return f"{counted(len(faces), 'card')}, not {self.size}"
        return flaw_in(faces, list(self.deck), name_for) or ""


class DealRule(Rule):
    """A deal holds hands of the given sizes, with no more copies of a card than the deck has.

    With `replace`, each card is a draw of its own, so any card may come again. With `any_size`, a
    row may hold any number of draws.

    >>> DealRule(Counter([1, 2, 3]), [2]).check([["3", "3"]])
    ([2, 2], '2 of card 3, but the deck has 1')
    """

    def __init__(
        self,
        deck: Counter[Face],
        sizes: Sequence[int],
        replace: bool = False,
        any_size: bool = False,
    ) -> None:
        super().__init__(deck, self._face_of, sum(sizes))
        self.sizes = tuple(sizes)
        self.replace = replace
        self.any_size = any_size
        self.faces = list(deck)
        self.copies = list(deck.values())
        self.kinds = {type(face) for face in deck} - {str}

    def _face_of(self, token: str) -> Face | None:
        """A word of the deck stands for itself, even "00" or "1s"."""
        return bare(token) if bare(token) in self.deck else face_of(token)

    def is_card(self, token: str) -> bool:
        return self.in_deck(token) or type(face_of(token)) in self.kinds

    def check(self, hands: Hands) -> tuple[list[int], str]:
        hands = [filled(hand) for hand in hands]
        cards = list(chain(*hands))
        numbers = list(map(self.numbering.__getitem__, cards))
        if STRANGER in numbers:
            return numbers, _not_in_the_deck(cards[numbers.index(STRANGER)])
        return numbers, self.too_many_copies(numbers) or self._wrong_sizes(hands)

    def too_many_copies(self, numbers: Sequence[int]) -> str:
        if self.replace or len(set(numbers)) == len(numbers):
            return ""
        for number, count in Counter(numbers).items():
            if number != STRANGER and count > self.copies[number]:
                card = name_for(self.faces[number])
                return f"{count} of {card}, but the deck has {self.copies[number]}"
        return ""

    def _wrong_sizes(self, hands: Hands) -> str:
        sizes = tuple(map(len, hands))
        if sizes in (self.sizes, (self.size,)) or (self.any_size and any(sizes)):
            return ""
        if not any(sizes):
            return "no cards"
        noun = "card" if sizes == (1,) else "cards"
        return f"{as_sum(sizes)} {noun}, not {as_sum(self.sizes)}"


def _not_in_the_deck(token: str) -> str:
    flaw = f"{token!r:.40}, which is not in the deck"
    if "joker" in token.lower():
        return f"{flaw} (write big joker or small joker)"
    if SHORTHAND.fullmatch(token) and not token.isdecimal():
        return f"{flaw} (write each card with its suit, as in Ah Kh)"
    return flaw


def as_sum(sizes: Sequence[int]) -> str:
    """The sizes of hands, as in "17 + 17 + 17"."""
    return " + ".join(map(str, sizes))


def suits_in(cards: Sequence[str]) -> set[int | None]:
    return {face.suit for face in map(face_of, cards) if isinstance(face, Card)}
