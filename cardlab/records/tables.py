"""Orders and deals that are already in a program, as lists or as arrays."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from itertools import chain
from statistics import mode
from typing import Any

import numpy as np

from cardlab.arguments import checked_cards, kind_of
from cardlab.cards import Card
from cardlab.records.deals import Deals, deals_from_tally, refuse_too_many_cards, sizes_of
from cardlab.records.decks import WITH_JOKERS, AssumedDeck, deck_as_understood, read_deck
from cardlab.records.formats.text import read_text
from cardlab.records.formats.values import as_cell
from cardlab.records.layouts.deals import refuse_unless_named
from cardlab.records.messages import Caller, Option, Remark, explained, in_words
from cardlab.records.orders import Orders, orders_in
from cardlab.records.rules import DealRule, Hands
from cardlab.records.source import Row, Source
from cardlab.records.tally import Fault, Tally, conclude
from cardlab.records.tokens import tokens

CARD_NAMES = {str(card.number): card.name for card in WITH_JOKERS}
HIGHEST_NUMBER = 9999  # of a card in an array that is checked all at once
DEALS_AT_ONCE = 2048


def as_orders(table: Any) -> Orders:
    """Any table of orders, read just as a file with the same rows would be."""
    if isinstance(table, Orders):
        return table
    if hasattr(table, "__array__") and np.ndim(table):
        table = np.asarray(table)
    else:
        wanted = "a table with a row for each deck (for a file, use read_orders)"
        table = list(kind_of(table, Iterable, "Orders", wanted))
    if not len(table):
        raise ValueError("The table of orders is empty: it needs a row for each deck.")
    try:
        return _sound_numbers(table) or orders_in(_source_of(table), Caller.AUDIT_ORDERS)
    except ValueError as error:
        raise explained(error, Caller.AUDIT_ORDERS) from None


def _sound_numbers(table: Any) -> Orders | None:
    """The quick way, for a table of consecutive numbers in which every row is sound."""
    try:
        numbers = np.asarray(table)
    except (ValueError, TypeError):  # its rows differ in length
        return None
    if numbers.dtype.kind not in "iuf" or numbers.ndim != 2 or numbers.shape[1] < 2:
        return None
    if not 0 <= numbers[0].min() < 14:
        return None
    deck = int(numbers[0].min()) + np.arange(checked_cards(numbers.shape[1]))
    if (np.sort(numbers) != deck).any():
        return None
    decks = numbers.astype(np.int16) - np.int16(deck[0])
    return Orders(decks, tuple(deck.tolist()), lines=range(1, len(decks) + 1))


def _source_of(table: Any) -> Source:
    if all(isinstance(row, str) for row in table):
        source = read_text(table)
    else:
        rows = (Row.of_cells(number, _cells(row)) for number, row in enumerate(table, 1))
        source = Source(rows, "a table")
    source.name = "recorded orders"
    source.unit = "row"
    return source


def _cells(row: Any) -> list[str]:
    if isinstance(row, str):
        return tokens(row)
    if isinstance(row, (Mapping, Set)) or not isinstance(row, Iterable):
        raise ValueError(f"each row must be a list of cards, not {row!r:.60}.")
    return [as_cell(value) for value in row] or [as_cell([])]


def as_deals(deals: Any, deck: Any) -> Deals:
    """Any list of deals, checked. Where the deck is of named cards, numbers are those of `Card`."""
    if isinstance(deals, Deals) and deck is None:
        return deals
    try:
        return _deals_of(deals, deck)
    except ValueError as error:
        raise explained(error, Caller.AUDIT_DEALS) from None


def _deals_of(deals: Any, given: Any) -> Deals:
    deck = AssumedDeck(WITH_JOKERS) if given is None else read_deck(given)
    is_named = all(isinstance(face, Card) for face in deck)
    tally = Tally(Source(iter(()), "a table", "deal", name="recorded deals"))
    if _keep_sound_array(deals, deck, tally):
        rule = DealRule(deck, [deals.shape[2]] * deals.shape[1])
        by_number = is_named
    else:
        table = _hands_of_each(deals)
        by_number = is_named and all(card in CARD_NAMES for deal in table for card in chain(*deal))
        if by_number:
            table = [[[CARD_NAMES[card] for card in hand] for hand in deal] for deal in table]
        elif given is None:
            refuse_unless_named([list(chain(*deal)) for deal in table])
        rule = DealRule(deck, sizes_of(mode(tuple(map(len, deal)) for deal in table)))
        _keep_sound_deals(table, rule, tally)
    record = deals_from_tally(tally, rule, [], Caller.AUDIT_DEALS)
    return _with_word_on_numbers(record) if by_number and given is None else record


def _with_word_on_numbers(record: Deals) -> Deals:
    """Numbers were taken for those of `Card`. If 0 never came, they may well be something else."""
    fact = "The numbers are read as cardlab's cards, in which 0 is the ace of diamonds."
    remark = Remark(fact, "For other cards,", [Option("deck")])
    text = in_words([remark], Caller.AUDIT_DEALS)
    if record.cards.min() > 0:
        return dataclasses.replace(record, warnings=(text, *record.warnings))
    return dataclasses.replace(record, notes=(*record.notes, text))


def _hands_of_each(deals: Any) -> list[Hands]:
    if not isinstance(deals, Deals):
        kind_of(deals, Iterable, "The deals", "a list of deals (for a file, use read_deals)")
    table = [_hands_of(getattr(deal, "hands", deal)) for deal in deals]
    if not table:
        raise ValueError("The list of deals is empty.")
    return table


def _hands_of(deal: Any) -> Hands:
    """A deal is a list of hands. A hand is a list of cards, or text; a lone hand needs no list."""
    hands = list(kind_of(deal, Iterable, "Each deal", "a list of hands, each a list of cards"))
    if any(isinstance(part, Mapping) for part in (deal, *hands)):  # its values would be lost
        raise ValueError("Each deal must be a list of hands, each a list of cards, not a dict.")
    if any(isinstance(hand, (list, tuple, set, np.ndarray)) for hand in hands):
        return [[as_cell(card) for card in kind_of(hand, Iterable, "Each hand")] for hand in hands]
    written = [tokens(as_cell(hand)) for hand in hands]
    return written if any(len(hand) > 1 for hand in written) else [list(chain(*written))]


def _keep_sound_deals(table: list[Hands], rule: DealRule, tally: Tally) -> None:
    """In a program nothing is a title or a header, so a deal that is not sound is a fault."""
    refuse_too_many_cards(rule)
    for number, hands in enumerate(table, 1):
        cards, flaw = rule.check(hands)
        if flaw:
            tally.add_fault(Fault(number, "", flaw))
        else:
            tally.keep(number, cards)
    conclude(tally, skip_bad=False, causes=[deck_as_understood(rule.deck)])


def _keep_sound_array(deals: Any, deck: Counter[Any], tally: Tally) -> bool:
    """The quick way, for an array [deal, hand, card] of numbers. If a deal is bad, keep none."""
    if not (isinstance(deals, np.ndarray) and deals.dtype.kind in "iu" and deals.ndim == 3):
        return False
    if not deals.size or any(isinstance(face, str) or int(face) > HIGHEST_NUMBER for face in deck):
        return False
    kinds = len(deck) + 1  # the last kind is for numbers that are not in the deck
    positions = np.full(HIGHEST_NUMBER + 2, kinds - 1, np.int16)
    positions[[int(face) for face in deck]] = range(len(deck))
    for start in range(0, len(deals), DEALS_AT_ONCE):
        numbers = deals[start : start + DEALS_AT_ONCE].reshape(-1, deals[0].size)
        cards = positions.take(numbers.astype(np.intp, copy=False), mode="clip")
        codes = cards + kinds * np.arange(len(cards))[:, None]
        counts = np.bincount(codes.ravel(), minlength=kinds * len(cards)).reshape(-1, kinds)
        if numbers.min() < 0 or (counts.max(axis=0) > [*deck.values(), 0]).any():
            del tally.cards[:]
            return False
        tally.cards.frombytes(cards.tobytes())
    tally.lines.frombytes(np.arange(1, len(deals) + 1, dtype=np.int32).tobytes())
    return True
