"""Measure the audit's false alarms and power, and size the class activity. Prints Markdown."""

import argparse
from collections.abc import Iterable
from functools import partial

import numpy as np

from cardlab import audit, shuffles
from cardlab.adapter import Shuffle

RNG = np.random.default_rng(1)
GRID = sorted({round(2 ** (k / 3)) for k in range(3, 57)})  # each step is about a quarter more
# The shuffle, and whether the position test alone can catch it within 100,000 runs.
FLAWS: dict[str, tuple[Shuffle, bool]] = {
    "Naive swap": (shuffles.naive_swap, True),
    "Sattolo": (shuffles.sattolo, True),
    "100 random swaps": (partial(shuffles.random_swaps, swaps=100), True),
    "200 random swaps": (partial(shuffles.random_swaps, swaps=200), False),
    "One cut": (shuffles.cut, False),
    "7 riffles": (partial(shuffles.riffle, times=7), True),
    "10 riffles": (partial(shuffles.riffle, times=10), False),
    "Random comparator": (shuffles.random_comparator, True),
    "8-bit `rand() % n`": (shuffles.modulo_bias, True),
    "16-bit seed": (shuffles.small_seed, True),
    "Sort by 1,000 keys": (shuffles.random_keys, False),
    "Even orders only": (shuffles.even_only, False),
    "32-bit seed": (partial(shuffles.small_seed, bits=32), False),
}


def row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def false_alarms() -> None:
    sizes = {10: 2000, 30: 2000, 300: 2000, 3000: 1000, 30_000: 400}  # runs, and audits of them
    row(["Cards", *(f"{runs:,} runs" for runs in sizes)])
    row(["---"] * (1 + len(sizes)))
    for cards in 3, 4, 5, 7, 10, 52, 416:
        cells = []
        for runs, audits in sizes.items():
            p = np.array(
                [audit(shuffles.fisher_yates, cards, runs, RNG).p_value for _ in range(audits)]
            )
            cells.append(f"{100 * (p <= 0.05).mean():.1f} / {100 * (p <= 0.01).mean():.1f}")
        row([cards, *cells])
    row(["Audits", *(f"{audits:,}" for audits in sizes.values())])


def runs_needed(shuffle: Shuffle, tests: list[str] | None) -> str:
    """The fewest runs on the grid at which 90% of audits find the bias, at alpha = 0.05."""
    for runs in (runs for runs in GRID if runs >= 30 or tests is None):
        audits, misses = 100 if runs < 60_000 else 30, 0
        for done in range(1, audits + 1):
            misses += not audit(shuffle, 52, runs, RNG, 0.05, tests).biased
            if misses > audits / 10 or (misses >= 4 and misses > 0.6 * done):  # plainly short
                break
        else:
            return f"{runs:,}"
    return f"over {GRID[-1]:,}"


def power() -> None:
    row(["Flaw", "`position` alone", "All seven tests"])
    row(["---"] * 3)
    for name, (shuffle, by_position) in FLAWS.items():
        alone = runs_needed(shuffle, ["position"]) if by_position else "–"
        row([name, alone, runs_needed(shuffle, None)])


def classroom() -> None:
    sizes = 4, 6, 8, 12, 30
    row(["Decks recorded", *sizes])
    row(["---"] * (1 + len(sizes)))
    methods: dict[str, Shuffle] = {
        f"{k} riffles": partial(shuffles.riffle, times=k) for k in (2, 3, 4)
    }
    for name, shuffle in (methods | {"Fair shuffle": shuffles.fisher_yates}).items():
        caught = [[audit(shuffle, 10, runs, RNG).biased for _ in range(1000)] for runs in sizes]
        row([name, *(f"{np.mean(verdicts):.1%}" for verdicts in caught)])


def main() -> None:
    tables = {"false-alarms": false_alarms, "power": power, "classroom": classroom}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    tables[parser.parse_args().table]()


if __name__ == "__main__":
    main()
