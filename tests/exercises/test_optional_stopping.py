"""Lesson 10 folds away two figures that no cell prints, since they come from the homework."""

import numpy as np
import pytest
from scipy import stats

from cardlab import shuffles
from cardlab.exercises.lesson10 import lowest_p_value
from cardlab.fairness import many_orders

FAIR = 0.096


@pytest.mark.slow
def test_how_many_of_the_lessons_players_complain():
    hands = many_orders(shuffles.fisher_yates, 54, 300_000, seed=1)[:, :17]
    ranks = np.where(hands < 52, hands % 13, -1)
    had_bomb = np.any([(ranks == rank).sum(axis=1) == 4 for rank in range(13)], axis=0)
    lowest = [lowest_p_value(player, FAIR) for player in had_bomb.reshape(600, 500).tolist()]
    assert f"{np.mean(np.array(lowest) < 0.05):.0%}" == "18%"


def test_the_exact_probability_of_a_complaint_in_ten_evenings():
    still_quiet = np.ones(1)  # for each number of bombs so far
    for hands in range(50, 501, 50):
        still_quiet = np.convolve(still_quiet, stats.binom.pmf(range(51), 50, FAIR))
        still_quiet[stats.binom.cdf(range(hands + 1), hands, FAIR) < 0.05] = 0
    assert f"{1 - still_quiet.sum():.0%}" == "15%"
