"""Where a row's cards are: some of its cells, some of its bracketed lists, or some of its words."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, filterfalse, groupby, islice

from cardlab.records.formats.printed_lists import LIST
from cardlab.records.source import Row
from cardlab.records.tokens import WRAPPING, ListCell, filled, is_card, items_in, tokens

View = Callable[[Row], list[str]]  # a way to see a row as columns
NO_LIMIT = sys.maxsize


# Any row can be seen by its cells. A line of plain text can also be seen by its lists or by its
# words. Those take time, and a row is asked about several times in turn, so the last is cached.


def by_cells(row: Row) -> list[str]:
    return row.cells


def as_one_cell(row: Row) -> list[str]:
    """For a CSV file with a single column, which has no separator to show that it is one."""
    return [row.text]


@lru_cache(maxsize=1)
def by_lists(row: Row) -> list[str]:
    """First what is outside the longest lists, and then each of them.

    >>> by_lists(Row(1, "[INFO] deck=[3, 1, 2]", str.split))
    ['[INFO] deck= ', '[3, 1, 2]']
    """
    before, opening, rest = row.text.partition("[")
    inside, closing, after = rest.partition("]")
    if closing and "[" not in rest and "(" not in row.text:  # just one list, as is usual
        return [f"{before} {after}", opening + inside + closing]
    text, lists = _lists_in(row.text)
    if len(lists) > 1:
        sizes = [len(tokens(found)) for found in lists]
        lists = [found for found, size in zip(lists, sizes, strict=True) if size == max(sizes)]
    return [_without(lists, text), *lists]


@lru_cache(maxsize=1)
def by_lists_of_cards(row: Row) -> list[str]:
    """Like `by_lists`, with every list of cards, so that a caller can count them."""
    text, lists = _lists_in(row.text)
    lists = [found for found in lists if sum(map(is_card, items_in(found))) > 1]
    return [_without(lists, text), *lists] if lists else by_lists(row)


@lru_cache(maxsize=1)
def by_words(row: Row) -> list[str]:
    """The tokens, whatever separates them. "Ann Lee" beside the cards is one column, like "Bob".

    >>> by_words(Row(1, "1 Ann Lee 3, 1, 2", str.split))
    ['1', 'Ann Lee', '3', '1', '2']
    >>> by_words(Row(1, "Run 1: fire air", str.split))
    ['Run 1:', 'fire', 'air']
    """
    words = tokens(row.text)
    start = _end_of_label(words) if ":" in row.text or "=" in row.text else 0
    columns = [" ".join(words[:start])] if start else []
    runs = [(are_cards, list(run)) for are_cards, run in groupby(words[start:], is_card)]
    if not any(are_cards and len(run) > 1 for are_cards, run in runs):
        return columns + words[start:]  # the cards themselves may be words
    for are_cards, run in runs:
        columns += run if are_cards else [" ".join(run)]
    return columns


def _end_of_label(words: list[str]) -> int:
    early = words[: max(2, len(words) - 2)]  # "score: 7" at the end of a line ends no label
    return max((i + 1 for i, word in enumerate(early) if word.endswith(":")), default=0)


def _lists_in(text: str) -> tuple[str, list[str]]:
    """The text, with its last list closed if the line was cut short; and its lists."""
    for opening, closing in "[]", "()":
        if text.rfind(opening) > text.rfind(closing):
            text += closing
    return text, [found[0] for found in LIST.finditer(text)]


def _without(lists: list[str], text: str) -> str:
    for found in lists:
        text = text.replace(found, " ", 1)
    return text


def compact(columns: list[int]) -> Sequence[int]:
    """Neighbouring columns as a range, which is much faster to take from a row."""
    in_turn = range(columns[0], columns[-1] + 1)
    return in_turn if columns == list(in_turn) else columns


@dataclass(frozen=True)
class Place:
    """The columns that hold the cards, counted from 0 in a view of the row."""

    view: View
    columns: Sequence[int]
    several: bool = False  # each of these columns holds several cards
    hand_per_cell: bool = False  # and each is a hand of its own
    width: int = NO_LIMIT  # a card that stands past this many columns is one too many
    is_given: bool = False  # by the caller, so that nothing outside them is ever read as a card
    items: Mapping[int, range] = field(default_factory=dict)  # if only part of a cell is wanted

    def cells(self, row: Row) -> list[str]:
        """What the row has in these columns."""
        cells = self.view(row)
        if isinstance(self.columns, range):
            return cells[self.columns.start : self.columns.stop]
        return [cells[i] for i in self.columns if i < len(cells)]

    def hands(self, row: Row) -> list[list[str]]:
        """The tokens that should be cards: a list for each hand, or else all in one list."""
        if not self.several:
            return [self._one_to_a_cell(row)]
        hands = [items_in(cell) for cell in self.wanted_cells(row)]
        return hands if self.hand_per_cell or len(hands) == 1 else [list(chain(*hands))]

    def cards(self, row: Row) -> list[str]:
        return list(chain(*self.hands(row)))

    def wanted_cells(self, row: Row) -> list[str]:
        """Like `cells`, with a cell cut down to its wanted items."""
        if not self.items:
            return self.cells(row)
        cells = self.view(row)
        return [self._wanted_items(i, cells[i]) for i in self.columns if i < len(cells)]

    def label_cells(self, row: Row) -> list[str]:
        """What the row has outside these columns, but for cards past the last column."""
        cells = self.view(row)
        if isinstance(self.columns, range):
            beside = cells[: self.columns.start] + cells[self.columns.stop : self.width]
        else:
            beside = [cell for i, cell in enumerate(cells[: self.width]) if i not in self.columns]
        return beside + list(filterfalse(is_card, cells[self.width :]))

    def label(self, row: Row) -> str:
        words = " ".join(self.label_cells(row)).split()
        return " ".join(words).strip(WRAPPING + ",;:=")

    def past_the_end(self, row: Row) -> list[str]:
        """What the row has beyond the table's last column."""
        cells = self.view(row)
        return filled(cells[self.width :]) if len(cells) > self.width else []

    def text_for_cards(self, row: Row) -> str:
        """The part of a row in which to look for a spoilt record: the given columns, or all."""
        return "\t".join(self.wanted_cells(row)) if self.is_given else row.text

    @property
    def option(self) -> str:
        """The columns as a caller would give them, such as "2-11" or "2,4,6"."""
        first = 0 if self.counts_lists else 1  # what is outside the lists has no number
        numbers = [column + first for column in self.columns]
        if len(numbers) > 1 and numbers == list(range(numbers[0], numbers[-1] + 1)):
            return f"{numbers[0]}-{numbers[-1]}"
        return ",".join(map(str, numbers))

    @property
    def counts_lists(self) -> bool:
        return self.view in (by_lists, by_lists_of_cards)

    @property
    def in_words(self) -> str:
        """A sentence that says where the cards are."""
        noun = "list" if self.counts_lists else "word" if self.view is by_words else "column"
        where = f"{noun}{'s' if len(self.columns) > 1 else ''} {self.option} of each row"
        for wanted in list(self.items.values())[:1]:
            where += f", items {wanted.start + 1} to {wanted.stop}"
        return f"The cards are in {where}."

    def _wanted_items(self, column: int, cell: str) -> str:
        if column not in self.items or not cell:
            return cell
        wanted = self.items[column]
        return ListCell(items_in(cell)[wanted.start : wanted.stop])

    def _one_to_a_cell(self, row: Row) -> list[str]:
        cells = self.cells(row)
        only_the_first = cells and len(self.columns) > 1 and not any(islice(cells, 1, None))
        if only_the_first and len(items_in(cells[0])) == len(self.columns):
            return items_in(cells[0])  # they were all typed into the first cell
        return cells
