"""What a statistical test is given and must be able to say, and how the tests are run."""

import reprlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from scipy import stats

from cardlab.arguments import one_of
from cardlab.fairness import twins
from cardlab.fairness.batched import Batch, twin_batches
from cardlab.fairness.distributions import Counts, chi_square_power
from cardlab.fairness.twins import Decks
from cardlab.fairness.wording import percent, too_often

Failed = Mapping[str, bool]  # for each test that was run, did it find bias?
Keys = Iterable[str] | None
SEED = 314159  # of a simulation, so that a report says the same every time
FIRST_RUNS = 600  # are kept, to measure how far the cards move together
GROUPS = 30  # into which those are split


@dataclass(frozen=True)
class Sample:
    """What is being tested. Cards are numbered by where they lay before the shuffle."""

    runs: int
    labels: Sequence[str]  # each card on an axis, such as "Q♠"
    names: Sequence[str]  # and in a sentence, such as "the queen of spades"
    unit: str = "deck"  # what one run makes: a deck, a step between decks, a deal or a draw
    lines: Sequence[int] = ()  # where each run was recorded
    line_word: str = "line"
    thing: str = "card"  # or, in a draw, "ball", "number" or "result"
    kinds: Sequence[int] = ()  # of each card, if there are copies that were numbered at random
    recorded: bool = False  # so that the order before each shuffle is only assumed

    @cached_property
    def size(self) -> int:
        """How many cards the deck has."""
        return len(self.names)

    def seen_of(self, decks: Decks) -> Decks:
        """What such a sample would record of these shuffled decks."""
        return decks

    def with_copies(self, table: Counts) -> Counts:
        """A table with a row for each card, in which each row also counts that card's copies."""
        if not self.kinds:
            return table
        alike = np.equal.outer(self.kinds, self.kinds)
        return np.asarray(alike @ table.astype(float))

    def assumption(self) -> str:
        """What "fair" is taken to mean, where a reader may have meant something else."""
        return ""


@dataclass(frozen=True)
class BlindSpot:
    """The errors that an audit catches nine times in ten. Smaller ones it may well miss."""

    typical_error: float  # when the probabilities of all the cards are a little off
    one_card: float  # how many times too often one card goes to one place, when only it is off
    always: float  # how many times too often it would go there if it always did
    thing: str  # such as "card"
    table: str  # "cards and positions"
    going: str  # "landing in one position"

    def __str__(self) -> str:
        errors = f"a typical error of about {percent(self.typical_error)}"
        if self.typical_error >= 1:
            errors = "large errors"
        one_card = f"a single {self.thing} {self.going} {too_often(self.one_card)}"
        if self.one_card >= self.always:
            one_card = f"even a single {self.thing} always {self.going}"
        return f"{errors} in the probabilities of all the {self.table}, or {one_card}"


class Test:
    """One question about a sample. It adds up the tally of each batch, and then answers."""

    key: ClassVar[str]
    topic: ClassVar[str]  # for a reader who knows no statistics
    looks_back: ClassVar[bool] = False  # does it compare each run with the one before?

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.cards = len(sample.names)
        self.runs = sample.runs
        self.counts: Counts = np.zeros((), np.int64)  # so that sums are 64 bits wide everywhere
        self.first_runs: Decks = np.empty((0, 0))

    def heading(self) -> str:
        """The topic, in the words that suit the sample."""
        return self.topic.format(thing=self.sample.thing, unit=self.sample.unit)

    def applies(self) -> bool:
        """Does the question make sense for such a sample?"""
        return True

    def fewest_runs(self) -> int:
        """The fewest runs with which the p-value can be trusted."""
        return 1

    def by_default(self) -> bool:
        """Is it run without being asked for by name?"""
        return True

    def tally(self, batch: Batch) -> Any:
        """The counts of one batch."""
        raise NotImplementedError

    def add(self, tally: Any) -> None:
        """Take in the next batch's tally."""
        self.counts = self.counts + tally

    def statistic(self) -> float:
        """The one number that sums up the counts."""
        raise NotImplementedError

    def p_value(self) -> float:
        """The probability that a fair shuffle gives a statistic at least as extreme."""
        raise NotImplementedError

    def power(self, runs: int, threshold: float) -> float:
        """The probability of failing with so many runs, if the flaw is as it was seen.

        It is 0 if the counts cannot say.
        """
        return 0

    def finding(self, failed: Failed) -> str:
        """The most extreme thing that the test saw, in words."""
        raise NotImplementedError

    def sign(self) -> str:
        """What a test that failed has counted, as one sentence for someone who plays cards."""
        first, *_ = self.finding({self.key: True}).split(". ")
        return first

    def is_plain(self) -> bool:
        """Is that sign something which a player could notice at the table?"""
        return True

    def blind_spot(self, threshold: float) -> BlindSpot | None:
        """How large a bias it could miss, if the test can say."""
        return None


