"""Measure the reader: each form of file against numpy.loadtxt, its growth and its memory."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from cardlab import Card, read_orders, shuffles
from cardlab.fairness import many_orders

DECKS = 100_000
NAMES = [str(Card(number)) for number in range(54)]
FORMS: dict[str, Callable[[int, list[int]], str]] = {
    "Plain numbers": lambda i, deck: ",".join(map(str, deck)),
    "Numbers after a name": lambda i, deck: f"Pair {i}," + ",".join(map(str, deck)),
    "Numbers after a name, between spaces": lambda i, deck: " ".join(
        ["Ann Lee" if i % 2 else "Bob", *map(str, deck)]
    ),
    "Card names": lambda i, deck: ",".join(NAMES[card] for card in deck),
    "Card names between spaces": lambda i, deck: " ".join(NAMES[card] for card in deck),
    "Bracketed lists": lambda i, deck: str(deck),
    "Bracketed names": lambda i, deck: str([NAMES[card] for card in deck]),
    "JSON lines": lambda i, deck: f'{{"run": {i}, "deck": {deck}}}',
}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def ratio(work: Callable[[], object], baseline: Callable[[], object]) -> float:
    """The median of three. Taking turns keeps a change in the load from favouring either."""
    return float(np.median([seconds(work) / seconds(baseline) for _ in range(3)]))


def allocated(work: Callable[[], object]) -> int:
    """The most bytes in use at once."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main(folder: Path) -> None:
    decks = many_orders(shuffles.fisher_yates, 54, DECKS, seed=1).tolist()
    plain = folder / "Plain numbers"
    loadtxt = partial(np.loadtxt, plain, int, delimiter=",")
    for form, write in FORMS.items():
        lines = [write(i, deck) + "\n" for i, deck in enumerate(decks)]
        (folder / form).write_text("".join(lines), encoding="utf-8")
        (folder / "tenth").write_text("".join(lines[: DECKS // 10]), encoding="utf-8")
        read = partial(read_orders, folder / form)
        growth = seconds(read) / seconds(partial(read_orders, folder / "tenth"))
        print(f"{form}: {ratio(read, loadtxt):.1f} times loadtxt; {growth:.1f} times a tenth")

    million = folder / "million"
    million.write_bytes(plain.read_bytes() * 10)
    read = partial(read_orders, million)
    print(f"A million decks: {ratio(read, partial(read_orders, plain)):.1f} times 100,000")
    print(f"  in {allocated(read) / million.stat().st_size:.1f} times the file's size of memory")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
