"""What becomes of each row: it is kept, it is skipped, or it is bad and the file is refused.

A *record* is one shuffled deck, or one deal. Its *label* is whatever else is on its row.
"""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median_low
from typing import Any

import numpy as np

from cardlab.records.faces import (
    Face,
    ListCell,
    bare,
    is_card,
    is_like_a_card,
    is_missing,
    items_in,
    items_of,
)
from cardlab.records.places import (
    HEADING_WORDS,
    Place,
    cell_at,
    described,
    holds,
    kind_of_label,
    numbered_places,
    rows_below,
)
from cardlab.records.refusal import Advice, Refusal, counted, quoted
from cardlab.records.table import Row, Skipped, Table

LISTED = 20  # bad rows in one message
TOTAL = re.compile(r"(?i)\W*(grand )?(totals?|sums?|counts?|means?|averages?|min|max)\b")
EXPECTED = ("empty", "a header", "no cards")  # reasons to skip a row that need no mention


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
        """The cards in some cells. Anything else in them is a `Flaw`."""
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
                raise Flaw(f"{quoted(cell)}, which is not in the deck")
        return cards


class Flaw(Exception):
    """What a row has that a record must not, such as "card 2 twice and no card 3"."""


@dataclass
class Reading:
    """The rows of a table, as they are kept, skipped or found bad."""

    table: Table
    place: Place
    header: Row | None
    numbering: Numbering
    size: int  # of a record
    cards: "array[int]" = field(default_factory=lambda: array("h"))
    lines: "array[int]" = field(default_factory=lambda: array("i"))
    skipped: list[Skipped] = field(default_factory=list)
    bad: list[str] = field(default_factory=list)
    first: Row | None = None  # the first record
    starts_badly: bool = False

    def __post_init__(self) -> None:
        below = rows_below(self.table, self.header)
        labels = Counter(kind_of_label(self.place.label(row)) for row in below)
        self.usual_labels = {label for label, rows in labels.items() if 3 * rows > len(below)}
        widths = [len(row.cells) for row in below if self.place.cells(row)] or [0]
        width = max(median_low(widths), len(self.header.cells) if self.header else 0)
        self.end = max(self.place.columns) + 1
        self.is_open = self.end >= width and not self.place.is_given
        self.above: set[str] = set()  # the titles and the header, which may come again

    def cells(self, row: Row) -> list[str]:
        """A row's cells of cards. If they end the usual row, any cards after them count too."""
        cells = self.place.cells(row)
        if self.is_open and len(row.cells) > self.end:
            cells += [cell for cell in row.cells[self.end :] if holds(cell, self._is_no_label)]
        return cells

    def _is_no_label(self, word: str) -> bool:
        return self.numbering.has(word) or is_card(word) or is_missing(word)

    def read(self, rows: Iterable[Row], check: Callable[[list[str]], list[int]]) -> None:
        """Sort the rows. `check` gives the cards in a record's cells, or raises a `Flaw`."""
        for row in rows:
            if self._skip(row, self._heading(row)):
                continue
            try:
                cards = check(self.cells(row))
                if row.is_comment:
                    self._add_bad(row, "a # before its cards: delete the #, or the whole line")
                    continue
            except Flaw as flaw:
                if not self._skip(row, self._note(row)):
                    self._add_bad(row, str(flaw))
                continue
            self.first = self.first or row
            self.cards.extend(cards)
            self.lines.extend([row.number] * (len(cards) // self.size))

    def without_notes(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The rows that were meant to hold cards. The others are skipped."""
        for row in rows:
            if not self._skip(row, self._heading(row) or self._note(row)):
                self.first = self.first or row
                yield row

    def _heading(self, row: Row) -> str:
        """Why a row is skipped even if it could be a record, or "" if it is not."""
        header = self.header
        if not row.cells:
            return "empty"
        if header and row.number <= header.number:
            return "a header" if row.number == header.number else "a title"
        corners = (*HEADING_WORDS, bare(header.cells[0])) if header else HEADING_WORDS
        if 0 in self.place.columns or bare(row.cells[0]) not in corners:
            return ""
        is_again = numbered_places(row) and (not header or row.cells[1:] == header.cells[1:])
        is_like_a_record = kind_of_label(self.place.label(row)) in self.usual_labels
        return "a header" if is_again and not is_like_a_record else ""

    def _note(self, row: Row) -> str:
        """Why a row that is no record is skipped, or "" if it was meant as one."""
        if row.is_comment:
            return "a comment"
        if bare(row.text) in self.above:
            return "a header"
        if TOTAL.match(self.place.label(row)) and not self.table.header:
            return "a summary"
        if self._is_meant_as_a_record(row):
            return ""
        if self.first is None:
            return "a title"
        return "a note" if self.place.cells(row) else "no cards"

    def _is_meant_as_a_record(self, row: Row) -> bool:
        """The row "Kim,3,1" was, and "Saved on 3 March" was not."""
        cells = self.place.cells(row)
        has_a_list = any(isinstance(cell_at(row, i), ListCell) for i in self.place.columns)
        if self.table.header or has_a_list:
            return True  # in JSON and PBN nothing is a note, and an empty list never is
        words = items_of(cells if self.place.is_given else row.cells)
        if not words:
            return False
        if is_missing(words[-1]) or is_missing(words[0]):
            return True
        marks = "".join(
            "c" if self.numbering.has(word) or is_like_a_card(word) else "-" for word in words
        )
        if 2 * marks.count("c") > len(marks) or "ccc" in marks:
            return bool(cells) or marks.count("c") > 2
        is_a_sentence = self.table.separator == " " or self.table.separator not in row.text
        cards = sum(
            holds(cell, self.numbering.has)
            for cell in cells
            if not (is_a_sentence and cell.isdecimal())
        )
        if self.first is None:  # a title may have a number in a cell of its own
            return cards > 1
        return cards > 0 or (bool(cells) and _prefix(row) == _prefix(self.first) != "")

    def _skip(self, row: Row, reason: str) -> bool:
        """Skip a row, if there is a reason to."""
        if reason:
            self.skipped.append(Skipped(row.number, row.text, reason))
            if self.first is None:
                self.above.add(bare(row.text))
        return bool(reason)

    def _add_bad(self, row: Row, flaw: str) -> None:
        label = quoted(self.place.label(row._replace(cells=row.cells[: self.end])))[1:-1]
        where = self.table.where(row) + (f" ({label})" if label else "")
        self.starts_badly |= not (self.first or self.header or self.table.header)
        self.bad.append(f"{where} has {flaw}")
        self.skipped.append(Skipped(row.number, row.text, "a bad row"))

    def conclude(self, skip_bad: bool, deck: str, *advice: Advice, few: bool = True) -> Record:
        """Refuse the file if it has bad rows that cannot be left out. `deck` is a sentence on it.

        A few rows may be miscopied. Many show a bug or a wrong deck, which the others would hide.
        """
        bad = len(self.bad)
        rows = bad + len(set(self.lines)) if bad and self.size == 1 else bad + len(self.lines)
        can_skip = few and 2 * bad < rows and (bad <= LISTED or 10 * bad <= rows)
        if bad and not (skip_bad and can_skip):
            verb = "is" if bad == 1 else "are"
            too_many = ", which is too many to leave out" if skip_bad else ""
            fact = [f"{bad:,} of the {counted(rows, self.table.unit)} {verb} bad{too_many}:"]
            fact += [f"  {line}" for line in self.bad[:LISTED]]
            fact += [f"  and {bad - LISTED:,} more"] * (bad > LISTED)
            if can_skip:
                when = "Fix them if you can. To go on without rows that were only miscopied,"
                advice = (Advice(when, "skip_bad", True),)
            if self.starts_badly and self.table.is_a_file:
                advice += (Advice("If the first of them is the header,", "header", True),)
            raise Refusal("\n".join([*fact, deck]), *advice)
        if not self.lines:
            raise nothing_found(self.table)
        return self._record()

    def _record(self) -> Record:
        table = self.table
        skipped = sorted([*table.skipped, *self.skipped])
        notes = list(table.notes)
        if self.bad:
            notes.append(
                f"Left out {counted(len(self.bad), 'bad row')}, such as: {self.bad[0]}. "
                "The verdict is only about the others."
            )
        shown = [each for each in skipped if each.reason not in (*EXPECTED, "a bad row")]
        if shown:
            listed = [f"{table.unit} {n} ({why}): {quoted(text)}" for n, text, why in shown[:3]]
            more = f"; and {len(shown) - 3:,} more" if len(shown) > 3 else ""
            notes.append(f"Skipped {'; '.join(listed)}{more}.")
        return Record(
            source=table.name,
            lines=np.frombuffer(self.lines, np.int32),
            unit=table.unit,
            skipped=tuple(skipped),
            notes=tuple(notes),
            how_read=tuple(self._how_read(skipped)),
            file_name=table.file_name,
            sha256=table.sha256,
        )

    def _how_read(self, skipped: Sequence[Skipped]) -> Iterable[str]:
        unit = self.table.unit
        yield f"The record was read as {self.table.format}."
        if example := self.header or self.first:
            yield f"The cards are in {described(self.place, example)}."
            if label := self.place.label(example):
                yield f"Not read as cards: {quoted(label)}."
        if self.header and self.header.number:
            yield f"The header is {unit} {self.header.number}."
        if reasons := Counter(each.reason for each in skipped):
            parts = [f"{counted(count, unit)} ({reason})" for reason, count in reasons.items()]
            yield f"Skipped: {', '.join(parts)}."


def _prefix(row: Row) -> str:
    """The kind of label that a row starts with, such as "run #:"."""
    found = re.match(r"[^:=,;\t]*[:=]", row.text)
    return kind_of_label(found[0]) if found else ""


def nothing_found(table: Table, why: str = "", *advice: Advice) -> Refusal:
    """The refusal for a table with no record. Those of a workbook may be on another sheet."""
    for sheet in table.other_sheets[:5]:
        advice += (Advice(f"For the sheet {quoted(sheet)},", "sheet", sheet),)
    where = f" in {table.format}" if table.other_sheets else ""
    return Refusal(f"no record was found{where}. {why}".strip(), *advice)
