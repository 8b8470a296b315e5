"""A row of cells, and a source of rows: what every format gives."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from cardlab.records.messages import Remark

SAMPLE = 5000  # characters, from which the layout of a file is worked out
LONGEST_ROW = 100_000  # characters
SEPARATORS = "\t;,|"


@dataclass(eq=False, slots=True)
class Row:
    """A line of text, a row of a workbook, or a record in JSON."""

    number: int  # from 1; a row that the file does not really have is number 0
    text: str
    cut: Callable[[str], list[str]]
    item: int = 0  # from 1, if several rows share the number, as lists on one line do
    is_comment: bool = False
    _cells: list[str] | None = field(default=None, init=False, repr=False)

    @classmethod
    def of_cells(cls, number: int, cells: list[str], item: int = 0) -> "Row":
        """A row whose cells the format has already separated."""
        return cls(number, "\t".join(cells), lambda _: cells, item)

    @property
    def cells(self) -> list[str]:
        """The text is cut only once, and only if its cells are needed."""
        if self._cells is None:
            self._cells = self.cut(self.text)
        return self._cells

    @property
    def has_words(self) -> bool:
        """Does it hold any letter or digit?"""
        return bool(re.search(r"\w", self.text))


class Skipped(NamedTuple):
    """A line of a file that holds no record."""

    line: int
    text: str
    reason: str


@dataclass
class Source:
    """Rows that can be read once, and what their format says about them."""

    rows: Iterator[Row]
    format: str  # in words, as in "text with commas between the cells"
    unit: str = "line"  # what a row is called in messages
    separator: str = ""  # only plain text has one
    header: Row | None = None  # if the format names the columns, as JSON's keys do
    hand_columns: str | None = None  # if the format says where the hands are, as PBN does
    skipped: list[Skipped] = field(default_factory=list)  # what the format itself left out
    warnings: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    name: str = ""
    file_name: str = ""
    sha256: str = ""

    @cached_property
    def first_rows(self) -> list[Row]:
        """The first 25 rows or more, less comments. They stay in `rows`, to be read again."""
        first = []
        length = 0
        while length < SAMPLE and (row := next(self.rows, None)):
            first.append(row)
            length += min(len(row.text.strip(SEPARATORS + " ")), 200) * (not row.is_comment)
        self.rows = chain(first, self.rows)
        return [row for row in first if not row.is_comment]

    @cached_property
    def sample(self) -> list[Row]:
        """Those of the first rows that are not empty. All guesses are made from these."""
        return [row for row in self.first_rows if row.has_words]
