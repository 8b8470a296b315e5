"""Put every row of a source to `rows.judge`, and keep a tally of its answers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from cardlab.records.header import Header, find_header
from cardlab.records.labels import is_heading, shape
from cardlab.records.layouts.layout import Layout
from cardlab.records.layouts.place import by_cells
from cardlab.records.messages import Remark
from cardlab.records.rows import Kind, is_in_order, judge
from cardlab.records.rules import OrderRule
from cardlab.records.source import Row, Source
from cardlab.records.tally import Fault, Tally
from cardlab.records.tokens import has_word

CHUNK = 500  # rows
MOST_DOUBTS = 3


def sort_rows(source: Source, layout: Layout) -> tuple[Tally, Header | None]:
    """Keep the records, and list the other rows as skipped or as faults."""
    header = find_header(source, layout)
    tally = Tally(source, is_guess=header is None and not layout.place.is_given)
    if header:
        layout = _as_wide_as(header, layout)
        if header.is_doubtful:
            tally.doubts.append(_taken_for_a_header(header.row, layout, source.unit))
    is_plain = _is_plain_numbers(source, layout)
    while chunk := list(islice(source.rows, CHUNK)):
        if is_plain and tally.kept and _keep_all_at_once(chunk, layout, tally):
            continue
        for row in chunk:
            _sort_row(row, layout, header, tally)
    return tally, header


def how_read(source: Source, layout_in_words: str, header: Header | None) -> list[str]:
    """The format, the place of the cards and the header, in sentences."""
    sentences = [f"The record was read as {source.format}."]
    if not source.hands:
        sentences.append(layout_in_words)
    if header and header.row.number:
        sentences.append(f"The header is {source.unit} {header.row.number}.")
    return sentences


def _sort_row(row: Row, layout: Layout, header: Header | None, tally: Tally) -> None:
    kind, reason, cards = judge(row, layout, header)
    if kind is Kind.SKIPPED:
        tally.skip(row, reason)
    elif kind is Kind.FAULT:
        label = f"item {row.item}" if row.item else layout.place.label(row)
        tally.add_fault(Fault(row.number, label, reason, cards))
    else:
        if len(tally.doubts) < MOST_DOUBTS and _may_be_no_shuffle(row, cards, layout, tally):
            tally.doubts.append(_kept_in_order(row, tally.source.unit))
        tally.keep(row.number, cards)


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


def _taken_for_a_header(row: Row, layout: Layout, unit: str) -> Remark:
    return Remark(
        f"{unit.capitalize()} {row.number} counts upward, and was taken for a header. If it holds "
        f"the unshuffled cards of {layout.place.label(row)!r:.40}, put a header above it."
    )


# A short cut for the largest files, which programs write. It keeps just what `judge` would keep.


def _is_plain_numbers(source: Source, layout: Layout) -> bool:
    """Is each row just an order of consecutive numbers, with nothing beside it?"""
    deck = list(layout.rule.deck)
    if not (source.separator and isinstance(layout.rule, OrderRule) and isinstance(deck[0], int)):
        return False
    in_turn = deck == list(range(deck[0], deck[0] + len(deck)))
    whole_row = layout.place.view is by_cells and layout.place.columns == range(len(deck))
    return in_turn and whole_row and layout.labels == {""}


def _keep_all_at_once(chunk: list[Row], layout: Layout, tally: Tally) -> bool:
    """Keep these rows if numpy finds that each is sound. If one is not, keep none."""
    texts = [row.text for row in chunk]
    separator = tally.source.separator
    characters = "".join(texts).encode(errors="replace")
    if not characters.strip() or characters.translate(None, f"0123456789 {separator}".encode()):
        return False
    try:
        table = np.loadtxt(texts, np.int64, delimiter=separator.strip(" ") or None, ndmin=2)
    except ValueError:
        return False
    deck = np.array(list(layout.rule.deck))
    if table.shape != (len(chunk), len(deck)) or (np.sort(table) != deck).any():
        return False
    tally.cards.frombytes((table - deck[0]).astype(np.int16).tobytes())
    tally.lines.extend([row.number for row in chunk])
    return True
