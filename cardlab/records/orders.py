"""Recorded orders: a row for each shuffled deck.

Orders confirm a guess about where the cards are, because most rows then hold the same cards.
`orders_in` finds the decks, reads them, and refuses those that could be something else.
`as_orders` then settles the order before shuffling.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice, permutations, takewhile, zip_longest
from math import factorial
from statistics import mode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import MOST_CARDS, checked_cards, kind_of, yes_or_no
from cardlab.cards import Card
from cardlab.messages import flaw_in
from cardlab.records import places
from cardlab.records.decks import (
    STANDARD,
    deck_text,
    is_complete,
    listed_cards,
    name_for,
    runs_in,
    with_aces_high,
)
from cardlab.records.faces import (
    Face,
    ListCell,
    as_cell,
    face_of,
    has_a_face,
    is_card,
    is_name,
    is_value,
    items_in,
    items_of,
    natural_order,
    rank_of,
    word_of,
)
from cardlab.records.formats import FilePath, name_of, open_record
from cardlab.records.places import WHERE, Place, most
from cardlab.records.refusal import BY_CHANCE, Advice, Refusal, about
from cardlab.records.rows import BadRow, Numbering, Reading, Record, nothing_found
from cardlab.records.table import HEAD, Row, Table
from cardlab.records.text import read_text

Decks = NDArray[np.int16]
LARGEST_HAND = 27  # cards. A longer row is not offered to read_deals
MOST_ROWS_TURNED = 4 * MOST_CARDS  # a deck down each column, with room for empty rows and notes
LONG_DECK = 20  # cards. A new pack that is longer may jump, from one suit to the next


@dataclass(frozen=True, eq=False, repr=False)
class Orders(Record):
    """Decks with their cards numbered from 0. `faces[k]` is what the record called card k.

    `start` is the order before shuffling, once `as_orders` has settled it.
    """

    decks: Decks
    faces: tuple[Face, ...]
    start: Any = None

    @property
    def names(self) -> list[str]:
        return [str(face) for face in self.faces]

    @property
    def deck(self) -> Counter[Face]:
        return Counter(self.faces[card] for card in np.sort(self.decks[0]))

    def spelled(self, order: Iterable[int]) -> str:
        """An order of these cards in few words, such as "A♦ to K♦, 3♣, 2♣" or "1-6*4"."""
        numbers = list(order)
        if len(self.faces) < len(numbers) and numbers == sorted(numbers):
            return deck_text(self.faces[number] for number in numbers)
        parts: list[Face] = []
        for run in runs_in(self.faces[number] for number in numbers):
            is_a_range = abs(int(run[0]) - int(run[-1])) == len(run) - 1 if run[2:] else False
            parts += [f"{run[0]} to {run[-1]}"] if is_a_range else run
        return ", ".join(map(str, parts))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.decks, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.decks)

    def __iter__(self) -> Iterator[Decks]:
        return iter(self.decks)

    def __getitem__(self, index: Any) -> Any:
        return self.decks[index]

    def __repr__(self) -> str:
        cards = f"{self.decks.shape[1]} cards ({self.names[0]} to {self.names[-1]})"
        return "\n".join([f"{self.source}: {len(self):,} orders of {cards}", *self.notes])


def read_orders(
    path: FilePath,
    columns: Any = None,
    skip_bad: bool = False,
    header: bool | None = None,
    sheet: str | None = None,
) -> Orders:
    """Read shuffled decks from a text file or a workbook; "-" is the standard input.

    `columns` says where the cards are: "2-11", "2,4-6", a heading, or "result:1-5" for items 1 to
    5 of that cell. `header` says whether the file has one, and `sheet` which sheet to read. Bad
    rows raise a ValueError that lists them, unless `skip_bad`. The result converts to an array,
    with the cards numbered from 0, and keeps their `names` and the lines that were `skipped`.
    """
    with about(name_of(path)):
        return orders_in(open_record(path, sheet), columns, skip_bad, header)


def orders_in(
    table: Table,
    columns: Any = None,
    skip_bad: Any = False,
    has_header: Any = None,
    is_stated: bool = False,
) -> Orders:
    """The decks in a table. If the caller has stated the deck, an odd one is not doubted."""
    if table.hand_columns:
        raise ValueError("this is a PBN file of bridge deals: read it with read_deals.")
    table.header = places.find_header(table, is_card, has_header)
    table, guess = _find_decks(table, columns)
    orders = _read(table, guess, yes_or_no(skip_bad, "skip_bad"))

    if not is_stated:
        if _is_a_bare_run(orders, guess.place, table):
            _refuse_two_decks_in_a_row(orders, guess.place, table)
            _refuse_a_fixed_column(orders, guess.place, table)
        _refuse_a_doubled_card(orders.deck)
    # A fair shuffle now and then leaves a small deck in order.
    is_small = factorial(len(orders.faces)) < len(orders) / BY_CHANCE
    if has_header is None and table.is_a_file and not is_small:
        _refuse_a_second_header(orders, table.header)
        if len(orders) > 1:
            _refuse_an_example(orders, guess.place, table)
    return orders


def _read(table: Table, guess: "Guess", skip_bad: bool) -> Orders:
    size = checked_cards(guess.deck.total())
    faces = sorted(guess.deck, key=natural_order)
    wanted = sorted(map(faces.index, guess.deck.elements()))
    reading = Reading(table, guess.place, Numbering(faces, guess.notation))

    def check(cells: list[str]) -> list[int]:
        cards = reading.numbering.cards_in(cells)
        if sorted(cards) != wanted:
            flaw = flaw_in(cards, wanted, lambda card: name_for(faces[card]))
            raise BadRow(flaw if cards else "no cards")
        return cards

    last = table.head[-1].number
    rest = _plain_numbers(table, guess)
    if rest is None:
        reading.read(table.rows, check, size)
    else:
        reading.read(takewhile(lambda row: row.number <= last, table.rows), check, size)
        reading.cards.frombytes(rest.tobytes())
        reading.lines.extend(range(last + 1, last + 1 + len(rest)))
    deck = f"The deck is taken to be these {size} cards: {deck_text(guess.deck):.300}."
    record = reading.conclude(skip_bad, deck, *_if_not_decks(size))
    decks = np.frombuffer(reading.cards, np.int16).reshape(-1, size)
    return Orders(decks, tuple(faces), **vars(record))


def _plain_numbers(table: Table, guess: "Guess") -> Decks | None:
    """A short cut: numpy reads the lines below the head, if they are nothing but sound decks."""
    rest = table.lines[table.head[-1].number :]
    while rest and not rest[-1].strip():
        rest.pop()
    is_plain = guess.place.columns == tuple(range(guess.deck.total())) and table.separator
    if is_plain and rest and all(isinstance(face, int) for face in guess.deck):
        with suppress(ValueError, OverflowError):
            kind = float if "." in table.head[-1].text else np.int32
            delimiter = table.separator.strip(" ") or None
            numbers = np.loadtxt(rest, kind, comments=None, delimiter=delimiter, ndmin=2)
            if len(numbers) == len(rest):  # or else it passed over an empty line
                return _from_zero(numbers, np.array(list(guess.deck.elements()), kind))
    return None


def _from_zero(numbers: NDArray[Any], deck: NDArray[Any]) -> Decks | None:
    """Rows of numbers with their cards numbered from 0, if each row holds the deck."""
    if numbers.shape[1] != len(deck) or (np.sort(numbers) != np.sort(deck)).any():
        return None
    faces = np.unique(deck)
    has_gaps = faces[-1] - faces[0] >= len(faces)
    return np.asarray(np.searchsorted(faces, numbers) if has_gaps else numbers - faces[0], np.int16)


# Where the decks are.


class Guess:
    """What some rows hold at a place. `deck` is the cards that the most of them share."""

    def __init__(self, place: Place, rows: Iterable[Row]) -> None:
        written = [cards for row in rows if len(cards := _cards_in(place.cells(row))) > 1]
        self.place = place
        self.notation = _notation_of(written)
        hands = ([f for f in map(self.notation, cards) if f is not None] for cards in written)
        self.hands = [hand for hand in hands if len(hand) > 1]
        votes = Counter(frozenset(Counter(hand).items()) for hand in self.hands)
        usual = max(votes, key=lambda deck: (votes[deck], len(deck)), default=frozenset())
        self.deck = Counter(dict(usual))
        self.agreeing = votes[usual]
        self.is_confirmed = 2 * self.agreeing > len(self.hands)


def _cards_in(cells: list[str]) -> list[str]:
    """Each cell is a card, such as "Red Bolt", unless it is the only one or plainly has several."""
    if len(cells) == 1:
        return items_in(cells[0])
    return list(chain(*(items_in(c) if places.holds(c, is_card) else [c] for c in cells)))


def _notation_of(written: list[list[str]]) -> Callable[[str], Face | None]:
    if not most(not isinstance(face_of(card), str) for card in chain(*written)):
        return word_of
    # In the class activity each pair has a suit of its own, and some leave it out.
    size = mode(map(len, written))
    decks = [map(face_of, cards) for cards in written if len(cards) == size]
    suits = [{face.suit for face in deck if isinstance(face, Card)} for deck in decks]
    has_one_suit = all(len(each) <= 1 and None not in each for each in suits)
    return rank_of if has_one_suit and len(set(map(frozenset, suits))) > 1 else face_of


def _find_decks(table: Table, columns: Any) -> tuple[Table, Guess]:
    """The table with a row for each deck, and what those rows hold."""
    if columns is None:
        guess = _best_guess(table)
    else:
        guess = Guess(places.given_place(columns, table), table.body)
    if guess.is_confirmed:
        return table, Guess(guess.place, table.body)  # a row further down may have its own suit
    column = _only_column(table.body) if columns is None else guess.place
    if column and most(len(_cards_in(column.cells(row))) == 1 for row in table.body):
        table = _down_one_column(table, column)
        guess = Guess(Place((0,)), table.head)
    elif columns is None and (found := _down_each_column(table)):
        return found
    if not guess.is_confirmed:
        guess.deck = _deck_of_bad_rows(table, guess)
    return table, guess


def _best_guess(table: Table) -> Guess:
    """The largest deck among the first places that have one; or else the largest that failed."""
    failed = [Guess(Place((0,)), [])]
    for guesses in _guesses(table):
        confirmed = [each for each in guesses if each.is_confirmed and _fills_its_row(each, table)]
        size = max((each.deck.total() for each in confirmed), default=0)
        largest = [each for each in confirmed if each.deck.total() == size]
        if len(largest) > 1:
            advice = places.one_of([each.place for each in largest], table.example)
            raise Refusal(f"each {table.unit} holds {len(largest)} decks.", *advice)
        if largest:
            return largest[0]
        failed += [each for each in guesses if not each.is_confirmed]
    return max(failed, key=lambda each: each.deck.total())


def _guesses(table: Table) -> Iterator[list[Guess]]:
    """Under numbered headings; then where the rows have names, or numbers, or any words."""
    sample = places.sample_of(table.body, has_a_face)
    yield [Guess(place, sample) for place in places.numbered_places(table.header)]
    for kind in is_name, is_value, has_a_face:
        sample = places.sample_of(table.body, kind)
        columns = places.card_columns(sample, kind)
        counters = places.counters(columns, sample)  # in a few rows, cards may count by chance
        for without in [], counters[:1], counters:
            yield [_guess_at(place, sample) for place in places.places_in(columns, without)]
    yield [Guess(Place((column,)), sample) for column in columns]  # several words in one cell


def _guess_at(place: Place, sample: list[Row]) -> Guess:
    """The guess at a place, or with the last word before it too: the 3 in "Deck 3, 1, 2"."""
    guesses = [Guess(place, sample)]
    if most(map(is_card, places.label_ends(place, sample))):
        before = place.columns[0] - 1
        guesses.insert(0, Guess(Place((before, *place.columns), {before: slice(-1, None)}), sample))
    return max(guesses, key=lambda each: (each.is_confirmed, is_complete(each.deck)))


def _fills_its_row(guess: Guess, table: Table) -> bool:
    """A line of a program agrees with itself, and a label such as "Class seven" with the next.

    So a deck must be under numbered headings, or fill about half of its row in several rows.
    """
    rows = table.body
    if guess.place in places.numbered_places(table.header):
        return True
    if len(guess.hands) == 1:
        return guess.notation is not word_of and len(rows) <= 2
    words = items_of(rows[len(rows) // 2].cells)
    rivals = len(words) if guess.notation is word_of else sum(map(is_card, words))
    return 2 * guess.deck.total() + 1 >= rivals


def _deck_of_bad_rows(table: Table, guess: Guess) -> Counter[Face]:
    """Rows that disagree are spoilt decks if, between them, they have just one row's cards."""
    sizes = Counter(map(len, guess.hands))
    if 2 * max(sizes.values(), default=0) <= len(table.head) and guess.notation is word_of:
        raise nothing_found(table, "Write each deck on a row of its own.", WHERE)
    size = mode(sizes.elements())
    seen = set(chain(*guess.hands))
    if len(seen) != size:
        fact = f"the {table.unit}s do not hold the same cards, so they are not whole decks."
        raise Refusal(fact, *_if_not_decks(size))
    return Counter(seen)


