"""Recorded deals: hands from a known deck, which may hold copies, with other cards unseen."""

import os
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, groupby, pairwise
from statistics import mode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import kind_of, whole_number, yes_or_no
from cardlab.cards import Card
from cardlab.records import rows
from cardlab.records.lines import (
    COMPASS,
    Line,
    Skipped,
    Source,
    as_token,
    natural_order,
    notes_on,
    opened,
)
from cardlab.records.rows import Face, Place, Sieve, Table, face_of, filled, is_card, tokens

MOST_CARDS = 1000
EXAMPLE = "as in 1-49, standard*6, 'standard BJ RJ' or 'land*24 spell*36'"
WITH_JOKERS = Counter[Face](map(Card, range(54)))
NOWHERE = Place(str.splitlines, ())  # for deals that need no finding: a line is all label
Dealt = tuple[Line, list[list[str]]]  # where a deal was found, and its hands or all its cards


@dataclass(frozen=True, eq=False)
class Deals:
    """`cards[i]` holds deal i's hands one after another, each card as its place in `deck`."""

    cards: NDArray[np.int16]
    sizes: tuple[int, ...]
    deck: Counter[Face]
    seats: tuple[str, ...]
    source: str
    skipped: tuple[Skipped, ...]
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    lines: Any = field(repr=False)
    unit: str
    file_name: str = ""
    sha256: str = ""
    how_read: tuple[str, ...] = ()
    replace: bool = False

    def __len__(self) -> int:
        return len(self.cards)

    def __getitem__(self, index: int) -> list[list[Face]]:
        faces = list(self.deck)
        hands = pairwise(accumulate(self.sizes, initial=0))
        return [[faces[card] for card in self.cards[index, a:b]] for a, b in hands]

    def __repr__(self) -> str:
        return "\n".join([f"{self.source}: {len(self):,} deals", *self.warnings, *self.notes])


@dataclass(frozen=True)
class Game:
    """What a deal must be, and where a line holds it. With no deck given, it is WITH_JOKERS."""

    sizes: tuple[int, ...]
    deck: Counter[Face]
    place: Place = NOWHERE
    seats: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(self.sizes)

    def is_card(self, token: str) -> bool:
        return face_of(token) in self.deck or is_card(token)

    def count(self, cells: Iterable[str]) -> int:
        """How many of these are cards of the deck."""
        return sum(face_of(cell) in self.deck for cell in cells)

    def cards_in(self, cell: str) -> int:
        """How many cards a cell holds, be they of the deck or not."""
        return 1 if self.is_card(cell) else sum(map(self.is_card, rows.spread(cell)))

    def flaw(self, *hands: Sequence[str]) -> str | None:
        """What stops these hands from being a deal. One alone may hold all the cards."""
        written, sizes = filled(chain(*hands)), tuple(len(filled(hand)) for hand in hands)
        for face, count in Counter(map(face_of, written)).items():
            if face is None or face not in self.deck:
                stranger = next(token for token in written if face_of(token) == face)
                advice = " (write big joker or small joker)" if "joker" in str(face) else ""
                return f"{stranger!r:.40}, which is not in the deck{advice}"
            if count > self.deck[face]:
                return f"{count} of {rows.name_for(face)}, but the deck has {self.deck[face]}"
        if sizes not in (self.sizes, (self.size,)):
            seen, wanted = (" + ".join(map(str, s)) for s in (sizes or [0], self.sizes))
            return f"{seen} cards, not {wanted}"
        return None


def read_deals(
    path: str | os.PathLike[str],
    hands: Any = None,
    deck: Any = None,
    columns: Any = None,
    skip_bad: bool = False,
) -> Deals:
    """Read deals: one to a row, or a hand to a line with empty lines between deals, or PBN.

    `hands` gives the sizes, as [17, 17, 17]. `deck` is a list of cards, or text such as "1-49" or
    "land*24 spell*36"; card names need none. The other options are those of `read_orders`.
    """
    with opened(path) as source:
        return deals_in(source, hands, deck, columns, skip_bad)


