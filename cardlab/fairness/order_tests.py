"""The tests of shuffled decks. Each is one class: its tally, law, fewest runs and finding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate, permutations
from math import comb, factorial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, stats

from cardlab.fairness.batched import Batch, Decks
from cardlab.fairness.formulas import eulerian
from cardlab.fairness.report import BlindSpot, amount, beside, counted, how_often, percent, place

Counts = NDArray[Any]
Chances = NDArray[np.float64]
Failed = Mapping[str, bool]  # for each test that was run, did it find bias?
MANY_RUNS = 30  # below this, chi-square is a poor guide to a table of counts
EXACT_UP_TO = 4000  # cards × runs; past this, exact sums are slow and the limit laws are close


@dataclass(frozen=True)
class Sample:
    """What is being tested. Cards are numbered by where they lay before the shuffle."""

    runs: int
    labels: Sequence[str]  # each card on an axis, such as "Q♠"
    names: Sequence[str]  # and in a sentence, such as "the queen of spades"
    unit: str = "deck"  # what one run makes: a deck, a step from one deck to the next, or a deal
    lines: Sequence[int] = ()  # where each run was recorded
    line_word: str = "line"


class Test:
    """One question about a sample. It adds up the tally of each batch, and then answers."""

    key: ClassVar[str]

    def __init__(self, sample: Sample) -> None:
        self.sample, self.cards, self.runs = sample, len(sample.names), sample.runs
        self.counts: Counts = np.zeros((), np.int64)  # so that sums are 64 bits wide everywhere

    def applies(self) -> bool:
        """Does the question make sense for such a sample?"""
        return True

    def fewest_runs(self) -> int:
        """The fewest runs with which the law can be trusted."""
        return 1

    def by_default(self) -> bool:
        """Is it run without being asked for by name?"""
        return True

    def tally(self, batch: Batch) -> Any:
        """The counts of one batch. Batches are tallied on several threads at once."""
        raise NotImplementedError

    def add(self, tally: Any) -> None:
        """Take in the next batch's tally."""
        self.counts = self.counts + tally

    def law(self) -> tuple[float, float]:
        """The statistic, and how often a fair shuffle would stray as far: the p-value."""
        raise NotImplementedError

    def finding(self, failed: Failed) -> str:
        """The oddest thing that the test saw, in words."""
        raise NotImplementedError

    def blind_spot(self, bar: float) -> BlindSpot | None:
        """How large a bias it could miss, if the test can say."""
        return None


class Position(Test):
    """Does every card land in every place equally often?"""

    key = "position"

    def fewest_runs(self) -> int:
        return MANY_RUNS

    def tally(self, batch: Batch) -> Counts:
        """[card, position]: how often each card landed in each place."""
        return np.array([np.bincount(cards, minlength=self.cards) for cards in batch.decks]).T

    def law(self) -> tuple[float, float]:
        return table_law(self.counts, self.runs / self.cards, self.cards)

    def finding(self, failed: Failed) -> str:
        n = self.cards
        card, at = worst_cell(self.counts - self.runs / n)
        often = how_often(self.counts[card, at], self.runs / n)
        luck = luck_in(self.counts[card, at], self.runs, 1 / n, n * n)
        worst = f"{self.sample.names[card]} lands {place(at, n)} {often}. {luck}"
        together = any(failed.get(key) for key in ("neighbours", "rising", "repeats", "steps"))
        if together or not failed[self.key]:
            return worst
        # What the whole table shows beyond luck, if its luck is like that of a fair shuffle.
        typical = (max(self.law()[0] - (n - 1) ** 2, 0) / (self.runs * (n - 1))) ** 0.5
        proviso = "" if "neighbours" in failed else ", unless the cards move together"
        return f"{worst}; the typical error is {percent(typical)}{proviso}"

    def blind_spot(self, bar: float) -> BlindSpot:
        n, expected = self.cards, self.runs / self.cards
        spread = (shift_to_catch((n - 1) ** 2, bar) / (self.runs * (n - 1))) ** 0.5
        single = 1 + excess_to_catch((n - 1) ** 2, bar, expected, expected * (n - 1) / n)
        return BlindSpot(spread, single, n, "places", "landing in one place")


