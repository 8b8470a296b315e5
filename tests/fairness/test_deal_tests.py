from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from cardlab import audit_deals, pictures, read_deals, shuffles
from cardlab.fairness import many_orders
from cardlab.fairness.deal_tests import Dealing
from cardlab.fairness.distributions import pair_moments

TWO_KINDS = np.array([0] * 24 + [1] * 36)


def dealt(cards, hands, size, deals, seed=1):
    orders = many_orders(shuffles.fisher_yates, len(cards), deals, seed)
    return np.asarray(cards)[orders[:, : hands * size]].reshape(deals, hands, size)


@pytest.mark.parametrize(
    ("families", "hands", "mean", "variance"),
    [
        ((13,) * 4, (13,) * 4, 73.41176, 44.68159),
        ((4,) * 13, (13,) * 4, 18.35294, 13.74818),
        ((4,) * 13 + (2,), (17,) * 3, 22.52411, 15.06284),
        ((4,) * 13, (2,) * 6, 0.35294, 0.33354),
    ],
)
def test_the_pairs_in_well_known_games(families, hands, mean, variance):
    assert pair_moments(families, hands)[:2] == pytest.approx((mean, variance), abs=1e-5)


def test_the_pairs_match_a_count_of_every_deal():
    pairs = [
        sum(a == b for hand in (deck[:4], deck[4:7]) for a, b in combinations(hand, 2))
        for deck in set(permutations("aaaabbbc"))
    ]
    expected = np.mean(pairs), np.var(pairs), stats.moment(pairs, 3)
    assert pair_moments((4, 3, 1), (4, 3)) == pytest.approx(expected)


