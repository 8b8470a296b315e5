import numpy as np
import pytest

from cardlab import shuffles
from cardlab.widgets.stepping import record_moves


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
