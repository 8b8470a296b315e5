"""Recorded deals: hands from a known deck, which may hold copies, with other cards unseen."""

import os
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, groupby, pairwise
from statistics import mode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import kind_of, whole_number, yes_or_no
from cardlab.cards import Card
from cardlab.records import rows
from cardlab.records.lines import Line, Skipped, Source, as_token, natural_order, opened
from cardlab.records.rows import Face, Reading, Sieve, face_of, filled, is_card, tokens

MOST_CARDS = 1000
COMPASS = ("North", "East", "South", "West")
WITH_JOKERS = Counter[Face](map(Card, range(54)))
NOWHERE = Reading(str.splitlines, ())  # for deals that need no finding: a line is all label
PBN = re.compile(r'(?m)\{[^}]*\}|^%.*|;.*|\[(\w+) +"((?:[^"\\\n]|\\.)*)"\s*\]|^([ \t]*\n)')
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
    reading: Reading = NOWHERE
    seats: Sequence[str] = ()

    @property
    def size(self) -> int:
        return sum(self.sizes)

    def is_card(self, token: str) -> bool:
        return face_of(token) in self.deck or is_card(token)

    def flaw(self, *hands: Sequence[str]) -> str | None:
        """What stops these hands from being a deal. One alone may hold all the cards."""
        written, sizes = filled(chain(*hands)), tuple(len(filled(hand)) for hand in hands)
        for face, count in Counter(map(face_of, written)).items():
            if face is None or face not in self.deck:
                stranger = next(token for token in written if face_of(token) == face)
                return f"{stranger!r:.40}, which is not in the deck"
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
    sizes, skip_bad, sample = _sizes(hands), yes_or_no(skip_bad, "skip_bad"), rows.sample_of(source)
    if source.is_pbn:
        games = list(_boards(source))
        seen = mode([tuple(deal) for _, deal in games] or [COMPASS])
        dealt = [(line, [deal.get(seat, []) for seat in seen]) for line, deal in games]
        game = Game((13,) * len(seen), _deck("standard" if deck is None else deck), seats=seen)
        return _gather(source, game, dealt, skip_bad)
    known = _deck(deck) if deck is not None else _usual_deck([*map(tokens, sample)])
    reading, counts = _find_cards(sample, sizes, Game((), known), columns)
    if in_blocks := _sizes_in_blocks(source, sizes, reading, counts, Game((), known)):
        game = Game(in_blocks, known)
        return _gather(source, game, _blocks(source, reading, game), skip_bad)
    game = Game(sizes or (counts if reading.spread else (sum(counts),)), known, reading)
    if reading.spread and len(counts) == len(game.sizes):  # a cell for each hand
        top = [filled(reading.cells(text)) for text in sample[:5]]
        named = [row for row in top if row and not any(map(game.is_card, tokens(" ".join(row))))]
        game = replace(game, seats=named[-1] if named and len(named[-1]) == len(counts) > 1 else ())
        by_hand = ((line, [*map(rows.spread, reading.cells(line[1]))]) for line in source.lines)
        return _gather(source, game, by_hand, skip_bad, sample)
    in_a_row = ((line, [reading.cards(line[1])]) for line in source.lines)
    return _gather(source, game, in_a_row, skip_bad, sample)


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
    return _gather(
        source, game, (((i, ""), d) for i, d in enumerate(table, 1)), False, (), by_number
    )


def _hands_of(deal: Any) -> list[list[str]]:
    hands = list(kind_of(deal, Iterable, "Each deal", "a list of hands, each a list of cards"))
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
    source: Source,
    game: Game,
    dealt: Iterable[Dealt],
    skip_bad: bool,
    sample: Sequence[str] = (),
    by_number: bool = False,
) -> Deals:
    """Keep the sound deals. Only where there is a `sample` may a line be a title or a header."""
    if game.size > game.deck.total():
        raise ValueError(f"the hands need {game.size} cards, but the deck has {game.deck.total()}.")
    sieve, cards, lines = Sieve(source, sample, game), array("h"), array("i")
    places: dict[Any, int] = {face: i for i, face in enumerate(game.deck)}
    for line, hands in dealt:
        flaw, plain = game.flaw(*hands), sieve.begun and line[1].casefold() != sieve.header
        if flaw and not sample:
            sieve.fault(line, flaw)
        elif not sample or (plain and not flaw) or sieve.keeps(line, flaw):
            cards.extend(places[face_of(token)] for token in filled(chain(*hands)))
            lines.append(line[0])
    sieve.finish(len(lines), skip_bad, "Are --hands, --deck and --columns right?")
    return _finished(source, game, np.array(cards).reshape(len(lines), -1), lines, by_number)


