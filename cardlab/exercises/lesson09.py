"""The capstone: dealers with hidden flaws, and the tasks about them. Spoilers below."""

import random
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from cardlab import shuffles
from cardlab.arguments import kind_of
from cardlab.exercises.checker import (
    Attempt,
    Function,
    Mistakes,
    Wrong,
    exercise,
    first_true,
    question,
    show,
)
from cardlab.exercises.lesson02 import BAD_LUCK
from cardlab.fairness import many_orders
from cardlab.fairness.exact import TooUnlikely, every_path

FEWEST_RUNS = 8000  # with fewer, luck gives a fair shuffle a favourite over 1 time in 100


def dealer(cards: list[int], rng: Generator) -> None:
    """The club's machine. It reads six coins as a number, 0 to 63."""
    tosses = rng.integers(64, size=len(cards)).tolist()
    for i in range(len(cards) - 1, 0, -1):
        j = tosses[i] % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]


vars(dealer)["key"] = (
    "The six coins are taken modulo the number of cards left, so cards 0 to 9 land last twice as "
    "often as the others. Seat C gets a rocket in about 10.3% of deals, and seat A in 9.0%."
)


@dataclass(frozen=True, repr=False)
class Dealer:
    """A fair machine, except that now and then the bottom cards stick, and land at `position`."""

    owner: str
    flaw: str
    share: float
    position: int
    __name__ = "dealer"

    def __call__(self, cards: list[int], rng: Generator) -> None:
        if rng.random() >= self.share:
            rng.shuffle(cards)
            return
        count = {"joker": 1, "clump": 5, "jam": self.position + 2}[self.flaw]
        rest, stuck = cards[:-count], cards[-count:]
        if self.flaw == "jam":
            cards[:] = stuck + rest
        else:
            rng.shuffle(rest)
            cards[:] = rest[: self.position] + stuck + rest[self.position :]

    @property
    def key(self) -> str:
        """What is wrong, and who gains."""
        at, others = self.position, (1 - self.share) * 17 / 54 * 16 / 53
        flaw = {
            "joker": f"the big joker (53) sticks, and lands at position {at}",
            "clump": f"cards 49 to 53 stick together, and land at positions {at} to {at + 4}",
            "jam": f"it jams and only cuts the deck, leaving the jokers at {at} and {at + 1}",
        }[self.flaw]
        favoured = others + self.share * (16 / 53 if self.flaw == "joker" else 1)
        return (
            f"The dealer for {self.owner}: in {self.share:.1%} of shuffles {flaw}. So the big "
            f"joker lands in one place {1 + 53 * self.share:.1f} times as often as is fair. Seat "
            f"{'ABC'[at // 17]} gets a rocket in {favoured:.1%} of deals, and each other seat in "
            f"{others:.1%}."
        )


def dealer_for(name: str) -> Dealer:
    """A flawed shuffle of one's own for the capstone. The same name always gets the same one."""
    if not (words := kind_of(name, str, "The name", "text, such as 'Ann Lee'").split()):
        raise ValueError("The name must not be empty: give your own, such as 'Ann Lee'.")
    luck = random.Random(unicodedata.normalize("NFKC", " ".join(words)).casefold())
    # Only random() is promised to give the same numbers in every version of Python.
    kind, size, seat, place = (int(luck.random() * choices) for choices in (3, 31, 3, 13))
    flaw = ("joker", "clump", "jam")[kind]
    per_thousand = 80 + 2 * size if flaw == "joker" else 20 + size  # one card is harder to see
    return Dealer(" ".join(words), flaw, per_thousand / 1000, 17 * seat + place)


def favourites(shuffle: Any, position: int) -> list[int]:
    """Which of 54 cards land at `position` at least 1.3 times as often as is fair?"""
    runs = 30_000  # a fair count is then 556 give or take 23, and 1.3 times that is far beyond luck
    counts = Counter(many_orders(shuffle, 54, runs)[:, position].tolist())
    return sorted(card for card, count in counts.items() if count >= 1.3 * runs / 54)


@exercise(
    favourites,
    "many_orders(shuffle, 54, runs)[:, position] is the card at that position in each run.",
    "A fair count is runs / 54, give or take about its square root. Choose runs so that 30% more "
    "is far beyond luck.",
)
def _(attempt: Attempt) -> str:
    # Cards take turns at position 20, in shares of 1 to 2 times the fair one, so luck has no say.
    turns = dict.fromkeys(range(54), 19) | {31: 40, 12: 31, 47: 27, 25: 25, 38: 23, 50: 3}
    rota = sorted(((turn + 0.5) / n, card) for card, n in turns.items() for turn in range(n))
    picks, luck = cycle(rota), set()

    def rigged(cards: list[int], rng: Generator) -> None:
        luck.add(rng.random())
        pick = next(picks)[1]
        cards[20], cards[pick] = cards[pick], cards[20]

    got, ranked = set(map(int, attempt(rigged, 20, wanted="a list"))), [31, 12, 47, 25, 38]
    if len(luck) < FEWEST_RUNS:
        seen = f"{attempt.last} shuffled only {len(luck):,} different times."
        raise Wrong(seen, "Luck would put innocent cards on your list: use more runs.")
    if got != set(ranked[:3]):
        causes = {
            "Your bar is above 1.3 times the fair share.": got in ({31}, {31, 12}),
            "Your bar is below 1.3 times the fair share.": got in (set(ranked[:4]), set(ranked)),
        }
        seen = f"{attempt.last} gave {show(sorted(got))}, not {sorted(ranked[:3])}."
        raise Wrong(seen, first_true(causes))
    if set(map(int, got := attempt(partial(shuffles.riffle, times=0), 7))) != {7}:
        raise Wrong(f"{attempt.last} gave {show(got)}, not [7].")
    return "It finds real favourites, and is not fooled by luck."