def deals_in(source: Source, hands: Any, deck: Any, columns: Any, skip_bad: bool) -> Deals:
    """The deals on the lines of a source."""
    sizes, skip_bad, sample = _sizes(hands), yes_or_no(skip_bad, "skip_bad"), source.sample
    game = Game(sizes, _usual_deck([*map(rows.spread, sample)]) if deck is None else _deck(deck))
    place, counts = _find_cards(sample, game, columns)
    sizes = sizes or _usual_block(source, place, game)
    if len(sizes) > 1 and sum(counts) in sizes:  # a line for each hand
        game = replace(game, sizes=sizes)
        return _gather(source, game, _blocks(source, place, game), skip_bad)
    game = Game(sizes or (counts if place.crowded else (sum(counts),)), game.deck, place)
    if place.crowded and len(counts) == len(game.sizes):  # a cell for each hand
        top = [filled(place.cells(text)) for text in sample[:5]]
        words = [row for row in top if not any(map(game.count, map(rows.spread, row)))]
        if len(counts) > 1:  # the nearest row of words that fits names the seats
            game.seats[:] = next((row for row in words[::-1] if len(row) == len(counts)), [])
        by_hand = ((line, [*map(rows.spread, place.cells(line[1]))]) for line in source.lines)
        return _gather(source, game, by_hand, skip_bad)
    in_a_row = ((line, [place.cards(line[1])]) for line in source.lines)
    return _gather(source, game, in_a_row, skip_bad)


def as_deals(deals: Any, deck: Any) -> Deals:
    """Any list of deals, checked. Where the deck is of named cards, numbers are those of `Card`."""
    if isinstance(deals, Deals) and deck is None:
        return deals
    source, known = Source("recorded deals", "deal"), WITH_JOKERS if deck is None else _deck(deck)
    named = all(isinstance(face, Card) for face in known)
    if (quick := _from_array(deals, known)) is not None:
        game, lines = Game((deals.shape[2],) * deals.shape[1], known), range(1, len(deals) + 1)
        return _finished(source, game, quick, lines, by_number=named)
    if not isinstance(deals, Deals):
        kind_of(deals, Iterable, "The deals", "a list of deals (for a file, use read_deals)")
    table = [_hands_of(getattr(deal, "hands", deal)) for deal in deals]
    if not table:
        raise ValueError("The list of deals is empty.")
    names = {str(int(card)): card.name for card in map(Card, range(54))}
    by_number = named and all(token in names for deal in table for token in chain(*deal))
    if by_number:
        table = [[[names[token] for token in hand] for hand in deal] for deal in table]
    elif deck is None:
        _usual_deck([[*chain(*deal)] for deal in table])
    game = Game(_sizes(mode(tuple(map(len, deal)) for deal in table)), known)
    return _gather(source, game, (((i, ""), d) for i, d in enumerate(table, 1)), False, by_number)


def _hands_of(deal: Any) -> list[list[str]]:
    hands = list(kind_of(deal, Iterable, "Each deal", "a list of hands, each a list of cards"))
    if any(isinstance(part, Mapping) for part in (deal, *hands)):  # its values would be lost
        raise ValueError("Each deal must be a list of hands, each a list of cards, not a dict.")
    if all(not isinstance(hand, (list, tuple, set, np.ndarray)) for hand in hands):
        written = [tokens(as_token(card)) for card in hands]
        return written if any(len(hand) > 1 for hand in written) else [[*chain(*written)]]
    return [[*map(as_token, kind_of(hand, Iterable, "Each hand"))] for hand in hands]


