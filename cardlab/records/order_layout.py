"""Find the decks in a table. A place is confirmed if most rows hold the same cards there."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, product, zip_longest
from statistics import mode
from typing import Any

from cardlab.arguments import MOST_CARDS
from cardlab.cards import Card
from cardlab.records.decks import is_complete
from cardlab.records.faces import (
    Face,
    ListCell,
    face_of,
    is_card,
    is_name,
    items_in,
    items_of,
    rank_of,
    word_of,
)
from cardlab.records.places import (
    SAMPLE,
    WHERE,
    Place,
    card_counts,
    cell_at,
    counts_rows,
    find_header,
    given_place,
    has_a_pattern,
    has_several,
    holds,
    is_value,
    numbered_places,
    numbers_in,
    one_of,
    rows_below,
    runs_of,
    sample_of,
    with_end_of_label,
)
from cardlab.records.refusal import Advice, Refusal
from cardlab.records.rows import nothing_found
from cardlab.records.table import Row, Table

LARGEST_HAND = 27
MOST_SPARE = 3  # columns of numbers, such as a run's, at each end of the cards


@dataclass(frozen=True)
class Layout:
    """What the first rows hold at a place. `deck` is the cards that most of them share."""

    place: Place
    deck: Counter[Face]
    notation: Callable[[str], Face | None]
    hands: list[list[Face]]  # what each row holds
    is_a_run: bool = False  # the file does not mark off where its cards begin and end

    @property
    def agreeing(self) -> int:
        return sum(Counter(hand) == self.deck for hand in self.hands)

    @property
    def is_confirmed(self) -> bool:
        return 2 * self.agreeing > len(self.hands)


def find_decks(table: Table, columns: Any, has_header: Any) -> tuple[Table, Row | None, Layout]:
    """The table with a row for each deck, its header, and its layout."""
    header = find_header(table, is_card, has_header)
    rows = rows_below(table, header)
    if columns is not None:
        place = given_place(columns, table)
        place = next((p for p in numbered_places(header) if _same(p, place)), place)
        layouts = [_layout_at(replace(place, is_given=True), rows[:SAMPLE])]
    else:
        layouts = _guesses(table, header)
    best = max(layouts, key=lambda layout: (layout.is_confirmed, layout.deck.total()))
    if best.is_confirmed:
        return table, header, best

    column = best.place if columns is not None else _only_column(rows)
    if column and _has_one_card_a_row(column, rows):
        stacked = _down_one_column(table, column, header)
        return stacked, None, _or_refusal(stacked, _layout_at(Place((1,)), stacked.head[:SAMPLE]))
    if columns is None and table.is_a_file and (found := _down_many_columns(table)):
        return found
    return table, header, _or_refusal(table, best)


def _same(one: Place, other: Place) -> bool:
    return set(one.columns) == set(other.columns) and not other.items


def _layout_at(place: Place, rows: Sequence[Row]) -> Layout:
    written = [cards for row in rows if len(cards := _cards_in(place.cells(row))) > 1]
    notation = _notation_of(written)
    hands = [[f for f in map(notation, cards) if f is not None] for cards in written]
    hands = [hand for hand in hands if len(hand) > 1]
    votes = Counter(frozenset(Counter(hand).items()) for hand in hands)
    usual = max(votes, key=lambda deck: (votes[deck], len(deck)), default=frozenset())
    return Layout(place, Counter(dict(usual)), notation, hands)


def _cards_in(cells: list[str]) -> list[str]:
    """Each cell is a card, such as "Red Bolt", unless it is the only one or plainly has several."""
    if len(cells) == 1:
        return items_in(cells[0])
    return [card for cell in cells for card in (items_in(cell) if holds(cell, is_card) else [cell])]


def _notation_of(written: list[list[str]]) -> Callable[[str], Face | None]:
    faces = [face_of(card) for card in chain(*written)]
    if 2 * sum(isinstance(face, str) for face in faces) >= len(faces):
        return word_of
    # In the class activity each pair has a suit of its own, and some leave it out.
    suits = [{f.suit for f in map(face_of, cards) if isinstance(f, Card)} for cards in written]
    has_one_suit = all(len(each) <= 1 and None not in each for each in suits)
    return rank_of if has_one_suit and len(set(map(frozenset, suits))) > 1 else face_of


def _guesses(table: Table, header: Row | None) -> list[Layout]:
    """The layouts at the first kind of place that has a confirmed one, or else at all places."""
    rows = rows_below(table, header)
    tried = [_layout_at(Place((0,)), [])]
    for layouts in _by_kind(rows, header):
        tried += layouts
        confirmed = [layout for layout in layouts if _is_likely(layout, rows, header)]
        size = max((layout.deck.total() for layout in confirmed), default=0)
        largest = [layout for layout in confirmed if layout.deck.total() == size]
        if len(largest) > 1:
            advice = one_of([layout.place for layout in largest], header or rows[len(rows) // 2])
            raise Refusal(f"each {table.unit} holds {len(largest)} decks.", *advice)
        if largest:
            return largest
    return [layout for layout in tried if not layout.is_confirmed]


def _by_kind(rows: list[Row], header: Row | None) -> Iterator[list[Layout]]:
    sample = sample_of(rows, _is_anything)
    yield [_layout_at(place, sample) for place in numbered_places(header)]
    for kind in is_name, is_value, _is_anything:
        sample = sample_of(rows, kind)
        if kind is is_name and 2 * len(sample) <= len(sample_of(rows, is_value)):
            continue
        counts = card_counts(sample, kind)
        cells = [_layout_at(Place((c,)), sample) for c in counts]
        cells = [layout for layout in cells if 2 * len(layout.hands) > len(sample)]
        runs = runs_of(column for column, count in counts.items() if count == 1)
        yield cells + [_trimmed(run, sample, header) for run in runs if len(run.columns) > 1]


def _is_anything(text: str) -> bool:
    return isinstance(text, ListCell) or face_of(text) is not None


def _is_likely(layout: Layout, rows: list[Row], header: Row | None) -> bool:
    """A label that never changes, such as "Class seven", is the same in each row too."""
    if not layout.is_confirmed:
        return False
    if len(layout.hands) == 1 and not numbered_places(header):  # as in a program or a sentence
        return layout.notation is not word_of and len(rows) <= 2
    words = items_of(rows[len(rows) // 2].cells)
    rivals = len(words) if layout.notation is word_of else sum(map(is_card, words))
    is_shuffled = any(hand != layout.hands[0] for hand in layout.hands)
    return is_shuffled or 2 * layout.deck.total() + 1 >= rivals


def _trimmed(run: Place, sample: list[Row], header: Row | None) -> Layout:
    """A run of columns, less any at its ends that hold other numbers than cards."""
    whole = _layout_at(run, sample)
    longer = with_end_of_label(whole.place)
    ends = [longer.cells(row)[0] for row in sample if cell_at(row, longer.columns[0]).strip()]
    layouts = [_layout_at(longer, sample)] if ends and all(map(is_card, ends)) else []
    layouts.append(whole)
    if not any(layout.is_confirmed and is_complete(layout.deck) for layout in layouts):
        for first, last in sorted(product(range(MOST_SPARE + 1), repeat=2), key=sum)[1:]:
            if len(kept := run.columns[first : len(run.columns) - last]) > 1:
                layout = _layout_at(Place(kept), sample)
                spare = set(run.columns) - set(kept)
                if all(_is_a_label(column, layout, sample, header) for column in spare):
                    layouts.append(layout)
    confirmed = [layout for layout in layouts if layout.is_confirmed]
    complete = [layout for layout in confirmed if is_complete(layout.deck)]
    best = complete or [whole] * whole.is_confirmed or confirmed or [whole]
    return replace(best[0], is_a_run=True)


def _is_a_label(column: int, layout: Layout, sample: list[Row], header: Row | None) -> bool:
    """A spare column of the deck's own numbers could as well be a card that comes twice."""
    faces = {layout.notation(cell_at(row, column)) for row in sample}
    if faces == {None}:  # a program printed None for a card
        return False
    if header or not faces <= layout.deck.keys():
        return len(faces) > 1 or not faces <= layout.deck.keys()
    is_regular = counts_rows(sample, column) or has_a_pattern(sample, column)
    return is_regular and len(set(numbers_in(sample, column))) > 1