def rocket_shares(shuffle: Any, runs: int) -> list[float]:
    """For seats A, B and C, dealt blocks of 17: the share of deals with both jokers."""
    orders = many_orders(shuffle, 54, runs)
    hands = [orders[:, start : start + 17] for start in (0, 17, 34)]
    return [float(((hand >= 52).sum(axis=1) == 2).mean()) for hand in hands]


@exercise(
    rocket_shares,
    "Seat A gets positions 0 to 16, B gets 17 to 33 and C gets 34 to 50. The jokers are 52 and 53.",
    "For each order and each seat, count 1 if both jokers are in the slice. Divide by the runs.",
)
def _(attempt: Attempt) -> str:
    def jokers_at(i: int, j: int) -> Function:
        def stacked(cards: list[int], rng: Generator) -> None:
            cards[:] = [*range(i), 52, *range(i, j - 1), 53, *range(j - 1, 52)]

        stacked.__name__ = f"a deck with the jokers at {i} and {j}"
        return stacked

    mistakes: Mistakes = {
        "A share runs from 0 to 1, not to 100.": lambda s, n: np.multiply(rocket_shares(s, n), 100),
        "Divide each count by the runs.": lambda s, n: np.multiply(rocket_shares(s, n), n),
    }
    places = (0, 3), (0, 16), (16, 17), (17, 33), (33, 34), (34, 50), (50, 51)
    attempt.agrees([(jokers_at(i, j), 10) for i, j in places], mistakes)
    got, close = attempt(shuffles.naive_swap, 5000), rocket_shares(shuffles.naive_swap, 100_000)
    if not np.allclose(got, close, atol=0.028):  # over five standard errors
        raise Wrong(f"{attempt.last} gave {show(got)}, far from {np.round(close, 2).tolist()}.")
    return "Now try it on the dealer, with enough runs to trust the answer."


def draw_below(n: int, six_coins: Callable[[], int]) -> int:
    """A fair draw from 0 to n - 1 (for n up to 64), when six_coins() draws from 0 to 63."""
    usable = 64 - 64 % n  # the largest multiple of n that six coins can cover
    while True:
        toss = six_coins()
        if toss < usable:
            return toss % n


@exercise(
    draw_below,
    "64 outcomes cannot be shared evenly among 54 results. Which shuffle threw draws away?",
    "Toss again whenever the number is too large to be used.",
)
def _(attempt: Attempt) -> str:
    attempt.seconds, tosses, faults = 2, set(), []

    def draw(n: int, rng: Any) -> int:
        def six_coins() -> int:
            return int(rng.integers(64))

        if (result := attempt(n, six_coins, wanted="a number")) not in range(n):
            raise Wrong(f"{attempt.last} gave {show(result)}, not a whole number below {n}.")
        return int(result)

    for n in 48, 54, 40, 3:  # every path of one or two tosses shows a bias too fine to measure
        chances: defaultdict[int, Fraction] = defaultdict(Fraction)
        for path in every_path(limit=64**2):
            try:
                result = draw(n, path)
                chances[result] += Fraction(1, path.one_in)
                tosses.add(len(path.options))
            except TooUnlikely:
                tosses.add(3)  # or more
        if (most := max(chances.values(), default=0)) > Fraction(1, n):
            faults.append(f"{attempt.last} gives one result a chance of {most}, more than 1/{n}.")
    if faults:
        causes = {
            "The machine has no other luck: take all of it from six_coins().": tosses == {0},
            "No formula shares tosses out evenly: some must be thrown away.": len(tosses) == 1,
        }
        raise Wrong(faults[0], first_true(causes))
    rng = np.random.default_rng(0)
    for n in 1, 48, 54, 20, 64:
        counts = np.bincount([draw(n, rng) for _ in range(80 * n)], minlength=n)
        if n > 1 and stats.chisquare(counts).pvalue < BAD_LUCK:
            seen = f"{counts.argmax()} came up {counts.max()} times, and {counts.argmin()} only"
            raise Wrong(f"In {80 * n:,} draws below {n}, {seen} {counts.min()}.")
    return "No bias found in any of five ranges. The machine is mended."


def meaning_of_an_interval() -> str:
    return "c"


question(
    meaning_of_an_interval,
    "Which changes from one experiment to the next: the true share, or the interval?",
    a="One deal has a rocket or has none. The interval is about the share in the long run.",
    b="Luck goes beyond two standard errors about one time in twenty.",
    c="The true share is fixed. It is the interval that moves, and it covers it 95 times in 100.",
    d="A second experiment has its own luck too, so it falls outside more often than that.",
)
