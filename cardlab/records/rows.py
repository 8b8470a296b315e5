"""What becomes of each row. A *record* is one deck or one deal; the rest of its row is a *label*.

A row that holds a record is kept. One that was meant to hold a record, and does not, is bad, and
the file is refused. Any other row is skipped.
"""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_low
from typing import Any

import numpy as np

from cardlab.messages import counted
from cardlab.records.faces import (
    Face,
    ListCell,
    bare,
    is_like_a_card,
    is_missing,
    is_value,
    items_in,
    items_of,
)
from cardlab.records.places import HEADING_WORDS, Place, holds, most, numbered_places
from cardlab.records.refusal import Advice, Refusal, quoted
from cardlab.records.table import Row, Skipped, Table

LISTED = 20  # bad rows in one message
TOTAL = re.compile(r"(?i)\W*(grand )?(totals?|sums?|counts?|means?|averages?|min|max)\b")
WORTH_A_NOTE = ("a title", "a note", "a comment", "a summary", "its deal is unknown")


@dataclass(frozen=True, eq=False, kw_only=True)
class Record:
    """Where some orders or deals came from, and how they were read."""

    source: str = "recorded orders"
    lines: Any = field(default=(), repr=False)  # where each was found
    unit: str = "row"
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()  # for the reader of a report
    how_read: tuple[str, ...] = ()
    file_name: str = ""
    sha256: str = ""


class BadRow(Exception):
    """What a row has that a record must not, such as "card 2 twice and no card 3"."""


class Numbering:
    """Each card's position in a deck, however the card is spelled."""

    def __init__(self, faces: Iterable[Face], notation: Callable[[str], Face | None]) -> None:
        self.positions = {face: position for position, face in enumerate(faces)}
        self.notation = notation
        self.spellings: dict[str, int] = {}

    def has(self, text: str) -> bool:
        """Is it one of the deck's cards?"""
        if text not in self.spellings and not isinstance(text, ListCell):
            face = bare(text) if bare(text) in self.positions else self.notation(text)
            if face in self.positions:
                self.spellings[text] = self.positions[face]
        return text in self.spellings

    def cards_in(self, cells: Sequence[str]) -> list[int]:
        """The cards in some cells. Anything else in them is a `BadRow`."""
        try:
            return [self.spellings[cell] for cell in cells]  # quickly, for spellings seen before
        except KeyError:
            cards = []
        for cell in cells:
            if self.has(cell):
                cards.append(self.spellings[cell])
            elif (items := items_in(cell)) != [cell]:
                cards += self.cards_in(items)
            else:
                raise BadRow(f"{quoted(cell)}, which is not in the deck")
        return cards


