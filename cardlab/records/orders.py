"""Recorded orders: a row for each shuffled deck.

The deck is the set of tokens of one notation that most rows share, and a row is a deck when it
holds each of them once. docs/reference.md has the rule in full.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, count, islice, pairwise, permutations, product, takewhile
from operator import itemgetter
from statistics import median_high
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import checked_cards, kind_of, yes_or_no
from cardlab.cards import Card, flaw_in
from cardlab.records import rows
from cardlab.records.decks import listed_cards
from cardlab.records.lines import (
    Skipped,
    Source,
    as_line,
    as_token,
    natural_order,
    notes_on,
    opened,
)
from cardlab.records.rows import Cut, Face, Place, Table, face_of, filled, is_card, tokens

Notation = Callable[[str], Any]  # a token's card, or None if it is not written in this way
TO_SPACES = bytes.maketrans(b",;[]'\"", b"      ")


@dataclass(frozen=True, eq=False)
class Orders:
    """Decks with their cards numbered from 0. `faces[k]` is what the record called card k."""

    decks: NDArray[np.int16]
    faces: tuple[Face, ...]
    source: str = "recorded orders"
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # what stood beside the first deck
    lines: Any = field(default=(), repr=False)  # where each deck was found
    unit: str = "row"
    file_name: str = ""
    sha256: str = ""
    how_read: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [str(face) for face in self.faces]

    @property
    def phrases(self) -> list[str]:
        """What a report calls each card. Another program's card 15 need not be our 3♣."""
        return [rows.phrase_for(face) for face in self.faces]

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader of a report should know about how the file was read."""
        notes = [*self.warnings, *notes_on(self.skipped, self.unit)]
        if self.labels:
            notes.append(f"Read as labels, not as cards: {list(self.labels)!r:.80} and the like.")
        return tuple(notes)

    def numbered(self, order: Iterable[Any] | str) -> NDArray[np.int16]:
        """One order of these cards, given by their names or numbered from 0, as numbers from 0."""
        written = tokens(order) if isinstance(order, str) else kind_of(order, Iterable, "The start")
        notation = any_word if isinstance(self.faces[0], str) else face_of
        faces = [notation(as_token(card)) for card in written]
        if isinstance(order, str) and len(faces) < len(self.faces):  # it may have ranges
            faces = [*listed_cards(order)]
        if Counter(faces) == Counter(range(len(self.faces))):
            return np.array(faces, np.int16)
        if flaw := flaw_in(faces, self.faces, rows.name_for):
            raise ValueError(f"The start has {flaw}; it must hold each recorded card once.")
        return np.array([self.faces.index(face) for face in faces], np.int16)

    def spelled(self, order: Iterable[int]) -> str:
        """An order of these cards in few words, such as "A♦ to K♦, 3♣, 2♣"."""
        stretches: list[list[Any]] = []
        for face in (self.faces[number] for number in order):
            goes_on = stretches and not isinstance(face, str) and not str(face).startswith("A")
            if not (goes_on and int(face) == int(stretches[-1][-1]) + 1):
                stretches.append([])
            stretches[-1].append(face)
        return ", ".join(
            f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run))
            for run in stretches
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.decks, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.decks)

    def __iter__(self) -> Iterator[NDArray[np.int16]]:
        return iter(self.decks)

    def __getitem__(self, index: Any) -> Any:
        return self.decks[index]

    def __repr__(self) -> str:
        cards = f"{len(self.faces)} cards ({self.names[0]} to {self.names[-1]})"
        return "\n".join([f"{self.source}: {len(self):,} orders of {cards}", *self.notes])


def read_orders(
    path: str | os.PathLike[str], columns: Any = None, skip_bad: bool = False
) -> Orders:
    """Read decks, one to a row, from a text file or a workbook; "-" is standard input.

    `columns` says where the cards are, as "2-11", "2,4-6" or a heading. Bad rows raise a ValueError
    that lists them, unless `skip_bad`. The result converts to an array, with the cards numbered
    from 0, and keeps their `names` and the lines that were `skipped`.
    """
    with opened(path) as source:
        return orders_in(source, columns, skip_bad)


def as_orders(table: Any) -> Orders:
    """Any table of orders, read just as a file with the same rows would be."""
    if isinstance(table, Orders):
        return table
    table = np.asarray(table) if hasattr(table, "__array__") and np.ndim(table) else table
    wanted = "a table with a row for each deck (for a file, use read_orders)"
    kind_of(table, Iterable, "Orders", wanted)
    table = table if isinstance(table, np.ndarray) and table.ndim else list(table)
    if not len(table):
        raise ValueError("The table of orders is empty: it needs a row for each deck.")
    with suppress(ValueError, TypeError):  # the quick way, for a faultless table of numbers
        numbers = np.asarray(table)
        if numbers.dtype.kind in "iuf" and numbers.ndim == 2 and 0 <= numbers[0].min() < 14:
            deck = int(numbers[0].min()) + np.arange(checked_cards(numbers.shape[1]))
            if (np.sort(numbers) == deck).all():
                decks = numbers.astype(np.int16) - np.int16(deck[0])
                return Orders(decks, tuple(deck.tolist()), lines=range(1, len(decks) + 1))
    source = Source("recorded orders", "row")
    source.lines = enumerate(map(_as_text, table), 1)
    try:
        return orders_in(source, None, False)
    except ValueError as error:
        raise ValueError(f"{str(error)[0].upper()}{str(error)[1:]}") from None


def _as_text(row: Any) -> str:
    if isinstance(row, (Mapping, Set)) or not isinstance(row, Iterable):
        raise ValueError(f"each row must be a list of cards, not {row!r:.60}.")
    return row if isinstance(row, str) else as_line(row) or "[]"


def orders_in(source: Source, columns: Any, skip_bad: bool) -> Orders:
    """The decks on the lines of a source."""
    skip_bad, sample = yes_or_no(skip_bad, "skip_bad"), source.sample
    if source.is_pbn:
        raise ValueError("this is a PBN file of bridge deals: read it with read_deals.")
    layout = find_layout(sample, columns)
    place, size, numbers = layout.place, checked_cards(len(layout.deck)), _Numbers(layout)
    sieve = rows.Sieve(source, layout)
    decks, lines, label = bytearray(), bytearray(), None
    left_to_right = sorted(place.columns) == list(place.columns)
    while chunk := list(islice(source.lines, 1000)):
        texts = [text for _, text in chunk]
        table = numbers.bare_table(texts) if label == "" and left_to_right else None
        table = numbers.table(map(place.cards, texts)) if table is None else table
        # Nearly every line is plainly a shuffled deck. Only the others need a closer look.
        keep = (np.sort(table) == np.arange(size)).all(axis=1)
        if layout.notation is a_rank:  # each row's suits must be looked at
            keep[:] = False
        keep &= (table != np.arange(size)).any(axis=1)
        lengths = np.array([*map(len, texts)])  # a long line may hold a second deck
        keep &= lengths <= lengths.min(initial=10**9, where=keep) + size
        for i in range(len(chunk)):
            if label is None or not keep[i]:
                cards = place.cards(texts[i])
                keep[i] = sieve.keeps(chunk[i], layout.flaw(cards))
                table[i] = numbers.table([filled(cards)])[0]
                label = place.label(texts[i]) if keep[i] and label is None else label
        decks += table[keep].tobytes()
        lines += np.array([number for number, _ in chunk], np.int32)[keep].tobytes()
    table, found = np.frombuffer(decks, np.int16).reshape(-1, size), np.frombuffer(lines, np.int32)
    advice = "If some columns are not cards, give --columns; for hands, --hands."
    sieve.finish(len(table), skip_bad, " ".join(layout.doubts) or advice)
    source.warnings[:0] = [*_sorted_hands(table[:60], layout.deck), *layout.doubts]
    labels = (label,) if label and not sieve.header and not label.startswith("item ") else ()
    skipped, doubts = tuple(sorted(source.skipped)), tuple(source.warnings)
    orders = Orders(table, layout.deck, source.name, skipped, doubts, labels, found, source.unit)
    how_read = (f"{len(table):,} decks of {size} cards were read.",)
    return replace(orders, file_name=source.file_name, sha256=source.sha256, how_read=how_read)


def _sorted_hands(decks: NDArray[np.int16], faces: Sequence[Any]) -> list[str]:
    """A warning, if every row is in order but for breaks that always come at the same places."""
    keys = [np.arange(len(faces))]
    if isinstance(faces[0], Card):  # players sort by rank or by suit, from the ace, the 2 or the 3
        suit = np.array([card.suit or 0 for card in faces])
        for lowest in 1, 2, 3:
            rank = np.array([(card.rank - lowest) % 13 if card.rank else 99 for card in faces])
            keys += [rank, *(rank + 13 * np.array(order)[suit] for order in permutations(range(4)))]
    different = len(np.unique(decks, axis=0))
    for key, sign in product(keys, (1, -1)):
        broken = (sign * np.diff(key[decks]) < 0).mean(axis=0)
        sizes = np.diff([-1, *np.flatnonzero(broken), len(faces) - 1])
        beyond_luck = different > 2 and different * (len(faces) - len(sizes)) >= 30
        if beyond_luck and len(sizes) > 1 and sizes.min() > 1 and broken[broken > 0].min() > 0.5:
            return [
                "These rows look like sorted hands, and any such record is biased as an order. "
                f"To test the deals, give --hands {','.join(map(str, sizes))}, or use read_deals."
            ]
    return []


class _Numbers(dict[str | bytes, str]):
    """Each spelling that has been met, and its card's number as a character, which joins fast."""

    def __init__(self, layout: "Layout") -> None:
        self.layout, self.known = layout, {face: i for i, face in enumerate(layout.deck)}

    def __missing__(self, token: str | bytes) -> str:
        text = token.decode() if isinstance(token, bytes) else token
        number = self.known.get(self.layout.notation(text), self.layout.size)
        if number < self.layout.size:
            self[token] = chr(number)
        return chr(number)

    def table(self, lines: Iterable[list[str]]) -> NDArray[np.int16]:
        """The rows' cards as numbers. What is no card, or no whole row, is one past the last."""
        size = self.layout.size
        coded = [
            "".join(itemgetter(*r)(self)) if len(r) == size else chr(size) * size for r in lines
        ]
        return self._as_array("".join(coded))

    def bare_table(self, lines: Sequence[str]) -> NDArray[np.int16] | None:
        """The same, but far quicker, if each line holds a deck's worth of tokens and no label."""
        (first, *_, last), size = self.layout.deck, self.layout.size
        text = "\n".join(lines).encode(errors="replace").translate(TO_SPACES)
        only_digits = text.strip() and not text.translate(None, b"0123456789 \t\n")
        if only_digits and isinstance(first, int) and last == first + size - 1:
            with suppress(ValueError):
                table = np.loadtxt(text.decode().split("\n"), np.int64, ndmin=2) - first
                if table.shape == (len(lines), size):
                    return table.clip(-1, size).astype(np.int16)
        text = text.replace(b" of ", b"_of_").replace(b" joker", b"_joker")
        cards = (text + b"\n").replace(b"\n", b" _ ").split()
        if len(cards) != len(lines) * (size + 1) or set(cards[size :: size + 1]) != {b"_"}:
            return None
        del cards[size :: size + 1]  # the marks that ended the lines
        return self._as_array("".join(itemgetter(*cards)(self)))

    def _as_array(self, coded: str) -> NDArray[np.int16]:
        return np.frombuffer(bytearray(coded, "utf-16-le"), "<i2").reshape(-1, self.layout.size)


