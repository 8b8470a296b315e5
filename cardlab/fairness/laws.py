"""What chance alone does: exact distributions for a fair shuffle, and two famous unfair ones."""

from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, stats

from cardlab.arguments import checked_cards, whole_number

Chances = NDArray[np.float64]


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


def rising_law(cards: int) -> Chances:
    """[k]: the chance that a fair shuffle makes k rising sequences."""
    orders = factorial(cards)
    return np.array([count / orders for count in eulerian(cards)])


def fixed_points_law(cards: int) -> Chances:
    """[k]: the chance that a fair shuffle leaves k cards in place."""
    none_in_place = list(accumulate((-1) ** m / factorial(m) for m in range(cards + 1)))
    return np.array([none_in_place[cards - k] * (1 / factorial(k)) for k in range(cards + 1)])


def exact_tails(law: Chances, runs: int, total: int) -> tuple[float, float]:
    """The chances that `runs` draws from `law` add up to at most, and to at least, `total`."""
    sums = np.ones(1)
    for _ in range(runs):
        sums = np.convolve(sums, law)
    return float(sums[: total + 1].sum()), float(sums[total:].sum())


def normal_tails(mean: float, variance: float, total: int) -> tuple[float, float]:
    """The same two chances from the bell curve. The halves allow for a total being whole."""
    spread = variance**0.5
    return stats.norm.cdf(total + 0.5, mean, spread), stats.norm.sf(total - 0.5, mean, spread)


def chance_of_a_match(cards: int) -> float:
    """The chance that two fair decks have the same fingerprint: equal, or by a 64-bit accident."""
    return 1 / factorial(cards) + 2.0**-64


def repeats_tail(pairs: int, cards: int, runs: int) -> float:
    """The chance of at least so many pairs of equal decks."""
    p, trials = chance_of_a_match(cards), comb(runs, 2)
    if runs * p < 0.01:
        return float(stats.poisson.sf(pairs - 1, trials * p))
    # Three equal decks make three pairs at once, which gives the count a longer tail than
    # Poisson's. Match its mean, variance and skew; for very many runs this becomes chi-square.
    variance = trials * p * (1 - p)
    third = variance * (1 - 2 * p) + 6 * comb(runs, 3) * (p**2 - p**3)
    return float(stats.pearson3.sf(pairs - 0.5, third / variance**1.5, trials * p, variance**0.5))


def visible_bias(cards: int, runs: int, alpha: float) -> float:
    """The typical relative error in a card's chances that the position test sees 9 times in 10."""
    freedom = (cards - 1) ** 2
    bar = stats.chi2.isf(alpha, freedom)
    if alpha >= 0.9:
        return 0.0
    shift = optimize.brentq(lambda s: stats.ncx2.sf(bar, freedom, s) - 0.9, 1e-9, 4 * bar + 50)
    return float((shift / (runs * (cards - 1))) ** 0.5)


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


def naive_swap_chances(cards: int) -> Chances:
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
