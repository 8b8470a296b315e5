"""The questions that a player asks of their own hands. Batches are as in `deal_tests`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, comb, gcd, inf
from typing import Any

import numpy as np
from scipy import stats

from cardlab.cards import BIG_JOKER, RANK_WORDS, RANKS, SMALL_JOKER, Card
from cardlab.fairness.batched import Batch
from cardlab.fairness.deal_tests import FEWEST_DEALS, Dealing, Seats, numbered
from cardlab.fairness.distributions import POWER, Counts, Total, gamma_tails, normal_power
from cardlab.fairness.testing import BlindSpot, Failed, Test
from cardlab.fairness.twins import flat_places
from cardlab.fairness.wording import against, amount, beside
from cardlab.messages import counted

POKER_SIZES = range(2, 8)  # a larger hand nearly always holds several pairs


@dataclass(frozen=True)
class Question:
    """One total of one hand, beside what fair deals give."""

    hand: int
    seen: float
    mean: float
    variance: float
    tails: tuple[float, float]
    row: int = 0  # of the test's table, if it asks several questions of each hand

    @property
    def z_score(self) -> float:
        return float((self.seen - self.mean) / self.variance**0.5)


@dataclass(frozen=True)
class Count:
    """A row of a page's table. If it is outside its fair range, its test has failed."""

    what: str
    seen: int
    expected: float
    low: int
    high: int

    @property
    def unusual(self) -> bool:
        return not self.low <= self.seen <= self.high


class PlayerTest(Test):
    """Asks of each hand by itself, and fails by the most extreme answer (Bonferroni)."""

    sample: Dealing

    def applies(self) -> bool:
        """A hand that holds the whole deck is always the same."""
        return len(self.sample.groups) > 1

    def fewest_runs(self) -> int:
        return FEWEST_DEALS

    def ask(self) -> list[Question]:
        raise NotImplementedError

    @cached_property
    def questions(self) -> list[Question]:
        return self.ask()

    @cached_property
    def extreme(self) -> Question:
        """The z-score settles a tie, as between tails that are too small to tell from 0."""
        return min(self.questions, key=lambda q: (min(q.tails), -abs(q.z_score)))

    def statistic(self) -> float:
        return self.extreme.z_score

    def p_value(self) -> float:
        return 2 * min(self.extreme.tails) * len(self.questions)

    def spread(self) -> float:
        """The standard deviation with the flaw, over the fair one. A larger count varies more."""
        return float((self.extreme.seen / self.extreme.mean) ** 0.5)

    def power(self, runs: int, threshold: float) -> float:
        effect = self.extreme.z_score / self.runs**0.5
        return normal_power(effect, self.spread(), runs, threshold / len(self.questions))

    def for_seat(self, words: str) -> str:
        """If there are several hands, say which is the most extreme."""
        seats = self.sample.seats
        return words if len(seats) == 1 else f"for {seats[self.extreme.hand]}, {words}"


class CountsTest(PlayerTest):
    """Counts several things in each hand. `counts` is [row, hand]."""

    names: Sequence[str]  # of the rows, in a sentence
    labels: Sequence[str]  # and on an axis

    def fair(self, row: int, hand: int) -> Total | None:
        """The distribution of one count, or None if that hand is not asked about it."""
        raise NotImplementedError

    def ask(self) -> list[Question]:
        cells = defaultdict(list)  # many counts have one distribution, and are looked up together
        for hand, row in np.ndindex(self.counts.T.shape):
            if fair := self.fair(row, hand):
                cells[fair].append((row, hand))
        questions = []
        for fair, places in cells.items():
            counts = np.array([self.counts[place] for place in places])
            for (row, hand), seen, *tails in zip(places, counts, *fair.tails(counts), strict=True):
                below, above = map(float, tails)
                questions.append(
                    Question(hand, seen, fair.mean, fair.variance, (below, above), row)
                )
        return questions

    def tail(self, threshold: float) -> float:
        """How rare a count must be, on one side, to fail the test."""
        return threshold / (2 * len(self.questions))

    def power(self, runs: int, threshold: float) -> float:
        """By the binomial distribution, since the normal one promises too much for a rare count."""
        worst = self.extreme
        fair = self.fair(worst.row, worst.hand)
        assert fair is not None
        fewer = replace(fair, deals=runs)
        low, high = fewer.usual_range(self.tail(threshold))
        flawed = stats.binom(fewer.most, worst.seen / fair.most)
        return float(flawed.cdf(low - 1) + flawed.sf(high))

    def table(self, hand: int, threshold: float) -> list[Count]:
        """What came to one hand, beside the range of the counts that pass."""
        rows = []
        for row, name in enumerate(self.names):
            if fair := self.fair(row, hand):
                low, high = fair.usual_range(self.tail(threshold))
                rows.append(Count(name, int(self.counts[row, hand]), fair.mean, low, high))
        return rows

    def finding(self, failed: Failed) -> str:
        worst = self.extreme
        often = f"{counted(int(worst.seen), 'time')} in {counted(self.runs, self.sample.unit)}"
        words = f"{self.names[worst.row]} came up {often}, against {amount(worst.mean)} expected"
        if len(self.questions) > 2:
            words += f". That is the most extreme of {len(self.questions):,} counts"
        return self.for_seat(words)


