"""Where in a row the cards could be, and which row is the header.

The cards are in the `columns` that were given; or else under numbered headings; or else in the
cells that hold several; or else in a run of columns that hold one each. This file only lists those
places. orders.py and deals.py each say what confirms one.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any

from cardlab.arguments import yes_or_no
from cardlab.records.faces import (
    ListCell,
    bare,
    face_of,
    is_card,
    is_like_a_card,
    is_missing,
    items_in,
    items_of,
)
from cardlab.records.refusal import Advice, Refusal, quoted
from cardlab.records.table import Row, Table

IsCard = Callable[[str], bool]
WHERE = Advice("To say which columns hold the cards,", "columns")
SAMPLE = 30  # rows
MOST_COLUMNS = 20_000
NUMBERED = re.compile(r"(.*[^\W\d].*?)([0-9]{1,4})")  # such as "Card 7"
SPAN = re.compile(r"([0-9]{1,9})(?: *- *([0-9]{1,9}))?")
HEADING_WORDS = {
    "name", "names", "your name", "student", "students", "pair", "group", "team", "player",
    "date", "run", "trial", "draw", "deck", "shuffle", "position", "id", "no", "no.",
}  # fmt: skip


@dataclass(frozen=True)
class Place:
    """Some columns, counted from 0. From a column in `items`, only those items are taken."""

    columns: tuple[int, ...]
    items: Mapping[int, slice] = field(default_factory=dict)
    is_given: bool = False

    def cells(self, row: Row) -> list[str]:
        """The cells of a row that lie here, and are not empty."""
        cells = row.cells
        if self.items:
            cells = [self._cut(column, cell) for column, cell in enumerate(cells)]
        width = len(cells)
        return [cells[i] for i in self.columns if i < width and cells[i].strip()]

    def _cut(self, column: int, cell: str) -> str:
        if column not in self.items or not cell.strip():
            return cell
        return ListCell(items_in(cell)[self.items[column]])

    def label(self, row: Row) -> str:
        """What else is on a row."""
        whole = set(self.columns) - set(self.items)
        others = [cell.strip() for column, cell in enumerate(row.cells) if column not in whole]
        before_a_list = row.text.partition("[")[0].strip() if "[" in row.text else ""
        return " ".join(filter(None, others)) or before_a_list

    def __str__(self) -> str:
        """As a caller would give it: "2-11", or "2,4-6"."""
        parts = []
        for _, run in groupby(enumerate(self.columns), lambda pair: pair[1] - pair[0]):
            first, *rest = (column + 1 for _, column in run)
            parts.append(f"{first}-{rest[-1]}" if rest else str(first))
        return ",".join(parts)


def is_value(text: str) -> bool:
    return is_card(text) or is_missing(text)


def holds(cell: str, is_card: IsCard) -> int:
    """How many cards a cell holds, or 0 if it holds anything else as well."""
    if is_card(cell):
        return 1
    items = items_in(cell)
    return len(items) if all(map(is_card, items)) else 0


def has_several(rows: Iterable[Row]) -> bool:
    """Is any cell a list, or several cards?"""
    cells = (cell for row in rows for cell in row.cells)
    return any(isinstance(cell, ListCell) or holds(cell, is_card) > 1 for cell in cells)


def cell_at(row: Row, column: int) -> str:
    return row.cells[column] if 0 <= column < len(row.cells) else ""


def kind_of_label(label: str) -> str:
    """What labels of one kind share: "Pair 1" and "pair 12", or "Group A" and "Group B"."""
    return re.sub(r"[0-9]+|\b[a-z]\b", "#", bare(label))


# The header.


def find_header(table: Table, is_card: IsCard, header: Any = None) -> Row | None:
    """The row that names the columns, if one does. `header` is the caller's word on that."""
    if table.header is not None:
        return table.header if table.header.cells else None
    if header is not None and not yes_or_no(header, "header"):
        return None
    rows = table.head
    columns = card_counts(sample_of(rows, is_card), is_card)
    above = None
    for i, row in enumerate(rows):
        row = _with_corner(row, rows[i + 1 :])
        if numbered_places(row) and (header or _is_unlike(row, rows[i + 1 : i + SAMPLE])):
            return row
        cards = sum(holds(cell_at(row, column), is_card) > 0 for column in columns)
        if 2 * cards > len(columns):
            is_wide = above is not None and len(above.cells) > max(columns)
            if above and is_wide and not set(above.cells) & set(row.cells) - {""}:
                return above
            return row if header else None
        words = items_of(row.cells)
        values = sum(is_like_a_card(word) or is_missing(word) for word in words)
        if not cards and 2 * values < len(words) and not has_several([row]):
            above = row
    return rows[0] if header and rows else None


