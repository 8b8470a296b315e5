"""Recorded deals: hands from a known deck, which may hold copies, with other cards unseen.

Deals do not confirm a guess about where the cards are, so there must be only one place for them.
"""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, pairwise
from math import comb
from statistics import mode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import kind_of, whole_number, yes_or_no
from cardlab.cards import Card
from cardlab.messages import counted
from cardlab.records import places
from cardlab.records.decks import (
    LARGEST_DECK,
    STANDARD,
    WITH_JOKERS,
    deck_text,
    name_for,
    read_deck,
)
from cardlab.records.faces import (
    Face,
    ListCell,
    as_cell,
    bare,
    face_of,
    is_name,
    items_in,
    items_of,
)
from cardlab.records.formats import FilePath, name_of, open_record
from cardlab.records.pbn import COMPASS
from cardlab.records.places import WHERE, Place, most
from cardlab.records.refusal import BY_CHANCE, Advice, Refusal, about, quoted
from cardlab.records.rows import TOTAL, BadRow, Numbering, Reading, Record, nothing_found
from cardlab.records.table import HEAD, Row, Table

Cards = NDArray[np.int16]
CARD_NAMES = {str(card.number): card.name for card in WITH_JOKERS}
HIGHEST_NUMBER = 9999  # of a card in an array that is checked all at once
ROULETTE = 38  # numbers; with more, a game is a lottery, whose balls are not put back
DEALS_AT_ONCE = 2048
MOST_SEATS = 12
MOST_COMPARED = 5000  # rows, in the search for hands that come from one deal
IF_PUT_BACK = Advice("If each card is put back before the next, as with dice,", "replace", True)


@dataclass(frozen=True, eq=False, repr=False)
class Deals(Record):
    """`cards[i]` holds deal i's hands one after another, each card as its position in `deck`."""

    cards: Cards
    sizes: tuple[int, ...]
    deck: Counter[Face]
    seats: tuple[str, ...]
    replace: bool = False  # each card was a draw of its own, and is here a deal of one card

    def __len__(self) -> int:
        return len(self.cards)

    def __getitem__(self, index: int) -> list[list[Face]]:
        faces = list(self.deck)
        hands = pairwise(accumulate(self.sizes, initial=0))
        return [[faces[card] for card in self.cards[index, start:stop]] for start, stop in hands]

    def __repr__(self) -> str:
        count = counted(len(self), "draw" if self.replace else "deal")
        return "\n".join([f"{self.source}: {count}", *self.notes])


class Game(Numbering):
    """What a deal must be. Without `sizes`, a row of dice may have any length."""

    def __init__(self, deck: Any, sizes: Sequence[int] = (), replace: bool = False) -> None:
        self.is_assumed = deck is None  # jokers are then allowed, until none has come
        self.deck = Counter[Face](WITH_JOKERS) if deck is None else read_deck(deck)
        self.copies = list(self.deck.values())
        self.kinds = set(map(type, self.deck)) - {str}
        self.sizes = sizes
        self.replace = replace
        self.has_a_bonus = False  # a row ended in a card that it held too often
        super().__init__(self.deck, face_of)

    def is_like_a_card(self, text: str) -> bool:
        """What counts as a card in finding the columns: a number out of range is only a fault."""
        return self.has(text) or type(face_of(text)) in self.kinds

    def shape_of(self, cells: list[str]) -> tuple[int, ...]:
        """How many cards each cell holds; or no sizes, if any cell holds something else."""
        sizes = tuple(places.holds(cell, self.has) for cell in cells)
        return sizes if all(sizes) else ()

    def check(self, cells: list[str]) -> list[int]:
        """The cards of one deal, from a cell for each card or for each hand."""
        cards = self.cards_in(cells)
        if not cards:
            raise BadRow("no cards")
        if 1 < len(cells) == len(self.sizes) < sum(self.sizes) and len(cards) > len(cells):
            sizes = [len(self.cards_in([cell])) for cell in cells]
            if sizes != list(self.sizes):
                raise BadRow(f"{_as_sum(sizes)} cards, not {_as_sum(self.sizes)}")
        if self.sizes and len(cards) != sum(self.sizes):
            raise BadRow(f"{counted(len(cards), 'card')}, not {_as_sum(self.sizes)}")
        if not self.replace and len(set(cards)) < len(cards):
            for card, count in Counter(cards).items():
                if count > self.copies[card]:
                    self.has_a_bonus |= card == cards[-1]
                    name = name_for(list(self.deck)[card])
                    raise BadRow(f"{count} of {name}, but the deck has {self.copies[card]}")
        return cards


