"""Measure the audit: its false alarms, its power, and the flaws that it names. Prints Markdown."""

import argparse
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab import audit, audit_deals, audit_orders, shuffles
from cardlab.adapter import Shuffle
from cardlab.fairness import Report, many_orders, twins
from cardlab.fairness.batched import sorted_decks
from cardlab.fairness.flaws import sort_by_insertion
from cardlab.fairness.wording import about

RNG = np.random.default_rng(1)
GRID = sorted({round(2 ** (k / 3)) for k in range(3, 57)})  # each step is about a quarter more
FLAWS: dict[str, Shuffle] = {
    "Naive swap": shuffles.naive_swap,
    "Sattolo": shuffles.sattolo,
    "100 random swaps": partial(shuffles.random_swaps, swaps=100),
    "One cut": shuffles.cut,
    "7 riffles": partial(shuffles.riffle, times=7),
    "10 riffles": partial(shuffles.riffle, times=10),
    "Random comparator": shuffles.random_comparator,
    "8-bit `rand() % n`": shuffles.modulo_bias,
    "16-bit seed": shuffles.small_seed,
    "Sort by 1,000 keys": shuffles.random_keys,
    "Even orders only": shuffles.even_only,
}
AUDITS = 100  # for each estimate of power
Deals = NDArray[Any]
ALPHAS = np.array([0.05, 0.01])
TWO_KINDS = [0] * 24 + [1] * 36
# The cards, the number of hands and their size, and the deck as the audit is told it.
GAMES: dict[str, tuple[Iterable[int], int, int, str]] = {
    "Bridge": (range(52), 4, 13, "standard"),
    "Five cards": (range(52), 1, 5, "standard"),
    "6 from 49": (range(1, 50), 1, 6, "1-49"),
    "Three hands of two, six decks": ([*range(52)] * 6, 3, 2, "standard*6"),
    "7 from three kinds, one rare": ([0] * 24 + [1] * 35 + [2], 1, 7, "0*24 1*35 2*1"),
    "A die": (range(1, 7), 1, 1, "1-6"),
}


def row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def alarms(make_report: Callable[[int], Report], sizes: dict[int, int]) -> list[str]:
    """For each size of record, the percentage of so many audits that find bias at each alpha."""
    cells = []
    for runs, audits in sizes.items():
        p_values = np.array([make_report(runs).p_value for _ in range(audits)])
        rates = (p_values[:, None] <= ALPHAS).mean(axis=0)
        cells.append(" / ".join(f"{100 * rate:.1f}" for rate in rates))
    return cells


def false_alarms() -> None:
    def of_orders(start: Deals, runs: int) -> Report:
        return audit_orders(fair_deals(start, 1, len(start), runs)[:, 0], start)

    def of_deals(game: str, deals: int) -> Report:
        cards, hands, size, deck = GAMES[game]
        return audit_deals(fair_deals(cards, hands, size, deals), deck)

    sizes = {10: 2000, 30: 2000, 300: 2000, 3000: 2000}  # runs, and audits of them
    decks = {f"Orders of {n} cards": np.arange(n) for n in (3, 5, 10, 52)}
    decks["Orders of 24 lands and 36 spells"] = np.array(TWO_KINDS)
    row(["Record", *(f"{runs:,} runs" for runs in sizes)])
    row(["---"] * (1 + len(sizes)))
    for name, start in decks.items():
        row([name, *alarms(partial(of_orders, start), sizes)])
    for game in GAMES:
        row([game, *alarms(partial(of_deals, game), sizes)])
    row(["Audits", *(f"{audits:,}" for audits in sizes.values())])


def runs_needed(make_report: Callable[[int], Report], fewest: int) -> int:
    """The fewest runs on the grid at which 90% of audits find the bias."""
    for runs in (runs for runs in GRID if runs >= fewest):
        misses = 0
        for done in range(1, AUDITS + 1):
            misses += not make_report(runs).biased
            if misses > AUDITS / 10 or (misses >= 4 and misses > 0.6 * done):  # plainly short
                break
        else:
            return runs
    raise ValueError(f"{GRID[-1]:,} runs were not enough.")


def power_of(name: str, make_report: Callable[[int], Report], fewest: int) -> None:
    """A row: the runs needed, one audit's estimate of them, and how true that estimate was."""
    needed = runs_needed(make_report, fewest)
    estimate = make_report(10_000).runs_to_catch
    if estimate is None:
        row([name, f"{needed:,}", "none", ""])
        return
    promised = max(estimate, 19)  # a report says only "under 20"
    caught = np.mean([make_report(promised).biased for _ in range(AUDITS)])
    row([name, f"{needed:,}", about(estimate).removeprefix("about "), f"{caught:.0%}"])


