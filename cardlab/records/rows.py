"""Cut text into rows of cells, whichever program printed it."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple

from cardlab.arguments import MOST_CARDS
from cardlab.cards import Card
from cardlab.records.orders import face_of

# Cells that need no tidying. Passing over them is what makes a million rows quick.
PLAIN = {*map(str, range(MOST_CARDS + 1)), *(str(Card(n)) for n in range(54))}
WRAPPING = " \t[](){}\"'`‘’“”\ufeff\u200b\xa0"
# The "np.int64(", "array(" and ", dtype=uint8" of numpy's printing.
NUMPY_NOISE = re.compile(r"np\.\w+\(([^()]*)\)|\barray\(|, *(?:dtype|shape)=(?:\([^)]*\)|[^),]*)")
# The gap between two lists or two tuples on one line.
NEXT_LIST = re.compile(r"(?<=\])[\s,]*(?=[^\[\]]*\[)|(?<=\))[\s,]*(?=\()")
R_MARGIN = re.compile(r"(?:^|\s)\s*\[([0-9]+)\](?= )")
OPEN_QUOTE = re.compile(r'(?:^|[,;\t])"(?:[^"]|"")*$')
LABEL_AND_CARD = re.compile(r"(.*?)[\s:=\[(.)'\"-]+([^\s:=\[(.)'\"-]+)")
LONG_NAME = re.compile(r"(?i)\b(?:\w+ +of +(?:diamond|club|heart|spade)s?|[a-z]+ +joker)\b")


class Row(NamedTuple):
    """A row's place in the file, its text, and its cells. An `aside` is known to hold no deck."""

    line: int
    text: str
    cells: list[str]
    aside: str = ""


def text_rows(text: str) -> Iterator[Row]:
    """The rows of CSV, of lists as Python, numpy or R print them, or of plain columns."""
    for line, part in _records(text):
        is_comment = part.lstrip().startswith("# ")
        yield Row(line, part, [], "a comment") if is_comment else Row(line, part, cells_of(part))


def cells_of(text: str) -> list[str]:
    """Split one row. A cell that holds several cards is split again.

    >>> cells_of('Ann Lee;"[3, 1, 2]"'), cells_of("Ann Lee  3 1 2")
    (['Ann Lee', '3', '1', '2'], ['Ann Lee', '3', '1', '2'])
    """
    # A comma may be a decimal comma or part of a name, so the other separators count double.
    separator = max("\t;|,", key=lambda mark: text.count(mark) * (1 if mark == "," else 2))
    if separator not in text:
        words = text.strip(WRAPPING).split()
        if len(words) > 6 and PLAIN.issuperset(words[4:]):  # only the start can hold a label
            return [*_spread(" ".join(words[:6])), *words[6:]]
        return list(_spread(text))
    if '"' in text and len(text) < csv.field_size_limit():
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    else:
        cells = text.replace(f"{separator} ", separator).split(separator)
    return _spread_all(cells)


def _spread_all(cells: list[str]) -> list[str]:
    """Split the cell that holds the deck, if one does, but not a label like "Group 2 table 3"."""
    untidy = {cell: _spread(cell) for cell in set(cells) - PLAIN}
    if all(len(group) == 1 for group in untidy.values()):
        tidied = {cell: group[0] for cell, group in untidy.items() if group[0] != cell}
        return list(map(tidied.get, cells, cells)) if tidied else cells
    pieces = list(map(_spread, cells))
    cards = [sum(face_of(piece) is not None for piece in group) for group in pieces]
    return [
        piece
        for cell, group, count in zip(cells, pieces, cards, strict=True)
        for piece in (group if 2 * count > sum(cards) else [cell.strip(WRAPPING)])
    ]


def peeled(row: Row) -> Row:
    """The row with a card parted from the label in its first cell, as in "Ann: 3, 1, 2"."""
    found = LABEL_AND_CARD.fullmatch(row.cells[0][:200]) if row.cells else None
    if found and face_of(found[2]) is not None:
        return row._replace(cells=[found[1], found[2], *row.cells[1:]])
    return row


@lru_cache(maxsize=4096)
def _spread(cell: str) -> tuple[str, ...]:
    """A cell without its quotes and brackets, in pieces if it holds two cards or more."""
    cell = cell.strip(WRAPPING)
    if face_of(cell[:40]) is not None and len(cell) <= 40:
        return (cell,)
    words = cell.split()
    if None not in map(face_of, words) and words:
        return tuple(words)
    cell = LONG_NAME.sub(lambda name: name[0].replace(" ", "_"), cell)
    words = [word.strip(WRAPPING) for word in re.split(r"[\s,;\[(]+", cell) if word.strip(WRAPPING)]
    if sum(face_of(word) is not None for word in words) < 2:
        return (cell,)
    # Words that are not cards stay together, so that "Ann Lee" is one label just as "Bob" is.
    groups = groupby(words, key=lambda word: face_of(word) is not None)
    return tuple(
        chain.from_iterable(group if cards else [" ".join(group)] for cards, group in groups)
    )


def _records(text: str) -> Iterator[tuple[int, str]]:
    """Each row's first line and its text. A list may wrap over lines, or share one with others."""
    lines = text.removesuffix("\n").split("\n")
    start = 0
    while start < len(lines):
        end = _end_of_record(lines, start)
        record, start, line = " ".join(lines[start:end]), end, start + 1
        if "[" not in record and "(" not in record:
            yield line, record
            continue
        if "[1] " in record[:9]:
            record = R_MARGIN.sub(" ", record)
        if "np." in record or "array(" in record or "=" in record:
            record = NUMPY_NOISE.sub(lambda noise: noise[1] or "", record)
        for part in NEXT_LIST.split(record):
            yield line, part.strip(" ,")


def _end_of_record(lines: list[str], start: int) -> int:
    """A row goes on past its line only if it opens a list or a quotation that soon closes."""
    line = lines[start]
    if "[1] " in line[:9]:  # R starts each further line of a list with its place, such as [27]
        end = start + 1
        while end < len(lines) and (margin := R_MARGIN.match(lines[end])) and margin[1] != "1":
            end += 1
        return end
    if line.rfind("[") > line.rfind("]"):
        for end in range(start + 1, min(start + MOST_CARDS + 2, len(lines))):
            if "[" in lines[end]:
                break
            if "]" in lines[end]:
                return end + 1
    elif line.count('"') % 2 and OPEN_QUOTE.search(line):
        for end in range(start + 1, min(start + 10, len(lines))):
            if '"' in lines[end]:
                return end + 1 if lines[end].count('"') % 2 else start + 1
    return start + 1


def row_from(line: int, values: Any) -> Row:
    """A row whose cells are known already."""
    cells = ["" if value is None else str(value) for value in values]
    return Row(line, ",".join(cells).strip(","), _spread_all(cells))