def _as_sum(sizes: Iterable[int]) -> str:
    return " + ".join(map(str, sizes))


def read_deals(
    path: FilePath,
    hands: Any = None,
    deck: Any = None,
    columns: Any = None,
    skip_bad: bool = False,
    replace: bool = False,
    header: bool | None = None,
    sheet: str | None = None,
) -> Deals:
    """Read deals: one to a row, or a hand to a line with empty lines between deals, or PBN.

    `hands` gives the sizes, as [17, 17, 17]. `deck` is a list of cards, or text such as "1-49" or
    "land*24 spell*36"; card names need none. With `replace`, each card is a draw of its own, as
    with dice, digits or roulette. The other options are those of `read_orders`.
    """
    with about(name_of(path)):
        return deals_in(open_record(path, sheet), hands, deck, columns, skip_bad, replace, header)


def deals_in(
    table: Table, hands: Any, deck: Any, columns: Any, skip_bad: Any, replace: Any, has_header: Any
) -> Deals:
    """The deals in a table."""
    game = Game(deck, _sizes_of(hands), yes_or_no(replace, "replace"))
    if game.is_assumed and table.head:
        _refuse_unless_named(items_of(cell for row in table.head for cell in row.cells))
    table.header = places.find_header(table, game.is_like_a_card, has_header)
    columns = table.hand_columns if columns is None else columns
    place = _only_place(table, game) if columns is None else places.given_place(columns, table)
    seats = place.cells(table.header) if table.header else []

    shapes = [shape for row in table.body if (shape := game.shape_of(place.cells(row)))]
    in_a_row = mode(list(map(sum, shapes)) or [len(place.columns)])
    if not game.sizes and not game.replace:
        shape = mode(shapes or [()])
        has_a_cell_for_each_hand = len(shape) > 1 and min(shape) > 1
        game.sizes = shape if has_a_cell_for_each_hand else _sizes_in_blocks(table, place, game)
        game.sizes = game.sizes or [in_a_row]
    if len(game.sizes) > 1 and in_a_row in game.sizes:
        table, seats = _joined_into_deals(Reading(table, place, game), len(game.sizes))
        place = Place(tuple(range(len(game.sizes))))
    elif shapes and game.sizes and sum(game.sizes) != in_a_row:
        raise Refusal(
            f"most {table.unit}s hold {counted(in_a_row, 'card')} in "
            f"{place.described(table.example)}, but the hands need {sum(game.sizes)}.",
            Advice("To read other columns, or only some items as in 2:1-5,", "columns"),
        )
    deals = _read(table, place, game, yes_or_no(skip_bad, "skip_bad"), seats)
    _refuse_hands_of_one_deal(deals, {row.number: row.cells[0] for row in table.head})
    return deals


def _sizes_of(hands: Any) -> list[int]:
    """The sizes of the hands, from [13, 13], "13,13" or 13."""
    if isinstance(hands, str | int):
        words = str(hands).replace(",", " ").split()
        hands = [int(word) if word.isdecimal() else word for word in words]
    sizes = kind_of(() if hands is None else hands, Iterable, "hands", "sizes, as in [13, 13]")
    return [whole_number(size, "The size of a hand", 1, LARGEST_DECK) for size in sizes]


def _read(
    table: Table, place: Place, game: Game, skip_bad: bool, seats: Sequence[str] = ()
) -> Deals:
    total = game.deck.total()
    if sum(game.sizes) > total and not game.replace:
        fact = f"the hands need {sum(game.sizes)} cards, but the deck has {total}."
        raise Refusal(fact, IF_PUT_BACK)
    size = 1 if game.replace else sum(game.sizes)
    reading = Reading(table, place, game)
    reading.read(table.rows, game.check, size)
    spellings = game.spellings
    if "00" in spellings and spellings.get("0") == spellings["00"] and "01" not in spellings:
        fact = "the rows have both 0 and 00, but the deck has only one of them."
        raise Refusal(fact, Advice("For American roulette,", "deck", "0-36 00"))

    # A bonus ball or a die shows as rows with a number twice. Without them the rest look biased.
    is_systematic = game.has_a_bonus and not game.is_assumed
    advice = [Advice("For another deck,", "deck"), WHERE]
    if is_systematic:
        advice = [_without_bonus(place, size - 1)]
        if len(game.deck) <= ROULETTE:
            advice.append(IF_PUT_BACK)
    cards = "the usual 52 cards" if game.is_assumed else f"{deck_text(game.deck):.300}"
    deck = f"The deck is taken to be {cards}."
    record = reading.conclude(skip_bad, deck, *advice, slips=not is_systematic)
    dealt = np.frombuffer(reading.cards, np.int16).reshape(-1, size)
    if len(game.sizes) == 1 and not game.replace:
        _refuse_a_bonus_ball(dealt, place, game.deck)
    return _deals(dealt, game, record, seats)


