"""A short cut for the largest files, in which a program wrote nothing but numbers.

It keeps only rows that `rows.judge` would keep, and leaves all others to it.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from cardlab.records.layouts.layout import Layout
from cardlab.records.layouts.place import by_cells
from cardlab.records.rules import OrderRule
from cardlab.records.source import Row, Source
from cardlab.records.tally import Tally

CHUNK = 500  # rows


def is_plain_numbers(source: Source, layout: Layout) -> bool:
    """Is each row just an order of consecutive numbers, with nothing beside it?"""
    deck = list(layout.rule.deck)
    if not (source.separator and isinstance(layout.rule, OrderRule) and isinstance(deck[0], int)):
        return False
    in_turn = deck == list(range(deck[0], deck[0] + len(deck)))
    whole_row = layout.place.view is by_cells and layout.place.columns == range(len(deck))
    return in_turn and whole_row and layout.labels == {""}


def rows_that_need_judging(rows: Iterator[Row], layout: Layout, tally: Tally) -> Iterator[Row]:
    """The first chunk of rows, and each later one that cannot be kept all at once."""
    while chunk := list(islice(rows, CHUNK)):
        if not (tally.kept and _keep_all_at_once(chunk, layout, tally)):
            yield from chunk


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
