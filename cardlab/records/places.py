"""Where in a row the cards could be, and which row is the header.

The cards are in the `columns` that were given; or else under numbered headings; or else in a cell
that holds several; or else in a run of columns that hold one each. This file only lists those
places. orders.py and deals.py each say what confirms one.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice, pairwise
from typing import Any

from cardlab.arguments import yes_or_no
from cardlab.records.faces import ListCell, bare, face_of, is_like_a_card, items_in, items_of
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
        cells = list(row.cells)
        for column, items in self.items.items():
            if row.at(column).strip():
                cells[column] = ListCell(items_in(cells[column])[items])
        width = len(cells)
        return [cells[i] for i in self.columns if i < width and cells[i].strip()]

    def label(self, row: Row) -> str:
        """What else is on a row."""
        whole = set(self.columns) - set(self.items)
        others = [cell.strip() for column, cell in enumerate(row.cells) if column not in whole]
        before_a_list = row.text.partition("[")[0].strip() if "[" in row.text else ""
        return " ".join(filter(None, others)) or before_a_list

    def kind_of_label(self, row: Row) -> str:
        """What labels of one kind share: "Pair 1" and "pair 12", or "Group A" and "Group B"."""
        return re.sub(r"[0-9]+|\b[a-z]\b", "#", bare(self.label(row)))

    def described(self, example: Row) -> str:
        """The place in a message, with what the header or a record has there."""
        cells = quoted(", ".join(self.cells(example)))
        noun = "columns" if len(self.columns) > 1 else "column"
        return f"{noun} {self} ({cells})"

    def __str__(self) -> str:
        """As a caller would give it: "2-11", or "2,4-6"."""
        runs = _runs(column + 1 for column in self.columns)
        return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def one_of(places: Sequence[Place], example: Row) -> list[Advice]:
    """How to choose among some places."""
    return [Advice(f"For {p.described(example)},", "columns", str(p)) for p in places[:6]]


def most(answers: Iterable[object]) -> bool:
    """Like `any` and `all`, but for more than half."""
    votes = Counter(map(bool, answers))
    return votes[True] > votes[False]


def _runs(numbers: Iterable[int]) -> list[tuple[int, ...]]:
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    return [tuple(number for _, number in run) for _, run in runs]


# Places that the rows suggest.


def holds(cell: str, is_card: IsCard) -> int:
    """How many cards a cell holds, or 0 if it holds anything else as well."""
    if is_card(cell) and not isinstance(cell, ListCell):
        return 1
    items = items_in(cell)
    return len(items) if all(map(is_card, items)) else 0


def sample_of(rows: Iterable[Row], is_card: IsCard) -> list[Row]:
    """The first rows that hold any card."""
    with_cards = (row for row in rows if any(holds(cell, is_card) for cell in row.cells))
    return list(islice(with_cards, SAMPLE))


def card_columns(sample: Sequence[Row], is_card: IsCard) -> dict[int, int]:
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


def places_in(columns: Mapping[int, int], without: Collection[int]) -> list[Place]:
    """A place for each column whose cells hold several cards, and for each run of the others.

    >>> [str(place) for place in places_in({0: 5, 1: 1, 2: 1, 3: 1, 4: 1}, without=[3])]
    ['1', '2-3', '5']
    """
    several = [(column,) for column in columns if columns[column] > 1 and column not in without]
    runs = _runs(column for column in columns if columns[column] == 1 and column not in without)
    return [Place(each) for each in several + runs]


def numbered_places(row: Row | None) -> list[Place]:
    """The places under headings such as "Card 1, Card 2", or under a bare "1, 2, 3".

    >>> [str(place) for place in numbered_places(Row.of(1, ["Day", "Ball 2", "Ball 1", "Bonus"]))]
    ['3,2']
    """
    series: dict[str, list[tuple[int, int]]] = {}
    for column, cell in enumerate(row.cells if row else []):
        face = face_of(cell)
        if isinstance(face, int) and not cell.strip().isalpha():
            series.setdefault("", []).append((face, column))
        elif face and not isinstance(cell, ListCell) and (found := NUMBERED.fullmatch(bare(cell))):
            series.setdefault(found[1], []).append((int(found[2]), column))
    places = []
    for word, headings in series.items():
        numbers, columns = zip(*(sorted(headings) if word else headings), strict=True)
        counts_up = len(numbers) > 1 and numbers[0] <= 1 and len(_runs(numbers)) == 1
        if counts_up and (word or len(_runs(columns)) == 1):
            places.append(Place(columns))
    return places


def label_ends(place: Place, rows: Iterable[Row]) -> list[str]:
    """The last word before the place, in each row. In "Deck 3, 1, 2", that word is a card."""
    labels = (items_in(row.at(place.columns[0] - 1)) for row in rows)
    return [words[-1] if len(words) > 1 else "" for words in labels]


def numbers_in(cells: Iterable[str]) -> list[int]:
    return [face for face in map(face_of, cells) if isinstance(face, int)]


def counters(columns: Collection[int], rows: Sequence[Row]) -> list[int]:
    """The columns that count the rows. Titles and notes, being short, are no rows."""
    rows = [row for row in rows if len(row.cells) > max(columns, default=0)]
    return [column for column in columns if _counts_rows(column, rows)]


def _counts_rows(column: int, rows: Iterable[Row]) -> bool:
    """Does a column count up or down from row to row?"""
    steps = Counter(b - a for a, b in pairwise(numbers_in(row.at(column) for row in rows)))
    return max(steps[1], steps[-1]) > 0.8 * steps.total()


# The header.


def find_header(table: Table, is_card: IsCard, has_header: Any = None) -> Row | None:
    """A row of numbered headings; or else the last row of words above the first record; or else,
    if the caller says that there is a header, the first row with a card."""
    if table.is_strict or not (has_header is None or yes_or_no(has_header, "header")):
        return table.header
    rows = table.head
    sample = sample_of(rows, is_card)
    if not most(row in sample for row in rows[:SAMPLE]):
        # The decks may be of words, and then a title with a number is not the first of them.
        sample = [row for row in sample if most(map(is_card, items_of(row.cells)))]
    columns = card_columns(sample, is_card)
    for i, row in enumerate(rows):
        below = rows[i + 1 : i + SAMPLE]
        row = _with_corner(row, below)
        if _heads_an_index(row, below):
            return row
        if numbered_places(row) and (has_header or not _could_be_a_record(row, below)):
            return row
        if most(holds(row.at(column), is_card) for column in columns):
            if headers := [above for above in rows[:i] if _are_headings(above, row, columns)]:
                return headers[-1]
            break
    with_cards = (row for row in rows if any(holds(row.at(c), is_card) for c in columns))
    return next(chain(with_cards, rows), None) if has_header else None


def _with_corner(row: Row, below: Sequence[Row]) -> Row:
    """pandas and R can write a header with no cell above their column of row numbers."""
    is_short = len(below) > 1 and len(row.cells) == len(below[0].cells) - 1
    return row._replace(cells=["", *row.cells]) if is_short and _counts_rows(0, below) else row


def _heads_an_index(row: Row, below: Sequence[Row]) -> bool:
    """pandas numbers its rows from 0, below an empty cell. No record comes before row 0."""
    return not row.at(0) and _counts_rows(0, below) and below[0].at(0) == "0"


def _are_headings(row: Row, record: Row, columns: Iterable[int]) -> bool:
    """A title does not reach as far as the cards, and a bad record has more than words."""
    cells = [row.at(column) for column in columns]
    has_cards = any(isinstance(c, ListCell) or holds(c, is_like_a_card) for c in cells)
    has_a_label = any(set(row.cells) & set(record.cells))
    return len(row.cells) > max(columns) and not (has_cards or has_a_label)


def _could_be_a_record(row: Row, below: Sequence[Row]) -> bool:
    """A row that counts upward is a record if it is labelled as they are, or if it is so short
    that a shuffle could have left it in order, and nothing sets it apart."""
    place = numbered_places(row)[0]
    headings = place.cells(row)
    if not (below and numbers_in(headings)):  # "c1, c2" could be clubs, and "item1" a card
        return any(set(headings) & set(other.cells) for other in below[:1])
    label = place.kind_of_label(row)
    labels = {place.kind_of_label(other) for other in below}
    if (label and label in labels) or row.cells == below[0].cells:
        return True
    is_short = len(headings) < 5 and face_of(headings[0]) == 1  # from 0, it is pandas' header
    is_odd_one_out = label not in labels and (len(labels) == 1 or not label)
    return is_short and not (is_odd_one_out or label in HEADING_WORDS)


# The place that the caller gives.


def given_place(columns: Any, table: Table) -> Place:
    """The place for "2-11", "2,4-6", a heading, or "result:1-5" for items 1 to 5 of that cell."""
    is_list = isinstance(columns, Iterable) and not isinstance(columns, str)
    text = ",".join(map(str, columns)) if is_list else str(columns)
    rows = [table.header] if table.header and table.is_strict else table.head
    width = max((len(row.cells) for row in table.head), default=1)
    found: set[int] = set()
    items: dict[int, slice] = {}
    for part in [text] if _under(text, rows) and not text.isdecimal() else text.split(","):
        name, _, span = part.rpartition(":")
        name, wanted = (name, _span(span)) if name and _span(span) else (part, [])
        named = _span(name) or _under(name, rows)
        if not named or named[0] >= width:
            first = quoted(", ".join(rows[0].cells)) if rows else "empty"
            raise Refusal(
                f"there is no column {quoted(name)}. The first {table.unit} is {first}.",
                Advice("For the second to the eleventh column,", "columns", "2-11"),
            )
        is_last = not _span(name) and any(bare(row.text).endswith(bare(name)) for row in rows)
        if table.separator == " " and not table.has_lists and (wanted or is_last):
            # Between spaces, a column's items are the cells from there on.
            named = [named[0] + item for item in wanted or range(width - named[0])]
        elif wanted:
            items |= dict.fromkeys(named, slice(wanted[0], wanted[-1] + 1))
        found.update(named)
    # Numbered headings say which column comes first.
    in_turn = [p.columns for p in numbered_places(table.header) if set(p.columns) == found]
    return Place(in_turn[0] if in_turn else tuple(sorted(found)), items, is_given=True)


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
