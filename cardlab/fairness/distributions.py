"""The probability distributions that the tests share: tails for p-values, and power."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

Counts = NDArray[Any]
Probabilities = NDArray[np.float64]
Tails = tuple[float, float]  # the probability of a result this low or lower; this high or higher

POWER = 0.9  # a flaw counts as caught when nine audits in ten catch it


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


def chi_square_power(freedom: int, noncentrality: float, threshold: float) -> float:
    """The probability that a chi-square test fails, if a flaw adds so much to its mean."""
    critical = stats.chi2.isf(min(threshold, 0.5), freedom)
    if noncentrality > 4 * critical + 100:  # it is certain, and scipy would be slow to say so
        return 1.0
    return float(stats.ncx2.sf(critical, freedom, noncentrality))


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