def _if_not_decks(size: int) -> list[Advice]:
    hands = Advice("If each is one hand, or one draw of a lottery,", "hands", [size], "read_deals")
    return [hands, WHERE] if size <= LARGEST_HAND else [WHERE]


# Decks that are written down the page.


def _only_column(rows: list[Row]) -> Place | None:
    """The one column that has cards. Beside others, one that never repeats a value is a label."""
    for kind in is_name, is_card, has_a_face:
        sample = places.sample_of(rows, kind)
        if most(row in sample for row in rows[: places.SAMPLE]):
            columns = tuple(places.card_columns(sample, kind))
            if columns[1:] and places.counters(columns[:1], sample):
                columns = columns[1:]
            if len(columns) != 1:
                return None
            cells = [row.at(columns[0]) for row in rows if kind(row.at(columns[0]))]
            is_a_label = len(set(cells)) == len(cells) and most(row.cells[1:] for row in rows)
            return None if is_a_label else Place(columns)
    return None


def _down_one_column(table: Table, place: Place) -> Table:
    """A row for each deck. A deck ends when it has every card, or else at a line with no card."""
    is_wanted = is_card if most(map(is_card, chain(*map(place.cells, table.head)))) else has_a_face

    def has_a_card(row: Row) -> bool:
        cells = place.cells(row)
        is_below = not table.header or row.number > table.header.number
        return is_below and len(cells) == 1 and is_wanted(cells[0]) and not row.is_comment

    def is_whole(deck: list[Row]) -> bool:
        return len({face_of(card.text) for card in deck}) == size

    runs = (run for has_cards, run in groupby(table.rows, has_a_card) if has_cards)
    decks = [[Row.of(row.number, place.cells(row)) for row in run] for run in runs]
    cards = list(chain(*decks))
    size = max(len({face_of(card.text) for card in cards}), 1)
    by_count = [cards[i : i + size] for i in range(0, len(cards), size)]
    if len(decks) < 2 or all(map(is_whole, by_count)):
        decks = by_count
        if not most(map(is_whole, decks)):
            raise Refusal(
                f"each {table.unit} has one card, and the cards do not fall into whole decks. If "
                f"they are shuffled decks, leave an empty {table.unit} after each.",
                Advice("If the first is a header,", "header", True),
                Advice("If each is drawn afresh, as with a die,", "replace", True, "read_deals"),
            )
    rows = (Row.of(deck[0].number, [ListCell([card.text for card in deck])]) for deck in decks)
    return table.rearranged(rows, f", with the decks written down column {place}")


