"""Running a check within limits. It gets another process, since a process can be killed."""

import os
import sys
import time
import traceback
from contextlib import suppress
from types import FrameType
from typing import Any

from cardlab.exercises.notes import Job, Notes, is_library, place, work_done
from cardlab.exercises.workers import Fork, KeptPython, NoWorker, Worker
from cardlab.exercises.working import INSIDE

if sys.platform != "emscripten":  # Python in a browser has no processes to watch
    import psutil

# Times are processor time, so that a busy machine fails no right answer.
SECONDS = 10.0  # for one call of the reader's function
TOTAL_SECONDS = 60.0  # for the whole check, which may make thousands of calls
IDLE_SECONDS = 10.0
MEGABYTES = 500
FORK = sys.platform == "linux"  # Windows cannot fork, and on macOS it is unsafe

ENDLESS = "It looks like a loop that never ends, or one that takes far too long."
GROWING = "It looks like something that grows without end, or is far too large to build."
WAITING = "It is waiting for something, as time.sleep does."
EXITING = "It ends Python itself, as exit() does. Use return to leave a function."
CRASHING = "It ends or crashes Python itself."


class Stopped(BaseException):
    """Holds what happened, its likely cause, and the notes. `except Exception` lets it by."""


def within_limits(job: Job, cell: str) -> Any:
    """The result of `job`, or Stopped. `cell` is the file name of the code that it checks."""
    if INSIDE not in os.environ and sys.platform != "emscripten":
        with suppress(NoWorker):
            worker = Fork(job, cell) if FORK else KeptPython.doing(job, cell)
            return _result_of(worker)
    return _run_here(job, cell)


def _result_of(worker: Worker) -> Any:
    try:
        _watch(worker)
        result = worker.result()
    except BaseException:  # a limit, or the reader has interrupted the kernel
        worker.end()
        raise
    worker.release()
    return result


def _watch(worker: Worker) -> None:
    """Wait for the result, and raise Stopped at the first limit that is passed."""
    began = time.monotonic()
    while worker.is_alive() and not worker.has_result():
        time.sleep(0.01)
        if not worker.notes().pid:  # it is still starting, or importing what the job needs
            began = time.monotonic()
            continue
        with suppress(psutil.Error):  # it may end while it is being measured
            _enforce_limits(worker, waited=time.monotonic() - began)
    if worker.has_result():
        return
    if not worker.notes().pid:
        raise NoWorker
    raise Stopped("never returned", CRASHING, worker.notes())


def _enforce_limits(worker: Worker, waited: float) -> None:
    process = psutil.Process(worker.notes().pid)  # what was started may only be its launcher
    times = process.cpu_times()
    clock = times.user + times.system
    memory = process.memory_info().rss
    notes = worker.notes()
    used = max(0, clock - notes.started)
    if memory - notes.memory > MEGABYTES * 1e6:
        raise Stopped(f"was stopped for using over {MEGABYTES} MB of memory", GROWING, notes)
    if _is_out_of_time(clock, notes):
        raise Stopped(f"was stopped after {used:.0f} s of work", ENDLESS, notes)
    if waited > IDLE_SECONDS + 30 * used:  # no machine is that busy
        raise Stopped("was stopped for doing nothing", WAITING, notes)


def _is_out_of_time(clock: float, notes: Notes) -> bool:
    call_is_too_long = clock - notes.call_started > min(SECONDS, notes.call_seconds)
    check_is_too_long = clock - notes.started > TOTAL_SECONDS
    return bool(call_is_too_long or check_is_too_long)


def _run_here(job: Job, cell: str) -> Any:
    """The last resort. Within the kernel, only a plain endless loop can be stopped."""
    notes = Notes()
    notes.started = work_done()

    def trace(frame: FrameType, event: str, arg: Any) -> Any:
        if _is_out_of_time(work_done(), notes):
            notes.place = place(traceback.walk_stack(frame), cell)
            raise Stopped("was stopped", ENDLESS, notes)
        return None if is_library(frame.f_code.co_filename) else trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        return job(notes)
    finally:
        sys.settrace(before)
