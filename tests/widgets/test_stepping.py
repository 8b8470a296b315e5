import copy

import numpy as np
import pytest

from cardlab import shuffles
from cardlab.widgets import StepThrough
from cardlab.widgets.stepping import describe, record_moves


@pytest.mark.parametrize(
    "shuffle", [s for s in shuffles.METHODS.values() if s is not shuffles.clock_seed]
)
def test_watching_a_shuffle_does_not_change_it(shuffle):
    shuffle(cards := list(range(7)), np.random.default_rng(3))
    moves = record_moves(shuffle, 7, seed=3)
    assert (moves[0].order, moves[-1].order) == (tuple(range(7)), tuple(cards))


def test_each_draw_of_a_swapping_shuffle_is_one_move():
    moves, cards = record_moves(shuffles.naive_swap, 6, seed=1), list(range(6))
    for i, move in zip(range(6), moves[1:], strict=True):
        cards[i], cards[int(move.draw)] = cards[int(move.draw)], cards[i]
        assert move.order == tuple(cards)


def captions(moves):
    return [describe(moves, step) for step in range(1, len(moves))]


@pytest.mark.parametrize("duplicate", [list, list.copy, copy.copy, copy.deepcopy, np.array])
def test_a_shuffle_that_returns_a_new_list_is_not_said_to_move_nothing(duplicate):
    def mine(cards, rng):
        new = duplicate(cards)
        shuffles.fisher_yates(new, rng)
        return new

    *draws, last = captions(record_moves(mine, 6, seed=1))
    assert len(draws) == 5
    assert all("making a new list" in caption for caption in draws)
    assert last.startswith("The list is now")


def test_rejection_says_which_draws_are_wasted():
    taken = set()
    moves = record_moves(shuffles.rejection, 6, seed=1)
    for move, caption in zip(moves[1:], captions(moves), strict=True):
        assert ("already taken" in caption) == (move.draw in taken)
        assert ("The new order gains" in caption) == (move.draw not in taken)
        taken.add(move.draw)
    assert len(moves) - 1 > len(taken) == 6


@pytest.mark.parametrize(
    ("shuffle", "words"), [(shuffles.rejection, "gains"), (shuffles.naive_swap, "swap.")]
)
def test_the_still_is_one_move_of_the_live_widget(shuffle, words):
    steps = StepThrough(shuffle, seed=1)
    still = steps.still().alt
    assert words in still
    assert still in [steps.caption_of(step) for step in range(2, len(steps.moves))]