def _down_each_column(table: Table) -> tuple[Table, Guess] | None:
    """The table turned on its side, if that makes each column a deck without copies."""
    rows = list(islice(table.rows, MOST_ROWS_TURNED))
    table.rows = chain(rows, table.rows)
    if len(rows) == MOST_ROWS_TURNED or table.has_lists or table.is_strict or not table.is_a_file:
        return None
    filled = (row.cells for row in rows if row.cells and not row.is_comment)
    columns = zip_longest(*filled, fillvalue="")
    rows = [Row.of(number, list(cells)) for number, cells in enumerate(columns, 1)]
    turned = replace(table.rearranged(rows, ", with a deck down each column"), unit="column")
    turned.is_strict = False
    turned.header = places.find_header(turned, is_card)
    try:
        guess = _best_guess(turned)
    except Refusal:  # its advice would be about columns that the file does not have
        return None
    is_plain = 3 < len(guess.deck) == guess.deck.total() == len(guess.place.columns)
    return (turned, guess) if guess.is_confirmed and guess.agreeing > 1 and is_plain else None


# Rows that agree with each other may still not be what they seem.


def _is_a_bare_run(orders: Orders, place: Place, table: Table) -> bool:
    """Are shuffled cards in columns of their own, with nothing to show where they begin and end?"""
    is_marked_off = place.is_given or place in places.numbered_places(table.header)
    is_a_run = len(place.columns) == orders.deck.total() and table.unit != "column"
    return is_a_run and not is_marked_off and bool((orders.decks != orders[0]).any())