class Drift(Test):
    """Do cards that start near the top tend to end near the top, or near the bottom?

    It asks one question where `Position` asks thousands, and so it works on a single long order.
    """

    key = "drift"

    def by_default(self) -> bool:
        return self.runs < MANY_RUNS

    def tally(self, batch: Batch) -> Counts:
        """[card]: the sum of the positions in which each card landed."""
        return np.asarray(batch.places.sum(axis=1, dtype=np.int64))

    @staticmethod
    @cache
    def chances(cards: int) -> Chances:
        """[k]: the chance that start × end adds up to k in one fair deck."""
        sums = np.array(list(permutations(range(cards)))) @ np.arange(cards)
        return np.bincount(sums) / len(sums)

    def law(self) -> tuple[float, float]:
        """Spearman's correlation between start and end, averaged over the decks."""
        n, total = self.cards, total_of(self.counts)  # the sum of start × end
        mean, reach = n * (n - 1) ** 2 / 4, (n**3 - n) / 12  # it strays by `reach` at most
        if n <= 8 and self.runs <= 100:  # the bell curve is too coarse for so few outcomes
            tails = exact_tails(self.chances(n), self.runs, total)
        else:
            tails = normal_tails(self.runs * mean, self.runs * reach**2 / (n - 1), total)
        return (total / self.runs - mean) / reach, 2 * min(tails)

    def finding(self, failed: Failed) -> str:
        rho = self.law()[0]
        size = f"the correlation between start and end is {rho:.3g}, against 0 by chance"
        if not failed[self.key]:
            return size
        trend = "stay near it" if rho > 0 else "end near the bottom"
        return f"cards that started near the top tended to {trend}: {size}"


class Neighbours(Test):
    """Does every card follow every other equally often?"""

    key = "neighbours"

    def fewest_runs(self) -> int:
        return MANY_RUNS

    def tally(self, batch: Batch) -> Counts:
        """[a, b]: how often b came straight after a. A dummy card closes each deck into a ring."""
        dummy = np.full((1, batch.runs), self.cards, batch.decks.dtype)
        ring = np.concatenate([dummy, batch.decks, dummy])
        return count_pairs(ring[:-1], ring[1:], self.cards + 1)

    def excess(self) -> Chances:
        """How far each count is above its fair share. No card can follow itself."""
        return np.where(np.eye(self.cards + 1), 0, self.counts - self.runs / self.cards)

    def law(self) -> tuple[float, float]:
        n, excess = self.cards, self.excess()
        # "b after a" rules out "a after b" in a deck, so their sum and difference vary unequally.
        sums, differences = (excess + excess.T) / 2, (excess - excess.T) / 2
        squares = (sums**2).sum() + (n - 1) / (n + 1) * (differences**2).sum()
        statistic = squares / (self.runs / n)
        return statistic, stats.chi2.sf(statistic, n * n - n - 1)

    def finding(self, failed: Failed) -> str:
        n, names = self.cards, self.sample.names
        a, b = worst_cell(self.excess()[:-1, :-1])
        often = how_often(self.counts[a, b], self.runs / n)
        luck = luck_in(self.counts[a, b], self.runs, 1 / n, n * n)
        return f"{names[b]} comes straight after {names[a]} {often}. {luck}"