class RankCounts(CountsTest):
    """Counts each rank in each hand. A number or a word is a rank of its own."""

    key = "rank_counts"
    topic = "How often each {thing} came"

    def __init__(self, sample: Dealing) -> None:
        super().__init__(sample)
        words = list(map(rank_words, sample.deck, sample.labels, sample.names))
        self.ranks = numbered(words)
        self.labels, self.names = zip(*dict.fromkeys(words), strict=True)
        self.rank_sizes = np.bincount(self.ranks, sample.copies).astype(int)

    def heading(self) -> str:
        return self.topic.format(thing="rank" if self.sample.has_named_cards else self.sample.thing)

    def applies(self) -> bool:
        return super().applies() and len(self.names) > 1

    def tally(self, batch: Batch) -> Counts:
        """[rank, hand]: how many cards of each rank each hand got."""
        counts = np.zeros((len(self.names), len(self.sample.sizes)), np.int64)
        np.add.at(counts, self.ranks, self.sample.held(batch))
        return counts

    def fair(self, row: int, hand: int) -> Total:
        return Total(
            self.sample.size, int(self.rank_sizes[row]), self.sample.sizes[hand], self.runs
        )

    def blind_spot(self, threshold: float) -> BlindSpot | None:
        if len(self.names) < self.cards:  # it counts whole ranks, and so watches no single card
            return None
        fair = self.fair(int(self.rank_sizes.argmin()), int(np.argmin(self.sample.sizes)))
        _, high = fair.usual_range(self.tail(threshold))
        always = fair.most / fair.mean
        # The binomial probability at which the count is above `high` nine times in ten.
        needed = stats.beta.ppf(POWER, high + 1, fair.most - high) if high < fair.most else 1
        return self.sample.blind_spot(inf, float(needed * always), always)


class PokerHands(CountsTest):
    """Counts the hands that have exactly one pair, and the flushes."""

    key = "poker_hands"
    topic = "How often a pair came, and a flush"
    names = "hands with exactly one pair", "flushes"
    labels = "one pair", "flush"

    def __init__(self, sample: Dealing) -> None:
        super().__init__(sample)
        faces = list(sample.deck)
        self.ranks = numbered(list(map(rank_words, faces, sample.labels, sample.names)))
        self.suits = np.array([[suit_of(face) == suit for face in faces] for suit in range(4)])
        self.ways = np.zeros((2, len(sample.sizes)), object)  # [row, hand], of choosing such a hand
        if not any(isinstance(face, str) for face in faces):  # words have no ranks
            for hand, size in enumerate(sample.sizes):
                if size in POKER_SIZES:
                    self.ways[:, hand] = self._ways_to_pair(size), self._ways_to_flush(size)

    def _ways_to_pair(self, size: int) -> int:
        # [k]: the ways to choose k cards from the ranks so far, with no pair, and with exactly one.
        without = [1] + [0] * size
        with_pair = [0] * (size + 1)
        for copies in np.bincount(self.ranks, self.sample.copies).astype(int).tolist():
            for k in range(size, 0, -1):
                with_pair[k] += with_pair[k - 1] * copies
                if k >= 2:
                    with_pair[k] += without[k - 2] * comb(copies, 2)
                without[k] += without[k - 1] * copies
        return with_pair[size]

    def _ways_to_flush(self, size: int) -> int:
        return sum(
            comb(in_suit, k) * comb(self.sample.size - in_suit, size - k)
            for in_suit in (self.suits @ self.sample.copies).tolist()
            for k in range(flush_size(size), size + 1)
        )

    def fair(self, row: int, hand: int) -> Total | None:
        """Each deal picks one of all the possible hands, as if it were one card of a vast deck."""
        possible = comb(self.sample.size, self.sample.sizes[hand])
        ways = self.ways[row, hand]
        return Total(possible, ways, 1, self.runs) if 0 < ways < possible else None

    def applies(self) -> bool:
        return any(self.fair(row, hand) for row, hand in np.ndindex(self.ways.shape))

    def tally(self, batch: Batch) -> Counts:
        counts = np.zeros(self.ways.shape, np.int64)
        for hand, places in enumerate(self.sample.hands):
            cards = batch.decks[places]
            if len(cards) in POKER_SIZES:
                ranks = self.ranks.take(cards)
                pairs = sum((ranks[:i] == ranks[i]).sum(axis=0) for i in range(1, len(cards)))
                longest_suit = self.suits.take(cards, axis=1).sum(axis=1).max(axis=0)
                counts[0, hand] = np.count_nonzero(pairs == 1)
                counts[1, hand] = np.count_nonzero(longest_suit >= flush_size(len(cards)))
        return counts