def _finished(source: Source, game: Game, cards: Any, lines: Any, by_number: bool) -> Deals:
    deck, hands, seats = game.deck, len(game.sizes), game.seats
    if deck is WITH_JOKERS:
        deck = WITH_JOKERS.copy() if cards.max() >= 52 else _deck("standard")
        jokers = "with the jokers" if len(deck) == 54 else "since no joker came up"
        numbered = " Numbers are those of Card, from 0; for others, give deck." if by_number else ""
        said = source.warnings if by_number and cards.min() > 0 else source.notes
        said.append(f"The deck is taken to be the {len(deck)} cards, {jokers}.{numbered}")
    if not seats and game.sizes == (13,) * 4:
        seats = COMPASS
        source.notes.append("The hands are taken to be North, East, South and West, in that order.")
    seats = seats or ([f"seat {i + 1}" for i in range(hands)] if hands > 1 else ["the hand"])
    notes = (*source.notes, *rows.notes_on(source.skipped, (), source.unit))
    told = tuple(source.skipped), tuple(source.warnings), notes
    return Deals(cards, game.sizes, deck, tuple(seats), source.name, *told, lines, source.unit)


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
        items = [
            item.rpartition("*") if "*" in item else (item, "", "1") for item in rows.spread(text)
        ]
    else:
        items = [(as_token(card), "", "1") for card in kind_of(deck, Iterable, "The deck")]
    copies = Counter[Any]()
    for name, _, times in items:
        ends: list[Any] = [face_of(end) for end in name.split("-")]
        faces: Any = [*WITH_JOKERS][:52] if name.lower() == "standard" else [face_of(name)]
        if len(ends) == 2 and all(isinstance(end, int) for end in ends):
            faces = range(ends[0], ends[1] + 1)[: MOST_CARDS + 1]
        if not faces or None in faces or not times.isdecimal() or not int(times[:9]):
            example = "as in 1-49, standard*6 or 'land*24 spell*36'"
            raise ValueError(f"The deck must list its cards, {example}; {name!r:.40} is none.")
        copies.update(dict.fromkeys(faces, int(times[:9])))
    whole_number(copies.total(), "The number of cards in the deck", 2, MOST_CARDS)
    order = sorted(copies, key=lambda f: natural_order(f if isinstance(f, str) else str(int(f))))
    return Counter({face: copies[face] for face in order})


def _usual_deck(table: Sequence[Sequence[str]]) -> Counter[Face]:
    """Card names mean the usual deck. Any other must be given, for a card may never have come."""
    faces = [[face for face in map(face_of, row) if face is not None] for row in table]
    kinds = Counter(type(face) for row in faces for face in row)
    if 3 * kinds[Card] >= max(kinds[int], kinds[str]):
        return WITH_JOKERS
    kind = int if 2 * kinds[int] >= kinds[str] else str
    seen: list[Any] = sorted(
        {face for row in faces[len(faces) > 1 :] for face in row if isinstance(face, kind)}
    )
    seen = [face for face in seen if kind is str or face <= MOST_CARDS] or [1, 49]
    guess = f"{seen[0]}-{seen[-1]}" if kind is int else " ".join(f"{word}*N" for word in seen[:8])
    raise ValueError(
        f'the deck is not known. Give it, as in --deck "{guess}", with any card that never came '
        "up, and with *N after a card or a range that has N copies."
    )


# Where the cards are.


def _find_cards(
    sample: Sequence[str], sizes: Sequence[int], game: Game, columns: Any
) -> tuple[Reading, tuple[int, ...]]:
    """The columns that hold the cards of a deal or of one hand, and how many each holds."""
    cut, chosen = (
        rows.cut_for(sample),
        None if columns is None else rows.chosen_reading(columns, sample),
    )
    totals, widest = {sum(sizes), *sizes}, 0
    for way in [chosen.cut] if chosen else [cut, rows.by_lists, rows.loosely]:
        cells = [way(text) for text in sample]
        table = [[_cards_in(cell, game) for cell in row] for row in cells]
        body = [row for row in table if any(row)] or [[]]
        body = body[len(body) > 2 :]  # the first may be a header
        width = mode(map(len, body))
        held = {i: mode(len(row[i]) if i < len(row) else 0 for row in body) for i in range(width)}
        every = [i for i in held if held[i] and (i or way is not rows.by_lists)]
        numbered: Sequence[int] = max(
            (range(width)[rows.headed_columns(row)] for row in cells[:5]), key=len, default=[]
        )
        unlabelled = [
            i
            for i in every
            if not _is_label([row[i] for row in body if i < len(row)], game, i == every[0])
        ]
        options = [[i for i in every if held[i] > 1], [i for i in numbered if held[i]], unlabelled]
        if chosen:
            options = [[i for part in chosen.columns for i in range(width)[part]]]
        for option in filter(None, options):
            counts = tuple(held[i] for i in option)
            widest = max(widest, sum(counts))
            if chosen or sum(counts) in totals or (not sizes and way is cut):
                parts = tuple(slice(run.start, run.stop) for run in rows.runs_of(option))
                usual = (
                    10**9
                    if chosen
                    else max(
                        i + 1
                        for i in held
                        if held[i] or mode(bool(filled(row[i : i + 1])) for row in cells)
                    )
                )
                return Reading(
                    way, chosen.columns if chosen else parts, max(counts) > 1, usual
                ), counts
    raise ValueError(
        f"the rows seem to hold {widest} cards, but the hands need {sum(sizes)}. Check --hands, "
        "or say by --columns where the cards are."
    )


