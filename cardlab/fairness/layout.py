"""Which columns of a file hold the cards, and which cards they are, going by its first rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, product, takewhile
from statistics import median

from cardlab.cards import Card
from cardlab.fairness.orders import Face, face_of, usual_deck

Cells = Sequence[str]
MOST_NUMBER_LABELS = 3  # run numbers, times and the like, on either side of the cards


@dataclass(frozen=True)
class Layout:
    """The cards `faces` start in column `first`. Numbers that are labels stand in `numbered`."""

    first: int
    faces: tuple[Face, ...]
    numbered: frozenset[int]

    @property
    def end(self) -> int:
        return self.first + len(self.faces)

    def face(self, cell: str) -> Face | None:
        """The cell's card, if it is written in the same way as this file's cards."""
        face = face_of(cell)
        return face if type(face) is type(self.faces[0]) else None

    def fits(self, cells: Cells) -> bool:
        """Do the deck's columns hold each card once?"""
        return Counter(map(face_of, cells[self.first : self.end])) == Counter(self.faces)

    def strays(self, cells: Cells) -> list[str]:
        """Cards that follow the deck's last column. Among numbers, a lone A or K is a remark."""
        return [
            cell
            for i, cell in enumerate(cells[self.end :], self.end)
            if i not in self.numbered
            and (face := self.face(cell)) is not None
            and not (isinstance(face, int) and cell.isalpha())
        ]


def find_layout(sample: Sequence[Cells]) -> Layout:
    """The widest reading that fits most rows, or else the one that fits the most.

    >>> find_layout([["1", "3", "1", "2"], ["2", "2", "3", "1"]])
    Layout(first=1, faces=(1, 2, 3), numbered=frozenset({0}))
    """
    kinds = Counter(type(face_of(cell)) for cells in sample for cell in cells)
    kind = Card if kinds[Card] > kinds[int] / 2 else int
    rows, columns = _rows_and_columns(sample, kind)
    has_header = any(len(cells) >= len(columns) for cells in sample[: sample.index(rows[0])])

    def neighbouring(start: int) -> list[int]:
        return list(takewhile(columns.__contains__, count(start)))

    def reading(first: int, end: int) -> Layout:
        table = [[*row, *[""] * end][first:end] for row in rows]
        lettered = sum(any(cell.isalpha() and face_of(cell) for cell in row) for row in table)
        ranks = 2 * lettered > len(rows)  # 10 J Q K A is a deck, though it does not count from 1
        faces = usual_deck([list(map(face_of, row)) for row in table], any_numbers=ranks)
        return Layout(first, faces, columns - frozenset(range(first, end)))

    block = max(map(neighbouring, sorted(columns)), key=len, default=[0, 1])
    spare = range(MOST_NUMBER_LABELS + 1 if kind is int else 1)
    readings = [reading(block[0], block[-1] + 1)]
    for left, right in sorted(product(spare, spare), key=sum)[1:]:
        if len(block) - left - right >= 2:
            layout = reading(block[0] + left, block[-1] + 1 - right)
            if has_header or all(_are_labels(rows, i, layout) for i in layout.numbered):
                readings.append(layout)
    fits = [sum(map(layout.fits, rows)) for layout in readings]
    good = [layout for layout, fit in zip(readings, fits, strict=True) if 2 * fit > len(rows)]
    return good[0] if good else readings[fits.index(max(fits))]


def _rows_and_columns(sample: Sequence[Cells], kind: type) -> tuple[list[Cells], frozenset[int]]:
    """The rows that look like decks, and the columns in which most of them have a card."""
    found = [[i for i, cell in enumerate(c) if isinstance(face_of(cell), kind)] for c in sample]
    # Each card votes for its row's length, so that many short titles cannot outvote the decks.
    usual = median([len(columns) for columns in found for _ in columns] or [0])
    if usual < 2:
        raise ValueError(
            "No deck was found: each deck needs a row of its own, with at least 2 cards "
            "written as numbers or as names such as 10♥ or Th."
        )
    full = [k for k, columns in enumerate(found) if len(columns) > usual / 2]
    # The last row votes twice, which breaks a tie with a header.
    votes = Counter(i for k in [*full, full[-1]] for i in found[k])
    return [sample[k] for k in full], frozenset(i for i in votes if 2 * votes[i] > len(full) + 1)


def _are_labels(rows: Sequence[Cells], column: int, layout: Layout) -> bool:
    """Can this column be told from a stray card? It must be in order, or hold other numbers."""
    cells = [row[column] for row in rows[len(rows) > 2 :] if column < len(row)]
    numbers = [face for face in map(face_of, cells) if isinstance(face, int)]
    if any(number not in layout.faces for number in numbers):
        return True
    in_order = numbers in (sorted(numbers), sorted(numbers, reverse=True))
    return in_order and column < layout.first and (len(rows) > 1 or numbers <= [1])