def _refuse_two_decks_in_a_row(orders: Orders, place: Place, table: Table) -> None:
    """The deck before and after a shuffle would pass for two packs that were never mixed."""
    size = len(orders.faces)
    parts = [Place(place.columns[i : i + size]) for i in range(0, len(place.columns), size)]
    starts = np.sort(orders.decks[:HEAD, :size])
    is_beyond_chance = starts.size > 20 and len(place.columns) >= 2 * size
    if is_beyond_chance and (starts == np.arange(size)).all():
        whole = _to_keep("If each row is one deck,", place, table)
        advice = places.one_of(parts, table.example)
        raise Refusal(f"each {table.unit} holds {len(parts)} decks.", *advice, whole)


def _refuse_a_fixed_column(orders: Orders, place: Place, table: Table) -> None:
    """A first or last number that never changes may be a year, or a card that never moves."""
    runs, size = orders.decks.shape
    if (1 / size) ** (runs - 1) >= BY_CHANCE:
        return
    for end, others in (0, place.columns[1:]), (-1, place.columns[:-1]):
        cards = orders.decks[:, end]
        face = orders.faces[cards[0]]
        is_needed = size in (52, 54) or not is_complete(orders.deck - Counter([face]))
        is_a_card = isinstance(face, Card) or (is_complete(orders.deck) and is_needed)
        if (cards == cards[0]).all() and not is_a_card:
            label = Advice("If it is a label,", "columns", str(Place(others)))
            fact = f"column {place.columns[end] + 1} always holds {face}."
            if flaw := _lost_and_doubled(orders.deck):
                raise Refusal(f"every deck has {flaw}, and {fact}", label)
            raise Refusal(fact, label, _to_keep("If it is a card,", place, table))


