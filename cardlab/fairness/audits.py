"""Ask whether a shuffle, or a record of shuffled decks or of deals, is biased."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cardlab import adapter
from cardlab.adapter import HOW_TO_WRAP, Shuffle, name_of
from cardlab.arguments import Seed, checked_cards, generator, whole_number, yes_or_no
from cardlab.cards import Card
from cardlab.fairness.base import Sample, Test
from cardlab.fairness.batched import Decks, MakeBatch, parts_of, shuffled_batches, twin_of
from cardlab.fairness.deal_tests import DEAL_TESTS, Dealing
from cardlab.fairness.order_tests import ORDER_TESTS
from cardlab.fairness.player_tests import PLAYER_TESTS
from cardlab.fairness.report import NOT_ENOUGH, Origin, Report, Result
from cardlab.fairness.runner import Keys, checked_alpha, choose, count
from cardlab.fairness.seeding import globals_seeded_from
from cardlab.fairness.stretches import changed_rules
from cardlab.fairness.wording import SMALLEST_P, place, sentence
from cardlab.records import Deals, as_deals, as_orders, phrase_for

MOST_RUNS = 100_000_000
START_OPTION = "start=[...]"  # the command puts its own flag in its place


def audit(
    shuffle: Shuffle,
    cards: int | Iterable[Any] = 52,
    runs: int = 10_000,
    seed: Seed = None,
    alpha: float = 0.01,
    tests: Keys = None,
) -> Report:
    """Shuffle a sorted deck `runs` times and test the results.

    `cards` is the size of the deck, or a list of your own cards in their starting order.
    `alpha` is how often a fair shuffle may be called biased, over all the tests together.
    A `seed` also seeds `random` and `numpy.random` while the audit runs.

    >>> from cardlab import shuffles
    >>> audit(shuffles.cut, runs=100, seed=1).verdict
    'biased'
    """
    adapter.refuse_if_it_takes_no_cards(shuffle)
    name = name_of(shuffle)
    built_in = twin_of(shuffle) is not None
    origin = Origin(seed=_seed_words(seed), mystery=adapter.is_mystery(shuffle))
    runs = whole_number(runs, "The number of runs", 1, MOST_RUNS)
    deck = list_or_size(cards)
    if isinstance(deck, int):
        sample = _sample_of([Card(n) if deck in (52, 54) else n for n in range(deck)], runs)
    else:
        sample = _sample_of(deck, runs)
        if not built_in:
            shuffle = adapter.on_numbers(shuffle, deck, sample.names)

    start = np.arange(len(sample.names))
    moved = built_in  # only other people's shuffles may need help with wrapping

    def watched(make: MakeBatch) -> Decks:
        nonlocal moved
        decks = make()
        if not moved and np.any(start != decks.T):
            moved = True
        return decks

    rng = generator(seed)
    batches = (partial(watched, make) for make in shuffled_batches(shuffle, len(start), runs, rng))
    with nullcontext() if seed is None or built_in else globals_seeded_from(rng):
        report = _run(name, [test(sample) for test in ORDER_TESTS], tests, batches, alpha)
    if report.biased and not moved:
        unchanged = f"The cards came back unchanged every time. {HOW_TO_WRAP}"
        report = replace(report, warnings=(unchanged,))
    return replace(report, origin=origin)


def list_or_size(cards: Any) -> list[Any] | int:
    """The caller's own cards as a list, or the size of the deck, if it is within the limit."""
    is_list = np.iterable(cards) and not isinstance(cards, str | bytes)
    if not is_list:
        return checked_cards(cards)
    deck = list(cards)
    checked_cards(len(deck))
    return deck


def _sample_of(cards: Sequence[Any], runs: int) -> Sample:
    """Call each card what it calls itself or, if it has no name, by its place at the start."""
    labels = []
    names = []
    for number, card in enumerate(cards):
        label = str(number) if str(card) == object.__repr__(card) else str(card)
        labels.append(label)
        names.append(f"the {card.name}" if isinstance(card, Card) else f"card {label}")
    return Sample(runs, labels, names)


