"""A file as a table of rows. Its format is known by its content, and not by its name."""

import hashlib
import io
import json
import os
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardlab.arguments import kind_of
from cardlab.cards import find_card
from cardlab.records.faces import as_cell, face_of, natural_order
from cardlab.records.pbn import read_pbn
from cardlab.records.refusal import quoted
from cardlab.records.table import Row, Table
from cardlab.records.text import read_csv, read_text

FilePath = str | os.PathLike[str]
MOST_BYTES = 500_000_000
TOO_LARGE = f"the file is larger than the limit of {MOST_BYTES // 10**6} MB."
ZIP = b"PK\x03\x04"  # how a workbook starts
BINARY = re.compile(r"[\x00-\x08]")
PBN = re.compile(r'(?i)\[\s*Deal\s*"')
LIN = re.compile(r"(?m)(^|\|)md\|[1-4]")
JSON_OBJECTS = re.compile(r'[\s\[]*\{\s*"')
NOT_SPACE = re.compile(r"\S")
NESTED_LISTS = re.compile(r"\s*\[\s*\[")


def name_of(path: FilePath) -> str:
    """What messages call a file."""
    kind_of(path, (str, os.PathLike), "The path", "the name of a file")
    return "standard input" if path == "-" else Path(path).name


def open_record(path: FilePath, sheet: str | None = None) -> Table:
    """The rows of a file of cards, or of the standard input for "-"."""
    data = _bytes_of(path)
    if data.startswith(ZIP):
        table = _pasted_text(_read_workbook(data, sheet))
    elif sheet is None:
        table = _read_any_text(_text_of(data))
    else:
        raise ValueError("only a workbook has sheets, and this is text.")
    table.name = name_of(path)
    table.file_name = "" if path == "-" else table.name
    table.sha256 = hashlib.sha256(data).hexdigest()
    return table


def read_table(path: FilePath) -> list[Row]:
    """The rows of a CSV file or a workbook that holds anything but cards, such as a roster."""
    data = _bytes_of(path)
    if data.startswith(ZIP):
        return list(_read_workbook(data, None).rows)
    text = _text_of(data)
    if "\ufffd" in text:  # Excel's plain CSV. Cards need no accents, but names do
        text = data.decode("cp1252", "replace")
    return list(read_csv(text.splitlines()))


def _bytes_of(path: FilePath) -> bytes:
    if path != "-":
        if Path(path).stat().st_size > MOST_BYTES:
            raise ValueError(TOO_LARGE)
        return Path(path).read_bytes()
    if sys.stdin is None:
        raise ValueError("it is closed, so there is nothing to read.")
    data = sys.stdin.buffer.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise ValueError(TOO_LARGE)
    return data


def _text_of(data: bytes) -> str:
    text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace").read()
    if BINARY.search(text[:2000].rstrip("\x00")):
        raise ValueError("this is neither text nor an .xlsx workbook: save it as CSV or as .xlsx.")
    return text


def _read_any_text(text: str) -> Table:
    start = text[:100_000]
    if PBN.search(start):
        return read_pbn(text)
    if LIN.search(start):
        raise ValueError("this is a LIN file of bridge deals: export them as PBN, and read that.")
    if JSON_OBJECTS.match(start):
        return _read_json(text)
    if NESTED_LISTS.match(start):
        with suppress(ValueError):  # Python and numpy print lists of lists that are not JSON
            return _read_json(text)
    return read_text(text.removesuffix("\n").split("\n"))


# Workbooks.


def _read_workbook(data: bytes, sheet: str | None) -> Table:
    """The sheet with that name, or else the one that was open when the workbook was saved."""
    try:
        from openpyxl import load_workbook  # slow to import, and seldom needed
    except ImportError:
        raise ValueError("reading a workbook needs openpyxl: install it, or save as CSV.") from None

    damaged = ValueError("this is not a sound .xlsx workbook: save it as CSV or as .xlsx.")
    try:
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except zipfile.BadZipFile:
        raise damaged from None
    if size > MOST_BYTES:
        raise ValueError(f"once unpacked, {TOO_LARGE}")
    try:
        values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        formulas = load_workbook(io.BytesIO(data), read_only=True)
        titles = [each.title for each in values.worksheets]
        wanted = values.active.title if sheet is None else str(sheet)
        title = next((title for title in titles if title.lower() == wanted.lower()), None)
        rows = list(_sheet_rows(values[title], formulas[title])) if title else []
    except Exception:  # a damaged workbook can fail in any of the libraries that unpack it
        raise damaged from None
    if title is None:
        sheets = ", ".join(map(quoted, titles))
        raise ValueError(f"there is no sheet of cells named {quoted(wanted)}, only {sheets}.")

    table = Table(iter(rows), f"a workbook, from its sheet {quoted(title)}", "row")
    table.other_sheets = [other for other in titles if other != title]
    if table.other_sheets:
        others = ", ".join(map(quoted, table.other_sheets))
        table.notes.append(f"The sheet {quoted(title)} was read, and not {others}.")
    return table


