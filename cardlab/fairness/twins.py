"""Fast twins of `cardlab.shuffles`, for an array of decks [position, run].

Each makes the same draws and the same moves as its namesake, flaws and all, in every deck at once.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cardlab import shuffles
from cardlab.adapter import Shuffle

Decks = NDArray[Any]
Twin = Callable[[Decks, Generator], None]


def draw(rng: Generator, below: int, size: int | tuple[int, ...]) -> NDArray[Any]:
    """Random whole numbers from 0 to below - 1."""
    return rng.integers(below, size=size, dtype=np.uint16 if below < 2**16 else np.int64)


def flat_places(positions: NDArray[Any]) -> NDArray[np.intp]:
    """Where one position in each deck is found in `decks.ravel()`."""
    runs = positions.shape[-1]
    places = positions.astype(np.intp)
    places *= runs
    places += _run_numbers(runs)
    return places


@lru_cache(maxsize=4)
def _run_numbers(runs: int) -> NDArray[np.intp]:
    return np.arange(runs, dtype=np.intp)


def swap(decks: Decks, i: int, j: NDArray[Any]) -> None:
    """In every deck, swap position i with that deck's own position j."""
    flat = decks.ravel()
    places = flat_places(j)
    picked = flat.take(places)
    flat[places] = decks[i].copy()
    decks[i] = picked


def rejection(decks: Decks, rng: Generator) -> None:
    cards, runs = decks.shape
    spread = decks.copy()
    taken = np.zeros(decks.shape, bool)
    dealt = np.zeros(runs, int)
    busy = np.arange(runs)  # the runs whose deck is not yet complete
    while busy.size:
        i = draw(rng, cards, busy.size)
        fresh = ~taken[i, busy]
        i = i[fresh]
        run = busy[fresh]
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
    lifted = draw(rng, cards, runs)
    _rearrange(decks, (np.arange(cards)[:, None] + lifted) % cards)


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
        breaks = draw(rng, 5, (cards - 1, runs)) == 0
        packet[1:] = breaks.cumsum(axis=0)
        _rearrange(decks, (-packet).argsort(axis=0, kind="stable"))


def random_keys(decks: Decks, rng: Generator, keys: int = 1000) -> None:
    key = draw(rng, keys, decks.shape)
    _rearrange(decks, key.argsort(axis=0, kind="stable"))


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
    """Fill each position from the one that `sources` names, in the same deck."""
    decks[:] = decks.ravel().take(flat_places(sources))


TWINS: dict[Shuffle, Twin] = {
    shuffle: globals()[name] for name, shuffle in shuffles.METHODS.items() if name in globals()
}
