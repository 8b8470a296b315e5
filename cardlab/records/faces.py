"""How a card is written. Its *face* is what it stands for: a whole number, a `Card` or a word."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from cardlab.cards import Card, find_card, find_rank

Face = int | Card | str
WRAPPING = " \t[](){}\"'`‘’“”\ufeff\u200b\x00\x1a"  # what may stand around a card
MISSING = {"none", "null", "nil", "nan", "na", "n/a", "#n/a", "undefined", "?", "..."}

WHOLE_NUMBER = re.compile(r"\+?[0-9]{1,15}(\.0*|,0+)?")  # 7, 7.0 or 7,0
EXPONENT_FORM = re.compile(r"[0-9](\.[0-9]*)?e\+?0{0,2}[0-2]")  # 7.0e+00, as numpy saves it
DATE_OR_TIME = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?!\d)|\d\d?:\d\d")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
WORD = re.compile(
    rf"""
    \d\d?\ {MONTH},?\ \d{{4}}\b | {MONTH}\ \d\d?,?\ \d{{4}}\b      # 4 March 2026
    | \w+\ of\ (?:diamond|club|heart|spade)s?\b
    | (?:small|little|black|big|red)\ joker\b
    | [^\s,;|\[\](){{}}"']+ (?:'\w+:?)?                            # O'Neil
    """,
    re.IGNORECASE | re.VERBOSE,
)
ONLY_NUMBERS = re.compile(r"[0-9, ]*")

# Several cards in one word.
RANK = "(?:10|[2-9TJQKAtjqka])"
POKER_HAND = re.compile(rf"(?i)({RANK}[shdc♠♥♦♣]){{2,}}")  # AhKd
BRIDGE_SUIT = re.compile(rf"[♠♥♦♣]{RANK}*")  # ♠AK2
BRIDGE_HAND = re.compile(rf"({RANK}*\.){{3}}{RANK}*")  # AK.2..QJ
CHAIN = re.compile(r"\w+(-\w+){3,}|\w+([/.]\w+){4,}|\d-\d-\d")  # unlike 3-12-25, never a date


class ListCell(str):
    """A cell that holds a list, as in JSON. Its items are known, and are never guessed.

    >>> cell = ListCell(["Red Bolt", "Hill"])
    >>> cell, cell.items
    ('[Red Bolt, Hill]', ['Red Bolt', 'Hill'])
    """

    items: list[str]

    def __new__(cls, items: list[str]) -> "ListCell":
        cell = super().__new__(cls, f"[{', '.join(items)}]")
        cell.items = items
        return cell


@lru_cache(maxsize=8192)
def face_of(text: str) -> Face | None:
    """The number, card or word that a text stands for. Dates and missing values have no face.

    >>> [face_of(text) for text in ["7", "7.0", "Q", "Qh", "Fire", "deck:", "1/2/25", "None"]]
    [7, 7, 12, Q♥, 'fire', None, None, None]
    """
    word = bare(text)
    if WHOLE_NUMBER.fullmatch(word) or EXPONENT_FORM.fullmatch(word):
        number = float(word.replace(",", "."))
        return int(number) if number.is_integer() else None
    if not word.strip("0123456789 +-.,_"):  # "1 2" is not a 12, and -1 is no card
        return None
    if word in MISSING or word.endswith(":") or DATE_OR_TIME.match(word):
        return None
    return find_card(word.removesuffix(".")) or find_rank(word) or word


def word_of(text: str) -> Face | None:
    """The face in a deck of words. There, mahjong's 1s is no ace of spades, and K is no 13."""
    face = face_of(text)
    return face if face is None or bare(text).isdecimal() else bare(text)


def rank_of(text: str) -> Face | None:
    """The face in a deck of one suit, whichever suit that is."""
    face = face_of(text)
    return face.rank if isinstance(face, Card) else face


def bare(text: str) -> str:
    """A text in lower case, without the quotes or brackets around it."""
    return text.strip(WRAPPING).lower()


def has_a_face(text: str) -> bool:
    """Could it be a card, in a deck of words?"""
    return face_of(text) is not None


def is_card(text: str) -> bool:
    """Is it a number or a card's name? Whether a word is a card depends on the deck."""
    return isinstance(face_of(text), int | Card)


def is_missing(text: str) -> bool:
    """Is it what a program prints where it has no value?"""
    return bare(text) in MISSING


def is_value(text: str) -> bool:
    return is_card(text) or is_missing(text)


def is_like_a_card(text: str) -> bool:
    """Is it a value, or a slip for one, such as -1, Kx or AKs?"""
    return is_value(text) or bool(re.fullmatch("-?[0-9]+|[0-9TJQKA]{1,3}[a-z]?", text))


def is_name(text: str) -> bool:
    return isinstance(face_of(text), Card)


def items_in(cell: str) -> list[str]:
    """The cards, or other words, that a cell holds.

    >>> items_in("AhKd ♠Q10 J..2., ten of hearts")
    ['Ah', 'Kd', 'Q♠', '10♠', 'J♠', '2♦', 'ten of hearts']
    >>> items_in("6-4"), items_in("3-12-25")
    (['6', '4'], ['3-12-25'])
    """
    if isinstance(cell, ListCell):
        return cell.items
    if ONLY_NUMBERS.fullmatch(cell) and not WHOLE_NUMBER.fullmatch(cell):  # the commonest, quickly
        return cell.replace(",", " ").split()
    if is_card(cell):
        return [cell]
    return [item for word in WORD.findall(cell) for item in _cards_in(word)]


def items_of(cells: Iterable[str]) -> list[str]:
    return [item for cell in cells for item in items_in(cell)]


@lru_cache(maxsize=8192)
def _cards_in(word: str) -> list[str]:
    if is_value(word):
        return [word]
    if POKER_HAND.fullmatch(word):
        return re.findall(f"{RANK}.", word)
    if BRIDGE_SUIT.fullmatch(word):
        return [rank + word[0] for rank in re.findall(RANK, word)]
    if BRIDGE_HAND.fullmatch(word):
        suits = zip("♠♥♦♣", word.split("."), strict=True)
        return [rank + suit for suit, ranks in suits for rank in re.findall(RANK, ranks)]
    if CHAIN.fullmatch(word) and all(map(is_card, parts := re.split("[-/.]", word))):
        return parts
    if not DATE_OR_TIME.match(word) and all(map(is_card, parts := word.split("-"))):
        return parts
    return [word] if re.search(r"\w", word) else []


def as_cell(value: Any) -> str:
    """A Python value as a file would have it. Anything with a rank and a suit is one card.

    >>> as_cell(7), as_cell([3, 1]).items, as_cell({"rank": "K", "suit": "hearts"})
    ('7', ['3', '1'], 'K_of_hearts')
    """
    if isinstance(value, str | int | float):
        return str(value)
    if isinstance(value, list | tuple) and not hasattr(value, "suit"):
        return ListCell([as_cell(item) for item in value])
    if find_card(str(value)):
        return str(value)
    rank = _part(value, "rank", "value", "face")
    suit = _part(value, "suit")
    if rank is None or suit is None:
        return str(value).removesuffix(" 00:00:00")  # a workbook's dates come with a time
    return f"{rank}_of_{suit}"


def _part(card: Any, *names: str) -> Any:
    """The key with one of these names, or the attribute with the first. An enum gives its name."""
    if isinstance(card, Mapping):
        parts = {str(key).lower(): part for key, part in card.items()}
        part = next((parts[name] for name in names if parts.get(name) is not None), None)
    else:
        part = getattr(card, names[0], None)
    return getattr(part, "name", part)


def natural_order(face: Face) -> list[Any]:
    """A key that sorts cards by their numbers, and "card2" before "card10"."""
    parts = re.split("([0-9]{1,15})", face if isinstance(face, str) else str(int(face)))
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]