def power() -> None:
    def of_orders(make: Callable[[int], Deals], runs: int) -> Report:
        return audit_orders(make(runs), range(52))

    def of_deals(name: str, deals: int) -> Report:
        make, deck = DEAL_FLAWS[name]
        return audit_deals(make(deals), deck)

    records: dict[str, Callable[[int], Deals]]
    records = {name: partial(orders_of, shuffle) for name, shuffle in FLAWS.items()}
    for times in 3, 7:
        records[f"{times} riffles, each time from the last order"] = partial(game_night, times)
    records["3 riffles from an unknown order"] = from_an_unknown_order
    row(["Flaw", "Runs needed", "`runs_to_catch`", "Caught in that many"])
    row(["---"] * 4)
    for name, make in records.items():
        power_of(name, partial(of_orders, make), fewest=2)
    for name in DEAL_FLAWS:
        power_of(name, partial(of_deals, name), fewest=10)


def game_night(times: int, runs: int) -> Deals:
    moves = orders_of(partial(shuffles.riffle, times=times), runs)
    decks = accumulate(moves, lambda deck, move: deck[move], initial=RNG.permutation(52))
    return np.array(list(decks)[1:])


def from_an_unknown_order(runs: int) -> Deals:
    return np.asarray(RNG.permutation(52)[orders_of(partial(shuffles.riffle, times=3), runs)])


def fair_deals(cards: Iterable[int], hands: int, size: int, deals: int) -> Deals:
    decks = RNG.permuted(np.tile(np.array(cards, np.int16), (deals, 1)), axis=1)
    return decks[:, : hands * size].reshape(deals, hands, size)


def naive_blocks(deals: int) -> Deals:
    return many_orders(shuffles.naive_swap, 54, deals, RNG)[:, :51].reshape(deals, 3, 17)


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


def lower_of_two(deals: int) -> Deals:
    """Half the time, the lower of two hands of five, with aces high."""
    a, b = (fair_deals(range(52), 1, 5, deals) for _ in range(2))
    value_a, value_b = (((hand - 1) % 13).sum(axis=2, keepdims=True) for hand in (a, b))
    cheats = RNG.random((deals, 1, 1)) < 0.5
    return np.where(cheats & (value_b < value_a), b, a)


def aces_withheld(deals: int) -> Deals:
    """Three times in four, a hand of five with an ace is dealt again, once."""
    a, b = (fair_deals(range(52), 1, 5, deals) for _ in range(2))
    has_ace = (a % 13 == 0).any(axis=2, keepdims=True)
    cheats = RNG.random((deals, 1, 1)) < 0.75
    return np.where(cheats & has_ace, b, a)


def nothing_from_last_hand(deals: int) -> Deals:
    hands = [RNG.choice(52, 5, replace=False)]
    while len(hands) < deals:
        hands.append(RNG.choice(np.setdiff1d(np.arange(52), hands[-1]), 5, replace=False))
    return np.array(hands)[:, None]


