"""A progress bar that appears only once the wait has become long."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from tqdm.auto import tqdm

QUIET_SECONDS = 2


@contextmanager
def progress_bar(name: str, runs: int) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each number of runs done.

    tqdm's own delay would still build a hidden widget, which costs more than a small audit.
    """
    done, bar, due = 0, None, time.monotonic() + QUIET_SECONDS

    def advance(count: int) -> None:
        nonlocal done, bar
        done += count
        if bar is not None:
            bar.update(count)
        elif time.monotonic() >= due:
            bar = stack.enter_context(tqdm(desc=name, total=runs, initial=done, leave=False))

    with ExitStack() as stack:
        yield advance
