"""Exact odds: by running a shuffle down every possible sequence of draws, or by a formula."""

import gc
import pickle
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from cardlab.adapter import Shuffle, adapt, checked, name_of
from cardlab.arguments import checked_cards, whole_number
from cardlab.fairness.report import text_table

Order = tuple[int, ...]
MOST_PATHS = 2**20
MOST_DRAWS = 10_000
MOST_DOUBTS = 50  # paths that are replayed, so that a harmless call on every path costs little
CALENDARS = {"time", "time_ns", "localtime", "gmtime", "ctime", "strftime"}
CALENDARS |= {"now", "utcnow", "today"}  # from datetime
CLOCKS = CALENDARS | {"perf_counter", "perf_counter_ns", "monotonic", "monotonic_ns"}
# Calls that may bring in luck, or may not: a seed can come from rng, and a clock may only log.
DOUBTFUL = CLOCKS | {"process_time", "process_time_ns", "urandom", "seed", "random", "getrandbits"}
CANNOT_LIST = "so its paths cannot be listed. Draw only from a second parameter, rng, or use audit."
REAL = np.random.default_rng(0)


class Odds(dict[Order, Fraction]):
    """The chance of each order. An order that never comes up is absent, and reads as 0.

    `paths` is how many sequences of draws were followed to the end, and `unexplored` is the
    chance of all the others, which is 0 unless some paths were too unlikely to follow.
    """

    paths = 0
    unexplored = Fraction(0)

    def __missing__(self, order: Order) -> Fraction:
        return Fraction(0)

    def __repr__(self) -> str:
        rows = [(" ".join(map(str, o)), str(p), f"{float(p):.2%}") for o, p in self.items()]
        text = text_table([("order", "chance", "percent"), *rows[:24]])
        if len(rows) > 24:
            text += f"\n  and {len(rows) - 24:,} more orders"
        if self.unexplored:
            rest = float(self.unexplored)
            text += f"\nPaths too long to follow hold another {rest:.2g} of the chance."
        return text


def exact_odds(shuffle: Shuffle, cards: int = 3, limit: int = MOST_PATHS) -> Odds:
    """The exact chance of every order, for a shuffle that draws whole numbers from `rng`.

    A path is followed for as long as its chance is at least 1 in `limit`.

    >>> from cardlab import shuffles
    >>> exact_odds(shuffles.naive_swap)[0, 2, 1]
    Fraction(5, 27)
    """
    limit = whole_number(limit, "The limit", 1, MOST_PATHS)
    walk = Walk(adapt(shuffle), name_of(shuffle), checked_cards(cards), limit)
    walk.try_some_paths()
    seen = walk.follow_every_path()

    odds = Odds()
    for (order, one_in), paths in sorted(seen.items(), key=lambda item: item[0][0] or ()):
        if order is None:
            odds.unexplored += Fraction(paths, one_in)
        else:
            odds[order] += Fraction(paths, one_in)
            odds.paths += paths
    return odds


def every_path(limit: int) -> Iterator["ScriptedRng"]:
    """An rng for each path, to be used before the next is asked for. They turn like an odometer."""
    script: list[int] = []
    while True:
        yield (rng := ScriptedRng(script, limit))
        can_turn = [i for i, options in enumerate(rng.options) if script[i] + 1 < options]
        if not can_turn:
            return
        last = can_turn[-1]
        script = [*script[:last], script[last] + 1]


@dataclass
class Walk:
    """Takes a shuffle down its paths, and refuses it if anything but `rng` decides the order."""

    shuffled: Callable[[list[int], Any], list[int]]
    who: str
    cards: int
    limit: int
    called: set[str] = field(default_factory=set)  # the compiled functions on the latest path
    doubts_left: int = MOST_DOUBTS
    waited: bool = False

    def follow(self, rng: "ScriptedRng") -> Order | None:
        """The order at the end of one path, or None if the path is too unlikely to finish."""
        with suppress(TooUnlikely):
            try:
                with _compiled_calls() as (called, clock_readers):
                    self.called = called
                    order = self.shuffled(list(range(self.cards)), rng)
            finally:
                rng.raise_if_stopped()  # the shuffle's own `except` may have swallowed it
            if clock_readers:  # it may stand still for a day, so the only sign is that it is read
                raise ValueError(f"{self.who} reads the clock in {clock_readers[0]}, {CANNOT_LIST}")
            return tuple(checked(order, self.cards, self.who))
        return None

    def try_some_paths(self) -> None:
        """Refuse at once a shuffle with too many paths, or one whose paths end differently."""
        luck, unfinished = random.Random(0), 0
        for _ in range(40):
            order = self.follow(rng := ScriptedRng([], self.limit, luck.randrange))
            self.replay(rng, order, times=1)
            if order is None:
                unfinished += 1
        if unfinished > 20:
            raise ValueError(
                f"{self.who} has more than {self.limit:,} paths for {self.cards} cards, which is "
                "the limit. Use fewer cards, or use audit."
            )

    def follow_every_path(self) -> Counter[tuple[Order | None, int]]:
        """How many paths end in each order, and have a chance of one in so many."""
        before = {other: pickle.dumps(other) for other in _other_generators()}
        seen = Counter(self.ends(watched=[]))
        moved = [other for other in before if pickle.dumps(other) != before[other]]
        if moved:  # perhaps by another thread, so look for a path that moves one
            self.doubts_left = MOST_DOUBTS
            seen = Counter(self.ends(moved))
        return seen

    def ends(self, watched: list[Any]) -> Iterator[tuple[Order | None, int]]:
        """The end of each path. One that may have had luck from elsewhere is tried again."""
        for rng in every_path(self.limit):
            before = _states(watched)
            order = self.follow(rng)
            if self.called & CLOCKS and not self.waited:  # see whether the time matters
                time.sleep(1)
                self.waited = True
            doubtful = self.called & DOUBTFUL or _states(watched) != before
            if doubtful and self.doubts_left:
                self.doubts_left -= 1
                self.replay(rng, order, 20, watched)
            yield order, rng.one_in

    def replay(
        self, rng: "ScriptedRng", order: Order | None, times: int, watched: Sequence[Any] = ()
    ) -> None:
        """The same draws must give the same order, and not move another generator on and on."""
        orders, states = {order}, {_states(watched)}
        for _ in range(times):
            orders.add(self.follow(ScriptedRng(rng.script, self.limit)))
            states.add(_states(watched))
        if len(orders) > 1 or len(states) > times:
            raise ValueError(f"{self.who} takes luck from somewhere other than rng, {CANNOT_LIST}")


