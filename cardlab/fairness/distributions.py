"""The probability distributions that the tests share: tails for p-values, and power."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from math import perm
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

Counts = NDArray[Any]
Probabilities = NDArray[np.float64]
Tails = tuple[float, float]  # the probability of a result this low or lower; this high or higher

POWER = 0.9  # a flaw counts as caught when nine audits in ten catch it
MOST_EXACT_VARIANCE = 400  # of a Total; past this, the gamma distribution is very close
NEGLIGIBLE = 1e-305
Distribution = tuple[int, Probabilities]  # the lowest value, and the probabilities from there up
# The shapes that one, two or three pairs of cards can form: how many cards there are in each
# connected piece, and in how many ways the shape can be turned into itself.
Shapes = Sequence[tuple[Sequence[int], int]]
ONE_PAIR: Shapes = [((2,), 2)]
TWO_PAIRS: Shapes = [((3,), 2), ((2, 2), 8)]
THREE_PAIRS: Shapes = [((3,), 6), ((4,), 2), ((4,), 6), ((3, 2), 4), ((2, 2, 2), 48)]


def total_of(counts: Counts) -> int:
    """The sum of the values, if counts[k] of them were k.

    >>> total_of(np.array([5, 0, 3]))
    6
    """
    return int(counts @ np.arange(len(counts), dtype=np.int64))


def mean_and_variance(counts: Counts) -> tuple[float, float]:
    """Those of the values, if counts[k] of them were k. Probabilities will do for counts."""
    values = np.arange(len(counts))
    mean = np.average(values, weights=counts)
    variance = np.average((values - mean) ** 2, weights=counts)
    return float(mean), float(variance)


def exact_tails(probabilities: Probabilities, runs: int, total: int) -> Tails:
    """For the sum of `runs` independent values, each of which is k with probabilities[k].

    >>> exact_tails(np.array([0.5, 0.5]), runs=3, total=1)  # one head in three tosses
    (0.5, 0.875)
    """
    sums = np.ones(1)
    for _ in range(runs):
        sums = np.convolve(sums, probabilities)
    return float(sums[: total + 1].sum()), float(sums[total:].sum())


def normal_tails(mean: float, variance: float, total: float) -> Tails:
    """By the normal distribution. The halves allow for the total being a whole number."""
    deviation = variance**0.5
    return stats.norm.cdf(total + 0.5, mean, deviation), stats.norm.sf(total - 0.5, mean, deviation)


def gamma_tails(moments: Any, total: Any, step: float = 1) -> tuple[Any, Any]:
    """By the gamma distribution with the same three moments. Totals lie `step` apart."""
    mean, variance, third_moment = moments
    # This is scipy.stats.pearson3, whose checks take most of the time of a small audit.
    skew = third_moment / variance**1.5
    if skew < 0:
        above, below = gamma_tails((-mean, variance, -third_moment), -total, step)
        return below, above
    z_below = (total + step / 2 - mean) / variance**0.5
    z_above = (total - step / 2 - mean) / variance**0.5
    if skew < 1.6e-5:  # it is as good as normal
        return special.ndtr(z_below), special.ndtr(-z_above)
    shape = 4 / skew**2
    below = special.gammainc(shape, np.maximum(0, shape + z_below * shape**0.5))
    above = special.gammaincc(shape, np.maximum(0, shape + z_above * shape**0.5))
    return below, above


def table_statistic(counts: Counts, expected: Any, cards: int) -> float:
    """Chi-square for a table of where the cards went."""
    pearson = ((counts - expected) ** 2 / expected).sum()
    # Each deck puts every card in exactly one place, so Pearson's sum runs n/(n-1) too high.
    return float(pearson * (cards - 1) / cards)


def normal_power(effect: float, spread: float, runs: int, threshold: float) -> float:
    """The probability that a two-sided test of an average fails, with so many runs.

    `effect` is how far the flaw moves one run's mean, and `spread` is one run's standard deviation
    with the flaw. Both are measured in standard deviations of a fair run.
    """
    critical = stats.norm.isf(threshold / 2)
    margin = abs(effect) * runs**0.5 - critical
    if spread == 0:
        return float(margin > 0)
    return float(stats.norm.cdf(margin / spread))


def chi_square_power(
    freedom: int, noncentrality: float, threshold: float, dispersion: float = 1
) -> float:
    """The probability that a chi-square test fails, if a flaw adds so much to its mean.

    The flaw may also make the statistic's variance `dispersion` times as large.
    """
    critical = stats.chi2.isf(min(threshold, 0.5), freedom)
    if noncentrality > 4 * critical + 100 * dispersion:  # certain, and scipy is slow to say so
        return 1.0
    return float(stats.ncx2.sf(*np.divide([critical, freedom, noncentrality], dispersion)))


def noncentrality_to_catch(freedom: int, threshold: float) -> float:
    """How much a flaw must add to a chi-square's mean, to be caught nine times in ten."""

    def shortfall(noncentrality: float) -> float:
        return POWER - chi_square_power(freedom, noncentrality, threshold)

    return float(optimize.brentq(shortfall, 1e-9, 1e6))