@dataclass(frozen=True)
class Cell:
    """The most extreme count of a table. If it is fair, it is binomial."""

    row: int
    column: int
    count: int
    trials: int
    probability: float
    among: int  # so many counts

    @property
    def expected(self) -> float:
        return self.trials * self.probability

    @property
    def stands_out(self) -> bool:
        """A table can fail although the probability behind this count is fair, as for a cut."""
        below = stats.binom.cdf(self.count, self.trials, self.probability)
        above = stats.binom.sf(self.count - 1, self.trials, self.probability)
        return bool(2 * min(below, above) * self.among <= 0.01)


class TableTest(Test):
    """A chi-square test of a whole table of counts."""

    counted: ClassVar[str]  # such as "how often each card lands in each position"

    def freedom(self) -> int:
        """The degrees of freedom, which is also the statistic's mean for a fair shuffle."""
        raise NotImplementedError

    def p_value(self) -> float:
        return float(stats.chi2.sf(self.statistic(), self.freedom()))

    def extreme(self) -> Cell:
        raise NotImplementedError

    def cells(self, batch: Batch) -> Counts:
        """The table of one batch, scaled so that all its cells vary alike."""
        return np.asarray(self.tally(batch))

    @cached_property
    def dispersion(self) -> float:
        """How many times more the statistic varies than a fair shuffle's does.

        A cut moves all the cards together. So its table is often very uneven by chance alone,
        and more runs do not make it any more so.
        """
        size = max(2, self.first_runs.shape[1] // GROUPS)
        starts = range(0, self.first_runs.shape[1] - size + 1, size)
        groups = [Batch(self.first_runs[:, start : start + size].copy()) for start in starts]
        gaps = np.array([self.cells(group).ravel() for group in groups], float)
        gaps -= gaps.mean(axis=0)
        # If the cells vary independently, two groups' gaps have a squared correlation of 1/freedom.
        products = gaps @ gaps.T
        own = products.diagonal().mean()
        between = products[~np.eye(len(groups), dtype=bool)]
        ratio = self.freedom() * between.var() / own**2 if own else 1
        return float(ratio) if ratio > 1.5 else 1  # less than that may be this estimate's error

    @cached_property
    def excess_per_run(self) -> float:
        """What unfair probabilities add to the statistic with each run; 0 if chance may have."""
        by_chance = stats.chi2.sf(
            self.statistic() / self.dispersion, self.freedom() / self.dispersion
        )
        return (self.statistic() - self.freedom()) / self.runs if by_chance < 1e-4 else 0

    def power(self, runs: int, threshold: float) -> float:
        if not self.excess_per_run:
            return 0
        excess = runs * self.excess_per_run
        return chi_square_power(self.freedom(), excess, threshold, self.dispersion)

    def is_plain(self) -> bool:
        return self.extreme().stands_out

    def in_context(self, extreme: str, failed: Failed) -> str:
        """The words for the most extreme count, with how far that one count can be blamed."""
        cell = self.extreme()
        if failed[self.key] and not cell.stands_out:
            counted = self.counted.format(thing=self.sample.thing)
            return (
                f"the counts of {counted} are too uneven to be fair. "
                f"No single count of the {cell.among:,} is enough to show the bias. "
                f"The most extreme is that {extreme}"
            )
        return f"{extreme}. That is the most extreme of {cell.among:,} counts"


def most_extreme(gaps: Counts) -> tuple[int, int]:
    """The row and the column of the largest gap, whatever its sign."""
    row, column = np.unravel_index(abs(gaps).argmax(), gaps.shape)
    return int(row), int(column)


def checked_alpha(alpha: Any) -> float:
    if not isinstance(alpha, Real) or not 1e-100 <= float(alpha) < 1:
        raise ValueError(f"alpha must be a probability between 0 and 1, not {reprlib.repr(alpha)}.")
    return float(alpha)


def choose(known: Sequence[Test], keys: Keys) -> tuple[list[Test], tuple[str, ...]]:
    """Those of the tests named in `keys` that can be run, and notes about those that cannot."""
    asked = _asked_for(known, keys)
    unit = asked[0].sample.unit
    runs = "runs" if unit in ("deck", "step") else f"{unit}s"
    chosen = []
    left_out = defaultdict(list)
    for test in asked:
        if not test.applies():
            if keys is not None:  # only someone who asked for it will miss it
                left_out["because they do not apply to such cards"].append(test.key)
        elif test.runs < test.fewest_runs():
            left_out[f"until there are {test.fewest_runs():,} {runs}"].append(test.key)
        else:
            chosen.append(test)

    if not chosen:
        applicable = [test for test in asked if test.applies()]
        if not applicable:
            tried = ", ".join(test.key for test in asked)
            raise ValueError(f"No test applies to such cards, of {tried}.")
        nearest = min(applicable, key=lambda test: test.fewest_runs())
        needs = f"at least {nearest.fewest_runs():,} {runs}, not {nearest.runs}"
        raise ValueError(f"The {nearest.key} test needs {needs}.")
    notes = [f"Tests left out {why}: {', '.join(names)}." for why, names in left_out.items()]
    return chosen, tuple(notes)


def _asked_for(known: Sequence[Test], keys: Keys) -> list[Test]:
    if keys is None:
        return [test for test in known if test.by_default()]
    if isinstance(keys, str) or not isinstance(keys, Iterable):
        keys = [keys]
    names = [test.key for test in known]
    wanted = {one_of(key, "A test", names) for key in keys}
    if not wanted:
        raise ValueError(f"The list of tests is empty: choose from {', '.join(names)}.")
    return [test for test in known if test.key in wanted]


def count(tests: Sequence[Test], batches: Iterable[Decks]) -> None:
    """Put each batch through the tests."""
    last = None
    for decks in batches:
        batch = Batch(decks)
        for test in tests:
            test.add(test.tally(batch))
            if last is None:
                test.first_runs = decks[:, :FIRST_RUNS]
            elif test.looks_back:  # at the step from one batch into the next
                test.add(test.tally(Batch(np.column_stack([last, decks[:, 0]]))))
        last = decks[:, -1]


def simulated(tests: Iterable[Test], twin: twins.Twin, runs: int) -> dict[str, Test]:
    """New tests like these, which have counted `runs` results of the `twin` shuffle."""
    tests = list(tests)
    sample = replace(tests[0].sample, runs=runs, lines=())
    batches = twin_batches(twin, sample.size, runs, np.random.default_rng(SEED))
    fresh = [type(test)(sample) for test in tests]
    count(fresh, map(sample.seen_of, batches))
    return {test.key: test for test in fresh}


def fair_counterparts(tests: Mapping[str, Test]) -> dict[str, Test]:
    """The same tests on as many runs of a fair shuffle."""
    runs = next(iter(tests.values())).runs
    return simulated(tests.values(), twins.fisher_yates, runs)
