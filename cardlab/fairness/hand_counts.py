"""What came to each hand, beside what was expected and the range that a fair deal keeps to."""

from dataclasses import dataclass
from math import comb

import numpy as np
from scipy import stats

from cardlab.cards import Card
from cardlab.fairness.batched import Batch
from cardlab.fairness.deal_tests import Dealing
from cardlab.fairness.distributions import Counts
from cardlab.fairness.player_tests import RankCounts

POKER_SIZES = range(2, 8)  # a larger hand nearly always holds several pairs


@dataclass(frozen=True)
class Count:
    what: str
    seen: int
    expected: float
    low: int
    high: int

    @property
    def unusual(self) -> bool:
        return not self.low <= self.seen <= self.high


def hand_counts(sample: Dealing, threshold: float) -> list[list[Count]]:
    """For each hand: its ranks, pairs and flushes. A rank out of range fails `rank_counts`."""
    test = RankCounts(sample)
    if not test.applies():
        return []
    test.add(test.tally(Batch(sample.dealt.T)))
    tail = test.tail(threshold)
    tables = []
    for hand, places in enumerate(sample.hands):
        rows = []
        for rank, name in enumerate(test.names):
            fair = test.fair(rank, hand)
            rows.append(
                Count(name, int(test.counts[rank, hand]), fair.mean, *fair.usual_range(tail))
            )
        hands = sample.dealt[:, places]
        if sample.sizes[hand] in POKER_SIZES:
            rows += _pairs(test, hands, tail) + _flushes(sample, hands, tail)
        tables.append(rows)
    return tables


def _pairs(test: RankCounts, hands: Counts, tail: float) -> list[Count]:
    if test.rank_sizes.max() < 2 or any(isinstance(face, str) for face in test.sample.deck):
        return []
    size = hands.shape[1]
    ranks = np.sort(test.ranks[hands], axis=1)
    one_pair = (ranks[:, 1:] == ranks[:, :-1]).sum(axis=1) == 1

    # [k]: the ways to choose k cards from the ranks so far, with no pair, and with exactly one.
    without = np.zeros(size + 1)
    without[0] = 1
    with_pair = np.zeros(size + 1)
    for copies in test.rank_sizes.tolist():
        none_or_one = [1, copies, 0]
        two = [0, 0, comb(copies, 2)]
        with_pair = (np.convolve(with_pair, none_or_one) + np.convolve(without, two))[: size + 1]
        without = np.convolve(without, none_or_one)[: size + 1]
    probability = float(with_pair[size]) / comb(test.sample.deck.total(), size)
    return [_binomial("hands with exactly one pair", one_pair, probability, tail)]


def _flushes(sample: Dealing, hands: Counts, tail: float) -> list[Count]:
    if not all(isinstance(face, Card) for face in sample.deck):
        return []
    size = hands.shape[1]
    needed = min(size, 5)  # over half the hand, so that no hand has two flushes
    flush = np.zeros(len(hands), bool)
    probability = 0.0
    for suit in range(4):
        in_suit = np.array([card.suit == suit for card in sample.deck])
        flush |= in_suit[hands].sum(axis=1) >= needed
        wanted = sample.copies[in_suit].sum()
        probability += stats.hypergeom.sf(needed - 1, sample.deck.total(), wanted, size)
    what = "flushes (five of one suit)" if needed == 5 else "hands all of one suit"
    return [_binomial(what, flush, probability, tail)]


def _binomial(what: str, happened: Counts, probability: float, tail: float) -> Count:
    fair = stats.binom(len(happened), probability)
    return Count(what, int(happened.sum()), fair.mean(), int(fair.ppf(tail)), int(fair.isf(tail)))