def _from_array(deals: Any, deck: Counter[Any]) -> NDArray[np.int16] | None:
    """The quick way, for a faultless array of numbers: [deal, hand, card]."""
    is_array = isinstance(deals, np.ndarray) and deals.dtype.kind in "iu" and deals.ndim == 3
    if not is_array or any(isinstance(face, str) or int(face) > 9999 for face in deck):
        return None
    kinds = len(deck) + 1  # the last kind is for numbers that are not in the deck
    places = np.full(10_001, kinds - 1, np.int16)
    places[[int(face) for face in deck]] = range(len(deck))
    cards = np.empty((len(deals), deals[:1].size), np.int16)
    for start in range(0, len(deals), 2048):
        part = deals[start : start + 2048].reshape(-1, cards.shape[1]).astype(np.intp, copy=False)
        places.take(part, mode="clip", out=(found := cards[start : start + 2048]))
        codes = found + kinds * np.arange(len(found))[:, None]
        counts = np.bincount(codes.ravel(), minlength=kinds * len(found)).reshape(-1, kinds)
        if part.min() < 0 or (counts.max(axis=0) > [*deck.values(), 0]).any():
            return None
    return cards if cards.size else None


def _gather(
    source: Source, game: Game, dealt: Iterable[Dealt], skip_bad: bool, by_number: bool = False
) -> Deals:
    """Keep the sound deals. Only where a deal is a line may one be a title or a header."""
    if game.size > game.deck.total():
        raise ValueError(f"the hands need {game.size} cards, but the deck has {game.deck.total()}.")
    sieve, cards, lines = Sieve(source, game), array("h"), array("i")
    places: dict[Any, int] = {face: i for i, face in enumerate(game.deck)}
    for line, hands in dealt:
        flaw, plain = game.flaw(*hands), sieve.begun and line[1].casefold() != sieve.header
        if flaw and game.place is NOWHERE:
            sieve.fault(line, flaw)
        elif game.place is NOWHERE or (plain and not flaw) or sieve.keeps(line, flaw):
            cards.extend(places[face_of(token)] for token in filled(chain(*hands)))
            lines.append(line[0])
    advice = "Check --hands and --deck; leave out a bonus ball by --columns."
    sieve.finish(len(lines), skip_bad, advice)
    return _finished(source, game, np.array(cards).reshape(len(lines), -1), lines, by_number)


def _finished(source: Source, game: Game, cards: Any, lines: Any, by_number: bool) -> Deals:
    deck, hands, seats = game.deck, len(game.sizes), game.seats
    if deck is WITH_JOKERS:
        deck = WITH_JOKERS.copy() if cards.max() >= 52 else _deck("standard")
        jokers = "with the jokers" if len(deck) == 54 else "since no joker came up"
        numbered = " If 0 is not the ace of diamonds, give the deck." if by_number else ""
        said = source.warnings if by_number and cards.min() > 0 else source.notes
        said.append(f"The deck is taken to be the {len(deck)} cards, {jokers}.{numbered}")
        absent = [card for i, card in enumerate(deck) if i not in cards[:1000]]
        if len(absent) > 3 and cards[:1000].size > 5 * len(deck):
            source.warnings.append(
                f"{len(absent)} cards never came up, such as {absent[0]}. If the game has a "
                'shorter deck, give it, as in --deck "9D-KD AD 9C-KC AC 9H-KH AH 9S-KS AS".'
            )
    sizes = " + ".join(map(str, game.sizes))
    held = f"{'hands' if hands > 1 else 'one hand'} of {sizes} cards"
    source.notes.append(f"Each deal is {held if game.size > 1 else 'one card'}.")
    if not seats and game.sizes == (13,) * 4:
        seats = [*COMPASS]
        source.notes.append("The hands are taken to be North, East, South and West, in that order.")
    seats = seats or ([f"seat {i + 1}" for i in range(hands)] if hands > 1 else ["the hand"])
    notes = (*source.notes, *notes_on(source.skipped, source.unit))
    told = tuple(source.skipped), tuple(source.warnings), notes
    deals = Deals(cards, game.sizes, deck, tuple(seats), source.name, *told, lines, source.unit)
    how_read = (f"{len(cards):,} deals were read.",)
    return replace(deals, file_name=source.file_name, sha256=source.sha256, how_read=how_read)


# The hands and the deck, as a caller gives them.


