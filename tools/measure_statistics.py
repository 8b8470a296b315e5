"""Measure the audit's false alarms and power, and size the class activity. Prints Markdown."""

import argparse
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab import audit, audit_deals, shuffles
from cardlab.adapter import Shuffle
from cardlab.fairness import many_orders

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
Deals = NDArray[Any]
ALPHAS = np.array([0.05, 0.01, 0.001])
TWO_KINDS = [0] * 24 + [1] * 36
# The cards, the number of hands and their size, and the deck as the audit is told it.
GAMES: dict[str, tuple[Iterable[int], int, int, str | None]] = {
    "Bridge": (range(52), 4, 13, None),
    "One Dou Dizhu hand": (range(54), 1, 17, "standard BJ RJ"),
    "Six poker hands": (range(52), 6, 2, None),
    "6 from 49": (range(1, 50), 1, 6, "1-49"),
    "Three hands of two, six decks": ([*range(52)] * 6, 3, 2, "standard*6"),
    "7 from two kinds": (TWO_KINDS, 1, 7, "0*24 1*36"),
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


def runs_needed(is_caught: Callable[[int], bool], fewest: int) -> str:
    """The fewest runs on the grid at which 90% of audits find the bias."""
    for runs in (runs for runs in GRID if runs >= fewest):
        audits, misses = 100 if runs < 60_000 else 30, 0
        for done in range(1, audits + 1):
            misses += not is_caught(runs)
            if misses > audits / 10 or (misses >= 4 and misses > 0.6 * done):  # plainly short
                break
        else:
            return f"{runs:,}"
    return f"over {GRID[-1]:,}"


def power() -> None:
    def is_caught(shuffle: Shuffle, tests: list[str] | None, runs: int) -> bool:
        return audit(shuffle, 52, runs, RNG, 0.05, tests).biased

    row(["Flaw", "`position` alone", "The default tests"])
    row(["---"] * 3)
    for name, (shuffle, by_position) in FLAWS.items():
        alone = runs_needed(partial(is_caught, shuffle, ["position"]), 30) if by_position else "–"
        row([name, alone, runs_needed(partial(is_caught, shuffle, None), 1)])


def fair_deals(cards: Iterable[int], hands: int, size: int, deals: int) -> Deals:
    decks = RNG.permuted(np.tile(np.array(cards, np.int16), (deals, 1)), axis=1)
    return decks[:, : hands * size].reshape(deals, hands, size)


def deal_false_alarms() -> None:
    sizes = {10: 10_000, 30: 10_000, 60: 10_000, 100: 10_000, 1000: 1000, 10_000: 1000}
    row(["Game", *(f"{deals:,} deals" for deals in sizes)])
    row(["---"] * (1 + len(sizes)))
    worst = -np.inf
    for name, (cards, hands, size, deck) in GAMES.items():
        cells = []
        for deals, audits in sizes.items():
            made = (fair_deals(cards, hands, size, deals) for _ in range(audits))
            p = np.array([audit_deals(record, deck).p_value for record in made])
            rates = (p[:, None] <= ALPHAS).mean(axis=0)
            worst = max(worst, *(rates - ALPHAS) / np.sqrt(ALPHAS * (1 - ALPHAS) / audits))
            cells.append(" / ".join(f"{100 * r:.{1 + (i == 2)}f}" for i, r in enumerate(rates)))
        row([name, *cells])
    row(["Audits", *(f"{audits:,}" for audits in sizes.values())])
    print(f"The worst entry is {worst:.1f} standard errors above its alpha.")


def naive_blocks(deals: int) -> Deals:
    return many_orders(shuffles.naive_swap, 54, deals, RNG)[:, :51].reshape(deals, 3, 17)


def north_favoured(deals: int) -> Deals:
    """A third of the time the ace of spades is swapped to North, which makes 50% in all."""
    decks = fair_deals(range(52), 1, 52, deals)[:, 0]
    for deck in decks[: RNG.binomial(deals, 1 / 3)]:
        if (at := deck.tolist().index(39)) >= 13:
            deck[at], deck[0] = deck[0], 39
    return decks.reshape(deals, 4, 13)


def tricks_riffled(deals: int) -> Deals:
    """Twelve tricks of one suit and a mixed one, in any order; riffled twice, and dealt round."""
    suits = RNG.permuted(np.tile(np.arange(52).reshape(4, 13), (deals, 1, 1)), axis=2)
    tricks = np.hstack([suits[:, :, :12].reshape(deals, 12, 4), suits[:, None, :, 12]])
    piles = np.array([RNG.permutation(pile).ravel() for pile in tricks])
    moves = many_orders(partial(shuffles.riffle, times=2), 52, deals, RNG)
    return np.take_along_axis(piles, moves, axis=1).reshape(deals, 13, 4).transpose(0, 2, 1)


def better_of_two(deals: int) -> Deals:
    """Of two hands, the one whose count of the first kind is nearer to the average."""
    a, b = (fair_deals(TWO_KINDS, 1, 7, deals) for _ in range(2))
    gap_a, gap_b = (abs((hand == 0).sum(axis=2, keepdims=True) - 2.8) for hand in (a, b))
    return np.where(gap_a <= gap_b, a, b)


def deal_power() -> None:
    flaws: dict[str, tuple[Callable[[int], Deals], str | None]] = {
        "Dou Dizhu: the naive swap, dealt in blocks": (naive_blocks, None),
        "Bridge: North gets one card twice as often": (north_favoured, None),
        "Bridge: tricks gathered and riffled twice": (tricks_riffled, None),
        "7 from two kinds: the better mixed of two hands": (better_of_two, "0*24 1*36"),
        "6 from 49: one ball never comes": (partial(fair_deals, range(1, 49), 1, 6), "1-49"),
    }

    def is_caught(name: str, deals: int) -> bool:
        return audit_deals(flaws[name][0](deals), flaws[name][1], 0.05).biased

    row(["Flaw", "Deals"])
    row(["---"] * 2)
    for name in flaws:
        row([name, runs_needed(partial(is_caught, name), 10)])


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
    tables |= {"deal-false-alarms": deal_false_alarms, "deal-power": deal_power}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    tables[parser.parse_args().table]()


if __name__ == "__main__":
    main()
