"""The labels at the ends of a run of columns, such as the 1, 2, 3 that number these decks.

    1,3,1,2
    2,1,3,2
    3,2,3,1

A run may have more columns than the deck has cards. If a spare column is not clearly a label, it
is read as a card. Then the rows are bad, and the person is told which `columns` would leave it out.
"""

from dataclasses import dataclass, replace
from itertools import count, takewhile
from typing import Any

from cardlab.records.layouts.grid import Grid, counts_rows
from cardlab.records.layouts.notations import a_name, a_number, a_rank, a_rank_or_number, shared
from cardlab.records.layouts.place import Place
from cardlab.records.messages import Option, Remark, advice
from cardlab.records.rules import Notation
from cardlab.records.tokens import filled


@dataclass(frozen=True)
class Run:
    """Neighbouring columns that hold cards, with the face that each record has in each."""

    grid: Grid
    columns: range
    notation: Notation
    records: list[dict[int, Any]]
    constant: dict[int, Any]  # the columns that never change, with their faces
    deck: set[Any]

    @property
    def is_under_a_header(self) -> bool:
        return any(len(filled(row)) >= len(self.columns) for row in self.grid.above)

    @property
    def has_lost_a_card(self) -> bool:
        """Is it as wide as a full deck, with one card too few? That is an off-by-one error."""
        return len(self.columns) in (52, 54) and len(self.deck) == len(self.columns) - 1

    def decks_in(self, window: range) -> list[dict[int, Any]]:
        return [faces for faces in self.records if {faces[i] for i in window} == self.deck]


def without_labels(grid: Grid, columns: range, notation: Notation) -> tuple[Place, list[Remark]]:
    """The place of the cards in a run of columns, and a doubt for each end that could be either."""
    run = _run_of(grid, columns, notation)
    window = _best_window(run)
    place = Place(grid.view, window, width=max(grid.width, columns.stop))
    if all(_is_label(run, column, window) for column in columns if column not in window):
        return place, [_doubt(run, place, column) for column in _doubtful_ends(run, window)]
    doubt = advice("If some columns are not cards,", "columns", place.option)
    return replace(place, columns=columns), [] if run.has_lost_a_card else [doubt]


def _run_of(grid: Grid, columns: range, notation: Notation) -> Run:
    records = [
        {i: notation(row[i]) if i < len(row) else None for i in columns} for row in grid.body
    ]
    constant = {i: records[0][i] for i in columns if len({faces[i] for faces in records}) == 1}
    deck = shared([list(faces.values()) for faces in records])
    if notation in (a_number, a_rank_or_number):  # 2026 is no card beside 1 to 10
        unbroken = _up_to_the_first_gap(deck)
        if len(unbroken) >= max(3, len(deck) - 2) and deck - unbroken <= set(constant.values()):
            deck = unbroken
    return Run(grid, columns, notation, records, constant, deck)


def _up_to_the_first_gap(numbers: set[int]) -> set[int]:
    return set(takewhile(numbers.__contains__, count(min(numbers, default=0))))


def _best_window(run: Run) -> range:
    """The columns, as many as the deck has cards, in which most records are decks; or else all."""
    size = len(run.deck)
    spare = len(run.columns) - size
    if not size or not 0 <= spare < max(4, size):
        return run.columns
    windows = [run.columns[start : start + size] for start in range(spare, -1, -1)]
    best = max(windows, key=lambda window: len(run.decks_in(window)))
    return best if 2 * len(run.decks_in(best)) > len(run.records) else run.columns


def _is_label(run: Run, column: int, window: range) -> bool:
    faces = [record[column] for record in run.decks_in(window)]
    is_before = column < window.start
    if not set(faces) <= run.deck:
        return None not in faces  # a missing value may be a lost card
    if column in run.constant:  # it repeats a card, as an off-by-one error does
        return (_has_a_heading(run, column) or is_before) and not run.has_lost_a_card
    if _has_a_heading(run, column):
        return True
    return run.notation in (a_number, a_rank_or_number) and counts_rows(faces, is_before)


def _has_a_heading(run: Run, column: int) -> bool:
    """A header may name every column, or only some, as `Name,Riffles,Top,,,,Bottom` does."""
    headers = [row for row in run.grid.above if len(filled(row)) > 2 and column < len(row)]
    wide = [row for row in headers if len(row) >= run.columns.stop]
    return run.is_under_a_header or any(filled([row[column]]) for row in wide)


def _doubtful_ends(run: Run, window: range) -> list[int]:
    """The columns at either edge of the cards that never change, unless chance explains that."""
    if len(window) < 2:  # without this column, no cards would be left
        return []
    ends = [] if run.is_under_a_header else [window.start - 1, window.stop]
    orders = len(window) ** len(run.records[1:])  # 1 in this many fair files has a constant end
    is_unlikely = orders > 5 and len(run.constant) < len(run.columns)
    are_numbers = run.notation in (a_number, a_rank_or_number)
    is_unbroken = are_numbers and run.deck == _up_to_the_first_gap(run.deck)
    if is_unlikely or not (is_unbroken or run.notation in (a_name, a_rank)):
        ends += [window.start, window.stop - 1]
    return [column for column in run.constant if column in ends]


def _doubt(run: Run, place: Place, column: int) -> Remark:
    taken, other = ("card", "label") if column in place.columns else ("label", "card")
    other_columns = sorted(set(place.columns) ^ {column})
    return Remark(
        f"Column {column + 1} always holds {run.constant[column]}, and was read as a {taken}.",
        f"If it is a {other},",
        [Option("columns", replace(place, columns=other_columns).option)],
    )