class Rising(Test):
    """Do runs of cards keep their old order, as they do after too few riffles?"""

    key = "rising"

    def tally(self, batch: Batch) -> Counts:
        """[0, k]: how many decks had k rising sequences. [1, k]: the same for their inverses.

        A new rising sequence starts at each card that lies before the one numbered below it.
        """
        sides = batch.places, batch.decks
        breaks = [(side[1:] < side[:-1]).sum(axis=0, dtype=np.uint16) for side in sides]
        return np.array([np.bincount(count + 1, minlength=self.cards + 1) for count in breaks])

    def chances(self) -> Chances:
        """[k]: the chance that a fair shuffle makes k rising sequences."""
        orders = factorial(self.cards)
        return np.array([count / orders for count in eulerian(self.cards)])

    def odder_side(self) -> tuple[Counts, str]:
        """The counts of the decks or of their inverses, whichever stray further, and of what."""
        side = abs(self.counts @ (np.arange(self.cards + 1) - (self.cards + 1) / 2)).argmax()
        return self.counts[side], ("rising sequences", "unbroken runs of ascending cards")[side]

    def law(self) -> tuple[float, float]:
        n, total = self.cards, total_of(self.odder_side()[0])
        if n * self.runs <= EXACT_UP_TO:
            tails = exact_tails(self.chances(), self.runs, total)
        else:
            tails = normal_tails(self.runs * (n + 1) / 2, self.runs * (n + 1) / 12, total)
        return total / self.runs, 4 * min(tails)  # two tails, for the deck and for its inverse

    def finding(self, failed: Failed) -> str:
        (counts, what), fair = self.odder_side(), (self.cards + 1) / 2
        seen = beside(total_of(counts) / self.runs, fair)
        return f"a {self.sample.unit} has {seen} {what} on average, against {fair:g} by chance"


class FixedPoints(Test):
    """Do too many cards, or too few, end where they began?"""

    key = "fixed_points"

    def tally(self, batch: Batch) -> Counts:
        """[k]: how many decks had k cards that ended where they began."""
        at_home = batch.decks == np.arange(self.cards, dtype=batch.decks.dtype)[:, None]
        return np.bincount(at_home.sum(axis=0, dtype=np.uint16), minlength=self.cards + 1)

    def chances(self) -> Chances:
        """[k]: the chance that a fair shuffle leaves k cards in place."""
        n = self.cards
        none_in_place = list(accumulate((-1) ** m / factorial(m) for m in range(n + 1)))
        return np.array([none_in_place[n - k] * (1 / factorial(k)) for k in range(n + 1)])

    def law(self) -> tuple[float, float]:
        total = total_of(self.counts)
        if self.cards * self.runs <= EXACT_UP_TO:
            tails = exact_tails(self.chances(), self.runs, total)
        elif self.cards < 4:
            tails = normal_tails(self.runs, self.runs, total)
        else:
            tails = stats.poisson.cdf(total, self.runs), stats.poisson.sf(total - 1, self.runs)
        return total / self.runs, 2 * min(tails)

    def finding(self, failed: Failed) -> str:
        total, unit = total_of(self.counts), self.sample.unit
        mean, fair = total / self.runs, f"against 1 a {unit} by chance"
        if not total:
            return f"no card ended where it began in {counted(self.runs, unit)}, {fair}"
        seen = f"{beside(mean, 1)} cards a {unit} end where they began, {fair}"
        variance = self.counts @ (np.arange(self.cards + 1) - mean) ** 2 / self.runs
        swings = variance > 2 * mean  # if cards stay put one by one, the two are about equal
        if swings and abs(mean - 1) < 3 * (variance / self.runs) ** 0.5:
            return f"{seen}. That average may be all luck, for the number swings far too widely"
        return seen


class Parity(Test):
    """Are half the orders odd, that is, reached by an odd number of swaps?"""

    key = "parity"

    def tally(self, batch: Batch) -> Counts:
        """How many orders were even and how many odd, with an odd number of pairs reversed."""
        odd = np.zeros(batch.runs, np.uint8)
        for i in range(1, self.cards):
            odd ^= np.bitwise_xor.reduce((batch.decks[:i] > batch.decks[i]).view(np.uint8))
        return np.bincount(odd, minlength=2)

    def law(self) -> tuple[float, float]:
        return self.counts[1], 2 * stats.binom.cdf(self.counts.min(), self.runs, 0.5)

    def finding(self, failed: Failed) -> str:
        odd = f"{self.counts[1]:,} of {counted(self.runs, self.sample.unit)}"
        return f"{odd} took an odd number of swaps to make, against half by chance"


