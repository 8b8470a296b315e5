"""The tests of dealt hands. Order inside a hand means nothing, and some cards may be unseen.

A batch is an array [place, deal], with the hands one after another, and each card as its kind.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import ceil, comb, factorial, prod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from cardlab.cards import Card
from cardlab.fairness import order_tests
from cardlab.fairness.batched import Batch
from cardlab.fairness.distributions import (
    Counts,
    excess_to_catch,
    gamma_tails,
    mean_and_variance,
    noncentrality_to_catch,
    normal_power,
    pair_moments,
    table_statistic,
    total_of,
)
from cardlab.fairness.testing import BlindSpot, Cell, Failed, Sample, TableTest, Test, most_extreme
from cardlab.fairness.twins import Decks
from cardlab.fairness.wording import against, beside, percent

FEWEST_DEALS = 10


@dataclass(frozen=True, kw_only=True)
class Dealing(Sample):
    """Deals of hands with these sizes, from a deck with so many copies of each kind of card."""

    deck: Counter[Any]
    sizes: Sequence[int]
    seats: Sequence[str]
    dealt: Counts  # [deal, place]

    @cached_property
    def copies(self) -> Counts:
        """[kind]: how many cards of each kind the deck holds."""
        return np.array([*self.deck.values()], np.int64)

    @cached_property
    def size(self) -> int:
        return self.deck.total()

    def seen_of(self, decks: Decks) -> Decks:
        kinds = np.arange(len(self.deck), dtype=np.int16).repeat(self.copies)
        return kinds.take(decks[: sum(self.sizes)])

    @property
    def hands(self) -> list[slice]:
        """Where each hand lies in a deal."""
        return [slice(a, b) for a, b in pairwise(accumulate(self.sizes, initial=0))]

    @cached_property
    def groups(self) -> list[int]:
        """The hands' sizes, and then the number of unseen cards if there are any."""
        unseen = self.size - sum(self.sizes)
        return [*self.sizes, unseen] if unseen else [*self.sizes]

    def held(self, batch: Batch) -> Counts:
        """[kind, hand]: how many cards of each kind each hand got in the batch."""
        if batch.held is None:  # several tests ask
            hands = [batch.decks[hand].ravel() for hand in self.hands]
            batch.held = np.array([np.bincount(hand, minlength=len(self.deck)) for hand in hands]).T
        return batch.held

    def one_deal(self, copies: Counts) -> tuple[Counts, Counts]:
        """[row, group]: the mean and variance of how many of copies[row] cards a group gets."""
        n = self.size
        groups = np.array(self.groups)
        fraction = copies[:, None] / n
        means = fraction * groups
        variances = means * (1 - fraction) * (n - groups) / (n - 1)  # hypergeometric
        return means, variances

    @property
    def has_named_cards(self) -> bool:
        return any(isinstance(face, Card) for face in self.deck)

    def assumption(self) -> str:
        if self.has_named_cards:
            return ""
        fair = f"The audit assumes that in a fair {self.unit}"
        if self.copies.min() < self.copies.max():
            return f"{fair}, each {self.thing} comes in proportion to its copies."
        equal = f"{fair}, every {self.thing} is equally likely."
        if self.thing == "number" and sum(self.sizes) == 1:
            return f"{equal} That is not true of the total of several dice, so record each die."
        return equal

    def blind_spot(self, typical_error: float, one_card: float, always: float) -> BlindSpot:
        """These sizes, with the words for a deal or for a draw."""
        if self.unit == "draw":
            table, going = f"{self.thing}s", "coming up"
        else:
            table, going = "cards and hands", "reaching one hand"
        return BlindSpot(typical_error, one_card, always, self.thing, table, going)


