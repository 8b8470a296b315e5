"""Run a shuffle many times and keep only the counts, so that memory hardly grows with the runs."""

import os
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import starmap
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cardlab.adapter import Shuffle, adapt, checked, name_of
from cardlab.arguments import Seed, checked_cards, generator, whole_number
from cardlab.fairness import counting
from cardlab.fairness.batched import Decks, Twin, sorted_decks, twin_of
from cardlab.fairness.counting import Batch, Counts
from cardlab.fairness.progress import progress_bar

THREADS = min(4, os.cpu_count() or 1)
BATCH_RUNS = (2048, 16_384)
MOST_KEPT = 250_000_000  # cards, at two bytes each
COUNTERS: dict[str, Callable[[Batch], Counts]] = {
    "position": counting.position,
    "neighbours": counting.neighbours,
    "rising": counting.rising,
    "fixed_points": counting.fixed_points,
    "parity": counting.parity,
    "repeats": counting.fingerprints,
    "steps": counting.steps,
}


class Tally(NamedTuple):
    """The counts of one batch, and its first and last decks."""

    counts: dict[str, Counts]
    first: Decks
    last: Decks


def tally(decks: Decks, keys: Sequence[str]) -> Tally:
    batch = Batch(decks)
    return Tally({key: COUNTERS[key](batch) for key in keys}, decks[:, 0], decks[:, -1])


def add_up(tallies: Iterable[Tally], runs: int) -> dict[str, Counts]:
    """Join the tallies of batches that follow one another."""
    totals: dict[str, Counts] = {}
    prints, done, previous = np.empty(runs, np.uint64), 0, None
    for counts, first, last in tallies:
        for key, count in counts.items():
            if key == "repeats":
                prints[done : done + len(count)] = count
                done += len(count)
            else:
                totals[key] = totals.get(key, 0) + count
        if "steps" in counts and previous is not None:
            totals["steps"] += counting.steps(Batch(np.column_stack([previous, first])))
        previous = last
    if done:
        totals["repeats"] = counting.repeats(prints)
    return totals


def batches(cards: int, runs: int) -> Iterator[range]:
    """The runs, in batches that fit the processor's cache."""
    size = int(np.clip(2**19 // cards, *BATCH_RUNS))
    return (range(start, min(start + size, runs)) for start in range(0, runs, size))


def many_orders(shuffle: Shuffle, cards: int, runs: int, seed: Seed = None) -> NDArray[np.int16]:
    """Shuffle a sorted deck `runs` times, and keep the results: an array with a row for each.

    >>> from cardlab import shuffles
    >>> many_orders(shuffles.riffle, cards=52, runs=1000).shape
    (1000, 52)
    """
    cards, rng = checked_cards(cards), generator(seed)
    runs = whole_number(runs, "The number of runs to keep", 1, MOST_KEPT // cards)
    orders, twin = np.empty((runs, cards), np.int16), _checked_twin(shuffle)
    for part in batches(cards, runs):
        if twin:
            twin(decks := sorted_decks(cards, len(part)), *rng.spawn(1))
        else:
            decks = _one_by_one(shuffle, cards, part, rng, progress=lambda count: None)
        orders[part.start : part.stop] = decks.T
    return orders


def count_shuffles(
    shuffle: Shuffle, cards: int, runs: int, rng: Generator, keys: Sequence[str]
) -> dict[str, Counts]:
    """Shuffle a sorted deck `runs` times, and count what the tests named in `keys` need."""
    with progress_bar(name_of(shuffle), runs) as progress:
        if twin := _checked_twin(shuffle):
            return add_up(_with_twin(twin, cards, runs, rng, keys, progress), runs)
        made = (_one_by_one(shuffle, cards, part, rng, progress) for part in batches(cards, runs))
        return add_up((tally(decks, keys) for decks in made), runs)


def _checked_twin(shuffle: Shuffle) -> Twin | None:
    twin = twin_of(shuffle)
    if twin:
        shuffle([0, 1], np.random.default_rng(0))  # the plain version refuses bad options
    return twin


def _with_twin(
    twin: Twin,
    cards: int,
    runs: int,
    rng: Generator,
    keys: Sequence[str],
    progress: Callable[[int], object],
) -> Iterator[Tally]:
    def work(size: int, own_rng: Generator) -> Tally:
        decks = sorted_decks(cards, size)
        twin(decks, own_rng)
        return tally(decks, keys)

    def finish(size: int, job: Future[Tally]) -> Tally:
        result = job.result()
        progress(size)
        return result

    # Each batch has a generator of its own, so the result does not depend on the threads.
    # Only a few batches wait at a time, so an interrupt is obeyed at once.
    with ThreadPoolExecutor(THREADS) as pool:
        waiting: deque[tuple[int, Future[Tally]]] = deque()
        for part in batches(cards, runs):
            waiting.append((len(part), pool.submit(work, len(part), *rng.spawn(1))))
            if len(waiting) > THREADS:
                yield finish(*waiting.popleft())
        yield from starmap(finish, waiting)


def _one_by_one(
    shuffle: Shuffle, cards: int, runs: range, rng: Generator, progress: Callable[[int], object]
) -> Decks:
    def check(order: list[int], run: int) -> list[int]:
        return checked(order, cards, f"In run {run + 1:,}, {name_of(shuffle)}")

    shuffled, start, kept = adapt(shuffle), list(range(cards)), array("H")
    for run in runs:
        order = shuffled(start.copy(), rng)
        try:
            kept.fromlist(order if len(order) == cards else check(order, run))
        except (TypeError, OverflowError):
            kept.fromlist(check(order, run))
        progress(1)
    # Checking the whole batch at once costs a tenth of checking each deck in the loop.
    orders = np.frombuffer(kept, np.uint16).reshape(-1, cards)
    for i in np.flatnonzero((np.sort(orders) != start).any(axis=1))[:1]:
        check(orders[i].tolist(), runs[i])
    return np.ascontiguousarray(orders.T, np.min_scalar_type(cards))
