"""Find the hands in a table. Deals do not confirm a place, so there must be only one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from statistics import mode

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
    opened,
    rows_below,
    runs_of,
    sample_of,
    with_end_of_label,
)
from cardlab.records.refusal import Advice, Refusal
from cardlab.records.rows import Flaw, Numbering, Reading, nothing_found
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
        if any(numbering.has(item) for row in sample for item in items_in(cell_at(row, column)))
    }
    _refuse_a_tally(table, header, numbering, sample)
    numbered = [p for p in numbered_places(header) if counts.keys() & set(p.columns)]
    places = numbered or _places_by_content(counts, sample)
    if not places:
        raise nothing_found(table, "No column holds cards of the deck.", WHERE)

    def fits(place: Place) -> bool:
        return usual_size(place, sample, numbering) in (sum(sizes), *sizes)

    places = list(filter(fits, places)) or places
    if len(places) > 1:
        advice = [Advice(f"For {described(p, table, header)},", "columns", str(p)) for p in places]
        raise Refusal("more than one place could hold the cards.", *advice[:6])
    place = places[0]
    are_numbers = all(numbers_in(sample, column) for column in place.columns)
    if are_numbers and len(place.columns) > 1 and not numbered:
        _refuse_mixed_columns(place, table, header, sample)
    return opened(place, sample, header)


def _places_by_content(counts: dict[int, int], sample: list[Row]) -> list[Place]:
    """The cells that hold several cards, and each run of columns that hold one."""
    several = tuple(column for column, count in counts.items() if count > 1)
    singles = [column for column, count in counts.items() if count == 1]
    runs = runs_of(c for c in singles if len(sample) < 5 or not counts_rows(sample, c))
    for i, run in enumerate(runs):
        labels = [items_in(cell_at(row, run.columns[0] - 1)) for row in sample]
        if all(len(words) > 1 and is_name(words[-1]) and not is_name(words[0]) for words in labels):
            runs[i] = with_end_of_label(run)
    wide = [run for run in runs if len(run.columns) > 1]
    return [Place(several), *wide] if several else wide or runs


def _refuse_mixed_columns(place: Place, table: Table, header: Row | None, rows: list[Row]) -> None:
    """Numbers side by side need not be of one kind: one may be a table's, or a bonus ball."""
    headings = place.cells(header) if header else []
    if len({bare(heading) for heading in headings}) > 1:
        columns = ", ".join(described(Place((column,)), table, header) for column in place.columns)
        raise Refusal(f"the numbers are under different headings: {columns}.", WHERE)
    for column in place.columns:
        if len(numbers_in(rows, column)) >= 20 and has_a_pattern(rows, column):
            raise Refusal(f"column {column + 1} follows a pattern, as a label would.", WHERE)


def _refuse_a_tally(
    table: Table, header: Row | None, numbering: Numbering, rows: list[Row]
) -> None:
    """Refuse a table that lists each card once, with how often it came beside it or below it."""
    kinds = list(numbering.positions)
    filled = [[cell for cell in row.cells if cell.strip()] for row in rows]
    if header and len(rows) == 1:
        listed = [cell for cell in header.cells if numbering.has(cell)]
        is_tally = len(listed) == len(kinds)
    else:
        pairs = [cells for cells in filled if len(cells) == 2 and numbering.has(cells[0])]
        cards = [numbering.spellings[card] for card, _ in pairs]
        times = [face for _, count in pairs if isinstance(face := face_of(count), int)]
        is_a_list = len(set(cards)) == len(times) == len(pairs) > min(len(kinds), len(rows)) / 2
        is_labelled = header or cards == sorted(cards) or not set(times) <= set(kinds)
        is_tally = is_a_list and bool(is_labelled) and len(table.head) / 2 < len(kinds) + 2
        is_tally = is_tally and 2 * len(table.head) > len(kinds)
    if is_tally:
        raise Refusal(
            "these look like counts of how often each card came, and an audit needs each draw in "
            "its turn. Test the counts with scipy.stats.chisquare.",
            Advice("If one column does hold the draws,", "columns"),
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
        cells: list[str] = [ListCell(place.cells(row)) for row in in_turn]
        rows.append(Row.of(block[0].number, cells))
    skipped = [*lines.table.skipped, *lines.skipped]
    return replace(lines.table, rows=iter(rows), header=Row.of(0, []), skipped=skipped), seats
