import copy
import inspect
import logging
import random
import secrets
import time
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from cardlab import exact_odds, shuffles
from cardlab.fairness import exact, many_orders, naive_swap_chances, riffle_distance
from cardlab.fairness.exact import ScriptedRng, every_path


def test_the_naive_swap():
    assert [27 * p for p in exact_odds(shuffles.naive_swap).values()] == [4, 5, 5, 5, 4, 4]
    odds = exact_odds(shuffles.naive_swap, cards=4)
    assert [256 * p for p in odds.values()][:6] == [10, 10, 10, 14, 11, 9]
    assert (odds.paths, odds.unexplored) == (256, 0)


@pytest.mark.parametrize(
    "shuffle",
    [
        shuffles.fisher_yates,
        shuffles.library_shuffle,
        lambda cards, rng: rng.permutation(cards),
        lambda cards, rng: rng.permutation(len(cards)),
        lambda cards, rng: rng.permutation(cards, axis=0),
        lambda cards, rng: rng.permutation([cards], axis=1)[0],
        lambda cards, rng: rng.shuffle(rows := np.c_[cards, cards]) or rows[:, 1],
        lambda cards, rng: np.random.default_rng(rng).permutation(cards),
        lambda cards, rng: [cards.pop(rng.integers(n).item()) for n in (4, 3, 2, 1)],
        lambda cards, rng: [cards.pop(rng.integers(n + 0.5)) for n in (4, 3, 2, 1)],
        lambda cards, rng: rng.choice(cards, size=len(cards), replace=False),
        lambda cards, rng: [cards.pop(rng.choice(len(cards))) for _ in range(4)],
        lambda cards, rng: [cards.pop(i) for i in rng.integers([4, 3, 2, 1])],
        lambda cards, rng: [cards.pop(rng.integers(1, n, endpoint=True) - 1) for n in (4, 3, 2, 1)],
    ],
)
def test_fair_shuffles_however_they_draw(shuffle):
    assert exact_odds(shuffle, 4) == dict.fromkeys(permutations(range(4)), Fraction(1, 24))


def test_an_order_that_never_comes_up_has_chance_zero():
    odds = exact_odds(shuffles.sattolo)
    assert (set(odds), odds[0, 1, 2]) == ({(1, 2, 0), (2, 0, 1)}, 0)


def test_a_loop_without_a_bound_says_what_it_left():
    odds = exact_odds(shuffles.rejection, cards=2)
    assert odds.unexplored == Fraction(1, 2**19) == 1 - sum(odds.values())
    assert odds[0, 1] == odds[1, 0]
    assert "1.9e-06" in repr(odds)


@pytest.mark.parametrize(
    ("shuffle", "cards", "complaint"),
    [
        (lambda cards, rng: sorted(cards, key=lambda _: rng.random()), 3, "rng.random cannot be"),
        (random.shuffle, 3, "somewhere other than rng"),
        (np.random.permutation, 3, "somewhere other than rng"),
        (secrets.SystemRandom().shuffle, 3, "somewhere other than rng"),
        (shuffles.clock_seed, 3, "reads the clock|somewhere other than rng"),
        (lambda cards, rng: rng.choice(cards, 3, False, [0.2, 0.3, 0.5]), 3, "with weights"),
        (lambda cards, rng: rng.permuted(cards), 3, "rng.permuted cannot be"),
        (shuffles.fisher_yates, 52, "more than 1,048,576 paths"),
        (shuffles.naive_swap, 8, "more than 1,048,576 paths"),
        (lambda cards, rng: rng.choice(cards, 3), 3, "twice"),
    ],
)
def test_what_cannot_be_listed_is_said(shuffle, cards, complaint):
    with pytest.raises(ValueError, match=complaint):
        exact_odds(shuffle, cards)


OUTSIDE = np.random.default_rng(1)


@pytest.mark.parametrize(
    "outside",
    [
        random.Random(1).shuffle,
        random.shuffle,
        lambda cards: random.Random().shuffle(cards),
        type("Mine", (random.Random,), {})(1).shuffle,
        np.random.shuffle,
        OUTSIDE.shuffle,
        lambda cards: np.random.default_rng().shuffle(cards),
        secrets.SystemRandom().shuffle,
    ],
)
def test_outside_randomness_on_one_rare_path_is_refused(outside):
    def shuffle(cards, rng):
        if rng.integers(500) == 123:
            outside(cards)

    with pytest.raises(ValueError, match="its paths cannot be listed"):
        exact_odds(shuffle, cards=20)


@pytest.mark.parametrize(
    "seeded",
    [
        lambda seed, cards: random.seed(seed) or random.shuffle(cards),
        lambda seed, cards: np.random.seed(seed) or np.random.shuffle(cards),  # noqa: NPY002
        lambda seed, cards: np.random.RandomState(seed).shuffle(cards),
    ],
)
def test_a_generator_that_is_seeded_from_rng_is_followed(seeded):
    def order(seed):
        seeded(seed, cards := [0, 1, 2])
        return tuple(cards)

    odds = exact_odds(lambda cards, rng: seeded(int(rng.integers(300)), cards))
    assert odds == {o: Fraction(k, 300) for o, k in Counter(map(order, range(300))).items()}


