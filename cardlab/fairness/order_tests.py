"""The tests of shuffled decks. Each is one class: its tally, statistic, p-value and finding."""

from collections import Counter
from functools import cache
from itertools import accumulate, permutations
from math import comb, factorial, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from cardlab.fairness.batched import Batch
from cardlab.fairness.distributions import (
    Counts,
    Probabilities,
    exact_tails,
    excess_to_catch,
    gamma_tails,
    mean_and_variance,
    noncentrality_to_catch,
    normal_power,
    normal_tails,
    table_statistic,
    total_of,
)
from cardlab.fairness.formulas import eulerian
from cardlab.fairness.testing import BlindSpot, Cell, Failed, Sample, TableTest, Test, most_extreme
from cardlab.fairness.twins import Decks, flat_places
from cardlab.fairness.wording import amount, beside, how_often, percent, place
from cardlab.messages import counted, listed

MANY_RUNS = 30  # below this, chi-square is a poor guide to a table of counts
EXACT_UP_TO = 4000  # cards × runs; past this, exact sums are slow and the approximations are close


class Position(TableTest):
    """Counts how often each card lands in each position."""

    key = "position"
    topic = "Where each card lands"
    counted = "how often each card lands in each position"

    def fewest_runs(self) -> int:
        return MANY_RUNS

    def tally(self, batch: Batch) -> Counts:
        """[card, position]: how often each card landed in each position."""
        return np.array([np.bincount(cards, minlength=self.cards) for cards in batch.decks]).T

    def freedom(self) -> int:
        return (self.cards - 1) ** 2

    def statistic(self) -> float:
        return table_statistic(self.counts, self.runs / self.cards, self.cards)

    def table(self) -> tuple[Counts, Counts]:
        """[card, position]: the counts and the expected ones, with copies taken together."""
        expected = np.full(self.counts.shape, self.runs / self.cards)
        return self.sample.with_copies(self.counts), self.sample.with_copies(expected)

    def extreme(self) -> Cell:
        counts, expected = self.table()
        at = most_extreme((counts - expected) / expected**0.5)
        kinds = len(set(self.sample.kinds)) or self.cards
        return Cell(*at, int(counts[at]), self.runs, expected[at] / self.runs, kinds * self.cards)

    def finding(self, failed: Failed) -> str:
        n = self.cards
        cell = self.extreme()
        often = how_often(cell.count, cell.expected, failed[self.key])
        words = f"{self.sample.names[cell.row]} lands {place(cell.column, n)} {often}"
        words = self.in_context(words, failed)
        if failed[self.key] and self.excess_per_run:
            typical_error = (self.excess_per_run / (n - 1)) ** 0.5
            words += f". The typical error is {percent(typical_error)}"
        return words

    def blind_spot(self, threshold: float) -> BlindSpot:
        n = self.cards
        noncentrality = noncentrality_to_catch(self.freedom(), threshold)
        typical_error = (noncentrality / (self.runs * (n - 1))) ** 0.5
        mean = self.runs / n
        variance = mean * (n - 1) / n
        one_card = 1 + excess_to_catch(self.freedom(), threshold, mean, variance)
        going = "landing in one position"
        return BlindSpot(typical_error, one_card, n, "card", "cards and positions", going)


