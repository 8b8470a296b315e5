"""The tests of dealt hands. Order inside a hand means nothing, and some cards may be unseen.

A batch is an array [place, deal], with the hands one after another, and each card as its kind.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from math import ceil, factorial, perm, prod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from cardlab.cards import Card
from cardlab.fairness import order_tests
from cardlab.fairness.batched import Batch
from cardlab.fairness.order_tests import Chances, Counts, Failed, Sample, Test
from cardlab.fairness.report import BlindSpot, beside, percent

FEWEST_DEALS = 10
# The shapes that one, two or three pairs of cards can form: how many cards there are in each
# connected piece, and in how many ways the shape can be turned into itself.
SHAPES = (
    [((2,), 2)],
    [((3,), 2), ((2, 2), 8)],
    [((3,), 6), ((4,), 2), ((4,), 6), ((3, 2), 4), ((2, 2, 2), 48)],
)


@dataclass(frozen=True, kw_only=True)
class Dealing(Sample):
    """Deals of hands with these sizes, from a deck with so many copies of each kind of card."""

    deck: Counter[Any]
    sizes: Sequence[int]
    seats: Sequence[str]

    @property
    def hands(self) -> list[slice]:
        return [slice(a, b) for a, b in pairwise(accumulate(self.sizes, initial=0))]

    @property
    def groups(self) -> list[int]:
        """The hands' sizes, and then the number of unseen cards if there are any."""
        unseen = self.deck.total() - sum(self.sizes)
        return [*self.sizes, unseen] if unseen else [*self.sizes]


class Seats(Test):
    """Does each kind of card reach each hand as often as it should?"""

    key = "seats"
    sample: Dealing

    def applies(self) -> bool:
        return self.freedom() > 0

    def freedom(self) -> int:
        return (self.cards - 1) * (len(self.sample.groups) - 1)

    def fewest_runs(self) -> int:
        """The fewer the cells, the larger the rarest must be for chi-square to hold in its tail."""
        smallest = max(25 / self.freedom() ** 0.5, 100 / self.freedom())
        return max(FEWEST_DEALS, ceil(smallest / self.one_deal()[0].min()))

    def one_deal(self) -> tuple[Chances, Chances]:
        """[kind, group]: the mean and the variance of the count in one fair deal."""
        n, groups = self.sample.deck.total(), np.array(self.sample.groups)
        share = np.array([*self.sample.deck.values()])[:, None] / n
        return share * groups, share * (1 - share) * groups * (n - groups) / (n - 1)

    def tally(self, batch: Batch) -> Counts:
        """[kind, group]: how many cards of each kind went to each hand, or stayed unseen."""
        hands = [batch.decks[hand].ravel() for hand in self.sample.hands]
        counts = [np.bincount(hand, minlength=self.cards) for hand in hands]
        unseen = batch.runs * np.array([*self.sample.deck.values()]) - sum(counts)
        return np.array([*counts, unseen][: len(self.sample.groups)]).T

    def law(self) -> tuple[float, float]:
        expected = self.runs * self.one_deal()[0]
        return order_tests.table_law(self.counts, expected, self.sample.deck.total())

    def finding(self, failed: Failed) -> str:
        (means, variances), seats = self.one_deal(), self.sample.seats
        gaps = (self.counts / self.runs - means) / variances**0.5
        kind, group = order_tests.worst_cell(gaps[:, :1] if len(seats) == 1 else gaps)
        seen, fair = self.counts[kind, group] / self.runs, means[kind, group]
        name, copies = self.sample.names[kind], [*self.sample.deck.values()][kind]
        count, cells = self.counts[kind, group], self.counts.size
        luck = order_tests.luck_in(count, self.runs * copies, fair / copies, cells)
        if group == len(seats):  # the oddest count is among the unseen cards
            who, seen, fair = "one hand or another", copies - seen, copies - fair
        else:
            who = seats[group]
        if copies == 1:
            held = f"{name} in {percent(seen)} of deals, against {percent(fair)}"
        else:
            held = f"{name} {beside(seen, fair)} times a deal, against {beside(fair, seen)}"
        return f"{who} holds {held}. {luck}"

    def blind_spot(self, bar: float) -> BlindSpot:
        n, freedom = self.sample.deck.total(), self.freedom()
        spread = order_tests.shift_to_catch(freedom, bar) * n / (n - 1) / sum(self.sample.sizes)
        means, variances = (table[:, : len(self.sample.sizes)] for table in self.one_deal())
        cell = means.argmin()  # the rarest card in the smallest hand is the hardest to judge
        fair = self.runs * means.flat[cell], self.runs * variances.flat[cell]
        most = min(*self.sample.deck.values(), *self.sample.sizes) / means.flat[cell]
        single = 1 + order_tests.excess_to_catch(freedom, bar, *fair)
        return BlindSpot((spread / self.runs) ** 0.5, single, most, "hands", "reaching one hand")


