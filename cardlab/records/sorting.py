"""Put every row of a source to `rows.judge`, and keep a tally of its answers."""

from collections.abc import Sequence
from dataclasses import replace

from cardlab.records.header import Header, find_header
from cardlab.records.labels import is_heading, shape
from cardlab.records.layouts.layout import Layout
from cardlab.records.messages import Remark
from cardlab.records.plain_numbers import is_plain_numbers, rows_that_need_judging
from cardlab.records.rows import Kind, is_in_order, judge
from cardlab.records.source import Row, Source
from cardlab.records.tally import Fault, Tally
from cardlab.records.tokens import has_word

MOST_DOUBTS = 3


def sort_rows(source: Source, layout: Layout) -> tuple[Tally, Header | None]:
    """Keep the records, and list the other rows as skipped or as faults."""
    header = find_header(source, layout)
    tally = Tally(
        source, is_guess=not (layout.place.is_given or _marks_the_records(header, layout))
    )
    if not source.hands:
        tally.found.append(layout.place.in_words)
    if header:
        layout = _as_wide_as(header, layout)
        if header.row.number:
            tally.found.append(f"The header is {source.unit} {header.row.number}.")
        if header.is_doubtful:
            tally.doubts.append(_taken_for_a_header(header.row, layout, source.unit))
    rows = source.rows
    if is_plain_numbers(source, layout):
        rows = rows_that_need_judging(rows, layout, tally)
    for row in rows:
        _sort_row(row, layout, header, tally)
    return tally, header


def _sort_row(row: Row, layout: Layout, header: Header | None, tally: Tally) -> None:
    kind, reason, cards = judge(row, layout, header)
    if kind is Kind.SKIPPED:
        tally.skip(row, reason)
        if row.is_comment and header and len(tally.doubts) < MOST_DOUBTS and layout.is_sound(row):
            tally.doubts.append(_taken_for_a_comment(row, tally.source.unit))
    elif kind is Kind.FAULT:
        label = f"item {row.item}" if row.item else layout.place.label(row)
        tally.add_fault(Fault(row.number, label, reason, cards))
    else:
        if len(tally.doubts) < MOST_DOUBTS and _may_be_no_shuffle(row, cards, layout, tally):
            tally.doubts.append(_kept_in_order(row, tally.source.unit))
        tally.keep(row.number, cards)


def _marks_the_records(header: Header | None, layout: Layout) -> bool:
    """In prose, any line can pass for headings. A true header is numbered, or near the records."""
    if header is None:
        return False
    is_near = header.row.number == 0 or 0 <= layout.first_record - header.row.number <= 2
    return is_near or layout.counts_upward(header.row)


def _as_wide_as(header: Header, layout: Layout) -> Layout:
    """A column with a heading belongs to the table, even if it is mostly empty."""
    cells = layout.place.view(header.row)
    width = max((i + 1 for i, cell in enumerate(cells) if has_word(cell)), default=0)
    return replace(layout, place=replace(layout.place, width=max(layout.place.width, width)))


def _may_be_no_shuffle(row: Row, cards: Sequence[int], layout: Layout, tally: Tally) -> bool:
    """Is this record in order, and either the first, or labelled unlike the others?"""
    if not is_in_order(cards):
        return False
    if len(cards) != layout.rule.deck.total() and not layout.counts_upward(row):
        return False  # it is only a sorted hand
    if not tally.kept:
        return True
    label = shape(layout.place.label(row))
    if label in layout.labels or not layout.labels:
        return False
    return not label or is_heading(label) or bool(layout.usual_label)


def _kept_in_order(row: Row, unit: str) -> Remark:
    return Remark(
        f"{unit.capitalize()} {row.number} is in order, and was kept. "
        "If it is a header, an example or the order before shuffling, delete it."
    )


def _taken_for_a_comment(row: Row, unit: str) -> Remark:
    return Remark(
        f"{unit.capitalize()} {row.number} starts with '# ', and was skipped as a comment. "
        "If it is a record, delete the #."
    )


def _taken_for_a_header(row: Row, layout: Layout, unit: str) -> Remark:
    return Remark(
        f"{unit.capitalize()} {row.number} counts upward, and was taken for a header. If it holds "
        f"the unshuffled cards of {layout.place.label(row)!r:.40}, put a header above it."
    )
