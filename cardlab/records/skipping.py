"""Which rows of a file are not meant as decks. When in doubt a row is a deck, and gets checked."""

import re

from cardlab.records.layout import Cells, Layout
from cardlab.records.orders import face_of
from cardlab.records.rows import Row

SUMMARY = re.compile(r"(?i)(grand |sub)?(totals?|sum|mean|average|count)\W*")


def why_no_deck(row: Row, layout: Layout, after_a_deck: bool) -> str:
    """Why this row can be skipped, or "" if it is meant to be a deck."""
    if row.aside or not any(row.cells):
        return row.aside or "empty"
    if not after_a_deck and _numbers_the_columns(row.cells, layout):
        return "a header"
    if layout.fits(row.cells) or cut_short(row):
        return ""
    if any(SUMMARY.fullmatch(cell) for cell in row.cells[: layout.first or 1]):
        return "a summary"
    size, cells = len(layout.faces), row.cells[layout.first : layout.end]
    filled = list(filter(None, cells))
    cards = sum(layout.face(cell) is not None for cell in cells)
    words = sum(layout.face(cell) is None and _is_word(cell) for cell in cells)
    if not filled:
        spilled = sum(layout.face(cell) is not None for cell in row.cells) > size / 2 + layout.first
        if spilled:  # the cards are there, but in the wrong columns
            return ""
        return "no cards" if after_a_deck else "a title"
    if after_a_deck:  # a note starts at the edge with a word, and is not as wide as a deck
        short = len(filled) <= max(1, size / 2)
        return "a note" if short and not layout.first and _is_word(row.cells[0]) and words else ""
    if not cards and 2 * words > size:
        return "a header"
    if len(filled) == 1:  # one cell is a title, unless it has a whole deck's worth of numbers
        is_title = len(re.findall("[0-9]+", filled[0])) < size and (layout.first or not cards)
    else:
        is_title = words and (words >= cards or (_is_word(filled[0]) and 2 * cards <= size))
    return "a title" if is_title else ""


def _is_word(cell: str) -> bool:
    """Does the cell hold writing, and not what a program prints for a missing value?"""
    return any(map(str.isalpha, cell)) and cell.lower() not in ("undefined", "nan", "null", "none")


def cut_short(row: Row) -> bool:
    """Did a program print "..." here in place of cards or rows?"""
    return any(re.fullmatch(r"[. ]*(\.\.\.|…)[. ]*(\d+ more items?)?", cell) for cell in row.cells)


def _counts_upward(cells: Cells) -> bool:
    faces = list(map(face_of, cells))
    return any(faces == list(range(start, start + len(faces))) for start in (0, 1))


def _numbers_the_columns(cells: Cells, layout: Layout) -> bool:
    """Is this a row of 1, 2, 3, ... that cannot be a deck, or that stands over labelled rows?"""
    if len(cells) < layout.end:  # spaces swallow an empty corner
        return len(cells) == len(layout.faces) and _counts_upward(cells)
    corner = cells[: layout.first]
    labelled = bool(corner) and not any(isinstance(face_of(cell), int) for cell in corner)
    return _counts_upward(cells[layout.first : layout.end]) and (labelled or not layout.fits(cells))
