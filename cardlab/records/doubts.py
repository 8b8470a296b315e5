"""Stage 4: rows that could have been judged the other way. Each function may give a warning."""

from collections.abc import Sequence

from cardlab.records.header import Header
from cardlab.records.labels import is_heading, shape
from cardlab.records.layouts.grid import numbered_headings
from cardlab.records.layouts.layout import Layout
from cardlab.records.messages import Remark
from cardlab.records.rows import is_in_order
from cardlab.records.source import Row
from cardlab.records.tally import Tally
from cardlab.records.tokens import natural_order


def about_the_header(header: Header, layout: Layout, unit: str) -> list[Remark]:
    if header.is_doubtful:
        label = layout.place.label(header.row)
        fact = (
            f"{unit.capitalize()} {header.row.number} counts upward, and was taken for a header. "
            f"If it holds the unshuffled cards of {label!r:.40}, put a header above it."
        )
        return [Remark(fact)]
    return []


def about_the_order_of_headings(header: Header | None, layout: Layout) -> list[Remark]:
    """Given `columns` are read from left to right, whatever their headings say."""
    headings = layout.place.cards(header.row) if header else []
    if numbered_headings(headings) and headings != sorted(headings, key=natural_order):
        return [Remark("The headings are out of order; rows were read as they stand.")]
    return []


def about_a_comment(row: Row, layout: Layout, unit: str) -> list[Remark]:
    """In a table, "# 2" may be a label."""
    if not layout.is_sound(row):
        return []
    fact = (
        f"{unit.capitalize()} {row.number} starts with '# ', and was skipped as a comment. "
        "If it is a record, delete the #."
    )
    return [Remark(fact)]


def about_a_record(row: Row, cards: Sequence[int], layout: Layout, tally: Tally) -> list[Remark]:
    """A record in order may be no shuffle, if it is the first or is labelled unlike the others."""
    if not is_in_order(cards):
        return []
    if len(cards) != layout.rule.deck.total() and not layout.counts_upward(row):
        return []  # it is only a sorted hand
    if tally.kept and not _has_an_odd_label(row, layout):
        return []
    fact = (
        f"{tally.source.unit.capitalize()} {row.number} is in order, and was kept. "
        "If it is a header, an example or the order before shuffling, delete it."
    )
    return [Remark(fact)]


def _has_an_odd_label(row: Row, layout: Layout) -> bool:
    """One more name among names is not odd. A missing label is, and so is a name among runs."""
    label = shape(layout.place.label(row))
    if label in layout.labels or not layout.labels:
        return False
    return not label or is_heading(label) or bool(layout.usual_label)
