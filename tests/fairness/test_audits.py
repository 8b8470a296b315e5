import json
import random
import re
import runpy
import traceback
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from functools import partial, wraps
from itertools import accumulate, combinations, pairwise

import numpy as np
import pytest
from scipy import stats

from cardlab import Card, Deck, audit, audit_orders, compare, exact_odds, shuffles
from cardlab.fairness import batched, many_orders
from cardlab.fairness.order_tests import Parity
from cardlab.fairness.testing import Sample


@pytest.mark.slow
@pytest.mark.parametrize(("cards", "runs"), [(3, 30), (5, 200), (8, 12), (52, 30)])
def test_false_alarms_stay_under_alpha(cards, runs):
    orders = many_orders(shuffles.library_shuffle, cards, 300 * runs, seed=1)
    alarms = sum(audit_orders(part, alpha=0.05).biased for part in np.split(orders, 300))
    assert alarms <= stats.binom.isf(0.001, 300, 0.05)


@pytest.mark.slow
@pytest.mark.parametrize("key", ["position", "neighbours", "steps"])
def test_chi_square_statistics_have_the_right_scale(key):
    reports = [audit(shuffles.fisher_yates, 5, 200, seed, tests=[key]) for seed in range(400)]
    assert stats.kstest([report.p_value for report in reports], "uniform").pvalue > 0.001


@pytest.mark.parametrize(
    ("shuffle", "runs", "key"),
    [
        (shuffles.naive_swap, 1000, "position"),
        (shuffles.sattolo, 12, "fixed_points"),
        (partial(shuffles.random_swaps, swaps=100), 60, "fixed_points"),
        (shuffles.cut, 3, "rising"),
        (shuffles.cut, 30, "neighbours"),
        (partial(shuffles.riffle, times=7), 80, "rising"),
        (partial(shuffles.overhand, times=10), 100, "neighbours"),
        (shuffles.random_comparator, 500, "position"),
        (shuffles.modulo_bias, 8000, "position"),
        (shuffles.small_seed, 1500, "repeats"),
        (shuffles.random_keys, 5000, "rising"),
        (shuffles.even_only, 30, "parity"),
        (partial(shuffles.clock_seed, clock=lambda: 0), 2, "repeats"),
    ],
)
def test_each_flaw_is_caught_by_its_test(shuffle, runs, key):
    assert key in audit(shuffle, runs=runs, seed=1).failed


def test_even_orders_pass_the_position_test():
    assert audit(shuffles.even_only, runs=50_000, seed=1).failed == ["parity"]


def test_decks_that_depend_on_the_one_before_fail_only_the_steps_test():
    orders = many_orders(shuffles.fisher_yates, 20, 1000, seed=1)
    for before, order in pairwise(orders):  # the last card of one deck stays last half the time
        if before[0] % 2:
            at = order.tolist().index(before[-1])
            order[[at, -1]] = order[[-1, at]]
    assert "last in one deck is last in the next" in audit_orders(orders).tests["steps"].finding
    assert audit_orders(orders).tests["steps"].failed


@pytest.mark.parametrize("cards", [5, 64, 65, 256])
def test_the_counts_match_plain_loops_across_batches(cards, monkeypatch):
    orders = many_orders(shuffles.naive_swap, cards, 40, seed=1).tolist()
    monkeypatch.setattr(batched, "BATCH_RUNS", (7, 7))
    tests = audit_orders(orders).tests

    def cells(key):
        return {cell: count for cell, count in np.ndenumerate(tests[key].counts) if count}

    assert cells("position") == Counter((card, i) for o in orders for i, card in enumerate(o))
    assert cells("neighbours") == Counter(p for o in orders for p in pairwise([cards, *o, cards]))
    assert cells("steps") == Counter(
        (i, b.index(card)) for a, b in pairwise(orders) for i, card in enumerate(a)
    )
    assert tests["repeats"].statistic == sum(a == b for a, b in combinations(orders, 2))
    assert tests["parity"].statistic == sum(
        sum(a > b for a, b in combinations(o, 2)) % 2 for o in orders
    )
    assert tests["fixed_points"].statistic == (np.array(orders) == np.arange(cards)).sum() / 40