# The rule.


def a_name(token: str) -> Card | None:
    return face if isinstance(face := face_of(token), Card) else None


def a_number(token: str) -> int | None:
    return face if isinstance(face := face_of(token), int) else None


def a_rank(token: str) -> int | None:
    """For a sheet in which each row has a suit of its own."""
    return card.rank if (card := a_name(token)) else None


def any_word(token: str) -> str | None:
    return None if face_of(token) is None else token.strip(rows.WRAPPING).lower()


@dataclass(frozen=True)
class Layout:
    """Where a file's cards are, how they are written, and which they are."""

    place: Place
    notation: Notation
    deck: tuple[Face, ...]
    doubts: Sequence[str] = ()
    sound: float = 0  # the share of the first rows that are decks, of those that look like them
    decks: int = 0  # and how many they are

    @property
    def size(self) -> int:
        return len(self.deck)

    def is_card(self, token: str) -> bool:
        face = self.notation(token)
        return face in self.deck or (face is not None and is_card(token))

    def flaw(self, cards: Sequence[str]) -> str | None:
        """What stops these tokens from being the deck, if anything does."""
        faces = [t if (face := self.notation(t)) is None else face for t in filled(cards)]
        if set(faces).isdisjoint(self.deck):
            return f"{faces[0]!r:.40} in place of the cards" if faces else "no cards"
        if abs(len(faces) - self.size) > 2 and set(faces) <= set(self.deck):
            return f"{len(faces)} card{'s' if len(faces) > 1 else ''}, not {self.size}"
        if len(faces) != self.size or set(faces) != set(self.deck):
            return flaw_in(faces, self.deck, rows.name_for)
        if self.notation is a_rank and len(_suits(cards)) > 1:
            return "cards of two suits"
        return None


