"""How often some cards come to one hand, over many fair deals: a sum of hypergeometric counts."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from scipy import stats

from cardlab.fairness.distributions import Probabilities, gamma_tails

EXACT_UP_TO = 400  # the total's variance; past this, the gamma distribution is very close
NEGLIGIBLE = 1e-305
Distribution = tuple[int, Probabilities]  # the lowest value, and the probabilities from there up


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
        if self.variance > EXACT_UP_TO:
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
        counts = np.arange(total.most + 1)
        return 0, stats.hypergeom.pmf(counts, total.deck, total.wanted, total.hand)
    half = total.deals // 2
    low_a, a = _exact(Total(total.deck, total.wanted, total.hand, half))
    low_b, b = _exact(Total(total.deck, total.wanted, total.hand, total.deals - half))
    both = np.convolve(a, b)
    kept = np.flatnonzero(both > NEGLIGIBLE)
    return low_a + low_b + int(kept[0]), both[kept[0] : kept[-1] + 1]