def test_a_report_says_what_is_wrong_in_card_terms():
    report = audit(shuffles.naive_swap, cards=54, runs=300_000, seed=1, tests=["position"])
    card, _ = np.unravel_index(report.tests["position"].counts.argmax(), (54, 54))
    assert f"The {Card(card).name} lands" in report.tests["position"].finding
    assert "% too often" in report.tests["position"].finding
    assert "p-value < 1e-300" in repr(report)
    assert report.p_value > 0
    assert json.loads(json.dumps(report.to_dict()))["tests"]["position"]["failed"] is True


def test_a_pass_says_what_it_could_have_missed():
    few, many = (audit(shuffles.fisher_yates, runs=runs, seed=1) for runs in (400, 40_000))
    assert "no bias found" in repr(few)
    assert f"about {few.could_miss:.0%}" in few._repr_html_()
    assert f"one position {few.could_miss_one:.1f} times as often" in few._repr_html_()
    assert few.could_miss == pytest.approx(10 * many.could_miss)
    assert 0.11 < few.could_miss < 0.14  # the naive swap is 11% off, and needs about 500 runs


def test_with_few_runs_tests_are_left_out_and_named():
    report = audit(shuffles.fisher_yates, runs=10, seed=1)
    assert list(report.tests) == ["drift", "rising", "fixed_points", "parity", "repeats"]
    assert "position, neighbours, steps" in repr(report)


@pytest.mark.parametrize(
    "shuffle",
    [
        random.shuffle,
        np.random.permutation,
        lambda cards: random.sample(cards, len(cards)),
        lambda cards, rng: tuple(rng.permutation(cards)),
        lambda cards, rng: rng.permutation(cards).astype(float),
    ],
)
def test_functions_as_people_write_them(shuffle):
    assert not audit(shuffle, cards=10, runs=500, seed=1, alpha=1e-9).biased


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda cards: cards[:-1], "no card 4"),
        (lambda cards: [0, 1, 2, 3, 3], "card 3 twice and no card 4"),
        (lambda cards: [*cards, 9], "9, which is not in the deck"),
        (lambda cards: [-1, 1, 2, 3, 4], "-1, which is not in the deck"),
        (lambda cards: [0, 1, 2, 3, 260], "260, which is not in the deck"),
        (lambda cards: [0, 1, 2, 3, "x"], "'x', which is not in the deck"),
        (lambda cards: [0, 1, 2, 3, 4.5], "4.5, which is not in the deck"),
    ],
)
def test_a_spoiled_deck_shows_the_run_and_the_card(spoil, complaint):
    runs = iter(range(1, 101))
    with pytest.raises(ValueError, match=f"In run 17, .*{complaint}"):
        audit(lambda cards: spoil(cards) if next(runs) == 17 else cards, cards=5, runs=100)


def test_an_exception_keeps_its_own_traceback():
    def broken(cards):
        return cards[99]

    with pytest.raises(IndexError) as caught:
        audit(broken)
    assert traceback.extract_tb(caught.tb)[-1].name == "broken"


def test_the_same_seed_gives_the_same_report():
    first, again, other = (audit(shuffles.fisher_yates, runs=25_000, seed=s) for s in (1, 1, 2))
    assert first == again != other


