"""A player's questions: each p-value against an independent sum, and each complaint caught."""

import random
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy import stats

from cardlab import Card, audit_deals, shuffles
from cardlab.fairness import batched, many_orders
from cardlab.fairness.distributions import Total
from cardlab.fairness.page import _hands


def dealt(cards, hands, size, deals, seed=1):
    orders = many_orders(shuffles.fisher_yates, len(cards), deals, seed)
    return np.asarray(cards)[orders[:, : hands * size]].reshape(deals, hands, size)


def result(deals, key, deck=None):
    return audit_deals(deals, deck, tests=key).tests[key]


def smaller_tail(one_deal, deals, total):
    """Of the sum of so many deals, by Fourier transform."""
    sums = np.fft.irfft(np.fft.rfft(one_deal, 2**16) ** deals)
    return min(sums[: total + 1].sum(), sums[total:].sum())


def aces_withheld(deals, seed):
    first, second = np.split(dealt(range(52), 1, 5, 2 * deals, seed), 2)
    again = (first % 13 == 0).any(axis=2, keepdims=True)
    again[::4] = False
    return np.where(again, second, first)


def lower_of_two(deals, seed):
    first, second = np.split(dealt(range(52), 1, 5, 2 * deals, seed), 2)
    lower = ((second - 1) % 13 - (first - 1) % 13).sum(axis=2, keepdims=True) < 0
    lower[::2] = False
    return np.where(lower, second, first)


def nothing_again(deals, seed):
    decks = dealt(range(52), 1, 52, deals, seed)[:, 0].tolist()
    hands = [decks[0][:5]]
    for deck in decks[1:]:
        hands.append([card for card in deck if card not in hands[-1]][:5])
    return np.array(hands)[:, None]


