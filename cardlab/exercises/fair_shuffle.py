"""Is a reader's shuffle fair? By exact odds where possible, and by experiment where not."""

from contextlib import suppress
from fractions import Fraction
from math import factorial, lcm

import numpy as np

from cardlab.adapter import adapt
from cardlab.cards import flaw_in
from cardlab.exercises.checker import Attempt, Function, Wrong, first_true, show
from cardlab.fairness import Odds, audit, exact_odds, many_orders

BAD_LUCK = 1e-7  # how often one experiment fails a fair shuffle
SIZES = 3, 2, 4, 5, 52  # three cards first, since they make the clearest example


def must_be_fair(attempt: Attempt) -> str:
    """Raise Wrong with a small deck that shows a fault, or say how the shuffle was tested."""
    attempt.seconds, adapted = 2, adapt(attempt.function)

    def shuffle(cards: list[int], rng: np.random.Generator) -> list[int]:
        before = cards.copy()
        after: list[int] = attempt.run(adapted, cards, rng)
        if flaw := flaw_in(after, before, str):
            raise Wrong(f"{attempt.last} gave {show(after)}, which has {flaw}.")
        return after

    rng, odds = np.random.default_rng(0), {}
    for cards in sorted(SIZES * 20):  # cards that are not their own positions show a mix-up
        shuffle(list(range(100, 100 + cards)), rng)
    for cards in SIZES[:-1]:
        with suppress(ValueError, Wrong):  # its draws cannot be listed, so an experiment must do
            if not (exact := exact_odds(shuffle, cards, limit=4000)).unexplored:
                odds[cards] = exact
    for cards in SIZES:
        if seen := _uneven(odds[cards], cards) if cards in odds else _biased(shuffle, cards):
            raise Wrong(seen, _cause(shuffle, odds))
    if len(odds) == len(SIZES[:-1]):
        return "Every order of 2 to 5 cards has exactly the same chance, and 52 cards show no bias."
    return "No bias found in thousands of shuffles of 2 to 52 cards."


def _uneven(odds: Odds, cards: int) -> str:
    fair, worst = Fraction(1, factorial(cards)), max(odds, key=lambda order: odds[order])
    if odds[worst] == fair:
        return ""
    share = f"in {odds[worst] * odds.paths} of {odds.paths} paths"
    if odds.paths == 1 or odds.paths % lcm(*(chance.denominator for chance in odds.values())):
        share = f"with chance {odds[worst]}"
    order = " ".join(map(str, worst))
    return f"With {cards} cards your shuffle gives {order} {share}; each order should have {fair}."


def _biased(shuffle: Function, cards: int) -> str:
    runs = 2000 if cards < 10 else 150
    report = audit(shuffle, cards, runs, seed=0, alpha=BAD_LUCK)
    if not report.biased:
        return ""
    return f"{runs:,} shuffles of {cards} cards show bias. {report.tests[report.failed[0]].finding}"


def _cause(shuffle: Function, odds: dict[int, Odds]) -> str:
    """The known mistake that the shuffle makes with every size of deck, if there is one."""
    samples = [many_orders(shuffle, cards, 200, seed=0) for cards in SIZES]
    stays = [orders == np.arange(orders.shape[1]) for orders in samples]
    repeats = all((orders == orders[0]).all() for orders in samples)
    jumbled = len(set(np.diff(samples[-1][0]))) > 20  # as no cut or reversal would leave it
    whole_deck = [n in odds and odds[n].paths in (n**n, n ** (n - 1)) for n in SIZES[:-1]]
    causes = {
        "The cards never move. Change the list itself, or return the new order.": all(
            stayed.all() for stayed in stays
        ),
        "A fixed seed gives the same order on every call. Draw from the rng that you are given.": (
            repeats and jumbled
        ),
        "It gives the same order on every call. Let draws from rng decide.": repeats,
        "You never leave a card where it was, but a fair shuffle sometimes does.": not any(
            stayed.any() for stayed in stays
        ),
        "The card at position 0 never moves.": all(stayed[:, 0].all() for stayed in stays),
        "The last card never moves.": all(stayed[:, -1].all() for stayed in stays),
        "You pick from the whole deck at every step, even the settled cards.": all(whole_deck),
    }
    return first_true(causes)
