"""How a card is written: text is cut into tokens, and a token stands for a face.

A *token* is a piece of text such as "10♥", "7" or "deck:". Its *face* is the card that it stands
for: a whole number, a `Card` or a word. Dates, missing values and labels have no face.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import Any

from cardlab.cards import Card, find_card, find_rank

Face = int | Card | str
WRAPPING = " \t[](){}\"'`‘’“”\ufeff\u200b\x00\x1a"  # what may stand around a token
MISSING = {"none", "null", "nil", "nan", "na", "n/a", "#n/a", "undefined", "?", "..."}

WHOLE_NUMBER = re.compile(r"\+?[0-9]{1,15}(\.0*|,0+)?")  # 7, 7.0 or 7,0
EXPONENT_FORM = re.compile(r"[0-9](\.[0-9]*)?e\+?0{0,2}[0-2]")  # 7.0e+00, as numpy saves it
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\d\d?:\d\d")  # or a time of day
# Cards in a chain: 3-1-4-2 and 3-1-2 are no dates, and 3.1.4.2.5 is too long to be an address.
CHAIN = re.compile(r"\b(\w{1,3}(-\w{1,3}){3,}|\d-\d-\d|\d\d?([/.]\d\d?){4,})\b")
END_OF_LABEL = re.compile(r"=|(?<![0-9]):|:(?![0-9])")
QUOTED_ITEMS = re.compile(r"""', ?'|", ?\"""")
ONLY_NUMBERS = re.compile(r"\[?[0-9, ]*\]?")
SHORTHAND = re.compile(r"(10|[2-9TJQKA]){2}[so]?")  # a poker hand without its suits, such as AKs

# Phrases that are one token, although they have spaces.
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
LONG_DATE = re.compile(rf"(?i)\b(?:\d\d? {MONTH},? \d{{4}}|{MONTH} \d\d?,? \d{{4}})\b")
LONG_NAME = re.compile(r"(?i) of +(?=diamond|club|heart|spade)")  # ten of hearts
LONG_JOKER = re.compile(r"[lekgdLEKGD] (?i:(?<=ll |le |ck |ig |ed )(?=joker))")  # big joker
ASIDE = re.compile(r"\((?:[^\W\d]{2,} )*[\d.]+(?: [^\W\d]{2,}| s)*\)")  # (took 6 ms)
COMMENT = re.compile(r"(?<=[\d ] )# [^:\[]*$")  # at the end of a line
# Those patterns are slow, so each is tried only on text that has its sign. Any digit counts as 0.
PHRASES = {
    b" 0000": LONG_DATE,
    b" of ": LONG_NAME,
    b" joker": LONG_JOKER,
    b")": ASIDE,
    b"#": COMMENT,
}
DIGITS_TO_0 = bytes.maketrans(b"123456789", b"000000000")

# Several cards in one token.
RANK = "(?:10|[2-9TJQKAtjqka])"
POKER_HAND = re.compile(rf"(?i)({RANK}[shdc♠♥♦♣]){{2,}}")  # AhKd
BRIDGE_SUIT = re.compile(rf"[♠♥♦♣]{RANK}*")  # ♠AK2
BRIDGE_HAND = re.compile(rf"({RANK}*\.){{3}}{RANK}*")  # AK.2..QJ


class ListCell(str):
    """A cell that holds a list, such as a list in JSON. Its items are known, and are never guessed.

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
def face_of(token: str) -> Face | None:
    """The number, rank, card or word that a token stands for.

    >>> [face_of(token) for token in ["7", "7.0", "Q", "Qh", "Fire", "deck:", "1/2/25", "None"]]
    [7, 7, 12, Q♥, 'fire', None, None, None]
    """
    word = bare(token)
    if WHOLE_NUMBER.fullmatch(word) or EXPONENT_FORM.fullmatch(word):
        number = float(word.replace(",", "."))
        return int(number) if number.is_integer() else None
    if not word.strip("0123456789 +-.,_"):  # "1 2" is not a 12, and -1 is no card
        return None
    if word in MISSING or word.endswith(":") or DATE.match(word):
        return None
    return find_card(word) or find_rank(word) or word


def bare(token: str) -> str:
    """A token in lower case, without the quotes or brackets around it."""
    return token.strip(WRAPPING).lower()


def filled(cells: Iterable[str]) -> list[str]:
    """The cells that are not empty, without the quotes or brackets around them."""
    return [text for cell in cells if (text := cell.strip(WRAPPING))]


@lru_cache(maxsize=8192)
def is_card(token: str) -> bool:
    """Is it a number or a card's name? Whether a word is a card depends on the deck."""
    return isinstance(face_of(token), (int, Card))


