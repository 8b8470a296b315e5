"""Stage 3: which row is the header, and which later rows repeat it.

A header in words is easy to tell. The hard case is `Name,1,2,3,4`, which is also a sound deck that
was never shuffled. To drop such a deck would hide a bias, so at most one is taken for the header:
the first, and only if its label is unlike the records' labels.
"""

import re
from dataclasses import dataclass
from itertools import zip_longest

from cardlab.records.labels import NUMBER, are_alike, is_heading, shape
from cardlab.records.layouts.layout import Layout
from cardlab.records.source import Row, Source
from cardlab.records.tokens import SHORTHAND, face_of, filled, is_card, tokens

SHORT_HEADING = re.compile(r"[A-Za-z][0-9]*")  # such as d2, which could also be the 2♦


@dataclass(frozen=True)
class Header:
    row: Row
    label: str  # in lower case
    is_doubtful: bool = False  # it could as well be a record, so the person must be warned

    @property
    def is_stated(self) -> bool:
        """Does the format give it, as JSON's keys do? Then it is no line of the file."""
        return self.row.number == 0


def find_header(source: Source, layout: Layout) -> Header | None:
    """The header that the format states; or one above the records; or else their first row."""
    if source.header:
        return _header(source.header, layout)
    top = [row for row in source.sample if row.number <= layout.first_record]
    first = next((row for row in top if layout.is_sound(row)), None)
    headers = [row for row in top if not layout.is_sound(row) and has_only_headings(row, layout)]
    widest = max(headers, key=lambda row: len(filled(row.cells)), default=None)
    if first and _heads_the_columns(first, layout):
        is_known = _has_a_heading(first, layout)
        # Between spaces, a title can look like a row of headings. Its length gives it away.
        is_title = widest and is_known and len(widest.cells) != len(first.cells)
        if widest is None or (is_title and not layout.counts_upward(widest)):
            return _header(first, layout, is_doubtful=not is_known)
    return _header(widest, layout) if widest else None


def repeats_header(row: Row, layout: Layout, header: Header | None) -> bool:
    """Is this the header again, as when sheets were pasted together?

    Nothing else ever drops a sound record below the header. Its cells must repeat the header's,
    and its whole label must be the header's own, or one heading word that the records do not use.
    """
    label = layout.place.label(row).casefold()
    is_own = header is not None and label == header.label
    if not is_own and not (is_heading(label) and shape(label) not in layout.labels):
        return False
    if header is None:  # it may have been sorted in among the records
        return layout.counts_upward(row)
    pairs = zip_longest(layout.place.cells(row), layout.place.cells(header.row), fillvalue="")
    return all(face_of(cell) == face_of(heading) for cell, heading in pairs)


def has_only_headings(row: Row, layout: Layout) -> bool:
    """Is this row, which is no sound record, a row of headings?

    Above the records, any words or numbering will do. Further down it takes numbered words, such
    as `Card 1,Card 2`, or numbers beside a heading word.
    """
    label = shape(layout.place.label(row))
    is_above = row.number < layout.first_record
    if not layout.counts_upward(row):
        has_usual_label = label != "" and label == layout.usual_label
        return is_above and _is_in_words(row, layout) and not has_usual_label
    if _is_in_words(row, layout):
        return True
    if is_above:
        return label not in layout.labels or not label.strip(f"{NUMBER} ")
    return label not in layout.labels and any(map(is_heading, label.split()))


def _header(row: Row, layout: Layout, is_doubtful: bool = False) -> Header:
    return Header(row, layout.place.label(row).casefold(), is_doubtful)


def _is_in_words(row: Row, layout: Layout) -> bool:
    """Does each column of cards hold a word that is not a card?"""
    cells = filled(layout.place.cells(row))
    if layout.place.counts_lists or len(cells) < max(1, len(layout.place.columns)):
        return False
    if any(layout.rule.is_card(token) for cell in cells for token in tokens(cell)[:1]):
        return False
    return all(map(_is_a_word, cells))


def _is_a_word(cell: str) -> bool:
    if is_card(cell):
        return bool(SHORT_HEADING.fullmatch(cell))
    return face_of(cell) is not None and not SHORTHAND.fullmatch(cell)


def _heads_the_columns(row: Row, layout: Layout) -> bool:
    """Is the first sound row a header? It must count upward, under a label unlike the records'."""
    label = shape(layout.place.label(row))
    words = label.split()
    if not layout.counts_upward(row) or label == layout.usual_label:
        return False
    if not words:  # an empty corner, above a column of labels
        return bool(layout.labels) and "" not in layout.labels
    if all(map(is_heading, words)):
        return True
    if _is_like_the_records(label, layout):
        return False
    if any(map(is_heading, words)):
        return True
    is_a_persons_list = layout.place.several and layout.labels and not layout.usual_label
    return NUMBER not in words and not is_a_persons_list


def _is_like_the_records(label: str, layout: Layout) -> bool:
    """Is it one of their labels, or like half of them, as Group A is above Group B and Group C?"""
    alike = sum(are_alike(label, other) for other in layout.labels)
    return label in layout.labels or 2 * alike >= len(layout.labels) > 0


def _has_a_heading(row: Row, layout: Layout) -> bool:
    """Is the corner empty, or does a cell of the label end in a heading word, like "Your name"?"""
    shapes = [shape(cell) for cell in layout.place.label_cells(row)]
    last_words = [words.split()[-1] for words in shapes if words]
    return not last_words or any(map(is_heading, last_words))
