import random
from collections import Counter
from functools import partial

import numpy as np
import pytest
from scipy import stats

from cardlab import exact_odds, shuffles
from cardlab.fairness import many_orders
from cardlab.fairness.batched import sorted_decks, twin_of
from cardlab.fairness.twins import TWINS

VARIANTS = [
    *TWINS,
    partial(shuffles.random_swaps, swaps=3),
    partial(shuffles.riffle, times=3),
    partial(shuffles.overhand, times=2),
    partial(shuffles.random_keys, keys=3),
    partial(shuffles.modulo_bias, bits=3),
]


class Tape:
    """Hands out the same draws, and notes their ranges, however they are asked for."""

    def __init__(self, seed):
        self.source, self.ranges = random.Random(seed), []

    def integers(self, below, size=(), dtype=int):
        draws = np.empty(size, dtype)
        draws.flat = [self.source.randrange(below) for _ in range(draws.size)]
        self.ranges += [below] * draws.size
        return draws[()]


@pytest.mark.parametrize("shuffle", [s for s in VARIANTS if s is not shuffles.library_shuffle])
@pytest.mark.parametrize("cards", [2, 5, 54, 300])
def test_a_twin_makes_the_same_draws_and_the_same_deck(shuffle, cards):
    for seed in range(3):
        plain, batched = Tape(seed), Tape(seed)
        deck, decks = list(range(cards)), sorted_decks(cards, 1)
        shuffle(deck, plain)
        twin_of(shuffle)(decks, batched)
        assert decks[:, 0].tolist() == deck
        assert batched.ranges == plain.ranges


def test_the_library_twin_is_the_library_shuffle_on_each_deck():
    decks, rng = sorted_decks(54, 5), np.random.default_rng(1)
    twin_of(shuffles.library_shuffle)(decks, np.random.default_rng(1))
    for column in decks.T:
        deck = list(range(54))
        shuffles.library_shuffle(deck, rng)
        assert column.tolist() == deck


@pytest.mark.parametrize(
    "shuffle",
    [
        s
        for s in VARIANTS
        if s not in (shuffles.rejection, shuffles.random_keys, shuffles.modulo_bias)
    ],
)
def test_decks_in_one_batch_have_the_plain_shuffles_exact_odds(shuffle):
    odds, seen = (
        exact_odds(shuffle, 3),
        Counter(map(tuple, many_orders(shuffle, 3, 20_000, 1).tolist())),
    )
    assert set(seen) == set(odds)
    assert (
        stats.chisquare([seen[o] for o in odds], [20_000 * float(p) for p in odds.values()])[1]
        > 1e-4
    )


def test_only_a_built_in_method_has_a_twin():
    def fisher_yates(cards, rng):
        cards.reverse()

    assert twin_of(fisher_yates) is twin_of(partial(fisher_yates)) is None
    assert twin_of(partial(partial(shuffles.riffle), times=7)) is not None