def taking_turns(deals, seed):
    draws = dealt(range(48), 8, 6, deals // 8, seed).reshape(-1, 1, 6)
    return np.random.default_rng(seed).permutation(draws)


COMPLAINTS = [
    (aces_withheld, 250, None, "rank_counts", "Aces came up "),
    (lower_of_two, 250, None, "strength", "The cards are too low: "),
    (nothing_again, 30, None, "overlap", "A card came again in the very next deal 0 times, "),
    (taking_turns, 200, "0-47", "evenness", "The balls come up more evenly than chance"),
]


@pytest.mark.parametrize(("make", "deals", "deck", "key", "words"), COMPLAINTS)
def test_a_complaint_is_put_into_words(make, deals, deck, key, words):
    report = audit_deals(make(4 * deals, seed=1), deck)
    assert key in report.failed
    assert report.tests[key].finding.startswith(words)


@pytest.mark.slow
@pytest.mark.parametrize(("make", "deals", "deck", "key", "words"), COMPLAINTS)
def test_a_complaint_is_caught_four_times_in_five(make, deals, deck, key, words):
    caught = [audit_deals(make(deals, seed), deck).biased for seed in range(100)]
    assert np.mean(caught) >= 0.8


@pytest.mark.parametrize("deals", [1, 10, 201, 1200, 5000])
def test_a_total_follows_the_sum_of_hypergeometric_counts(deals):
    total = Total(52, 4, 5, deals)
    one_deal = stats.hypergeom.pmf(range(5), 52, 4, 5)
    assert (total.mean, total.variance) == pytest.approx((deals * 5 / 13, deals * 0.327184), 1e-5)
    for z in -1, 3, 4:
        seen = round(total.mean + z * total.variance**0.5)
        exact = smaller_tail(one_deal, deals, seen)
        assert min(total.tails(seen)) == pytest.approx(exact, rel=0.02)
    low, high = total.usual_range(0.001)
    assert total.tails(low - 1)[0] <= 0.001 < total.tails(low)[0]
    assert total.tails(high + 1)[1] <= 0.001 < total.tails(high)[1]


def test_rank_counts_shares_its_threshold_among_ranks_hands_and_sides():
    deals = dealt(range(52), 2, 5, 11)
    deals[:5] = [[1, 2, 3, 4, 5], [0, 13, 7, 8, 9]]
    counts = [[(deals[:, hand] % 13 == rank).sum() for hand in (0, 1)] for rank in range(13)]
    one_deal = stats.hypergeom.pmf(range(5), 52, 4, 5)
    tail = min(smaller_tail(one_deal, 11, count) for count in np.ravel(counts))
    found = result(deals, "rank_counts", "standard")
    assert found.counts.tolist() == counts
    assert found.p_value == pytest.approx(2 * 13 * 2 * tail)
    assert found.finding.startswith(f"For seat 2, aces came up {counts[0][1]} times in 11 deals")


def test_a_die_that_always_shows_6_is_named():
    report = audit_deals(np.full((100, 1, 1), 6), "1-6")
    assert "Number 6 came up 100 times in 100 draws, against 17 expected" in " ".join(
        repr(report).split()
    )


def test_strength_is_close_to_a_count_of_every_hand():
    values = [1, 2, 2, 3, 5, 8, 20]
    sums = [sum(hand) for hand in combinations(values, 2)]
    deals = dealt(values, 1, 2, 60)
    deals[:13] = [8, 20]
    tail = smaller_tail(np.bincount(sums) / len(sums), 60, deals.sum())
    found = result(deals, "strength", values)
    assert tail < 0.01
    assert found.p_value == pytest.approx(2 * tail, rel=0.1)
    z_score = (deals.sum() - 60 * np.mean(sums)) / (60 * np.var(sums)) ** 0.5
    assert found.statistic == pytest.approx(z_score)


@pytest.mark.parametrize(
    ("card", "deck", "trend"),
    [("AH", "standard", "high"), ("2H", "standard", "low"), ("2H", "standard BJ RJ", "high")],
)
def test_aces_are_high_and_with_jokers_so_are_twos(card, deck, trend):
    assert (
        f"too {trend}"
        in result([[[Card.parse(card)]] for _ in range(20)], "strength", deck).finding
    )


def test_overlap_matches_a_plain_loop_across_batches(monkeypatch):
    monkeypatch.setattr(batched, "BATCH_RUNS", (7, 7))
    deals = dealt(range(20), 2, 6, 40)
    deals[1:9] = deals[0]
    counts = [sum(len({*a} & {*b}) for a, b in pairwise(deals[:, hand])) for hand in (0, 1)]
    one_step = stats.hypergeom.pmf(range(7), 20, 6, 6)
    found = result(deals, "overlap", "0-19")
    assert found.counts.tolist() == counts
    assert found.p_value == pytest.approx(4 * smaller_tail(one_step, 39, max(counts)), rel=1e-4)


def test_evenness_is_the_lower_tail_of_seats():
    tests = audit_deals(dealt(range(52), 4, 13, 5000)).tests
    assert tests["evenness"].p_value == pytest.approx(1 - tests["seats"].p_value, abs=0.001)


def test_an_exact_tie_is_not_called_rarer_than_it_is():
    tie = stats.multinomial.pmf([20] * 6, 120, [1 / 6] * 6)
    found = result([[[face]] for face in range(1, 7)] * 20, "evenness", "1-6")
    assert tie < found.p_value < 5 * tie


@pytest.mark.parametrize(
    ("cards", "deck", "left_out"),
    [
        (["ant", "bee", "cat", "dog", "elk", "fox", "gnu"], None, {"strength"}),
        ([*range(7)] * 2, "0-6*2", {"overlap"}),
        ([1, 2, 3], "1-3", {"evenness"}),
    ],
)
def test_a_question_that_makes_no_sense_is_left_out(cards, deck, left_out):
    report = audit_deals(dealt(cards, 1, 2, 500).tolist(), deck or cards)
    assert {"rank_counts", "strength", "overlap", "evenness"} - set(report.tests) == left_out


def test_strength_waits_until_a_rare_high_card_is_expected_often():
    deck = [1] * 99 + [1000]
    assert "strength" not in audit_deals(dealt(deck, 1, 1, 500), deck).tests
    assert "strength" in audit_deals(dealt(deck, 1, 1, 1000), deck).tests


@pytest.mark.slow
def test_a_ball_at_the_blind_spot_is_caught_nine_times_in_ten():
    rng = np.random.default_rng(1)
    ratio = audit_deals(dealt(range(49), 1, 6, 200), "0-48").could_miss_one
    caught = []
    for draws in np.split(dealt(range(49), 1, 6, 200 * 200), 200):
        lacking = (draws != 0).all(axis=(1, 2))
        draws[lacking & (rng.random(200) < (ratio - 1) * 6 / 43), 0, 0] = 0
        caught.append("rank_counts" in audit_deals(draws, "0-48").failed)
    assert np.mean(caught) == pytest.approx(0.9, abs=0.08)  # 4 standard errors


def counts_of(deals, deck=None):
    report = audit_deals(deals, deck)
    return [{row.what: row for row in table} for table in _hands(report).values()]


def test_poker_hands_have_their_known_probabilities():
    hands = [
        "AS AH 2C 3C 4D",
        "AS AH 2C 2D 4D",
        "AS AH AC 3C 4D",
        "2H 5H 9H JH KH",
        "2H 5H 9H JH KS",
    ]
    (counts,) = counts_of([[hand.split()] for hand in hands] * 2, "standard")
    pair, flush = counts["hands with exactly one pair"], counts["flushes"]
    assert (counts["aces"].seen, pair.seen, flush.seen) == (14, 2, 2)
    assert counts["aces"].expected == pytest.approx(10 * 5 / 13)
    assert pair.expected == pytest.approx(10 * 1_098_240 / 2_598_960)
    assert flush.expected == pytest.approx(10 * 5148 / 2_598_960)


@pytest.mark.parametrize("size", [2, 3, 6, 7])
def test_when_every_hand_comes_once_every_count_is_as_expected(size):
    deck = [Card(n) for n in (0, 1, 2, 3, 4, 5, 13, 14, 26, 52, 53)]
    hands = [[list(hand)] for hand in combinations(deck, size)]
    random.Random(1).shuffle(hands)
    (counts,) = counts_of(hands, deck)
    assert len(counts) == 7 + 2
    for count in counts.values():
        assert count.seen == pytest.approx(count.expected), count.what
        assert not count.unusual


def test_a_rank_is_out_of_range_just_when_its_test_fails():
    for sixes in range(25, 45):
        rolls = np.r_[[6] * sixes, np.arange(100 - sixes) % 5 + 1].reshape(-1, 1, 1)
        np.random.default_rng(1).shuffle(rolls)
        failed = audit_deals(rolls, "1-6").tests["rank_counts"].failed
        assert counts_of(rolls, "1-6")[0]["number 6"].unusual is failed
        assert failed is (sixes > 31)


def test_pairs_and_flushes_are_left_out_where_they_mean_nothing():
    decks = many_orders(shuffles.fisher_yates, 52, 20, seed=1)
    assert [len(counts) for counts in counts_of(decks.reshape(-1, 4, 13))] == [13] * 4
    assert [len(counts) for counts in counts_of(decks[:, None, :6] + 1, "1-52")] == [52]


@pytest.mark.parametrize("flushes", range(3, 9))
def test_flushes_are_out_of_range_just_when_their_test_fails(flushes):
    hands = dealt(range(52), 1, 5, 300)
    hands[np.ptp(hands[:, 0] // 13, axis=1) == 0] = [0, 2, 4, 6, 20]  # no flush but ours
    hands[: 30 * flushes : 30] = dealt(range(13), 1, 5, flushes)
    report = audit_deals(hands)
    found = report.tests["poker_hands"]
    assert found.p_value == pytest.approx(4 * stats.binom.sf(flushes - 1, 300, 5148 / 2_598_960))
    assert counts_of(hands)[0]["flushes"].unusual is found.failed is (flushes > 5)
