"""Put decks or deals of our own making through an audit's tests, to have something to compare."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from cardlab.fairness import twins
from cardlab.fairness.base import Test
from cardlab.fairness.batched import Decks, parts_of, sorted_decks
from cardlab.fairness.deal_tests import Dealing
from cardlab.fairness.runner import count

SEED = 314159  # fixed, so that a report says the same every time


def simulated(tests: Iterable[Test], twin: twins.Twin, runs: int) -> dict[str, Test]:
    """New tests like these, which have counted `runs` results of the `twin` shuffle."""
    tests = list(tests)
    sample = replace(tests[0].sample, runs=runs, lines=())
    cards = sample.deck.total() if isinstance(sample, Dealing) else len(sample.names)

    def make(size: int, rng: Generator) -> Decks:
        decks = sorted_decks(cards, size)
        twin(decks, rng)
        if isinstance(sample, Dealing):
            kinds = np.arange(len(sample.deck), dtype=np.int16).repeat(sample.copies)
            return kinds.take(decks[: sum(sample.sizes)])
        return decks

    sizes = [part.stop - part.start for part in parts_of(runs, cards)]
    rngs = np.random.default_rng(SEED).spawn(len(sizes))
    fresh = [type(test)(sample) for test in tests]
    count(fresh, [partial(make, size, rng) for size, rng in zip(sizes, rngs, strict=True)])
    return {test.key: test for test in fresh}


def fair_counterparts(tests: Mapping[str, Test]) -> dict[str, Test]:
    """The same tests on as many runs of a fair shuffle."""
    runs = next(iter(tests.values())).runs
    return simulated(tests.values(), twins.fisher_yates, runs)