def _cards_in(cell: str, game: Game) -> list[Any]:
    """The cards of a cell that holds nothing else."""
    inside = [cell] if game.is_card(cell) else rows.spread(cell)
    return [face_of(token) for token in inside] if all(map(game.is_card, inside)) else []


def _is_label(column: Sequence[list[Any]], game: Game, is_first: bool) -> bool:
    """Does it hold numbers that are mostly not in the deck, or that count the rows?"""
    faces = [face for cell in column for face in cell]
    counts = (
        len(faces) > 2
        and all(isinstance(face, int) for face in faces)
        and {*np.diff(faces)} in ({1}, {-1})
    )
    return (is_first and counts) or 2 * sum(face in game.deck for face in faces) < len(faces)


def _sizes_in_blocks(
    source: Source, sizes: tuple[int, ...], reading: Reading, counts: Sequence[int], game: Game
) -> tuple[int, ...]:
    """The sizes of the hands, if each has a line of its own."""
    if sizes:
        return sizes if len(sizes) > 1 and sum(counts) in sizes else ()
    held = [sum(map(game.is_card, reading.cards(text))) for _, text in source.start]
    blocks = [tuple(block) for any_cards, block in groupby(held, bool) if any_cards]
    return (
        mode(blocks)
        if len(blocks) > 2
        and 1 < len(mode(blocks)) == len(blocks[0]) <= 12
        and blocks.count(mode(blocks)) > len(blocks) / 2
        else ()
    )


def _blocks(source: Source, reading: Reading, game: Game) -> Iterator[Dealt]:
    """The hands on neighbouring lines, a deal at a time."""
    if not reading.spread and reading.width < 10**9:  # hands of other sizes have other widths
        reading = Reading(reading.cut, (slice(reading.columns[0].start, None),))
    for is_empty, group in groupby(source.lines, lambda line: not re.search(r"\w", line[1])):
        hands = []
        for number, text in () if is_empty else group:
            hand = filled(reading.cards(text))
            if sum(map(game.is_card, hand)) > min(game.sizes) / 2 or (
                hand and not rows.WORD.search(text)
            ):
                hands.append((number, hand))
            else:
                source.skipped.append(Skipped(number, text, "a title"))
        step = len(game.sizes) if len(hands) % len(game.sizes) == 0 else len(hands)
        for i in range(0, len(hands), step):
            yield (hands[i][0], ""), [hand for _, hand in hands[i : i + step]]


def _boards(source: Source) -> Iterator[tuple[Line, dict[str, list[str]]]]:
    """The deals of a PBN file, by seat. A board that was played at several tables counts once."""
    text, number, done = "".join(line for _, line in source.lines) + "\n\n", 1, 0
    tags, before, played = dict[str, str](), dict[str, str](), Counter[str]()
    for found in PBN.finditer(text):
        tag = (found[1] or "").lower()
        if "deal" in tags and (found[3] or (tag in tags and tag in ("event", "board", "deal"))):
            before = {key: before.get(key, "") if v == "#" else v for key, v in tags.items()}
            hands, board, tags = (
                _seated(before["deal"]),
                before.get("board") or f"line {number}",
                {},
            )
            if not before["deal"].strip("?NESW:- "):
                source.skipped.append(Skipped(number, f"Board {board}", "its deal is unknown"))
            else:
                played[key := f"{board} {[sorted(hand) for hand in hands.values()]}"] += 1
                if played[key] == 1:
                    yield (number, f"board {board}"), hands
        if tag:
            tags[tag] = found[2].strip()
        if tag == "deal":
            number, done = number + text.count("\n", done, found.start()), found.start()
    if played.total() > len(played):
        tables = f"The file records {played.total():,} plays of {len(played):,} boards"
        source.notes.append(f"{tables}; a board that was played at several tables counts once.")


def _seated(deal: str) -> dict[str, list[str]]:
    """The hands that are seen in a tag such as "W:AK.Q.. - ...", from North round to West."""
    first, _, written = deal.upper().replace("10", "T").rpartition(":")
    start, hands = "NESW".find(first.strip()[:1] or "?"), {}
    for i, hand in enumerate(written.split() if start >= 0 else []):
        runs = zip(hand.split("."), "SHDC????", strict=False)
        hands[(start + i) % 4] = [rank + suit for run, suit in runs for rank in run if rank != "-"]
    if sum(map(bool, hands.values())) == 3:  # the fourth hand is whatever is left
        left = {r + s for r in "AKQJT98765432" for s in "SHDC"}.difference(*hands.values())
        hands = {seat: hands.get(seat) or sorted(left) for seat in range(4)}
    return {COMPASS[seat]: hands[seat] for seat in sorted(hands) if hands[seat]}
