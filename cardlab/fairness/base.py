"""What every statistical test is given, and what it must be able to say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import stats

from cardlab.fairness.batched import Batch
from cardlab.fairness.distributions import Counts, chi_square_power
from cardlab.fairness.wording import percent, too_often

Failed = Mapping[str, bool]  # for each test that was run, did it find bias?


@dataclass(frozen=True)
class Sample:
    """What is being tested. Cards are numbered by where they lay before the shuffle."""

    runs: int
    labels: Sequence[str]  # each card on an axis, such as "Q♠"
    names: Sequence[str]  # and in a sentence, such as "the queen of spades"
    unit: str = "deck"  # what one run makes: a deck, a step between decks, a deal or a draw
    lines: Sequence[int] = ()  # where each run was recorded
    line_word: str = "line"
    thing: str = "card"  # or, in a draw, "number" or "result"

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

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.cards = len(sample.names)
        self.runs = sample.runs
        self.counts: Counts = np.zeros((), np.int64)  # so that sums are 64 bits wide everywhere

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
        """The counts of one batch. Batches are tallied on several threads at once."""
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
        """The probability of failing with so many runs, if the flaw is as large as it was seen."""
        raise NotImplementedError

    def finding(self, failed: Failed) -> str:
        """The most extreme thing that the test saw, in words."""
        raise NotImplementedError

    def blind_spot(self, threshold: float) -> BlindSpot | None:
        """How large a bias it could miss, if the test can say."""
        return None


class TableTest(Test):
    """A chi-square test of a whole table of counts."""

    def freedom(self) -> int:
        """The degrees of freedom, which is also the statistic's mean for a fair shuffle."""
        raise NotImplementedError

    def p_value(self) -> float:
        return float(stats.chi2.sf(self.statistic(), self.freedom()))

    def excess_per_run(self) -> float:
        """A flaw adds the same amount to the statistic with every run."""
        return max(self.statistic() - self.freedom(), 0) / self.runs

    def power(self, runs: int, threshold: float) -> float:
        return chi_square_power(self.freedom(), runs * self.excess_per_run(), threshold)

    def in_context(
        self, extreme: str, failed: Failed, count: int, trials: int, probability: float, cells: int
    ) -> str:
        """The words for the most extreme count, with how far that one count can be blamed.

        A table can fail although the probability behind that count is fair, as it does for a cut.
        """
        # One count by itself is binomial, even if the cards move together.
        below = stats.binom.cdf(count, trials, probability)
        above = stats.binom.sf(count - 1, trials, probability)
        stands_out = 2 * min(below, above) * cells <= 0.01
        if failed[self.key] and not stands_out:
            return (
                f"the {cells:,} counts, taken together, are too uneven to be fair. "
                f"No single count is enough to show the bias. The most extreme is that {extreme}"
            )
        return f"{extreme}. That is the most extreme of {cells:,} counts"


def most_extreme(gaps: Counts) -> tuple[int, int]:
    """The row and the column of the largest gap, whatever its sign."""
    row, column = np.unravel_index(abs(gaps).argmax(), gaps.shape)
    return int(row), int(column)
