"""Stage 3 for deals with a line for each hand. An empty line ends a deal.

    Deal 1                  skipped: a title, since it has words and less than half a hand
    North: AS KH 2D         a hand, whose label names its seat
    South: 9C 9D 4S

A block of hands is a fault if it is not a sound deal.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from cardlab.records.layouts.layout import Layout
from cardlab.records.layouts.place import Place
from cardlab.records.rules import DealRule
from cardlab.records.source import Row, Source
from cardlab.records.tally import Fault, Tally
from cardlab.records.tokens import has_word


class Hand(NamedTuple):
    line: int
    label: str
    cards: list[str]


def usual_block(source: Source, place: Place, rule: DealRule) -> tuple[int, ...]:
    """The sizes of the hands, if lines of cards come in blocks that are mostly alike."""
    counts = [sum(map(rule.in_deck, place.cards(row))) for row in source.first_rows]
    blocks = Counter(tuple(block) for has_cards, block in groupby(counts, bool) if has_cards)
    for sizes, count in blocks.most_common(1):
        if len(sizes) > 1 and count > max(1, blocks.total() / 2):
            return sizes
    return ()


def judge_blocks(source: Source, place: Place, rule: DealRule) -> tuple[Tally, list[str]]:
    """The deals; and the seats' names, if each deal has the first deal's labels, in any order."""
    tally = Tally(source, found=["Each hand has a line of its own."])
    seats = None
    for deal in _deals(source, place, rule, tally):
        by_seat = {hand.label: hand.cards for hand in deal if hand.label}
        if seats is None:
            seats = list(by_seat)
        if len(deal) == len(seats) and by_seat.keys() == set(seats):
            hands = [by_seat[seat] for seat in seats]
        else:
            hands = [hand.cards for hand in deal]
            if len(deal) == len(rule.sizes):  # a whole deal without them, so they are no seats
                seats = []
        cards, flaw = rule.check(hands)
        if flaw:
            tally.add_fault(Fault(deal[0].line, "", flaw, cards))
        else:
            tally.keep(deal[0].line, cards)
    return tally, seats or []


def _deals(source: Source, place: Place, rule: DealRule, tally: Tally) -> Iterator[list[Hand]]:
    """Each block's hands. A block that holds several whole deals is cut into them."""
    for has_words, block in groupby(source.rows, lambda row: row.has_words):
        hands = []
        for row in block:
            if not has_words:
                tally.skip(row, "empty")
            elif row.is_comment:
                tally.skip(row, "a comment")
            elif _is_a_hand(row, place, rule):
                label = place.label(row) or row.text.rpartition(":")[0].strip()
                hands.append(Hand(row.number, label, Layout(place, rule).cards(row)))
            else:
                tally.skip(row, "a title")
        step = len(rule.sizes) if len(hands) % len(rule.sizes) == 0 else len(hands)
        for start in range(0, len(hands), step):
            yield hands[start : start + step]


def _is_a_hand(row: Row, place: Place, rule: DealRule) -> bool:
    if 2 * sum(map(rule.in_deck, place.cards(row))) > min(rule.sizes):
        return True
    text = place.text_for_cards(row)
    return text.strip() != "" and not has_word(text)