def find_layout(sample: Sequence[str], columns: Any) -> Layout:
    """The deck is where `columns` says, or where the file marks it, or in its longest stretch."""
    cut = rows.cut_for(sample)
    chosen = None if columns is None else rows.chosen_place(columns, sample)
    cells = map(chosen.cards if chosen else cut, sample)
    lines = [[card for cell in line for card in rows.cards_of(cell)] for line in cells]
    notation = _notation(lines)
    if chosen:
        found = [_layout(sample, chosen, notation)]
    else:
        found = _layouts(sample, cut, notation, _shared(_body(lines, notation)))
    # A card of two words is no larger for being read as two cards.
    best = max(
        found, key=lambda it: (it.sound > 0.5, len(tokens(as_line(it.deck))), it.decks, it.sound)
    )
    if best.sound <= 0.5 and (misfit := _misfit(lines, best)):
        raise ValueError(f"no deck was found. {misfit}")
    for other in (it.place for it in found if it.sound > 0.5 and it.size == best.size):
        if other.cut is best.place.cut and other.columns != best.place.columns:
            choice = f"--columns {best.place.option} or --columns {other.option}"
            raise ValueError(f"each row holds two decks: choose {choice}.")
    return best


def _layouts(sample: Sequence[str], cut: Cut, notation: Notation, shared: set[Any]) -> list[Layout]:
    """The markings that take in at least half the shared cards, or else the longest stretches."""

    def in_deck(token: str) -> bool:
        return notation(token) in shared

    table, lists = Table(sample, cut, in_deck), Table(sample, rows.by_lists, in_deck)
    # A line that lacks the others' separator is one cell, but that marks nothing off.
    in_cells = 2 * sum(len(row) > 1 for row in table.rows) > len(table.rows)
    marking = [table, lists] if in_cells or cut is rows.by_spaces else [lists]
    cells = [Place(t.cut, [i], crowded=True) for t in marking for i in t.crowded()]
    marked = [_layout(sample, place, notation) for place in [*cells, *table.headed()]]
    found = [layout for layout in marked if 2 * layout.size >= len(shared)]
    # Between spaces, a name of two words moves the cards out of their cell.
    if not all(it.place.cut is rows.by_spaces and it.place.crowded for it in found):
        return found
    sizes = {layout.size for layout in found}
    for t in table, Table(sample, rows.loosely, in_deck):
        for run in t.stretches() or [range(0)]:
            place, doubts = _less_labels(t, run, notation)
            found.append(replace(_layout(sample, place, notation), doubts=doubts))
    return [layout for layout in found if layout.size in sizes or not sizes]