def _with_corner(row: Row, below: Sequence[Row]) -> Row:
    """pandas and R can write a header with no cell above their column of row numbers."""
    is_short = len(below) > 1 and len(row.cells) == len(below[0].cells) - 1
    return row._replace(cells=["", *row.cells]) if is_short and counts_rows(below, 0) else row


def _is_unlike(row: Row, below: Sequence[Row]) -> bool:
    """Is a row of numbered cells a header? "Ann,1,2,3" could also be an unshuffled deck."""
    place = numbered_places(row)[0]
    headings = place.cells(row)
    if not below or not all(map(is_card, headings)) or not isinstance(face_of(headings[0]), int):
        return not any(set(headings) & set(other.cells) for other in below[:1])
    label = kind_of_label(place.label(row))
    labels = {kind_of_label(place.label(other)) for other in below}
    if (label and label in labels) or row.cells == below[0].cells:
        return False
    stands_out = label not in labels and (len(labels) == 1 or not label)
    could_be_chance = len(headings) < 5 and face_of(headings[0]) == 1
    return label in HEADING_WORDS or stands_out or not could_be_chance


def numbered_places(row: Row | None) -> list[Place]:
    """The places under headings such as "Card 1, Card 2", or under a bare "1, 2, 3".

    >>> [str(place) for place in numbered_places(Row.of(1, ["Day", "Ball 2", "Ball 1", "Bonus"]))]
    ['3,2']
    """
    series: dict[str, list[tuple[int, int]]] = {}
    for column, cell in enumerate(row.cells if row else []):
        face = face_of(cell)
        if isinstance(cell, ListCell):
            continue
        if isinstance(face, int) and not cell.strip().isalpha():
            series.setdefault("", []).append((face, column))
        elif face is not None and (found := NUMBERED.fullmatch(bare(cell))):
            series.setdefault(found[1], []).append((int(found[2]), column))
    places = []
    for word, headings in series.items():
        numbers, columns = zip(*(sorted(headings) if word else headings), strict=True)
        counts_up = numbers[0] <= 1 and all(b == a + 1 for a, b in pairwise(numbers))
        if len(numbers) > 1 and counts_up and (word or len(runs_of(columns)) == 1):
            places.append(Place(columns))
    return places


# Places that the rows suggest.


def rows_below(table: Table, header: Row | None) -> list[Row]:
    return [row for row in table.head if header is None or row.number > header.number]


def sample_of(rows: Iterable[Row], is_card: IsCard) -> list[Row]:
    """The first rows that hold any card."""
    sample = []
    for row in rows:
        if any(holds(cell, is_card) for cell in row.cells):
            sample.append(row)
        if len(sample) == SAMPLE:
            break
    return sample


def card_counts(sample: Sequence[Row], is_card: IsCard) -> dict[int, int]:
    """Each column that usually holds cards, with how many. A title with a number counts little."""
    votes: dict[int, Counter[int]] = {}
    total = 0
    for row in sample:
        counts = [holds(cell, is_card) for cell in row.cells]
        weight = min(sum(counts), 4)
        total += weight
        for column, count in enumerate(counts):
            if count:
                votes.setdefault(column, Counter())[count] += weight
    usual = [column for column in sorted(votes) if 2 * votes[column].total() > total]
    return {column: votes[column].most_common(1)[0][0] for column in usual}


def runs_of(columns: Iterable[int]) -> list[Place]:
    """A place for each run of columns that lie side by side."""
    runs = groupby(enumerate(columns), lambda pair: pair[1] - pair[0])
    return [Place(tuple(column for _, column in run)) for _, run in runs]


