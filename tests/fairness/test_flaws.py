"""A classic flaw is named with its size, and any other flaw is not."""

import random
from functools import cmp_to_key, partial
from itertools import count

import numpy as np
import pytest

from cardlab import audit, audit_orders, compare, pictures, shuffles
from cardlab.fairness import many_orders

CLASSICS = [
    (shuffles.naive_swap, "naive_swap", "first position to the last that"),
    (shuffles.sattolo, "sattolo", "only 1 in 52 of the orders"),
    (partial(shuffles.random_swaps, swaps=30), "random_swaps", "about 30 swaps"),
    (partial(shuffles.riffle, times=7), "riffle", "about 7 riffles"),
    (shuffles.cut, "cut", "only 52 orders"),
    (partial(shuffles.small_seed, bits=12), "small_seed", "about 12 bits"),
    (shuffles.fixed_seed, "fixed_seed", "the same mixed order"),
    (shuffles.random_comparator, "random_comparator", "Math.random() - 0.5"),
]


def words(report):
    return " ".join(repr(report).split())


def fair(runs, cards=52):
    return many_orders(shuffles.fisher_yates, cards, runs, seed=1)


@pytest.mark.parametrize(("shuffle", "name", "size"), CLASSICS)
def test_a_classic_flaw_is_named_with_its_size_and_its_fix(shuffle, name, size):
    report = audit(shuffle, runs=1500, seed=1)
    assert report.resembles == report.to_dict()["resembles"] == name
    assert name in shuffles.METHODS
    assert all(part in words(report) for part in ("This looks like", size, "The usual fix"))


@pytest.mark.parametrize(
    ("loop", "way"),
    [
        (range(9, -1, -1), "last position to the first"),
        (range(9, 0, -1), "last position to the second"),
        (range(9), "first position to the last but one"),
    ],
)
def test_the_naive_swap_is_named_whichever_way_it_loops(loop, way):
    def shuffle(cards, rng):
        for i, j in zip(loop, rng.integers(10, size=10).tolist(), strict=False):
            cards[i], cards[j] = cards[j], cards[i]

    report = audit(shuffle, cards=10, runs=3000, seed=1)
    assert report.resembles == "naive_swap"
    assert way in words(report)


def sometimes_unshuffled():
    decks = fair(2000)
    decks[::50] = np.arange(52)
    return decks


def deranged():
    decks = fair(5000)
    return decks[(decks != np.arange(52)).all(axis=1)]


def made_by(shuffle, runs=2000, **options):
    return many_orders(partial(shuffle, **options), 52, runs, seed=1)


OTHERS = {
    "keys, which mirror a riffle": lambda: made_by(shuffles.random_keys, keys=100),
    "even orders": lambda: made_by(shuffles.even_only),
    "overhand": lambda: made_by(shuffles.overhand, times=5),
    "modulo": lambda: made_by(shuffles.modulo_bias, bits=7),
    "no card in place, of either parity": deranged,
    "some decks unshuffled": sometimes_unshuffled,
    "no deck shuffled": lambda: [range(52)] * 100,
    "always the same move": lambda: np.tile(np.roll(range(52), 1), (100, 1)),
    "always dealt into five piles": lambda: (
        [tuple(np.argsort(np.arange(52) % 5, kind="stable"))] * 100
    ),
    "each deck twice": lambda: fair(100).repeat(2, axis=0),
    "some rows pasted again": lambda: fair(300)[np.r_[0:300, 100:130]],
    "few seeds and a naive swap": lambda: made_by(shuffles.naive_swap, 4000)[
        np.random.default_rng(1).integers(4000, size=2000)
    ],
    "riffles in sorted order": lambda: np.unique(made_by(shuffles.riffle, times=4), axis=0),
}


@pytest.mark.parametrize("flaw", OTHERS)
def test_another_flaw_gets_no_name(flaw):
    report = audit_orders(OTHERS[flaw]())
    assert report.p_value < 1e-6
    assert report.resembles == ""
    assert "looks like" not in words(report)


@pytest.mark.parametrize("seed", range(6, 10))
def test_with_few_runs_a_mild_flaw_is_not_offered_for_a_stronger_one(seed):
    assert audit(partial(shuffles.overhand, times=20), runs=200, seed=seed).resembles == ""
    last_card_stays = np.insert(many_orders(shuffles.fisher_yates, 51, 40, seed), 51, 51, axis=1)
    assert audit_orders(last_card_stays).resembles == ""


def test_no_name_is_given_on_part_of_the_evidence():
    assert audit(shuffles.sattolo, runs=20, seed=1).resembles == ""
    assert audit(shuffles.sattolo, runs=500, seed=1, tests="fixed_points").resembles == ""
    assert audit(shuffles.fisher_yates, runs=500, seed=1).resembles == ""


def test_a_mystery_is_never_given_away():
    def suspect(cards, rng):
        shuffles.sattolo(cards, rng)

    assert audit(suspect, 10, 100, seed=1).resembles == "sattolo"
    suspect.mystery = True
    for shuffle in suspect, partial(suspect):
        table = compare(shuffle, cards=10, runs=100, seed=1)
        (report,) = table
        shown = [repr(table), table._repr_html_(), repr(report), report._repr_html_()]
        shown += [str(table.to_dict()), pictures.show_report(report, "parity").alt]
        assert report.biased
        assert "sattolo" not in "".join(shown).lower()


def test_the_lessons_puzzles_are_mysteries():
    from cardlab.exercises import DEALERS, SUSPECTS, dealer_for

    for puzzle in *SUSPECTS.values(), *DEALERS.values(), dealer_for("Ann Lee"):
        assert audit(puzzle, cards=54, runs=2).origin.mystery


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shuffle", "name"),
    [
        (shuffles.naive_swap, "naive_swap"),
        (partial(shuffles.random_swaps, swaps=100), "random_swaps"),
        (partial(shuffles.riffle, times=7), "riffle"),
        (shuffles.small_seed, "small_seed"),
        (shuffles.random_keys, ""),
        (shuffles.modulo_bias, ""),
    ],
)
def test_names_hold_with_many_runs(shuffle, name):
    assert audit(shuffle, seed=1).resembles == name


def test_a_seed_from_the_clock_is_named():
    ticks = count()
    shuffle = partial(shuffles.clock_seed, clock=lambda: next(ticks) / 130)
    assert audit(shuffle, runs=400).resembles == "clock_seed"


def sorted_as_in_node(cards, coin):
    """V8's sort of under 64 items: take the first run, and insert the rest by binary search."""
    falling = coin()
    run = 2
    while run < len(cards) and coin() == falling:
        run += 1
    done = cards[:run][::-1] if falling else cards[:run]
    for card in cards[run:]:
        low, high = 0, len(done)
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if coin() else (middle + 1, high)
        done.insert(low, card)
    return done


@pytest.mark.parametrize("cards", [4, 52])
def test_javascripts_random_sort_is_named(cards):
    coin = partial(random.Random(1).getrandbits, 1)
    decks = [sorted_as_in_node(list(range(cards)), coin) for _ in range(2000)]
    assert audit_orders(decks).resembles == "random_comparator"


def test_a_random_sort_that_merges_is_named():
    def shuffle(cards):
        cards.sort(key=cmp_to_key(lambda a, b: random.random() - 0.5))

    assert audit(shuffle, cards=70, runs=500, seed=1).resembles == "random_comparator"