class Drift(Test):
    """Measures the correlation between where a card starts and where it ends.

    It asks one question where `Position` asks thousands, and so it works on a single long order.
    """

    key = "drift"
    topic = "Whether cards that start near the top end near the top"

    def by_default(self) -> bool:
        return self.runs < MANY_RUNS

    def tally(self, batch: Batch) -> Counts:
        """[card]: the sum of the positions in which each card landed."""
        return np.asarray(batch.places.sum(axis=1, dtype=np.int64))

    @staticmethod
    @cache
    def probabilities(cards: int) -> Probabilities:
        """[k]: the probability that start × end adds up to k in one fair deck."""
        every_order = np.array(list(permutations(range(cards))))
        sums = every_order @ np.arange(cards)
        return np.bincount(sums) / len(sums)

    def mean_and_reach(self) -> tuple[float, float]:
        """The mean of one fair deck's sum of start × end, and the furthest it can be from that."""
        n = self.cards
        return n * (n - 1) ** 2 / 4, (n**3 - n) / 12

    def statistic(self) -> float:
        """Spearman's correlation between start and end, averaged over the decks."""
        mean, reach = self.mean_and_reach()
        return (total_of(self.counts) / self.runs - mean) / reach

    def p_value(self) -> float:
        total = total_of(self.counts)
        if self.cards <= 8 and self.runs <= 100:  # too few outcomes for the normal distribution
            return 2 * min(exact_tails(self.probabilities(self.cards), self.runs, total))
        mean, reach = self.mean_and_reach()
        variance = reach**2 / (self.cards - 1)
        return 2 * min(normal_tails(self.runs * mean, self.runs * variance, total))

    def power(self, runs: int, threshold: float) -> float:
        effect = self.statistic() * (self.cards - 1) ** 0.5
        return normal_power(effect, 1, runs, threshold)

    def finding(self, failed: Failed) -> str:
        correlation = self.statistic()
        size = f"the correlation between start and end is {correlation:.3g}, against 0 expected"
        if not failed[self.key]:
            return size
        trend = "stay near it" if correlation > 0 else "end near the bottom"
        return f"cards that started near the top tended to {trend}: {size}"


class Neighbours(TableTest):
    """Counts how often each card comes straight after each other card."""

    key = "neighbours"
    topic = "Which card follows which"
    counted = "how often each card comes straight after each other card"

    def fewest_runs(self) -> int:
        return MANY_RUNS

    def tally(self, batch: Batch) -> Counts:
        """[a, b]: how often b came straight after a. A dummy card closes each deck into a ring."""
        dummy = np.full((1, batch.runs), self.cards, batch.decks.dtype)
        ring = np.concatenate([dummy, batch.decks, dummy])
        return count_pairs(ring[:-1], ring[1:], self.cards + 1)

    def excess(self) -> Counts:
        """How far each count is above the expected one. No card can follow itself."""
        excess = self.counts - self.runs / self.cards
        np.fill_diagonal(excess, 0)
        return excess

    def freedom(self) -> int:
        return self.cards**2 - self.cards - 1

    def statistic(self) -> float:
        n = self.cards
        excess = self.excess()
        # "b after a" rules out "a after b" in a deck, so their sum and difference vary unequally.
        symmetric = (excess + excess.T) / 2
        antisymmetric = (excess - excess.T) / 2
        squares = (symmetric**2).sum() + (n - 1) / (n + 1) * (antisymmetric**2).sum()
        return float(squares / (self.runs / n))

    def table(self) -> tuple[Counts, Counts]:
        """[a, b]: the counts and the expected ones, with copies taken together, and no dummy."""
        pooled = self.sample.with_copies
        expected = (1 - np.eye(self.cards)) * self.runs / self.cards
        return pooled(pooled(self.counts[:-1, :-1]).T).T, pooled(pooled(expected).T).T

    def extreme(self) -> Cell:
        counts, expected = self.table()
        a, b = most_extreme((counts - expected) / np.where(expected, expected, 1) ** 0.5)
        kinds = self.sample.kinds or range(self.cards)
        _, one_of_each = np.unique(kinds, return_index=True)
        among = int(np.count_nonzero(expected[np.ix_(one_of_each, one_of_each)]))
        trials = self.runs * kinds.count(kinds[a])
        return Cell(a, b, int(counts[a, b]), trials, expected[a, b] / trials, among)

    def finding(self, failed: Failed) -> str:
        names = self.sample.names
        cell = self.extreme()
        often = how_often(cell.count, cell.expected, failed[self.key])
        words = f"{names[cell.column]} comes straight after {names[cell.row]} {often}"
        return self.in_context(words, failed)


