"""Recorded deals: hands from a known deck, which may hold copies, with other cards unseen."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import kind_of, whole_number, yes_or_no
from cardlab.records.blocks import judge_blocks, usual_block
from cardlab.records.causes import of_bad_deals, of_repeats
from cardlab.records.decks import (
    MOST_CARDS,
    STANDARD,
    WITH_JOKERS,
    AssumedDeck,
    deck_as_understood,
    read_deck,
)
from cardlab.records.formats import FilePath, name_of, open_source
from cardlab.records.formats.pbn import COMPASS
from cardlab.records.header import Header
from cardlab.records.judging import judge_rows
from cardlab.records.layouts.columns import given_place
from cardlab.records.layouts.deals import Found, find_cards, refuse_unless_named
from cardlab.records.layouts.layout import layout_of
from cardlab.records.layouts.place import Place
from cardlab.records.messages import (
    IF_PUT_BACK,
    Caller,
    Option,
    Refusal,
    Remark,
    counted,
    each_in_words,
    explained,
    warn_of,
)
from cardlab.records.rules import DealRule, as_sum
from cardlab.records.source import Skipped, Source
from cardlab.records.tally import Tally, conclude, how_read, notes_on
from cardlab.records.tokens import Face, filled, tokens, tokens_in

EUCHRE = "9D-KD AD 9C-KC AC 9H-KH AH 9S-KS AS"


@dataclass(frozen=True, eq=False)
class Deals:
    """`cards[i]` holds deal i's hands one after another, each card as its position in `deck`."""

    cards: NDArray[np.int16]
    sizes: tuple[int, ...]
    deck: Counter[Face]
    seats: tuple[str, ...]
    source: str
    skipped: tuple[Skipped, ...]
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    lines: Any = field(repr=False)  # where each deal was found
    unit: str
    file_name: str = ""
    sha256: str = ""
    how_read: tuple[str, ...] = ()  # a few sentences, for a report
    replace: bool = False  # each card was a draw of its own, and is here a deal of one card

    def __len__(self) -> int:
        return len(self.cards)

    def __getitem__(self, index: int) -> list[list[Face]]:
        faces = list(self.deck)
        hands = pairwise(accumulate(self.sizes, initial=0))
        return [[faces[card] for card in self.cards[index, start:stop]] for start, stop in hands]

    def __repr__(self) -> str:
        count = counted(len(self), "draw" if self.replace else "deal")
        return "\n".join([f"{self.source}: {count}", *self.warnings, *self.notes])


def read_deals(
    path: FilePath,
    hands: Any = None,
    deck: Any = None,
    columns: Any = None,
    skip_bad: bool = False,
    replace: bool = False,
) -> Deals:
    """Read deals: one to a row, or a hand to a line with empty lines between deals, or PBN.

    `hands` gives the sizes, as [17, 17, 17]. `deck` is a list of cards, or text such as "1-49" or
    "land*24 spell*36"; card names need none. With `replace`, each card is a draw of its own, as
    with dice, digits or roulette. The other options are those of `read_orders`.
    """
    name = name_of(path)
    caller = Caller.READ_DEALS
    try:
        deals = deals_in(open_source(path), caller, hands, deck, columns, skip_bad, replace)
    except ValueError as error:  # raised again from here, so that the traceback is short
        raise explained(error, caller, name) from None
    except OSError as error:
        raise error.with_traceback(None) from None
    warn_of(deals.warnings)
    return deals


def deals_in(
    source: Source, caller: Caller, hands: Any, deck: Any, columns: Any, skip_bad: Any, replace: Any
) -> Deals:
    """The deals in the rows of a source."""
    skip_bad = yes_or_no(skip_bad, "skip_bad")
    replace = yes_or_no(replace, "replace")
    columns = source.hand_columns if columns is None else columns
    given = None if columns is None else given_place(columns, source)
    rule = DealRule(_deck(source, deck, given, replace), sizes_of(hands), replace)
    found = find_cards(source, rule, given)
    rule = _with_sizes(source, found, rule)
    refuse_too_many_cards(rule)

    if len(rule.sizes) > 1 and found.size in rule.sizes:  # a row holds only one of the hands
        tally, seats = judge_blocks(source, _place_of_any_hand(found.place, rule), rule)
    else:
        hand_per_cell = found.place.several and len(found.counts) == len(rule.sizes)
        place = dataclasses.replace(found.place, hand_per_cell=hand_per_cell)
        tally, header = judge_rows(source, layout_of(source.sample, place, rule))
        seats = _seats_in(header, place)

    _refuse_double_zero(rule)
    repeats = of_repeats(tally, found.place, rule)
    causes = repeats or of_bad_deals(tally, found.place, rule, found.size)
    causes = [deck_as_understood(rule.deck), *causes]
    warnings = conclude(tally, skip_bad, causes, suggest_skipping=not repeats)
    return deals_from_tally(tally, rule, warnings + repeats, caller, seats)


