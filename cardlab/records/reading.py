"""Read a file of recorded orders. Every line becomes a deck, a skipped line, or an error."""

import os
import re
import reprlib
import sys
import warnings
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from pathlib import Path

import numpy as np

from cardlab.arguments import checked_cards
from cardlab.cards import flaw_in
from cardlab.records.formats import rows_of
from cardlab.records.layout import Layout, find_layout
from cardlab.records.orders import Orders, Skipped, face_name, face_of
from cardlab.records.rows import Row, peeled
from cardlab.records.skipping import cut_short, why_no_deck

MOST_BYTES = 500_000_000


def read_orders(path: str | os.PathLike[str]) -> Orders:
    """Read decks, one to a row, from a text file or a workbook; "-" is standard input.

    The result converts to an array, with the cards numbered from 0. It keeps the cards' `names`
    and the lines that were `skipped`. A wrong row raises a ValueError that names its line.
    """
    if not isinstance(path, (str, os.PathLike)):
        raise ValueError(f"The path must be the name of a file, not {reprlib.repr(path)}.")
    source = "standard input" if path == "-" else Path(path).name
    try:
        orders = _collect(*_with_layout(rows_of(_bytes_of(path))), source)
    except ValueError as error:
        raise ValueError(f"{source}: {str(error)[0].lower()}{str(error)[1:]}") from None
    for warning in orders.warnings:
        warnings.warn(warning, stacklevel=2)
    return orders


def _bytes_of(path: str | os.PathLike[str]) -> bytes:
    if path == "-" and sys.stdin is None:
        raise ValueError("It is closed, so there is nothing to read.")
    if path == "-" or Path(path).stat().st_size <= MOST_BYTES:
        data = sys.stdin.buffer.read(MOST_BYTES + 1) if path == "-" else Path(path).read_bytes()
        if len(data) <= MOST_BYTES:
            return data
    raise ValueError(f"The file is larger than the limit of {MOST_BYTES // 10**6} MB.")


def _with_layout(rows: Iterator[Row]) -> tuple[Iterator[Row], Layout]:
    """Look at the first rows, to see where the cards are."""
    sample: list[Row] = []
    while sum(len(row.cells) > 1 for row in sample) < 200 and (more := list(islice(rows, 200))):
        sample += more

    def cards_read(table: list[list[str]]) -> tuple[int, Layout]:
        layout = find_layout(table)
        return sum(map(layout.fits, table)) * len(layout.faces), layout

    # The 3 in "Ann 3, 1, 2" is a card, and the 3 in "Pair 3, 1, 2" may not be. Try it both ways.
    plain, parted = [row.cells for row in sample], [peeled(row).cells for row in sample]
    rows, (cards, layout) = chain(sample, rows), cards_read(plain)
    if parted != plain and not layout.headed and (other := cards_read(parted))[0] > cards:
        rows, layout = map(peeled, rows), other[1]
    checked_cards(len(layout.faces))
    return rows, layout


def _collect(rows: Iterable[Row], layout: Layout, source: str) -> Orders:
    size, columns = len(layout.faces), slice(layout.first, layout.end)
    numbers: dict[str, int] = {}  # each spelling of a card that has been seen, and its number
    decks, skipped, doubts = array("h"), list[Skipped](), list[str]()
    header, labels = None, list[str]()
    for row in rows:
        deck = list(map(numbers.get, row.cells[columns], repeat(-1)))
        sound = len({-1, *deck}) == size + 1 and not layout.strays(row.cells)
        if not sound or row.cells == header:
            reason = "a header" if row.cells == header else why_no_deck(row, layout, bool(decks))
            if reason:
                header = row.cells if reason == "a header" else header
                skipped.append(Skipped(row.line, "" if reason == "empty" else row.text, reason))
                continue
            _check(row, layout, len(decks) // size + 1)
            deck = [layout.faces.index(face_of(cell)) for cell in row.cells[columns]]
            numbers.update(zip(row.cells[columns], deck, strict=True))
            if not decks and not layout.headed:
                labels = list(filter(None, row.cells[: layout.first] + row.cells[layout.end :]))
            if not decks and deck == sorted(deck):
                doubts.append(
                    f"Line {row.line} counts upward like a header, but was kept as a deck. "
                    "If it is a header, delete it."
                )
        decks.fromlist(deck)
    if not decks:
        raise ValueError("No deck was found: fill in a row for each shuffle under the header.")
    if header and _out_of_order(header[columns]):
        doubts.append("The header's numbers are out of order, but rows were read left to right.")
    table = np.frombuffer(decks, np.int16).reshape(-1, size)
    return Orders(table, layout.faces, source, tuple(skipped), tuple(doubts), tuple(labels))


def _out_of_order(headings: list[str]) -> bool:
    numbers = [int(digits) for cell in headings for digits in re.findall("[0-9]{1,9}", cell)]
    return len(numbers) == len(headings) and numbers != sorted(numbers)


def _check(row: Row, layout: Layout, number: int) -> None:
    """Raise an error that says what is wrong with this row, unless it is a whole deck."""
    if cut_short(row):
        raise ValueError(
            f"Line {row.line} has '...' where cards were left out in printing. "
            "Save the whole table, with numpy.savetxt or DataFrame.to_csv."
        )
    strays = layout.strays(row.cells)
    if layout.fits(row.cells) and not strays:
        return
    cells = row.cells[layout.first : layout.end] + strays
    written = [cell if (face := face_of(cell)) is None else face for cell in cells if cell]
    flaw = flaw_in(written, layout.faces, face_name) or "an empty cell among its cards"
    which = f" (deck {number:,})" if row.line < number else ""  # several decks share a line
    deck = f"{len(layout.faces)} cards, {layout.faces[0]} to {layout.faces[-1]}"
    context = f"; the deck seems to be {deck}" if "not in the deck" in flaw else ""
    if number == 1 and not layout.headed:
        context += ". If some columns are not cards, add a header such as Name,Card 1,Card 2"
    raise ValueError(f"Line {row.line}{which} has {flaw}{context}.")
