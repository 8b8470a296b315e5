"""The columns that a caller gives: "2-11", "2,4-6", a heading, or items in one, "result:1-5"."""

import re
from statistics import median_high
from typing import Any

from cardlab.records.layouts.place import (
    Place,
    View,
    as_one_cell,
    by_cells,
    by_lists_of_cards,
    compact,
)
from cardlab.records.source import SEPARATORS, Row, Source
from cardlab.records.tokens import WRAPPING, is_card, items_in, tokens

SPAN = re.compile(r"([0-9]{1,5})(?: *- *([0-9]{1,5}))?")


def given_place(columns: Any, source: Source) -> Place:
    """The place that `columns` names. In a text of bare lists, one number counts the lists."""
    rows = [source.header, *source.sample] if source.header else source.sample
    parts = _parts(columns, rows)
    name, wanted = _name_and_items(parts[0], rows)
    if len(parts) == 1 and (place := _list_or_line(name, wanted, source)):
        return place

    chosen: list[int] = []
    items: dict[int, range] = {}
    for part in parts:
        name, wanted = _name_and_items(part, rows)
        named = _columns_called(name, rows, source)
        chosen += named
        if wanted:
            items |= dict.fromkeys(named, wanted)
    several = len(chosen) == 1 or bool(items) or _holds_several(chosen[0], source.sample)
    return Place(by_cells, compact(chosen), several, is_given=True, items=items)


def _list_or_line(name: str, wanted: range | None, source: Source) -> Place | None:
    """In plain text, one name may mean a bracketed list, or the whole line, and not a cell."""
    if not source.separator:
        return None
    view: View
    if column := _list_meant(name, source):
        view = by_lists_of_cards
    elif source.separator == " " and _is_the_only_column(name, wanted, source):
        view = as_one_cell
    else:
        return None
    items = {column: wanted} if wanted else {}
    return Place(view, [column], several=True, is_given=True, items=items)


def _is_the_only_column(name: str, wanted: range | None, source: Source) -> bool:
    """Is it a heading that fills its line, or does it ask for items of column 1?"""
    if _span(name):
        return name == "1" and wanted is not None
    return any(_plain(row.text) == name for row in source.sample)


def _plain(text: str) -> str:
    return text.strip(WRAPPING).casefold()


def _headed(name: str, rows: list[Row]) -> list[int]:
    """The columns with this heading, in the first row that has it."""
    for row in rows:
        if found := [i for i, cell in enumerate(row.cells) if name and _plain(cell) == name]:
            return found
    return []


def _parts(columns: Any, rows: list[Row]) -> list[str]:
    text = _plain(str(columns))
    if "," in text and not SPAN.match(text) and _headed(text, rows):
        return [text]
    return [_plain(part) for part in text.split(",")]


def _name_and_items(part: str, rows: list[Row]) -> tuple[str, range | None]:
    """Split "result:1-5" into the column's name and the items' positions, counted from 0."""
    name, colon, items = part.rpartition(":")
    if not colon or not SPAN.fullmatch(items.strip()):
        return part, None
    if not SPAN.fullmatch(name) and _headed(part, rows):  # the heading has a colon of its own
        return part, None
    wanted = _span(items.strip())
    if not wanted:
        raise ValueError(f"{part!r:.40} names no items: count them from 1, as in {name}:1-5.")
    return _plain(name), wanted


def _span(text: str) -> range:
    """The positions from 0 that "2-11" or "3" stands for. It is empty if the text is no span."""
    span = SPAN.fullmatch(text)
    if not span or int(span[1]) == 0:
        return range(0)
    return range(int(span[1]) - 1, int(span[2] or span[1]))


def _columns_called(name: str, rows: list[Row], source: Source) -> list[int]:
    if SPAN.fullmatch(name):
        found = list(_span(name))
    else:  # in JSON, a key with a list of hands heads several columns
        found = _headed(name, rows)[: None if source.header else 1]
    if not found or found[-1] >= max(map(_width, rows), default=0):
        wanted = "count from 1, as in 2-11 or 2,4-6, or give a heading"
        raise ValueError(f"the file has no column {name!r:.40}: {wanted}.")
    return found


def _width(row: Row) -> int:
    """How many columns a row has, the empty ones at its end included."""
    return len(row.cells) + len(row.text) - len(row.text.rstrip(SEPARATORS))


def _list_meant(name: str, source: Source) -> int:
    """Which list of a row the caller means, from 1; or 0, if a cell is meant.

    A bare list is one that no quotes or tabs mark off, so that its commas cut it into cells.
    """
    rows = [row for row in source.sample if "\t" not in row.text and _has_a_bare_list(row)]
    columns = _span(name) or _headed(name, source.sample)[:1]
    if len(columns) != 1 or 2 * len(rows) <= len(source.sample):
        return 0
    column = columns[0]
    lists = median_high(len(by_lists_of_cards(row)) - 1 for row in rows)
    if SPAN.fullmatch(name) and column < lists:
        return column + 1
    opens_it = [row for row in rows if "".join(row.cells[column : column + 1]).lstrip()[:1] == "["]
    return 1 if 2 * len(opens_it) > len(rows) else 0


def _has_a_bare_list(row: Row) -> bool:
    if "]" not in row.text or '"[' in row.text:
        return False
    outside, *lists = by_lists_of_cards(row)
    inside = tokens(" ".join(lists))
    return len(inside) > 1 and sum(map(is_card, inside)) * 2 >= sum(map(is_card, tokens(outside)))


def _holds_several(column: int, rows: list[Row]) -> bool:
    cells = [row.cells[column] for row in rows if column < len(row.cells)]
    counts = [1 if is_card(cell) else sum(map(is_card, items_in(cell))) for cell in cells]
    return median_high([count for count in counts if count] or [0]) > 1
