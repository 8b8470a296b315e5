"""Each p-value is pinned to an independent calculation, and each finding to a planted flaw."""

import re
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, permutations, product
from math import comb, erfc, exp, factorial

import numpy as np
import pytest
from scipy import stats

from cardlab import audit, audit_deals, audit_orders, shuffles
from cardlab.fairness import many_orders, naive_swap_chances

RIFFLES = partial(shuffles.riffle, times=4)


def result(orders, key):
    return audit_orders(orders, tests=[key]).tests[key]


def descents(order):
    return sum(a > b for a, b in pairwise(order))


def fixed(order):
    return sum(card == i for i, card in enumerate(order))


def odd(order):
    return sum(a > b for a, b in combinations(order, 2)) % 2


def smaller_tail(measure, orders, seen):
    """By listing every way in which so many fair decks could have fallen."""
    values = list(map(measure, permutations(range(len(orders[0])))))
    totals = [sum(decks) for decks in product(values, repeat=len(orders))]
    return min(sum(t <= seen for t in totals), sum(t >= seen for t in totals)) / len(totals)


@pytest.mark.parametrize(
    "orders",
    [
        [[0, 1, 2, 3], [0, 1, 3, 2], [0, 1, 2, 3]],
        [[3, 2, 1, 0], [3, 2, 0, 1], [3, 2, 1, 0]],
        [[0, 1, 2, 3, 4], [2, 3, 0, 1, 4]],
    ],
)
def test_small_samples_match_a_count_of_every_outcome(orders):
    for key, measure, sides in (
        ("rising", descents, 4),
        ("fixed_points", fixed, 2),
        ("parity", odd, 2),
    ):
        tail = smaller_tail(measure, orders, sum(map(measure, orders)))
        assert result(orders, key).p_value == pytest.approx(min(1, sides * tail)), key


def test_rising_for_many_runs_follows_the_normal_distribution():
    orders = many_orders(partial(shuffles.riffle, times=5), 7, 3000, seed=1)
    one_deck = [descents(order) for order in permutations(range(7))]
    gaps = [
        sum(map(descents, side)) - 3000 * np.mean(one_deck) for side in (orders, orders.argsort())
    ]
    z = (max(map(abs, gaps)) - 0.5) / (3000 * np.var(one_deck)) ** 0.5
    assert z > 3
    assert result(orders, "rising").p_value == pytest.approx(2 * erfc(z / 2**0.5), rel=1e-6, abs=0)


@pytest.mark.parametrize("cards", [3, 20])
def test_fixed_points_for_many_runs_is_close_to_the_exact_distribution(cards):
    in_place = 1580 // cards  # so many decks are not shuffled, and in the rest every card moves
    orders = [range(cards)] * in_place + [np.roll(range(cards), 1)] * (1500 - in_place)
    deranged = [round(factorial(k) / exp(1)) if k else 1 for k in range(cards + 1)]
    one_deck = [comb(cards, k) * deranged[cards - k] / factorial(cards) for k in range(cards + 1)]
    totals = np.fft.irfft(np.fft.rfft(one_deck, 2**15) ** 1500)
    exact = 2 * totals[sum(map(fixed, orders)) :].sum()
    assert result(orders, "fixed_points").p_value == pytest.approx(exact, rel=0.1)


def test_parity_is_a_two_sided_binomial_test():
    orders = [[1, 0, 2]] * 35 + [[0, 1, 2]] * 65
    assert result(orders, "parity").p_value == pytest.approx(stats.binomtest(35, 100).pvalue)
    assert result(orders, "parity").finding.startswith("35 of 100 decks took an odd number")


def quadratic_form(cells_of, orders):
    """The chi-square statistic and its freedom, from the exact covariance of one deck's cells."""
    every = np.array([cells_of(order) for order in permutations(range(len(orders[0])))])
    covariance = np.cov(every.T, bias=True)
    gap = np.sum([cells_of(order) for order in orders], axis=0) - len(orders) * every.mean(axis=0)
    statistic = gap @ np.linalg.pinv(covariance, 1e-9) @ gap / len(orders)
    return statistic, stats.chi2.sf(statistic, np.linalg.matrix_rank(covariance, 1e-9))


def position_cells(order):
    return np.eye(5)[list(order)].ravel()


def neighbour_cells(order):
    return np.bincount([6 * a + b for a, b in pairwise([5, *order, 5])], minlength=36)


def test_the_tables_match_their_exact_covariance():
    orders = many_orders(RIFFLES, 5, 600, seed=1)
    moves = [np.argsort(after)[before] for before, after in pairwise(orders)]
    for key, cells, rows in (
        ("position", position_cells, orders),
        ("neighbours", neighbour_cells, orders),
        ("steps", position_cells, moves),
    ):
        found = result(orders, key)
        assert (found.statistic, found.p_value) == pytest.approx(quadratic_form(cells, rows)), key


