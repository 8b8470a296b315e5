"""From the bytes of a file to its rows: encodings, JSON objects and workbooks."""

import codecs
import io
import json
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from cardlab.records.orders import face_of
from cardlab.records.rows import Row, row_from, text_rows

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def rows_of(data: bytes) -> Iterator[Row]:
    """The rows of a workbook, of JSON objects, or of any other text."""
    if data.startswith(b"PK\x03\x04"):
        return _workbook_rows(data)
    text = _decoded(data)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _json_rows(text)
    return text_rows(text)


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
    keys: dict[str, None] = {}  # in the first record's order, which later ones need not keep
    for number, record in enumerate(data, 1):
        if isinstance(record, dict):
            keys |= dict.fromkeys(sorted(record, key=_number_in))
            record = [record.get(key) for key in keys]
            if _nested(record):  # the list is the deck, and the rest are its label
                lists = [part for part in record if _nested([part])]
                record = [f"record {number}:", *lists]
        yield row_from(number, _values(record))


def _number_in(key: str) -> int:
    """Sorts "card2" before "card10"."""
    return int(digits[0]) if (digits := re.search("[0-9]{1,9}", key)) else -1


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
        book, formulas = (
            load_workbook(io.BytesIO(data), True, data_only=only) for only in (True, False)
        )
        sheets = {s.title: list(_sheet_rows(s, formulas[s.title])) for s in book.worksheets}
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise ValueError("This is not a sound .xlsx workbook: save it as CSV or .xlsx.") from None
    cards = {t: sum(face_of(c) is not None for r in sheets[t] for c in r.cells) for t in sheets}
    best = max(cards, key=cards.__getitem__)
    yield from (Row(1, t, [], "another whole sheet") for t in sheets if t != best and sheets[t])
    yield from sheets[best]


def _sheet_rows(sheet: Any, with_formulas: Any) -> Iterator[Row]:
    for view in sheet, with_formulas:
        view.reset_dimensions()  # some programs record a size that is too small
    for line, (values, typed) in enumerate(zip(sheet.values, with_formulas.values, strict=True), 1):
        row = row_from(line, values)
        if not row.text and any(typed):
            row = Row(line, row_from(line, typed).text, [], "formulas with no saved values")
        yield row