def _deals(cards: Cards, game: Game, record: Record, seats: Sequence[str] = ()) -> Deals:
    deck = game.deck
    sizes = (1,) if game.replace else tuple(game.sizes)
    notes = []
    how_read = record.how_read
    is_a_lottery = len(sizes) == 1 and all(isinstance(f, int) and deck[f] == 1 for f in deck)
    if game.is_assumed:
        deck = Counter(WITH_JOKERS if cards.max() >= len(STANDARD) else STANDARD)
        _refuse_cards_that_never_came(cards, len(deck))
        why = "with the jokers" if len(deck) == len(WITH_JOKERS) else "since no joker came up"
        notes.append(f"The deck is taken to be the {len(deck)} cards, {why}.")
    else:
        cards_are = "The balls are" if is_a_lottery else f"The deck is these {deck.total()} cards:"
        how_read += (f"{cards_are} {deck_text(deck):.300}.",)

    if game.replace:
        notes.append("Each result is a draw of its own, and any of them can come again at once.")
    elif is_a_lottery:
        notes.append(f"Each draw is {counted(sizes[0], 'ball')}.")
    elif len(sizes) == 1:
        notes.append(f"Each deal is one hand of {counted(sizes[0], 'card')}.")
    else:
        notes.append(f"Each deal is hands of {_as_sum(sizes)} cards.")

    if len(sizes) == 1:
        seats = ["the draw" if game.replace else "the hand"]
    elif not len(set(seats)) == len(seats) == len(sizes):
        seats = [f"seat {number}" for number in range(1, len(sizes) + 1)]
        if sizes == (13,) * 4:
            seats = COMPASS
            notes.append("The hands are taken to be North, East, South and West, in that order.")
    record = dataclasses.replace(record, notes=(*notes, *record.notes), how_read=how_read)
    return Deals(cards, sizes, deck, tuple(seats), game.replace, **vars(record))


# Where the hands are.


def _only_place(table: Table, game: Game) -> Place:
    """The one place that could hold the cards."""
    _refuse_a_tally(table, game)
    sample = places.sample_of(table.body, game.is_like_a_card)
    columns = places.card_columns(sample, game.is_like_a_card)
    numbered = [p for p in places.numbered_places(table.header) if columns.keys() & set(p.columns)]
    is_aligned = most(len(row.cells) == len(table.example.cells) for row in sample)
    if table.separator == " " and not is_aligned:
        numbered = []  # a label of two words has moved the cards from under their headings
    if len(numbered) == 1:
        return numbered[0]
    if Card in game.kinds and sum(columns.values()) == sum(game.sizes) > 0:
        return Place(tuple(columns))  # no label is written as a card's name

    found = numbered or _places_of_hands(columns, sample)
    if not found:
        deck = f"{deck_text(game.deck.keys()):.100}"
        raise nothing_found(table, f"No column holds cards of the deck: {deck}.", WHERE)
    if len(found) > 1:
        advice = places.one_of(found, table.example)
        raise Refusal("more than one place could hold the cards.", *advice)
    _refuse_mixed_columns(found[0], table.header, sample)
    _refuse_a_card_in_the_label(found[0], sample, game)
    return found[0]


def _places_of_hands(columns: dict[int, int], sample: list[Row]) -> list[Place]:
    """Cells of several cards are hands of one deal. A lone number, such as a prize, is no rival."""
    counters = places.counters(columns, sample) if len(sample) >= 5 else []
    hands = tuple(column for column, cards in columns.items() if cards > 1)
    runs = places.places_in(columns, without=[*counters, *hands])
    wide = [run for run in runs if len(run.columns) > 1]
    return [Place(hands), *wide] if hands else wide or runs


