"""What each of the seven tests counts in a batch of decks. Counts of two batches add up."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.fairness.batched import Decks, flat_places

Counts = NDArray[Any]


class Batch:
    """Shuffled decks, as an array [position, run]."""

    def __init__(self, decks: Decks) -> None:
        self.decks = decks
        self.cards, self.runs = decks.shape
        self._places: Decks | None = None

    @property
    def places(self) -> Decks:
        """The inverse of each deck, [card, run]: where each card has landed."""
        if self._places is None:
            self._places = np.empty(self.decks.shape, self.decks.dtype)
            for position, cards in enumerate(self.decks):
                self._places.ravel()[flat_places(cards)] = position
        return self._places


def position(batch: Batch) -> Counts:
    """[card, position]: how often each card landed in each place."""
    return np.array([np.bincount(cards, minlength=batch.cards) for cards in batch.decks]).T


def neighbours(batch: Batch) -> Counts:
    """[a, b]: how often b came straight after a. A dummy card closes each deck into a ring."""
    dummy = np.full((1, batch.runs), batch.cards, batch.decks.dtype)
    ring = np.concatenate([dummy, batch.decks, dummy])
    return _pairs(ring[:-1], ring[1:], batch.cards + 1)


def rising(batch: Batch) -> Counts:
    """[0, k]: how many decks had k rising sequences. [1, k]: the same for their inverses.

    A new rising sequence starts at each card that lies earlier than the card numbered before it.
    """
    breaks = [(x[1:] < x[:-1]).sum(axis=0, dtype=np.uint16) for x in (batch.places, batch.decks)]
    return np.array([np.bincount(count + 1, minlength=batch.cards + 1) for count in breaks])


def fixed_points(batch: Batch) -> Counts:
    """[k]: how many decks had k cards that ended where they began."""
    at_home = batch.decks == np.arange(batch.cards, dtype=batch.decks.dtype)[:, None]
    return np.bincount(at_home.sum(axis=0, dtype=np.uint16), minlength=batch.cards + 1)


def parity(batch: Batch) -> Counts:
    """How many orders were even and how many odd: odd if an odd number of pairs is reversed."""
    if batch.cards <= 64:  # a bit for each card seen, so that one shift finds all the larger ones
        seen, larger = np.zeros((2, batch.runs), np.uint64)
        for cards in batch.decks:
            wide = cards.astype(np.uint64)
            larger ^= seen >> wide
            seen |= np.uint64(1) << wide
        return np.bincount(np.bitwise_count(larger) % 2, minlength=2)
    odd = np.zeros(batch.runs, np.uint8)
    for i in range(1, batch.cards):
        odd ^= np.bitwise_xor.reduce((batch.decks[:i] > batch.decks[i]).view(np.uint8))
    return np.bincount(odd, minlength=2)


def fingerprints(batch: Batch) -> NDArray[np.uint64]:
    """A 64-bit number for each deck, so that repeats can be found without keeping the decks."""
    return np.asarray(np.einsum("p,pr->r", _multipliers(batch.cards), batch.decks))


def repeats(prints: NDArray[np.uint64]) -> Counts:
    """How many pairs of decks were equal, and how often the commonest came up. Sorts `prints`."""
    prints.sort()
    same = np.concatenate([[False], prints[1:] == prints[:-1], [False]])
    starts, ends = np.flatnonzero(same[1:] != same[:-1]).reshape(-1, 2).T
    copies = ends - starts + 1
    return np.array([(copies * (copies - 1) // 2).sum(), copies.max(initial=1)])


def steps(batch: Batch) -> Counts:
    """[a, b]: how often the card at position a in one deck was at position b in the next."""
    return _pairs(batch.places[:, :-1], batch.places[:, 1:], batch.cards)


def _pairs(first: Decks, second: Decks, size: int) -> Counts:
    codes = first.astype(np.min_scalar_type(size * size))
    codes *= size
    codes += second
    return np.bincount(codes.ravel(), minlength=size * size).reshape(size, size)


@cache
def _multipliers(cards: int) -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(2**64, size=cards, dtype=np.uint64)