class Strength(PlayerTest):
    """Adds up the values of the cards in each hand."""

    key = "strength"
    topic = "How high or low the {thing}s were"

    def __init__(self, sample: Dealing) -> None:
        super().__init__(sample)
        self.values = values_of(list(sample.deck))

    def applies(self) -> bool:
        return super().applies() and len(set(self.values)) > 1

    def moment(self, power: int) -> float:
        """The central moment of one card's value."""
        return float(((self.deck_values - self.mean_value()) ** power).mean())

    def mean_value(self) -> float:
        return float(self.deck_values.mean())

    @cached_property
    def deck_values(self) -> Counts:
        """The value of every card in the deck, copies included."""
        return np.array(self.values, float).repeat(self.sample.copies)

    def fewest_runs(self) -> int:
        """If a few cards are worth far more or less than the rest, they must come up often."""
        excess_kurtosis = self.moment(4) / self.moment(2) ** 2 - 3
        return max(FEWEST_DEALS, ceil(10 * excess_kurtosis / min(self.sample.groups)))

    def tally(self, batch: Batch) -> Counts:
        """[kind, hand]: how many cards of each kind each hand got."""
        return self.sample.held(batch)

    def ask(self) -> list[Question]:
        n = self.sample.size
        step = gcd(*(value - self.values[0] for value in self.values))
        totals = np.array(self.values, float) @ self.counts
        questions = []
        for hand, size in enumerate(self.sample.sizes):
            # These are the moments of a sample that is drawn without replacement.
            mean = self.runs * size * self.mean_value()
            shrunk = self.runs * size * (n - size) / (n - 1)
            variance = shrunk * self.moment(2)
            third_moment = shrunk * self.moment(3) * (n - 2 * size) / max(n - 2, 1)
            tails = gamma_tails((mean, variance, third_moment), totals[hand], step)
            questions.append(Question(hand, totals[hand], mean, variance, tails))
        return questions

    def spread(self) -> float:
        return 1

    def average(self, question: Question) -> float:
        """The average value of a card in that hand."""
        return question.seen / (self.runs * self.sample.sizes[question.hand])

    def finding(self, failed: Failed) -> str:
        seen = self.average(self.extreme)
        expected = self.mean_value()
        size = f"an average value of {beside(seen, expected)}, {against(seen, expected)}"
        if self.sample.has_named_cards:
            size += " (an ace counts 14, and a two 15)" if 15 in self.values else " (aces high)"
        things = f"{self.sample.thing}s"
        if not failed[self.key]:
            return self.for_seat(f"the {things} have {size}")
        trend = "high" if seen > expected else "low"
        return self.for_seat(f"the {things} are too {trend}: they have {size}")


