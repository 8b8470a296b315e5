"""A stand-in for `rng` that leads a shuffle down every possible sequence of draws.

A path is one such sequence. A coin and then a three-sided die have six:

>>> [f"{rng.integers(2)}{rng.integers(3)}" for rng in every_path(limit=100)]
['00', '01', '02', '10', '11', '12']
"""

from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from typing import Any

import numpy as np

MOST_DRAWS = 10_000
REAL = np.random.default_rng(0)


def every_path(limit: int) -> Iterator["ScriptedRng"]:
    """An rng for each path. Use each one before asking for the next.

    The paths are counted through like the digits of a number: add one to the last draw that has
    a further outcome, and start all the draws after it again from 0.
    """
    script: list[int] = []
    while True:
        rng = ScriptedRng(script, limit)
        yield rng
        unfinished = [i for i, options in enumerate(rng.options) if script[i] + 1 < options]
        if not unfinished:
            return
        last = unfinished[-1]
        script = [*script[:last], script[last] + 1]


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
        self.script = script
        self.options: list[int] = []  # how many outcomes each draw so far had
        self.one_in = 1  # the path so far has a probability of 1 in this
        self.cut_short = False
        self.refused = ""
        self._limit = limit
        self._improvise = improvise

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> Any:
        real = REAL.integers(low, high, size, dtype, endpoint)
        if high is None:
            low, high = 0, low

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
        pool = np.array(x) if np.ndim(x) else np.arange(x)
        self.shuffle(pool, axis)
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
        left = list(range(pool.shape[axis]))
        picks = np.empty(() if size is None else size, np.intp)
        for i in range(picks.size):
            drawn = self._draw(len(left))
            picks.flat[i] = left[drawn] if replace else left.pop(drawn)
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


# Every other method of a real generator, such as rng.random, is refused.
for _name in set(dir(np.random.Generator)) - set(vars(ScriptedRng)):
    if not _name.startswith("_"):
        setattr(ScriptedRng, _name, property(partial(ScriptedRng.refuse, draws=f"rng.{_name}")))
