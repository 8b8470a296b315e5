"""A deck as a caller describes it, such as "1-49", "standard*6" or "land*24 spell*36"."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from cardlab.arguments import kind_of, whole_number
from cardlab.cards import Card
from cardlab.records.faces import WORD, Face, as_cell, bare, face_of, is_card, natural_order

LARGEST_DECK = 1000  # of deals. An audit of orders has a lower limit
EXAMPLES = "as in 1-49, standard*6, 'standard BJ RJ' or 'land*24 spell*36'"
STANDARD = [Card(number) for number in range(52)]
WITH_JOKERS = [Card(number) for number in range(54)]
SUIT_LETTERS = str.maketrans("♦♣♥♠", "DCHS")
TYPED: dict[Face, str] = {Card(52): "BJ", Card(53): "RJ"}
LOOKS_LIKE_A_RANGE = re.compile(r"\w*\d\w*-\w*\d\w*|\d+-\w\w?|\w-\w")  # 1m-9m, 1-KS or a-z
Entry = tuple[str, int]  # a card or a range as it was written, and its number of copies
ACE_LAST = re.compile(r"(?i)(?<=[-–]) *A([SHDC♠♥♦♣]?)(?!\w)")  # 2S-AS
ACE_FIRST = re.compile(r"(?i)\bA([SHDC♠♥♦♣]?) *(?=[-–])")  # AS-2S


def read_deck(deck: Any) -> Counter[Face]:
    """How many copies there are of each card. The deck is text, a list, or a dict of copies.

    >>> read_deck("1-3*2, big joker")
    Counter({1: 2, 2: 2, 3: 2, big joker: 1})
    """
    entries = _entries(deck)
    for name, _ in entries:
        if (ends := _ends(name)) and int(ends[0]) > int(ends[1]):
            raise ValueError(
                f"The deck's range {name!r} runs downward. Write its lowest card first: "
                "aces are low, as in '9S-KS AS'."
            )
    copies = Counter(_cards(entries))
    if copies.total() < 2:
        raise ValueError(f"The deck must list from 2 to {LARGEST_DECK:,} cards, {EXAMPLES}.")
    return Counter({face: copies[face] for face in sorted(copies, key=natural_order)})


def listed_cards(text: str) -> list[Face]:
    """The cards that a text lists, in its own order. A range may run up or down.

    >>> listed_cards("AS-3S KH-JH"), listed_cards("1-3 7*2")
    ([A♠, 2♠, 3♠, K♥, Q♥, J♥], [1, 2, 3, 7, 7])
    """
    return _cards(_entries(text))


def with_aces_high(text: str) -> str:
    """The text with each ace at the end of a range put beyond its king.

    >>> with_aces_high("2S-AS AH-9H")
    '2S-KS AS AH KH-9H'
    """
    text = ACE_LAST.sub(r"K\1 A\1", text)
    return ACE_FIRST.sub(r"A\1 K\1", text)


def deck_text(cards: Iterable[Face] | Counter[Face]) -> str:
    """A deck in few words, as a caller could write it.

    >>> deck_text(read_deck("1 2 3 4 9 land*24"))
    '1-4 9 land*24'
    """
    deck = Counter(cards)
    parts = []
    for run in runs_in(sorted(deck, key=natural_order)):
        for copies, group in groupby(run, key=deck.__getitem__):
            faces = [TYPED.get(face, str(face).translate(SUIT_LETTERS)) for face in group]
            names = [f"{faces[0]}-{faces[-1]}"] if len(faces) > 2 else faces
            parts += [name if copies == 1 else f"{name}*{copies}" for name in names]
    return (", " if any(" " in part for part in parts) else " ").join(parts)


def is_complete(deck: Counter[Face]) -> bool:
    """Is it named cards, or the numbers from 0 or from 1, with no copies?"""
    numbers = [set(range(low, low + deck.total())) for low in (0, 1)]
    are_names = all(isinstance(face, Card) for face in deck)
    return deck.keys() in numbers or (are_names and len(deck) == deck.total())


def name_for(face: Face) -> str:
    """A face in a message about a row: "card 7", "7♥" or "fire"."""
    return f"card {face}" if isinstance(face, int) else str(face)


def phrase_for(face: Face) -> str:
    """A face in a report: "card 7", "the seven of hearts" or "fire"."""
    return f"the {face.name}" if isinstance(face, Card) else name_for(face)


def runs_in(faces: Iterable[Face]) -> list[list[Face]]:
    """The cards, cut wherever one is not next to the last, as a number or in its suit."""
    runs: list[list[Face]] = []
    for face in faces:
        if runs and _are_neighbours(runs[-1][-1], face):
            runs[-1].append(face)
        else:
            runs.append([face])
    return runs


def _are_neighbours(one: Face, other: Face) -> bool:
    if isinstance(one, Card) and isinstance(other, Card):
        return one.suit == other.suit and abs(one.number - other.number) == 1
    return isinstance(one, int) and isinstance(other, int) and abs(one - other) == 1


def _entries(deck: Any) -> list[Entry]:
    if isinstance(deck, str):
        return [_entry(name) for name in _names(deck)]
    if isinstance(deck, Mapping):
        counts = {card: whole_number(n, "The number of copies", 0) for card, n in deck.items()}
        return [(as_cell(card), count) for card, count in counts.items() if count]
    return [(as_cell(card), 1) for card in kind_of(deck, Iterable, "The deck")]


def _names(text: str) -> list[str]:
    """Spaces separate the names. But where there are commas, a name may have several words.

    >>> _names("bomb land*59"), _names("Bolt * 4, Black Lotus, 1-3 9")
    (['bomb', 'land*59'], ['Bolt*4', 'Black Lotus', '1-3', '9'])
    """
    text = re.sub(r" *[*×] *", "*", text.strip())
    text = re.sub(r"(?<=[\w♠♥♦♣])(?: +[-–] *|[-–] +|–)", "-", text)
    if "," not in text:
        return WORD.findall(text)
    names: list[str] = []
    for part in re.split("[,\n]", text):
        names += [part.strip()] if _is_one_name(part) else WORD.findall(part)
    return names


def _is_one_name(part: str) -> bool:
    words = WORD.findall(re.sub(r"\*\d+\s*$", "", part))
    if any("*" in word or _ends(word) or bare(word) == "standard" for word in words):
        return False
    return not all(map(is_card, words))


def _entry(text: str) -> Entry:
    name, star, times = text.partition("*")
    if not star:
        return name, 1
    if not times.isdecimal() or int(times[:9]) == 0:
        raise ValueError(f"The deck must list its cards, {EXAMPLES}; {text!r:.40} is none.")
    return name, int(times[:9])


def _cards(entries: list[Entry]) -> list[Face]:
    """Every card of the entries, copies included, in one notation."""
    faces = [_faces(name) for name, _ in entries]
    words = _kept_as_words([name for name, _ in entries], {face for f in faces for face in f})
    cards: list[Face] = []
    for (name, copies), named in zip(entries, faces, strict=True):
        if len(cards) + len(named) * copies > LARGEST_DECK:
            raise ValueError(f"The deck must list from 2 to {LARGEST_DECK:,} cards, {EXAMPLES}.")
        cards += ([bare(name)] if bare(name) in words else named) * copies
    return cards


def _kept_as_words(names: list[str], faces: set[Face]) -> set[str]:
    """The names that stand for themselves here, though elsewhere they are cards or numbers.

    Among mahjong's 1m and 1p, 1s is no ace of spades. In roulette, 00 is not 0.
    """
    words = set()
    if 2 * sum(isinstance(face, str) for face in faces) >= len(faces):
        words = {bare(name) for name in names if is_card(name) and not bare(name).isdecimal()}
    zeros = {bare(name) for name in names if 0 in _faces(name)}
    if len(zeros) > 1:
        words |= zeros & {"00", "000"}
    return words


def _faces(name: str) -> list[Face]:
    """The cards that one name stands for: a single card, a range or the standard deck."""
    if bare(name) == "standard":
        return list(STANDARD)
    if ends := _ends(name):
        first, last = map(int, ends)
        step = 1 if first <= last else -1
        numbers = range(first, last + step, step)[: LARGEST_DECK + 1]
        return [Card(n) if isinstance(ends[0], Card) else n for n in numbers]
    face = face_of(name)
    if face is None:
        raise ValueError(f"The deck must list its cards, {EXAMPLES}; {name!r:.40} is none.")
    if isinstance(face, str) and LOOKS_LIKE_A_RANGE.fullmatch(face):
        raise ValueError(
            f"{name!r:.40} is not a range of numbers or of playing cards, such as 1-9 or AS-KS. "
            "List each of its cards, as in '1m*4 2m*4 3m*4'."
        )
    return [face]


def _ends(name: str) -> list[Any]:
    """The first and last card of a range, or an empty list if the name is no range."""
    ends = [face_of(end) for end in name.split("-")]
    kinds = {type(end) for end in ends}
    return ends if len(ends) == 2 and kinds in ({int}, {Card}) else []