class Pairs(Test):
    """Do like cards bunch in a hand, or spread too evenly? A subclass says what is alike."""

    sample: Dealing
    alike: ClassVar[str]

    def __init__(self, sample: Dealing) -> None:
        super().__init__(sample)
        families = [self.family(face) for face in sample.deck]
        numbers = {family: i for i, family in enumerate(dict.fromkeys(families))}
        self.families = np.array([numbers[f] for f in families], np.min_scalar_type(len(numbers)))
        sizes = np.bincount(self.families, [*sample.deck.values()]).astype(int).tolist()
        self.mean, self.variance, self.third = cumulants(tuple(sizes), tuple(sample.sizes))

    def family(self, face: Any) -> Hashable:
        """What a card shares with those that are like it."""
        raise NotImplementedError

    def applies(self) -> bool:
        return self.variance > 0

    def fewest_runs(self) -> int:
        """Where a pair is rare, one deal's count is so lopsided that more are needed."""
        return max(FEWEST_DEALS, ceil(2 * self.third**2 / self.variance**3))

    def tally(self, batch: Batch) -> Counts:
        """[k]: how many deals had k pairs of like cards that share a hand."""
        families, pairs = self.families.take(batch.decks), np.zeros(batch.runs, np.intp)
        for hand in (families[hand] for hand in self.sample.hands):
            for i in range(1, len(hand)):
                pairs += (hand[:i] == hand[i]).sum(axis=0, dtype=np.uint16)
        return np.bincount(pairs, minlength=sum(k * (k - 1) // 2 for k in self.sample.sizes) + 1)

    def law(self) -> tuple[float, float]:
        """A gamma law with the total's exact mean, variance and skew; two-sided."""
        total, spread = order_tests.total_of(self.counts), (self.runs * self.variance) ** 0.5
        law = self.runs * self.third / spread**3, self.runs * self.mean, spread
        # With few kinds of card the counts go up in steps of 2 or more. Allow half a step.
        step = max(1, np.gcd.reduce(np.diff(np.flatnonzero(self.counts)), initial=0))
        below = stats.pearson3.cdf(total + step / 2, *law)
        above = stats.pearson3.sf(total - step / 2, *law)
        return total / self.runs, 2 * min(below, above)

    def finding(self, failed: Failed) -> str:
        seen = order_tests.total_of(self.counts) / self.runs
        size = f"a deal has {beside(seen, self.mean)} pairs of {self.alike} that share a hand"
        size += f", against {beside(self.mean, seen)}"
        if not failed[self.key]:
            return size
        trend = "more evenly mixed" if seen < self.mean else "more bunched"
        return f"hands are {trend} than chance makes them: {size}"


class Suits(Pairs):
    key, alike = "suits", "cards of one suit"

    def family(self, face: Any) -> Hashable:
        return face.suit if isinstance(face, Card) else face

    def applies(self) -> bool:
        return super().applies() and any(isinstance(face, Card) for face in self.sample.deck)


class Ranks(Suits):
    key, alike = "ranks", "cards of one rank"

    def family(self, face: Any) -> Hashable:
        return face.rank if isinstance(face, Card) else face  # the two jokers are a pair


class Copies(Pairs):
    key, alike = "copies", "copies of one card"

    def family(self, face: Any) -> Hashable:
        return str(face)


class Repeats(order_tests.Repeats):
    """Does a whole deal come again too often?"""

    sample: Dealing

    def applies(self) -> bool:
        """With copies in the deck, some deals are likelier than others."""
        return self.sample.deck.total() == self.cards and self.possible() > 1

    def possible(self) -> int:
        return factorial(self.cards) // prod(map(factorial, self.sample.groups))

    def tally(self, batch: Batch) -> NDArray[np.uint64]:
        """Each card adds a number that depends on its hand, but not on its place in the hand."""
        numbers = order_tests.multipliers(len(self.sample.sizes) * self.cards)
        prints = np.zeros(batch.runs, np.uint64)
        for row, hand in zip(numbers.reshape(-1, self.cards), self.sample.hands, strict=True):
            prints += row.take(batch.decks[hand]).sum(axis=0)
        return prints


DEAL_TESTS = (Seats, Suits, Ranks, Copies, Repeats)


@cache
def cumulants(families: tuple[int, ...], hands: tuple[int, ...]) -> tuple[float, float, float]:
    """The mean, variance and third central moment of the like pairs that share a hand.

    >>> [round(moment, 3) for moment in cumulants((13,) * 4, (13,) * 4)[:2]]  # suits in bridge
    [73.412, 44.682]
    """
    n = sum(families)
    ones, twos, threes = (  # the mean number of ways to choose 1, 2 and 3 of those pairs
        sum(
            Fraction(_ways(Counter(families), pieces) * _ways(Counter(hands), pieces), turns)
            / perm(n, sum(pieces))
            for pieces, turns in shapes
            if sum(pieces) <= n
        )
        for shapes in SHAPES
    )
    square, cube = ones + 2 * twos, ones + 6 * twos + 6 * threes
    return float(ones), float(square - ones**2), float(cube - 3 * ones * square + 2 * ones**3)


def _ways(groups: Counter[int], pieces: Sequence[int]) -> int:
    """The ways to lay out cards in these pieces, if each piece comes from within one group."""
    if not pieces:
        return 1
    return sum(
        count
        * perm(size, pieces[0])
        * _ways(groups - Counter([size]) + Counter([size - pieces[0]]), pieces[1:])
        for size, count in groups.items()
        if size >= pieces[0]
    )
