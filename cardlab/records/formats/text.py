"""Plain text and CSV: a row for each line, cut at the separator that most lines use."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TextIO

from cardlab.records.formats.printed_lists import LIST, one_list_to_a_row
from cardlab.records.source import LONGEST_ROW, SAMPLE, SEPARATORS, Row, Source
from cardlab.records.tokens import is_card, join_phrases, tokens

SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
MOST_LINES_IN_A_CELL = 1000
QUOTED_CELL = re.compile(rf'(?<![^{SEPARATORS}])"[^"]*"(?![^{SEPARATORS}])')
OPENS_A_CELL = re.compile(rf'(?:^|[{SEPARATORS}]) *"[^"]*$')
CLOSES_A_CELL = re.compile(rf'[^"]*" *(?:[{SEPARATORS}]|$)')
JSON_ESCAPE = re.compile(r"\\u([0-9a-c][0-9a-f]{3})")  # as JSON writes ♠
# Colour codes, and the "np.int64(...)" and ", dtype=uint8" of numpy's printing.
NOISE = re.compile(r"\x1b\[[0-9;]*m|np\.\w+\(([^()]*)\)|, *(?:dtype|shape)=(?:\([^)]*\)|[^),]*)")


def lines_of(file: TextIO) -> Iterator[str]:
    """The lines of a file. Only a line that holds many lists may be longer than a row."""
    for number, line in enumerate(iter(partial(file.readline, LONGEST_ROW), ""), 1):
        if len(line) == LONGEST_ROW:
            if len(LIST.findall(line)) < 2:
                raise ValueError(f"line {number} is over the limit of {LONGEST_ROW:,} characters.")
            line += file.readline()
        yield line


def read_text(lines: Iterable[str]) -> Source:
    """Lines as rows of cells.

    >>> [row.cells for row in read_text(['Ann;"one', 'two";3;1', "Bob;;1;3"]).rows]
    [['Ann', 'one two', '3', '1'], ['Bob', '', '1', '3']]
    """
    lines = map(_tidied, lines)
    first = _first_lines(lines)
    separator = _usual_separator(first)
    cut = cut_at_spaces if separator == " " else partial(_cut_at, separator)
    rows = (
        Row(number, line, cut, is_comment=_is_comment(line))
        for number, line in enumerate(chain(first, lines), 1)
    )
    format = f"text with {SEPARATOR_NAMES[separator]} between the cells"
    return Source(one_list_to_a_row(_join_quoted_lines(rows)), format, separator=separator)


def _tidied(line: str) -> str:
    """A line without what printing adds, and with full-width digits and commas made plain."""
    line = line.rstrip("\n")
    if "\\" in line:
        line = JSON_ESCAPE.sub(lambda code: chr(int(code[1], 16)), line)
    if "(" in line or "=" in line or "\x1b" in line:
        line = NOISE.sub(r"\1", line)
    if line.isascii():
        return line
    return unicodedata.normalize("NFKC", line).replace("、", ",")


def _is_comment(line: str) -> bool:
    return "#" in line and line.lstrip().startswith("# ")


def _first_lines(lines: Iterator[str]) -> list[str]:
    """Take lines until about as many hold something as a sample needs."""
    first: list[str] = []
    length = 0
    while length < SAMPLE and (more := list(islice(lines, 25))):
        first += more
        length += sum(len(line.strip(SEPARATORS + " ")) for line in more if not _is_comment(line))
    return first


def _usual_separator(lines: list[str]) -> str:
    """Each line votes for the separators that it has outside quotes, or else for the space."""
    votes = Counter[str]()
    for line in lines:
        if _is_comment(line) or not line.strip(SEPARATORS + " "):
            continue
        # A line has as many votes as tokens, and a card counts four times, so titles count little.
        weight = sum(4 if is_card(token) else 1 for token in tokens(line[:SAMPLE]))
        unquoted = QUOTED_CELL.sub("", line.replace('""', ""))
        marks = [mark for mark in SEPARATORS if mark in unquoted]
        marks = marks or [mark for mark in SEPARATORS if mark in line] or [" "]
        votes.update(dict.fromkeys(marks, weight))
    return max(SEPARATORS + " ", key=votes.__getitem__)


def cut_at_spaces(text: str) -> list[str]:
    return join_phrases(text).split()


def _cut_at(separator: str, text: str) -> list[str]:
    if separator not in text:  # someone else typed this line
        separator = max(SEPARATORS, key=text.count)
    if '"' not in text:
        return text.rstrip(separator).split(separator)
    if _ends_inside_quotes(text):  # a quote that never closes must not swallow the cells after it
        quote = text.replace('""', "  ").rindex('"')
        text = text[:quote] + text[quote + 1 :]
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True))


def _ends_inside_quotes(text: str) -> bool:
    return text.count('"') % 2 == 1 and bool(OPENS_A_CELL.search(text.replace('""', "")))


def _join_quoted_lines(rows: Iterable[Row]) -> Iterator[Row]:
    """In CSV, a quoted cell may hold line breaks. If its quote never closes, nothing is joined."""
    held: list[Row] = []  # the lines since a quote was opened
    for row in rows:
        if held:
            text = row.text.replace('""', "")
            if '"' not in text and len(held) < MOST_LINES_IN_A_CELL:
                held.append(row)
                continue
            joined = " ".join(part.text for part in [*held, row])
            if CLOSES_A_CELL.match(text) and len(joined) < LONGEST_ROW:
                row = replace(held[0], text=joined)
            else:
                yield from held
            held = []
        if '"' in row.text and not row.is_comment and _ends_inside_quotes(row.text):
            held = [row]
        else:
            yield row
    yield from held
