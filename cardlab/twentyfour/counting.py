"""Count the trees that make a target, without listing them."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from cardlab.twentyfour.expressions import OPERATIONS
from cardlab.twentyfour.solver import Hand, Numbers, checked_target, numbers_of, splits


def count_trees(hand: Hand, target: int = 24) -> int:
    """How many different trees make the target, counting mirror images and negative steps too.

    >>> count_trees([4, 6])  # 4 * 6 and 6 * 4
    2
    """
    numbers = numbers_of(hand)
    goal = Fraction(checked_target(target))
    total = 1 if numbers == (target,) else 0
    for small, large in splits(numbers):
        count = 0
        for a, ways in ways_to_make(small).items():
            count += ways * ways_to_finish(a, goal, ways_to_make(large))
        if small == large:  # each tree was met twice, once from each half
            count //= 2
        total += count
    return total


def ways_to_finish(a: Fraction, goal: Fraction, ways: Counter[Fraction]) -> int:
    """How many trees join `a` to some b and make `goal`, if `ways[b]` trees make b."""
    count = 2 * ways[goal - a]  # a + b and b + a
    count += ways[a - goal]  # a - b
    count += ways[goal + a]  # b - a
    if a != 0:
        count += 2 * ways[goal / a]  # a * b and b * a
        count += ways[goal * a]  # b / a
    if a != 0 and goal != 0:
        count += ways[a / goal]  # a / b
    if a == 0 and goal == 0:
        count += 2 * ways.total()  # 0 * b and b * 0, for any b
        count += ways.total() - ways[Fraction(0)]  # 0 / b, unless b is 0
    return count


@lru_cache(maxsize=1024)
def ways_to_make(numbers: Numbers) -> Counter[Fraction]:
    """How many trees make each value from all of the numbers."""
    if len(numbers) == 1:
        return Counter([Fraction(numbers[0])])
    sides = set(splits(numbers))
    sides |= {(large, small) for small, large in splits(numbers)}
    ways: Counter[Fraction] = Counter()
    for left, right in sides:
        for a, left_ways in ways_to_make(left).items():
            for b, right_ways in ways_to_make(right).items():
                for op, operation in OPERATIONS.items():
                    if op != "/" or b != 0:
                        ways[operation(a, b)] += left_ways * right_ways
    return ways
