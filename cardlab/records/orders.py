"""Recorded orders: a table with a row for each shuffled deck."""

import re
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import checked_cards
from cardlab.cards import Card, find_card, find_rank, flaw_in

Face = int | Card  # what is written for a card: a number or a rank, or a card's full name


class Skipped(NamedTuple):
    """A line of a file that holds no deck."""

    line: int
    text: str
    reason: str


@dataclass(frozen=True, eq=False)
class Orders:
    """Decks with their cards numbered from 0. `faces[k]` is what the record called card k."""

    decks: NDArray[np.int16]
    faces: tuple[Face, ...]
    source: str = "recorded orders"
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # the first row's cells that were not taken for cards

    @property
    def names(self) -> list[str]:
        return [str(face) for face in self.faces]

    @property
    def phrases(self) -> list[str]:
        """What a report calls each card. Another program's card 15 need not be our 3♣."""
        return [f"the {f.name}" if isinstance(f, Card) else f"card {f}" for f in self.faces]

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader of a report should know about how the file was read."""
        lines = [s for s in self.skipped if s.text]
        notes = [f"Skipped line {s.line} ({s.reason}): {reprlib.repr(s.text)}" for s in lines[:5]]
        if len(lines) > 5:
            notes.append(f"Skipped {len(lines) - 5:,} more lines that hold no deck.")
        if self.labels:
            labels = reprlib.repr(list(self.labels))
            notes.append(f"Read as labels, not as cards: {labels} and the like.")
        return (*self.warnings, *notes)

    def numbered(self, order: Iterable[Any] | str) -> NDArray[np.int16]:
        """One order of these cards, given by their names or numbered from 0, as numbers from 0."""
        if isinstance(order, str):
            order = re.split(r"[,;]" if re.search("[,;]", order) else r"\s+", order.strip())
        faces = _faces(order, "The start")
        if Counter(faces) == Counter(range(len(self.faces))):
            return np.array(faces, np.int16)
        if flaw := flaw_in(faces, self.faces, face_name):
            raise ValueError(f"The start has {flaw}; it must hold each recorded card once.")
        return np.array([self.faces.index(face) for face in faces], np.int16)

    def spelled(self, order: Iterable[int]) -> str:
        """An order of these cards in few words, such as "A♦ to K♦, 3♣, 2♣"."""
        stretches: list[list[Face]] = []
        last = None
        for number in order:
            face = self.faces[number]
            if last is None or int(face) != int(last) + 1 or str(face).startswith("A"):
                stretches.append([])
            stretches[-1].append(last := face)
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


@lru_cache(maxsize=4096)
def face_of(text: str) -> Face | None:
    """The number, rank or card that a cell holds, if it holds one.

    >>> [face_of(text) for text in ["7", "7.0", "Q", "Qh", "Quentin"]]
    [7, 7, 12, Q♥, None]
    """
    text = unicodedata.normalize("NFKC", text).strip()
    if number := re.fullmatch(r"\+?([0-9]{1,9})(\.0*|,0+)?", text):
        return int(number[1])
    if re.fullmatch(r"[0-9](\.[0-9]*)?[eE]\+?0{0,2}[0-2]", text):  # as numpy.savetxt writes them
        return int(float(text)) if float(text).is_integer() else None
    if re.search(r"[0-9][\s_-]+[0-9]", text):  # "1 2" is two cards, not a 12
        return None
    return find_card(text) or find_rank(text)


def face_name(face: Face) -> str:
    return str(face) if isinstance(face, Card) else f"card {face}"


def usual_deck(rows: Sequence[Sequence[Any]], any_numbers: bool = False) -> tuple[Face, ...]:
    """The cards that most of the rows agree on. Numbers must leave no gaps."""
    size = Counter(map(len, rows)).most_common(1)[0][0]
    seen = Counter(face for row in rows for face in set(row) if isinstance(face, (int, Card)))
    cards = [face for face, _ in seen.most_common() if isinstance(face, Card)]
    if 2 * sum(seen[card] for card in cards) > seen.total():
        return tuple(sorted(cards[:size]))
    if any_numbers:
        return tuple(sorted([f for f, _ in seen.most_common() if isinstance(f, int)][:size]))
    numbers = [face for face, _ in seen.most_common(size) if isinstance(face, int)]
    # Numbers start at 0 or 1, unless every card says otherwise, as in a deck of 2 to 10.
    unbroken = len(numbers) == size and max(numbers) - min(numbers) == size - 1
    lowest = min(numbers) if unbroken and min(numbers) < 14 else int(seen[size] > seen[0])
    return tuple(range(lowest, lowest + size))


def as_orders(table: Any) -> Orders:
    """Any table of orders, checked: numbers from 0 or from 1, `Card`s, or the names of cards."""
    if isinstance(table, Orders):
        return table
    if hasattr(table, "__array__"):
        table = np.asarray(table)
    if isinstance(table, (str, bytes)) or not isinstance(table, Iterable) or np.isscalar(table):
        raise ValueError(
            f"Orders must be a table with a row for each deck, not {reprlib.repr(table)}; "
            "for a file, use read_orders."
        )
    rows = table if isinstance(table, np.ndarray) and table.ndim else list(table)
    if not len(rows):
        raise ValueError("The table of orders is empty: it needs a row for each deck.")
    faces = usual_deck([_faces(row, "Each row") for row in rows[:200]])
    checked_cards(len(faces))
    if (decks := _whole_numbers(rows, faces)) is None:
        index = {face: i for i, face in enumerate(faces)}
        decks = np.empty((len(rows), len(faces)), np.int16)
        for i, row in enumerate(rows):
            written = _faces(row, "Each row")
            if Counter(written) != Counter(faces):
                raise ValueError(f"Row {i + 1:,} has {flaw_in(written, faces, face_name)}.")
            decks[i] = [index[face] for face in written]
    return Orders(decks, faces)


def _whole_numbers(rows: Any, faces: tuple[Face, ...]) -> NDArray[np.int16] | None:
    """The quick way, for a faultless table of numbers."""
    try:
        table = np.asarray(rows)
    except ValueError:  # rows of different lengths
        return None
    if table.dtype.kind in "iuf" and isinstance(faces[0], int) and (np.sort(table) == faces).all():
        return np.asarray(table.astype(np.int16) - faces[0])
    return None


def _faces(row: Any, what: str) -> list[Any]:
    """A row's cards. A cell that is no card is kept as text, to be shown in the complaint."""
    if isinstance(row, (str, bytes, Mapping, Set)) or not isinstance(row, Iterable):
        raise ValueError(f"{what} must be a list of cards, not {reprlib.repr(row)}.")
    return [text if (face := face_of(text)) is None else face for text in map(str, row)]