def _sizes(hands: Any) -> tuple[int, ...]:
    if isinstance(hands, (str, int)):
        hands = [int(size) if size.isdecimal() else size for size in tokens(str(hands))]
    sizes = kind_of(() if hands is None else hands, Iterable, "hands", "sizes, as in [13, 13]")
    return tuple(whole_number(size, "The size of a hand", 1, MOST_CARDS) for size in sizes)


def _deck(deck: Any) -> Counter[Face]:
    """How many copies there are of each card.

    >>> _deck("1-3*2, big joker")
    Counter({1: 2, 2: 2, 3: 2, big joker: 1})
    """
    if isinstance(deck, str):
        text = re.sub(r" *([*×]|(?<=\w )-|-(?= )) *", r"\1", deck).replace("×", "*")
        names = []
        for part in text.split(","):  # between commas, a name may have several words
            is_one = re.fullmatch(r"[^\d*]+\*\d+", part) and "standard" not in part
            names += [part.strip()] if is_one else tokens(part)
        items = [name.rpartition("*") if "*" in name else (name, "", "1") for name in names]
    elif isinstance(deck, Mapping):
        counts = {card: whole_number(n, "The number of copies", 0) for card, n in deck.items()}
        items = [(as_token(card), "", str(n)) for card, n in counts.items() if n]
    else:
        items = [(as_token(card), "", "1") for card in kind_of(deck, Iterable, "The deck")]
    copies = Counter[Any]()
    for name, _, times in items:
        ends: list[Any] = [face_of(end) for end in name.split("-")]
        faces: Any = [*WITH_JOKERS][:52] if name.lower() == "standard" else [face_of(name)]
        if len(ends) == 2 and {*map(type, ends)} in ({int}, {Card}):
            faces = [*map(type(ends[0]), range(int(ends[0]), int(ends[1]) + 1)[: MOST_CARDS + 1])]
        if not faces or None in faces or not times.isdecimal() or not int(times[:9]):
            raise ValueError(f"The deck must list its cards, {EXAMPLE}; {name!r:.40} is none.")
        copies.update(dict.fromkeys(faces, int(times[:9])))
    if not 2 <= copies.total() <= MOST_CARDS:
        raise ValueError(f"The deck must list from 2 to {MOST_CARDS:,} cards, {EXAMPLE}.")
    order = sorted(copies, key=lambda f: natural_order(f if isinstance(f, str) else str(int(f))))
    return Counter({face: copies[face] for face in order})


def _usual_deck(table: Sequence[Sequence[str]]) -> Counter[Face]:
    """Card names mean the usual deck. Any other must be given, for a card may never have come."""
    faces = [[face for face in map(face_of, row) if face is not None] for row in table]
    body = faces[1:] or faces  # the first line may be a header
    kinds = Counter(type(face) for row in body for face in row)
    if 3 * kinds[Card] >= max(kinds[int], kinds[str]):
        return WITH_JOKERS
    kind = int if 2 * kinds[int] >= kinds[str] else str
    seen: list[Any] = sorted({face for face in chain(*body) if isinstance(face, kind)})
    seen = [face for face in seen if kind is str or face <= MOST_CARDS] or [1, 49]
    if kind is str and len(seen) > 30:
        raise ValueError(
            "the cards are not known. Write each with its suit (Ah Kd), or give --deck."
        )
    guess = f"{seen[0]}-{seen[-1]}" if kind is int else " ".join(f"{word}*N" for word in seen[:8])
    raise ValueError(
        f'the deck is not known. Give it where the cards are read, as in --deck "{guess}" or '
        f'read_deals(..., deck="{guess}"), with any card that never came up, and with *N after a '
        "card or a range that has N copies."
    )


# Where the cards are.