def _other_generators() -> list[Any]:
    """Every random generator in the program, apart from our own."""
    kinds = {random.Random, *np.random.BitGenerator.__subclasses__()}
    found = [thing for thing in gc.get_objects() if type(thing) in kinds]
    return [generator for generator in found if generator is not REAL.bit_generator]


def _states(generators: Sequence[Any]) -> tuple[bytes, ...]:
    return tuple(map(pickle.dumps, generators))


@contextmanager
def _compiled_calls() -> Iterator[tuple[set[str], list[str]]]:
    """The compiled functions called in the `with`, and who, outside a library, read the clock."""
    called, clock_readers, collecting = set[str](), list[str](), gc.isenabled()
    if sys.getprofile():  # a profiler has the hook that we need, so suppose the worst
        yield CLOCKS, clock_readers
        return

    def note(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call":
            called.add(function.__name__)
            if function.__name__ in CALENDARS and not _in_a_library(frame):
                clock_readers.append(frame.f_code.co_name)

    gc.disable()  # a collection runs other people's code, which may read the clock
    sys.setprofile(note)
    try:
        yield called, clock_readers
    finally:
        sys.setprofile(None)
        if collecting:
            gc.enable()


def _in_a_library(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    installed = "-packages" in frame.f_code.co_filename and package != "cardlab"
    return installed or package in sys.stdlib_module_names


class TooUnlikely(BaseException):
    """Ends a path. It is no Exception, so that `except Exception` in a shuffle lets it by."""


class ScriptedRng(np.random.Generator):
    """Stands in for a numpy Generator. Its draws follow a script, which grows as it runs out.

    A real generator makes each call first, so that numpy's own rules refuse bad arguments.
    """

    def __init__(
        self, script: list[int], limit: int, improvise: Callable[[int], int] = lambda n: 0
    ) -> None:
        super().__init__(REAL.bit_generator)
        self.script, self._limit, self._improvise = script, limit, improvise
        self.options: list[int] = []  # how many outcomes each draw so far had
        self.one_in = 1
        self.cut_short, self.refused = False, ""

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> Any:
        real = REAL.integers(low, high, size, dtype, endpoint)
        low, high = (0, low) if high is None else (low, high)

        def between(low: Any, high: Any) -> int:
            stop = int(high) + 1 if endpoint else int(high)  # numpy cuts floats in the same way
            return int(low) + self._draw(stop - int(low))

        if not isinstance(real, np.ndarray):
            return type(real)(between(low, high))
        real.flat[:] = [between(a, b) for a, b, _ in np.broadcast(low, high, real)]
        return real

    def shuffle(self, x: Any, axis: int = 0) -> None:
        REAL.shuffle(copy(x), axis)
        is_array = isinstance(x, np.ndarray)
        order = list(range(x.shape[axis])) if is_array else x
        for i in range(len(order) - 1, 0, -1):
            j = self._draw(i + 1)
            order[i], order[j] = order[j], order[i]
        if is_array:
            x[...] = x.take(order, axis)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        REAL.permutation(x, axis)
        self.shuffle(pool := np.array(x) if np.ndim(x) else np.arange(x), axis)
        return pool

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        real = REAL.choice(a, size, replace, p, axis, shuffle)
        if p is not None or not (replace or shuffle):
            self.refuse("rng.choice, with weights or with shuffle=False,")
        pool = np.asarray(a) if np.ndim(a) else np.arange(a)
        left, picks = list(range(pool.shape[axis])), np.empty(() if size is None else size, np.intp)
        take = left.__getitem__ if replace else left.pop
        picks.flat[:] = [take(self._draw(len(left))) for _ in range(picks.size)]
        chosen = pool.take(picks, axis)
        return int(chosen) if isinstance(real, int) else chosen

    def refuse(self, draws: str) -> None:
        self.refused = draws
        self.raise_if_stopped()

    def raise_if_stopped(self) -> None:
        if self.refused:
            raise ValueError(
                f"The outcomes of {self.refused} cannot be listed. Exact odds can follow "
                "rng.integers, rng.choice, rng.shuffle and rng.permutation; for other draws, use "
                "audit."
            )
        if self.cut_short:
            raise TooUnlikely

    def __reduce_ex__(self, protocol: object) -> Any:
        self.refuse("a copy of rng")

    def __repr__(self) -> str:
        return "rng"

    __str__ = __repr__

    def _draw(self, options: int) -> int:
        turn = len(self.options)
        if self.one_in * options > self._limit or turn == MOST_DRAWS:
            self.cut_short = True
            raise TooUnlikely
        if turn == len(self.script):
            self.script.append(self._improvise(options))
        self.options.append(options)
        self.one_in *= options
        return self.script[turn]


for _name in set(dir(np.random.Generator)) - set(vars(ScriptedRng)):
    if not _name.startswith("_"):
        setattr(ScriptedRng, _name, property(partial(ScriptedRng.refuse, draws=f"rng.{_name}")))
