"""Rows of cells: what every format gives, and what the rest of the reader works on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from cardlab.records.faces import ListCell

HEAD = 200  # the rows from which a file's layout is worked out


class Row(NamedTuple):
    """A line of text, a row of a workbook, or a record in JSON."""

    number: int  # from 1
    cells: list[str]
    text: str
    item: int = 0  # from 1, if several rows share a number, as lists on one line do

    @classmethod
    def of(cls, number: int, cells: list[str]) -> "Row":
        return cls(number, cells, "\t".join(cells))

    def at(self, column: int) -> str:
        return self.cells[column] if 0 <= column < len(self.cells) else ""

    @property
    def is_comment(self) -> bool:
        return self.text.lstrip().startswith("# ")


class Skipped(NamedTuple):
    """A line of a file that holds no record."""

    line: int
    text: str
    reason: str


@dataclass
class Table:
    """Rows that can be read once, and what their format says about them."""

    rows: Iterator[Row]
    format: str  # in words, as in "text with commas between the cells"
    unit: str = "line"  # what messages call a row
    separator: str = ""  # only text has one,
    lines: list[str] = field(default_factory=list)  # and lines, which numpy may read all at once
    header: Row | None = None  # from the format, as JSON's keys are, or once it has been found
    is_strict: bool = False  # every row is a record: JSON has no titles, notes or totals
    hand_columns: str | None = None  # if the format says where the hands are, as PBN does
    other_sheets: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)  # what the format itself left out
    notes: list[str] = field(default_factory=list)
    name: str = ""
    file_name: str = ""
    sha256: str = ""

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are neither empty nor comments. They stay in `rows`."""
        taken = []
        head = []
        for row in self.rows:
            taken.append(row)
            if row.cells and not row.is_comment:
                head.append(row)
            if len(head) == HEAD:
                break
        self.rows = chain(taken, self.rows)
        return head

    @property
    def body(self) -> list[Row]:
        """Those of the first rows that are below the header."""
        return [row for row in self.head if not self.header or row.number > self.header.number]

    @property
    def example(self) -> Row:
        """A row that shows what each column holds."""
        return self.header or self.head[len(self.head) // 2]

    @property
    def has_lists(self) -> bool:
        return any(isinstance(cell, ListCell) for row in self.head for cell in row.cells)

    @property
    def is_a_file(self) -> bool:
        """A table in a program has no options, and its rows are never its columns."""
        return bool(self.sha256)

    def rearranged(self, records: Iterable[Row], how: str = "") -> "Table":
        """The same file with other rows, each of which is a record."""
        rows = iter(records)
        return replace(
            self, rows=rows, format=self.format + how, separator="", header=None, is_strict=True
        )

    def where(self, row: Row) -> str:
        """Such as "line 3", or "line 1 (item 7)"."""
        return f"{self.unit} {row.number}" + (f" (item {row.item})" if row.item else "")
