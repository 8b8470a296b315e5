"""Find the trees that make a target from a hand.

The last operation of any answer joins two parts of the hand. So split the hand in two, look up
what the smaller part can make, and ask whether the larger part can make what is still needed.

No step goes below zero. That loses nothing: wherever a - b is negative, b - a will do, with the
signs above it turned round.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import gcd

from cardlab.arguments import kind_of, whole_number
from cardlab.cards import Card
from cardlab.twentyfour.expressions import OPERATIONS, Expression, Tree, lean_left

Hand = Iterable[int | Card]
Numbers = tuple[int, ...]
MOST_CARDS = 6
LARGEST = 1_000_000
# A numerator and a denominator in lowest terms: as exact as a Fraction, and many times quicker.
Ratio = tuple[int, int]
ZERO = (0, 1)


def solve(hand: Hand, target: int = 24) -> Expression | None:
    """One way to make the target from every card in the hand, or None if there is none.

    >>> solve([3, 3, 8, 8])
    8 / (3 - 8 / 3)
    >>> solve([1, 1, 1, 1]) is None
    True
    """
    tree = next(trees_of(hand, target), None)
    return None if tree is None else Expression(lean_left(tree))


def all_trees(hand: Hand, target: int = 24) -> list[Tree]:
    """Every tree that makes the target without going below zero. a + b and b + a count as one.

    >>> all_trees([2, 3, 4])
    [((4, '*', 3), '*', 2), ((4, '*', 2), '*', 3), ((3, '*', 2), '*', 4)]
    """
    return list(dict.fromkeys(trees_of(hand, target)))


def trees_of(hand: Hand, target: int) -> Iterator[Tree]:
    return trees(numbers_of(hand), (checked_target(target), 1))


def trees(numbers: Numbers, goal: Ratio) -> Iterator[Tree]:
    """The trees that make `goal` from all of `numbers`, one at a time."""
    if len(numbers) == 1 and goal == (numbers[0], 1):
        yield numbers[0]
    for small, large in splits(numbers):
        # Five numbers make too many values to list; it is quicker to search them again.
        possible = values(large) if len(large) < 5 else None
        for a in values(small):
            needs = still_needed(a, goal)
            if a == goal == ZERO:  # 0 × anything and 0 ÷ anything make 0
                needs = needs + [("*", False, b) for b in values(large)]
                needs += [("/", True, b) for b in values(large) if b != ZERO]
            for op, small_first, b in needs:
                if possible is None or b in possible:
                    for y in few_trees(large, b) if len(large) < 4 else trees(large, b):
                        for x in few_trees(small, a):
                            if small == large and op in "+*" and (a, str(x)) > (b, str(y)):
                                continue  # its mirror image comes up too
                            yield (x, op, y) if small_first else (y, op, x)


@lru_cache(maxsize=8192)
def few_trees(numbers: Numbers, goal: Ratio) -> list[Tree]:
    """The trees of up to three numbers, which are few enough to remember."""
    return list(trees(numbers, goal))


@lru_cache(maxsize=8192)
def still_needed(a: Ratio, goal: Ratio) -> list[tuple[str, bool, Ratio]]:
    """What the rest must make to turn `a` into `goal`, as (operation, a comes first?, value)."""
    (p, q), (r, s) = a, goal
    gap = r * q - p * s
    needs = [("-", False, ratio(r * q + p * s, q * s))]
    if gap >= 0:
        needs.append(("+", False, ratio(gap, q * s)))
    if gap <= 0:
        needs.append(("-", True, ratio(-gap, q * s)))
    if p:
        needs += ("*", False, ratio(r * q, s * p)), ("/", False, ratio(r * p, s * q))
        if r:
            needs.append(("/", True, ratio(p * s, q * r)))
    return needs


@lru_cache(maxsize=2048)
def values(numbers: Numbers) -> dict[Ratio, None]:
    """Everything that `numbers` can make, as the keys of a dict, which keep a fixed order.

    >>> list(values((2, 6)))
    [(8, 1), (4, 1), (12, 1), (1, 3), (3, 1)]
    """
    if len(numbers) == 1:
        return {(numbers[0], 1): None}
    made: list[Ratio] = []
    for small, large in splits(numbers):
        for p, q in values(small):
            for r, s in values(large):
                made += (p * s + r * q, q * s), (abs(p * s - r * q), q * s), (p * r, q * s)
                made += (p * s, q * r), (r * q, s * p)
    return {(n // (g := gcd(n, d)), d // g): None for n, d in made if d}


@lru_cache(maxsize=2048)
def splits(numbers: Numbers) -> list[tuple[Numbers, Numbers]]:
    """The ways to part the numbers in two, the smaller part first.

    >>> splits((1, 5, 5))
    [((1,), (5, 5)), ((5,), (1, 5))]
    """
    found: dict[tuple[Numbers, Numbers], None] = {}
    for size in range(1, len(numbers) // 2 + 1):
        # Choices come in dictionary order, and so what they leave behind comes in reverse order.
        rests = reversed(list(combinations(numbers, len(numbers) - size)))
        for small, large in zip(combinations(numbers, size), rests, strict=True):
            if size < len(large) or small <= large:
                found[small, large] = None
    return list(found)


def ratio(numerator: int, denominator: int) -> Ratio:
    """A fraction in lowest terms."""
    common = gcd(numerator, denominator)
    return numerator // common, denominator // common


def numbers_of(hand: Hand) -> Numbers:
    """A hand's numbers from small to large. A card counts as its rank.

    >>> numbers_of([Card.parse("K♠"), 6, Card.parse("A♥")])
    (1, 6, 13)
    """
    kind_of(hand, Iterable, "A hand", "a list of numbers or cards")
    if isinstance(hand, Counter):
        hand = hand.elements()
    elif isinstance(hand, dict):  # its values may be counts, or anything else
        raise ValueError("A hand must be a list of numbers or cards, or a Counter, not a dict.")
    numbers = sorted(map(_number_of, hand))
    if not 1 <= len(numbers) <= MOST_CARDS:
        raise ValueError(f"A hand must have 1 to {MOST_CARDS} numbers, not {len(numbers)}.")
    return tuple(numbers)


def _number_of(card: int | Card) -> int:
    if not isinstance(card, Card):
        return whole_number(card, "Each number in a hand", 0, LARGEST)
    if card.rank is None:
        raise ValueError(f"The {card} has no value in this game: use the cards from ace to king.")
    return card.rank


def checked_target(target: int) -> int:
    """The target as a plain int, if it is within the limit."""
    return whole_number(target, "The target", 0, LARGEST)


def count_trees(hand: Hand, target: int = 24) -> int:
    """How many different trees make the target, counting mirror images and negative steps too.

    >>> count_trees([4, 6])  # 4 * 6 and 6 * 4
    2
    """
    numbers, goal = numbers_of(hand), Fraction(checked_target(target))
    total = 1 if numbers == (target,) else 0
    for small, large in splits(numbers):
        count, others = 0, _ways(large)
        for a, ways in _ways(small).items():
            partners = [goal - a, goal - a, a - goal, goal + a]  # a + b, b + a, a - b and b - a
            if a:
                partners += [goal / a, goal / a, goal * a]  # a * b, b * a and b / a
            if a and goal:
                partners.append(a / goal)
            elif a == goal:  # 0 * b and b * 0 make 0, and so does 0 / b unless b is 0
                count += ways * (3 * others.total() - others[a])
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
