"""Measure the audit: its false alarms, its power, its estimates and its names. Prints Markdown."""

import argparse
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab import audit, audit_deals, audit_orders, shuffles
from cardlab.adapter import Shuffle
from cardlab.fairness import Report, many_orders, twins
from cardlab.fairness.batched import sorted_decks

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
    "7 from three kinds, one rare": ([0] * 24 + [1] * 35 + [2], 1, 7, "0*24 1*35 2*1"),
    "A coin": ([1, 2], 1, 1, "1-2"),
    "A die": (range(1, 7), 1, 1, "1-6"),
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


def deal_false_alarms(games: Iterable[str] = GAMES) -> None:
    sizes = {10: 2000, 30: 2000, 200: 2000, 1000: 500, 10_000: 200}
    row(["Game", *(f"{deals:,} deals" for deals in sizes)])
    row(["---"] * (1 + len(sizes)))
    worst = -np.inf
    for name in games:
        cards, hands, size, deck = GAMES[name]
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


DEAL_FLAWS: dict[str, tuple[Callable[[int], Deals], str | None]] = {
    "Dou Dizhu: the naive swap, dealt in blocks": (naive_blocks, None),
    "Bridge: North gets one card twice as often": (north_favoured, None),
    "Bridge: tricks gathered and riffled twice": (tricks_riffled, None),
    "7 from two kinds: the better mixed of two hands": (better_of_two, "0*24 1*36"),
    "6 from 49: one ball never comes": (partial(fair_deals, range(1, 49), 1, 6), "1-49"),
    "Five cards: half the time, the lower of two hands": (lower_of_two, None),
    "Five cards: a hand with an ace is mostly dealt again": (aces_withheld, None),
    "Five cards: none from the last hand": (nothing_from_last_hand, None),
    "6 from 48: every ball equally often": (balls_take_turns, "1-48"),
}


def deal_power() -> None:
    def report_on(name: str, deals: int) -> Report:
        make, deck = DEAL_FLAWS[name]
        return audit_deals(make(deals), deck, 0.05)

    def is_caught(name: str, deals: int) -> bool:
        return report_on(name, deals).biased

    row(["Flaw", "Deals", "`runs_to_catch` from 10,000", "from 100,000"])
    row(["---"] * 4)
    for name in DEAL_FLAWS:
        estimates = [estimated(partial(report_on, name, deals), 3) for deals in (10_000, 100_000)]
        row([name, runs_needed(partial(is_caught, name), 10), *estimates])


def complaints() -> None:
    """How often a player's complaint is caught, in a record of a likely length."""
    row(["Flaw", "Deals", "Caught at α = 0.01"])
    row(["---"] * 3)
    for name, deals in zip(list(DEAL_FLAWS)[-4:], (250, 250, 30, 200), strict=True):
        make, deck = DEAL_FLAWS[name]
        caught = np.mean([audit_deals(make(deals), deck).biased for _ in range(1000)])
        row([name, deals, f"{caught:.1%}"])


def estimated(make_report: Callable[[], Report], audits: int) -> str:
    """The lowest and highest `runs_to_catch` of several audits."""
    estimates = [make_report().runs_to_catch for _ in range(audits)]
    found = [runs for runs in estimates if runs]
    if len(found) < audits:
        return "not always caught"
    if min(found) == max(found):
        return f"{found[0]:,}"
    return f"{min(found):,} to {max(found):,}"


def orders_of(shuffle: Shuffle, runs: int) -> Deals:
    """Like `many_orders`, but also fast for the random comparator, which has no twin."""
    if shuffle is not shuffles.random_comparator:
        return many_orders(shuffle, 52, runs, RNG)
    places = np.zeros((runs, 52), np.int16)
    for card in range(1, 52):
        low, high = np.zeros(runs, np.int16), np.full(runs, card, np.int16)
        while (searching := low < high).any():  # a binary search that tosses a coin
            middle = (low + high) // 2
            heads = RNG.random(runs) < 0.5
            high = np.where(searching & heads, middle, high)
            low = np.where(searching & ~heads, middle + 1, low)
        places[:, :card] += places[:, :card] >= low[:, None]
        places[:, card] = low
    return places.argsort(axis=1)


def estimates() -> None:
    def report_on(shuffle: Shuffle, runs: int) -> Report:
        return audit_orders(orders_of(shuffle, runs), alpha=0.05)

    row(["Flaw", "`runs_to_catch` from 10,000", "from 100,000"])
    row(["---"] * 3)
    for name, (shuffle, _) in FLAWS.items():
        few, many = (partial(report_on, shuffle, runs) for runs in (10_000, 100_000))
        row([name, estimated(few, 3), estimated(many, 3)])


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
        "Random comparator": (orders_by(shuffles.random_comparator), ""),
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
        names = [audit_orders(make()).resembles for _ in range(20)]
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
    of_orders = false_alarms, power, estimates, naming, classroom
    of_deals = deal_false_alarms, deal_power, complaints
    tables = {table.__name__.replace("_", "-"): table for table in of_orders + of_deals}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    tables[parser.parse_args().table]()


if __name__ == "__main__":
    main()