def _refuse_mixed_columns(place: Place, header: Row | None, rows: list[Row]) -> None:
    """Numbers side by side need not be of one kind: one may be a table's, or a bonus ball."""
    numbers = {c: places.numbers_in(row.at(c) for row in rows) for c in place.columns}
    if len(numbers) < 2 or not all(numbers.values()):
        return
    if header and len({bare(heading) for heading in place.cells(header)}) > 1:
        columns = ", ".join(Place((column,)).described(header) for column in place.columns)
        raise Refusal(f"the numbers are under different headings: {columns}.", WHERE)
    for column in place.columns:
        if len(numbers[column]) >= 20 and _have_a_pattern(numbers[column]):
            raise Refusal(f"column {column + 1} follows a pattern, as a label would.", WHERE)


def _refuse_a_card_in_the_label(place: Place, rows: list[Row], game: Game) -> None:
    """In "Won 12, 14, 24" the 12 is a card, and in "Game 12, 14, 24" it is not."""
    ends = places.label_ends(place, rows)
    numbers = places.numbers_in(ends)
    if all(map(game.has, ends)) and not (numbers and _have_a_pattern(numbers)):
        column = place.columns[0]
        label = rows[0].at(column - 1)
        raise Refusal(
            f"each label ends in a card, as {quoted(label)} does.",
            Advice("If it was dealt,", "columns", f"{column}:{len(items_in(label))},{place}"),
            Advice("If it is only part of the label,", "columns", str(place)),
        )


