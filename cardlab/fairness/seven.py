"""The seven tests. Each turns its counts into a statistic, a p-value and a finding in words.

All are called as test(counts, runs, names), where `names` says what to call each card.
"""

from collections.abc import Callable, Sequence
from math import comb

import numpy as np
from scipy import stats

from cardlab.fairness import laws
from cardlab.fairness.counting import Counts
from cardlab.fairness.phrases import amount, how_often, percent, place

Outcome = tuple[float, float, str]
Names = Sequence[str]
FEWEST_RUNS = 30  # below this, chi-square is a poor guide to a table of counts
EXACT_UP_TO = 4000  # cards × runs; past this, exact sums are slow and the limit laws are close


def position(counts: Counts, runs: int, names: Names) -> Outcome:
    """Does every card land in every place equally often?"""
    n, expected = len(counts), runs / len(counts)
    pearson = ((counts - expected) ** 2 / expected).sum()
    # Each deck puts exactly one card in each place, and so Pearson's sum runs n/(n-1) too high.
    statistic, freedom = pearson * (n - 1) / n, (n - 1) ** 2
    card, at = _worst_cell(counts, expected)
    finding = f"{names[card]} lands {place(at, n)} {how_often(counts[card, at], expected)}"
    # The worst of many cells owes something to luck. What the whole table shows does not.
    typical = (max(statistic - freedom, 0) / (runs * (n - 1))) ** 0.5
    finding += f". That is the worst of many counts; the typical error is {percent(typical)}"
    return statistic, stats.chi2.sf(statistic, freedom), finding


def neighbours(counts: Counts, runs: int, names: Names) -> Outcome:
    """Does every card follow every other equally often?"""
    n, expected = len(names), runs / len(names)
    excess = counts - expected
    np.fill_diagonal(excess, 0)
    # "b after a" rules out "a after b" in that deck, so their sum and difference vary unequally.
    sums, differences = (excess + excess.T) / 2, (excess - excess.T) / 2
    statistic = ((sums**2).sum() + (n - 1) / (n + 1) * (differences**2).sum()) / expected
    a, b = _worst_cell(excess[:n, :n] + expected, expected)
    finding = f"{names[b]} comes straight after {names[a]} {how_often(counts[a, b], expected)}"
    return statistic, stats.chi2.sf(statistic, n * n - n - 1), finding


def rising(counts: Counts, runs: int, names: Names) -> Outcome:
    """Do runs of cards keep their old order, as they do after too few riffles?"""
    n, mean = len(names), (len(names) + 1) / 2
    side = odder_side(counts)
    total = int(counts[side] @ np.arange(n + 1))
    if n * runs <= EXACT_UP_TO:
        tails = laws.exact_tails(laws.rising_law(n), runs, total)
    else:
        tails = laws.normal_tails(runs * mean, runs * (n + 1) / 12, total)
    what = ("rising sequences", "unbroken runs of ascending cards")[side]
    finding = (
        f"a deck has {_beside(total / runs, mean)} {what} on average, against {mean:g} by chance"
    )
    return total / runs, 4 * min(tails), finding  # two tails, for the deck and for its inverse


def fixed_points(counts: Counts, runs: int, names: Names) -> Outcome:
    """Do too many cards, or too few, end where they began?"""
    n = len(names)
    total = int(counts @ np.arange(n + 1))
    if n * runs <= EXACT_UP_TO:
        tails = laws.exact_tails(laws.fixed_points_law(n), runs, total)
    elif n < 4:
        tails = laws.normal_tails(runs, runs, total)
    else:
        tails = stats.poisson.cdf(total, runs), stats.poisson.sf(total - 1, runs)
    seen = f"{_beside(total / runs, 1)} cards a deck end where they began"
    finding = f"{seen if total else 'no card ever ends where it began'}, against 1 a deck by chance"
    return total / runs, 2 * min(tails), finding


def parity(counts: Counts, runs: int, names: Names) -> Outcome:
    """Are half the orders odd, that is, reached by an odd number of swaps?"""
    odd = int(counts[1])
    finding = f"{odd:,} of the {runs:,} orders are an odd number of swaps from the start"
    return odd, 2 * stats.binom.cdf(counts.min(), runs, 0.5), f"{finding}, against half by chance"


def repeats(counts: Counts, runs: int, names: Names) -> Outcome:
    """Does the very same order come up again too often?"""
    pairs, commonest = map(int, counts)
    expected = comb(runs, 2) * laws.chance_of_a_match(len(names))
    by_chance = amount(expected) if expected > 0.001 else "practically none"
    finding = (
        f"{pairs:,} {'pair of decks is' if pairs == 1 else 'pairs of decks are'} identical, "
        f"against {by_chance} by chance; one order came up {commonest:,} times"
    )
    return pairs, laws.repeats_tail(pairs, len(names), runs), finding


def steps(counts: Counts, runs: int, names: Names) -> Outcome:
    """Does one deck give away anything about the next?"""
    statistic, p_value, _ = position(counts, runs - 1, names)
    n, expected = len(names), (runs - 1) / len(names)
    a, b = _worst_cell(counts, expected)
    finding = f"the card that is {place(a, n)} in one deck is {place(b, n)} in the next"
    return statistic, p_value, f"{finding} {how_often(counts[a, b], expected)}"


TESTS: dict[str, Callable[[Counts, int, Names], Outcome]] = {
    test.__name__: test
    for test in (position, neighbours, rising, fixed_points, parity, repeats, steps)
}


def runs_needed(key: str, cards: int) -> int:
    """The fewest runs with which a test's p-value can be trusted."""
    if key == "repeats" and cards >= 7:  # repeats are then so rare that Poisson's law holds
        return 2
    return 1 if key in ("rising", "fixed_points", "parity") else FEWEST_RUNS


def odder_side(counts: Counts) -> int:
    """Whose rising sequences stray further: the decks' (0) or their inverses' (1)?"""
    sizes = np.arange(counts.shape[1])
    return int(abs(counts @ (sizes - len(sizes) / 2)).argmax())


def _worst_cell(counts: Counts, expected: float) -> tuple[int, int]:
    row, column = np.unravel_index(abs(counts - expected).argmax(), counts.shape)
    return int(row), int(column)


def _beside(number: float, other: float) -> str:
    """The number, with enough decimals to show how it differs from the other."""
    decimals = next((d for d in range(1, 6) if abs(number - other) >= 10 ** (1 - d)), 2)
    return f"{number:.{decimals}f}"
