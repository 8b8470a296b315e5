"""Ask whether a shuffle, or a record of shuffled decks or of deals, is biased."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cardlab.adapter import HOW_TO_WRAP, Shuffle, name_of
from cardlab.arguments import Seed, checked_cards, generator, whole_number, yes_or_no
from cardlab.cards import Card
from cardlab.fairness.base import Sample, Test
from cardlab.fairness.batched import Decks, MakeBatch, parts_of, shuffled_batches, twin_of
from cardlab.fairness.deal_tests import DEAL_TESTS, Dealing
from cardlab.fairness.order_tests import ORDER_TESTS
from cardlab.fairness.report import Comparison, Report, Result
from cardlab.fairness.runner import Keys, checked_alpha, choose, count
from cardlab.fairness.wording import SMALLEST_P, place, sentence
from cardlab.records import as_deals, as_orders, phrase_for

MOST_RUNS = 100_000_000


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

    def watched(make: MakeBatch) -> Decks:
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
    'No card ended where it began in 10 decks, against 1 a deck expected.'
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
    name: str, known: Sequence[Test], keys: Keys, batches: Iterable[MakeBatch], alpha: float
) -> Report:
    """Put every batch through the tests named in `keys`, and report what they find."""
    alpha = checked_alpha(alpha)
    tests, notes = choose(known, keys)
    count(tests, batches)

    p_values = {test.key: float(np.clip(test.p_value(), SMALLEST_P, 1)) for test in tests}
    failed = {key: p_value * len(tests) <= alpha for key, p_value in p_values.items()}
    results = {}
    for test in tests:
        key = test.key
        finding = sentence(test.finding(failed))
        if not failed[key]:
            finding += " That was not enough to fail the test."
        results[key] = Result(test.statistic(), p_values[key], failed[key], finding, test)
    return Report(name, tests[0].cards, tests[0].runs, alpha, results, notes)
