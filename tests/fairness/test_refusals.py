import random
import re

import numpy as np
import pytest

from cardlab import assert_fair, audit_deals, audit_orders, shuffles
from cardlab.fairness import many_orders


def draws(balls, count, seed=1):
    return 1 + many_orders(shuffles.fisher_yates, balls, count, seed)[:, None, :5]


@pytest.mark.parametrize("seed", range(3))
def test_balls_that_were_added_are_refused_and_the_advice_gives_the_right_verdicts(seed):
    record = np.concatenate([draws(40, 200, seed), draws(50, 200, seed + 10)])
    with pytest.raises(ValueError, match="balls 41 to 50 come only from draw") as caught:
        audit_deals(record, "1-50")
    row = int(re.search(r"from draw (\d+)", str(caught.value))[1]) - 1
    assert 200 <= row < 205
    assert not audit_deals(record[:row], "1-40").biased
    assert not audit_deals(record[row:], "1-50").biased
    assert audit_deals(record[:row], "1-50").biased  # if the rules did not change


def test_balls_that_were_removed_are_refused():
    with pytest.raises(ValueError, match=r"balls 41 to 50 come only up to draw (19.|200),"):
        audit_deals(np.concatenate([draws(50, 200), draws(40, 200, 2)]), "1-50")


def test_a_ball_that_is_only_rare_or_never_comes_is_a_finding():
    record = draws(49, 1000)
    record[[700, 800, 950], 0, 0] = 50
    assert audit_deals(record, "1-51").biased


def test_a_dealer_that_was_stuck_on_one_deal_is_a_finding():
    assert audit_deals(draws(50, 2).repeat(100, axis=0), "1-50").biased


@pytest.mark.parametrize("count", [10, 30, 300])
def test_fair_draws_are_not_refused(count):
    for record in np.split(draws(50, 20 * count), 20):
        assert audit_deals(record, "1-50", tests="repeats").runs == count


def shuffled_in_place(runs):
    deck = list(range(10))
    rng = random.Random(1)
    for _ in range(runs):
        rng.shuffle(deck)
        yield deck


def test_one_list_many_times_is_refused_and_its_copies_pass():
    decks = list(shuffled_in_place(100))
    for table in decks, [list(range(10)), *decks]:
        with pytest.raises(ValueError, match="decks are one and the same list, 100 times"):
            assert_fair(table)
    for deals in [[deck] for deck in decks], [[[1, 2]]] * 100:
        with pytest.raises(ValueError, match="deals are one and the same list"):
            audit_deals(deals, "0-11")
    copies = audit_orders([list(deck) for deck in shuffled_in_place(100)])
    assert (copies.biased, copies) == (False, audit_orders(shuffled_in_place(100)))


def test_lists_that_are_picked_from_a_few_are_no_mistake():
    rng = random.Random(1)
    both = [[0, 1], [1, 0]]
    assert not audit_orders([rng.choice(both) for _ in range(100)]).biased