def with_end_of_label(place: Place) -> Place:
    """The place with the last word of the cell before it: the 3 in "Deck 3, 1, 2"."""
    before = place.columns[0] - 1
    return replace(place, columns=(before, *place.columns), items={before: slice(-1, None)})


def counts_rows(rows: Sequence[Row], column: int) -> bool:
    """Does a column count up or down from row to row?"""
    steps = Counter(b - a for a, b in pairwise(numbers_in(rows, column)))
    return max(steps[1], steps[-1]) > 0.8 * steps.total()


def has_a_pattern(rows: Sequence[Row], column: int) -> bool:
    """Does a column never fall, or never rise, or go round, as the number of a table might?"""
    numbers = numbers_in(rows, column)
    goes_round = any(numbers[k:] == numbers[:-k] for k in range(1, 1 + len(numbers) // 3))
    return goes_round or sorted(numbers) in (numbers, numbers[::-1])


def numbers_in(rows: Sequence[Row], column: int) -> list[int]:
    faces = [face_of(cell_at(row, column)) for row in rows[:SAMPLE]]
    return [face for face in faces if isinstance(face, int)]


def described(place: Place, example: Row) -> str:
    """A place in a message, with what the header or a record has there."""
    cells = quoted(", ".join(place.cells(example)))
    return f"column{'s' * (len(place.columns) > 1)} {place} ({cells})"


def one_of(places: Sequence[Place], example: Row) -> list[Advice]:
    """How to choose among some places."""
    return [Advice(f"For {described(p, example)},", "columns", str(p)) for p in places[:6]]


# The place that the caller gives.


def given_place(columns: Any, table: Table) -> Place:
    """The place for "2-11", "2,4-6", a heading, or "result:1-5" for items 1 to 5 of that cell."""
    is_list = isinstance(columns, Iterable) and not isinstance(columns, str)
    text = ",".join(map(str, columns)) if is_list else str(columns)
    rows = [table.header] if table.header else table.head
    width = max((len(row.cells) for row in table.head), default=1)
    found: list[int] = []
    items: dict[int, slice] = {}
    for part in [text] if _under(text, rows) and not text.isdecimal() else text.split(","):
        name, _, span = part.rpartition(":")
        if not (name and _span(span)):
            name, span = part, ""
        named = _span(name) or _under(name, rows)
        if not named or named[0] >= width:
            first = quoted(", ".join(rows[0].cells)) if rows else "empty"
            raise Refusal(
                f"there is no column {quoted(name)}. The first {table.unit} is {first}.",
                Advice("For the second to the eleventh column,", "columns", "2-11"),
            )
        wanted = _span(span)
        if _takes_the_rest(table, name, wanted):
            named = list(range(named[0], width))
            named = [column for i, column in enumerate(named) if i in wanted or not wanted]
        elif wanted:
            items |= dict.fromkeys(named, slice(wanted[0], wanted[-1] + 1))
        found += named
    return Place(tuple(sorted(set(found))), items, is_given=True)


def _takes_the_rest(table: Table, name: str, items: list[int]) -> bool:
    """Between spaces, the items of a column are the cells from there on. So is the last heading."""
    has_lists = any(isinstance(cell, ListCell) for row in table.head for cell in row.cells)
    is_last = not _span(name) and any(bare(r.text).endswith(bare(name)) for r in table.head)
    return table.separator == " " and not has_lists and (bool(items) or is_last)


def _span(text: str) -> list[int]:
    """The columns or items of "2" or "2-5", counted from 0."""
    found = SPAN.fullmatch(text.strip())
    if not found or int(found[1]) == 0:
        return []
    return list(range(int(found[1]) - 1, min(int(found[2] or found[1]), MOST_COLUMNS)))


def _under(heading: str, rows: Iterable[Row]) -> list[int]:
    for row in rows:
        if found := [i for i, cell in enumerate(row.cells) if bare(cell) == bare(heading) != ""]:
            return found
        if bare(row.text) == bare(heading):  # one heading, which was cut at its spaces
            return [0]
    return []