class Seats(TableTest):
    """Counts how often each kind of card reaches each hand.

    Chi-square needs large enough counts, so kinds that are too rare are pooled into one row.
    """

    key = "seats"
    topic = "The counts of all the {thing}s, taken together"
    counted = "how often each {thing} came"
    fewest_freedom = 1
    sample: Dealing

    @cached_property
    def deals_needed(self) -> dict[int, int]:
        """For each number of the rarest kinds that might share a row, the fewest deals it takes."""
        copies = sorted(self.sample.deck.values())
        cards = sum(copies)
        groups = self.sample.groups
        needed = {}
        for pooled in range(1, self.cards):
            freedom = (self.cards - pooled) * (len(groups) - 1)
            if freedom >= self.fewest_freedom:
                rarest_row = min(sum(copies[:pooled]), copies[pooled])
                rarest_cell = rarest_row / cards * min(groups)
                # The fewer the cells, the larger each must be for chi-square to hold in its tail.
                smallest = max(25 / freedom**0.5, 100 / freedom)
                needed[pooled] = max(FEWEST_DEALS, ceil(smallest / rarest_cell))
        return needed

    def applies(self) -> bool:
        return bool(self.deals_needed)

    def fewest_runs(self) -> int:
        return min(self.deals_needed.values())

    @cached_property
    def pooled(self) -> int:
        """How many of the rarest kinds share the first row: as few as the deals allow."""
        return min(pooled for pooled, deals in self.deals_needed.items() if deals <= self.runs)

    def rows(self, table: Counts) -> Counts:
        """A table with a row for each kind, sorted from the rarest kind, and pooled."""
        table = table[self.sample.copies.argsort(kind="stable")]
        first_row = table[: self.pooled].sum(axis=0, keepdims=True)
        return np.concatenate([first_row, table[self.pooled :]])

    def expected(self) -> Counts:
        """[row, group]: the counts that fair deals give on average."""
        means, _ = self.sample.one_deal(self.rows(self.sample.copies))
        return self.runs * means

    def freedom(self) -> int:
        return (self.cards - self.pooled) * (len(self.sample.groups) - 1)

    def tally(self, batch: Batch) -> Counts:
        """[kind, group]: how many cards of each kind went to each hand, or stayed unseen."""
        held = self.sample.held(batch)
        unseen = batch.runs * self.sample.copies - held.sum(axis=1)
        return np.column_stack([held, unseen])[:, : len(self.sample.groups)]

    def statistic(self) -> float:
        return table_statistic(self.rows(self.counts), self.expected(), self.sample.size)

    def cells(self, batch: Batch) -> Counts:
        return np.asarray(self.rows(self.tally(batch)) / self.expected() ** 0.5)

    def extreme(self) -> Cell:
        """Among the hands only: the unseen cards are in no picture, and mirror the hands."""
        means, variances = self.sample.one_deal(self.sample.copies)
        gaps = ((self.counts / self.runs - means) / variances**0.5)[:, : len(self.sample.sizes)]
        kind, hand = most_extreme(gaps)
        copies = int(self.sample.copies[kind])
        count = int(self.counts[kind, hand])
        return Cell(kind, hand, count, self.runs * copies, means[kind, hand] / copies, gaps.size)

    def finding(self, failed: Failed) -> str:
        cell = self.extreme()
        seen = cell.count / self.runs
        expected = cell.expected / self.runs
        unit = self.sample.unit
        if self.sample.copies[cell.row] == 1:
            often = f"in {percent(seen)} of {unit}s, against {percent(expected)} expected"
        else:
            often = f"{beside(seen, expected)} times a {unit}, {against(seen, expected)}"
        name = self.sample.names[cell.row]
        if unit == "draw":
            return self.in_context(f"{name} came up {often}", failed)
        return self.in_context(f"{self.sample.seats[cell.column]} holds {name} {often}", failed)

    def blind_spot(self, threshold: float) -> BlindSpot | None:
        n = self.sample.size
        sizes = self.sample.sizes
        noncentrality = noncentrality_to_catch(self.freedom(), threshold)
        typical_error = (noncentrality * n / (n - 1) / sum(sizes) / self.runs) ** 0.5

        # The rarest card in the smallest hand is the hardest to judge.
        copies = self.sample.copies
        cell = copies.argmin(), np.argmin(sizes)
        means, _ = self.sample.one_deal(copies)
        _, variances = self.sample.one_deal(self.rows(copies))
        mean = self.runs * means[cell]
        variance = self.runs * variances[0, cell[1]]
        one_card = 1 + excess_to_catch(self.freedom(), threshold, mean, variance)
        always = float(min(*copies, *sizes) / means[cell])
        return self.sample.blind_spot(typical_error, one_card, always)


