"""Records that the tests would call biased, although the fault is probably in the recording."""

from math import comb, log
from typing import Any

import numpy as np

from cardlab.fairness.deal_tests import Dealing
from cardlab.fairness.distributions import Counts
from cardlab.messages import listed

DOUBT = 1e-6  # the probability, at most, that fair deals seem to change their deck


def refuse_one_list_many_times(table: Any, what: str) -> None:
    """A loop that shuffles one list in place, and appends it, keeps only the last order."""
    if not isinstance(table, list | tuple) or len(table) < 2:
        return
    for rows in table, [first_of(row) for row in table]:  # the second are the hands of deals
        last = rows[-1]
        same = sum(row is last for row in rows)
        if isinstance(last, list | np.ndarray) and same >= max(2, len(rows) - 1):
            raise ValueError(
                f"These {what}s are one and the same list, {same:,} times, so only its last order "
                "was kept. Store a copy of the cards each time, such as list(cards)."
            )


def first_of(table: Any) -> Any:
    if isinstance(table, list | tuple | np.ndarray) and len(table):
        return table[0]
    return None


def refuse_a_change_of_deck(sample: Dealing, source: str) -> None:
    """Refuse if some cards begin to come only late in the record, or stop early."""
    if sum(sample.sizes) == sample.size:  # every card is in every deal
        return
    for step, words in (1, "only from {} on"), (-1, "only up to {}"):
        kinds, deal = _latecomers(sample.dealt[::step], len(sample.deck))
        # If every deal until then was the same one, that is no smaller deck.
        if kinds and len(np.unique(np.sort(sample.dealt[::step][: deal // 2]), axis=0)) > 1:
            where = words.format(f"{sample.line_word} {sample.lines[::step][deal]}")
            others = f"the other {deal:,} {sample.unit}s"
            raise ValueError(
                f"{source}: {_cards(sample, kinds)} {where}, and never in {others}. If the rules "
                "changed there, split the record there, and audit each part with the deck that "
                f"was then in use. If they did not, audit {others} by themselves, with the whole "
                f"deck. The {sample.unit}s must be in the order in which they happened."
            )


def _latecomers(dealt: Counts, kinds: int) -> tuple[list[int], int]:
    """The kinds that first come later than chance explains, and the deal in which they begin."""
    deals = len(dealt)
    first = np.full(kinds, deals)
    totals = np.zeros(kinds, np.int64)
    for column in dealt.T:
        np.minimum.at(first, column, np.arange(deals))
        totals += np.bincount(column, minlength=kinds)
    latest = [kind for kind in np.argsort(-first) if totals[kind]]

    # A card that is merely rare is spread over the whole record. So ask how likely it is that the
    # m latest kinds, as often as they came, would all fall after the first of them.
    best = log(DOUBT / (2 * kinds))
    start = 0
    came = 0
    for m, kind in enumerate(latest, 1):
        came += totals[kind]
        log_probability = log(comb(kinds, m)) + came * log(1 - first[kind] / deals)
        if log_probability < best:
            best = log_probability
            start = first[kind]
    if start == 0:
        return [], 0
    late = sorted(int(kind) for kind in latest if first[kind] > start / 2)
    return late, int(first[late].min())


def _cards(sample: Dealing, kinds: list[int]) -> str:
    """Such as "balls 41 to 50 come"."""
    labels = [sample.labels[kind] for kind in kinds]
    thing = sample.thing
    if len(kinds) == 1:
        return f"{thing} {labels[0]} comes"
    if len(kinds) > 2 and kinds[-1] - kinds[0] == len(kinds) - 1:
        return f"{thing}s {labels[0]} to {labels[-1]} come"
    if len(kinds) > 12:
        labels[10:] = [f"{len(kinds) - 10} more"]
    return f"{thing}s {listed(labels)} come"
