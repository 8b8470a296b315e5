"""Name the classic flaw behind a biased shuffle, if one explains everything that was counted.

Each function here estimates its flaw's size from the counts, and gives it only if it then fits.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cmp_to_key, partial
from math import ceil, comb, exp, floor, log, log2

import numpy as np
from numpy.random import Generator
from scipy import stats

from cardlab.fairness import twins
from cardlab.fairness.distributions import Counts, chi_square_power, mean_and_variance
from cardlab.fairness.formulas import after_swaps_with_any, mean_rising_sequences
from cardlab.fairness.order_tests import Repeats
from cardlab.fairness.testing import TableTest, Test, simulated
from cardlab.fairness.wording import percent, rounded
from cardlab.messages import counted

Tests = Mapping[str, Test]
NEEDED = "position", "neighbours", "rising", "fixed_points", "parity", "repeats", "steps"
STRONG = 1e-6  # with a larger p-value, too many different flaws would fit
MISFIT = 1e-5  # a comparison with a smaller p-value rules an explanation out
SUSPICIOUS = 0.001  # a flaw is tried only if the test that shows it best has this p-value or less
FIRST_TRY = 2000  # runs of a simulation, which are enough to rule out most flaws
MERGED_FROM = 64  # cards. A sort splits so long a list, and merges the parts
MOST_SIMULATED = 10_000_000  # cards in all


@dataclass(frozen=True)
class Flaw:
    name: str  # in cardlab.shuffles
    title: str
    description: str
    fix: str

    def __str__(self) -> str:
        return f"This looks like {self.title}: {self.description}. {self.fix}"


def classic_flaw(tests: Tests) -> Flaw | None:
    """The one classic flaw that fits the tests' counts. None if there is none, or more than one."""
    if not all(key in tests for key in NEEDED):  # as with copies, which have no parity
        return None
    tests = {key: tests[key] for key in NEEDED}
    if min(test.p_value() for test in tests.values()) > STRONG:
        return None
    candidates = naive_swap, sattolo, random_swaps, riffle, cut, random_sort, small_seed, stuck_seed
    fitting = [flaw for candidate in candidates if (flaw := candidate(tests))]
    return fitting[0] if len(fitting) == 1 else None