def _sheet_rows(values: Any, formulas: Any) -> Iterator[Row]:
    """Where no value was saved for a formula, its cell shows the formula, and so is not empty."""
    saved = dict(_filled_rows(values))
    expected = 1
    for number, typed in _filled_rows(formulas):
        if number > expected:  # one empty row stands for all, since it may end a deal
            yield Row.of(expected, [])
        cells = [""] * (max(typed) + 1)
        for column, value in (typed | saved.get(number, {})).items():
            cells[column] = " ".join(as_cell(value).split())
        yield Row.of(number, cells)
        expected = number + 1


def _filled_rows(sheet: Any) -> Iterator[tuple[int, dict[int, Any]]]:
    sheet.reset_dimensions()  # the size that a sheet records may be far too large, or too small
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if cells := {column: value for column, value in enumerate(row) if value is not None}:
            yield number, cells


def _pasted_text(sheet: Table) -> Table:
    """A sheet with one column holds lines of text, as when a CSV file was pasted into it."""
    if sheet.head and all(len(row.cells) == 1 for row in sheet.head):
        texts = {row.number: row.text for row in sheet.rows}
        text = read_text([texts.get(number, "") for number in range(1, max(texts) + 1)])
        return replace(sheet, rows=text.rows, separator=text.separator)
    return sheet


# JSON.


def _read_json(text: str) -> Table:
    """One document, or one on each line. A record is a row, and its keys are the header.

    >>> table = _read_json('{"run": 1, "deck": [2, 1]} {"run": 2, "deck": [1, 2]}')
    >>> table.header.cells, [row.cells for row in table.rows]
    (['deck', 'run'], [['[2, 1]', '1'], ['[1, 2]', '2']])
    """
    documents = _documents(text)
    records = _records_in(documents[0]) if len(documents) == 1 else documents
    fullest = max((each for each in records if isinstance(each, dict)), key=len, default={})
    widths = {key: len(_cells(fullest[key])) for key in sorted(fullest, key=natural_order)}
    headings = [key for key, width in widths.items() for _ in range(width)]
    rows = (Row.of(number, _row(record, widths)) for number, record in enumerate(records, 1))
    header = Row.of(0, headings) if headings else None
    return Table(rows, "JSON", "record", header=header, is_strict=True)


def _documents(text: str) -> list[Any]:
    # Whole numbers are left as text, which is what a cell holds. Interning saves time and memory.
    decoder = json.JSONDecoder(object_hook=_card_or_record, parse_int=sys.intern)
    documents = []
    end = 0
    try:
        while start := NOT_SPACE.search(text, end):
            document, end = decoder.raw_decode(text, start.start())
            documents.append(document)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} is not valid JSON: {error.msg}.") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply to be a list of decks.") from None
    return documents


def _card_or_record(record: dict[str, Any]) -> Any:
    """An object may be a card, or a deck that maps each card to its position."""
    if "suit" in map(str.lower, record):
        return as_cell(record)
    if _maps_cards_to_positions(record):
        return sorted(record, key=lambda card: natural_order(str(record[card])))
    return record


def _maps_cards_to_positions(record: dict[str, Any]) -> bool:
    """Keys such as c1 and c2 are headings, though they could also be clubs."""
    if not set(map(type, record.values())) <= {str, float}:
        return False
    positions = {face_of(str(value)) for value in record.values() if str(value)[:1].isdecimal()}
    if positions not in (set(range(len(record))), set(range(1, len(record) + 1))):
        return False
    return all(find_card(key) and not re.fullmatch("[cC][0-9]+", key) for key in record)


def _records_in(document: Any) -> list[Any]:
    """The records in a single document, which may itself be one record."""
    if isinstance(document, dict):
        return _records_in_object(document)
    is_table = isinstance(document, list) and not all(isinstance(item, str) for item in document)
    return document if is_table else [document]


def _records_in_object(document: dict[str, Any]) -> list[Any]:
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    tables = [key for key in lists if any(isinstance(item, (list, dict)) for item in lists[key])]
    if len(tables) > 1:
        raise ValueError(f"both {tables[0]!r} and {tables[1]!r} could be the decks: keep one.")
    if tables:  # {"seed": 1, "decks": [[...], [...]]}
        return lists[tables[0]]
    if len(lists) > 2:  # {"Ann": [...], "Bob": [...], "Cy": [...]}
        return list(lists.values())
    parts = list(document.values())
    if not all(isinstance(part, dict) for part in parts):
        return [document]
    # pandas writes an object for each row, or one for each column. Rows hold the same cards.
    if len({frozenset(map(str, part.values())) for part in parts}) == 1:
        return parts
    return [{key: column.get(row) for key, column in document.items()} for row in parts[0]]


def _row(record: Any, widths: dict[str, int]) -> list[str]:
    """A record's values under their keys. What it lacks is an empty list, which is a fault."""
    if not isinstance(record, dict):
        return _cells(record)
    cells = []
    for key, width in widths.items():
        values = _cells(record.get(key, []))
        cells += values + [as_cell([])] * (width - len(values))
    return cells


def _cells(value: Any) -> list[str]:
    """One cell; or, for a list of hands, a cell for each."""
    is_nested = isinstance(value, list) and value and isinstance(value[0], list)
    return [as_cell(part) for part in (value if is_nested else [value])]
