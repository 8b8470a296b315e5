"""A number from 0 to 53 as a playing card."""

import re
import reprlib
import unicodedata
from dataclasses import dataclass

from cardlab.arguments import whole_number

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("♦", "♣", "♥", "♠")
HOLLOW_SUITS = ("♢", "♧", "♡", "♤")
RANK_WORDS = (
    "ace", "two", "three", "four", "five", "six", "seven",
    "eight", "nine", "ten", "jack", "queen", "king",
)  # fmt: skip
SUIT_WORDS = ("diamonds", "clubs", "hearts", "spades")
SMALL_JOKER = 52
BIG_JOKER = 53


@dataclass(frozen=True, order=True)
class Card:
    """One card: 0 to 51 run from ace to king through ♦ ♣ ♥ ♠, and 52 and 53 are the jokers.

    >>> card = Card(15)
    >>> card, card.rank, card.suit, card.name
    (3♣, 3, 1, 'three of clubs')
    """

    number: int

    def __post_init__(self) -> None:
        number = whole_number(self.number, "A card's number", 0, BIG_JOKER)
        object.__setattr__(self, "number", number)  # a plain int, even when numpy supplied it

    @property
    def rank(self) -> int | None:
        """1 for an ace up to 13 for a king; None for a joker."""
        if self.number >= SMALL_JOKER:  # 52 and 53 are the jokers
            return None
        return self.number % 13 + 1

    @property
    def suit(self) -> int | None:
        """0 to 3 for ♦ ♣ ♥ ♠; None for a joker."""
        if self.number >= SMALL_JOKER:
            return None
        return self.number // 13

    @property
    def name(self) -> str:
        """The card as you would say it."""
        if self.rank is None or self.suit is None:
            return "small joker" if self.number == SMALL_JOKER else "big joker"
        return f"{RANK_WORDS[self.rank - 1]} of {SUIT_WORDS[self.suit]}"

    def __repr__(self) -> str:
        if self.rank is None or self.suit is None:
            return self.name
        return RANKS[self.rank - 1] + SUITS[self.suit]

    def __int__(self) -> int:
        return self.number

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read a card's name in any of the usual notations.

        >>> {Card.parse(text) for text in ["Th", "10H", "♥10", "Ten of Hearts"]}
        {10♥}
        """
        card = find_card(text) if isinstance(text, str) else None
        if card is None:
            raise ValueError(
                f"{reprlib.repr(text)} is not a card: write a rank and a suit, "
                "such as 10♥, Th or 'ten of hearts', or 'small joker' or 'big joker'."
            )
        return card


def _rank_spellings() -> dict[str, int]:
    """Every way to write a rank, such as "13", "k" and "king"."""
    spellings = {"t": 10}
    for rank in range(1, 14):
        spellings[str(rank)] = rank
        spellings[RANKS[rank - 1].lower()] = rank
        spellings[RANK_WORDS[rank - 1]] = rank
    return spellings


def _card_spellings() -> dict[str, int]:
    """Every way to write a card, such as "kh", "♥k" and "kingofhearts", with its number."""
    spellings = {}
    for rank_text, rank in RANK_SPELLINGS.items():
        for suit, word in enumerate(SUIT_WORDS):
            number = 13 * suit + rank - 1
            for suit_text in (SUITS[suit], HOLLOW_SUITS[suit], word[0], word, word[:-1]):
                spellings[rank_text + suit_text] = number
                spellings[suit_text + rank_text] = number
                spellings[rank_text + "of" + suit_text] = number
    for text in ("smalljoker", "littlejoker", "blackjoker", "joker1", "bj"):
        spellings[text] = SMALL_JOKER
    for text in ("bigjoker", "redjoker", "joker2", "rj"):
        spellings[text] = BIG_JOKER
    return spellings


RANK_SPELLINGS = _rank_spellings()
_SPELLINGS = _card_spellings()


def _plain(text: str) -> str:
    """Lower case, without spaces, dashes or the invisible mark that makes ♥ an emoji."""
    text = unicodedata.normalize("NFKC", text).lower()
    return re.sub(r"[\s_\ufe0e\ufe0f]|(?<=.)-", "", text)


def find_card(text: str) -> Card | None:
    """The card that `text` names, if it names one."""
    number = _SPELLINGS.get(_plain(text))
    return None if number is None else Card(number)


def find_rank(text: str) -> int | None:
    """The rank that `text` names, if it names one: "K", "king" and "13" are all 13."""
    return RANK_SPELLINGS.get(_plain(text))
