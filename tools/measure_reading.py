"""Measure the reader: three forms of file against numpy.loadtxt, and how its time grows."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from cardlab import Card, read_orders, shuffles
from cardlab.fairness import many_orders

DECKS = 100_000
NAMES = [str(Card(number)) for number in range(52)]
FORMS: dict[str, Callable[[list[int]], str]] = {
    "Plain numbers": lambda deck: ",".join(map(str, deck)),
    "Card names": lambda deck: ",".join(NAMES[card] for card in deck),
    "Printed lists": str,
}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def ratios(work: Callable[[], object], *baselines: Callable[[], object]) -> list[float]:
    """Medians of three. Taking turns keeps a change in the load from favouring any of them."""
    times = np.array([[seconds(each) for each in (work, *baselines)] for _ in range(3)])
    return list(np.median(times[:, :1] / times[:, 1:], axis=0))


def main(folder: Path) -> None:
    decks = many_orders(shuffles.fisher_yates, 52, DECKS, seed=1).tolist()
    loadtxt = partial(np.loadtxt, folder / "Plain numbers", int, delimiter=",")
    for form, write in FORMS.items():
        lines = [write(deck) + "\n" for deck in decks]
        (folder / form).write_text("".join(lines), encoding="utf-8")
        (folder / "tenth").write_text("".join(lines[: DECKS // 10]), encoding="utf-8")
        read_all = partial(read_orders, folder / form)
        speed, growth = ratios(read_all, loadtxt, partial(read_orders, folder / "tenth"))
        print(f"{form}: {speed:.1f} times loadtxt; {growth:.1f} times a tenth of the file")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
