"""What is known about some shuffles by formula, with no need to run them."""

from fractions import Fraction
from functools import cache
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import checked_cards, whole_number


@cache
def eulerian(cards: int) -> list[int]:
    """[k]: how many orders have k rising sequences.

    >>> eulerian(3)
    [0, 1, 4, 1]
    """
    counts = [0, 1]
    for n in range(2, cards + 1):
        counts.append(0)
        counts = [0] + [k * counts[k] + (n - k + 1) * counts[k - 1] for k in range(1, n + 1)]
    return counts


def riffle_distance(times: int, cards: int = 52) -> float:
    """How far from fair a deck is after so many riffles, from 1 down to 0 (Bayer and Diaconis).

    It is the largest amount by which the chance of any event differs from its fair chance.

    >>> round(riffle_distance(7), 3)
    0.334
    """
    piles, n = 2 ** whole_number(times, "The number of riffles", 0, 100), checked_cards(cards)
    fair = Fraction(1, factorial(n))
    gaps = (
        orders * abs(Fraction(comb(piles + n - k, n), piles**n) - fair)
        for k, orders in enumerate(eulerian(n))
    )
    return float(sum(gaps) / 2)


def naive_swap_chances(cards: int) -> NDArray[np.float64]:
    """[card, position]: the exact chance that the naive swap puts each card in each place.

    >>> (27 * naive_swap_chances(3)).round()[1]
    array([10.,  8.,  9.])
    """
    n = checked_cards(cards)
    chances = np.eye(n)
    for i in range(n):
        # Whatever is at i goes anywhere, and any card at all may be swapped into i.
        chances = chances * (1 - 1 / n) + chances[:, [i]] / n
        chances[:, i] = 1 / n
    return chances
