"""Ask whether a shuffle, or a record of shuffled decks or of deals, is biased."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from cardlab import shuffles
from cardlab.adapter import HOW_TO_WRAP, Shuffle, name_of
from cardlab.arguments import Seed, checked_cards, generator, whole_number, yes_or_no
from cardlab.cards import Card
from cardlab.fairness.batched import parts_of, shuffled_batches, twin_of
from cardlab.fairness.deal_tests import DEAL_TESTS, Dealing
from cardlab.fairness.functions import (
    OwnCards,
    Unshuffled,
    as_its_callers_call_it,
    globals_seeded_from,
    is_mystery,
)
from cardlab.fairness.order_tests import ORDER_TESTS
from cardlab.fairness.player_tests import PLAYER_TESTS
from cardlab.fairness.refusals import refuse_a_change_of_deck, refuse_one_list_many_times
from cardlab.fairness.report import NOT_ENOUGH, Origin, Report, Result
from cardlab.fairness.testing import Keys, Sample, Test, checked_alpha, choose, count
from cardlab.fairness.twins import Decks
from cardlab.fairness.wording import SMALLEST_P, place, sentence
from cardlab.messages import counted
from cardlab.records import Deals, Orders, as_deals, as_orders, phrase_for

MOST_RUNS = 100_000_000
FLAGS = {"start=[...]": "--start", "chained=True": "--chained"}  # as the command spells them
COPIES = (
    "The copies of a card look alike, so they were told apart at random. That leaves a fair "
    "shuffle fair, but it hides some of any bias."
)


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
    A function's parameters that have defaults are left alone, `rng=None` too.
    `alpha` is how often a fair shuffle may be called biased, over all the tests together.
    A `seed` also seeds `random` and `numpy.random` while the audit runs.

    >>> audit(shuffles.cut, runs=100, seed=1).verdict
    'biased'
    """
    runs = whole_number(runs, "The number of runs", 1, MOST_RUNS)
    deck = list_or_size(cards)
    rng = generator(seed)
    if twin_of(shuffle) is not None:  # it is built in, and never looks at a card
        sample = _sample_of(deck, runs)
        batches = shuffled_batches(shuffle, sample.size, runs, rng)
        report = _run(name_of(shuffle), _order_tests(sample), tests, batches, alpha)
    else:
        with nullcontext() if seed is None else globals_seeded_from(rng):
            report = _audit_function(as_its_callers_call_it(shuffle), deck, runs, rng, alpha, tests)
    setting = _setting_of(shuffle, report.cards)
    origin = Origin(seed=_seed_words(seed), mystery=is_mystery(shuffle), setting=setting)
    notes = (setting, *report.notes) if setting else report.notes
    return replace(report, notes=notes, origin=origin)


def _audit_function(
    shuffle: Shuffle, deck: list[Any] | int, runs: int, rng: Generator, alpha: float, tests: Keys
) -> Report:
    name = name_of(shuffle)
    sample = _sample_of(deck, runs)
    cards = sample.size
    kinds = np.arange(cards)  # at the start: what can be told of each card
    if isinstance(deck, list):
        own = OwnCards(deck, _sample_of(deck, runs, by_place=False).names)
        if own.has_copies and not own.can_follow_copies(shuffle, rng):
            sample = replace(_sample_of(deck, runs, by_place=False), kinds=own.kinds)
            kinds = np.array(own.kinds)
        shuffle = own.on_numbers(shuffle)
    moved = False

    def batches() -> Iterator[Decks]:
        nonlocal moved
        for decks in shuffled_batches(shuffle, cards, runs, rng):
            moved = moved or bool(np.any(kinds[decks.T] != kinds))
            if sample.kinds:
                decks = _from_start(kinds[np.newaxis], kinds[decks.T], rng)
            yield decks

    report = _run(name, _order_tests(sample), tests, batches(), alpha)
    if report.biased and not moved:
        raise Unshuffled(f"{name} gave the cards back unchanged every time. {HOW_TO_WRAP}")
    return report


def _order_tests(sample: Sample) -> list[Test]:
    if len(set(sample.kinds)) == 1:
        raise ValueError("All the cards are the same, so no order differs from another.")
    return [test(sample) for test in ORDER_TESTS]


def _setting_of(shuffle: Shuffle, cards: int) -> str:
    """Random swaps are badly biased or nearly fair, by a number that their name does not show."""
    if shuffle is not shuffles.random_swaps:
        return ""
    return (
        f"This verdict is for {counted(cards, 'swap')}. It depends on the number of swaps: more "
        "come closer to fair, though no number is exactly fair."
    )


def list_or_size(cards: Any) -> list[Any] | int:
    """The caller's own cards as a list, or the size of the deck, if it is within the limit."""
    is_list = np.iterable(cards) and not isinstance(cards, str | bytes)
    if not is_list:
        return checked_cards(cards)
    deck = list(cards)
    checked_cards(len(deck))
    return deck


