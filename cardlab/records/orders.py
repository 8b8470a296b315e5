"""Recorded orders: a row for each shuffled deck."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from itertools import permutations, takewhile
from math import factorial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import checked_cards, kind_of, yes_or_no
from cardlab.cards import Card
from cardlab.records.decks import (
    STANDARD,
    deck_text,
    flaw_in,
    is_complete,
    listed_cards,
    runs_in,
    with_aces_high,
)
from cardlab.records.faces import (
    Face,
    as_cell,
    face_of,
    items_in,
    name_for,
    natural_order,
    rank_of,
    word_of,
)
from cardlab.records.formats import FilePath, name_of, open_record
from cardlab.records.order_layout import Layout, find_decks, if_not_decks
from cardlab.records.places import Place, kind_of_label, one_of
from cardlab.records.refusal import Advice, Refusal, about
from cardlab.records.rows import Flaw, Numbering, Reading, Record
from cardlab.records.table import Row, Table
from cardlab.records.text import read_text

Decks = NDArray[np.int16]
BY_CHANCE = 1000  # a coincidence is one that comes less often than once in so many records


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
        """An order of these cards in few words, such as "A♦ to K♦, 3♣, 2♣"."""
        parts: list[Face] = []
        for run in runs_in(self.faces[number] for number in order):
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
    table, header, layout = find_decks(table, columns, has_header)
    size = checked_cards(layout.deck.total())
    faces = sorted(layout.deck, key=natural_order)
    wanted = sorted(map(faces.index, layout.deck.elements()))
    numbering = _numbering(faces, layout)

    def check(cells: list[str]) -> list[int]:
        cards = numbering.cards_in(cells)
        if sorted(cards) != wanted:
            held = Counter(faces[card] for card in cards)
            raise Flaw(flaw_in(held, layout.deck) if cards else "no cards")
        return cards

    reading = Reading(table, layout.place, header, numbering, size)
    if not _read_plain_numbers(reading, check, faces, wanted):
        reading.read(table.rows, check)
    deck = f"The deck is taken to be these {size} cards: {deck_text(layout.deck):.300}."
    record = reading.conclude(yes_or_no(skip_bad, "skip_bad"), deck, *if_not_decks(size))
    decks = np.frombuffer(reading.cards, np.int16).reshape(-1, size)
    orders = Orders(decks, tuple(faces), **vars(record))

    if not is_stated:
        _doubt_the_columns(orders, layout, table, header)
        _refuse_a_doubled_card(orders.deck)
    if has_header is None and table.is_a_file:
        _doubt_decks_in_order(orders, reading, is_stated)
    return orders


def _numbering(faces: list[Face], layout: Layout) -> Numbering:
    """If the deck is of one suit, a row may have another, or none."""
    suits = {face.suit if isinstance(face, Card) else None for face in faces}
    if len(suits) == 1 and None not in suits:
        return Numbering([face.rank or 0 for face in faces if isinstance(face, Card)], rank_of)
    is_ranks = layout.notation is face_of and layout.deck.keys() <= set(range(1, 14))
    return Numbering(faces, rank_of if is_ranks else layout.notation)


def _read_plain_numbers(reading: Reading, check: Any, faces: list[Face], wanted: list[int]) -> bool:
    """A short cut: numpy reads all but the head of a file that has nothing but sound decks."""
    table = reading.table
    last = table.head[-1]
    rest = table.lines[last.number :]
    while rest and not rest[-1].strip():
        rest.pop()
    is_plain = reading.place.columns == tuple(range(len(wanted))) and table.separator
    if not (is_plain and rest and rest[0].strip() and isinstance(faces[0], int)):
        return False
    try:
        kind = float if "." in last.text else np.int32
        delimiter = table.separator.strip(" ") or None
        numbers = np.loadtxt(rest, kind, comments=None, delimiter=delimiter, ndmin=2)
        deck = np.array(faces, kind)
    except (ValueError, OverflowError):
        return False
    if numbers.shape != (len(rest), len(wanted)) or (np.sort(numbers) != deck[wanted]).any():
        return False
    reading.read(takewhile(lambda row: row.number <= last.number, table.rows), check)
    has_gaps = deck[-1] - deck[0] >= len(deck)
    cards = np.searchsorted(deck, numbers) if has_gaps else numbers - deck[0]
    reading.cards.frombytes(cards.astype(np.int16).tobytes())
    reading.lines.extend(range(last.number + 1, last.number + 1 + len(rest)))
    return True


# Rows that agree with each other may still not be what they seem.


def _doubt_the_columns(orders: Orders, layout: Layout, table: Table, header: Row | None) -> None:
    """Refuse a run of columns that could hold a label, or two decks."""
    decks = orders.decks
    columns = layout.place.columns
    size = decks.shape[1]
    kinds = len(orders.faces)
    if not layout.is_a_run or len(columns) != size or (decks == decks[0]).all():
        return
    whole = Advice("If each row is one deck,", "columns", str(layout.place))
    as_stated = Advice("If each row is one deck,", "start")
    settles = whole if table.is_a_file else as_stated

    first_parts = np.sort(decks[:100, :kinds])
    if size >= 2 * kinds and first_parts.size > 20 and (first_parts == np.arange(kinds)).all():
        places = [Place(columns[i : i + kinds]) for i in range(0, size, kinds)]
        advice = one_of(places, header or table.head[-1])
        raise Refusal(f"each {table.unit} holds {len(places)} decks.", *advice, settles)

    for end, others in (0, columns[1:]), (-1, columns[:-1]):
        face = orders.faces[decks[0, end]]
        never_changes = (decks[:, end] == decks[0, end]).all()
        is_chance = size ** min(len(decks) - 1, 20) <= BY_CHANCE
        is_needed = size in (52, 54) or not is_complete(orders.deck - Counter([face]))
        is_a_card = isinstance(face, Card) or (is_complete(orders.deck) and is_needed)
        if never_changes and not (is_chance or is_a_card):
            flaw = _lost_and_doubled(orders.deck)
            fact = f"column {columns[end] + 1} always holds {face}"
            label = Advice("If it is a label,", "columns", str(Place(others)))
            if flaw:
                raise Refusal(f"every deck has {flaw}, and {fact}.", label)
            raise Refusal(f"{fact}.", label, replace(settles, when="If it is a card,"))


def _lost_and_doubled(deck: Counter[Face]) -> str:
    """The flaw of a deck that is a usual one, but with one card in place of another."""
    size = deck.total()
    usual: list[Iterable[Face]] = [range(size), range(1, size + 1), STANDARD]
    for cards in map(Counter, usual):
        lost = cards - deck
        if size > 4 and cards.total() == size and lost.total() == 1 and len(deck) == size - 1:
            return flaw_in(deck, cards)
    return ""


def _refuse_a_doubled_card(deck: Counter[Face]) -> None:
    if flaw := _lost_and_doubled(deck):
        where = Advice("If one of the columns is only a label,", "columns")
        raise Refusal(f"every deck has {flaw}.", where)


def _doubt_decks_in_order(orders: Orders, reading: Reading, is_stated: bool) -> None:
    """An unshuffled deck is a grave finding. So it must not be a header, or an example."""
    decks = orders.decks
    if factorial(len(orders.faces)) < BY_CHANCE * len(decks):
        return
    in_order = orders.lines[(decks == np.sort(decks[0])).all(axis=1)]
    header = reading.header
    unit = orders.unit
    if len(in_order) and header and list(map(face_of, header.cells)) == list(orders.faces):
        raise Refusal(
            f"{unit}s {header.number} and {in_order[0]} both count upward. If they are "
            "headers, delete all but the first.",
            Advice("If they are decks that were not shuffled,", "header", False),
        )
    if is_stated or len(decks) < 2:
        return
    rows = [row for row in reading.table.head if row.number in orders.lines[:2]]
    have_two_labels = len({kind_of_label(reading.place.label(row)) for row in rows}) > 1
    alternates = len(decks) > 4 and (decks[::2] == decks[0]).all() and (decks != decks[0]).any()
    unshuffled = np.flatnonzero(_are_unshuffled(decks[:100]))
    if list(unshuffled) == [0] or (alternates and have_two_labels):
        which = "every second deck is the same" if alternates else "the first deck is in order"
        raise Refusal(
            f"{which}, at {unit} {orders.lines[0]}. If that is an example, or the order before "
            "shuffling, delete it wherever it stands.",
            Advice("If it is the result of a shuffle,", "header", header is not None),
        )


def _are_unshuffled(decks: Decks) -> NDArray[np.bool_]:
    """Which decks go up or down by one at nearly every card, as a new pack does in each suit?"""
    steps = (abs(np.diff(decks)) == 1).mean(axis=1)
    return np.asarray(steps >= (0.8 if decks.shape[1] > 20 else 1))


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
        _doubt_the_deck(orders.deck, is_counted=cards == orders.deck.total())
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
    if (np.sort(numbers) != deck).any():
        return None
    faces = tuple(range(int(deck[0]), int(deck[-1]) + 1))
    decks = numbers.astype(np.int16) - np.int16(deck[0])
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
    given = Counter(
        card if face is None else face for card, face in zip(written, numbers, strict=True)
    )
    raise ValueError(f"The start has {flaw_in(given, deck)}; it must hold the recorded cards.")


def _doubt_the_deck(deck: Counter[Face], is_counted: bool) -> None:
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
            size = Advice("Or", "cards", str(deck.total()))
            raise Refusal(f"every deck has {deck.total()} cards, and no {lost}.", stated, size)


def _refuse_sorted_hands(orders: Orders) -> None:
    """Hands that were each sorted, and written side by side, would look like a very weak shuffle.

    They give rows that are in order but for breaks that come at the same positions.
    """
    decks = orders.decks[:60]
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