def _or_refusal(table: Table, layout: Layout) -> Layout:
    """A layout whose bad rows are worth listing. Rows of quite different cards are no orders."""
    if layout.is_confirmed:
        return layout
    sizes = Counter(map(len, layout.hands))
    if 2 * max(sizes.values(), default=0) <= len(table.head) and layout.notation is word_of:
        raise nothing_found(table, "Write each deck on a row of its own.", WHERE)
    size = mode(sizes.elements())
    seen = set(chain(*layout.hands))
    if len(seen) == size:
        return replace(layout, deck=Counter(seen))
    if len(layout.deck) >= 0.8 * len(seen) and (size <= 1.2 * len(seen) or layout.agreeing > 1):
        return layout
    fact = f"the {table.unit}s do not hold the same cards, so they are not whole decks."
    raise Refusal(fact, *if_not_decks(size))


def if_not_decks(size: int) -> list[Advice]:
    """What rows of different cards could be."""
    hands = Advice("If each is one hand, or one draw of a lottery,", "hands", [size], "read_deals")
    return [hands, WHERE] if size <= LARGEST_HAND else [WHERE]


# Decks that are written down the page.


def _only_column(rows: list[Row]) -> Place | None:
    for kind in is_name, is_card, _is_anything:
        sample = sample_of(rows[:SAMPLE], kind)
        if 2 * len(sample) > len(rows[:SAMPLE]):
            columns = tuple(card_counts(sample, kind))
            return Place(columns) if len(columns) == 1 else None
    return None