def is_missing(token: str) -> bool:
    """Is it what a program prints where it has no value?"""
    return bare(token) in MISSING


def has_word(text: str) -> bool:
    """Does it have a letter, or start with a date?"""
    return bool(re.search(r"[^\W\d]", text) or DATE.match(text))


def name_for(face: Face) -> str:
    """A face in a message about a row: "card 7", "7♥" or "fire"."""
    return f"card {face}" if isinstance(face, int) else str(face)


def phrase_for(face: Face) -> str:
    """A face in a report: "card 7", "the seven of hearts" or "fire"."""
    return f"the {face.name}" if isinstance(face, Card) else name_for(face)


def natural_order(text: str) -> list[Any]:
    """A key that sorts "card2" before "card10"."""
    parts = re.split("([0-9]{1,9})", text)
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]


def tokens(text: str) -> list[str]:
    """Text cut at every separator. A label keeps its colon.

    >>> tokens("deck=[Ten of Hearts|2S], 10:30")
    ['deck:', 'Ten_of_Hearts', '2S', '10:30']
    """
    text = join_phrases(text)
    if ":" in text or "=" in text:
        text = END_OF_LABEL.sub(": ", text)
    if "-" in text or "/" in text or "." in text:
        text = CHAIN.sub(lambda found: re.sub("[-/.]", " ", found[0]), text)
        text = text.replace(" - ", " ")
    for mark in ",;|[](){}\"'":
        text = text.replace(mark, " ")
    return text.split()


def join_phrases(text: str) -> str:
    """Put underscores for the spaces inside a token.

    >>> join_phrases("4 March 2026 big joker (took 6 ms)")
    '4_March_2026 big_joker (took_6_ms)'
    """
    outline = text.encode(errors="replace").lower().translate(DIGITS_TO_0)
    for sign, phrase in PHRASES.items():
        if outline.find(sign) >= 0:
            text = phrase.sub(lambda found: found[0].replace(",", "").replace(" ", "_"), text)
    return text


def tokens_in(cells: Iterable[str]) -> list[str]:
    """What some cells hold: one card each, even if its name has spaces, or else their items."""
    return [token for cell in cells for token in ([cell] if is_card(cell) else items_in(cell))]


def items_in(cell: str) -> list[str]:
    """The items of a cell that holds several. If they are quoted, they may have spaces.

    >>> items_in("hand: AhKd ♠Q10 J..2.")
    ['Ah', 'Kd', 'Q♠', '10♠', 'J♠', '2♦']
    """
    if isinstance(cell, ListCell):
        return _cards_in_items(cell.items)
    if ("'" in cell or '"' in cell) and QUOTED_ITEMS.search(cell):
        return _cards_in_items(cell.split(","))
    if ONLY_NUMBERS.fullmatch(cell):  # the commonest case, quickly
        return cell.strip("[]").replace(",", " ").split()
    return between_dashes(cell) or _items_in_text(cell)


def between_dashes(cell: str) -> list[str]:
    """The cards of a cell that is nothing but cards joined by dashes, unless it could be a date.

    >>> between_dashes("6-4"), between_dashes("Ah-Kd-2c"), between_dashes("3-12-25")
    (['6', '4'], ['Ah', 'Kd', '2c'], [])
    """
    parts = cell.strip(WRAPPING).split("-")
    if len(parts) < 2 or DATE.match(cell.strip(WRAPPING)):
        return []
    return parts if all(map(is_card, parts)) else []


def _items_in_text(text: str) -> list[str]:
    return list(chain.from_iterable(map(_cards_in_token, tokens(text))))


def _cards_in_items(items: list[str]) -> list[str]:
    """The items of a list are cards, such as "Red Bolt", unless they are hands, such as "Ah Kd"."""
    first = [] if not items or is_card(items[0]) else _items_in_text(items[0])
    are_hands = len(first) > 1 and all(map(is_card, first))
    return _items_in_text(", ".join(items)) if are_hands else items


@lru_cache(maxsize=8192)
def _cards_in_token(token: str) -> list[str]:
    if POKER_HAND.fullmatch(token):
        return re.findall(f"{RANK}.", token)
    if BRIDGE_SUIT.fullmatch(token):
        return [rank + token[0] for rank in re.findall(RANK, token)]
    if BRIDGE_HAND.fullmatch(token) and token != "...":
        suits = zip("♠♥♦♣", token.split("."), strict=True)
        return [rank + suit for suit, ranks in suits for rank in re.findall(RANK, ranks)]
    return [] if token.endswith(":") else [token]
