"""Choose the tests that a sample allows, and put its batches through them."""

import os
import reprlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from numbers import Real
from typing import Any

from cardlab.arguments import one_of
from cardlab.fairness.base import Test
from cardlab.fairness.batched import Batch, MakeBatch

THREADS = min(4, os.cpu_count() or 1)
Keys = Iterable[str] | None


def checked_alpha(alpha: Any) -> float:
    if not isinstance(alpha, Real) or not 1e-100 <= float(alpha) < 1:
        raise ValueError(f"alpha must be a probability between 0 and 1, not {reprlib.repr(alpha)}.")
    return float(alpha)


def choose(known: Sequence[Test], keys: Keys) -> tuple[list[Test], tuple[str, ...]]:
    """Those of the tests named in `keys` that can be run, and notes about those that cannot."""
    asked = _asked_for(known, keys)
    unit = asked[0].sample.unit
    runs = "runs" if unit in ("deck", "step") else f"{unit}s"
    chosen = []
    left_out = defaultdict(list)
    for test in asked:
        if not test.applies():
            if keys is not None:  # only someone who asked for it will miss it
                left_out["because they do not apply to such hands"].append(test.key)
        elif test.runs < test.fewest_runs():
            left_out[f"until there are {test.fewest_runs():,} {runs}"].append(test.key)
        else:
            chosen.append(test)

    if not chosen:
        applicable = [test for test in asked if test.applies()]
        if not applicable:
            tried = ", ".join(test.key for test in asked)
            raise ValueError(f"No test applies to such hands, of {tried}.")
        nearest = min(applicable, key=lambda test: test.fewest_runs())
        needs = f"at least {nearest.fewest_runs():,} {runs}, not {nearest.runs}"
        raise ValueError(f"The {nearest.key} test needs {needs}.")
    notes = [f"Tests left out {why}: {', '.join(names)}." for why, names in left_out.items()]
    return chosen, tuple(notes)


def _asked_for(known: Sequence[Test], keys: Keys) -> list[Test]:
    if keys is None:
        return [test for test in known if test.by_default()]
    if isinstance(keys, str) or not isinstance(keys, Iterable):
        keys = [keys]
    names = [test.key for test in known]
    wanted = {one_of(key, "A test", names) for key in keys}
    if not wanted:
        raise ValueError(f"The list of tests is empty: choose from {', '.join(names)}.")
    return [test for test in known if test.key in wanted]


def count(tests: Sequence[Test], batches: Iterable[MakeBatch]) -> None:
    """Make each batch, and add its tallies to the tests."""

    def tally(make: MakeBatch) -> list[Any]:
        batch = Batch(make())
        return [test.tally(batch) for test in tests]

    for tallies in _on_threads(tally, batches):
        for test, counts in zip(tests, tallies, strict=True):
            test.add(counts)


def _on_threads(work: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
    """Like `map`. Only a few jobs wait at a time, so that an interrupt is obeyed at once."""
    with ThreadPoolExecutor(THREADS) as pool:
        try:
            pool.submit(int)
        except RuntimeError:  # no thread can start, as when Python runs in a browser
            yield from map(work, jobs)
            return
        waiting: deque[Future[Any]] = deque()
        for job in jobs:
            waiting.append(pool.submit(work, job))
            if len(waiting) > THREADS:
                yield waiting.popleft().result()
        for future in waiting:
            yield future.result()