class Overlap(PlayerTest):
    """Counts the cards that each hand has in common with the same seat's last hand."""

    key = "overlap"
    topic = "How often a {thing} came again in the next {unit}"
    looks_back = True

    def applies(self) -> bool:
        """With copies in the deck, the expected overlap depends on the hand before."""
        return super().applies() and self.sample.size == self.cards

    def tally(self, batch: Batch) -> Counts:
        """[hand]: how many cards stayed in each hand."""
        shape = self.cards, batch.runs
        holders = np.zeros(shape, np.min_scalar_type(len(self.sample.sizes)))  # 0 is nobody
        for seat, hand in enumerate(self.sample.hands, 1):
            for cards in batch.decks[hand]:
                holders.ravel()[flat_places(cards)] = seat
        before, after = holders[:, :-1], holders[:, 1:]
        kept_by = after * (before == after)
        seats = range(1, len(self.sample.sizes) + 1)
        return np.array([np.count_nonzero(kept_by == seat) for seat in seats])

    def fair(self, hand: int) -> Total:
        """Whatever the last hand was, it marks as many cards as a hand holds."""
        size = self.sample.sizes[hand]
        return Total(self.cards, size, size, self.runs - 1)

    def ask(self) -> list[Question]:
        questions = []
        for hand, seen in enumerate(self.counts.tolist()):
            fair = self.fair(hand)
            questions.append(Question(hand, seen, fair.mean, fair.variance, fair.tails(seen)))
        return questions

    def finding(self, failed: Failed) -> str:
        worst = self.extreme
        unit = self.sample.unit
        often = f"{counted(int(worst.seen), 'time')}, against {amount(worst.mean)} expected"
        return self.for_seat(f"a {self.sample.thing} came again in the very next {unit} {often}")


class Evenness(Seats):
    """The lower tail of `seats`: random counts are never all close to the expected ones."""

    key = "evenness"
    topic = "Whether the counts are too even to be random"
    fewest_freedom = 5  # with fewer cells, even an exact tie is not very rare

    def p_value(self) -> float:
        # Whole counts make the statistic go up in steps, which matters near 0. Allow half a step.
        half_step = (1 / self.expected()).sum(axis=1).max()
        return float(stats.chi2.cdf(self.statistic() + half_step, self.freedom()))

    def power(self, runs: int, threshold: float) -> float:
        """Counts that were evened out over the whole record may be random in any part of it."""
        return 0

    def is_plain(self) -> bool:
        return True

    def gaps(self) -> tuple[Counts, Counts]:
        """[row, hand]: each count minus the expected one, and the variance of a fair count."""
        hands = len(self.sample.sizes)
        gaps = self.rows(self.counts) - self.expected()
        _, variances = self.sample.one_deal(self.rows(self.sample.copies))
        return gaps[:, :hands], self.runs * variances[:, :hands]

    def finding(self, failed: Failed) -> str:
        gaps, variances = self.gaps()
        seen = amount((gaps**2).mean() ** 0.5)
        expected = amount(variances.mean() ** 0.5)
        thing = self.sample.thing
        size = (
            f"a {thing}'s count typically differs from its expected count by {seen}, "
            f"where random variation gives about {expected}"
        )
        if not failed[self.key]:
            return f"the counts are not unusually even: {size}"
        return f"the {thing}s come up more evenly than chance makes them: {size}"

    def blind_spot(self, threshold: float) -> BlindSpot | None:
        return None


PLAYER_TESTS = (RankCounts, PokerHands, Strength, Overlap, Evenness)


def flush_size(hand: int) -> int:
    """Five cards of one suit or, in a smaller hand, all of them. No hand can have two flushes."""
    return min(hand, 5)


def suit_of(face: Any) -> int | None:
    return face.suit if isinstance(face, Card) else None


def rank_words(face: Any, label: str, name: str) -> tuple[str, str]:
    """What a card's rank is called, on an axis and in a sentence."""
    if not isinstance(face, Card):
        return label, name
    if face.rank is None:
        return "jokers", "jokers"
    word = RANK_WORDS[face.rank - 1]
    return RANKS[face.rank - 1], "sixes" if word == "six" else f"{word}s"


def values_of(faces: list[Any]) -> list[int]:
    """What each card is worth: a number itself, aces high, and with jokers as in Dou Dizhu.

    >>> values_of([Card.parse("2H"), Card.parse("AH")]), values_of([Card(1), Card(53)])
    ([2, 14], [15, 17])
    >>> values_of([3, 50]), values_of(["land", "spell"])
    ([3, 50], [])
    """
    if all(isinstance(face, int) for face in faces):
        return faces
    if not all(isinstance(face, Card) for face in faces):
        return []
    jokers = {Card(SMALL_JOKER): 16, Card(BIG_JOKER): 17}
    raised = {1: 14, 2: 15} if jokers.keys() & faces else {1: 14}
    return [jokers.get(card) or raised.get(card.rank, card.rank) for card in faces]