def _seed_words(seed: Seed) -> str:
    if seed is None:
        return "none, so that each audit is a new sample"
    return "a generator of the caller's" if isinstance(seed, np.random.Generator) else str(seed)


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
    'No card ended where it began in 10 decks; a fair shuffle averages 1 in each deck.'
    """
    record = as_orders(orders, start)
    after = record.decks
    cards = len(record.faces)
    first = record.start
    if yes_or_no(chained, "chained"):
        chain = after if start is None else np.vstack([first, after])
        if len(chain) < 2:
            raise ValueError("A chain needs at least 2 orders, or 1 and the order at the start.")
        before = chain[:-1]
        after = chain[1:]
        labels = [str(i) for i in range(cards)]
        names = [f"the card that was {place(i, cards)}" for i in range(cards)]
        assumed = (
            "Each shuffle is taken to start from the row before it. The first starts from this "
            f"order, top card first: {record.spelled(chain[0])}."
        )
    else:
        before = np.broadcast_to(first, after.shape)
        labels = [str(record.faces[card]) for card in first]
        names = [phrase_for(record.faces[card]) for card in first]
        assumed = (
            "Each shuffle is taken to start from this order, top card first: "
            f"{record.spelled(first)}. A wrong start can hide a bias. If yours was different, "
            f"give it as {START_OPTION}."
        )
    runs = len(after)
    unit = "step" if chained else "deck"
    sample = Sample(runs, labels, names, unit, record.lines[-runs:], record.unit)

    def renumbered(part: slice) -> Decks:
        """Call each card by its position before the shuffle, so that every run starts sorted."""
        places = before[part].argsort(kind="stable")
        decks = np.take_along_axis(places, after[part], axis=1)
        return np.ascontiguousarray(decks.T, np.min_scalar_type(cards))

    batches = (partial(renumbered, part) for part in parts_of(runs, cards))
    report = _run(record.source, [test(sample) for test in ORDER_TESTS], tests, batches, alpha)
    notes = (assumed, *record.notes)
    origin = Origin(record.file_name, record.sha256, (*record.how_read, *notes))
    return replace(report, notes=report.notes + notes, origin=origin)


def first_of(table: Any) -> Any:
    if isinstance(table, list | tuple | np.ndarray) and len(table):
        return table[0]
    return None


def audit_deals(deals: Any, deck: Any = None, alpha: float = 0.01, tests: Keys = None) -> Report:
    """Test recorded deals: what `read_deals` returns, or a list of deals, each a list of hands.

    `deck` is a list of cards, or text such as "1-49" or "land*24 spell*36". Card names, and the
    numbers of `Card`, need none.

    >>> audit_deals([[["A♠", "A♦"], ["K♥", "K♣"]], [["2♠", "2♦"], ["7♥", "7♣"]]] * 5).verdict
    'biased'
    """
    record = as_deals(deals, deck)
    unit, thing = _words_for(record)
    sample = Dealing(
        runs=len(record),
        labels=[str(face) for face in record.deck],
        names=[f"number {face}" if thing == "number" else phrase_for(face) for face in record.deck],
        unit=unit,
        thing=thing,
        lines=record.lines,
        line_word=unit if record.unit == "deal" else record.unit,  # a list has no lines or rows
        deck=record.deck,
        sizes=record.sizes,
        seats=["the draw"] if unit == "draw" else record.seats,
        dealt=record.cards,
    )
    parts = parts_of(len(record), record.deck.total())
    batches = (partial(np.ascontiguousarray, record.cards[part].T) for part in parts)
    known = [test(sample) for test in (*DEAL_TESTS, *PLAYER_TESTS)]
    report = _run(record.source, known, tests, batches, alpha)
    assumed = [sample.assumption()] if sample.assumption() else []
    return replace(
        report,
        cards=record.deck.total(),
        notes=(*assumed, *report.notes, *record.notes),
        warnings=tuple(changed_rules(sample)),
        unit=sample.unit,
        origin=Origin(record.file_name, record.sha256, (*record.how_read, *record.notes)),
    )


def _words_for(record: Deals) -> tuple[str, str]:
    """What to call one run, and one card. Dice and lotteries have no deals, hands or cards."""
    are_numbers = all(isinstance(face, int) for face in record.deck)
    is_lottery = are_numbers and len(record.sizes) == 1 and record.deck.total() == len(record.deck)
    if not (record.replace or is_lottery):
        return "deal", "card"
    if are_numbers:
        return "draw", "number"
    return "draw", "card" if any(isinstance(face, Card) for face in record.deck) else "result"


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
            finding += NOT_ENOUGH
        results[key] = Result(test.statistic(), p_values[key], failed[key], finding, test)
    return Report(name, tests[0].cards, tests[0].runs, alpha, results, notes)
