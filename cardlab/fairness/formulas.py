"""What is known about some shuffles by formula, with no need to run them."""

from collections.abc import Iterable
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

    It is the largest amount by which the probability of any event differs from its fair value.

    >>> round(riffle_distance(7), 3)
    0.334
    """
    times = whole_number(times, "The number of riffles", 0, 100)
    cards = checked_cards(cards)
    fair = Fraction(1, factorial(cards))
    gaps = (
        orders * abs(riffled_probability(sequences, times, cards) - fair)
        for sequences, orders in enumerate(eulerian(cards))
    )
    return float(sum(gaps) / 2)


def riffled_probability(sequences: int, times: int, cards: int) -> Fraction:
    """The probability that riffling gives one particular order with so many rising sequences."""
    piles = 2**times
    return Fraction(comb(piles + cards - sequences, cards), piles**cards)


@cache
def mean_rising_sequences(times: int, cards: int) -> float:
    """The average number of rising sequences after so many riffles.

    >>> round(mean_rising_sequences(7, 52), 1)
    24.7
    """
    mean = 0.0
    for sequences, orders in enumerate(eulerian(cards)):
        mean += sequences * float(orders * riffled_probability(sequences, times, cards))
    return mean


def naive_swap_chances(cards: int) -> NDArray[np.float64]:
    """[card, position]: the exact probability that the naive swap puts each card in each place.

    >>> (27 * naive_swap_chances(3)).round()[1]
    array([10.,  8.,  9.])
    """
    cards = checked_cards(cards)
    return after_swaps_with_any(range(cards), cards)


def after_swaps_with_any(loop: Iterable[int], cards: int) -> NDArray[np.float64]:
    """[card, position]: the probabilities, if each position of `loop` is swapped with any."""
    probabilities = np.eye(cards)
    for i in loop:
        # Whatever is at i goes anywhere, and any card at all may be swapped into i.
        probabilities = probabilities * (1 - 1 / cards) + probabilities[:, [i]] / cards
        probabilities[:, i] = 1 / cards
    return probabilities
