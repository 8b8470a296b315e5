"""Stage 4: where the cards and the header were found, in sentences for `how_read`."""

from itertools import zip_longest

from cardlab.records.header import Header
from cardlab.records.layouts.layout import Layout
from cardlab.records.layouts.place import by_cells
from cardlab.records.messages import quoted
from cardlab.records.source import Row, Source
from cardlab.records.tokens import filled

MOST_COLUMNS_NAMED = 12


def where_the_cards_are(source: Source, layout: Layout, header: Header | None) -> list[str]:
    """Which columns were read and which were not, so that a person can see a bonus ball go."""
    if source.hand_columns:  # the format says so itself
        return []
    sentences = [layout.place.in_words]
    if first := next(filter(layout.is_sound, source.sample), None):
        sentences += _columns_by_name(source, layout, header, first)
    if header and not header.is_stated:
        sentences.append(f"The header is {source.unit} {header.row.number}.")
    return sentences


def _columns_by_name(
    source: Source, layout: Layout, header: Header | None, first: Row
) -> list[str]:
    """A column is named by its heading, or else by what the first record has in it."""
    place = layout.place
    headings = header.row.cells if header and place.view is by_cells else []
    if source.separator == " " and len(headings) != len(first.cells):
        headings = []  # one of several words has moved the others along
    read: list[str] = []
    not_read: list[str] = []
    for column, cells in enumerate(zip_longest(headings, place.view(first), fillvalue="")):
        names = read if column in place.columns else not_read
        names += filled(cells)[:1]
    if not not_read:
        return []
    where = "" if headings else f", as in {source.unit} {first.number}"
    return [f"Read as cards{where}: {_listed(read)}.", f"Not read as cards: {_listed(not_read)}."]


def _listed(names: list[str]) -> str:
    names = [quoted(name) for name in names]
    if len(names) > MOST_COLUMNS_NAMED:
        names[MOST_COLUMNS_NAMED - 2 : -1] = ["..."]
    return ", ".join(names)
