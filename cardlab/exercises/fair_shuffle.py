"""The check that a reader's shuffle is fair, which lessons 02 and 03 share."""

from collections.abc import Iterable
from fractions import Fraction
from math import factorial, lcm

import numpy as np
from numpy.random import Generator

from cardlab.adapter import adapt
from cardlab.exercises.attempt import Attempt, Function, Wrong, first_true
from cardlab.exercises.values import show
from cardlab.fairness import Odds, audit, many_orders
from cardlab.fairness.exact import odds_without_waiting
from cardlab.fairness.functions import Unshuffled
from cardlab.messages import flaw_in

FALSE_ALARM = 1e-7  # the probability that one experiment fails a fair shuffle
SMALL_SIZES = 3, 2, 4, 5  # three cards first, since they make the clearest example
SIZES = *SMALL_SIZES, 54


def must_be_fair(attempt: Attempt) -> str:
    """Raise Wrong with a small deck that shows a fault, or say how the shuffle was tested."""
    attempt.seconds = 2
    adapted = adapt(attempt.function)

    def shuffle(cards: list[int], rng: Generator) -> list[int]:
        before = cards.copy()
        after: list[int] = attempt.run(adapted, cards, rng)
        if flaw := flaw_in(after, before, str):
            raise Wrong(f"{attempt.last} gave {show(after)}, which has {flaw}.")
        return after

    rng = np.random.default_rng(0)
    for cards in [*sorted(SIZES * 20), 1, *range(6, 54)]:
        shuffle(list(range(54 - cards, 54)), rng)  # so that a card differs from its position
    all_exact = True
    for cards in SMALL_SIZES:
        # If the paths of a small deck are too many to list, so are those of a larger one.
        odds = _odds_of(shuffle, cards) if all_exact or cards < 4 else Odds()
        seen = _too_likely(odds, cards)
        if not odds or odds.unexplored:
            all_exact = False
            seen = seen or _bias_in_experiment(shuffle, cards, runs=2000)
        if seen:
            raise Wrong(seen, _cause(shuffle))
    if seen := _bias_in_experiment(shuffle, 54, runs=300):
        raise Wrong(seen, _cause(shuffle))
    if all_exact:
        return (
            "Every order of 2 to 5 cards has exactly the same probability, "
            "and 54 cards show no bias."
        )
    return "No bias found in thousands of shuffles of 2 to 54 cards."


def _odds_of(shuffle: Function, cards: int) -> Odds:
    """The exact odds, which are empty if the shuffle's draws cannot be listed."""
    try:
        return odds_without_waiting(shuffle, cards, 10_000 if cards <= 3 else 4000)
    except (ValueError, Wrong):
        return Odds()


def _too_likely(odds: Odds, cards: int) -> str:
    """A sentence about an order that has more than its fair probability, if there is one."""
    fair = Fraction(1, factorial(cards))
    likeliest = max(odds, key=lambda order: odds[order], default=())
    probability = odds[likeliest]
    if probability <= fair:
        return ""
    denominators = [p.denominator for p in odds.values()]
    if odds.paths > 1 and not odds.unexplored and odds.paths % lcm(*denominators) == 0:
        how_often = f"in {probability * odds.paths} of {odds.paths} paths"
    else:
        how_often = f"with probability {'at least ' if odds.unexplored else ''}{probability}"
    order = " ".join(map(str, likeliest))
    return (
        f"With {cards} cards your shuffle gives {order} {how_often}. "
        f"Each order should have probability {fair}."
    )


def _bias_in_experiment(shuffle: Function, cards: int, runs: int) -> str:
    try:
        report = audit(shuffle, cards, runs, seed=0, alpha=FALSE_ALARM)
    except Unshuffled:
        return f"{runs:,} shuffles of {cards} cards all left them in order."
    if not report.biased:
        return ""
    finding = report.tests[report.failed[0]].finding
    return f"{runs:,} shuffles of {cards} cards show bias. {finding}"


def _cause(shuffle: Function) -> str:
    """The known mistake that the shuffle makes with every size of deck, if there is one."""
    samples = [many_orders(shuffle, cards, 200, seed=0) for cards in SIZES]
    stays = [orders == np.arange(orders.shape[1]) for orders in samples]
    repeats = all((orders == orders[0]).all() for orders in samples)
    looks_random = len(set(np.diff(samples[-1][0]))) > 20  # as no cut or reversal would
    causes = {
        "The cards never move. Change the list itself, or return the new order.": all(
            stayed.all() for stayed in stays
        ),
        "It gives the same order on every call, as a fixed seed does. Use the rng that you are "
        "given.": repeats and looks_random,
        "It gives the same order on every call. Let draws from rng decide the order.": repeats,
        "It never leaves a card where it was, but a fair shuffle sometimes does.": not any(
            stayed.any() for stayed in stays
        ),
        "The card at position 0 never moves.": all(stayed[:, 0].all() for stayed in stays),
        "The last card never moves.": all(stayed[:, -1].all() for stayed in stays),
        "It has the probabilities of the naive swap, which draws from the whole deck at every "
        "step. Leave out the positions that already have their card.": _is_naive(shuffle),
    }
    return first_true(causes)


def _is_naive(shuffle: Function) -> bool:
    """Has it exactly the odds of a naive swap, from either end, and perhaps one step short?"""

    def naive_swap(steps: Function) -> Function:
        def naive(cards: list[int], rng: Generator) -> None:
            positions: Iterable[int] = steps(range(len(cards)))
            for i in positions:
                j = rng.integers(len(cards))
                cards[i], cards[j] = cards[j], cards[i]

        return naive

    ways = [lambda p: p, lambda p: p[:-1], lambda p: p[1:]]
    ways += [lambda p: p[::-1], lambda p: p[:0:-1]]
    for cards in 3, 4:
        odds = _odds_of(shuffle, cards)
        ways = [steps for steps in ways if _odds_of(naive_swap(steps), cards) == odds]
        if not ways:
            return False
    return True