def _find_cards(sample: Sequence[str], game: Game, columns: Any) -> tuple[Place, tuple[int, ...]]:
    """Where a line holds a deal, or one of its hands, and how many cards each cell there holds."""
    found = []
    places = _places(sample, game) if columns is None else [rows.chosen_place(columns, sample)]
    for place in places:
        held = [tuple(map(game.cards_in, place.cells(text))) for text in sample]
        if counts := mode([row for row in reversed(held) if any(row)] or [()]):  # not a header's
            found.append((replace(place, crowded=max(counts) > 1), counts))
    if not found:
        words = [t for t in tokens(" ".join(sample[-1:])) if not game.is_card(t)][:4]
        strangers = f" These are none: {words}." if words else ""
        raise ValueError(f"no deal was found: no column holds only cards of the deck.{strangers}")
    if not game.sizes:  # take the most cards, but trust a cell that marks them off
        return max(found, key=lambda pair: sum(pair[1]) * (1.5 if pair[0].crowded else 1))
    for place, counts in found:
        if columns or sum(counts) in (game.size, *game.sizes):
            return place, counts
    raise ValueError(
        f"the rows seem to hold {sum(found[0][1])} cards, but the hands need {game.size}. Check "
        "--hands and --deck, or say by --columns where the cards are (in Python, hands=)."
    )


def _places(sample: Sequence[str], game: Game) -> Iterator[Place]:
    """Cells that hold several cards; numbered columns; or else all the columns of cards."""
    for cut in rows.cut_for(sample), rows.by_lists, rows.loosely:
        table = Table(sample, cut, lambda token: face_of(token) in game.deck)
        every = [i for i, cards in enumerate(table.held) if cards]
        if every and _counts_rows([row[every[0]] for row in table.rows if len(row) > every[0]]):
            del every[0]
        crowded = Place(cut, table.crowded(), width=table.width)
        places = [crowded, *table.headed(), replace(crowded, columns=every)]
        places = [place for place in places if place.columns]
        yield from places if game.sizes else places[:1]


def _counts_rows(column: Sequence[str]) -> bool:
    numbers = [face for face in map(face_of, column) if isinstance(face, int)]
    return len(numbers) > 2 and {b - a for a, b in pairwise(numbers)} in ({1}, {-1})


def _usual_block(source: Source, place: Place, game: Game) -> tuple[int, ...]:
    """The sizes of the hands, if lines of cards come in blocks that are mostly alike."""
    held = [game.count(place.cards(text)) for text in source.start]
    blocks = Counter(tuple(block) for has_cards, block in groupby(held, bool) if has_cards)
    sizes, count = max(blocks.items(), key=lambda pair: pair[1], default=((), 0))
    return sizes if len(sizes) > 1 and count > max(1, blocks.total() / 2) else ()


def _blocks(source: Source, place: Place, game: Game) -> Iterator[Dealt]:
    """The hands on neighbouring lines, a deal at a time."""
    seats: list[str] | None = None
    if len(set(game.sizes)) > 1 and not place.crowded:  # the longest hand has more columns
        place = Place(place.cut, range(place.columns[0], MOST_CARDS))
    for has_text, block in groupby(source.lines, lambda line: bool(re.search(r"\w", line[1]))):
        if not has_text:
            continue
        hands = []
        for number, text in block:
            hand = filled(place.cards(text))
            if 2 * game.count(hand) > min(game.sizes) or not rows.WORD.search(text):
                hands.append((number, place.label(text) or text.rpartition(":")[0].strip(), hand))
            else:
                source.skipped.append(Skipped(number, text, "a title"))
        step = len(game.sizes) if len(hands) % len(game.sizes) == 0 else len(hands)
        for i in range(0, len(hands), step):
            deal = hands[i : i + step]
            by_seat = {label: hand for _, label, hand in deal if label}
            seats = list(by_seat) if seats is None else seats
            if len(deal) == len(seats) and by_seat.keys() == set(seats):
                game.seats[:] = seats  # each line names its seat, and they may come in any order
                yield (deal[0][0], ""), [by_seat[seat] for seat in seats]
            else:
                if len(deal) == len(game.sizes):  # a whole deal without them: they are no seats
                    seats = []
                game.seats[:] = seats
                yield (deal[0][0], ""), [hand for _, _, hand in deal]