def test_compare_has_a_row_for_each_shuffle_and_escapes_names():
    def mine(cards):
        cards.reverse()

    mine.__name__ = "<b>mine</b>"
    table = compare(shuffles.fisher_yates, mine, runs=100, seed=1, tests=["position"])
    assert [report.biased for report in table] == [False, True]
    assert table[0] == audit(shuffles.fisher_yates, runs=100, seed=1, tests=["position"])
    assert [line.split()[0] for line in repr(table).splitlines()[1:3]] == [r.name for r in table]
    assert "<b>mine" not in table._repr_html_() + table[1]._repr_html_()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"cards": 501}, "from 2 to 500, not 501"),
        ({"runs": 10**9}, "from 1 to 100,000,000"),
        ({"runs": 2.5}, "not 2.5"),
        ({"seed": "abc"}, "not 'abc'"),
        ({"alpha": 5}, "between 0 and 1, not 5"),
        ({"tests": ["colour"]}, "one of position, .*not 'colour'"),
        ({"tests": []}, "empty"),
        ({"tests": ["position"], "runs": 10}, "at least 30 runs, not 10"),
        ({"shuffle": partial(shuffles.riffle, times=-1)}, "not -1"),
    ],
)
def test_bad_options(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        audit(**{"shuffle": shuffles.fisher_yates} | options)


def test_a_start_order_renumbers_the_cards():
    start = np.random.default_rng(1).permutation(20)
    moves = many_orders(shuffles.sattolo, 20, 50, seed=1)
    assert "fixed_points" not in audit_orders(start[moves]).failed
    for given in (start, start + 1):
        report = audit_orders(start[moves] + 1, start=given)
        assert report.tests["fixed_points"].statistic == 0


def test_a_chain_is_tested_by_its_steps():
    moves = many_orders(shuffles.riffle, 20, 50, seed=1)
    chain = [np.arange(20)]
    for move in moves:
        chain.append(chain[-1][move])
    expected = [test.p_value for test in audit_orders(moves).tests.values()][:7]
    for report in audit_orders(chain, chained=True), audit_orders(chain[1:], range(20), True):
        assert [test.p_value for test in report.tests.values()] == expected


def test_any_table_will_do():
    orders = many_orders(shuffles.naive_swap, 6, 40, seed=1)
    cards = [[Card(n + 20) for n in order] for order in orders]
    tables = orders + 1, orders.astype(float), cards, [list(map(str, row)) for row in cards]
    for table in (*tables, iter(orders.tolist())):
        assert audit_orders(table).p_value == audit_orders(orders).p_value


def test_the_tests_share_alpha_and_the_report_shows_the_threshold():
    report = audit(shuffles.fisher_yates, runs=200, seed=33)
    smallest = min(test.p_value for test in report.tests.values())
    assert 0.01 / 7 < smallest < 0.01
    assert (report.p_value, report.biased) == (pytest.approx(7 * smallest), False)
    assert "fails if its p-value is at most 0.0014." in repr(report)
    for alpha, biased in (6.99 * smallest, False), (7.01 * smallest, True):
        assert audit(shuffles.fisher_yates, runs=200, seed=33, alpha=alpha).biased is biased


@pytest.mark.parametrize(
    ("deck", "options", "start"),
    [
        (range(1, 11), {}, "1 to 10"),
        (range(1, 11), {"start": [3, 2, 1, *range(4, 11)]}, "3 to 1, 4 to 10"),
        (Deck(), {}, "A♦ to K♦, A♣ to K♣, A♥ to K♥, A♠ to K♠"),
        ([2, 1, 3], {"chained": True}, "2, 1, 3"),
    ],
)
def test_a_report_on_records_states_the_start(deck, options, start):
    report = audit_orders([tuple(deck)] * 3, **options)
    assert f"this order, top card first: {start}." in " ".join(report.notes)


def test_a_chain_speaks_of_steps():
    report = audit_orders([np.roll(range(10), k) for k in range(5)], chained=True)
    assert report.tests["repeats"].finding.startswith("6 pairs of steps are identical")
    assert not any("deck" in test.finding for test in report.tests.values())


def test_a_shuffle_with_a_deck_of_its_own_is_shown_how_to_wrap(tmp_path):
    assert audit(list.reverse, runs=40).biased
    assert not audit(lambda cards: None, cards=2, runs=2).biased  # chance could do that
    for own_deck in Deck().shuffle, lambda: None, lambda cards: Deck().shuffle():
        with pytest.raises(ValueError, match="wrap it like this") as caught:
            audit(own_deck, runs=40)
    assert "gave the cards back unchanged every time" in str(caught.value)
    (tmp_path / "advice.py").write_text(str(caught.value).split("like this: ")[1])
    mine = runpy.run_path(tmp_path / "advice.py", {"Deck": Deck})["mine"]
    assert not audit(mine, runs=40, alpha=1e-9).biased


def test_counts_do_not_overflow_where_a_tally_has_32_bits():
    test = Parity(Sample(6 * 10**9, "ab", "ab"))
    for _ in range(3):
        test.add(np.array([10**9, 10**9], np.int32))
    assert (test.statistic(), test.p_value()) == (3 * 10**9, pytest.approx(1, abs=1e-4))


@pytest.mark.parametrize("shuffle", [random.shuffle, np.random.permutation])
def test_a_seed_also_seeds_the_global_generators_and_puts_them_back(shuffle):
    def states():
        return random.getstate(), str(np.random.get_state())  # noqa: NPY002

    before = states()
    first, again, other = (audit(shuffle, 10, 100, seed) for seed in (1, 1, 2))
    assert first == again != other
    with pytest.raises(ValueError, match="5 cards, not 52"):
        audit(lambda cards: random.sample(cards, 5), seed=1)
    assert states() == before
    assert audit(shuffle, 10, 100) != audit(shuffle, 10, 100)
    rng = np.random.default_rng(1)
    assert audit(shuffle, 10, 100, rng) != audit(shuffle, 10, 100, rng)


def test_seeding_the_global_generators_takes_no_draws_from_rng():
    def mine(cards, rng):
        rng.shuffle(cards)

    report = audit(mine, 10, 100, seed=1)
    assert report.tests == audit_orders(many_orders(mine, 10, 100, 1), tests=report.tests).tests


@dataclass
class OwnCard:
    """It compares by value, and cannot be hashed or sorted."""

    face: str

    def __str__(self):
        return self.face


def king_first(cards, rng):
    rng.shuffle(cards)
    return sorted(cards, key=lambda card: card.face != "K")


@pytest.mark.parametrize("wrap", [lambda cards: cards, deepcopy])
def test_cards_may_be_ones_own_objects(wrap):
    deck = [OwnCard(face) for face in "AQKJT"]
    report = audit(lambda cards, rng: wrap(king_first(cards, rng)), deck, 100, seed=1)
    assert report.tests["position"].finding.startswith("Card K lands first")
    assert report.tests["position"].counts[2, 0] == 100
    assert deck == [OwnCard(face) for face in "AQKJT"]


def test_own_cards_give_the_same_p_values_as_numbers():
    nameless = [object() for _ in range(6)]
    for shuffle in shuffles.naive_swap, shuffles.random_comparator:
        expected = audit(shuffle, 6, 100, seed=1)
        assert audit(shuffle, nameless, 100, seed=1) == expected


@pytest.mark.parametrize(
    ("shuffle", "cards", "complaint"),
    [
        (lambda cards: cards[1:], ["K", "Q", "J"], "no card K"),
        (lambda cards: [0, 1, 2], [10, 20, 30], "returned 0, which is not one of the cards"),
        (lambda cards: [1, 2, 2], [1, 2, 1], "1 of card 1 in place of 2"),
        (lambda cards: [1, 1], [1, 1], "All the cards are the same"),
        (random.shuffle, ["K"], "from 2 to 500, not 1"),
    ],
)
def test_own_cards_that_go_wrong(shuffle, cards, complaint):
    with pytest.raises(ValueError, match=complaint):
        audit(shuffle, cards)


def test_a_function_that_takes_no_cards_is_shown_a_line_that_works(tmp_path):
    def new_deck():
        return [3, 1, 2]

    with pytest.raises(ValueError, match="new_deck takes no cards") as caught:
        audit(new_deck)
    (line,) = re.findall(r"audit_orders\(.*\)", str(caught.value))
    (tmp_path / "advice.py").write_text(f"report = {line}")
    names = {"audit_orders": audit_orders, "new_deck": new_deck}
    assert runpy.run_path(tmp_path / "advice.py", names)["report"].runs == 10_000


def falls_back_on_the_clock(cards, rng=None):
    if rng is None:
        rng = random.Random(1_700_000_000)  # the clock, in a second that does not end
    rng.shuffle(cards)


def uses_the_random_module(cards, rng=random):
    for i in range(len(cards)):
        j = rng.randrange(i, len(cards))
        cards[i], cards[j] = cards[j], cards[i]


def test_an_audit_leaves_a_parameter_with_a_default_alone():
    assert audit(falls_back_on_the_clock, runs=100, seed=1).resembles == "fixed_seed"
    assert audit(falls_back_on_the_clock, list("abcdefgh"), 100, seed=1).biased
    first, again = (audit(uses_the_random_module, 10, 100, seed=1) for _ in range(2))
    assert (first, first.name, first.biased) == (again, "uses_the_random_module", False)
    own = np.random.default_rng(1)
    audit(partial(shuffles.cut, rng=own), runs=5)
    assert own.random() != np.random.default_rng(1).random()


def test_a_deck_still_lends_its_seeded_generator_to_a_function_that_can_use_it():
    decks = [Deck(seed=seed) for seed in (1, 1, 2)]
    for deck in decks:
        deck.shuffle(falls_back_on_the_clock)
    assert list(decks[0]) == list(decks[1]) != list(decks[2])
    assert len(exact_odds(falls_back_on_the_clock)) == 6
    decks[0].shuffle(uses_the_random_module)
    assert list(decks[0]) != list(decks[1])


def riffled(times, decks, seed):
    return many_orders(partial(shuffles.riffle, times=times), 52, decks, seed)


@pytest.mark.parametrize("seed", range(5))
def test_too_few_riffles_fail_whatever_they_started_from(seed):
    start = np.random.default_rng(seed).permutation(52)
    night = list(accumulate(riffled(3, 25, seed), lambda deck, move: deck[move], initial=start))
    assert "rising_steps" in audit_orders(night[1:]).failed
    assert "rising_steps" in audit_orders(start[riffled(3, 25, seed)]).failed


def test_the_note_on_the_start_leads_to_a_named_flaw():
    start = np.random.default_rng(1).permutation(52)
    moves = riffled(3, 100, seed=1)
    night = list(accumulate(moves, lambda deck, move: deck[move], initial=start))
    assert "chained=True" in " ".join(audit_orders(night).notes)
    assert audit_orders(night).resembles == audit_orders(start[moves]).resembles == ""
    assert audit_orders(night, chained=True).resembles == "riffle"
    assert audit_orders(start[moves], start=start).resembles == "riffle"


def test_rising_steps_is_rising_on_the_steps_across_batches(monkeypatch):
    monkeypatch.setattr(batched, "BATCH_RUNS", (7, 7))
    orders = many_orders(shuffles.naive_swap, 9, 36, seed=1)
    found = audit_orders(orders).tests["rising_steps"]
    steps = [np.argsort(before)[after] for before, after in pairwise(orders)]
    expected = audit_orders(steps).tests["rising"]
    assert (found.counts.tolist(), found.p_value) == (expected.counts.tolist(), expected.p_value)


def test_the_verdict_on_random_swaps_says_that_it_depends_on_their_number():
    table = compare(shuffles.random_swaps, cards=20, runs=50, seed=1)
    for shown in table, table[0]:
        assert "for 20 swaps. It depends on the number" in " ".join(repr(shown).split())


def test_a_decorator_that_takes_no_keywords_is_given_none():
    wrapped = wraps(shuffles.sattolo)(lambda *arguments: shuffles.sattolo(*arguments))
    assert audit(wrapped, cards=10, runs=100, seed=1).resembles == "sattolo"
