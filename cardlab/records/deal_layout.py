"""Find the hands in a table. Deals do not confirm a place, so there must be only one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from statistics import mode

from cardlab.cards import Card
from cardlab.records.decks import deck_text
from cardlab.records.faces import Face, ListCell, bare, face_of, is_name, items_in
from cardlab.records.places import (
    WHERE,
    IsCard,
    Place,
    card_counts,
    cell_at,
    counts_rows,
    described,
    has_a_pattern,
    numbered_places,
    numbers_in,
    one_of,
    rows_below,
    runs_of,
    sample_of,
)
from cardlab.records.refusal import Advice, Refusal, quoted
from cardlab.records.rows import TOTAL, Flaw, Numbering, Reading, nothing_found
from cardlab.records.table import Row, Table

MOST_SEATS = 12


def like_the_deck(numbering: Numbering) -> IsCard:
    """What counts as a card in finding the columns. A number that is out of range is a fault."""
    kinds = {type(face) for face in numbering.positions} - {str}
    return lambda text: numbering.has(text) or type(face_of(text)) in kinds


def find_place(
    table: Table, header: Row | None, numbering: Numbering, sizes: Sequence[int]
) -> Place:
    """The one place that could hold the cards. `sizes`, if the caller gave them, may choose it."""
    is_card = like_the_deck(numbering)
    sample = sample_of(rows_below(table, header), is_card)
    counts = {
        column: count
        for column, count in card_counts(sample, is_card).items()
        if any(_has_a_card(cell_at(row, column), numbering) for row in sample)
    }
    _refuse_a_tally(header, rows_below(table, header), numbering)
    numbered = [p for p in numbered_places(header) if counts.keys() & set(p.columns)]
    places = numbered or _places_by_content(counts, sample)
    if not places:
        deck = f"{deck_text(numbering.positions.keys()):.100}"
        raise nothing_found(table, f"No column holds cards of the deck: {deck}.", WHERE)

    def holding(*wanted: int) -> list[Place]:
        return [place for place in places if usual_size(place, sample, numbering) in wanted]

    # No label is written as a card's name, so the hands may also be all the columns of names.
    are_names = any(isinstance(face, Card) for face in numbering.positions)
    if are_names and not holding(sum(sizes)) and sum(counts.values()) == sum(sizes):
        return Place(tuple(counts))
    fitting = holding(sum(sizes)) or holding(*sizes)
    places = fitting or places
    if len(places) > 1:
        advice = one_of(places, header or sample[0])
        raise Refusal("more than one place could hold the cards.", *advice)
    place = places[0]
    are_numbers = all(numbers_in(sample, column) for column in place.columns)
    if are_numbers and len(place.columns) > 1 and not numbered:
        _refuse_mixed_columns(place, header, sample)
    if not numbered and not fitting:
        _refuse_a_card_in_the_label(place, sample, numbering)
    return place


def _has_a_card(cell: str, numbering: Numbering) -> bool:
    return any(map(numbering.has, [cell, *items_in(cell)]))


def _places_by_content(counts: dict[int, int], sample: list[Row]) -> list[Place]:
    """The cells that hold several cards, and each run of columns that hold one."""
    several = tuple(column for column, count in counts.items() if count > 1)
    singles = [column for column, count in counts.items() if count == 1]
    runs = runs_of(c for c in singles if len(sample) < 5 or not counts_rows(sample, c))
    wide = [run for run in runs if len(run.columns) > 1]
    return [Place(several), *wide] if several else wide or runs


def _refuse_a_card_in_the_label(place: Place, rows: list[Row], numbering: Numbering) -> None:
    """In "Won 12, 14, 24" the 12 is a card, and in "Game 12, 14, 24" it is not."""
    before = place.columns[0] - 1
    labels = [items_in(cell_at(row, before)) for row in rows]
    if all(len(words) > 1 and numbering.has(words[-1]) for words in labels):
        ends = [Row.of(0, words[-1:]) for words in labels]
        if is_name(labels[0][-1]) or not (counts_rows(ends, 0) or has_a_pattern(ends, 0)):
            raise Refusal(
                f"each label ends in a card, as {quoted(rows[0].cells[before])} does.",
                Advice("If it was dealt,", "columns", f"{before + 1}:{len(labels[0])},{place}"),
                Advice("If it is only part of the label,", "columns", str(place)),
            )


def _refuse_mixed_columns(place: Place, header: Row | None, rows: list[Row]) -> None:
    """Numbers side by side need not be of one kind: one may be a table's, or a bonus ball."""
    if header and len({bare(heading) for heading in place.cells(header)}) > 1:
        columns = ", ".join(described(Place((column,)), header) for column in place.columns)
        raise Refusal(f"the numbers are under different headings: {columns}.", WHERE)
    for column in place.columns:
        if len(numbers_in(rows, column)) >= 20 and has_a_pattern(rows, column):
            raise Refusal(f"column {column + 1} follows a pattern, as a label would.", WHERE)


