"""A file's first rows as a grid, and the places in it that could hold the cards."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest
from statistics import median_high, median_low
from typing import Any

from cardlab.records.layouts.place import Place, View, by_cells, by_lists, compact
from cardlab.records.source import Source
from cardlab.records.tokens import (
    WRAPPING,
    between_dashes,
    face_of,
    filled,
    is_card,
    is_missing,
    items_in,
    tokens,
)

NUMBERED = re.compile(r"(\D*)([0-9]{1,3})(\D*)")  # a heading such as "Card 1" or "1"
InDeck = Callable[[str], bool]


@dataclass(frozen=True)
class Grid:
    source: Source
    view: View
    in_deck: InDeck
    body: list[list[str]]  # the rows that look like records
    above: list[list[str]]  # the rows above those
    counts: list[int]  # how many cards each column usually holds
    width: int  # how many columns a record usually fills

    @property
    def is_cut_at_spaces(self) -> bool:
        """If so, a label of two words takes two columns, and moves the cards along."""
        return self.view is by_cells and self.source.separator == " "


def grid_of(source: Source, view: View, in_deck: InDeck) -> Grid:
    rows = [view(row) for row in source.sample]
    cards = [_cards_in_each(row, in_deck) for row in rows]
    chosen = likely_records(rows, [sum(counts) for counts in cards])
    body = [rows[i] for i in chosen]
    above = rows[: min(chosen, default=0)]
    if source.header:
        above.insert(0, source.header.cells)
    columns = zip_longest(*(cards[i] for i in chosen), fillvalue=0)
    counts = [median_high(column) for column in columns]
    if view is by_lists and counts:
        counts[0] = 0  # what is outside the lists
    width = median_low([_filled_width(row) for row in body] or [0])
    return Grid(source, view, in_deck, body, above, counts, width)


def likely_records(rows: Sequence[Sequence[Any]], cards: Sequence[int]) -> list[int]:
    """Which rows look like records, given how many cards each holds. A header is left out.

    Each card votes for the length of its row, so that short titles cannot outvote the records.
    """
    usual = median_high([count for count in cards for _ in range(count)] or [0])
    chosen = [i for i, count in enumerate(cards) if 2 * count > usual]
    if len(chosen) < 2:
        return chosen
    first, second = set(rows[chosen[0]]), set(rows[chosen[1]])
    if len(chosen) == 2 and second <= first and all(map(is_card, first - second)):
        return chosen  # two decks, of which the first may be in order
    is_header = any(2 * len(run) > usual for run in numbered_headings(rows[chosen[0]]))
    return chosen[1:] if is_header else chosen


# The places that a grid offers.


def under_numbered_headings(grid: Grid) -> Iterator[Place]:
    """The columns under Card 1, Card 2 and so on, in the order of those numbers."""
    for headings in grid.above:
        if grid.is_cut_at_spaces and any(len(row) != len(headings) for row in grid.body):
            continue
        width = max(grid.width, len(headings))
        for run in numbered_headings(headings):
            first = headings[run.start]
            if not (is_card(first) or grid.in_deck(first)):
                in_turn = sorted(run, key=lambda i: int(re.sub("[^0-9]", "", headings[i])))
                yield Place(grid.view, compact(in_turn), width=width)
            elif grid.source.header or _has_a_corner(headings, run):  # or else they are a deck
                yield Place(grid.view, run, width=width)


def columns_of_several_cards(grid: Grid) -> list[int]:
    return [column for column, count in enumerate(grid.counts) if count > 1]


def longest_runs(grid: Grid) -> list[range]:
    """The longest runs of neighbouring columns that hold cards."""
    return _longest(run for has_cards, run in _runs(map(bool, grid.counts)) if has_cards)


def numbered_headings(cells: Sequence[str]) -> list[range]:
    """The longest runs of headings such as "Card 1", "Card 2", ..., or 1, 2, ...

    >>> numbered_headings(["Name", "Card 1", "Card 2", "Note"])
    [range(1, 3)]
    """
    headings = [NUMBERED.fullmatch(_as_heading(cell)) for cell in cells]
    found = []
    for words, run in _runs(heading and heading.group(1, 3) for heading in headings):
        numbers = [int(heading[2]) for heading in headings[run.start : run.stop] if heading]
        if words and any(words):  # words make them headings in any order
            numbers.sort()
        if len(run) > 1 and numbers in (list(range(len(run))), list(range(1, len(run) + 1))):
            found.append(run)
    return _longest(found)


def counts_rows(numbers: list[int], is_before_the_cards: bool) -> bool:
    """Does a column go up by one? Before the cards, it may also skip, go down or start again."""
    if not is_before_the_cards:
        return all(b == a + 1 for a, b in pairwise(numbers))
    if numbers in (sorted(numbers), sorted(numbers, reverse=True)):
        return True
    lowest = min(numbers)
    return all(b in (a + 1, lowest) for a, b in pairwise(numbers))


def _cards_in_each(cells: list[str], in_deck: InDeck) -> list[int]:
    """How many cards each cell holds. 6-4 is two dice, but beside other cards it is a label."""
    counts = [_count_cards(cell, in_deck) for cell in cells]
    others = [0 if _is_a_pair(cell) else count for cell, count in zip(cells, counts, strict=True)]
    return others if sum(others) > 1 else counts


def _is_a_pair(cell: str) -> bool:
    """Is it two numbers and a dash, as a score or the name of a class may be?"""
    return [type(face_of(part)) for part in between_dashes(cell)] == [int, int]


def _count_cards(cell: str, in_deck: InDeck) -> int:
    """How many cards a cell holds. It counts as none if it is mostly words, or starts with one."""
    items = [cell] if in_deck(cell) or cell.endswith(":") else items_in(cell)
    cards = sum(in_deck(item) or is_missing(item) for item in items)
    if 2 * cards <= len(items):
        return 0
    return cards if cards == 1 or in_deck(items[0]) else 0


def _filled_width(cells: list[str]) -> int:
    return max(i + 1 for i, cell in enumerate(cells) if filled([cell]))


def _has_a_corner(headings: list[str], run: range) -> bool:
    """Is there a cell beside the run, which is empty or holds words?"""
    beside = headings[: run.start] + headings[run.stop :]
    written = tokens(" ".join(beside))
    return bool(beside) and not any(is_card(token) or is_missing(token) for token in written)


def _as_heading(cell: str) -> str:
    face = face_of(cell)
    return str(face) if isinstance(face, int) else cell.strip(WRAPPING).casefold()


def _runs(values: Iterable[Any]) -> Iterator[tuple[Any, range]]:
    """Each run of equal values, and where it is."""
    start = 0
    for value, group in groupby(values):
        stop = start + len(list(group))
        yield value, range(start, stop)
        start = stop


def _longest(runs: Iterable[range]) -> list[range]:
    runs = list(runs)
    length = max(map(len, runs), default=0)
    return [run for run in runs if len(run) == length]