def balls_take_turns(deals: int) -> Deals:
    """Six from 48, where no ball comes again until all have come; then the draws are mixed."""
    draws = fair_deals(range(1, 49), 8, 6, deals // 8 + 1).reshape(-1, 1, 6)
    return RNG.permutation(draws[:deals])


DEAL_FLAWS: dict[str, tuple[Callable[[int], Deals], str]] = {
    "Dou Dizhu: the naive swap, dealt in blocks": (naive_blocks, "standard BJ RJ"),
    "Bridge: tricks gathered and riffled twice": (tricks_riffled, "standard"),
    "7 from two kinds: the better mixed of two hands": (better_of_two, "0*24 1*36"),
    "6 from 49: one ball never comes": (partial(fair_deals, range(1, 49), 1, 6), "1-49"),
    "Five cards: half the time, the lower of two hands": (lower_of_two, "standard"),
    "Five cards: a hand with an ace is mostly dealt again": (aces_withheld, "standard"),
    "Five cards: none from the last hand": (nothing_from_last_hand, "standard"),
    "6 from 48: every ball equally often": (balls_take_turns, "1-48"),
}


def orders_of(shuffle: Shuffle, runs: int) -> Deals:
    """Like `many_orders`, but also fast for the random comparator, which has no twin."""
    if shuffle is not shuffles.random_comparator:
        return many_orders(shuffle, 52, runs, RNG)
    decks = sorted_decks(52, runs)
    sort_by_insertion(decks, RNG, first_run=False)
    return decks.T


def orders_by(shuffle: Shuffle, **options: int) -> Callable[[], Deals]:
    return partial(orders_of, partial(shuffle, **options) if options else shuffle, 10_000)


def swapped_with(loop: Iterable[int], positions: int) -> Deals:
    """Each position of the loop in turn is swapped with one of the first so many."""
    decks = sorted_decks(52, 10_000)
    for i in loop:
        twins.swap(decks, i, twins.draw(RNG, positions, 10_000))
    return decks.T


def riffled_and_cut() -> Deals:
    riffled = orders_by(shuffles.riffle, times=4)()
    return np.take_along_axis(riffled, orders_by(shuffles.cut)(), axis=1)


def sometimes_unshuffled() -> Deals:
    decks = orders_by(shuffles.fisher_yates)()
    decks[RNG.random(len(decks)) < 0.02] = np.arange(52)
    return decks


def sometimes_stale() -> Deals:
    decks = orders_by(shuffles.fisher_yates)()
    stale = 1 + np.flatnonzero(RNG.random(len(decks) - 1) < 0.05)
    decks[stale] = decks[stale - 1]
    return decks


def last_card_stays() -> Deals:
    return np.insert(many_orders(shuffles.fisher_yates, 51, 10_000, RNG), 51, 51, axis=1)


def deranged() -> Deals:
    decks = many_orders(shuffles.fisher_yates, 52, 30_000, RNG)
    all_moved = (decks != np.arange(52)).all(axis=1)
    return decks.compress(all_moved, axis=0)[:10_000]


def naming() -> None:
    """How often a flaw gets its right name, or any name if it has none: 10,000 decks of 52."""
    flaws: dict[str, tuple[Callable[[], Deals], str]] = {
        "Naive swap, upwards": (orders_by(shuffles.naive_swap), "naive_swap"),
        "Naive swap, downwards": (partial(swapped_with, range(51, -1, -1), 52), "naive_swap"),
        "The same, stopping at 1": (partial(swapped_with, range(51, 0, -1), 52), "naive_swap"),
        "Sattolo": (orders_by(shuffles.sattolo), "sattolo"),
        "10 random swaps": (orders_by(shuffles.random_swaps, swaps=10), "random_swaps"),
        "100 random swaps": (orders_by(shuffles.random_swaps, swaps=100), "random_swaps"),
        "2 riffles": (orders_by(shuffles.riffle, times=2), "riffle"),
        "7 riffles": (orders_by(shuffles.riffle, times=7), "riffle"),
        "One cut": (orders_by(shuffles.cut), "cut"),
        "8-bit seed": (orders_by(shuffles.small_seed, bits=8), "small_seed"),
        "16-bit seed": (orders_by(shuffles.small_seed), "small_seed"),
        "Random comparator": (orders_by(shuffles.random_comparator), "random_comparator"),
        "A fixed seed": (orders_by(shuffles.fixed_seed), "fixed_seed"),
        "Sort by 1,000 keys": (orders_by(shuffles.random_keys), ""),
        "8-bit `rand() % n`": (orders_by(shuffles.modulo_bias), ""),
        "Even orders only": (orders_by(shuffles.even_only), ""),
        "20 overhand shuffles": (orders_by(shuffles.overhand, times=20), ""),
        "A naive swap that never draws the last": (partial(swapped_with, range(52), 51), ""),
        "4 riffles and a cut": (riffled_and_cut, ""),
        "1 deck in 50 unshuffled": (sometimes_unshuffled, ""),
        "1 deck in 20 the same as the last": (sometimes_stale, ""),
        "The last card never moves": (last_card_stays, ""),
        "No card ever in place": (deranged, ""),
    }
    row(["Flaw", "Right name", "Wrong name", "No name"])
    row(["---"] * 4)
    for flaw, (make, right) in flaws.items():
        names = [audit_orders(make()).resembles for _ in range(10)]
        named = [name for name in names if name]
        row([flaw, named.count(right), len(named) - named.count(right), names.count("")])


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
    measures = false_alarms, power, naming, classroom
    tables = {table.__name__.replace("_", "-"): table for table in measures}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    tables[parser.parse_args().table]()


if __name__ == "__main__":
    main()