def excess_to_catch(freedom: int, threshold: float, mean: float, variance: float) -> float:
    """By what fraction of its mean one count must be too high, to be caught nine times in ten."""
    critical = stats.chi2.isf(min(threshold, 0.5), freedom)
    freedom_of_the_rest = max(freedom - 1, 1e-9)
    z_scores = stats.norm.ppf(np.linspace(0.005, 0.995, 100))  # the count's own random variation

    def shortfall(excess: float) -> float:
        deviation = (variance * (1 + excess)) ** 0.5  # a larger count varies more
        gaps = excess * mean + z_scores * deviation
        powers = stats.chi2.sf(critical - gaps**2 / variance, freedom_of_the_rest)
        return POWER - float(powers.mean())

    return float(optimize.brentq(shortfall, 0, 1e6))


@dataclass(frozen=True)
class Total:
    """The total for `wanted` cards of a deck of `deck`, a hand of `hand`, and so many deals.

    >>> aces = Total(deck=52, wanted=4, hand=5, deals=200)
    >>> round(aces.mean), aces.usual_range(tail=0.005)
    (77, (57, 98))
    """

    deck: int
    wanted: int
    hand: int
    deals: int

    @property
    def mean(self) -> float:
        return self.deals * self.hand * self.wanted / self.deck

    @property
    def variance(self) -> float:
        return self.mean * (1 - self.wanted / self.deck) * (self.deck - self.hand) / (self.deck - 1)

    @property
    def third_moment(self) -> float:
        n = self.deck
        if n == 2:
            return 0
        return self.variance * (n - 2 * self.wanted) * (n - 2 * self.hand) / (n * (n - 2))

    @property
    def most(self) -> int:
        return self.deals * min(self.wanted, self.hand)

    def tails(self, total: Any) -> tuple[Any, Any]:
        """The probabilities of a total this low or lower, and this high or higher."""
        if self.variance > MOST_EXACT_VARIANCE:
            return gamma_tails((self.mean, self.variance, self.third_moment), total)
        lowest, probabilities = _exact(self)
        padded = np.pad(probabilities, 1)  # for totals that are beyond either end
        index = np.clip(total - lowest + 1, 0, len(padded) - 1)
        below = padded.cumsum()
        above = padded[::-1].cumsum()[::-1]
        return below[index], above[index]

    @cache  # noqa: B019 (a Total is four numbers, and a table asks for the same one many times)
    def usual_range(self, tail: float) -> tuple[int, int]:
        """The lowest and highest totals, leaving out a probability of at most `tail` each side."""
        totals = range(self.most + 1)
        low = bisect_left(totals, True, key=lambda total: self.tails(total)[0] > tail)
        too_high = bisect_left(totals, True, key=lambda total: self.tails(total)[1] <= tail)
        return low, too_high - 1


@lru_cache(maxsize=256)
def _exact(total: Total) -> Distribution:
    """Add up two halves of the deals, so that a million deals take only 40 sums."""
    if total.deals == 1:
        if total.hand == 1:  # its deck may be too large for scipy
            return 0, np.array([total.deck - total.wanted, total.wanted], float) / total.deck
        counts = np.arange(total.most + 1)
        return 0, stats.hypergeom.pmf(counts, total.deck, total.wanted, total.hand)
    half = total.deals // 2
    low_a, a = _exact(Total(total.deck, total.wanted, total.hand, half))
    low_b, b = _exact(Total(total.deck, total.wanted, total.hand, total.deals - half))
    both = np.convolve(a, b)
    kept = np.flatnonzero(both > NEGLIGIBLE)
    return low_a + low_b + int(kept[0]), both[kept[0] : kept[-1] + 1]


@cache
def pair_moments(families: tuple[int, ...], hands: tuple[int, ...]) -> tuple[float, float, float]:
    """The mean, variance and third central moment of the like pairs that share a hand in a deal.

    The arguments are the sizes of the families of like cards, and of the hands.

    >>> [round(moment, 3) for moment in pair_moments((13,) * 4, (13,) * 4)[:2]]  # bridge suits
    [73.412, 44.682]
    """
    mean = _mean_choices(ONE_PAIR, families, hands)
    twos = _mean_choices(TWO_PAIRS, families, hands)
    threes = _mean_choices(THREE_PAIRS, families, hands)
    mean_square = mean + 2 * twos
    mean_cube = mean + 6 * twos + 6 * threes
    variance = mean_square - mean**2
    third_moment = mean_cube - 3 * mean * mean_square + 2 * mean**3
    return float(mean), float(variance), float(third_moment)


def _mean_choices(shapes: Shapes, families: Sequence[int], hands: Sequence[int]) -> Fraction:
    """The mean number of ways to choose some of a deal's like pairs, so as to form these shapes."""
    cards = sum(families)
    total = Fraction(0)
    for pieces, symmetries in shapes:
        if sum(pieces) <= cards:
            ways = _ways(Counter(families), pieces) * _ways(Counter(hands), pieces)
            total += Fraction(ways, symmetries * perm(cards, sum(pieces)))
    return total


def _ways(groups: Counter[int], pieces: Sequence[int]) -> int:
    """The ways to lay out cards in these pieces, if each piece comes from within one group."""
    if not pieces:
        return 1
    first, *rest = pieces
    ways = 0
    for size, count in groups.items():
        if size >= first:
            remaining = groups - Counter([size]) + Counter([size - first])
            ways += count * perm(size, first) * _ways(remaining, rest)
    return ways
