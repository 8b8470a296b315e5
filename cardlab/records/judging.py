"""Put every row of a source to `rows.judge`, and keep a tally of its answers."""

from dataclasses import replace

from cardlab.records import doubts
from cardlab.records.found import where_the_cards_are
from cardlab.records.header import Header, find_header
from cardlab.records.layouts.layout import Layout
from cardlab.records.plain_numbers import is_plain_numbers, rows_that_need_judging
from cardlab.records.rows import Kind, judge
from cardlab.records.source import Row, Source
from cardlab.records.tally import Fault, Tally
from cardlab.records.tokens import has_word

MOST_DOUBTS = 3  # about single rows


def judge_rows(source: Source, layout: Layout) -> tuple[Tally, Header | None]:
    """Keep the records, and list the other rows as skipped or as faults."""
    header = find_header(source, layout)
    is_marked = layout.place.is_given or _marks_the_records(header, layout)
    tally = Tally(source, is_guess=not is_marked, found=where_the_cards_are(source, layout, header))
    if header:
        layout = _as_wide_as(header, layout)
        tally.doubts += doubts.about_the_header(header, layout, source.unit)

    rows = source.rows
    if is_plain_numbers(source, layout):
        rows = rows_that_need_judging(rows, layout, tally)
    for row in rows:
        _judge_row(row, layout, header, tally)
    return tally, header


def _judge_row(row: Row, layout: Layout, header: Header | None, tally: Tally) -> None:
    kind, reason, cards = judge(row, layout, header)
    if kind is Kind.RECORD:
        tally.doubts += doubts.about_a_record(row, cards, layout, tally)
        tally.keep(row.number, cards)
    elif kind is Kind.FAULT:
        label = f"item {row.item}" if row.item else layout.place.label(row)
        tally.add_fault(Fault(row.number, label, reason, cards))
    else:
        tally.skip(row, reason)
        if row.is_comment and header:
            tally.doubts += doubts.about_a_comment(row, layout, tally.source.unit)
    del tally.doubts[MOST_DOUBTS:]


def _marks_the_records(header: Header | None, layout: Layout) -> bool:
    """In prose, any line can pass for headings. A true header is numbered, or near the records."""
    if header is None:
        return False
    is_near = header.is_stated or 0 <= layout.first_record - header.row.number <= 2
    return is_near or layout.counts_upward(header.row)


def _as_wide_as(header: Header, layout: Layout) -> Layout:
    """A column with a heading belongs to the table, even if it is mostly empty."""
    cells = layout.place.view(header.row)
    width = max((i + 1 for i, cell in enumerate(cells) if has_word(cell)), default=0)
    return replace(layout, place=replace(layout.place, width=max(layout.place.width, width)))
