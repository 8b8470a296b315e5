"""A deck with copies of its cards is audited as orders, from a record or a function."""

import random
from enum import Enum
from math import comb

import numpy as np
import pytest
from scipy import stats

from cardlab import Card, audit, audit_orders, shuffles
from cardlab.fairness import Orders, many_orders

MAGIC = ["land"] * 24 + ["spell"] * 36
Kind = Enum("Kind", "land spell")


def record(shuffle, faces, copies, runs, seed=1):
    start = np.arange(len(faces), dtype=np.int16).repeat(copies)
    return Orders(start[many_orders(shuffle, len(start), runs, seed)], tuple(faces), start)


def naive(cards):
    for i in range(len(cards)):
        j = random.randrange(len(cards))
        cards[i], cards[j] = cards[j], cards[i]


def test_a_record_is_caught_and_always_gets_the_same_report():
    decks = record(shuffles.naive_swap, range(1, 7), 4, 3000)
    assert "position" in audit_orders(decks).failed
    assert audit_orders(decks) == audit_orders(decks)
    for chained in False, True:
        report = audit_orders(decks, chained=chained)
        assert "told apart at random" in " ".join(report.notes)
        assert ("parity" in report.tests, report.resembles) == (False, "")


@pytest.mark.slow
@pytest.mark.parametrize("chained", [False, True])
def test_false_alarms_stay_under_alpha(chained):
    records = (record(shuffles.fisher_yates, "ab", [2, 4], 60, seed) for seed in range(150))
    alarms = sum(audit_orders(decks, chained=chained, alpha=0.05).biased for decks in records)
    assert alarms <= stats.binom.isf(0.001, 150, 0.05)


def test_a_finding_counts_what_can_be_seen_in_the_record():
    decks = record(shuffles.fisher_yates, ["land", "spell"], [4, 6], 1000)
    decks.decks[::4] = [0, 0, 0, 0, 1, 1, 1, 1, 1, 1]
    tests = audit_orders(decks).tests
    first = (decks.decks == 0).sum(axis=0).max()
    assert f"({first:,} times, against 400 expected)" in tests["position"].finding
    assert "most extreme of 20 counts" in tests["position"].finding
    after = ((decks.decks[:, :-1] == 0) & (decks.decks[:, 1:] == 0)).sum()
    assert f"({after:,} times, against 1,200 expected)" in tests["neighbours"].finding


def test_decks_that_look_the_same_are_repeats():
    decks = record(shuffles.fisher_yates, ["land", "spell"], [24, 36], 40)
    decks.decks[7] = decks.decks[3]
    found = audit_orders(decks).tests["repeats"]
    assert found.p_value == pytest.approx(comb(40, 2) / comb(60, 24), rel=0.01, abs=0)


@pytest.mark.parametrize(
    "deck", [MAGIC, [1, 2, 3] * 4, [Card(0), Card(1)] * 6, [(1, "S"), (2, "S")] * 6]
)
def test_a_function_that_only_moves_its_cards_loses_no_power(deck):
    assert audit(naive, deck, 1200, seed=1).resembles == "naive_swap"


def test_a_seed_inside_the_function_is_named():
    assert audit(shuffles.fixed_seed, MAGIC, 100).resembles == "fixed_seed"


def by_removing(cards):
    order = []
    while cards:
        order.append(random.choice(cards))
        cards.remove(order[-1])
    return order


def from_piles(cards):
    piles = {face: [card for card in cards if card == face] for face in cards}
    return [piles[face].pop() for face in random.sample(cards, len(cards))]


@pytest.mark.parametrize(
    "shuffle", [random.shuffle, np.random.permutation, by_removing, from_piles]
)
def test_a_fair_function_passes_however_it_treats_the_copies(shuffle):
    assert not audit(shuffle, list("aabbbcde"), 2000, seed=1).biased


def test_a_function_that_looks_at_its_cards_is_caught():
    def land_on_top(cards):
        random.shuffle(cards)
        if cards[0] is not Kind.land:
            random.shuffle(cards)

    report = audit(land_on_top, [Kind.land] * 4 + [Kind.spell] * 6, 2000, seed=1)
    assert report.tests["position"].finding.startswith("Card Kind.land lands first")
    assert report.biased
