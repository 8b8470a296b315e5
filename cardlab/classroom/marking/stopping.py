"""Let Ctrl-C stop a marking without losing what is finished."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # no system has all four


@contextmanager
def stopped_by_signals() -> Iterator[threading.Event]:
    """An event that Ctrl-C sets, in place of raising an error in the middle of the writing."""
    stop = threading.Event()

    def handle(*_: object) -> None:
        if not stop.is_set():
            stop.set()
            with suppress(OSError):  # print is not safe in a handler, and the terminal may be gone
                os.write(sys.stderr.fileno(), b"\nStopping, and saving what is finished.\n")

    before = {number: signal.signal(number, handle) for number in _signals_to_handle()}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _signals_to_handle() -> list[int]:
    """Only the main thread may handle any, and one that is ignored, as under nohup, stays so."""
    if threading.current_thread() is not threading.main_thread():
        return []
    numbers = [getattr(signal, name) for name in SIGNALS if hasattr(signal, name)]
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
