"""A clock that keeps a widget up to date after its cell has finished."""

import threading
from collections.abc import Callable
from typing import ClassVar

SECONDS_BETWEEN_TICKS = 0.2


class Ticker:
    """Calls `tick` a few times a second until stopped. Only the newest ticker may run."""

    newest: ClassVar["Ticker | None"] = None

    def __init__(self, tick: Callable[[], None], on_replaced: Callable[[], None]) -> None:
        self._tick = tick
        self._on_replaced = on_replaced
        self._stopped = threading.Event()
        self._stopped.set()
        self._take_over()  # running a cell again makes a new table, and must end the old clock

    @property
    def running(self) -> bool:
        return not self._stopped.is_set()

    def start(self) -> None:
        if not self.running:
            self._take_over()
            self._stopped = threading.Event()
            threading.Thread(target=self._loop, args=[self._stopped], daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _loop(self, stopped: threading.Event) -> None:
        while not stopped.wait(SECONDS_BETWEEN_TICKS):
            self._tick()

    def _take_over(self) -> None:
        other = Ticker.newest
        if other is not None and other is not self and other.running:
            other.stop()
            other._on_replaced()
        Ticker.newest = self