class Rising(Test):
    """Counts rising sequences, of which too few riffles leave too few."""

    key = "rising"
    topic = "Sequences of cards that keep their old order"

    def tally(self, batch: Batch) -> Counts:
        """[0, k]: how many decks had k rising sequences. [1, k]: the same for their inverses.

        A new rising sequence starts at each card that lies before the one numbered below it.
        """
        tallies = []
        for side in batch.places, batch.decks:
            sequences = 1 + (side[1:] < side[:-1]).sum(axis=0, dtype=np.uint16)
            tallies.append(np.bincount(sequences, minlength=self.cards + 1))
        return np.array(tallies)

    def probabilities(self) -> Probabilities:
        """[k]: the probability that a fair shuffle makes k rising sequences."""
        orders = factorial(self.cards)
        return np.array([count / orders for count in eulerian(self.cards)])

    def fair_mean_and_variance(self) -> tuple[float, float]:
        return (self.cards + 1) / 2, (self.cards + 1) / 12

    @property
    def orders(self) -> int:
        """How many orders were counted."""
        return int(self.counts[0].sum())

    def extreme_side(self) -> tuple[Counts, str]:
        """The counts of the decks or of their inverses, whichever are further off, and of what."""
        decks, inverses = self.counts
        expected = self.orders * (self.cards + 1) / 2
        if abs(total_of(decks) - expected) >= abs(total_of(inverses) - expected):
            return decks, "rising sequences"
        return inverses, "stretches of cards in increasing order"

    def statistic(self) -> float:
        counts, _ = self.extreme_side()
        return total_of(counts) / self.orders

    def p_value(self) -> float:
        counts, _ = self.extreme_side()
        total = total_of(counts)
        if self.cards * self.orders <= EXACT_UP_TO:
            tails = exact_tails(self.probabilities(), self.orders, total)
        else:
            mean, variance = self.fair_mean_and_variance()
            tails = normal_tails(self.orders * mean, self.orders * variance, total)
        return 4 * min(tails)  # two tails, for the deck and for its inverse

    def power(self, runs: int, threshold: float) -> float:
        counts, _ = self.extreme_side()
        mean, variance = mean_and_variance(counts)
        fair_mean, fair_variance = self.fair_mean_and_variance()
        effect = (mean - fair_mean) / fair_variance**0.5
        return normal_power(effect, (variance / fair_variance) ** 0.5, runs, threshold / 2)

    def finding(self, failed: Failed) -> str:
        _, what = self.extreme_side()
        expected, _ = self.fair_mean_and_variance()
        seen = beside(self.statistic(), expected)
        return f"a {self.sample.unit} has {seen} {what} on average, against {expected:g} expected"

    def sign(self) -> str:
        expected, _ = self.fair_mean_and_variance()
        trend = "keep" if self.statistic() < expected else "reverse"
        return f"too many cards {trend} the order that they had: {super().sign()}"


class RisingSteps(Rising):
    """Counts the rising sequences of each deck, as if the deck before it had been sorted.

    The step from one fair deck to the next is itself a fair order, whatever the shuffles started
    from. So this sees too few riffles of cards that were never sorted.
    """

    key = "rising_steps"
    topic = "Sequences of cards that keep their order from one deck to the next"
    looks_back = True

    def by_default(self) -> bool:
        return self.sample.recorded

    def fewest_runs(self) -> int:
        return 2

    def tally(self, batch: Batch) -> Counts:
        """Each card of a deck is numbered by its position in the deck before."""
        before = np.ascontiguousarray(batch.places[:, :-1]).ravel()
        steps = np.array([before.take(flat_places(cards)) for cards in batch.decks[:, 1:]])
        return super().tally(Batch(steps))

    def power(self, runs: int, threshold: float) -> float:
        return super().power(runs - 1, threshold)

    def finding(self, failed: Failed) -> str:
        return f"going by the order of the deck before it, {super().finding(failed)}"