def _have_a_pattern(numbers: list[int]) -> bool:
    """Do they never fall, or never rise, or go round, as the number of a table might?"""
    goes_round = any(numbers[k:] == numbers[:-k] for k in range(1, 1 + len(numbers) // 3))
    return goes_round or sorted(numbers) in (numbers, numbers[::-1])


def _refuse_a_tally(table: Table, game: Game) -> None:
    """Refuse a table that lists each card once, with how often it came beside it or below it."""
    header = table.header
    pairs = [r.cells for r in table.body if len(r.cells) in (2, 3) and not TOTAL.match(r.text)]
    pairs = [pair for pair in pairs if isinstance(face_of(pair[1]), int)]
    cards = [game.spellings[pair[0]] for pair in pairs if game.has(pair[0])]
    # Six throws of two dice may start with six different numbers, but seldom in order.
    is_no_chance = header or cards == sorted(cards) or not all(game.has(p[1]) for p in pairs)
    is_beside = is_no_chance and len(set(cards)) == len(pairs) > len(game.deck) / 2
    is_below = header and sum(map(game.has, set(header.cells))) == len(game.deck)
    if is_beside or is_below:
        raise Refusal(
            "these look like counts of how often each card came, and an audit needs each draw in "
            "its turn. Test the counts with scipy.stats.chisquare.",
            Advice("If they are the draws after all,", "columns"),
        )


# A line for each hand.


def _sizes_in_blocks(table: Table, place: Place, game: Game) -> list[int]:
    """The sizes of the hands, if most lines stand in blocks that could be deals; or else none."""
    blocks = list(_blocks((r for r in table.head if game.shape_of(place.cells(r))), MOST_SEATS + 1))
    deals = [[game.cards_in(place.cells(row)) for row in block] for block in blocks]
    usual = mode([tuple(sorted(map(len, deal))) for deal in deals] or [()])
    copies = Counter(dict(enumerate(game.copies)))
    alike = [deal for deal in deals if tuple(sorted(map(len, deal))) == usual]
    sound = [deal for deal in alike if Counter(chain(*deal)) <= copies]
    if len(sound) < max(2, 0.6 * len(blocks)) or not 1 < len(usual) <= MOST_SEATS:
        return []
    sizes = [len(hand) for hand in sound[0]]
    if max(game.copies) > 1 and len(set(sizes)) == 1 and not _seats(blocks[0], place):
        raise Refusal(
            f"the {table.unit}s stand in blocks of {len(sizes)}.",
            Advice("If each block is one deal,", "hands", sizes),
            Advice(f"If each {table.unit} comes from a new shuffle,", "hands", sizes[:1]),
        )
    return sizes


def _blocks(rows: Iterable[Row], longest: int) -> Iterator[list[Row]]:
    """Rows that follow each other with no line between, at most so many at a time."""
    block: list[Row] = []
    for row in rows:
        if block and (row.number > block[-1].number + 1 or len(block) == longest):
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


def _joined_into_deals(lines: Reading, hands: int) -> tuple[Table, list[str]]:
    """A table in which each deal is a row with a cell for each hand, and the seats' names."""
    blocks = list(_blocks(lines.without_notes(), hands))
    named = [_seats(block, lines.place) for block in blocks]
    usual = mode(map(frozenset, named))
    seats = next(names for names in named if frozenset(names) == usual)
    rows = []
    for block, names in zip(blocks, named, strict=True):
        is_seated = seats and sorted(names) == sorted(seats)
        in_turn = [block[names.index(seat)] for seat in seats] if is_seated else block
        rows.append(Row.of(block[0].number, [ListCell(lines.cells(row)) for row in in_turn]))
    return lines.table.rearranged(rows), seats


# What was only assumed must be borne out by the cards.


def _refuse_unless_named(words: Sequence[str]) -> None:
    """Among mahjong's tiles, 1s looks like an ace of spades, but most do not."""
    names = sum(map(is_name, words))
    tiles = sum(len(word) == 2 and isinstance(face_of(word), str) for word in words)
    if names <= tiles or 10 * names < len(words):
        raise Refusal(
            "the deck is not known, since the cards have no names such as Ah.",
            Advice("For the numbers 1 to 49,", "deck", "1-49"),
            Advice("For cards with copies, as in this example,", "deck", "land*24 spell*36"),
        )


def _refuse_cards_that_never_came(cards: Cards, size: int) -> None:
    """They show a shorter deck, such as euchre's, or a bias. Only the caller knows which."""
    came = np.bincount(cards[:100_000].ravel(), minlength=size) > 0
    grid = came[:52].reshape(4, 13)
    ranks = grid.sum(axis=0) > 0
    suits = grid.sum(axis=1) > 0
    lowest = int(np.argmax(np.roll(ranks, -1)))  # how many ranks are absent from the 2 upward

    def chance(seen: NDArray[np.bool_]) -> float:
        """At most this often would so many cards, ranks or suits stay away from fair deals."""
        return comb(len(seen), int(seen.sum())) * float(seen.mean()) ** cards.size

    if min(*map(chance, [came, ranks, suits]), (1 - lowest / 13) ** cards.size) > BY_CHANCE:
        return
    absent = [WITH_JOKERS[card] for card in np.flatnonzero(~came)]
    shorter = np.append(np.outer(suits, ranks), came[52:])
    if shorter.all():
        shorter = came
    short_deck = deck_text(WITH_JOKERS[card] for card in np.flatnonzero(shorter))
    raise Refusal(
        f"{counted(len(absent), 'card')} of the usual {size} never came, such as {absent[-1]}.",
        Advice(f"If the game has only {shorter.sum()} cards,", "deck", short_deck),
        Advice(f"If it has all {size},", "deck", "standard BJ RJ" if size > 52 else "standard"),
    )


def _refuse_a_bonus_ball(cards: Cards, place: Place, deck: Counter[Face]) -> None:
    """Lotteries list their balls in order, and then any others, which may have their own drum."""
    in_order = (np.diff(cards[:HEAD]) > 0).all(axis=0)
    balls = 1 + int(np.argmin(np.append(in_order, False)))
    is_chosen = place.items or (place.is_given and len(place.columns) > 1)
    are_numbers = all(isinstance(face, int) for face in deck)
    if are_numbers and not is_chosen and 2 < balls < cards.shape[1] and len(cards) > 5:
        raise Refusal(
            f"the first {balls} numbers of each row are in order, and the rest are not.",
            _without_bonus(place, balls),
        )


def _without_bonus(place: Place, balls: int) -> Advice:
    is_one_cell = len(place.columns) == 1
    columns = f"{place}:1-{balls}" if is_one_cell else str(Place(place.columns[:balls]))
    return Advice("To leave out a bonus ball,", "columns", columns)


def _refuse_hands_of_one_deal(deals: Deals, labels: Mapping[int, str]) -> None:
    """Refuse rows that come in groups, if rows share cards across groups but never within one."""
    cards = deals.cards[:MOST_COMPARED]
    if deals.replace or len(cards) < 10 or 2 * cards.shape[1] > deals.deck.total():
        return
    counts = np.zeros((len(cards), len(deals.deck)), np.int16)
    np.add.at(counts, (np.arange(len(cards))[:, None], cards), 1)
    clash = (counts[1:] + counts[:-1] - list(deals.deck.values())).max(axis=1) > 0

    lines = deals.lines[: len(cards)]
    firsts = [labels[line] for line in lines if line in labels]
    groupings = [np.arange(1, len(cards)) % k != 0 for k in range(MOST_SEATS, 1, -1)]
    groupings += [np.diff(lines) == 1, np.array([a == b for a, b in pairwise(firsts)], bool)]
    for together in groupings:
        clashes = clash[: len(together)]
        if together.all() or clashes[together].any():
            continue
        if (1 - together.mean()) ** clashes.sum() < BY_CHANCE / len(groupings):
            rows = 1 + mode(len(list(run)) for joined, run in groupby(together) if joined)
            fact = (
                f"the {deals.unit}s come in groups of {rows} that never share a card, so they "
                "come from one shuffle."
            )
            if rows * cards.shape[1] == deals.deck.total():
                fact += " If each group is one shuffled deck, write it on one line."
            hands = list(deals.sizes) * rows
            raise Refusal(fact, Advice("If they are the hands of one deal,", "hands", hands))


# Deals that are already in a program.


def as_deals(deals: Any, deck: Any = None) -> Deals:
    """Any list of deals, checked. Where the deck is of named cards, numbers are those of `Card`."""
    if isinstance(deals, Deals) and deck is None:
        return deals
    with about("recorded deals", ["deck"]):
        game = Game(deck)
        if (cards := _sound_array(deals, game.deck)) is not None:
            game.sizes = [deals.shape[2]] * deals.shape[1]
            lines = range(1, len(cards) + 1)
            return _deals(cards, game, Record(source="recorded deals", lines=lines, unit="deal"))
        return _read_lists(deals, game)


def _sound_array(deals: Any, deck: Counter[Face]) -> Cards | None:
    """The quick way, for an array [deal, hand, card] of numbers in which every deal is sound."""
    if not (isinstance(deals, np.ndarray) and deals.dtype.kind in "iu" and deals.ndim == 3):
        return None
    if not deals.size or any(isinstance(face, str) or int(face) > HIGHEST_NUMBER for face in deck):
        return None
    kinds = len(deck) + 1  # the last kind is for numbers that are not in the deck
    positions = np.full(HIGHEST_NUMBER + 2, kinds - 1, np.int16)
    positions[[int(face) for face in deck]] = range(len(deck))
    parts = []
    for start in range(0, len(deals), DEALS_AT_ONCE):
        numbers = deals[start : start + DEALS_AT_ONCE].reshape(-1, deals[0].size)
        cards = positions.take(numbers.astype(np.intp, copy=False), mode="clip")
        codes = cards + kinds * np.arange(len(cards))[:, None]
        counts = np.bincount(codes.ravel(), minlength=kinds * len(cards)).reshape(-1, kinds)
        if numbers.min() < 0 or (counts.max(axis=0) > [*deck.values(), 0]).any():
            return None
        parts.append(cards)
    return np.concatenate(parts)


def _read_lists(deals: Any, game: Game) -> Deals:
    if not isinstance(deals, Deals):
        kind_of(deals, Iterable, "the deals", "a list of deals (for a file, use read_deals)")
    written = [_hands_of(getattr(deal, "hands", deal)) for deal in deals]
    if not written:
        raise ValueError("the list is empty.")
    words = [card for deal in written for card in chain(*deal)]
    if all(isinstance(face, Card) for face in game.deck) and CARD_NAMES.keys() >= set(words):
        written = [[[CARD_NAMES[card] for card in hand] for hand in deal] for deal in written]
    elif game.is_assumed:
        _refuse_unless_named(words)
    game.sizes = _sizes_of(mode(tuple(map(len, deal)) for deal in written))
    rows = (
        Row.of(n, [*map(ListCell, deal)] or [ListCell([])]) for n, deal in enumerate(written, 1)
    )
    table = Table(rows, "a table", "deal", is_strict=True, name="recorded deals")
    place = Place(tuple(range(max(map(len, written)))))
    return _read(table, place, game, skip_bad=False)


def _hands_of(deal: Any) -> list[list[str]]:
    """A deal is a list of hands. A hand is a list of cards, or text; a lone hand needs no list."""
    hands = list(kind_of(deal, Iterable, "each deal", "a list of hands, each a list of cards"))
    if any(isinstance(part, Mapping) for part in (deal, *hands)):  # its values would be lost
        raise ValueError("each deal must be a list of hands, each a list of cards, not a dict.")
    if any(isinstance(hand, list | tuple | set | np.ndarray) for hand in hands):
        return [[as_cell(card) for card in kind_of(hand, Iterable, "each hand")] for hand in hands]
    written = [items_in(as_cell(hand)) for hand in hands]
    return written if any(len(hand) > 1 for hand in written) else [list(chain(*written))]