def test_rare_repeats_follow_the_birthday_problem():
    orders = many_orders(shuffles.fisher_yates, 10, 200, seed=1)
    orders[7] = orders[3]
    all_different = np.prod([1 - Fraction(k, factorial(10)) for k in range(200)])
    assert result(orders, "repeats").p_value == pytest.approx(float(1 - all_different), rel=1e-4)
    assert result(orders, "repeats").finding.startswith("1 pair of decks is identical")


def test_dense_repeats_are_the_chi_square_on_whole_orders():
    orders = many_orders(shuffles.naive_swap, 3, 1200, seed=1)
    counts = list(Counter(map(tuple, orders.tolist())).values())
    expected = stats.chisquare(counts).pvalue
    assert expected < 0.05
    assert result(orders, "repeats").p_value == pytest.approx(expected, rel=0.05)
    assert f"came up {max(counts)} times" in result(orders, "repeats").finding


def planted(put, cards=10, runs=2000):
    """Fair decks, in every third of which `put` says where one card must go."""
    orders = many_orders(shuffles.fisher_yates, cards, runs, seed=1).tolist()
    for order in orders[::3]:
        card, at = put(order)
        i = order.index(card)
        order[i], order[at] = order[at], order[i]
    return orders


def test_position_names_the_card_and_counts_places_from_0():
    report = audit_orders(planted(lambda order: (3, 6)))
    assert report.tests["position"].finding.startswith("Card 3 lands at position 6 ")
    assert "Positions count from 0" in repr(report)


def test_neighbours_names_which_card_follows_which():
    orders = planted(lambda order: (7, min(order.index(2) + 1, 9)))
    assert result(orders, "neighbours").finding.startswith("Card 7 comes straight after card 2 ")


def test_steps_names_both_places():
    orders = many_orders(shuffles.fisher_yates, 10, 2000, seed=1)
    for before, order in zip(orders[::2], orders[1::2], strict=True):
        order[:] = np.roll(order, 6 - order.tolist().index(before[2]))
    finding = result(orders, "steps").finding
    assert finding.startswith("The card that is at position 2 in one deck is at position 6 in")


def test_rising_and_fixed_points_give_the_averages():
    orders = many_orders(shuffles.riffle, 20, 50, seed=1)
    assert result(orders, "rising").finding.startswith("A deck has 2.0 rising sequences on")
    assert "2.0 stretches of" in result(orders.argsort(), "rising").finding
    assert result([(0, 1, 2, 4, 3)] * 9, "fixed_points").finding.startswith("On average, 3.0 cards")


def test_the_typical_error_is_close_to_the_true_one():
    report = audit(shuffles.naive_swap, 10, 200_000, seed=1, tests=["position"])
    true = np.sqrt(np.mean((10 * naive_swap_chances(10) - 1) ** 2))
    quoted = re.search(r"typical error is ([\d.]+)%", report.tests["position"].finding)
    assert float(quoted[1]) == pytest.approx(100 * true, abs=0.6)


@pytest.mark.parametrize("key", ["position", "steps"])
def test_a_table_that_a_cut_makes_uneven_by_chance_gives_no_estimates(key):
    reports = [audit(shuffles.cut, runs=1000, seed=seed, tests=key) for seed in range(20)]
    assert 3 < sum(report.biased for report in reports) < 17
    assert not any("typical error is" in r.tests[key].finding or r.runs_to_catch for r in reports)


@pytest.mark.parametrize(("shuffle", "dispersion"), [(shuffles.cut, 51), (shuffles.naive_swap, 1)])
def test_the_dispersion_is_how_far_the_cards_move_together(shuffle, dispersion):
    test = audit(shuffle, runs=1000, seed=1, tests="position").tests["position"].test
    assert test.dispersion == pytest.approx(dispersion, rel=0.25)


