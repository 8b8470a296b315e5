"""Measure speeds, each beside a plain baseline from the same run: all, or the parts named."""

import gc
import sys
import time
import tracemalloc
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import combinations, combinations_with_replacement

import numpy as np

from cardlab import audit, audit_deals, hints, shuffles, solutions, solve
from cardlab.twentyfour import distinct, solver
from cardlab.widgets import DouDizhuTable, TwentyFourTable

HANDS = list(combinations_with_replacement(range(1, 14), 4))
Work = Callable[[], object]
RNG = np.random.default_rng(1)


def seconds(work: Work, repeats: int = 1) -> float:
    """The median processor time, each from a cold start: the solver remembers nothing."""
    times = []
    for _ in range(repeats):
        for function in *vars(solver).values(), *vars(distinct).values():
            if hasattr(function, "cache_clear"):
                function.cache_clear()
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times))


def plain_solver(numbers: list[Fraction]) -> bool:
    """Pick two, combine them in six ways, recurse, and stop at the first answer."""
    if len(numbers) == 1:
        return numbers[0] == 24
    for i, j in combinations(range(len(numbers)), 2):
        a, b = numbers[i], numbers[j]
        rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
        values = [a + b, a - b, b - a, a * b] + [x / y for x, y in ((a, b), (b, a)) if y]
        if any(plain_solver([*rest, value]) for value in values):
            return True
    return False


def solving() -> None:
    solvers: list[Callable[[tuple[int, ...]], object]] = [
        lambda hand: plain_solver(list(map(Fraction, hand))),
        solve,
        solutions,
    ]
    # Taking turns keeps a change in the machine's load from favouring one of them.
    rounds = np.array([[seconds(partial(list, map(f, HANDS))) for f in solvers] for _ in range(5)])
    _, one, every = np.median(rounds[:, :1] / rounds, axis=0)
    print(f"The plain solver on 1,820 hands: {np.median(rounds[:, 0]):.1f} s")
    print(f"  solve is {one:.0f} times as fast, and solutions {every:.0f} times")
    cases = [
        (RNG.integers(top, size=6), RNG.integers(goal))
        for top in (14, 10**6)
        for goal in (1, 100, 10**6)
        for _ in range(30)
    ]
    cases += [(np.r_[0, hand[1:]], target) for hand, target in cases]
    for work in solve, hints:
        slowest = max(seconds(partial(work, hand, int(target))) for hand, target in cases)
        print(f"The slowest {work.__name__} among {len(cases)} hands of six: {slowest:.2f} s")


def auditing() -> None:
    decks = np.tile(np.arange(54), (10**6, 1))
    making = partial(RNG.permuted, decks, axis=1, out=decks)
    testing = partial(audit, shuffles.fisher_yates, 54, 10**6)
    million = seconds(testing, 3)
    print(f"A million decks made and tested: {million:.2f} s of processor time")
    print(f"  {ratio(testing, making, 7):.2f} times what Generator.permuted needs to shuffle them")
    ten_million = seconds(lambda: audit(shuffles.fisher_yates, 54, 10**7))
    peak = allocated(lambda: audit(shuffles.fisher_yates, 54, 10**7))
    print(
        f"Ten million: {ten_million / million:.1f} times as long, and {peak / 1e6:.0f} MB allocated"
    )

    def mine(cards: list[int], rng: np.random.Generator) -> None:
        rng.shuffle(cards)

    def bare_loop() -> None:
        start = list(range(54))
        for _ in range(200_000):
            mine(start.copy(), RNG)

    extra = seconds(lambda: audit(mine, 54, 200_000), 5) - seconds(bare_loop, 5)
    print(f"Auditing a Python function adds {extra / 200_000 * 1e6:.1f} µs a run to a bare loop")


def ratio(work: Work, baseline: Work, rounds: int = 3) -> float:
    """Taking turns keeps a change in the machine's load from favouring either."""
    return float(np.median([seconds(work) / seconds(baseline) for _ in range(rounds)]))


def dealing() -> None:
    decks = RNG.permuted(np.tile(np.arange(52), (10**6, 1)), axis=1)
    testing, tenth = (partial(audit_deals, d.reshape(-1, 4, 13)) for d in (decks, decks[: 10**5]))
    making = partial(RNG.permuted, decks, axis=1, out=decks)
    print(f"A million bridge deals: {ratio(testing, making, 5):.1f} times Generator.permuted")
    print(f"  {ratio(testing, tenth):.1f} times as long as 100,000")


def allocated(work: Work) -> int:
    """The most bytes in use at once."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def buttons() -> None:
    table, landlord = TwentyFourTable(), DouDizhuTable()
    clicks = [seconds(table.buttons[label].click) for label in ["Deal", "Reveal"] * 13]
    print(f"The slowest Deal or Reveal in a game of 24: {max(clicks):.3f} s")
    print(
        f"The Dou Dizhu deal, from click to GIF: {seconds(landlord.buttons['Deal'].click, 5):.2f} s"
    )


if __name__ == "__main__":
    measures = {f.__name__: f for f in (solving, auditing, dealing, buttons)}
    for chosen in sys.argv[1:] or measures:
        measures[chosen]()