class Pairs(Test):
    """Counts the pairs of like cards that share a hand. A subclass says what is alike."""

    sample: Dealing
    alike: ClassVar[str]

    def __init__(self, sample: Dealing) -> None:
        super().__init__(sample)
        self.families = numbered([self.family(face) for face in sample.deck])
        sizes = np.bincount(self.families, sample.copies).astype(int).tolist()
        moments = pair_moments(tuple(sizes), tuple(sample.sizes))
        self.mean, self.variance, self.third_moment = moments
        self.most = sum(comb(size, 2) for size in sample.sizes)  # if all of each hand were alike

    def family(self, face: Any) -> Hashable:
        """What a card shares with those that are like it."""
        raise NotImplementedError

    def applies(self) -> bool:
        return self.variance > 0

    def fewest_runs(self) -> int:
        """Where a pair is rare, one deal's count is so skewed that more deals are needed."""
        skew_squared = self.third_moment**2 / self.variance**3
        return max(FEWEST_DEALS, ceil(2 * skew_squared))

    def tally(self, batch: Batch) -> Counts:
        """[k]: how many deals had k pairs of like cards that share a hand."""
        families = self.families.take(batch.decks)
        pairs = np.zeros(batch.runs, np.intp)
        for places in self.sample.hands:
            hand = families[places]
            for i in range(1, len(hand)):
                pairs += (hand[:i] == hand[i]).sum(axis=0, dtype=np.uint16)
        return np.bincount(pairs, minlength=self.most + 1)

    def statistic(self) -> float:
        return total_of(self.counts) / self.runs

    def p_value(self) -> float:
        # With few kinds of card, the counts go up in steps of 2 or more.
        values = np.flatnonzero(self.counts)
        step = max(1, np.gcd.reduce(np.diff(values), initial=0))
        moments = self.runs * np.array([self.mean, self.variance, self.third_moment])
        return float(2 * min(gamma_tails(moments, total_of(self.counts), step)))

    def power(self, runs: int, threshold: float) -> float:
        mean, variance = mean_and_variance(self.counts)
        effect = (mean - self.mean) / self.variance**0.5
        return normal_power(effect, (variance / self.variance) ** 0.5, runs, threshold)

    def finding(self, failed: Failed) -> str:
        seen = 100 * self.statistic() / self.most
        expected = 100 * self.mean / self.most
        size = f"two cards from one hand {self.alike} {beside(seen, expected)}% of the time, "
        size += f"against {beside(expected, seen)}% expected"
        if not failed[self.key]:
            return size
        trend = "more evenly mixed" if seen < expected else "more bunched"
        return f"hands are {trend} than chance makes them: {size}"


class Suits(Pairs):
    key = "suits"
    topic = "Cards of one suit in the same hand"
    alike = "have the same suit"

    def family(self, face: Any) -> Hashable:
        return face.suit if isinstance(face, Card) else face

    def applies(self) -> bool:
        return super().applies() and self.sample.has_named_cards


class Ranks(Suits):
    key = "ranks"
    topic = "Cards of one rank in the same hand"
    alike = "have the same rank"

    def family(self, face: Any) -> Hashable:
        return face.rank if isinstance(face, Card) else face  # the two jokers are a pair


class Copies(Pairs):
    key = "copies"
    topic = "Copies of one card in the same hand"
    alike = "are the same card"

    def family(self, face: Any) -> Hashable:
        return str(face)


class Repeats(order_tests.Repeats):
    """Counts the pairs of deals that are the same."""

    topic = "Identical {unit}s"
    sample: Dealing

    def applies(self) -> bool:
        """With copies in the deck, some deals are likelier than others."""
        return self.sample.size == self.cards and self.possible() > 1

    def possible(self) -> int:
        return factorial(self.cards) // prod(map(factorial, self.sample.groups))

    def p_value(self) -> float:
        if self.possible() > 2:
            return super().p_value()
        # A coin has too few outcomes for the gamma distribution, and an exact answer.
        _, commonest = self.counts
        return float(2 * stats.binom.sf(commonest - 1, self.runs, 0.5))

    def tally(self, batch: Batch) -> NDArray[np.uint64]:
        """Each card adds a number that depends on its hand, but not on its place in the hand."""
        hands = self.sample.hands
        numbers = order_tests.multipliers(len(hands) * self.cards).reshape(-1, self.cards)
        fingerprints = np.zeros(batch.runs, np.uint64)
        for row, hand in zip(numbers, hands, strict=True):
            fingerprints += row.take(batch.decks[hand]).sum(axis=0)
        return fingerprints

    def finding(self, failed: Failed) -> str:
        words = super().finding(failed)
        if sum(self.sample.sizes) == 1:
            one = f"one {self.sample.thing} in each {self.sample.unit}"
            words += f". With {one}, this is only another measure of how uneven the counts are"
        return words


DEAL_TESTS = (Seats, Suits, Ranks, Copies, Repeats)


def numbered(things: Sequence[Hashable]) -> Counts:
    """A number for each thing, counting from 0, and the same one for things that are equal.

    >>> numbered("abac").tolist()
    [0, 1, 0, 2]
    """
    numbers = {thing: i for i, thing in enumerate(dict.fromkeys(things))}
    return np.array([numbers[thing] for thing in things], np.min_scalar_type(len(numbers)))
