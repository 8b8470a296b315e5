"""Notice cards that come in only one stretch of a record, as when a lottery adds balls."""

from math import comb, log

import numpy as np

from cardlab.fairness.deal_tests import Dealing
from cardlab.fairness.distributions import Counts
from cardlab.fairness.wording import listed

DOUBT = 1e-6  # the probability, at most, that fair deals get the warning


def changed_rules(sample: Dealing) -> list[str]:
    """A warning if some cards begin to come only late in the record, and one if some stop early."""
    if sum(sample.sizes) == sample.deck.total():  # every card is in every deal
        return []
    warnings = []
    for step, words in (1, "only from {} on"), (-1, "only up to {}"):
        kinds, deal = _latecomers(sample.dealt[::step], len(sample.deck))
        if kinds:
            lines = sample.lines[::step]
            where = words.format(f"{sample.line_word} {lines[deal]}")
            warnings.append(
                f"{_cards(sample, kinds)} {where}, and never in the other {deal:,} "
                f"{sample.unit}s. The rules may have changed there. If so, the verdict means "
                "nothing: audit each part by itself, with its own deck."
            )
    return warnings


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
    """The start of a sentence, such as "Cards 41 to 50 come"."""
    labels = [sample.labels[kind] for kind in kinds]
    thing = sample.thing.capitalize()
    if len(kinds) == 1:
        return f"{thing} {labels[0]} comes"
    if len(kinds) > 2 and kinds[-1] - kinds[0] == len(kinds) - 1:
        return f"{thing}s {labels[0]} to {labels[-1]} come"
    if len(kinds) > 12:
        labels[10:] = [f"{len(kinds) - 10} more"]
    return f"{thing}s {listed(labels)} come"