def test_copies_is_close_to_its_exact_distribution():
    lands = [2] * 9 + [3] * 8 + [4] * 2 + [1]
    deals = [[["land"] * k + ["spell"] * (7 - k)] for k in lands * 3]
    pairs = [k * (k - 1) // 2 + (7 - k) * (6 - k) // 2 for k in range(8)]
    one_deal = np.bincount(pairs, stats.hypergeom.pmf(range(8), 60, 24, 7))
    totals = np.fft.irfft(np.fft.rfft(one_deal, 2048) ** 60)
    exact = 2 * totals[: 3 * sum(pairs[k] for k in lands) + 1].sum()
    found = audit_deals(deals, "land*24 spell*36").tests["copies"]
    assert found.p_value == pytest.approx(exact, rel=0.1)


def test_seats_is_pearsons_sum_with_the_unseen_cards_scaled_for_the_deck():
    deals = dealt([*range(5)] * 3, 2, 4, 100)
    table = [np.bincount(deals[:, hand].ravel()) for hand in (0, 1)]
    statistic = stats.chi2_contingency([*table, 300 - sum(table)]).statistic * 14 / 15
    found = audit_deals(deals, "0-4*3").tests["seats"]
    assert (found.statistic, found.p_value) == pytest.approx(
        (statistic, stats.chi2.sf(statistic, 8))
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cards", "hands", "size", "deck", "deals"),
    [(range(52), 4, 13, None, 16), (range(52), 6, 2, None, 40), (TWO_KINDS, 1, 7, "0*24 1*36", 10)],
)
def test_false_alarms_stay_under_alpha(cards, hands, size, deck, deals):
    records = np.split(dealt(cards, hands, size, 300 * deals), 300)
    alarms = sum(audit_deals(record, deck, 0.05).biased for record in records)
    assert alarms <= stats.binom.isf(0.001, 300, 0.05)


def test_a_favoured_seat_is_named():
    decks = dealt(range(52), 1, 52, 600)[:, 0]
    for deck in decks[:200]:
        deck[:] = np.roll(deck, 13 - deck.tolist().index(39))
    report = audit_deals(decks.reshape(-1, 4, 13))
    fraction = (decks[:, 13:26] == 39).sum() / 600
    assert report.failed[0] == "seats"
    assert report.tests["seats"].finding.startswith(
        f"East holds the ace of spades in {fraction:.0%} of deals, against 25% expected."
    )
    assert "East holds" in pictures.show_report(report, "seats").alt


@pytest.mark.parametrize(
    ("hands", "words"),
    [
        (1, "Ball 49 came up in 0% of draws"),
        (3, "Seat 1 holds card 49 in 0% of deals"),
    ],
)
def test_a_card_that_never_comes(hands, words):
    report = audit_deals(dealt(range(1, 49), hands, 6, 600), "1-49")
    assert report.tests["seats"].finding.startswith(words)
    assert report.biased


def test_hands_that_are_too_even_or_too_bunched():
    decks = dealt(range(52), 1, 52, 16)[:, 0]
    by_suit = np.take_along_axis(decks, (decks // 13).argsort(kind="stable"), axis=1)
    even, bunched = by_suit.reshape(-1, 13, 4).transpose(0, 2, 1), by_suit.reshape(-1, 4, 13)
    assert "are more evenly mixed than" in audit_deals(even).tests["suits"].finding
    assert "are more bunched than" in audit_deals(bunched).tests["suits"].finding
    assert "more evenly mixed" in audit_deals(bunched).tests["ranks"].finding
    assert audit_deals(even).failed == ["suits"]


def test_order_inside_a_hand_means_nothing():
    deals = dealt(range(52), 4, 13, 16)
    assert audit_deals(np.sort(deals)) == audit_deals(deals)
    again = audit_deals(np.concatenate([deals, np.sort(deals[:1]), deals[1:2, ::-1]]))
    assert again.tests["repeats"].statistic == 1


def test_rare_repeats_follow_the_birthday_problem():
    deals = dealt(range(1, 50), 1, 6, 100)
    deals[1] = deals[0]
    found = audit_deals(deals, "1-49").tests["repeats"]
    assert found.p_value == pytest.approx(4950 / 13_983_816, rel=1e-3)


def test_the_report_says_what_was_left_out():
    report = audit_deals(dealt([*range(52)] * 6, 3, 2, 20), "standard*6")
    assert {"suits", "ranks"} <= set(report.tests)
    assert "until there are 53 deals: seats" in repr(report)
    assert "repeats" not in repr(report)
    asked = audit_deals(dealt([*range(52)] * 6, 3, 2, 20), "standard*6", tests=["suits", "repeats"])
    assert "do not apply to such cards: repeats" in repr(asked)
    with pytest.raises(ValueError, match="copies test needs at least 10 deals, not 3"):
        audit_deals(dealt(TWO_KINDS, 1, 7, 3), "0*24 1*36")


def test_the_count_in_one_deal_is_hypergeometric():
    deck = Counter(land=5, spell=3, bomb=1)
    sample = Dealing(10, [*deck], [*deck], deck=deck, sizes=[4, 2], seats="AB", dealt=None)
    expected = stats.hypergeom.stats(9, [[5], [3], [1]], [4, 2, 3])
    assert np.array(sample.one_deal(sample.copies)) == pytest.approx(np.array(expected))


def test_a_pass_speaks_for_the_rarest_card_in_the_smallest_hand():
    deals = dealt([0] * 12 + [1] * 2 + [2] * 6, 1, 10, 1000)[:, 0].tolist()
    report = audit_deals([[deal[:8], deal[8:]] for deal in deals], "0*12 1*2 2*6", tests="seats")
    mean, variance = 1000 * np.array(stats.hypergeom.stats(20, 2, 2))
    gap = (report.could_miss_one - 1) * mean
    power = stats.ncx2.sf(stats.chi2.isf(0.01, 4), 4, gap**2 / variance)
    assert power == pytest.approx(0.9, abs=0.04)


@pytest.mark.slow
def test_what_a_pass_could_have_missed_is_caught_nine_times_in_ten():
    rng, caught = np.random.default_rng(1), 0
    ratio = audit_deals(dealt(range(52), 1, 5, 500), tests=["seats"]).could_miss_one
    for hands in np.split(dealt(range(52), 1, 5, 300 * 500), 300):
        lacking = np.flatnonzero((hands != 0).all(axis=(1, 2)))
        hands[lacking[: rng.binomial(len(lacking), (ratio - 1) * 5 / 47)], 0, 0] = 0
        caught += audit_deals(hands, tests=["seats"]).biased
    assert caught / 300 == pytest.approx(0.9, abs=0.07)  # 4 standard errors


@pytest.mark.slow
@pytest.mark.parametrize(("deals", "caught"), [(12, False), (60, True)])
def test_a_pass_says_when_even_a_card_that_always_comes_could_be_missed(deals, caught):
    records = np.split(dealt(range(52), 1, 52, 100 * deals)[:, 0], 100)
    report = audit_deals(records[0].reshape(-1, 4, 13), tests=["seats"])
    assert ("even a single card always reaching one hand" in report._repr_html_()) is not caught
    assert (report.could_miss_one == 4) is not caught
    found = 0
    for decks in records:
        stacked = np.array([np.roll(deck, -deck.argmin()) for deck in decks])
        found += audit_deals(stacked.reshape(-1, 4, 13), tests=["seats"]).biased
    assert (found >= 90) is caught


def test_a_rare_card_is_pooled_and_leaves_seats_on_for_the_rest():
    deals = dealt([0] * 24 + [1] * 35 + [2], 1, 7, 100)
    deals[:, 0, 0] = 0
    found = audit_deals(deals, "0*24 1*35 2*1").tests["seats"]
    pooled = audit_deals(deals % 2, "0*25 1*35").tests["seats"]
    assert found.failed
    assert (found.statistic, found.p_value) == pytest.approx((pooled.statistic, pooled.p_value))
    assert found.counts.shape == (3, 2)


@pytest.mark.parametrize("tosses", [30, 50, 100])
def test_a_coin_raises_no_more_false_alarms_than_alpha(tosses):
    rate = 0
    for heads in range(tosses // 2):
        record = np.r_[[1] * heads, [2] * (tosses - heads)].reshape(-1, 1, 1)
        if audit_deals(record, "1-2", tests="repeats").biased:
            rate += 2 * stats.binom.pmf(heads, tosses, 0.5)
    assert 0.004 < rate <= 0.01


@pytest.mark.parametrize(
    ("deck", "size", "assumed"),
    [
        (
            "2-12",
            1,
            "every number is equally likely. That is not true of the total of several dice",
        ),
        ("2-12", 2, "every ball is equally likely."),
        ("2*5 3-12", 2, "each card comes in proportion to its copies."),
    ],
)
def test_the_report_says_what_it_takes_for_fair(deck, size, assumed):
    report = audit_deals(dealt(range(2, 13), 1, size, 50), deck)
    assert assumed in " ".join(repr(report).split())
    assert ("dice" in repr(report)) == (size == 1)


def test_rolls_that_share_a_line_are_not_listed_by_line(tmp_path):
    (tmp_path / "rolls.txt").write_text("6 6 6 1 2\n" * 20)
    report = audit_deals(
        read_deals(tmp_path / "rolls.txt", deck="1-6", columns="1-5", replace=True)
    )
    assert "came up 60 times. With one number in each draw" in report.tests["repeats"].finding