def _notation(lines: Sequence[Sequence[str]]) -> Notation:
    """Names or numbers, whichever the rows share more of; or words, if any is shuffled too."""
    suits = [*filter(None, map(_suits, lines))]
    own_suits = [suit for suit in suits if len(suit) == 1]
    by_rank = 2 * len(own_suits) > len(suits) and len(set().union(*own_suits)) > 1
    bodies = {way: _body(lines, way) for way in (a_rank if by_rank else a_name, a_number)}
    usual = max(bodies, key=lambda way: len(_shared(bodies[way])) * len(bodies[way]))
    if len(_shared(bodies[usual])) < 2:
        return any_word
    shared = _shared(table := _body(lines, any_word))
    table = [[word for word in row if word in shared and row.count(word) == 1] for row in table]

    def change_places(a: str, b: str) -> bool:
        return any(b in row[: row.index(a)] for row in table if a in row)

    for row in table:
        for trio in zip(row, row[1:], row[2:], strict=False):
            if not is_card(trio[1]) and all(change_places(*two) for two in combinations(trio, 2)):
                return any_word
    return usual


def _suits(cards: Sequence[str]) -> set[int | None]:
    return {card.suit for card in map(a_name, cards) if card}


def _body(lines: Sequence[Sequence[str]], notation: Notation) -> list[list[Any]]:
    """The cards on each of the lines that look like decks."""
    table = [[face for face in map(notation, line) if face is not None] for line in lines]
    sizes = [len(row) if len(row) > 1 else 0 for row in table]
    return [table[i] for i in rows.records_among(lines, sizes)]