def fits(tests: Tests, twin: twins.Twin) -> bool:
    """Does this shuffle give the same counts, in every test?"""
    position = tests["position"]
    thorough = min(4 * position.runs, MOST_SIMULATED // position.cards)
    for runs in sorted({FIRST_TRY, max(FIRST_TRY, thorough)}):
        if not all_agree(tests, simulated(tests.values(), twin, runs)):
            return False
    return runs_are_independent(tests)


def naive_swap(tests: Tests) -> Flaw | None:
    position = tests["position"]
    if position.p_value() > SUSPICIOUS:
        return None
    n = position.cards
    loops = {
        "from the first position to the last": range(n),
        "from the first position to the last but one": range(n - 1),
        "from the last position to the first": range(n - 1, -1, -1),
        "from the last position to the second": range(n - 1, 0, -1),
    }
    tables = {way: after_swaps_with_any(loop, n) for way, loop in loops.items()}
    gaps = {way: position.counts / position.runs - table for way, table in tables.items()}
    way = min(gaps, key=lambda way: (gaps[way] ** 2).sum())
    typical_error = (n * tables[way]).std()

    # With too few runs to show it, this mild flaw would fit whatever is just as hard to see.
    noncentrality = position.runs * (n - 1) * typical_error**2
    if chi_square_power((n - 1) ** 2, noncentrality, STRONG) < 0.5:
        return None
    if not fits(tests, partial(_swap_with_any, loops[way])):
        return None
    return Flaw(
        "naive_swap",
        "the naive swap",
        f"a loop {way} that swaps each with any position of the whole deck, "
        f"which gives a typical error of {percent(typical_error)}",
        "The usual fix is Fisher-Yates: swap each position only with itself, or with one that the "
        "loop has not reached yet.",
    )


def _swap_with_any(loop: Sequence[int], decks: twins.Decks, rng: Generator) -> None:
    cards, runs = decks.shape
    for i in loop:
        twins.swap(decks, i, twins.draw(rng, cards, runs))


def sattolo(tests: Tests) -> Flaw | None:
    if tests["fixed_points"].statistic() > 0 or not fits(tests, twins.sattolo):
        return None
    return Flaw(
        "sattolo",
        "Sattolo's algorithm",
        "a Fisher-Yates that never swaps a position with itself, "
        f"and so can make only 1 in {tests['position'].cards} of the orders",
        "The usual fix is to make the random range one longer, so that it includes the position "
        "itself.",
    )


def random_swaps(tests: Tests) -> Flaw | None:
    n = tests["position"].cards
    in_place = tests["fixed_points"].statistic()
    if n < 3 or in_place <= 1 or tests["fixed_points"].p_value() > SUSPICIOUS:
        return None
    # After k swaps, 1 + (n - 1)(1 - 2/n)**k cards are in place on average.
    estimate = log((in_place - 1) / (n - 1)) / log(1 - 2 / n)
    # One swap more or less turns the parity round, so try both of the nearest numbers.
    nearest = sorted({floor(estimate), ceil(estimate)} - {0}, key=lambda k: abs(k - estimate))
    for swaps in nearest:
        if fits(tests, partial(twins.random_swaps, swaps=swaps)):
            return Flaw(
                "random_swaps",
                "too few random swaps",
                f"about {counted(swaps, 'swap')} of two random positions, "
                "which leave some cards unmoved. More swaps would come closer to fair",
                "The usual fix is Fisher-Yates, which gives every position its turn and is "
                "exactly fair.",
            )
    return None


def riffle(tests: Tests) -> Flaw | None:
    n = tests["position"].cards
    sequences, _ = mean_and_variance(tests["rising"].counts[0])
    if sequences >= (n + 1) / 2 or tests["rising"].p_value() > SUSPICIOUS:
        return None
    times = min(range(25), key=lambda times: abs(mean_rising_sequences(times, n) - sequences))
    if times < 1 or not fits(tests, partial(twins.riffle, times=times)):
        return None
    return Flaw(
        "riffle",
        "too few riffles",
        f"about {counted(times, 'riffle')}, after which many cards are still in their old order",
        "The usual fix is to riffle several more times or, in a program, to use Fisher-Yates.",
    )


def cut(tests: Tests) -> Flaw | None:
    """No simulation is needed: in a deck that is only cut, each card keeps its neighbour."""
    neighbours = tests["neighbours"]
    n = neighbours.cards
    cards = np.arange(n)
    still_together = neighbours.counts[cards, (cards + 1) % n].sum()
    cuts = np.count_nonzero(tests["position"].counts[:, 0])
    if still_together < neighbours.runs * (n - 1) or cuts < 3:
        return None
    return Flaw(
        "cut",
        "a cut",
        f"the deck is cut but not mixed, and so can have only {n} orders",
        "The usual fix is to shuffle before the cut: by Fisher-Yates, in a program.",
    )


def random_sort(tests: Tests) -> Flaw | None:
    position = tests["position"]
    if position.p_value() > STRONG:
        return None
    ways: list[twins.Twin] = [partial(sort_by_insertion, first_run=False)]  # as in our shuffles
    if position.cards < MERGED_FROM:
        ways.append(sort_by_insertion)
    else:
        ways.append(_sort_by_python)
    if not any(fits(tests, way) for way in ways):
        return None
    return Flaw(
        "random_comparator",
        "sorting with a random comparator",
        "a sort that tosses a coin to say which of two cards comes first, "
        "as in JavaScript's sort(() => Math.random() - 0.5)",
        "The usual fix is Fisher-Yates. A sort relies on consistent answers, and a coin's are not.",
    )


def sort_by_insertion(decks: twins.Decks, rng: Generator, first_run: bool = True) -> None:
    """Timsort, as Node and Chrome run it on a short list, with a coin for each comparison.

    It takes the first run of cards that seem to be in order, or in reverse order, and then puts
    each further card in by a binary search.
    """
    cards, runs = decks.shape
    run_lengths = 1 + rng.geometric(0.5, runs) if first_run else np.zeros(runs)
    falling = rng.random(runs) < 0.5
    places = np.zeros(decks.shape, np.int16)
    for card in range(1, cards):
        low = np.zeros(runs, np.int16)
        high = np.full(runs, card, np.int16)
        while (searching := low < high).any():
            middle = (low + high) // 2
            heads = rng.integers(2, size=runs, dtype=bool)
            high = np.where(searching & heads, middle, high)
            low = np.where(searching & ~heads, middle + 1, low)
        place = np.where(card < run_lengths, np.where(falling, 0, card), low).astype(np.int16)
        places[:card] += places[:card] >= place
        places[card] = place
    decks[:] = places.argsort(axis=0)


def _sort_by_python(decks: twins.Decks, rng: Generator) -> None:
    """Python's sort merges the parts of a longer list as Node's does."""
    coin = random.Random(int(rng.integers(2**62))).random
    key = cmp_to_key(lambda a, b: -1 if coin() < 0.5 else 1)
    for deck in decks.T:
        deck[:] = sorted(deck.tolist(), key=key)


def stuck_seed(tests: Tests) -> Flaw | None:
    """The same well-mixed deck comes again and again, and once it changes it never comes back."""
    repeats = tests["repeats"]
    assert isinstance(repeats, Repeats)
    if repeats.different != repeats.changes + 1 or repeats.different > repeats.runs / 10:
        return None
    # A cut, a reversal or a deal into piles leaves few different gaps between neighbours.
    card, following = np.nonzero(tests["neighbours"].counts[:-1, :-1])
    if len(set(following - card)) <= max(4, repeats.cards / 4):
        return None
    fix = "The usual fix is to seed the generator once, outside the function, or not at all."
    if repeats.different == 1:
        return Flaw(
            "fixed_seed",
            "a fixed seed",
            "every run gives the same mixed order, as it does if each shuffle begins by setting "
            "the same seed, or one from a clock that has not moved on",
            fix,
        )
    return Flaw(
        "clock_seed",
        "a seed from the clock",
        "the order stays the same for many runs, and then changes",
        fix,
    )


def small_seed(tests: Tests) -> Flaw | None:
    repeats = tests["repeats"]
    assert isinstance(repeats, Repeats)
    pairs = repeats.statistic()
    if pairs < max(10, 100 * repeats.expected()):
        return None
    seeds = comb(repeats.runs, 2) / pairs
    if seeds < 30 or not _evenly_drawn(repeats, seeds):
        return None
    if not _otherwise_fair(tests) or not runs_are_independent(tests):
        return None
    return Flaw(
        "small_seed",
        "too few seeds",
        f"a good shuffle that can make only about {rounded(seeds):,} different decks, "
        f"as it would from a seed of about {log2(seeds):.0f} bits",
        "The usual fix is to seed the generator once, from the operating system, and not before "
        "each shuffle.",
    )


def _evenly_drawn(repeats: Repeats, seeds: float) -> bool:
    """Do the decks repeat as they would if each run picked one of so many seeds at random?"""
    pairs, commonest = repeats.counts
    uses = stats.poisson(repeats.runs / seeds)  # of one seed
    if seeds * uses.sf(commonest - 1) < MISFIT:
        return False
    if stats.poisson.sf(repeats.replayed - 1, pairs / seeds) < MISFIT:  # as in rows pasted twice
        return False
    # Given the pairs, the number of different decks varies only by the seeds used 3 times or more.
    reused = seeds * uses.sf(2)
    variance = reused * exp(-uses.mean()) + reused**2 / pairs
    return bool(abs(repeats.different - seeds * uses.sf(0)) <= 2 + 4 * variance**0.5)


def _otherwise_fair(tests: Tests) -> bool:
    """Do the other tests pass, allowing for the extra variance that comes from repeated decks?"""
    repeats = tests["repeats"]
    inflation = 1 + 2 * repeats.statistic() / repeats.runs
    for key in "position", "neighbours", "rising", "fixed_points", "parity":
        test = tests[key]
        if isinstance(test, TableTest):
            p_value = stats.chi2.sf(test.statistic() / inflation, test.freedom())
        else:
            z_squared = stats.chi2.isf(np.clip(test.p_value(), 1e-300, 1), 1)
            p_value = stats.chi2.sf(z_squared / inflation, 1)
        if p_value < MISFIT:
            return False
    return True


# Whether two sets of counts could come from one shuffle.


def all_agree(seen: Tests, model: Tests) -> bool:
    """Do the tests' counts agree with those that a simulated shuffle gave?"""
    runs = seen["position"].runs
    model_runs = model["position"].runs
    tables = [(seen[key].counts, model[key].counts) for key in ("position", "neighbours")]
    histograms = [(seen[key].counts, model[key].counts) for key in ("fixed_points", "parity")]
    histograms += zip(seen["rising"].counts, model["rising"].counts, strict=True)
    return (
        all(counts_agree(a, runs, b, model_runs) for a, b in tables + histograms)
        and all(means_agree(a, b) for a, b in histograms)
        and repeats_explained(seen["repeats"], model["repeats"])
    )


def counts_agree(a: Counts, runs_a: float, b: Counts, runs_b: float) -> bool:
    """Compare two tables, to which a run adds at most 1 in each cell: cell by cell, and whole."""
    both = a + b
    runs = runs_a + runs_b
    varying = (both > 0) & (both < runs)
    a = a[varying]
    both = both[varying]
    fraction = runs_a / runs  # of each cell's total, that should be in a

    # Where most runs add to a cell, a difference shows best among the runs that do not.
    common = both > runs / 4
    counts = np.concatenate([a, runs_a - a[common]])
    totals = np.concatenate([both, runs - both[common]])
    below = stats.binom.cdf(counts, totals, fraction)
    above = stats.binom.sf(counts - 1, totals, fraction)
    if np.any(2 * np.minimum(below, above) * counts.size < MISFIT):
        return False

    expected = both * fraction
    variances = expected * (1 - fraction) * (1 - both / runs)
    usable = variances >= 0.4
    if not usable.any():
        return True
    squares = (a - expected)[usable] ** 2 / variances[usable]
    # Each square has mean 1 and variance 2, or more where the counts are small.
    scale = (2 + 1 / variances[usable]).mean()
    return bool(stats.gamma.sf(squares.sum(), squares.size / scale, scale=scale) >= MISFIT)


def means_agree(a: Counts, b: Counts) -> bool:
    """Compare the means of two histograms, which shows a smaller shift than their cells do."""
    mean_a, _ = mean_and_variance(a)
    mean_b, _ = mean_and_variance(b)
    _, variance = mean_and_variance(a + b)
    standard_error = (variance / a.sum() + variance / b.sum()) ** 0.5
    return bool(abs(mean_a - mean_b) <= stats.norm.isf(MISFIT / 2) * standard_error)


def repeats_explained(seen: Test, model: Test) -> bool:
    """Does the model repeat itself about as often? The count varies widely, so allow double."""
    pairs = 2 * (model.statistic() + 1) * comb(seen.runs, 2) / comb(model.runs, 2)
    return bool(stats.poisson.sf(seen.statistic() - 1, pairs) >= MISFIT)


def runs_are_independent(tests: Tests) -> bool:
    """Are the steps from each deck to the next like those between any two of the decks?"""
    position = tests["position"]
    runs = position.runs
    table = position.counts.astype(float)
    between_any_two = table.T @ table - runs * np.eye(position.cards)
    return counts_agree(tests["steps"].counts, runs - 1, between_any_two, runs * (runs - 1))