def _sample_of(deck: list[Any] | int, runs: int, by_place: bool = True) -> Sample:
    """Call each card what it calls itself or, if it has no name, by its place at the start.

    With `by_place`, a card that has copies is called by both.
    """
    if isinstance(deck, int):
        deck = [Card(n) if deck in (52, 54) else n for n in range(deck)]
    labels = [str(n if str(card) == object.__repr__(card) else card) for n, card in enumerate(deck)]
    copies = Counter(labels)
    names = []
    for number, (card, label) in enumerate(zip(deck, labels, strict=True)):
        name = f"the {card.name}" if isinstance(card, Card) else f"card {label}"
        if by_place and copies[label] > 1:
            name += f" (the one that starts {place(number, len(deck))})"
        names.append(name)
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

    >>> audit_orders(["2 3 4 5 6 7 8 1"] * 10).tests["fixed_points"].finding
    'No card ended where it began in 10 decks; a fair shuffle averages 1 in each deck.'
    """
    if isinstance(orders, Iterator):  # it may yield one list, and shuffle it again
        orders = [copy(order) for order in orders]
    refuse_one_list_many_times(orders, "deck")
    record = as_orders(orders, start)
    first = record.start
    if yes_or_no(chained, "chained"):
        chain = record.decks if start is None else np.vstack([first, record.decks])
        if len(chain) < 2:
            raise ValueError("A chain needs at least 2 orders, or 1 and the order at the start.")
        before = chain[:-1]
        after = chain[1:]
        sample = _sample_of_steps(record, len(after))
        assumed = (
            "Each shuffle is taken to start from the row before it. The first starts from this "
            f"order, top card first: {record.spelled(chain[0])}."
        )
    else:
        after = record.decks
        before = np.broadcast_to(first, after.shape)
        sample = _sample_of_decks(record, first.tolist())
        assumed = (
            "Each shuffle is taken to start from this order, top card first: "
            f"{record.spelled(first)}. If they all began from another, give start=[...]; if each "
            "began from the deck before it, give chained=True. The tests then see more, and may "
            "name a flaw."
        )
    rng = None
    if sample.kinds:  # the record seeds the numbering of its copies, so its verdict never changes
        rng = np.random.default_rng(zlib.crc32(after.astype("<i2").tobytes()))
    parts = parts_of(len(after), len(first))
    batches = (_from_start(before[part], after[part], rng) for part in parts)
    report = _run(record.source, _order_tests(sample), tests, batches, alpha)
    notes = (assumed, *record.notes)
    origin = Origin(record.file_name, record.sha256, (*record.how_read, *notes))
    return replace(report, notes=report.notes + notes, origin=origin)


def _sample_of_decks(record: Orders, start: list[int]) -> Sample:
    faces = [record.faces[card] for card in start]
    return Sample(
        runs=len(record.decks),
        labels=[str(face) for face in faces],
        names=[phrase_for(face) for face in faces],
        lines=record.lines,
        line_word=record.unit,
        kinds=start if len(record.faces) < len(start) else (),
        recorded=True,
    )


def _sample_of_steps(record: Orders, steps: int) -> Sample:
    """In a chain, a card is known by where it lay before the step."""
    cards = record.decks.shape[1]
    return Sample(
        runs=steps,
        labels=[str(i) for i in range(cards)],
        names=[f"the card that was {place(i, cards)}" for i in range(cards)],
        unit="step",
        lines=record.lines[-steps:],
        line_word=record.unit,
        kinds=range(cards) if len(record.faces) < cards else (),  # no two places are alike
    )


def _from_start(before: Decks, after: Decks, rng: Generator | None) -> Decks:
    """A batch of the rows `after`, with each card called by its position in the row `before`.

    So every run starts sorted. With an `rng`, the copies of a card get their numbers in a random
    order, which turns a fair deck with copies into a fair order of different cards.
    """
    places = before.argsort(kind="stable")
    if rng is not None:
        after = (after + rng.random(after.shape)).argsort().argsort()
    decks = np.take_along_axis(places, after, axis=1)
    return np.ascontiguousarray(decks.T, np.min_scalar_type(after.shape[1]))


def audit_deals(deals: Any, deck: Any = None, alpha: float = 0.01, tests: Keys = None) -> Report:
    """Test recorded deals: what `read_deals` returns, or a list of deals, each a list of hands.

    `deck` is a list of cards, or text such as "1-49" or "land*24 spell*36". Card names, and the
    numbers of `Card`, need none.

    >>> deals = [[["A♠", "A♦"], ["K♥", "K♣"]], [["2♠", "2♦"], ["7♥", "7♣"]]] * 5
    >>> audit_deals(deals, deck="standard").verdict
    'biased'
    """
    refuse_one_list_many_times(deals, "deal")
    record = as_deals(deals, deck)
    unit, thing = _words_for(record)
    are_numbers = thing in ("ball", "number")
    sample = Dealing(
        runs=len(record),
        labels=[str(face) for face in record.deck],
        names=[f"{thing} {face}" if are_numbers else phrase_for(face) for face in record.deck],
        unit=unit,
        thing=thing,
        lines=record.lines,
        line_word=unit if record.unit == "deal" else record.unit,  # a list has no lines or rows
        deck=record.deck,
        sizes=record.sizes,
        seats=["the draw"] if unit == "draw" else record.seats,
        dealt=record.cards,
    )
    name = f"recorded {unit}s" if record.unit == "deal" else record.source
    refuse_a_change_of_deck(sample, name)
    parts = parts_of(len(record), sample.size)
    batches = (np.ascontiguousarray(record.cards[part].T) for part in parts)
    known = [test(sample) for test in (*DEAL_TESTS, *PLAYER_TESTS)]
    report = _run(name, known, tests, batches, alpha)
    assumed = [sample.assumption()] if sample.assumption() else []
    return replace(
        report,
        notes=(*assumed, *report.notes, *record.notes),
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
        return "draw", "ball" if record.sizes[0] > 1 else "number"
    return "draw", "card" if any(isinstance(face, Card) for face in record.deck) else "result"


def _run(
    name: str, known: Sequence[Test], keys: Keys, batches: Iterable[Decks], alpha: float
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
    sample = tests[0].sample
    if sample.kinds:
        notes += (COPIES,)
    return Report(name, sample.size, sample.runs, alpha, results, notes)