def _refuse_a_tally(header: Row | None, rows: list[Row], numbering: Numbering) -> None:
    """Refuse a table that lists each card once, with how often it came beside it or below it."""
    kinds = len(numbering.positions)
    pairs = [row.cells for row in rows if len(row.cells) in (2, 3) and not TOTAL.match(row.text)]
    pairs = [pair for pair in pairs if isinstance(face_of(pair[1]), int)]
    cards = [numbering.spellings[pair[0]] for pair in pairs if numbering.has(pair[0])]
    # Six throws of two dice may start with six different numbers, but seldom in order.
    is_no_chance = header or cards == sorted(cards) or not all(numbering.has(p[1]) for p in pairs)
    is_beside = is_no_chance and len(set(cards)) == len(pairs) > kinds / 2
    is_below = header and sum(map(numbering.has, set(header.cells))) == kinds
    if is_beside or is_below:
        raise Refusal(
            "these look like counts of how often each card came, and an audit needs each draw in "
            "its turn. Test the counts with scipy.stats.chisquare.",
            Advice("If they are the draws after all,", "columns"),
        )


def hand_in(row: Row, place: Place, numbering: Numbering) -> list[int]:
    """The cards of a row at a place, or none if anything else is there."""
    try:
        return numbering.cards_in(place.cells(row))
    except Flaw:
        return []


def usual_size(place: Place, rows: Sequence[Row], numbering: Numbering) -> int:
    """How many cards most rows hold at a place."""
    sizes = [len(hand_in(row, place, numbering)) for row in rows]
    return mode([size for size in sizes if size] or [len(place.columns)])


# A line for each hand.


def sizes_in_blocks(
    table: Table, place: Place, numbering: Numbering, deck: Counter[Face]
) -> list[int]:
    """The sizes of the hands, if the lines stand in blocks that are deals; or else no sizes."""
    rows = [row for row in table.head if hand_in(row, place, numbering)]
    blocks = list(_blocks(rows, MOST_SEATS + 1))
    hands = [[hand_in(row, place, numbering) for row in block] for block in blocks]
    shapes = [tuple(map(len, deal)) for deal in hands]
    copies = Counter(dict(enumerate(deck.values())))
    usual = mode([tuple(sorted(shape)) for shape in shapes] or [()])
    alike = [i for i, shape in enumerate(shapes) if tuple(sorted(shape)) == usual]
    sound = [i for i in alike if Counter(chain(*hands[i])) <= copies]
    if len(sound) < 2 or len(sound) < 0.6 * len(blocks):
        return []
    sizes = list(shapes[sound[0]])
    if not 1 < len(sizes) <= MOST_SEATS:
        return []
    if len(deck) < deck.total() and len(set(sizes)) == 1 and not _seats(blocks[sound[0]], place):
        raise Refusal(
            f"the {table.unit}s stand in blocks of {len(sizes)}.",
            Advice("If each block is one deal,", "hands", sizes),
            Advice(f"If each {table.unit} comes from a new shuffle,", "hands", sizes[:1]),
        )
    return sizes


def _blocks(rows: Iterable[Row], most: int) -> Iterator[list[Row]]:
    """Rows that follow each other with no line between, at most so many at a time."""
    block: list[Row] = []
    for row in rows:
        if block and (row.number > block[-1].number + 1 or len(block) == most):
            yield block
            block = []
        block.append(row)
    if block:
        yield block


def _seats(block: list[Row], place: Place) -> list[str]:
    """The labels of a block's lines, such as "North", if each has one of its own."""
    labels = [place.label(row).rstrip(":= ") for row in block]
    are_names = all(label and not any(map(str.isdigit, label)) for label in labels)
    return labels if are_names and len(set(labels)) == len(labels) else []


def joined_into_deals(lines: Reading, hands: int) -> tuple[Table, list[str]]:
    """A table in which each deal is a row with a cell for each hand, and the seats' names."""
    place = lines.place
    blocks = list(_blocks(lines.without_notes(lines.table.rows), hands))
    named = [_seats(block, place) for block in blocks]
    usual = mode(map(frozenset, named))
    seats = next(names for names in named if frozenset(names) == usual)

    rows = []
    for block, names in zip(blocks, named, strict=True):
        is_seated = seats and sorted(names) == sorted(seats)
        in_turn = [block[names.index(seat)] for seat in seats] if is_seated else block
        cells: list[str] = [ListCell(lines.cells(row)) for row in in_turn]
        rows.append(Row.of(block[0].number, cells))
    skipped = [*lines.table.skipped, *lines.skipped]
    return replace(lines.table, rows=iter(rows), header=Row.of(0, []), skipped=skipped), seats
