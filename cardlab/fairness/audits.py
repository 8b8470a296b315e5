"""Ask whether a shuffle, or a record of shuffled decks or of deals, is biased."""

import os
import reprlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from cardlab.adapter import HOW_TO_WRAP, Shuffle, name_of
from cardlab.arguments import Seed, checked_cards, generator, one_of, whole_number, yes_or_no
from cardlab.cards import Card
from cardlab.fairness.batched import Batch, Decks, parts_of, shuffled_batches, twin_of
from cardlab.fairness.deal_tests import DEAL_TESTS, Dealing
from cardlab.fairness.order_tests import ORDER_TESTS, Sample, Test
from cardlab.fairness.report import SMALLEST_P, Comparison, Report, Result, place
from cardlab.records.deals import as_deals
from cardlab.records.orders import as_orders
from cardlab.records.rows import phrase_for

MOST_RUNS = 100_000_000
THREADS = min(4, os.cpu_count() or 1)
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
    sample = Sample(runs, [str(n) for n in range(cards)], [f"card {n}" for n in range(cards)])
    if cards in (52, 54):
        deck = [Card(n) for n in range(cards)]
        sample = Sample(runs, [str(card) for card in deck], [f"the {card.name}" for card in deck])
    moved = twin_of(shuffle) is not None  # a built-in shuffle needs no help with wrapping

    def watched(make: Callable[[], Decks]) -> Decks:
        nonlocal moved
        decks = make()
        if not moved and np.any(np.arange(cards) != decks.T):
            moved = True
        return decks

    batches = shuffled_batches(shuffle, cards, runs, generator(seed))
    chosen = [test(sample) for test in ORDER_TESTS]
    report = _run(name_of(shuffle), chosen, tests, (partial(watched, b) for b in batches), alpha)
    if report.biased and not moved:
        unchanged = f"The cards came back unchanged every time. {HOW_TO_WRAP}"
        return replace(report, warnings=(unchanged,))
    return report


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
    tests = list(tests) if isinstance(tests, Iterator) else tests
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

    >>> audit_orders([[2, 3, 4, 5, 6, 7, 8, 1]] * 10).tests["fixed_points"].finding
    'No card ended where it began in 10 decks, against 1 a deck by chance.'
    """
    record = as_orders(orders)
    rows, cards = record.decks, len(record.faces)
    first = np.arange(cards, dtype=rows.dtype) if start is None else record.numbered(start)
    if yes_or_no(chained, "chained"):
        chain = rows if start is None else np.vstack([first, rows])
        if len(chain) < 2:
            raise ValueError("A chain needs at least 2 orders, or 1 and the order at the start.")
        before, rows = chain[:-1], chain[1:]
        names = [f"the card that was {place(i, cards)}" for i in range(cards)]
        sample = Sample(len(rows), [str(i) for i in range(cards)], names, "step")
        assumed = "Each shuffle is taken to start from the row before it. The first starts from "
        assumed += f"this order, top card first: {record.spelled(chain[0])}."
    else:
        before, labels, names = np.broadcast_to(first, rows.shape), record.names, record.phrases
        sample = Sample(len(rows), [labels[c] for c in first], [names[c] for c in first])
        assumed = "Each shuffle is taken to start from this order, top card first: "
        assumed += f"{record.spelled(first)}. A wrong start can hide a bias. If yours was "
        assumed += "different, give it as start (--start on the command line)."

    sample = replace(sample, lines=record.lines[-len(rows) :], line_word=record.unit)

    def renumbered(part: slice) -> Decks:
        """Call each card by its position before the shuffle, so that every run starts sorted."""
        moved = np.take_along_axis(before[part].argsort(kind="stable"), rows[part], axis=1)
        return np.ascontiguousarray(moved.T, np.min_scalar_type(cards))

    batches = (partial(renumbered, part) for part in parts_of(len(rows), cards))
    report = _run(record.source, [test(sample) for test in ORDER_TESTS], tests, batches, alpha)
    notes = (*report.notes, assumed, *record.notes[len(record.warnings) :])
    return replace(report, notes=notes, warnings=record.warnings)


def audit_deals(deals: Any, deck: Any = None, alpha: float = 0.01, tests: Keys = None) -> Report:
    """Test recorded deals: what `read_deals` returns, or a list of deals, each a list of hands.

    `deck` is a list of cards, or text such as "1-49" or "land*24 spell*36". Card names, and the
    numbers of `Card`, need none.

    >>> audit_deals([[["A♠", "A♦"], ["K♥", "K♣"]], [["2♠", "2♦"], ["7♥", "7♣"]]] * 5).verdict
    'biased'
    """
    record = as_deals(deals, deck)
    labels, names = [*map(str, record.deck)], [*map(phrase_for, record.deck)]
    game: dict[str, Any] = {"deck": record.deck, "sizes": record.sizes, "seats": record.seats}
    sample = Dealing(len(record), labels, names, "deal", record.lines, record.unit, **game)
    parts = parts_of(len(record), sum(record.sizes))
    batches = (partial(np.ascontiguousarray, record.cards[part].T) for part in parts)
    report = _run(record.source, [test(sample) for test in DEAL_TESTS], tests, batches, alpha)
    notes, cards = (*report.notes, *record.notes), record.deck.total()
    return replace(report, cards=cards, notes=notes, warnings=record.warnings, unit="deal")


def _run(
    name: str, known: Sequence[Test], keys: Keys, batches: Iterable[Callable[[], Decks]], alpha: Any
) -> Report:
    """Put every batch through the tests named in `keys`, and report what they find."""
    if not isinstance(alpha, Real) or not 1e-100 <= float(alpha) < 1:
        raise ValueError(f"alpha must be a chance between 0 and 1, not {reprlib.repr(alpha)}.")
    tests, notes = _choose(known, keys)
    cards, runs = tests[0].cards, tests[0].runs

    def tally(make: Callable[[], Decks]) -> list[Any]:
        batch = Batch(make())
        return [test.tally(batch) for test in tests]

    for tallies in _on_threads(tally, batches):
        for test, counts in zip(tests, tallies, strict=True):
            test.add(counts)

    laws = {test.key: test.law() for test in tests}
    p_values = {key: min(1.0, max(SMALLEST_P, float(p))) for key, (_, p) in laws.items()}
    failed = {key: p * len(tests) <= float(alpha) for key, p in p_values.items()}
    results = {}
    for test in tests:
        key, words = test.key, test.finding(failed)
        finding = f"{words[0].upper()}{words[1:]}."
        if not failed[key]:
            finding += " That was not enough to fail the test."
        results[key] = Result(float(laws[key][0]), p_values[key], failed[key], finding, test)
    return Report(name, cards, runs, float(alpha), results, notes)


def _choose(known: Sequence[Test], keys: Keys) -> tuple[list[Test], tuple[str, ...]]:
    """The tests that can be run, and a note about those that cannot."""
    names = [test.key for test in known]
    if keys is None:
        keys = [test.key for test in known if test.by_default()]
    elif isinstance(keys, str) or not isinstance(keys, Iterable):
        keys = [keys]
    wanted = {one_of(key, "A test", names) for key in keys}
    asked = [test for test in known if test.key in wanted]
    if not asked:
        raise ValueError(f"The list of tests is empty: choose from {', '.join(names)}.")
    runs = "deals" if asked[0].sample.unit == "deal" else "runs"
    chosen, left_out = [], defaultdict(list)
    for test in asked:
        if not test.applies():
            left_out["with nothing to count in such hands"].append(test.key)
        elif test.runs < test.fewest_runs():
            left_out[f"until there are {test.fewest_runs():,} {runs}"].append(test.key)
        else:
            chosen.append(test)
    if not chosen:
        if not (fitting := [test for test in asked if test.applies()]):
            raise ValueError(f"No test applies to such hands, of {', '.join(sorted(wanted))}.")
        nearest = min(fitting, key=lambda test: test.fewest_runs())
        needs = f"at least {nearest.fewest_runs():,} {runs}, not {nearest.runs}"
        raise ValueError(f"The {nearest.key} test needs {needs}.")
    notes = [f"Tests left out, {why}: {', '.join(keys)}." for why, keys in left_out.items()]
    return chosen, tuple(notes)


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
        yield from (future.result() for future in waiting)
