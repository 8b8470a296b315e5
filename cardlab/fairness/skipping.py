"""Which rows of a file are not meant as decks. When in doubt a row is a deck, and gets checked."""

import re

from cardlab.fairness.layout import Cells, Layout
from cardlab.fairness.orders import face_of
from cardlab.fairness.rows import Row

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
    if 2 * sum(face_of(cell) is not None for cell in row.cells) > size + layout.first:
        return ""
    cards = sum(face_of(cell) is not None for cell in cells)
    words = sum(map(bool, cells)) - cards
    if after_a_deck:
        starts_with_a_card = cards and (not cells[0] or face_of(cells[0]) is not None)
        return "" if starts_with_a_card else "a note" if words else "no cards"
    if 2 * words > size:
        return "a header"
    return "a title" if words or cards <= min(layout.first, 1) else ""


def cut_short(row: Row) -> bool:
    """Did numpy or pandas print "..." here in place of cards or rows?"""
    return any(re.fullmatch(r"[. ]*(\.\.\.|…)[. ]*", cell) for cell in row.cells)


def counts_upward(cells: Cells) -> bool:
    faces = list(map(face_of, cells))
    return any(faces == list(range(start, start + len(faces))) for start in (0, 1))


def _numbers_the_columns(cells: Cells, layout: Layout) -> bool:
    """Is this a row of 1, 2, 3, ... that cannot be a deck, or that stands over labelled rows?"""
    if len(cells) < layout.end:  # spaces swallow an empty corner
        return len(cells) == len(layout.faces) and counts_upward(cells)
    corner = cells[: layout.first]
    labelled = bool(corner) and not any(isinstance(face_of(cell), int) for cell in corner)
    return counts_upward(cells[layout.first : layout.end]) and (labelled or not layout.fits(cells))
