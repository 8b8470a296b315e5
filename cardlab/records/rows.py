"""Stage 3: what a row is. That depends on the row, the layout and the header, and nothing else."""

import operator
import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise, starmap
from typing import NamedTuple

from cardlab.cards import Card
from cardlab.records.header import Header, has_only_headings, repeats_header
from cardlab.records.labels import NUMBER, TOTAL, shape
from cardlab.records.layouts.layout import Layout
from cardlab.records.source import SEPARATORS, Row
from cardlab.records.tokens import SHORTHAND, face_of, filled, has_word, is_card, is_missing, tokens

EMPTY_LIST = re.compile(r"\[\s*\]|(?<!\w)\(\s*\)")
OPEN_LIST = re.compile(r"[\[(]\s*$")
SOMETHING = re.compile(r"[\w?]|\.\.\.")  # a row without any of these is empty


class Kind(Enum):
    RECORD = auto()  # it is kept
    SKIPPED = auto()  # it was never meant as a record, and is listed in `.skipped`
    FAULT = auto()  # it was meant as one but is not sound: the file is refused, unless `skip_bad`


class Judgement(NamedTuple):
    kind: Kind
    reason: str = ""  # why it is skipped, or what its flaw is
    cards: Sequence[int] = ()  # each card's position in the deck


def judge(row: Row, layout: Layout, header: Header | None) -> Judgement:
    """Is this row a record, a row to skip, or a fault? The first rule that applies decides."""
    if row.is_comment:  # a line of text that starts with "# "
        return Judgement(Kind.SKIPPED, "a comment")
    if not row.text.strip(SEPARATORS + " "):
        return Judgement(Kind.SKIPPED, "empty")

    cards, flaw = layout.check(row)
    if not flaw and not is_in_order(cards):
        return Judgement(Kind.RECORD, cards=cards)
    if (header and row is header.row) or repeats_header(row, layout, header):
        return Judgement(Kind.SKIPPED, "a header")
    if not flaw:  # it was not shuffled, which the audit must see
        return Judgement(Kind.RECORD, cards=cards)

    # The row is not sound. What is left to decide is whether it was meant to be.
    if header and header.is_stated:  # JSON and PBN hold nothing but records
        return Judgement(Kind.FAULT, flaw, cards)
    if _has_an_empty_list(row, layout):
        return Judgement(Kind.FAULT, flaw, cards)
    if reason := _why_it_is_no_record(row, layout):
        return Judgement(Kind.SKIPPED, reason)
    if _looks_like_a_record(row, layout, header):
        return Judgement(Kind.FAULT, flaw, cards)
    return Judgement(Kind.SKIPPED, _kind_of_note(row, layout, header))


def is_in_order(cards: Sequence[int]) -> bool:
    return all(starmap(operator.lt, pairwise(cards)))


def _why_it_is_no_record(row: Row, layout: Layout) -> str:
    """What this row plainly is instead of a record, if anything."""
    if not SOMETHING.search(row.text):
        return "empty"
    if has_only_headings(row, layout):
        return "a header"
    if TOTAL.match(shape(layout.place.label(row)) or shape(row.text)):
        return "a summary"
    cells = filled(layout.place.cells(row))
    if cells and all(cell.startswith("=") for cell in cells):
        return "formulas with no saved values"
    return ""


def _looks_like_a_record(row: Row, layout: Layout, header: Header | None) -> bool:
    """Was this row meant as a record? Some signs count anywhere, and weaker ones not in a title."""
    if _has_a_missing_value(row, layout):  # null
        return True
    if _holds_most_of_a_record(row, layout):
        return True
    if _is_a_title(row, layout, header):
        return False
    if _has_cards_in_place(row, layout):  # Kim,3,1,,,
        return True
    if _has_unknown_words(row, layout):  # land,spell,lnad or Ah 7x
        return True
    return _has_the_usual_label(row, layout)  # run 7: error


def _kind_of_note(row: Row, layout: Layout, header: Header | None) -> str:
    """What to call a row that does not look like a record."""
    if row.number < (header.row.number if header else layout.first_record):
        return "a title"
    has_usual_label = shape(layout.place.label(row)) == layout.usual_label
    has_empty_cells = bool(layout.place.cells(row)) or row.text.endswith(tuple(SEPARATORS))
    is_in_the_table = has_usual_label or has_empty_cells
    return "no cards" if is_in_the_table and not layout.cards(row) else "a note"


def _has_an_empty_list(row: Row, layout: Layout) -> bool:
    """Did a program print [], or stop just after the opening bracket?"""
    text = layout.place.text_for_cards(row)
    is_cut_short = row.number >= layout.first_record and OPEN_LIST.search(text)
    return bool(EMPTY_LIST.search(text) or is_cut_short)


def _has_a_missing_value(row: Row, layout: Layout) -> bool:
    """Does None, nan, ? or the like stand for a card? So does AKs, which has no suits."""
    cards = layout.cards(row)
    if any(map(SHORTHAND.fullmatch, cards)):
        return True
    return any(map(is_missing, cards or tokens(layout.place.text_for_cards(row))))


def _holds_most_of_a_record(row: Row, layout: Layout) -> bool:
    written = tokens(layout.place.text_for_cards(row))
    count = sum(is_card(token) or layout.rule.is_card(token) for token in written)
    return count > max(2, 1 + layout.rule.size / 2)


def _is_a_title(row: Row, layout: Layout, header: Header | None) -> bool:
    """Is it above the header? Or is it a setting above the records, such as `Period:,3`?"""
    if header and row.number < header.row.number:
        return True
    label = shape(layout.place.label(row))
    is_a_setting = label != "" and label not in layout.labels and len(layout.cards(row)) == 1
    return is_a_setting and row.number < layout.first_record


def _has_cards_in_place(row: Row, layout: Layout) -> bool:
    """Where the cards belong, does it have two side by side, or no word that is not a card?"""
    cards = layout.cards(row)
    is_ours = layout.rule.is_card
    if any(is_ours(one) and is_ours(other) for one, other in pairwise(cards)):
        return True
    return bool(cards) and all(is_ours(card) or not has_word(card) for card in cards)


def _has_unknown_words(row: Row, layout: Layout) -> bool:
    """Is it as long as a record, and partly made of the deck's cards?

    One word such as "land" is enough. Of names it takes half, since "as" is also the ace of spades.
    Numbers do not count, since notes have them too.
    """
    cards = layout.cards(row)
    if len(cards) != layout.rule.size or layout.place.past_the_end(row):
        return False
    known = list(filter(layout.rule.in_deck, cards))
    names = [card for card in known if isinstance(face_of(card), Card)]
    return not all(map(is_card, known)) or 2 * len(names) >= len(cards) > 0


def _has_the_usual_label(row: Row, layout: Layout) -> bool:
    """Does it have the label that most records have, and then something else?"""
    usual = layout.usual_label
    if not usual:
        return False
    if layout.cards(row) and shape(layout.place.label(row)) == usual:
        return True
    if layout.place.is_given or row.number < layout.first_record:
        return False
    return usual.strip(f"{NUMBER} ") != "" and shape(row.text).startswith(f"{usual} ")