def deals_from_tally(
    tally: Tally,
    rule: DealRule,
    warnings: list[Remark],
    caller: Caller,
    seats: Sequence[str] = (),
) -> Deals:
    """The records that a tally has kept, as deals."""
    source = tally.source
    sizes = (1,) if rule.replace else rule.sizes
    cards = np.frombuffer(tally.cards, np.int16).reshape(-1, sum(sizes))
    lines = np.frombuffer(tally.lines, np.int32)
    if rule.replace:
        lines = np.repeat(lines, tally.sizes)
    deck = rule.deck
    notes = list(source.notes)
    if isinstance(deck, AssumedDeck):
        deck = Counter(WITH_JOKERS if cards.max() >= len(STANDARD) else STANDARD)
        why = "with the jokers" if len(deck) == len(WITH_JOKERS) else "since no joker came up"
        notes.append(f"The deck is taken to be the {len(deck)} cards, {why}.")
        warnings = warnings + _cards_that_never_came(cards, deck)
    else:
        tally.found.append(deck_as_understood(deck).fact)
    notes.append(_what_a_deal_is(rule))
    if not seats and sizes == (13,) * 4:
        seats = COMPASS
        notes.append("The hands are taken to be North, East, South and West, in that order.")
    return Deals(
        cards,
        sizes,
        deck,
        seats=("the draw",) if rule.replace else tuple(seats or _numbered_seats(len(sizes))),
        source=source.name,
        skipped=tally.all_skipped,
        warnings=each_in_words(warnings, caller),
        notes=(*notes, *notes_on(tally.all_skipped, source.unit)),
        lines=lines,
        unit=source.unit,
        file_name=source.file_name,
        sha256=source.sha256,
        how_read=how_read(tally, counted(len(cards), "draw" if rule.replace else "deal")),
        replace=rule.replace,
    )


# The deck, the hands and the seats.


def sizes_of(hands: Any) -> tuple[int, ...]:
    """The sizes of the hands, from [13, 13], "13,13" or 13."""
    if isinstance(hands, (str, int)):
        hands = [int(size) if size.isdecimal() else size for size in tokens(str(hands))]
    sizes = kind_of(() if hands is None else hands, Iterable, "hands", "sizes, as in [13, 13]")
    return tuple(whole_number(size, "The size of a hand", 1, MOST_CARDS) for size in sizes)


def refuse_too_many_cards(rule: DealRule) -> None:
    if rule.size > rule.deck.total() and not rule.replace:
        fact = f"the hands need {rule.size} cards, but the deck has {rule.deck.total()}."
        raise Refusal(Remark(fact), deck_as_understood(rule.deck), IF_PUT_BACK)


def _refuse_double_zero(rule: DealRule) -> None:
    """00 may be a 0 padded to two digits. But beside 0 itself, it is roulette's other zero."""
    spellings = rule.numbering
    if "00" in spellings and spellings.get("0") == spellings["00"] and "01" not in spellings:
        fact = "the rows have both 0 and 00, but the deck has only one of them."
        raise Refusal(Remark(fact, "For American roulette,", [Option("deck", "0-36 00")]))


def _deck(source: Source, deck: Any, given: Place | None, replace: bool) -> Counter[Face]:
    """The deck that was given. Only cards with names, such as Ah, can do without one."""
    if deck is not None:
        return read_deck(deck)
    rows = [given.wanted_cells(row) if given else row.cells for row in source.sample]
    refuse_unless_named([tokens_in(cells) for cells in rows], replace)
    return AssumedDeck(WITH_JOKERS)


def _with_sizes(source: Source, found: Found, rule: DealRule) -> DealRule:
    """If no sizes were given, they are those of the usual block of lines, or of the usual row."""
    if rule.sizes:
        return rule
    if rule.replace:
        return DealRule(rule.deck, [found.size], replace=True, any_size=True)
    in_a_row = found.counts if found.place.several else [found.size]
    return DealRule(rule.deck, usual_block(source, found.place, rule) or in_a_row)


def _place_of_any_hand(place: Place, rule: DealRule) -> Place:
    """The place was found for the usual hand, and a longer hand needs more columns."""
    if place.several or place.is_given or len(set(rule.sizes)) == 1:
        return place
    return Place(place.view, range(place.columns[0], MOST_CARDS))


def _seats_in(header: Header | None, place: Place) -> list[str]:
    """The headings of the hands' cells, if each has one of its own."""
    if header is None or not place.hand_per_cell or len(place.columns) < 2:
        return []
    seats = filled(place.cells(header.row))
    return seats if len(set(seats)) == len(place.columns) else []


def _numbered_seats(hands: int) -> list[str]:
    return [f"seat {number}" for number in range(1, hands + 1)] if hands > 1 else ["the hand"]


# What to tell the person.


def _what_a_deal_is(rule: DealRule) -> str:
    if rule.replace:
        return "Each card is a draw of its own, from the whole deck."
    if rule.size == 1:
        return "Each deal is one card."
    hands = "hands" if len(rule.sizes) > 1 else "one hand"
    return f"Each deal is {hands} of {as_sum(rule.sizes)} cards."


def _cards_that_never_came(cards: NDArray[np.int16], deck: Counter[Face]) -> list[Remark]:
    seen = cards[:1000]
    absent = [card for position, card in enumerate(deck) if position not in seen]
    if len(absent) <= 3 or seen.size <= 5 * len(deck):
        return []
    fact = f"{len(absent)} cards never came up, such as {absent[0]}."
    when = "If the game has a shorter deck, say so. For euchre, for example,"
    return [Remark(fact, when, [Option("deck", EUCHRE)])]
