"""Stage 4: what besides a slip in typing could have made rows bad, and which option settles it."""

import dataclasses

from cardlab.records.layouts.place import Place, by_words
from cardlab.records.messages import IF_PUT_BACK, Remark, advice
from cardlab.records.rules import DealRule
from cardlab.records.tally import Tally


def of_bad_orders(tally: Tally, place: Place) -> list[Remark]:
    """If most rows are bad, they may not be orders at all."""
    if tally.bad <= tally.kept:
        return []
    columns = [] if place.is_given else [advice("If some columns are not cards,", "columns")]
    return [*columns, advice("If the rows are hands,", "hands"), IF_PUT_BACK]


def of_repeats(tally: Tally, place: Place, rule: DealRule) -> list[Remark]:
    """Why deals may hold a card too often. To skip those deals would leave a biased sample."""
    repeats = [fault.cards for fault in tally.faults if rule.too_many_copies(fault.cards)]
    if not repeats:
        return []
    is_always_the_last = not any(rule.too_many_copies(cards[:-1]) for cards in repeats)
    if is_always_the_last and len(repeats[0]) > 2:
        return [read_only_the_first(len(repeats[0]) - 1, place), IF_PUT_BACK]
    return [IF_PUT_BACK]


def of_bad_deals(tally: Tally, place: Place, rule: DealRule, usual_size: int) -> list[Remark]:
    """If many deals are bad, the options are a likelier cause than the rows."""
    if usual_size > rule.size:
        return [read_only_the_first(rule.size, place)]
    if tally.has_few_faults:
        return []
    columns = [] if place.is_given else [advice("If some columns are not dealt,", "columns")]
    return [advice("If that is not your deck,", "deck"), *columns]


def read_only_the_first(count: int, place: Place) -> Remark:
    """Advice to leave out whatever follows the first `count` cards of a row."""
    when = "If the row ends with a bonus ball or the like,"
    if place.view is by_words or (place.several and len(place.columns) > 1):
        return advice("To say where the cards are,", "columns")
    if place.several:
        return advice(when, "columns", f"{place.option}:1-{count}")
    return advice(when, "columns", dataclasses.replace(place, columns=place.columns[:count]).option)