class FixedPoints(Test):
    """Counts the cards that end where they began. A fair deck's mean and variance are both 1."""

    key = "fixed_points"
    topic = "Cards that end where they began"

    def tally(self, batch: Batch) -> Counts:
        """[k]: how many decks had k cards that ended where they began."""
        start = np.arange(self.cards, dtype=batch.decks.dtype)[:, None]
        in_place = (batch.decks == start).sum(axis=0, dtype=np.uint16)
        return np.bincount(in_place, minlength=self.cards + 1)

    def probabilities(self) -> Probabilities:
        """[k]: the probability that a fair shuffle leaves k cards in place."""
        n = self.cards
        none_in_place = list(accumulate((-1) ** m / factorial(m) for m in range(n + 1)))
        return np.array([none_in_place[n - k] * (1 / factorial(k)) for k in range(n + 1)])

    def statistic(self) -> float:
        return total_of(self.counts) / self.runs

    def p_value(self) -> float:
        total = total_of(self.counts)
        if self.cards * self.runs <= EXACT_UP_TO:
            tails = exact_tails(self.probabilities(), self.runs, total)
        elif self.cards < 4:
            tails = normal_tails(self.runs, self.runs, total)
        else:
            tails = stats.poisson.cdf(total, self.runs), stats.poisson.sf(total - 1, self.runs)
        return 2 * min(tails)

    def power(self, runs: int, threshold: float) -> float:
        """The totals that fail are Poisson's, since the normal limits promise too much."""
        mean, variance = mean_and_variance(self.counts)
        low, high = stats.poisson.ppf(threshold / 2, runs), stats.poisson.isf(threshold / 2, runs)
        spread = max(runs * variance, 1e-9)  # Sattolo's algorithm has none
        below, _ = normal_tails(runs * mean, spread, low - 1)
        _, above = normal_tails(runs * mean, spread, high + 1)
        return float(below + above)

    def finding(self, failed: Failed) -> str:
        unit = self.sample.unit
        mean, variance = mean_and_variance(self.counts)
        if mean == 0:
            none = f"no card ended where it began in {counted(self.runs, unit)}"
            return f"{none}; a fair shuffle averages 1 in each {unit}"
        average = f"on average, {beside(mean, 1)} cards in each {unit} end where they began"
        average += "; a fair shuffle averages 1"

        # If cards stay in place one by one, the variance is about equal to the mean.
        varies_widely = variance > 2 * mean
        standard_error = (variance / self.runs) ** 0.5
        if varies_widely and abs(mean - 1) < 3 * standard_error:
            return (
                f"the number of cards that end where they began varies too widely from {unit} to "
                f"{unit}. That makes its average a poor guide: {average}"
            )
        return average


class Parity(Test):
    """Counts the odd orders: those that are reached by an odd number of swaps."""

    key = "parity"
    topic = "Whether an order takes an odd or an even number of swaps to make"

    def applies(self) -> bool:
        """Swapping two copies of a card changes the parity, and leaves the deck as it was."""
        return not self.sample.kinds

    def is_plain(self) -> bool:
        return False

    def tally(self, batch: Batch) -> Counts:
        """How many orders were even and how many odd, with an odd number of pairs reversed."""
        odd = _odd_by_bits(batch.decks) if self.cards <= 64 else _odd_by_pairs(batch.decks)
        return np.bincount(odd, minlength=2)

    def statistic(self) -> float:
        return float(self.counts[1])

    def p_value(self) -> float:
        return float(2 * stats.binom.cdf(self.counts.min(), self.runs, 0.5))

    def power(self, runs: int, threshold: float) -> float:
        mean, variance = mean_and_variance(self.counts)
        return normal_power((mean - 0.5) / 0.5, variance**0.5 / 0.5, runs, threshold)

    def finding(self, failed: Failed) -> str:
        odd = f"{self.counts[1]:,} of {counted(self.runs, self.sample.unit)}"
        return f"{odd} took an odd number of swaps to make; for a fair shuffle, about half do"


