"""Shuffled decks by the thousand, as an array [position, run]: position i of every deck is a row.

Most of `cardlab.shuffles` have a twin here, which makes the same draws and the same moves as its
namesake, flaws and all, on a whole batch at once. Any other shuffle is run one deck at a time.
"""

import sys
from array import array
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from tqdm import tqdm

from cardlab import shuffles
from cardlab.adapter import Shuffle, adapt, checked, name_of
from cardlab.arguments import Seed, checked_cards, generator, whole_number

Decks = NDArray[Any]
Twin = Callable[[Decks, Generator], None]
QUIET_SECONDS = 2  # before a progress bar appears
BATCH_RUNS = (2048, 16_384)
MOST_KEPT = 250_000_000  # cards, at two bytes each


class Batch:
    """Shuffled decks, and what several tests need to know about them."""

    def __init__(self, decks: Decks) -> None:
        self.decks, self.runs = decks, decks.shape[1]
        self._places: Decks | None = None

    @property
    def places(self) -> Decks:
        """The inverse of each deck, [card, run]: where each card has landed."""
        if self._places is None:
            self._places = np.empty(self.decks.shape, self.decks.dtype)
            for position, cards in enumerate(self.decks):
                self._places.ravel()[flat_places(cards)] = position
        return self._places


def many_orders(shuffle: Shuffle, cards: int, runs: int, seed: Seed = None) -> NDArray[np.int16]:
    """Shuffle a sorted deck `runs` times, and keep the results: an array with a row for each.

    >>> many_orders(shuffles.riffle, cards=52, runs=1000).shape
    (1000, 52)
    """
    cards, rng = checked_cards(cards), generator(seed)
    runs = whole_number(runs, "The number of runs to keep", 1, MOST_KEPT // cards)
    orders, batches = np.empty((runs, cards), np.int16), shuffled_batches(shuffle, cards, runs, rng)
    for part, make in zip(parts_of(runs, cards), batches, strict=True):
        orders[part] = make().T
    return orders


def parts_of(runs: int, cards: int) -> list[slice]:
    """The runs, in batches that fit the processor's cache."""
    size = int(np.clip(2**19 // cards, *BATCH_RUNS))
    return [slice(start, min(start + size, runs)) for start in range(0, runs, size)]


class Progress(tqdm):  # type: ignore[misc]
    """A bar in plain text, since a widget would leave a dead view in a saved notebook."""

    monitor_interval = 0  # it needs no thread of its own


def shuffled_batches(
    shuffle: Shuffle, cards: int, runs: int, rng: Generator
) -> Iterator[Callable[[], Decks]]:
    """For each batch, a function that gives its decks, and that any thread may call."""
    if twin := twin_of(shuffle):
        shuffle([0, 1], np.random.default_rng(0))  # the plain version refuses bad options
    # A notebook shows stderr in the colour of errors, even after the bar has gone.
    stream = sys.stdout if type(sys.stdout).__module__.startswith("ipykernel") else sys.stderr
    quiet = {"file": stream, "delay": QUIET_SECONDS, "leave": False}
    with Progress(desc=name_of(shuffle), total=runs, **quiet) as bar:
        for part in parts_of(runs, cards):
            if twin:  # a generator for each batch, so that the threads cannot change the result
                size = part.stop - part.start
                yield partial(_by_twin, twin, sorted_decks(cards, size), *rng.spawn(1))
                bar.update(size)
            else:  # other people's code stays on the thread that called us
                yield _one_by_one(shuffle, cards, range(runs)[part], rng, bar).view


def _by_twin(twin: Twin, decks: Decks, rng: Generator) -> Decks:
    twin(decks, rng)
    return decks


def _one_by_one(shuffle: Shuffle, cards: int, runs: range, rng: Generator, bar: Progress) -> Decks:
    def check(order: list[int], run: int) -> list[int]:
        return checked(order, cards, f"In run {run + 1:,}, {name_of(shuffle)}")

    shuffled, start, kept = adapt(shuffle), list(range(cards)), array("H")
    for run in runs:
        order = shuffled(start.copy(), rng)
        try:
            kept.fromlist(order if len(order) == cards else check(order, run))
        except (TypeError, OverflowError):
            kept.fromlist(check(order, run))
        bar.update()
    # Checking the whole batch at once costs a tenth of checking each deck in the loop.
    orders = np.frombuffer(kept, np.uint16).reshape(-1, cards)
    for i in np.flatnonzero((np.sort(orders) != start).any(axis=1)):
        check(orders[i].tolist(), runs[i])  # raises an error that names the fault
    return np.ascontiguousarray(orders.T, np.min_scalar_type(cards))


def sorted_decks(cards: int, runs: int) -> Decks:
    """`runs` decks in order, in the smallest type that holds them: less memory is more speed."""
    return np.arange(cards, dtype=np.min_scalar_type(cards)).repeat(runs).reshape(cards, runs)


def twin_of(shuffle: Shuffle) -> Twin | None:
    """The twin of a built-in shuffle, or of a `partial` of one, if it has a twin."""
    if isinstance(shuffle, partial):
        twin = None if shuffle.args or "rng" in shuffle.keywords else twin_of(shuffle.func)
        return partial(twin, **shuffle.keywords) if twin else None
    return next((twin for plain, twin in TWINS.items() if plain is shuffle), None)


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
    shuffle: globals()[name] for name, shuffle in shuffles.METHODS.items() if name in globals()
}