def _to_keep(when: str, place: Place, table: Table) -> Advice:
    return Advice(when, "columns", str(place)) if table.is_a_file else Advice(when, "start")


def _refuse_a_doubled_card(deck: Counter[Face]) -> None:
    if flaw := _lost_and_doubled(deck):
        where = Advice("If one of the columns is only a label,", "columns")
        raise Refusal(f"every deck has {flaw}.", where)


def _lost_and_doubled(deck: Counter[Face]) -> str:
    """The flaw of a deck that is a usual one, but with one card in place of another."""
    size = deck.total()
    usual: list[Sequence[Face]] = [range(size), range(1, size + 1), STANDARD]
    for cards in usual:
        if 4 < size == len(cards) == len(deck) + 1 and deck.keys() <= set(cards):
            return flaw_in(list(deck.elements()), cards, name_for)
    return ""


def _refuse_a_second_header(orders: Orders, header: Row | None) -> None:
    """If the header could be a deck, then a deck that is in order could be a header."""
    if header and list(map(face_of, header.cells)) == list(orders.faces):
        in_order = orders.lines[(orders.decks == np.sort(orders.decks[0])).all(axis=1)]
        if len(in_order):
            raise Refusal(
                f"{orders.unit}s {header.number} and {in_order[0]} both count upward. If they are "
                "headers, delete all but the first.",
                Advice("If they are decks that were not shuffled,", "header", False),
            )


