"""Exercises for lesson 09, the capstone."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import cycle, pairwise
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from cardlab import shuffles
from cardlab.exercises.attempt import Attempt, Function, Mistakes, Wrong, first_true
from cardlab.exercises.fair_shuffle import FALSE_ALARM
from cardlab.exercises.registry import exercise, question
from cardlab.exercises.values import show
from cardlab.fairness import many_orders
from cardlab.fairness.paths import TooUnlikely, every_path

FEWEST_RUNS = 8000  # with fewer, a fair shuffle seems to have a favourite over 1 time in 100


def favourites(shuffle: Any, position: int) -> list[int]:
    """The cards, of 54, that land at `position` at least 1.3 times as often as is fair."""
    # The expected count is then 556, with a standard deviation of 23. The threshold is 722.
    runs = 30_000
    threshold = 1.3 * runs / 54
    cards_there = many_orders(shuffle, 54, runs)[:, position]
    counts = np.bincount(cards_there, minlength=54)
    return [card for card in range(54) if counts[card] >= threshold]


@exercise(
    favourites,
    "many_orders(shuffle, 54, runs)[:, position] is the card at that position in each run.",
    "The expected count is runs / 54, and its standard deviation is about the square root of that. "
    "Choose runs so that 30% of the expected count is at least 5 standard deviations.",
)
def _(attempt: Attempt) -> str:
    # Cards take turns at position 20, with no random variation. The threshold is 25.5 turns.
    turns = dict.fromkeys(range(54), 19) | {53: 40, 0: 31, 47: 26, 25: 25, 38: 23, 50: 3}
    rota = sorted(((turn + 0.5) / n, card) for card, n in turns.items() for turn in range(n))
    picks = cycle(card for _, card in rota)
    different_runs = set()

    def biased_shuffle(cards: list[int], rng: Generator) -> None:
        if len(cards) != 54:
            raise Wrong(f"{attempt.last} shuffled {len(cards)} cards.", "This deck has 54 cards.")
        different_runs.add(rng.random())
        pick = next(picks)
        cards[20], cards[pick] = cards[pick], cards[20]

    got = sorted(map(int, attempt(biased_shuffle, 20, wanted="a list")))
    if not different_runs:
        seen = f"{attempt.last} never used the shuffle that it was given."
        raise Wrong(seen, "Give many_orders your function's argument shuffle, and not dealer.")
    if len(different_runs) < FEWEST_RUNS:
        seen = f"{attempt.last} used only {len(different_runs):,} different runs."
        raise Wrong(seen, "Use more runs, or random variation will put fair cards on your list.")
    if got != [0, 47, 53]:
        causes = {
            "It misses cards that come over 1.3 times as often as is fair.": got in ([53], [0, 53]),
            "It includes cards that come less than 1.3 times as often as is fair.": (
                got in ([0, 25, 47, 53], [0, 25, 38, 47, 53])
            ),
        }
        raise Wrong(f"{attempt.last} gave {show(got)}, not [0, 47, 53].", first_true(causes))
    no_shuffle = partial(shuffles.riffle, times=0)
    for position in 7, 0, 53:
        got = list(map(int, attempt(no_shuffle, position, wanted="a list")))
        if got != [position]:
            raise Wrong(f"{attempt.last} gave {show(got)}, not [{position}].")
    return "It finds the real favourites, and it uses enough runs to be trusted."


def rocket_shares(shuffle: Any, runs: int) -> list[float]:
    """For seats A, B and C, dealt blocks of 17: the fraction of deals with both jokers."""
    orders = many_orders(shuffle, 54, runs)
    fractions = []
    for start in [0, 17, 34]:
        hands = orders[:, start : start + 17]
        jokers = (hands >= 52).sum(axis=1)
        fractions.append((jokers == 2).mean())
    return fractions


@exercise(
    rocket_shares,
    "Seat A gets positions 0 to 16, B gets 17 to 33 and C gets 34 to 50. The jokers are 52 and 53.",
    "For each order and each seat, count 1 if both jokers are in the slice. Divide by runs.",
)
def _(attempt: Attempt) -> str:
    def jokers_at(i: int, j: int) -> Function:
        order = list(range(52))
        for position, joker in sorted([(i, 52), (j, 53)]):
            order.insert(position, joker)

        def stacked(cards: list[int], rng: Generator) -> None:
            cards[:] = [cards[position] for position in order]

        stacked.__name__ = f"a deck with the jokers at {i} and {j}"
        return stacked

    mistakes: Mistakes = {
        "A fraction runs from 0 to 1, not to 100.": lambda s, n: np.multiply(
            rocket_shares(s, n), 100
        ),
        "Divide each count by the number of runs.": lambda s, n: np.multiply(
            rocket_shares(s, n), n
        ),
    }
    places = [(0, 3), (0, 16), (16, 17), (17, 33), (33, 34), (34, 50), (50, 51)]
    inputs = [(jokers_at(i, j), 10) for i, j in places]
    edges = 0, 16, 17, 33, 34, 50, 51, 53
    inputs += [(jokers_at(j, i), runs) for runs, (i, j) in enumerate(pairwise(edges), 1)]
    inputs += [(jokers_at(0, 50), 3), (jokers_at(1, 2), 300)]
    attempt.agrees(inputs, mistakes)
    got = attempt(shuffles.naive_swap, 5000)
    close = rocket_shares(shuffles.naive_swap, 100_000)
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
    "64 outcomes cannot be divided equally among 54 results. But you need not use every toss.",
    "Toss again whenever the number is too large to be used.",
)
def _(attempt: Attempt) -> str:
    attempt.seconds = 2
    faults = []
    tosses: set[int] = set()
    for n in 48, 54, 40, 3:  # every path of one or two tosses shows a bias too small to measure
        odds, numbers_of_tosses = _odds_below(attempt, n, limit=64**2)
        faults.append(_too_likely(attempt, odds, n))
        tosses |= numbers_of_tosses
    if any(faults):
        causes = {
            "All the randomness must come from six_coins().": tosses == {0},
            "No formula can divide the tosses equally. Some tosses must be thrown away.": (
                len(tosses) == 1
            ),
        }
        raise Wrong(next(filter(None, faults)), first_true(causes))
    for n in range(1, 65):
        odds, _ = _odds_below(attempt, n, limit=64)
        if fault := _too_likely(attempt, odds, n):
            raise Wrong(fault)
    rng = np.random.default_rng(0)
    for n in 1, 48, 54, 20, 64, 2, 7, 33:
        counts = np.bincount([_draw(attempt, n, rng) for _ in range(80 * n)], minlength=n)
        if n > 1 and stats.chisquare(counts).pvalue < FALSE_ALARM:
            seen = f"{counts.argmax()} came up {counts.max()} times, and {counts.argmin()} only"
            raise Wrong(f"In {80 * n:,} draws below {n}, {seen} {counts.min()}.")
    return "No bias found, for any n from 1 to 64."


def _draw(attempt: Attempt, n: int, rng: Any) -> int:
    def six_coins() -> int:
        return int(rng.integers(64))

    result = attempt(n, six_coins, wanted="a number")
    if result not in range(n):
        raise Wrong(f"{attempt.last} gave {show(result)}, not a whole number from 0 to {n - 1}.")
    return int(result)


def _odds_below(attempt: Attempt, n: int, limit: int) -> tuple[dict[int, Fraction], set[int]]:
    """Each result's probability over the paths up to the limit, and how many tosses they take."""
    odds: defaultdict[int, Fraction] = defaultdict(Fraction)
    tosses = set()
    for path in every_path(limit):
        try:
            result = _draw(attempt, n, path)
        except TooUnlikely:
            tosses.add(len(path.options) + 1)  # or more
        else:
            odds[result] += Fraction(1, path.one_in)
            tosses.add(len(path.options))
    return odds, tosses


def _too_likely(attempt: Attempt, odds: dict[int, Fraction], n: int) -> str:
    most = max(odds.values(), default=0)
    if most <= Fraction(1, n):
        return ""
    return f"{attempt.last} gives one result with probability {most} or more. It should be 1/{n}."


def meaning_of_an_interval() -> str:
    return "c"


question(
    meaning_of_an_interval,
    "Which changes from one experiment to the next: the true proportion, or the interval?",
    a="One deal has a rocket or has none. The interval is about the proportion in many deals.",
    b="About one estimate in twenty is more than two standard errors from the true proportion.",
    c="The true proportion is fixed. The interval varies, and contains it 95 times in 100.",
    d="A second estimate has its own random variation, so it is inside less often than that.",
)