class Reading:
    """The rows of a table, as they are kept, skipped or found bad."""

    def __init__(self, table: Table, place: Place, numbering: Numbering) -> None:
        self.table = table
        self.place = place
        self.numbering = numbering
        self.cards = array("h")
        self.lines = array("i")  # one for each record, and a row of dice has several
        self.bad: list[tuple[Row, str]] = []
        self.first: Row | None = None  # the first row that was kept

        body = table.body
        labels = Counter(map(place.kind_of_label, body))
        self.usual_labels = {label for label, rows in labels.items() if 3 * rows > len(body)}
        width = median_low([len(row.cells) for row in body if place.cells(row)] or [0])
        self.end = max(place.columns) + 1
        has_more = self.end < max(width, len(table.header.cells) if table.header else 0)
        self.is_open = not (has_more or place.is_given)

    def cells(self, row: Row) -> list[str]:
        """A row's cells of cards. If they end the usual row, any cards after them count too."""
        cells = self.place.cells(row)
        if self.is_open and len(row.cells) > self.end:
            after = row.cells[self.end :]
            cells += [c for c in after if holds(c, is_value) or holds(c, self.numbering.has)]
        return cells

    def read(self, rows: Iterable[Row], check: Callable[[list[str]], list[int]], size: int) -> None:
        """`check` gives the cards in a row's cells, or raises a `BadRow`. A record has `size`."""
        for row in rows:
            if self._skips(row, self._as_a_heading(row)):
                continue
            try:
                cards = check(self.cells(row))
            except BadRow as flaw:
                if not self._skips(row, self._as_a_note(row)):
                    self.bad.append((row, str(flaw)))
                continue
            if row.is_comment:
                self.bad.append((row, "a # before its cards: delete the #, or the whole line"))
            else:
                self.first = self.first or row
                self.cards.extend(cards)
                self.lines.extend([row.number] * (len(cards) // size))

    def without_notes(self) -> Iterator[Row]:
        """The rows that were meant to hold cards, unchecked. The others are skipped."""
        for row in self.table.rows:
            if not self._skips(row, self._as_a_heading(row) or self._as_a_note(row)):
                self.first = self.first or row
                yield row

    def _skips(self, row: Row, reason: str) -> bool:
        """Skip a row, if there is a reason to."""
        if reason:
            self.table.skipped.append(Skipped(row.number, row.text, reason))
        return bool(reason)

    def _as_a_heading(self, row: Row) -> str:
        """Why a row is skipped even if it could be a record, or "" if it is not."""
        header = self.table.header
        if not row.cells:
            return "empty"
        if header and row.number <= header.number:
            return "a header" if row.number == header.number else "a title"
        # Where sheets were pasted together, "Name,1,2,3" comes again.
        corner = bare(row.cells[0]) if 0 not in self.place.columns else None
        if corner in HEADING_WORDS or (header and corner == bare(header.cells[0])):
            is_again = numbered_places(row) and (not header or row.cells[1:] == header.cells[1:])
            if is_again and self.place.kind_of_label(row) not in self.usual_labels:
                return "a header"
        return ""

    def _as_a_note(self, row: Row) -> str:
        """Why a row that holds no record is skipped, or "" if it is bad."""
        if self.table.is_strict:
            return ""
        if row.is_comment:
            return "a comment"
        if self.table.header and bare(row.text) == bare(self.table.header.text):
            return "a header"
        if TOTAL.match(self.place.label(row)):
            return "a summary"
        if self._was_meant_as_a_record(row):
            return ""
        if self.first is None:
            return "a title"
        return "a note" if self.place.cells(row) else "no cards"

    def _was_meant_as_a_record(self, row: Row) -> bool:
        """The rows "Kim 3 1", "Kim,x,3" and "deck = []" were. "Saved on 3 March" was not."""
        cells = self.place.cells(row)
        words = items_of(cells if self.place.is_given else row.cells)
        are_cards = [self.numbering.has(word) or is_like_a_card(word) for word in words]
        if not cells:  # so it was not filled in, unless its cards are where the label should be
            return sum(are_cards) > 2 and most(are_cards)
        has_cells = self.table.separator != " " and self.table.separator in row.text
        return (
            most(are_cards)
            or (True, True) in pairwise(are_cards[1:])
            or any(map(is_missing, words[:1] + words[-1:]))
            or (has_cells and any(holds(cell, self.numbering.has) for cell in cells))
            or any(isinstance(row.at(column), ListCell) for column in self.place.columns)
            or (self.first is not None and _start_of(row) == _start_of(self.first) != "")
        )

    def conclude(self, skip_bad: bool, deck: str, *advice: Advice, slips: bool = True) -> Record:
        """Refuse the file if it has bad rows that cannot be left out. `deck` is a sentence on it.

        A few rows may be `slips`. Many show a bug or a wrong deck, which the others would hide.
        """
        table = self.table
        bad = len(self.bad)
        rows = bad + len(set(self.lines)) if bad else 0
        can_skip = slips and 2 * bad < rows and (bad <= LISTED or 10 * bad <= rows)
        if bad and not (skip_bad and can_skip):
            if can_skip:
                when = "Fix them if you can. To go on without rows that were only miscopied,"
                advice = (Advice(when, "skip_bad", True),)
            starts_badly = not self.first or self.bad[0][0].number < self.first.number
            has_no_header = not (table.header or table.is_strict or table.unit == "column")
            if starts_badly and has_no_header and table.is_a_file:
                advice += (Advice("If the first of them is the header,", "header", True),)
            raise Refusal("\n".join([*self._list_of_faults(rows, skip_bad), deck]), *advice)
        if not self.first:
            raise nothing_found(table)
        left_out = [Skipped(row.number, row.text, "a bad row") for row, _ in self.bad]
        skipped = sorted(table.skipped + left_out)
        return Record(
            source=table.name,
            lines=np.frombuffer(self.lines, np.int32),
            unit=table.unit,
            skipped=tuple(skipped),
            notes=(*table.notes, *self._notes(skipped)),
            how_read=tuple(self._how_read(table.header or self.first, skipped)),
            file_name=table.file_name,
            sha256=table.sha256,
        )

    def _list_of_faults(self, rows: int, skip_bad: bool) -> Iterator[str]:
        bad = len(self.bad)
        verb = "is" if bad == 1 else "are"
        too_many = ", which is too many to leave out" if skip_bad else ""
        yield f"{bad:,} of the {counted(rows, self.table.unit)} {verb} bad{too_many}:"
        for row, flaw in self.bad[:LISTED]:
            yield f"  {self._fault(row, flaw)}"
        if bad > LISTED:
            yield f"  and {bad - LISTED:,} more"

    def _fault(self, row: Row, flaw: str) -> str:
        label = quoted(self.place.label(row._replace(cells=row.cells[: self.end])))[1:-1]
        return self.table.where(row) + (f" ({label})" if label else "") + f" has {flaw}"

    def _notes(self, skipped: Sequence[Skipped]) -> Iterator[str]:
        if self.bad:
            yield (
                f"Left out {counted(len(self.bad), 'bad row')}, such as: "
                f"{self._fault(*self.bad[0])}. The verdict is only about the others."
            )
        if shown := [each for each in skipped if each.reason in WORTH_A_NOTE]:
            unit = self.table.unit
            listed = [f"{unit} {line} ({why}): {quoted(text)}" for line, text, why in shown[:3]]
            more = f"; and {len(shown) - 3:,} more" if len(shown) > 3 else ""
            yield f"Skipped {'; '.join(listed)}{more}."

    def _how_read(self, example: Row, skipped: Sequence[Skipped]) -> Iterator[str]:
        table = self.table
        yield f"The record was read as {table.format}."
        yield f"The cards are in {self.place.described(example)}."
        if label := self.place.label(example):
            yield f"Not read as cards: {quoted(label)}."
        if table.header and not table.is_strict:
            yield f"The header is {table.unit} {table.header.number}."
        if reasons := Counter(each.reason for each in skipped):
            parts = [f"{counted(count, table.unit)} ({why})" for why, count in reasons.items()]
            yield f"Skipped: {', '.join(parts)}."


def _start_of(row: Row) -> str:
    """The start of a row such as "run 7: 3 1 2", without its number."""
    found = re.match(r"[^:=,;\t]*[:=]", row.text)
    return re.sub("[0-9]+", "", found[0]) if found else ""


def nothing_found(table: Table, why: str = "", *advice: Advice) -> Refusal:
    """The refusal for a table with no record. Those of a workbook may be on another sheet."""
    for sheet in table.other_sheets[:5]:
        advice += (Advice(f"For the sheet {quoted(sheet)},", "sheet", sheet),)
    where = f" in {table.format}" if table.other_sheets else ""
    return Refusal(f"no record was found{where}. {why}".strip(), *advice)