def _refuse_an_example(orders: Orders, place: Place, table: Table) -> None:
    """The order before shuffling may be written once, at the top, or above every result."""
    decks = orders.decks[:HEAD]
    steps_of_one = (abs(np.diff(decks)) == 1).mean(axis=1)
    is_new = steps_of_one >= (0.8 if decks.shape[1] > LONG_DECK else 1)
    is_first = (decks == decks[0]).all(axis=1)
    labels = {place.kind_of_label(row) for row in table.head if row.number in orders.lines[:2]}
    if len(labels) > 1 and len(decks) > 4 and is_first[::2].all() and not is_first.all():
        which = "every second deck is the same"
    elif is_new[0] and not is_new[1:].any():
        which = "the first deck is in order"
    else:
        return
    raise Refusal(
        f"{which}, at {table.unit} {orders.lines[0]}. If that is an example, or the order before "
        "shuffling, delete it wherever it stands.",
        Advice("If it is the result of a shuffle,", "header", table.header is not None),
    )


# Orders for an audit.


def as_orders(table: Any, start: Any = None, cards: int | None = None) -> Orders:
    """Any table of orders, with the order that its shuffles started from.

    Without a `start`, the cards start sorted, and the deck must be one that is beyond doubt.
    `cards` is the caller's word for its size.
    """
    if isinstance(table, Orders):
        orders = table
    else:
        with about("recorded orders", ["start"]):
            orders = _orders_of(table, is_stated=start is not None)
    if start is not None:
        return replace(orders, start=_numbered(start, orders))
    if orders.start is not None:
        return orders
    with about(orders.source):
        _refuse_sorted_hands(orders)
        _refuse_an_odd_deck(orders.deck, is_counted=cards == orders.deck.total())
    return replace(orders, start=np.sort(orders.decks[0]))


def _orders_of(table: Any, is_stated: bool) -> Orders:
    if hasattr(table, "__array__") and np.ndim(table):
        table = np.asarray(table)
    else:
        wanted = "a table with a row for each deck (for a file, use read_orders)"
        table = list(kind_of(table, Iterable, "the orders", wanted))
    if not len(table):
        raise ValueError("the table is empty: it needs a row for each deck.")
    if orders := _sound_numbers(table):
        if not is_stated:
            _refuse_a_doubled_card(orders.deck)
        return orders
    if all(isinstance(row, str) for row in table):
        rows = read_text([str(row).rstrip("\r\n") for row in table])
    else:
        rows = Table(iter([Row.of(n, _cells(row)) for n, row in enumerate(table, 1)]), "a table")
    return orders_in(replace(rows, name="recorded orders", unit="row"), is_stated=is_stated)


def _sound_numbers(table: Any) -> Orders | None:
    """The quick way, for a table of consecutive numbers in which every row is sound."""
    try:
        numbers = np.asarray(table)
    except (ValueError, TypeError):  # its rows differ in length
        return None
    if numbers.dtype.kind not in "iuf" or numbers.ndim != 2 or numbers.shape[1] < 2:
        return None
    deck = np.sort(numbers[0])
    if not (0 <= deck[0] < 14 and deck[0] % 1 == 0 and np.isin(np.diff(deck), [0, 1]).all()):
        return None
    checked_cards(len(deck))
    if (decks := _from_zero(numbers, deck)) is None:
        return None
    faces = tuple(range(int(deck[0]), int(deck[-1]) + 1))
    return Orders(decks, faces, lines=range(1, len(decks) + 1))


def _cells(row: Any) -> list[str]:
    if isinstance(row, str):
        return items_in(row)
    if isinstance(row, Mapping | Set) or not isinstance(row, Iterable):
        raise ValueError(f"each row must be a list of cards, not {row!r:.60}.")
    cards = list(row)
    cells = [as_cell(card) for card in cards]
    kind = type(cards[-1]).__name__ if cards else ""
    if cards and not isinstance(cards[-1], str | None) and kind in cells[-1]:
        raise ValueError(
            f"the decks hold {kind} objects, which have no name that an audit can read. Turn each "
            "card into a word or a number of its own, with your attributes in place of these: "
            '[[f"{card.value}{card.suit}" for card in deck] for deck in decks]'
        )
    return cells or [as_cell([])]


