"""Which columns of a file hold the cards, and which cards they are, going by its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, groupby, product, takewhile
from statistics import median

from cardlab.cards import Card
from cardlab.records.orders import Face, face_of, usual_deck

Cells = Sequence[str]
MOST_NUMBER_LABELS = 3  # run numbers, times and the like, on either side of the cards


@dataclass(frozen=True)
class Layout:
    """The cards `faces` start in column `first`. Numbers that are labels stand in `numbered`."""

    first: int
    faces: tuple[Face, ...]
    numbered: frozenset[int]
    headed: bool = False  # did a header say which columns are the cards?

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
    """What a header says; or the widest reading that fits most rows; or the one that fits best.

    >>> layout = find_layout([["1", "3", "1", "2"], ["2", "2", "3", "1"]])
    >>> layout.first, layout.faces
    (1, (1, 2, 3))
    """
    voters = [*sample, *sample[-1:]]  # the last row twice, to outvote a header like c1, c2, c3
    kinds = Counter(type(face_of(cell)) for cells in voters for cell in cells)
    kind = Card if kinds[Card] > 0.6 * kinds[int] else int
    rows, columns = _rows_and_columns(sample, kind)
    above = sample[: sample.index(rows[0])]

    def reading(first: int, end: int, headed: bool = False) -> Layout:
        table = [[*row, *[""] * end][first:end] for row in rows]
        lettered = sum(any(cell.isalpha() and face_of(cell) for cell in row) for row in table)
        ranks = 2 * lettered > len(rows)  # 10 J Q K A is a deck, though it skips some numbers
        faces = usual_deck([list(map(face_of, row)) for row in table], any_numbers=ranks)
        others = columns - frozenset(range(first, end))
        # A great many other numbers are no labels, but perhaps a second deck.
        return Layout(first, faces, others if headed or len(others) < 6 else frozenset(), headed)

    for header in [*above, rows[0]]:
        named = _numbered_headings(header)
        if len(named) > 1 and len(header) > max(columns, default=0):
            rows = [row for row in rows if row is not header] or rows
            return reading(named.start, named.stop, headed=True)

    def neighbouring(start: int) -> list[int]:
        return list(takewhile(columns.__contains__, count(start)))

    block = max(map(neighbouring, sorted(columns)), key=len, default=[0, 1])
    has_header = any(len(cells) >= len(columns) for cells in above)
    spare = range(MOST_NUMBER_LABELS + 1 if kind is int else 1)
    readings = [reading(block[0], block[-1] + 1)]
    for left, right in sorted(product(spare, spare), key=sum)[1:]:
        if len(block) - left - right >= 2:
            layout = reading(block[0] + left, block[-1] + 1 - right)
            cut = [i for i in block if not layout.first <= i < layout.end]
            if has_header or all(_are_labels(rows, i, layout) for i in cut):
                readings.append(layout)
    fits = [sum(map(layout.fits, rows)) for layout in readings]
    good = [layout for layout, fit in zip(readings, fits, strict=True) if 2 * fit > len(rows)]
    return good[0] if good else readings[fits.index(max(fits))]


def _rows_and_columns(sample: Sequence[Cells], kind: type) -> tuple[list[Cells], frozenset[int]]:
    """The rows that look like decks, and the columns in which most of them have a card."""
    found = [
        [
            i
            for i, cell in enumerate(cells)
            if isinstance(face_of(cell), kind) or cell == "undefined"
        ]
        for cells in sample
    ]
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


def _numbered_headings(cells: Cells) -> range:
    """The columns headed "Card 1", "Card 2", ..., or 1, 2, ... after a corner that is no number."""

    def series(column: int) -> tuple[str, int] | None:
        """Columns of one series have the same words, and numbers that keep step with them."""
        heading = re.fullmatch(r"(\D*)([0-9]{1,3})(\D*)", cells[column])
        return heading and (heading[1] + heading[3], int(heading[2]) - column)

    runs = [(key, list(run)) for key, run in groupby(range(len(cells)), series) if key]
    if not runs:
        return range(0)
    (words, offset), run = max(runs, key=lambda pair: len(pair[1]))
    cards = [i for i, cell in enumerate(cells) if face_of(cell) is not None]
    # Unless it has words and holds no cards, the series may be a few cards of a real deck.
    corner = run[0] > 0 and not re.search("[0-9]", cells[run[0] - 1])
    is_header = (words and not cards) or (cards == run and (corner or words))
    return range(run[0], run[-1] + 1) if is_header and run[0] + offset <= 1 else range(0)


def _are_labels(rows: Sequence[Cells], column: int, layout: Layout) -> bool:
    """Can this column be told from a stray card? It must be in order, or hold other numbers."""
    cells = [row[column] for row in rows[len(rows) > 2 :] if column < len(row)]
    numbers = [face for face in map(face_of, cells) if isinstance(face, int)]
    if not numbers or any(number not in layout.faces for number in numbers):
        return bool(numbers)
    in_order = numbers in (sorted(numbers), sorted(numbers, reverse=True))
    return in_order and column < layout.first and (len(rows) > 1 or numbers <= [1])
