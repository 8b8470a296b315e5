"""How many trees make a target, counting mirror images and negative steps too."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from cardlab.twentyfour.expressions import OPERATIONS
from cardlab.twentyfour.hands import Hand, Numbers, numbers_of
from cardlab.twentyfour.solver import splits

GOAL = Fraction(24)


def count_trees(hand: Hand) -> int:
    """The number of different trees of this hand whose value is 24.

    >>> count_trees([4, 6])  # 4 * 6 and 6 * 4
    2
    """
    numbers = numbers_of(hand)
    total = int(numbers == (24,))
    for small, large in splits(numbers):
        count, others = 0, _ways(large)
        for a, ways in _ways(small).items():
            partners = [GOAL - a, GOAL - a, a - GOAL, GOAL + a]  # a + b, b + a, a - b and b - a
            partners += [GOAL / a, GOAL / a, a / GOAL, GOAL * a] if a else []
            count += ways * sum(others[b] for b in partners)
        total += count // 2 if small == large else count  # equal halves met each tree twice
    return total


@lru_cache(maxsize=1024)
def _ways(numbers: Numbers) -> Counter[Fraction]:
    """How many trees make each value."""
    ways = Counter(map(Fraction, numbers) if len(numbers) == 1 else [])
    for left, right in {pair for split in splits(numbers) for pair in (split, split[::-1])}:
        for a, left_ways in _ways(left).items():
            for b, right_ways in _ways(right).items():
                for op in "+-*/" if b else "+-*":
                    ways[OPERATIONS[op](a, b)] += left_ways * right_ways
    return ways
