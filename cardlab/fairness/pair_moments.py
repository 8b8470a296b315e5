"""The exact moments of the number of like pairs that share a hand, in one fair deal."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import perm

# The shapes that one, two or three pairs of cards can form: how many cards there are in each
# connected piece, and in how many ways the shape can be turned into itself.
Shapes = Sequence[tuple[Sequence[int], int]]
ONE_PAIR: Shapes = [((2,), 2)]
TWO_PAIRS: Shapes = [((3,), 2), ((2, 2), 8)]
THREE_PAIRS: Shapes = [((3,), 6), ((4,), 2), ((4,), 6), ((3, 2), 4), ((2, 2, 2), 48)]


@cache
def cumulants(families: tuple[int, ...], hands: tuple[int, ...]) -> tuple[float, float, float]:
    """The mean, variance and third central moment, for families and hands of these sizes.

    >>> [round(moment, 3) for moment in cumulants((13,) * 4, (13,) * 4)[:2]]  # suits in bridge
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
