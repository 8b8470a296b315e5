"""The capstone: a dealer with a hidden flaw, and the three tasks about it. Spoilers below."""

from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from fractions import Fraction
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from cardlab import shuffles
from cardlab.exercises.checker import Attempt, Wrong, exercise, show
from cardlab.exercises.fair_shuffle import BAD_LUCK
from cardlab.fairness import many_orders
from cardlab.fairness.exact import ScriptedRng, TooUnlikely

MANY_STEPS = 50_000_000
THROW_AWAY = "No formula can share the tosses out evenly: some must be thrown away."


def dealer(cards: list[int], rng: Generator) -> None:
    """The club's machine. It reads six coins as a number, 0 to 63."""
    tosses = rng.integers(64, size=len(cards)).tolist()
    for i in range(len(cards) - 1, 0, -1):
        j = tosses[i] % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]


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
    attempt.steps = MANY_STEPS
    six_coins = partial(shuffles.modulo_bias, bits=6)  # the dealer's method, but quick to run
    for shuffle, position, right in (
        (shuffles.library_shuffle, 53, []),
        (partial(shuffles.riffle, times=0), 7, [7]),
        (six_coins, 53, list(range(10))),
    ):
        got = sorted(attempt(shuffle, position, returns=Collection, wanted="a list of cards"))
        if not all(isinstance(card, Integral) for card in got):
            raise Wrong(f"{attempt.last} gave {show(got)}. Return the cards as plain numbers.")
        if got != right:
            cause = "Use the shuffle and the position that you were given."
            if shuffle is shuffles.library_shuffle and got != list(range(10)):
                cause = "That shuffle is fair, so these were only lucky: use more runs."
            raise attempt.differs(got, right, cause)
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
    attempt.steps = MANY_STEPS

    def jokers_at(i: int, j: int) -> Callable[[list[int], Generator], None]:
        def stacked(cards: list[int], rng: Generator) -> None:
            cards[:] = range(52)
            cards.insert(i, 52)
            cards.insert(j, 53)

        stacked.__name__ = f"a deck with the jokers at {i} and {j}"
        return stacked

    for shuffle, right, cause in (
        (jokers_at(0, 3), [1, 0, 0], "The jokers are 52 and 53, and a share is from 0 to 1."),
        (jokers_at(0, 16), [1, 0, 0], "Seat A gets the block from position 0 to 16."),
        (jokers_at(16, 17), [0, 0, 0], "A rocket needs both jokers in one hand."),
        (jokers_at(17, 33), [0, 1, 0], "Seat B gets positions 17 to 33."),
        (jokers_at(34, 50), [0, 0, 1], "Seat C gets positions 34 to 50."),
        (jokers_at(50, 51), [0, 0, 0], "The last three cards go to no seat."),
    ):
        got = list(attempt(shuffle, 10, returns=Collection, wanted="three shares"))
        if got != right:
            raise attempt.differs(got, right, cause)
    got = list(attempt(shuffles.naive_swap, 5000))
    close = rocket_shares(shuffles.naive_swap, 100_000)
    if not np.allclose(got, close, atol=0.028):  # over five standard errors
        cause = "Start every run from a sorted deck, with fresh random numbers."
        raise attempt.differs(got, np.round(close, 2).tolist(), cause)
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
    for n in 48, 54, 40, 3:
        _no_result_has_too_many_paths(attempt, n)
    rng = np.random.default_rng(0)

    def six_coins() -> int:
        return int(rng.integers(64))

    for n in 1, 48, 54, 20, 64:
        draws = [
            attempt(n, six_coins, returns=Integral, wanted="a whole number") for _ in range(8000)
        ]
        if strays := set(draws) - set(range(n)):
            raise Wrong(f"{attempt.last} gave {show(min(strays))}, outside 0 to {n - 1}.")
        counts = np.bincount(draws, minlength=n)
        if n > 1 and stats.chisquare(counts).pvalue < BAD_LUCK:
            raise Wrong(
                f"In 8,000 draws below {n}, {counts.argmax()} came up {counts.max()} times and "
                f"{counts.argmin()} only {counts.min()}. {THROW_AWAY}"
            )
    return "No bias found in any of five ranges. The machine is mended."


def _no_result_has_too_many_paths(attempt: Attempt, n: int) -> None:
    """Follow every path of one or two tosses, which shows a bias too fine for an experiment."""
    chances: dict[int, Fraction] = {}
    script: list[int] | None = []
    while script is not None:
        rng = ScriptedRng(script, limit=64**2)

        def six_coins(rng: ScriptedRng = rng) -> int:
            return int(rng.integers(64))

        with suppress(TooUnlikely):
            result = attempt(n, six_coins, returns=Integral, wanted="a whole number")
            if not rng.options:
                raise Wrong("The machine has no other luck: take all of it from six_coins().")
            chances[result] = chances.get(result, 0) + Fraction(1, rng.one_in)
        script = rng.next_script()
    for result, chance in sorted(chances.items(), key=lambda pair: -pair[1])[:1]:
        if chance > Fraction(1, n):
            raise Wrong(
                f"{attempt.last} gives {result} with a chance of at least {chance}, "
                f"which is more than 1/{n}. {THROW_AWAY}"
            )