@pytest.mark.slow
def test_what_a_pass_could_have_missed_is_caught_nine_times_in_ten():
    n, runs, rng = 12, 300, np.random.default_rng(1)
    report = audit(shuffles.fisher_yates, n, runs, seed=1, tests=["position"])

    def one_card(orders):  # card 0 comes first so many times too often
        for order in orders[: rng.binomial(runs, (report.could_miss_one - 1) / (n - 1))]:
            order[order.argmin()], order[0] = order[0], 0

    def all_cards(orders):  # every card stays in its own half of the deck a little too often
        some = orders[: rng.binomial(runs, report.could_miss)]
        some[:] = np.take_along_axis(some, (some >= n // 2).argsort(kind="stable"), axis=1)

    for spoil in one_card, all_cards:
        caught = 0
        for orders in np.split(many_orders(shuffles.fisher_yates, n, 300 * runs, rng), 300):
            spoil(orders)
            caught += result(orders, "position").failed
        assert caught / 300 == pytest.approx(0.9, abs=0.07)  # 4 standard errors


def test_drift_is_spearmans_correlation_with_its_exact_distribution_for_few_cards():
    orders = [[4, 3, 2, 0, 1], [3, 4, 1, 2, 0]]

    def products(order):
        return sum(card * i for i, card in enumerate(order))

    found = result(orders, "drift")
    assert found.statistic == pytest.approx(
        np.mean([stats.spearmanr(o, range(5))[0] for o in orders])
    )
    tail = smaller_tail(products, orders, sum(map(products, orders)))
    assert found.p_value == pytest.approx(2 * tail)


def test_one_order_of_366_with_a_drift_is_biased():
    noise = np.random.default_rng(1).normal(size=366)
    tries = (np.argsort(noise - slope * np.arange(366)) for slope in np.arange(0, 0.01, 2e-6))
    order = next(order for order in tries if stats.spearmanr(order, range(366))[0] <= -0.226)
    report = audit_orders([order])
    assert report.failed == ["drift"]
    assert report.tests["drift"].statistic == pytest.approx(-0.226, abs=5e-4)
    assert report.tests["drift"].p_value == pytest.approx(erfc(0.226 * (365 / 2) ** 0.5), rel=0.05)
    assert "end near the bottom" in report.tests["drift"].finding


def test_drift_stands_in_for_position_only_under_30_runs():
    few, many = (audit(shuffles.riffle, runs=runs, seed=1).tests for runs in (29, 30))
    assert list(few) == ["drift", "rising", "fixed_points", "parity", "repeats"]
    assert (len(many), "drift" in many) == (7, False)
    assert "stay near it" in few["drift"].finding
    assert audit(shuffles.naive_swap, runs=500, seed=1, tests=["drift"]).biased


def test_drift_for_many_runs_follows_the_normal_distribution():
    orders = many_orders(shuffles.naive_swap, 6, 400, seed=1)
    every = np.array(list(permutations(range(6)))) @ np.arange(6)
    z = (abs((orders @ np.arange(6)).sum() - 400 * every.mean()) - 0.5) / (20 * every.std())
    assert result(orders, "drift").p_value == pytest.approx(erfc(z / 2**0.5), rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("first", "words"), [(65, "30% too often (65"), (35, "30% too seldom (35")]
)
def test_a_finding_says_which_way_a_count_is_off(first, words):
    finding = result([[0, 1]] * first + [[1, 0]] * (100 - first), "position").finding
    assert f"card 0 lands first about {words} times, against 50 expected)" in finding.lower()


@pytest.mark.parametrize("seed", range(10))
def test_no_card_is_blamed_for_a_cut(seed):
    cuts = many_orders(shuffles.cut, 52, 1000, seed=seed)
    chain = (cuts[:, :1].cumsum(axis=0) + np.arange(52)) % 52
    for report in audit_orders(cuts), audit_orders(chain, chained=True):
        assert report.biased
        for key in {"position", "steps"} & set(report.failed):
            assert "No single count of the 2,704 is enough" in report.tests[key].finding


def test_a_count_that_stands_out_by_itself_is_blamed():
    tests = audit(shuffles.riffle, runs=1000, seed=1).tests
    assert "That is the most extreme of 2,704 counts." in tests["position"].finding
    assert "poor guide" not in tests["fixed_points"].finding


def test_a_fair_count_is_not_blamed_when_its_table_fails_for_another_reason():
    few = audit(shuffles.sattolo, runs=300, seed=1).tests
    assert few["position"].finding.startswith("The counts of how often each card lands in each")
    tests = audit(shuffles.sattolo, seed=1).tests  # by now a card that never stays put stands out
    assert "No single count" not in tests["position"].finding
    deals = many_orders(shuffles.naive_swap, 52, 300, seed=1).reshape(-1, 4, 13)
    assert "No single count" in audit_deals(deals).tests["seats"].finding


def test_steps_does_not_blame_the_last_deck_for_uneven_positions():
    tests = audit(shuffles.riffle, 10, 300, seed=1).tests
    assert "even if no deck depends on the last" in tests["steps"].finding


def test_an_average_of_a_few_unmoved_decks_is_not_trusted():
    cuts = [np.roll(range(52), 0 if k < 4 else k) for k in range(52)]
    assert result(cuts, "fixed_points").failed
    assert "average a poor guide" in result(cuts, "fixed_points").finding


@pytest.mark.parametrize("runs", [10, 100])
def test_a_test_that_passed_claims_no_flaw(runs):
    decks = many_orders(shuffles.fisher_yates, 52, runs, seed=1)
    for report in audit_orders(decks), audit_deals(decks.reshape(-1, 4, 13)):
        assert not report.biased
        for test in report.to_dict()["tests"].values():
            assert test["finding"].endswith(" That was not enough to fail the test.")
            assert not re.search("tended|typical error|too |chance makes|fails", test["finding"])
