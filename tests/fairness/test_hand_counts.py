from itertools import combinations

import numpy as np
import pytest

from cardlab import Card, audit_deals, shuffles
from cardlab.fairness import many_orders
from cardlab.fairness.hand_counts import hand_counts


def counts_of(deals, deck=None):
    report = audit_deals(deals, deck)
    return [{row.what: row for row in table} for table in hand_counts(report._sample, report.bar)]


def test_poker_hands_have_their_known_probabilities():
    hands = [
        "AS AH 2C 3C 4D",
        "AS AH 2C 2D 4D",
        "AS AH AC 3C 4D",
        "2H 5H 9H JH KH",
        "2H 5H 9H JH KS",
    ]
    (counts,) = counts_of([[hand.split()] for hand in hands] * 2)
    pair, flush = counts["hands with exactly one pair"], counts["flushes (five of one suit)"]
    assert (counts["aces"].seen, pair.seen, flush.seen) == (14, 2, 2)
    assert counts["aces"].expected == pytest.approx(10 * 5 / 13)
    assert pair.expected == pytest.approx(10 * 1_098_240 / 2_598_960)
    assert flush.expected == pytest.approx(10 * 5148 / 2_598_960)


@pytest.mark.parametrize("size", [2, 3, 6, 7])
def test_when_every_hand_comes_once_every_count_is_as_expected(size):
    deck = [Card(n) for n in (0, 1, 2, 3, 4, 5, 13, 14, 26, 52, 53)]
    (counts,) = counts_of([[list(hand)] for hand in combinations(deck, size)], deck)
    assert len(counts) == 7 + 2
    for count in counts.values():
        assert count.seen == pytest.approx(count.expected), count.what
        assert not count.unusual


def test_a_rank_is_out_of_range_just_when_its_test_fails():
    for sixes in range(25, 45):
        rolls = np.r_[[6] * sixes, np.arange(100 - sixes) % 5 + 1].reshape(-1, 1, 1)
        failed = audit_deals(rolls, "1-6").tests["rank_counts"].failed
        assert counts_of(rolls, "1-6")[0]["number 6"].unusual is failed
        assert failed is (sixes > 31)


def test_pairs_and_flushes_are_left_out_where_they_mean_nothing():
    decks = many_orders(shuffles.fisher_yates, 52, 20, seed=1)
    assert [len(counts) for counts in counts_of(decks.reshape(-1, 4, 13))] == [13] * 4
    assert [len(counts) for counts in counts_of(decks[:, None, :6] + 1, "1-52")] == [52]
