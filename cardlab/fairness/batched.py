"""Twins of the shuffles in `cardlab.shuffles` that work on thousands of decks at once.

A twin makes the same draws and the same moves as its namesake, flaws and all. Decks are held as
an array [position, run], so that "position i of every deck" is one row.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cardlab import shuffles
from cardlab.adapter import Shuffle

Decks = NDArray[Any]
Twin = Callable[[Decks, Generator], None]


def sorted_decks(cards: int, runs: int) -> Decks:
    """`runs` decks in order, in the smallest type that holds them: less memory is more speed."""
    return np.arange(cards, dtype=np.min_scalar_type(cards)).repeat(runs).reshape(cards, runs)


def twin_of(shuffle: Shuffle) -> Twin | None:
    """The twin of a built-in shuffle, or of a `partial` of one, if it has a twin."""
    if isinstance(shuffle, partial):
        twin = None if shuffle.args or "rng" in shuffle.keywords else twin_of(shuffle.func)
        return twin and partial(twin, **shuffle.keywords)
    return next((twin for plain, twin in TWINS.items() if plain is shuffle), None)


def draw(rng: Generator, below: int, size: int | tuple[int, ...]) -> NDArray[Any]:
    """Random whole numbers from 0 to below - 1."""
    return rng.integers(below, size=size, dtype=np.uint16 if below < 2**16 else np.int64)


def flat_places(positions: NDArray[Any]) -> NDArray[np.intp]:
    """Where one position in each deck is found in `decks.ravel()`."""
    runs = positions.shape[-1]
    places: NDArray[np.intp] = np.multiply(positions, runs, dtype=np.intp)
    places += _run_numbers(runs)
    return places


@lru_cache(maxsize=4)
def _run_numbers(runs: int) -> NDArray[np.intp]:
    return np.arange(runs, dtype=np.intp)


def swap(decks: Decks, i: int, j: NDArray[Any]) -> None:
    """In every deck, swap position i with that deck's own position j."""
    flat, places = decks.ravel(), flat_places(j)
    picked = flat.take(places)
    flat[places] = decks[i].copy()
    decks[i] = picked


def rejection(decks: Decks, rng: Generator) -> None:
    cards, runs = decks.shape
    spread, taken = decks.copy(), np.zeros(decks.shape, bool)
    dealt, busy = np.zeros(runs, int), np.arange(runs)
    while busy.size:
        i = draw(rng, cards, busy.size)
        fresh = ~taken[i, busy]
        i, run = i[fresh], busy[fresh]
        taken[i, run] = True
        decks[dealt[run], run] = spread[i, run]
        dealt[run] += 1
        busy = busy[dealt[busy] < cards]


def random_swaps(decks: Decks, rng: Generator, swaps: int | None = None) -> None:
    cards, runs = decks.shape
    flat = decks.ravel()
    for _ in range(cards if swaps is None else swaps):
        i, j = flat_places(draw(rng, cards, (2, runs)))
        flat[i], flat[j] = flat[j], flat[i]


def naive_swap(decks: Decks, rng: Generator) -> None:
    cards, runs = decks.shape
    for i in range(cards):
        swap(decks, i, draw(rng, cards, runs))


def library_shuffle(decks: Decks, rng: Generator) -> None:
    rng.permuted(decks, axis=0, out=decks)


def fisher_yates(decks: Decks, rng: Generator) -> None:
    cards, runs = decks.shape
    for i in range(cards - 1, 0, -1):
        swap(decks, i, draw(rng, i + 1, runs))


def sattolo(decks: Decks, rng: Generator) -> None:
    cards, runs = decks.shape
    for i in range(cards - 1, 0, -1):
        swap(decks, i, draw(rng, i, runs))


def cut(decks: Decks, rng: Generator) -> None:
    cards, runs = decks.shape
    _rearrange(decks, (np.arange(cards)[:, None] + draw(rng, cards, runs)) % cards)


def riffle(decks: Decks, rng: Generator, times: int = 1) -> None:
    position = np.arange(len(decks), dtype=np.uint16)[:, None]
    for _ in range(times):
        coins = draw(rng, 2, decks.shape)
        ones = coins.cumsum(axis=0, dtype=np.uint16)
        middle = len(decks) - ones[-1]
        _rearrange(decks, np.where(coins, middle + ones - 1, position - ones))


def overhand(decks: Decks, rng: Generator, times: int = 1) -> None:
    cards, runs = decks.shape
    packet = np.zeros(decks.shape, np.int16)
    for _ in range(times):
        packet[1:] = (draw(rng, 5, (cards - 1, runs)) == 0).cumsum(axis=0)
        _rearrange(decks, (-packet).argsort(axis=0, kind="stable"))


def random_keys(decks: Decks, rng: Generator, keys: int = 1000) -> None:
    _rearrange(decks, draw(rng, keys, decks.shape).argsort(axis=0, kind="stable"))


def modulo_bias(decks: Decks, rng: Generator, bits: int = 8) -> None:
    cards, runs = decks.shape
    for i in range(cards - 1, 0, -1):
        swap(decks, i, draw(rng, 2**bits, runs) % (i + 1))


def even_only(decks: Decks, rng: Generator) -> None:
    cards, runs = decks.shape
    odd = np.zeros(runs, bool)
    for i in range(cards - 1, 0, -1):
        j = draw(rng, i + 1, runs)
        swap(decks, i, j)
        odd ^= j != i
    swap(decks, 0, odd)  # with position 1 where odd, and with itself elsewhere


def _rearrange(decks: Decks, sources: NDArray[Any]) -> None:
    decks[:] = decks.ravel().take(flat_places(sources))


TWINS: dict[Shuffle, Twin] = {
    shuffles.METHODS[twin.__name__]: twin
    for twin in (
        *(rejection, random_swaps, naive_swap, library_shuffle, fisher_yates, sattolo),
        *(cut, riffle, overhand, random_keys, modulo_bias, even_only),
    )
}
