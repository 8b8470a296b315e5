"""Find the trees that make a target from a hand.

The last operation of any answer joins two parts of the hand. So split the hand in two, look up
what the smaller part can make, and ask whether the larger part can make what is still needed.

No step goes below zero. That loses nothing: wherever a - b is negative, b - a will do, with the
signs above it turned round.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from math import gcd

from cardlab.arguments import kind_of, whole_number
from cardlab.cards import Card
from cardlab.twentyfour.expressions import Expression, Tree, lean_left

# A numerator and a denominator in lowest terms: as exact as a Fraction, and many times quicker.
Ratio = tuple[int, int]
ZERO = (0, 1)
# How to finish a tree: the operation, whether the part in hand comes first, and the other value.
Need = tuple[str, bool, Ratio]

Hand = Iterable[int | Card]
Numbers = tuple[int, ...]
MOST_CARDS = 6
LARGEST = 1_000_000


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
    """`trees`, for a hand and a target as a caller gives them."""
    numbers = numbers_of(hand)
    goal = (checked_target(target), 1)
    return trees(numbers, goal)


def trees(numbers: Numbers, goal: Ratio) -> Iterator[Tree]:
    """The trees that make `goal` from all of `numbers`, one at a time."""
    if len(numbers) == 1 and goal == (numbers[0], 1):
        yield numbers[0]
    for small, large in splits(numbers):
        # Five numbers make too many values to list; it is quicker to search them again.
        possible = values(large) if len(large) < 5 else None
        for a in values(small):
            needs = still_needed(a, goal)
            if a == goal == ZERO:
                needs = needs + ways_to_keep_zero(values(large))
            for need in needs:
                _, _, b = need
                if possible is None or b in possible:
                    yield from joined_trees(small, a, large, need)


def joined_trees(small: Numbers, a: Ratio, large: Numbers, need: Need) -> Iterator[Tree]:
    """Each tree that makes `a` from `small`, joined to each that meets the need from `large`."""
    op, small_first, b = need
    large_trees = few_trees(large, b) if len(large) < 4 else trees(large, b)
    has_mirror_image = small == large and op in ("+", "*")  # and only one of the two is kept
    for y in large_trees:
        for x in few_trees(small, a):
            if has_mirror_image and (a, str(x)) > (b, str(y)):
                continue
            yield (x, op, y) if small_first else (y, op, x)


@lru_cache(maxsize=8192)
def few_trees(numbers: Numbers, goal: Ratio) -> list[Tree]:
    """The trees of up to three numbers, which are few enough to remember."""
    return list(trees(numbers, goal))


@lru_cache(maxsize=8192)
def still_needed(a: Ratio, goal: Ratio) -> list[Need]:
    """The values b with which one operation turns `a`, or p/q, into `goal`, or r/s."""
    p, q = a
    r, s = goal
    gap = r * q - p * s  # the numerator of goal - a
    needs = [("-", False, ratio(r * q + p * s, q * s))]  # b - a, with b = goal + a
    if gap >= 0:
        needs.append(("+", False, ratio(gap, q * s)))  # b + a, with b = goal - a
    if gap <= 0:
        needs.append(("-", True, ratio(-gap, q * s)))  # a - b, with b = a - goal
    if p != 0:
        needs.append(("*", False, ratio(r * q, s * p)))  # b * a, with b = goal / a
        needs.append(("/", False, ratio(r * p, s * q)))  # b / a, with b = goal * a
    if p != 0 and r != 0:
        needs.append(("/", True, ratio(p * s, q * r)))  # a / b, with b = a / goal
    return needs


def ways_to_keep_zero(others: Iterable[Ratio]) -> list[Need]:
    """Anything times 0 is 0, and so is 0 divided by anything but 0."""
    products = [("*", False, b) for b in others]
    quotients = [("/", True, b) for b in others if b != ZERO]
    return products + quotients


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
                made.append((p * s + r * q, q * s))  # p/q + r/s
                made.append((abs(p * s - r * q), q * s))  # the larger minus the smaller
                made.append((p * r, q * s))  # p/q * r/s
                made.append((p * s, q * r))  # p/q divided by r/s
                made.append((r * q, s * p))  # r/s divided by p/q
    return {ratio(top, bottom): None for top, bottom in made if bottom != 0}


@lru_cache(maxsize=2048)
def splits(numbers: Numbers) -> list[tuple[Numbers, Numbers]]:
    """The ways to split the numbers in two, the smaller part first.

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