class Repeats(Test):
    """Counts the pairs of runs that gave the same result."""

    key = "repeats"
    topic = "Identical orders"

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.different = 0  # how many different results came up
        self.changes = 0  # how often a result differed from the one before
        self.replayed = 0  # in a record, how often the same two results came again in a row
        self._fingerprints = np.empty(0, np.uint64)
        self._done = 0
        self._commonest: list[int] = []  # the first few runs that gave the commonest result

    def possible(self) -> int:
        """How many different results a run can have."""
        copies = Counter(self.sample.kinds).values()
        return factorial(self.cards) // prod(map(factorial, copies))

    def is_plain(self) -> bool:
        return self.expected() < 1

    def fewest_runs(self) -> int:
        """The Poisson distribution holds for any number of runs, if repeats are rare."""
        return 2 if self.possible() >= 5040 else MANY_RUNS

    def tally(self, batch: Batch) -> NDArray[np.uint64]:
        """A 64-bit fingerprint of each deck, so that the decks themselves need not be kept."""
        decks = batch.decks
        if self.sample.kinds:  # copies look the same
            decks = np.array(self.sample.kinds, decks.dtype).take(decks)
        return np.asarray(np.einsum("p,pr->r", multipliers(self.cards), decks))

    def add(self, tally: NDArray[np.uint64]) -> None:
        if self._done == 0:
            self._fingerprints = np.empty(self.runs, np.uint64)
        self._fingerprints[self._done : self._done + len(tally)] = tally
        self._done += len(tally)
        if self._done == self.runs:
            self._count(self._fingerprints)
            self._fingerprints = np.empty(0, np.uint64)

    def _count(self, fingerprints: NDArray[np.uint64]) -> None:
        """Set `counts` to how many pairs are equal, and how often the commonest result came up."""
        as_recorded = fingerprints.copy() if len(self.sample.lines) else None
        self.changes = int(np.count_nonzero(fingerprints[1:] != fingerprints[:-1]))
        fingerprints.sort()  # in place, since np.unique needs several times the memory
        same = np.concatenate([[False], fingerprints[1:] == fingerprints[:-1], [False]])
        starts, ends = np.flatnonzero(same[1:] != same[:-1]).reshape(-1, 2).T
        copies = (ends - starts + 1).astype(np.int64)
        pairs = (copies * (copies - 1) // 2).sum()
        self.counts = np.array([pairs, copies.max(initial=1)])
        self.different = self.runs - int(same.sum())

        if pairs and as_recorded is not None:
            commonest = fingerprints[starts[copies.argmax()]]
            self._commonest = np.flatnonzero(as_recorded == commonest)[:6].tolist()
            two_in_a_row = 3 * as_recorded[:-1] + as_recorded[1:]
            self.replayed = len(two_in_a_row) - len(np.unique(two_in_a_row))

    def match_probability(self) -> float:
        """The probability that two fair runs match: as equals, or by a 64-bit accident."""
        return 1 / self.possible() + 2.0**-64

    def expected(self) -> float:
        return comb(self.runs, 2) * self.match_probability()

    def statistic(self) -> float:
        return float(self.counts[0])

    def p_value(self) -> float:
        return float(self._upper_tail(self.statistic(), self.runs))

    def _upper_tail(self, pairs: Any, runs: int) -> Any:
        """The probability that so many fair runs give at least so many equal pairs."""
        p = self.match_probability()
        mean = comb(runs, 2) * p
        if runs * p < 0.01:
            return stats.poisson.sf(pairs - 1, mean)
        # Three equal decks make three pairs at once, which gives the count a longer tail than
        # Poisson's. Match its mean, variance and skew; for very many runs this becomes chi-square.
        variance = mean * (1 - p)
        third_moment = variance * (1 - 2 * p) + 6 * comb(runs, 3) * (p**2 - p**3)
        _, above = gamma_tails((mean, variance, third_moment), pairs)
        return above

    def power(self, runs: int, threshold: float) -> float:
        mean = self.statistic() * comb(runs, 2) / comb(self.runs, 2)
        # Twenty counts that are equally likely with the flaw. What fraction of them would fail?
        counts = np.round(mean + mean**0.5 * stats.norm.ppf(np.linspace(0.025, 0.975, 20)))
        return float(np.mean(self._upper_tail(counts, runs) <= threshold))

    def finding(self, failed: Failed) -> str:
        pairs, commonest = self.counts
        unit = self.sample.unit
        if pairs == 0:
            return f"no two {unit}s are identical"
        seen = f"{counted(pairs, 'pair')} of {unit}s {'is' if pairs == 1 else 'are'} identical"
        expected = amount(self.expected()) if self.expected() > 0.001 else "practically none"
        most = f"the commonest {unit} came up {counted(commonest, 'time')}"
        lines = [str(self.sample.lines[run]) for run in self._commonest]
        if lines and len(set(lines)) == len(lines):  # rolls of a die may share a line
            if commonest > 5:
                lines[-1] = "more"
            most += f", in {self.sample.line_word}s {listed(lines)}"
        return f"{seen}, against {expected} expected; {most}"


class Steps(TableTest):
    """Counts where the card in each position of one deck is found in the next deck."""

    key = "steps"
    topic = "Where cards move from one deck to the next"
    counted = "how often a card moves from each position in one deck to each in the next"
    looks_back = True

    def fewest_runs(self) -> int:
        return MANY_RUNS

    def tally(self, batch: Batch) -> Counts:
        """[a, b]: how often the card at a in one deck was at b in the next."""
        return count_pairs(batch.places[:, :-1], batch.places[:, 1:], self.cards)

    def freedom(self) -> int:
        return (self.cards - 1) ** 2

    def statistic(self) -> float:
        return table_statistic(self.counts, (self.runs - 1) / self.cards, self.cards)

    def extreme(self) -> Cell:
        n = self.cards
        at = most_extreme(self.counts - (self.runs - 1) / n)
        return Cell(*at, int(self.counts[at]), self.runs - 1, 1 / n, n * n)

    def finding(self, failed: Failed) -> str:
        n = self.cards
        cell = self.extreme()
        a, b = cell.row, cell.column
        moves = f"the card that is {place(a, n)} in one deck is {place(b, n)} in the next"
        if self.sample.unit == "step":
            moves = f"a position whose card lands {place(a, n)} in one step "
            moves += f"has its card land {place(b, n)} in the next"
        words = f"{moves} {how_often(cell.count, cell.expected, failed[self.key])}"
        words = self.in_context(words, failed)
        if failed[self.key] and failed.get("position"):
            unit = self.sample.unit
            words += f". Uneven positions can cause this, even if no {unit} depends on the last"
        return words


ORDER_TESTS = (
    Position,
    Drift,
    Neighbours,
    Rising,
    FixedPoints,
    Parity,
    Repeats,
    Steps,
    RisingSteps,
)


def _odd_by_pairs(decks: Decks) -> Counts:
    odd = np.zeros(decks.shape[1], np.uint8)
    for i in range(1, len(decks)):
        reversed_pairs = decks[:i] > decks[i]
        odd ^= np.bitwise_xor.reduce(reversed_pairs.view(np.uint8))
    return odd


def _odd_by_bits(decks: Decks) -> Counts:
    """The same in half the time, with the cards seen so far as the bits of one number."""
    seen = np.zeros(decks.shape[1], np.uint64)
    reversed_pairs = np.zeros_like(seen)
    for row in decks:
        cards = row.astype(np.uint64)
        reversed_pairs ^= seen >> cards  # a bit for each higher card that came earlier
        seen |= np.uint64(1) << cards
    return np.bitwise_count(reversed_pairs) & 1


def count_pairs(first: Decks, second: Decks, size: int) -> Counts:
    """[a, b]: how often `first` holds a where `second` holds b."""
    codes: Decks = first.astype(np.uint16 if size <= 256 else np.intp)
    codes *= size
    codes += second
    pieces = np.array_split(codes.ravel(), 1 + codes.size // 2**16)  # that fit the cache
    counts = np.sum([np.bincount(piece, minlength=size * size) for piece in pieces], axis=0)
    return np.reshape(counts, (size, size))


@cache
def multipliers(count: int) -> NDArray[np.uint64]:
    """Fixed, unrelated 64-bit numbers to make fingerprints from."""
    return np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64)