def _shared(table: Sequence[Sequence[Any]]) -> set[Any]:
    seen = Counter(face for row in table for face in set(row) - {None})
    return {face for face, times in seen.items() if 2 * times > len(table)}


def _layout(sample: Sequence[str], place: Place, notation: Notation) -> Layout:
    """The deck that the rows share in this place."""
    lines = [filled(place.cards(text)) for text in sample]
    table = _body(lines, notation)
    size = max(len(_shared(table)), median_high([*map(len, table)] or [0]))
    deck = [face for face, _ in Counter(chain(*map(dict.fromkeys, table))).most_common(size)]
    if notation is a_name and size in (52, 54) and len(deck) < size:  # one is lost, another doubled
        deck = [Card(number) for number in range(size)]
    elif notation is a_number and len(deck) == size - 1 and max(deck) - min(deck) < size:
        deck = list(range(min(deck), min(deck) + size))
    deck.sort(key=natural_order if notation is any_word else None)
    layout = Layout(place, notation, tuple(deck))
    sound = sum(not layout.flaw(line) for line in lines)
    return replace(layout, sound=sound / len(table), decks=sound) if table else layout


def _less_labels(table: Table, run: range, notation: Notation) -> tuple[Place, list[str]]:
    """The stretch without the labels at its ends, and a doubt for each end that could be either."""
    block = [{i: notation(row[i]) if i < len(row) else None for i in run} for row in table.rows]
    steady = {i: block[0][i] for i in run if all(row[i] == block[0][i] for row in block)}
    deck = _shared([[*row.values()] for row in block])
    unbroken = _unbroken(deck) if notation is a_number else set()
    if len(unbroken) >= max(3, len(deck) - 2) and deck - unbroken <= set(steady.values()):
        deck = unbroken  # 2026 is no card beside 1 to 10
    headers = [row for row in table.above if len(filled(row)) >= len(run)]
    sparse = [row for row in table.above if len(row) >= run.stop and len(filled(row)) > 2]
    spare, width = len(run) - len(deck), max(table.width, run.stop)
    one_is_lost = spare == 1 and len(run) in (52, 54)

    def decks_in(window: range) -> list[dict[int, Any]]:
        return [row for row in block if {row[i] for i in window} == deck]

    def is_label(i: int) -> bool:
        values = [row[i] for row in decks_in(cards)]
        has_header = bool(headers) or any(filled([row[i]]) for row in sparse)
        if not set(values) <= deck:
            return None not in values
        if i in steady:  # it repeats a card, as an off-by-one error does
            return (has_header or i < cards.start) and not one_is_lost
        return has_header or (notation is a_number and _counts_rows(values, i < cards.start))

    windows = [run[i : i + len(deck)] for i in range(spare, -1, -1) if spare < max(4, len(deck))]
    cards = max(windows, key=lambda window: len(decks_in(window)), default=run)
    if not cards or 2 * len(decks_in(cards)) <= len(block):
        cards = run
    elif not all(map(is_label, {*run} - {*cards})):
        doubt = f"If some columns are not cards, give --columns {Place(table.cut, cards).option}."
        return Place(table.cut, run, width=width), [] if one_is_lost else [doubt]

    ends = [] if headers else [cards.start - 1, cards.stop]
    beyond_luck = len(cards) ** len(block[1:]) > 5 and len(steady) < len(run)
    if beyond_luck or not (deck == unbroken or notation in (a_name, a_rank)):
        ends += [cards.start, cards.stop - 1]
    place = Place(table.cut, cards, width=width)
    return place, [_doubt(place, i, steady[i]) for i in steady if i in ends]


