"""Put a known shuffle through an audit's tests, and see whether it gives the same counts."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import comb

import numpy as np
from scipy import stats

from cardlab.fairness import twins
from cardlab.fairness.batched import Decks, parts_of, sorted_decks
from cardlab.fairness.deal_tests import Dealing
from cardlab.fairness.distributions import Counts, mean_and_variance
from cardlab.fairness.testing import Test, count

SEED = 314159  # fixed, so that a report says the same every time
MISFIT = 1e-5  # a comparison with a smaller p-value rules an explanation out
Tests = Mapping[str, Test]


def simulated(tests: Iterable[Test], twin: twins.Twin, runs: int) -> dict[str, Test]:
    """New tests like these, which have counted `runs` results of the `twin` shuffle."""
    tests = list(tests)
    sample = replace(tests[0].sample, runs=runs, lines=())
    cards = sample.size if isinstance(sample, Dealing) else len(sample.names)

    rng = np.random.default_rng(SEED)

    def batch(size: int) -> Decks:
        decks = sorted_decks(cards, size)
        twin(decks, *rng.spawn(1))
        if isinstance(sample, Dealing):
            kinds = np.arange(len(sample.deck), dtype=np.int16).repeat(sample.copies)
            return kinds.take(decks[: sum(sample.sizes)])
        return decks

    fresh = [type(test)(sample) for test in tests]
    count(fresh, (batch(part.stop - part.start) for part in parts_of(runs, cards)))
    return {test.key: test for test in fresh}


def fair_counterparts(tests: Mapping[str, Test]) -> dict[str, Test]:
    """The same tests on as many runs of a fair shuffle."""
    runs = next(iter(tests.values())).runs
    return simulated(tests.values(), twins.fisher_yates, runs)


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
