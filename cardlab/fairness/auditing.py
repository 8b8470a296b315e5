"""Ask whether a shuffle, or a record of shuffled decks, is biased."""

import reprlib
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from cardlab.adapter import Shuffle, name_of
from cardlab.arguments import Seed, checked_cards, generator, one_of, whole_number, yes_or_no
from cardlab.fairness.counting import Counts
from cardlab.fairness.phrases import SMALLEST_P, card_phrases, place, sentence
from cardlab.fairness.report import Comparison, Report, Result
from cardlab.fairness.sampling import add_up, batches, count_shuffles, tally
from cardlab.fairness.seven import FEWEST_RUNS, TESTS, runs_needed
from cardlab.records.orders import as_orders

MOST_RUNS = 100_000_000
Keys = Iterable[str] | None


def audit(
    shuffle: Shuffle,
    cards: int = 52,
    runs: int = 10_000,
    seed: Seed = None,
    alpha: float = 0.01,
    tests: Keys = None,
) -> Report:
    """Shuffle a sorted deck `runs` times and test the results.

    `alpha` is how often a fair shuffle may be called biased, over all the tests together.

    >>> from cardlab import shuffles
    >>> audit(shuffles.cut, runs=100, seed=1).verdict
    'biased'
    """
    cards, runs = checked_cards(cards), whole_number(runs, "The number of runs", 1, MOST_RUNS)
    alpha, (keys, notes) = _checked_alpha(alpha), _choose(tests, cards, runs)
    counts = count_shuffles(shuffle, cards, runs, generator(seed), keys)
    results = _results(counts, runs, card_phrases(cards), alpha)
    return Report(name_of(shuffle), cards, runs, alpha, results, notes)


def compare(
    *shuffles: Shuffle,
    cards: int = 52,
    runs: int = 10_000,
    seed: Seed = None,
    alpha: float = 0.01,
    tests: Keys = None,
) -> Comparison:
    """Audit several shuffles alike. The result is a tuple of reports that shows as one table."""
    if not shuffles:
        raise ValueError("compare needs at least one shuffle, such as shuffles.naive_swap.")
    tests = list(tests) if isinstance(tests, Iterable) and not isinstance(tests, str) else tests
    return Comparison(audit(shuffle, cards, runs, seed, alpha, tests) for shuffle in shuffles)


def audit_orders(
    orders: Any,
    start: Iterable[Any] | str | None = None,
    chained: bool = False,
    alpha: float = 0.01,
    tests: Keys = None,
) -> Report:
    """Test recorded orders: what `read_orders` returns, or any table with a row for each deck.

    `start` is the order before shuffling (by default, sorted). With `chained`, each shuffle began
    from the result of the one before, and what is tested is the step from each row to the next.

    >>> audit_orders([[2, 3, 4, 5, 6, 7, 8, 1]] * 10).failed
    ['rising', 'fixed_points', 'parity', 'repeats']
    """
    record, alpha = as_orders(orders), _checked_alpha(alpha)
    chained = yes_or_no(chained, "chained")
    rows, cards = record.decks, len(record.names)
    first = np.arange(cards, dtype=rows.dtype) if start is None else record.numbered(start)
    if chained:
        chain = rows if start is None else np.vstack([first, rows])
        before, rows = chain[:-1], chain[1:]
        names = [f"the card that was {place(i, cards)}" for i in range(cards)]
    else:
        before, names = np.broadcast_to(first, rows.shape), [record.phrases[c] for c in first]
    if not len(rows):
        raise ValueError("A chain needs at least 2 orders, or 1 and the order at the start.")
    keys, notes = _choose(tests, cards, len(rows))

    def renumbered(part: range) -> Any:
        """Call each card by its position before the shuffle, so that every run starts sorted."""
        old, new = before[part.start : part.stop], rows[part.start : part.stop]
        moved = np.take_along_axis(old.argsort(kind="stable"), new, axis=1)
        return np.ascontiguousarray(moved.T, np.min_scalar_type(cards))

    counts = add_up((tally(renumbered(p), keys) for p in batches(cards, len(rows))), len(rows))
    results = _results(counts, len(rows), names, alpha)
    return Report(record.source, cards, len(rows), alpha, results, notes + record.notes)


def _results(
    counts: dict[str, Counts], runs: int, names: Sequence[str], alpha: float
) -> dict[str, Result]:
    results = {}
    for key in filter(counts.__contains__, TESTS):
        statistic, p_value, finding = TESTS[key](counts[key], runs, names)
        p_value = min(1.0, max(SMALLEST_P, float(p_value)))
        failed = p_value * len(counts) <= alpha  # the tests share alpha between them
        results[key] = Result(float(statistic), p_value, failed, sentence(finding), counts[key])
    return results


def _choose(tests: Keys, cards: int, runs: int) -> tuple[list[str], tuple[str, ...]]:
    """The tests that can be run, and a note about those that cannot."""
    if tests is not None and (isinstance(tests, str) or not isinstance(tests, Iterable)):
        tests = [tests]
    asked = list(
        TESTS if tests is None else dict.fromkeys(one_of(t, "A test", TESTS) for t in tests)
    )
    if not asked:
        raise ValueError(f"The list of tests is empty: choose from {', '.join(TESTS)}.")
    too_few = [key for key in asked if runs < runs_needed(key, cards)]
    if too_few == asked:
        raise ValueError(
            f"The {asked[0]} test needs at least {runs_needed(asked[0], cards)} runs, not {runs}."
        )
    note = f"Left out, for want of {FEWEST_RUNS} runs: {', '.join(too_few)}."
    return [key for key in asked if key not in too_few], (note,) if too_few else ()


def _checked_alpha(alpha: object) -> float:
    if not isinstance(alpha, Real) or not 1e-100 <= float(alpha) < 1:
        raise ValueError(f"alpha must be a chance between 0 and 1, not {reprlib.repr(alpha)}.")
    return float(alpha)
