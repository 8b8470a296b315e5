"""Exercises for lesson 09, the capstone."""

from functools import partial
from itertools import cycle, pairwise
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.random import Generator
from scipy import stats

from cardlab import shuffles
from cardlab.exercises.attempt import Attempt, Function, Mistakes, Wrong, first_true
from cardlab.exercises.dealers import Dealer, dealer_for
from cardlab.exercises.fair_shuffle import FALSE_ALARM
from cardlab.exercises.registry import exercise, question
from cardlab.exercises.values import show
from cardlab.fairness import audit_orders, many_orders
from cardlab.messages import flaw_in

DECK = list(range(54))
FEWEST_RUNS = 8000  # with fewer, a fair shuffle seems to have a favourite over 1 time in 100
REPAIR_RUNS = 3000  # enough to show that one card almost never lands at one position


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
    return "Choose your number of runs before you try it on the dealer."


def repaired_dealer(cards: list[int], rng: Generator) -> None:
    """The repair for one example of a dealer. Yours may need other cards to be moved."""
    dealer = dealer_for("An Example")
    dealer(cards, rng)
    unshuffled = [49, 50, 51, 52, 53]
    for card in unshuffled:
        cards.remove(card)
    # The cards that are left are in a fair order, and they still are after each insert.
    for card in unshuffled:
        cards.insert(rng.integers(len(cards) + 1), card)


@exercise(
    repaired_dealer,
    "Which cards are a favourite for some position? Take all of them out before any goes back.",
    "A card can go into a pile of 3 cards in 4 places. Each place must be equally likely.",
)
def _(attempt: Attempt) -> str:
    attempt.seconds = 2
    # No message names a card or a position, since finding those is the student's work.
    if not _looks_fair(_repaired_orders(attempt, goes_wrong=True)):
        raise Wrong(
            "When your dealer goes wrong, the repaired deck is still biased.",
            "Do you move every card that the dealer fails to shuffle? If there are several, do you "
            "take them all out before any goes back? Try it on paper, with a deck of three cards.",
        )
    if not _looks_fair(_repaired_orders(attempt, goes_wrong=False)):
        raise Wrong(
            "When your dealer shuffles fairly, your repair makes the deck biased.",
            "A fair shuffle can put a card anywhere, so move the cards wherever they have landed.",
        )
    return "No bias found, whether your dealer goes wrong or not. Only the right cards are moved."


def _repaired_orders(attempt: Attempt, goes_wrong: bool) -> list[list[int]]:
    """The repaired decks, when the student's dealer goes wrong every time, or never does."""
    calls: list[tuple[Dealer, list[int]]] = []

    def call_dealer(dealer: Dealer, cards: list[int], rng: Generator) -> None:
        if calls or list(cards) != DECK:
            raise Wrong(f"{attempt.last} did not run your dealer just once, on the sorted deck.")
        if goes_wrong:
            dealer.go_wrong(cards, rng)
        else:
            rng.shuffle(cards)
        calls.append((dealer, list(cards)))

    rng = np.random.default_rng(0)
    orders = []
    with patch.object(Dealer, "__call__", call_dealer):
        for _ in range(REPAIR_RUNS):
            cards = DECK.copy()
            order = list(attempt(cards, rng) or cards)  # it may return the order, or work in place
            if not calls:
                seen = f"{attempt.last} never used your dealer."
                raise Wrong(seen, "Begin with dealer(cards, rng).")
            if flaw := flaw_in(order, DECK, "card {}".format):
                raise Wrong(f"{attempt.last} left the deck with {flaw}.")
            dealer, before = calls.pop()
            if _others(order, dealer.unshuffled) != _others(before, dealer.unshuffled):
                raise Wrong(
                    f"{attempt.last} changed the order of cards that your dealer shuffles fairly.",
                    "Move only the cards that are a favourite for some position.",
                )
            orders.append(order)
    return orders


def _others(order: list[int], moved: range) -> list[int]:
    return [card for card in order if card not in moved]


def _looks_fair(orders: list[list[int]]) -> bool:
    """An audit can miss a flaw in one card at one position, so each count is tested as well."""
    report = audit_orders(orders, alpha=FALSE_ALARM)
    counts = report.tests["position"].counts
    low, high = stats.binom(len(orders), 1 / 54).interval(1 - FALSE_ALARM / 54**2)
    return not report.biased and bool(low <= np.min(counts) and np.max(counts) <= high)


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
