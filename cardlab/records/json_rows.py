"""JSON, as one document or as one on each line. A record is a row, and its keys are the header."""

import json
import re
import sys
from typing import Any

from cardlab.cards import find_card
from cardlab.records.faces import as_cell, face_of, natural_order
from cardlab.records.table import Row, Table

NOT_SPACE = re.compile(r"\S")


def read_json(text: str) -> Table:
    """The records in a JSON text.

    >>> table = read_json('{"run": 1, "deck": [2, 1]} {"run": 2, "deck": [1, 2]}')
    >>> table.header.cells, [row.cells for row in table.rows]
    (['deck', 'run'], [['[2, 1]', '1'], ['[1, 2]', '2']])
    """
    documents = _documents(text)
    records = _records_in(documents[0]) if len(documents) == 1 else documents
    fullest = max((each for each in records if isinstance(each, dict)), key=len, default={})
    widths = {key: len(_cells(fullest[key])) for key in sorted(fullest, key=natural_order)}
    headings = [key for key, width in widths.items() for _ in range(width)]
    rows = (Row.of(number, _row(record, widths)) for number, record in enumerate(records, 1))
    return Table(rows, "JSON", "record", header=Row.of(0, headings))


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
