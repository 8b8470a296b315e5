"""Run someone's own function for an audit, on their own cards, and as its callers would."""

import inspect
import random
import reprlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy, deepcopy
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from cardlab.adapter import HOW_TO_WRAP, KEEP_EVERY_CARD, Shuffle, adapt, name_of
from cardlab.messages import flaw_in

TRIALS = 30  # runs, to see whether a function treats the copies of a card as cards of their own


class Unshuffled(ValueError):
    """A function gave the cards back as they were, as it does if it shuffles some other list."""


def as_its_callers_call_it(shuffle: Shuffle) -> Shuffle:
    """Leave `rng=None` alone, since the fault may be in the generator that stands in for it."""
    try:
        signature = inspect.signature(shuffle)
    except (TypeError, ValueError):  # it is compiled, or no function
        return shuffle
    name = name_of(shuffle)
    if not signature.parameters:
        call = name if name.isidentifier() else "your_function"
        raise ValueError(
            f"{name} takes no cards. If it returns a shuffled deck, audit its results: "
            f"audit_orders([{call}() for _ in range(10_000)])\n{HOW_TO_WRAP}"
        )
    rng = signature.parameters.get("rng")
    if rng is None or rng.default is rng.empty:
        return shuffle

    def with_its_defaults(cards: list[Any]) -> Any:
        return shuffle(cards)

    with_its_defaults.__name__ = name
    return with_its_defaults


def is_mystery(shuffle: Shuffle) -> bool:
    """Is it a puzzle, whose flaw no report may name? Its maker says so with `mystery = True`."""
    if isinstance(shuffle, partial) and is_mystery(shuffle.func):
        return True
    return getattr(shuffle, "mystery", False) is True


class OwnCards:
    """A caller's cards, which a function shuffles and an audit numbers by their starting places.

    >>> own = OwnCards(["b", "c", "a"], names="bca")
    >>> own.on_numbers(sorted)([0, 1, 2], None)
    [2, 0, 1]
    """

    def __init__(self, cards: Sequence[Any], names: Sequence[str]) -> None:
        self.names = names
        self.kinds = [cards.index(card) for card in cards]  # the place of the first equal card
        self.cards: list[Any] = []
        self.places: dict[int, int] = {}
        for place, card in enumerate(cards):
            self.cards.append(_stand_in(card) if id(card) in self.places else card)
            self.places[id(self.cards[-1])] = place
        self.has_copies = len(set(self.kinds)) < len(cards)

    def can_follow_copies(self, shuffle: Shuffle, rng: Generator) -> bool:
        """Does the function move the very cards that it is given, whatever their faces?

        It may instead make new cards, or take a card from a pile of its kind. Then the copies
        can be in any order that suits it, and the deck still be fair.
        """
        shuffled = adapt(shuffle)
        orders = set()
        for _ in range(TRIALS):
            cards = shuffled(self.cards.copy(), rng)
            if Counter(map(id, cards)) != Counter(self.places.keys()):
                return False
            orders.add(tuple(self.places[id(card)] for card in cards))
        orders_of_copies = {tuple(sorted(order, key=self.kinds.__getitem__)) for order in orders}
        return len(orders_of_copies) > 1 or len(orders) == 1

    def on_numbers(self, shuffle: Shuffle) -> Callable[[list[int], Any], list[int]]:
        """The shuffle of these cards, as a shuffle of their places."""
        shuffled = adapt(shuffle)
        name = name_of(shuffle)

        def shuffled_numbers(numbers: list[int], rng: Any) -> list[int]:
            cards = shuffled([self.cards[number] for number in numbers], rng)
            order = [self._place_of(card, name) for card in cards]
            return order if sorted(order) == numbers else self._by_face(order, name)

        shuffled_numbers.__name__ = name
        return shuffled_numbers

    def _place_of(self, card: Any, who: str) -> int:
        if id(card) in self.places:
            return self.places[id(card)]
        if card in self.cards:  # the shuffle made new ones
            return self.cards.index(card)
        raise ValueError(f"{who} returned {reprlib.repr(card)}, which is not one of the cards.")

    def _by_face(self, order: list[int], who: str) -> list[int]:
        """Number the copies of each card as they come, if the deck is whole."""
        kinds = [self.kinds[place] for place in order]
        if flaw := flaw_in(kinds, self.kinds, lambda kind: self.names[kind].removeprefix("the ")):
            raise ValueError(f"{who} left the deck with {flaw}; {KEEP_EVERY_CARD}")
        unused: dict[int, list[int]] = {kind: [] for kind in self.kinds}
        for place, kind in enumerate(self.kinds):
            unused[kind].append(place)
        return [unused[kind].pop() for kind in kinds]


def _stand_in(card: Any) -> Any:
    """Another object that is equal to the card, if one can be made."""
    if type(card) in (int, str, tuple):  # Python would hand back the same one
        return type(type(card).__name__, (type(card),), {})(card)
    other = copy(card)
    return other if other == card else card


@contextmanager
def globals_seeded_from(rng: Generator) -> Iterator[None]:
    """Seed Python's and numpy's global generators for a while, and then put them back."""
    python_state = random.getstate()
    numpy_state = np.random.get_state(legacy=False)  # noqa: NPY002
    rng_state = str(rng.bit_generator.state)
    # Draw from a copy, so that a shuffle which does use `rng` gets all of its draws.
    python_seed, numpy_seed = deepcopy(rng).integers(2**32, size=(2, 4)).tolist()
    random.seed(str(python_seed))
    np.random.seed(numpy_seed)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        if str(rng.bit_generator.state) == rng_state:
            rng.random()  # or a second audit with this generator would repeat the first