def _unbroken(numbers: set[int]) -> set[int]:
    """The numbers from the lowest up to the first gap."""
    return set(takewhile(numbers.__contains__, count(min(numbers, default=0))))


def _doubt(place: Place, column: int, face: Any) -> str:
    taken, other = ("card", "label") if column in place.columns else ("label", "card")
    option = replace(place, columns=sorted({*place.columns} ^ {column}) or [column]).option
    doubt = f"Column {column + 1} always holds {face}, and was read as a {taken}."
    return f"{doubt} If it is a {other}, give --columns {option}."


def _counts_rows(numbers: list[int], leading: bool) -> bool:
    """Do they go up by one? Before the cards, they may also skip, go down or start again."""
    if leading and numbers in (sorted(numbers), sorted(numbers, reverse=True)):
        return True
    return all(b == a + 1 or (leading and b == min(numbers)) for a, b in pairwise(numbers))


def _misfit(lines: Sequence[Sequence[str]], best: Layout) -> str:
    """What these lines are, if they are plainly not a deck to a row."""
    table = _body(lines, best.notation)
    seen, size = set(chain(*table)), median_high([*map(len, table)] or [0])
    numbers = zip(*_body(lines, a_number), strict=False)
    counters = sum(_counts_rows([*column], leading=True) for column in numbers)  # a trial, a place
    if len(lines) > 3 and all(len(line) in (1, 1 + counters) for line in lines[1:]):
        return "Each line has one card: give each deck a row of its own."
    columns = list(zip(*table[-len(seen) :], strict=False))
    if len(seen) > 2 and all(set(column) == seen for column in columns):
        return "The decks run down the columns: transpose the table, so that each is a row."
    no_copies = all(len(set(row)) == len(row) for row in table[1:]) and "..." not in chain(*lines)
    if len(table) > 2 and no_copies and len(seen) > size + max(2, size / 10):
        return "The rows look like parts of a deck. If they are hands, give their size by --hands."
    return "" if best.size > 1 else "Each deck needs a row of its own. For hands, give --hands."
