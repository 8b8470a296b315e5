"""From the bytes of a file to rows of cells, whichever program saved it."""

import codecs
import csv
import io
import json
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple

from cardlab.fairness.laws import MOST_CARDS
from cardlab.fairness.orders import face_of

WRAPPING = " \t[](){}\"'`‘’“”\ufeff\u200b\xa0"
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
NUMPY_NOISE = re.compile(r"np\.\w+\(([^()]*)\)|\barray\(|, *(?:dtype|shape)=(?:\([^)]*\)|[^),]*)")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
NEXT_LIST = re.compile(r"(?<=[\])])[\s,]*(?=[\[(])")
OPEN_QUOTE = re.compile(r'(?:^|[,;\t])"(?:[^"]|"")*$')
LONG_NAME = re.compile(r"(?i)\b(?:\w+ +of +(?:diamond|club|heart|spade)s?|[a-z]+ +joker)\b")


class Row(NamedTuple):
    """A row's place in the file, its text, and its cells. An `aside` is known to hold no deck."""

    line: int
    text: str
    cells: list[str]
    aside: str = ""


def rows_of(data: bytes) -> Iterator[Row]:
    """The rows of a workbook, of JSON objects, or of any other text."""
    if data.startswith(b"PK\x03\x04"):
        return _workbook_rows(data)
    text = _decoded(data)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _json_rows(text)
    return (
        Row(line, part, [], "a comment")
        if part.lstrip().startswith("# ")
        else Row(line, part, cells_of(part))
        for line, part in _records(text)
    )


def cells_of(text: str) -> list[str]:
    """Split one row. A cell that holds several cards is split again.

    >>> cells_of('Ann Lee;"[3, 1, 2]"'), cells_of("Ann Lee  3 1 2")
    (['Ann Lee', '3', '1', '2'], ['Ann Lee', '3', '1', '2'])
    """
    # A comma may be a decimal comma or part of a name, so the other separators count double.
    separator = max("\t;|,", key=lambda mark: text.count(mark) * (1 if mark == "," else 2))
    if separator not in text:
        return list(_spread(text))
    if '"' in text and len(text) < csv.field_size_limit():
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    else:
        cells = text.split(separator)
    return _spread_all(cells)


def _spread_all(cells: list[str]) -> list[str]:
    """Split the cell that holds the deck, if one does, but not a label like "Group 2 table 3"."""
    pieces = list(map(_spread, cells))
    flat = list(chain.from_iterable(pieces))
    if len(flat) == len(cells):
        return flat
    cards = [sum(face_of(piece) is not None for piece in group) for group in pieces]
    return [
        piece
        for cell, group, count in zip(cells, pieces, cards, strict=True)
        for piece in (
            group if 2 * count > sum(cards) or _opens_a_list(cell) else [cell.strip(WRAPPING)]
        )
    ]


def _opens_a_list(cell: str) -> bool:
    """Is this a label and the first card run together, as in "Ann: 3" or "7 [3"?"""
    return bool(re.search(r"(: |[\[(])[^\s\])]+$", cell.strip()))


@lru_cache(maxsize=4096)
def _spread(cell: str) -> tuple[str, ...]:
    cell = cell.strip(WRAPPING)
    if face_of(cell[:40]) is not None and len(cell) <= 40:
        return (cell,)
    words = cell.split()
    if None not in map(face_of, words) and words:
        return tuple(words)
    cell = LONG_NAME.sub(lambda name: name[0].replace(" ", "_"), cell)
    words = [word.strip(WRAPPING) for word in re.split(r"[\s,;\[(]+", cell) if word.strip(WRAPPING)]
    if sum(face_of(word) is not None for word in words) < 2 - _opens_a_list(cell):
        return (cell,)
    # Words that are not cards stay together, so that "Ann Lee" is one label just as "Bob" is.
    groups = groupby(words, key=lambda word: face_of(word) is not None)
    return tuple(
        chain.from_iterable(group if cards else [" ".join(group)] for cards, group in groups)
    )


def _decoded(data: bytes) -> str:
    encoding = next((name for mark, name in MARKS.items() if data.startswith(mark)), "utf-8-sig")
    head = data[:400]
    if encoding == "utf-8-sig" and head.count(0) > len(head) / 4:  # UTF-16 without its mark
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        # Cards that Windows can spell are plain ASCII, so a wrong guess can only garble labels.
        text = data.decode("cp1252", errors="replace")
    text = COLOUR_CODE.sub("", text.rstrip("\x00\x1a"))
    if re.search(r"[\x00-\x08]", text[:2000]):
        raise ValueError("This is neither text nor an .xlsx workbook: save it as CSV or as .xlsx.")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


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
        if "np." in record or "array(" in record or "=" in record:
            record = NUMPY_NOISE.sub(lambda noise: noise[1] or "", record)
        for part in NEXT_LIST.split(record):
            yield line, part.strip(" ,")


def _end_of_record(lines: list[str], start: int) -> int:
    """A row goes on past its line only if it opens a list or a quotation that soon closes."""
    line = lines[start]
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


def _json_rows(text: str) -> Iterator[Row]:
    """JSON objects: one for each line, or one document. A line is then the number of a record."""
    try:
        try:
            data = json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            data = json.loads("[" + re.sub(r"\}(\s*\n\s*)\{", r"},\1{", text) + "]")
    except json.JSONDecodeError as error:
        raise ValueError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from None
    if isinstance(data, dict):
        tables = [key for key, value in data.items() if isinstance(value, list) and _nested(value)]
        if len(tables) > 1:
            raise ValueError(f"Both {tables[0]!r} and {tables[1]!r} could be the decks: keep one.")
        if tables:
            yield from (Row(1, key, [], "another JSON key") for key in data if key != tables[0])
            data = data[tables[0]]
        else:
            data = [_values(value) for value in data.values() if isinstance(value, (list, dict))]
            same_cards = len({frozenset(map(str, row)) for row in data}) == 1
            if not same_cards and text.count("{") > 1:  # pandas writes a table column by column
                data = [list(row) for row in zip(*data, strict=False)]
    for number, record in enumerate(data, 1):
        yield _row_from(number, _values(record))


def _nested(values: list[Any]) -> bool:
    return any(isinstance(value, (list, dict)) for value in values)


def _values(record: Any) -> list[Any]:
    """A record's values in a flat list."""
    if not isinstance(record, (list, dict)):
        return [record]
    parts = record.values() if isinstance(record, dict) else record
    return [value for part in parts for value in _values(part)]


def _workbook_rows(data: bytes) -> Iterator[Row]:
    """The rows of the sheet that has the most cards on it."""
    from openpyxl import load_workbook  # slow to import, and seldom needed

    try:
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs record a size that is too small
            sheets[sheet.title] = [_row_from(*row) for row in enumerate(sheet.values, 1)]
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise ValueError("This is not a sound .xlsx workbook: save it as CSV or .xlsx.") from None
    cards = {t: sum(face_of(c) is not None for r in sheets[t] for c in r.cells) for t in sheets}
    best = max(cards, key=cards.__getitem__)
    yield from (Row(1, t, [], "another whole sheet") for t in sheets if t != best and sheets[t])
    yield from sheets[best]


def _row_from(line: int, values: Any) -> Row:
    cells = ["" if value is None else str(value) for value in values]
    return Row(line, ",".join(cells).strip(","), _spread_all(cells))
