"""Recorded orders: a row for each shuffled deck."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, permutations, product
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import checked_cards, kind_of, yes_or_no
from cardlab.cards import Card, flaw_in
from cardlab.records.layout import Layout, a_rank, any_word, find_layout
from cardlab.records.lines import Skipped, Source, as_line, as_token, opened
from cardlab.records.rows import (
    Face,
    Sieve,
    face_of,
    filled,
    name_for,
    notes_on,
    phrase_for,
    sample_of,
    tokens,
)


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

    @property
    def names(self) -> list[str]:
        return [str(face) for face in self.faces]

    @property
    def phrases(self) -> list[str]:
        """What a report calls each card. Another program's card 15 need not be our 3♣."""
        return [phrase_for(face) for face in self.faces]

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader of a report should know about how the file was read."""
        return (*self.warnings, *notes_on(self.skipped, self.labels, self.unit))

    def numbered(self, order: Iterable[Any] | str) -> NDArray[np.int16]:
        """One order of these cards, given by their names or numbered from 0, as numbers from 0."""
        written = tokens(order) if isinstance(order, str) else kind_of(order, Iterable, "The start")
        notation = any_word if isinstance(self.faces[0], str) else face_of
        faces = [notation(as_token(card)) for card in written]
        if Counter(faces) == Counter(range(len(self.faces))):
            return np.array(faces, np.int16)
        if flaw := flaw_in(faces, self.faces, name_for):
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
    kind_of(
        table, Iterable, "Orders", "a table with a row for each deck (for a file, use read_orders)"
    )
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
    skip_bad, sample = yes_or_no(skip_bad, "skip_bad"), sample_of(source)
    if source.is_pbn:
        raise ValueError("this is a PBN file of bridge deals: read it with read_deals.")
    layout = find_layout(sample, columns)
    reading, size, numbers = layout.reading, checked_cards(len(layout.deck)), _Numbers(layout)
    sieve = Sieve(source, sample, layout)
    decks, lines, label = bytearray(), bytearray(), None
    while chunk := list(islice(source.lines, 1000)):
        texts = [text for _, text in chunk]
        table = numbers.plain_table(texts) if label == "" else None
        table = numbers.table(map(reading.cards, texts)) if table is None else table
        # Nearly every line is plainly a shuffled deck. Only the others need a closer look.
        keep = (np.sort(table) == np.arange(size)).all(axis=1) & (layout.notation is not a_rank)
        keep &= (table != np.arange(size)).any(axis=1)
        for i in np.flatnonzero(~keep | (label is None)):
            if label is None or not keep[i]:
                cards = reading.cards(texts[i])
                keep[i] = sieve.keeps(chunk[i], layout.flaw(cards))
                table[i] = numbers.table([filled(cards)])[0]
                label = reading.label(texts[i]) if keep[i] and label is None else label
        decks += table[keep].tobytes()
        lines += np.array([number for number, _ in chunk], np.int32)[keep].tobytes()
    table, found = np.frombuffer(decks, np.int16).reshape(-1, size), np.frombuffer(lines, np.int32)
    sieve.finish(
        len(table), skip_bad, "If some columns are not cards, give --columns; for hands, --hands."
    )
    source.warnings[:0] = [*_sorted_hands(table[:60], layout.deck), *layout.doubts]
    labels = (label,) if label and not sieve.header and not label.startswith("item ") else ()
    skipped, doubts = tuple(sorted(source.skipped)), tuple(source.warnings)
    return Orders(table, layout.deck, source.name, skipped, doubts, labels, found, source.unit)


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


class _Numbers(dict[str, str]):
    """Each spelling that has been met, and its card's number as a character, which joins fast."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.known = layout, {face: i for i, face in enumerate(layout.deck)}

    def __missing__(self, token: str) -> str:
        number = self.known.get(self.layout.notation(token), self.layout.size)
        if number < self.layout.size:
            self[token] = chr(number)
        return chr(number)

    def table(self, rows: Iterable[list[str]]) -> NDArray[np.int16]:
        """The rows' cards as numbers. What is no card, or no whole row, is one past the last."""
        size = self.layout.size
        coded = [
            "".join(itemgetter(*r)(self)) if len(r) == size else chr(size) * size for r in rows
        ]
        return np.frombuffer(bytearray("".join(coded), "utf-16-le"), "<i2").reshape(-1, size)

    def plain_table(self, lines: Sequence[str]) -> NDArray[np.int16] | None:
        """The same, but far quicker, if the lines hold nothing but numbers without gaps."""
        (first, *_, last), text = self.layout.deck, "\n".join(lines).encode(errors="replace")
        text = text.translate(bytes.maketrans(b",;[]", b"    "))
        if isinstance(first, int) and last == first + self.layout.size - 1:
            with suppress(ValueError):
                if text.strip() and not text.translate(None, b"0123456789 \t\n"):
                    table = np.loadtxt(text.decode().split("\n"), np.int64, ndmin=2) - first
                    if table.shape == (len(lines), self.layout.size):
                        return table.clip(-1, self.layout.size).astype(np.int16)
        return None
