"""Is a reader's shuffle fair? By exact odds where possible, and by experiment where not."""

from collections.abc import Callable
from fractions import Fraction
from itertools import permutations
from math import factorial, lcm

import numpy as np

from cardlab.adapter import adapt
from cardlab.cards import flaw_in
from cardlab.exercises.checker import Attempt, Wrong, show
from cardlab.fairness import Odds, audit, exact_odds

Guarded = Callable[[list[int], np.random.Generator], list[int]]
BAD_LUCK = 1e-7  # how often one experiment fails a fair shuffle
STAYS_PUT = "you never leave a card where it was. A fair shuffle sometimes swaps a card with itself"
WHOLE_DECK = "you pick from the whole deck at every step. Pick only from the cards not yet settled"


def must_be_fair(attempt: Attempt) -> str:
    """Raise Wrong with the smallest deck that shows a fault, or say how the shuffle was tested."""
    shuffle, rng = _guarded(attempt), np.random.default_rng(0)
    for cards in 2, 3, 4, 5, 52:
        for _ in range(20):  # cards that are not their own positions show a mix-up of the two
            shuffle(list(range(100, 100 + cards)), rng)
    exact = True
    for cards in 3, 2, 4, 5:  # three cards first, since two are too few to show the usual causes
        if odds := _exact(shuffle, cards):
            _judge_odds(odds, cards)
        else:
            exact = False
            _experiment(shuffle, cards, runs=2000)
    _experiment(shuffle, 52, runs=150)
    if exact:
        return "Every order of 2 to 5 cards has exactly the same chance, and 52 cards show no bias."
    return "No bias found in thousands of shuffles of 2 to 52 cards."


def _guarded(attempt: Attempt) -> Guarded:
    adapted = adapt(attempt.function)

    def shuffle(cards: list[int], rng: np.random.Generator) -> list[int]:
        before = cards.copy()
        after: list[int] = attempt.run(adapted, cards, rng)
        if flaw := flaw_in(after, before, str):
            raise Wrong(
                f"{attempt.last} gave {show(after)}, which has {flaw}. Keep every card once."
            )
        return after

    return shuffle


def _exact(shuffle: Guarded, cards: int) -> Odds | None:
    try:
        odds = exact_odds(shuffle, cards, limit=4000)
    except (ValueError, Wrong):  # its draws cannot be listed; a real fault will show by experiment
        return None
    return None if odds.unexplored else odds


def _judge_odds(odds: Odds, cards: int) -> None:
    fair, orders = Fraction(1, factorial(cards)), list(permutations(range(cards)))
    if all(odds[order] == fair for order in orders):
        return
    if list(odds) == orders[:1]:
        raise Wrong("The cards never move. Change the list itself, or return the new order.")
    worst = max(orders, key=lambda order: odds[order])
    if odds.paths % lcm(*(chance.denominator for chance in odds.values())):
        share = f"with chance {odds[worst]}"
    else:
        share = f"in {odds[worst] * odds.paths} of {odds.paths} paths"
    stuck = [i for i in range(cards) if all(order[i] == i for order in odds)]
    if not any(order[i] == i for order in odds for i in range(cards)):
        cause = STAYS_PUT
    elif stuck:
        cause = f"the card at position {stuck[0]} never moves. Check the ends of your ranges"
    elif odds.paths in (cards**cards, cards ** (cards - 1)):
        cause = WHOLE_DECK
    else:
        cause = f"it reaches {len(odds)} of the {len(orders)} orders. Check the ends of your ranges"
    raise Wrong(
        f"With {cards} cards your shuffle gives {' '.join(map(str, worst))} {share}; "
        f"each order should have {fair}: {cause}."
    )


def _experiment(shuffle: Guarded, cards: int, runs: int) -> None:
    report = audit(shuffle, cards, runs, seed=0, alpha=BAD_LUCK)
    if report.biased:
        finding = report.tests[report.failed[0]].finding
        cause = f" It seems that {STAYS_PUT}." * (report.tests["fixed_points"].statistic == 0)
        raise Wrong(f"In {runs:,} shuffles of {cards} cards there is a bias. {finding}{cause}")