def _has_one_card_a_row(place: Place, rows: list[Row]) -> bool:
    return 2 * sum(len(_cards_in(place.cells(row))) == 1 for row in rows) > len(rows)


def _down_one_column(table: Table, place: Place, header: Row | None) -> Table:
    """A row for each deck. A deck ends when it has every card, or else at a line with no card."""
    head = [cell for row in table.head for cell in place.cells(row)]
    is_wanted = is_card if 2 * sum(map(is_card, head)) > len(head) else _is_anything
    blocks: list[list[Row]] = [[]]
    for row in table.rows:
        cells = place.cells(row)
        is_below = header is None or row.number > header.number
        if is_below and len(cells) == 1 and is_wanted(cells[0]) and not row.is_comment:
            blocks[-1].append(Row.of(row.number, cells))
        elif blocks[-1]:
            blocks.append([])

    cards = list(chain(*blocks))
    faces = [face_of(card.text) for card in cards]
    size = max(len(set(faces)), 1)
    starts = range(0, len(cards), size)
    decks = [block for block in blocks if block]
    if len(decks) < 2 or all(len(set(faces[i : i + size])) == size for i in starts):
        decks = [cards[i : i + size] for i in starts]
        if 2 * sum(len(set(faces[i : i + size])) == size for i in starts) <= len(starts):
            raise Refusal(
                f"each {table.unit} has one card, and the cards do not fall into whole decks. If "
                f"they are shuffled decks, leave an empty {table.unit} after each.",
                Advice("If each is drawn afresh, as with a die,", "replace", True, "read_deals"),
            )
    rows = [Row.of(deck[0].number, ["", ListCell([c.text for c in deck])]) for deck in decks]
    format = f"{table.format}, with the decks written down column {place}"
    return replace(table, rows=iter(rows), format=format, separator="", header=Row.of(0, []))


def _down_many_columns(table: Table) -> tuple[Table, Row | None, Layout] | None:
    """The table turned on its side, if that makes each column a deck without copies."""
    rows = list(islice(table.rows, 4 * MOST_CARDS))
    table.rows = chain(rows, table.rows)
    if len(rows) == 4 * MOST_CARDS or table.header or has_several(table.head):
        return None
    columns = zip_longest(*(row.cells for row in rows if row.cells), fillvalue="")
    turned = replace(
        table,
        rows=(Row.of(number, list(cells)) for number, cells in enumerate(columns, 1)),
        format=f"{table.format}, with a deck down each column",
        unit="column",
        separator="",
    )
    header = find_header(turned, is_card)
    for layout in _guesses(turned, header):
        is_plain = len(layout.deck) == layout.deck.total() == len(layout.place.columns)
        if layout.is_confirmed and layout.agreeing > 1 and is_plain and len(layout.deck) > 3:
            return turned, header, replace(layout, is_a_run=False)
    return None