class Repeats(Test):
    """Does the very same order come up again too often?"""

    key = "repeats"

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self._prints, self._done = np.empty(0, np.uint64), 0
        self._commonest: list[int] = []  # the first few runs that gave the commonest result

    def possible(self) -> int:
        """How many different results a run can have."""
        return factorial(self.cards)

    def fewest_runs(self) -> int:
        return 2 if self.possible() >= 5040 else MANY_RUNS  # Poisson's law holds for rare repeats

    def tally(self, batch: Batch) -> NDArray[np.uint64]:
        """A 64-bit fingerprint of each deck, so that the decks themselves need not be kept."""
        return np.asarray(np.einsum("p,pr->r", multipliers(self.cards), batch.decks))

    def add(self, tally: NDArray[np.uint64]) -> None:
        """After the last batch: how many pairs were equal, and how often the commonest came up."""
        if not self._done:
            self._prints = np.empty(self.runs, np.uint64)
        self._prints[self._done : self._done + len(tally)] = tally
        self._done += len(tally)
        if self._done == self.runs:
            prints, self._prints = self._prints, np.empty(0, np.uint64)
            if len(self.sample.lines):
                values, copies = np.unique(prints, return_counts=True)
                self._commonest = np.flatnonzero(prints == values[copies.argmax()])[:6].tolist()
            prints.sort()
            same = np.concatenate([[False], prints[1:] == prints[:-1], [False]])
            starts, ends = np.flatnonzero(same[1:] != same[:-1]).reshape(-1, 2).T
            copies = (ends - starts + 1).astype(np.int64)
            self.counts = np.array([(copies * (copies - 1) // 2).sum(), copies.max(initial=1)])

    def expected(self) -> float:
        """How many pairs match by chance: as equals, or by a 64-bit accident."""
        return comb(self.runs, 2) * (1 / self.possible() + 2.0**-64)

    def law(self) -> tuple[float, float]:
        pairs, mean = int(self.counts[0]), self.expected()
        p = mean / comb(self.runs, 2)
        if self.runs * p < 0.01:
            return pairs, stats.poisson.sf(pairs - 1, mean)
        # Three equal decks make three pairs at once, which gives the count a longer tail than
        # Poisson's. Match its mean, variance and skew; for very many runs this becomes chi-square.
        variance = mean * (1 - p)
        third = variance * (1 - 2 * p) + 6 * comb(self.runs, 3) * (p**2 - p**3)
        return pairs, stats.pearson3.sf(pairs - 0.5, third / variance**1.5, mean, variance**0.5)

    def finding(self, failed: Failed) -> str:
        (pairs, commonest), unit = self.counts, self.sample.unit
        seen = f"{counted(pairs, 'pair')} of {unit}s {'is' if pairs == 1 else 'are'} identical"
        fair = amount(self.expected()) if self.expected() > 0.001 else "practically none"
        most = f"the commonest {unit} came up {counted(commonest, 'time')}"
        lines = [str(self.sample.lines[run]) for run in self._commonest]
        if len(set(lines)) > 1:
            last = "more" if commonest > 5 else lines[-1]
            most += f", in {self.sample.line_word}s {', '.join(lines[:-1])} and {last}"
        return f"{seen}, against {fair} by chance; {most}"


class Steps(Test):
    """Does one deck give away anything about the next?"""

    key = "steps"
    _last: Decks | None = None

    def fewest_runs(self) -> int:
        return MANY_RUNS

    def tally(self, batch: Batch) -> tuple[Counts, Decks]:
        """[a, b]: how often the card at a in one deck was at b in the next. And the end decks."""
        places = batch.places
        return count_pairs(places[:, :-1], places[:, 1:], self.cards), places[:, [0, -1]]

    def add(self, tally: tuple[Counts, Decks]) -> None:
        counts, (first, last) = tally[0], tally[1].T
        if self._last is not None:  # the step from one batch into the next
            counts[self._last, first] += 1
        self.counts, self._last = self.counts + counts, last

    def law(self) -> tuple[float, float]:
        return table_law(self.counts, (self.runs - 1) / self.cards, self.cards)

    def finding(self, failed: Failed) -> str:
        n, expected = self.cards, (self.runs - 1) / self.cards
        a, b = worst_cell(self.counts - expected)
        moves = f"the card that is {place(a, n)} in one deck is {place(b, n)} in the next"
        if self.sample.unit == "step":
            moves = f"a place whose card lands {place(a, n)} in one step "
            moves += f"has its card land {place(b, n)} in the next"
        luck = luck_in(self.counts[a, b], self.runs - 1, 1 / n, n * n)
        return f"{moves} {how_often(self.counts[a, b], expected)}. {luck}"


ORDER_TESTS = (Position, Drift, Neighbours, Rising, FixedPoints, Parity, Repeats, Steps)


# What several tests share.


def count_pairs(first: Decks, second: Decks, size: int) -> Counts:
    """[a, b]: how often `first` holds a where `second` holds b."""
    codes: Decks = first.astype(np.uint16 if size <= 256 else np.intp)
    codes *= size
    codes += second
    return np.bincount(codes.ravel(), minlength=size * size).reshape(size, size)


@cache
def multipliers(count: int) -> NDArray[np.uint64]:
    """Fixed, unrelated 64-bit numbers to make fingerprints from."""
    return np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64)


def total_of(counts: Counts) -> int:
    """The sum of the values, if counts[k] of them were k."""
    return int(counts @ np.arange(len(counts), dtype=np.int64))


def worst_cell(gaps: Chances) -> tuple[int, int]:
    """The row and the column of the largest gap, whatever its sign."""
    return divmod(int(abs(gaps).argmax()), len(gaps.T))


def luck_in(worst: int, trials: int, chance: float, cells: int) -> str:
    """How far to trust a table's worst count. A table may fail with that one's chance fair."""
    # One count by itself is binomial, even if the cards move together.
    tails = stats.binom.cdf(worst, trials, chance), stats.binom.sf(worst - 1, trials, chance)
    if 2 * min(tails) * cells > 0.01:
        return "That count is the worst of many, and may be all luck"
    return "That count is the worst of many"


def table_law(counts: Counts, expected: Any, cards: int) -> tuple[float, float]:
    """Chi-square for a table of where the cards went, and its p-value."""
    pearson = ((counts - expected) ** 2 / expected).sum()
    # Each deck puts every card in exactly one place, so Pearson's sum runs n/(n-1) too high.
    statistic, (rows, columns) = pearson * (cards - 1) / cards, counts.shape
    return statistic, stats.chi2.sf(statistic, (rows - 1) * (columns - 1))


def exact_tails(chances: Chances, runs: int, total: int) -> tuple[float, float]:
    """The chances that `runs` draws add up to at most, and to at least, `total`."""
    sums = np.ones(1)
    for _ in range(runs):
        sums = np.convolve(sums, chances)
    return float(sums[: total + 1].sum()), float(sums[total:].sum())


def normal_tails(mean: float, variance: float, total: float) -> tuple[float, float]:
    """The same two chances from the bell curve. The halves allow for a total being whole."""
    spread = variance**0.5
    return stats.norm.cdf(total + 0.5, mean, spread), stats.norm.sf(total - 0.5, mean, spread)


def shift_to_catch(freedom: int, bar: float) -> float:
    """How far a bias must raise a chi-square's mean, to be caught nine times in ten."""
    critical = stats.chi2.isf(min(bar, 0.5), freedom)
    power = partial(stats.ncx2.sf, critical, freedom)
    return float(optimize.brentq(lambda shift: power(shift) - 0.9, 1e-9, 4 * critical + 50))


def excess_to_catch(freedom: int, bar: float, mean: float, variance: float) -> float:
    """By what share of its mean one count must be too high, to be caught nine times in ten."""
    critical = stats.chi2.isf(min(bar, 0.5), freedom)
    luck = stats.norm.ppf(np.linspace(0.005, 0.995, 100))

    def power(excess: float) -> float:
        gaps = excess * mean + luck * (variance * (1 + excess)) ** 0.5  # a larger count varies more
        return float(stats.chi2.sf(critical - gaps**2 / variance, max(freedom - 1, 1e-9)).mean())

    return float(optimize.brentq(lambda excess: power(excess) - 0.9, 0, 1e6))