@pytest.mark.parametrize("draw", [lambda rng: rng.random(), copy.copy, copy.deepcopy])
def test_a_shuffles_own_except_cannot_hide_a_refusal(draw):
    def shuffle(cards, rng):
        with suppress(Exception):
            draw(rng)

    with pytest.raises(ValueError, match="cannot be listed"):
        exact_odds(shuffle)


def test_a_shuffle_may_log_and_time_itself(caplog):
    def shuffle(cards, rng):
        start = time.perf_counter()
        shuffles.cut(cards, rng)
        logging.warning("took %s", time.perf_counter() - start)

    assert exact_odds(shuffle) == exact_odds(shuffles.cut)
    assert "took" in caplog.text


@pytest.fixture
def slept(monkeypatch):
    """The seconds that were waited, with no real waiting."""
    seconds = []
    monkeypatch.setattr(exact, "time", SimpleNamespace(sleep=seconds.append))
    return seconds


def test_a_shuffle_seeded_by_the_clock_is_refused_whatever_the_time(slept):
    shuffle = partial(shuffles.clock_seed, clock=lambda: sum(slept))
    for _ in range(30):  # two cards keep their order from one second to the next half of the time
        with pytest.raises(ValueError, match="reads the clock"):
            exact_odds(shuffle, cards=2)


def test_only_a_shuffle_that_draws_nothing_is_waited_for(slept):
    exact_odds(shuffles.cut)
    assert exact.odds_without_waiting(list.reverse, 3, 100) == {(2, 1, 0): 1}
    assert slept == []
    assert exact_odds(list.reverse) == {(2, 1, 0): 1}
    assert slept == [1]


def test_a_fixed_order_may_be_written_for_three_cards_only(slept):
    assert exact_odds(lambda cards: [cards[1], cards[0], cards[2]]) == {(1, 0, 2): 1}


def test_outside_randomness_is_refused_with_few_cards_and_few_paths():
    for seed in range(30):
        outside = random.Random(seed)
        with pytest.raises(ValueError, match="somewhere other than rng"):
            exact_odds(outside.shuffle, cards=2)


def test_a_bare_except_cannot_hide_that_a_path_was_cut_short():
    def shuffle(cards, rng):
        with suppress(BaseException):
            shuffles.rejection(cards, rng)

    assert exact_odds(shuffle, cards=2).unexplored == Fraction(1, 2**19)


def test_the_naive_swaps_exact_map():
    chances = 54 * naive_swap_chances(54)
    assert [chances[53, 52], chances[1, 0], chances.max()] == pytest.approx([1.352804] * 3)
    assert chances[53, 0] == chances.min() == pytest.approx(0.742646)


def test_the_riffle_curve():
    curve = [round(riffle_distance(times), 3) for times in range(5, 11)]
    assert curve == [0.924, 0.614, 0.334, 0.167, 0.085, 0.043]
    odds = exact_odds(partial(shuffles.riffle, times=2), cards=5)
    distance = sum(abs(odds[order] - Fraction(1, 120)) for order in permutations(range(5))) / 2
    assert riffle_distance(2, cards=5) == float(distance)


@pytest.mark.parametrize(("swaps", "expected"), [(54, 7.9055), (100, 2.2168), (200, 1.0279)])
def test_cards_left_in_place_by_random_swaps(swaps, expected):
    orders = many_orders(partial(shuffles.random_swaps, swaps=swaps), 54, 20_000, seed=1)
    in_place = (orders == np.arange(54)).sum(axis=1)
    assert abs(in_place.mean() - expected) < 4 * in_place.std() / 20_000**0.5


def test_rockets_by_seat_after_a_naive_swap():
    jokers = many_orders(shuffles.naive_swap, 54, 200_000, seed=1)[:, :51] >= 52
    share = (jokers.reshape(-1, 3, 17).sum(axis=2) == 2).mean(axis=0)
    assert share == pytest.approx([0.06161, 0.08923, 0.13558], abs=0.003)  # 4 standard errors


@pytest.mark.parametrize("method", ["integers", "choice", "shuffle", "permutation"])
def test_the_stand_in_takes_numpys_arguments(method):
    real = getattr(np.random.Generator, method)
    names = list(inspect.signature(real).parameters)
    assert list(inspect.signature(getattr(ScriptedRng, method)).parameters) == names


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.integers(2.9),
        lambda rng: rng.integers(-1.5, 2.5, endpoint=True),
        lambda rng: rng.integers([1.5, 0], [3, 2.5]),
        lambda rng: rng.integers(2, size=(2, 1), dtype=np.uint8),
        lambda rng: rng.integers(2, dtype=bool),
        lambda rng: rng.integers(3, size=0),
        lambda rng: rng.choice(3),
        lambda rng: rng.choice(["a", "b"], 2),
        lambda rng: rng.choice([[1, 2, 3], [4, 5, 6]], 2, replace=False, axis=1),
        lambda rng: rng.permutation(np.eye(3), axis=1),
    ],
)
def test_the_stand_in_has_numpys_outcomes(draw):
    outcomes, real = {repr(draw(rng)) for rng in every_path(100)}, np.random.default_rng(1)
    assert outcomes == {repr(draw(real)) for _ in range(300)}