def _numbered(start: Any, orders: Orders) -> Decks:
    """A start as numbers from 0. It names the cards or numbers them, and text may have ranges."""
    deck = orders.deck
    if isinstance(start, str) and len(items_in(start)) == deck.total() and "*" not in start:
        start = items_in(start)
    elif isinstance(start, str):  # aces are low or high, whichever fills the deck
        readings = listed_cards(start), listed_cards(with_aces_high(start))
        start = min(readings, key=lambda cards: abs(len(cards) - deck.total()))
    written = [as_cell(card) for card in kind_of(start, Iterable, "The start")]
    for notation in face_of, word_of, rank_of:
        if Counter(faces := [notation(card) for card in written]) == deck:
            return np.array([orders.faces.index(face) for face in faces], np.int16)
    numbers = [face_of(card) for card in written]
    if Counter(numbers) == Counter(orders.decks[0].tolist()):
        return np.array(numbers, np.int16)
    given = [card if face is None else face for card, face in zip(written, numbers, strict=True)]
    flaw = flaw_in(given, list(deck.elements()), name_for)
    raise ValueError(f"The start has {flaw}; it must hold the recorded cards.")


def _refuse_an_odd_deck(deck: Counter[Face], is_counted: bool) -> None:
    """A shuffle that always loses or doubles the same card gives rows that agree."""
    stated = Advice(
        "If the deck really is so, say how it lay before shuffling. For sorted cards,",
        "start",
        deck_text(deck),
        "audit_orders",
    )
    usual = Counter(deck.values()).most_common(1)[0][0]
    if odd := [face for face in deck if deck[face] != usual]:
        other = next(face for face in deck if deck[face] == usual)
        raise Refusal(
            f"every deck has {deck[odd[0]]} of {name_for(odd[0])}, but {usual} of "
            f"{name_for(other)}, so a card may have been lost or doubled.",
            stated,
        )
    numbers = [face for face in deck if isinstance(face, int)]
    whole: list[Iterable[Face]] = [STANDARD, range(52), range(1, 53)]
    if len(numbers) > 4 and max(numbers) - min(numbers) == len(deck):
        whole.append(range(min(numbers), max(numbers) + 1))
    for cards in map(set, whole):
        if len(cards - deck.keys()) == 1 and deck.keys() < cards and not is_counted:
            lost = name_for(*cards - deck.keys())
            size = Advice("Or", "cards", str(deck.total()), is_only_a_flag=True)
            raise Refusal(f"every deck has {deck.total()} cards, and no {lost}.", stated, size)


def _refuse_sorted_hands(orders: Orders) -> None:
    """Hands that were each sorted, and written side by side, would look like a very weak shuffle.

    They give rows that are in order but for breaks that come at the same positions.
    """
    decks = orders.decks[:HEAD]
    size = decks.shape[1]
    different = len(np.unique(decks, axis=0))
    for key in _ways_to_sort(orders.faces):
        for direction in 1, -1:
            breaks = (direction * np.diff(key[decks]) < 0).mean(axis=0)  # how often, at each gap
            sizes = np.diff([-1, *np.flatnonzero(breaks), size - 1])
            is_beyond_chance = different > 2 and different * (size - len(sizes)) >= 30
            are_hands = len(sizes) > 1 and sizes.min() > 1 and breaks[breaks > 0].min() > 0.5
            if is_beyond_chance and are_hands:
                raise Refusal(
                    "the rows look like hands that were sorted, so they are deals, and not orders.",
                    Advice("To test the deals,", "hands", sizes.tolist(), "read_deals"),
                    Advice("If a shuffle really left them so,", "start", function="audit_orders"),
                )


def _ways_to_sort(faces: tuple[Face, ...]) -> Iterator[NDArray[Any]]:
    """Sort keys for the cards. Players sort by rank or by suit, from the ace, the 2 or the 3."""
    yield np.arange(len(faces))
    cards = [face for face in faces if isinstance(face, Card)]
    if len(cards) < len(faces):
        return
    suits = np.array([card.suit or 0 for card in cards])
    for lowest in 1, 2, 3:
        ranks = np.array([(card.rank - lowest) % 13 if card.rank else 99 for card in cards])
        yield ranks
        for order_of_suits in permutations(range(4)):
            yield ranks + 13 * np.array(order_of_suits)[suits]
