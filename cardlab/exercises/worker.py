"""The second Python in which checks run, and the limits at which it is killed.

Only a process can be stopped whatever it is doing: `list(permutations(deck))` heeds no signal, and
a bare `except:` swallows any error. It is kept between checks, so that only the first waits for it.

The kernel sends each job down the worker's standard input. The worker's standard output is a
temporary file that both can read: it holds the `Notes`, and after them the job's result.
"""

import atexit
import builtins
import ctypes
import faulthandler
import io
import mmap
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from cardlab.exercises.copies import pack, unpack
from cardlab.exercises.notes import Notes, place

# Times are processor time, so that a busy machine fails no right answer.
SECONDS = 10.0  # for one call of the reader's function
TOTAL_SECONDS = 60.0  # for the whole check, which may make thousands of calls
IDLE_SECONDS = 10.0
MEGABYTES = 500

ENDLESS = "It looks like a loop that never ends, or one that takes far too long."
GROWING = "It looks like something that grows without end, or is far too large to build."
WAITING = "It is waiting for something, as time.sleep does."
CRASHING = "It ends or crashes Python itself."

COMMAND = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
SETUP: list[Callable[[], object]] = []  # what a new worker calls first, such as marking's guard
NOTES_SIZE = ctypes.sizeof(Notes)

Job = Callable[[Notes], Any]


class Stopped(Exception):
    """The job passed a limit. Holds what happened, its likely cause, and the notes."""


class NotRun(Exception):
    """The job never began. Holds the reason."""


class Worker:
    """The second Python, as the kernel sees it."""

    def __init__(self, setup: Iterable[Callable[[], object]]) -> None:
        self.file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.file.write(Notes())
        self.shared = mmap.mmap(self.file.fileno(), NOTES_SIZE)
        path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        self.process = psutil.Popen(
            COMMAND,
            env=os.environ | {"PYTHONPATH": path, "MPLBACKEND": "agg"},
            stdin=subprocess.PIPE,
            stdout=self.file,
            stderr=subprocess.DEVNULL,
            cwd=tempfile.gettempdir(),  # Windows cannot remove a folder that a process is in
            start_new_session=True,  # out of reach of the Ctrl-C that interrupts the kernel
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._send((os.getpid(), list(setup)))

    def do(self, packed_job: bytes) -> Any:
        """Wait for the job's result, and raise Stopped at the first limit that is passed."""
        self.shared[:] = bytes(Notes())
        self._send(packed_job)
        began = time.monotonic()
        self.call = self.call_started = 0  # the latest call that was seen, and the clock then
        while self.is_alive() and not self._notes().done:
            time.sleep(0.005)
            if self._notes().pid:
                with suppress(psutil.Error):  # it may end while it is being measured
                    self._enforce_limits(waited=time.monotonic() - began)
            else:  # it is still starting, or importing what the job needs
                began = time.monotonic()
        notes = self._notes()
        if notes.done:
            self.file.seek(NOTES_SIZE)
            return pickle.loads(self.file.read())
        if notes.pid:
            raise Stopped("never returned", CRASHING, notes)
        raise NotRun("The Python that runs the checks ended before it began this one.")

    def is_alive(self) -> bool:
        return self.process.poll() is None

    def end(self) -> None:
        """Kill it, with any processes that it started. On Windows, it may only be a launcher."""
        family = [self.process]
        with suppress(psutil.Error):
            family += self.process.children(recursive=True)
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        self.process.communicate()
        self.shared.close()
        self.file.close()

    def _send(self, message: object) -> None:
        pickle.dump(message, self.process.stdin)
        self.process.stdin.flush()

    def _notes(self) -> Notes:
        return Notes.from_buffer_copy(self.shared)

    def _enforce_limits(self, waited: float) -> None:
        process = psutil.Process(self._notes().pid)
        clock = sum(process.cpu_times()[:2])  # the user's time and the system's
        memory = process.memory_info().rss
        notes = self._notes()
        used = max(0, clock - notes.started)
        if notes.calls != self.call or not notes.call_seconds:
            self.call, self.call_started = notes.calls, clock
        if memory - notes.memory > MEGABYTES * 1e6:
            raise Stopped(f"was stopped for using over {MEGABYTES} MB of memory", GROWING, notes)
        if clock - self.call_started > min(SECONDS, notes.call_seconds) or used > TOTAL_SECONDS:
            raise Stopped(f"was stopped after {used:.0f} s of work", ENDLESS, notes)
        if waited > IDLE_SECONDS + 30 * used:  # no machine is that busy
            raise Stopped("was stopped for doing nothing", WAITING, notes)


_idle: list[Worker] = []


def within_limits(job: Job) -> Any:
    """The result of `job`, which the worker does with copies of all that it uses."""
    try:
        packed_job = pack(job)
    except Exception as error:  # pickling can raise anything
        raise NotRun(
            "A check works on copies of the variables that your function uses, and one of them "
            f"cannot be copied ({error}). Make that one inside your function."
        ) from error
    try:
        result = _have_done(packed_job)
    except OSError as error:
        raise NotRun(f"The Python that runs the checks could not start ({error}).") from error
    if isinstance(result, NotRun):
        raise result
    return result


def _have_done(packed_job: bytes) -> Any:
    if _idle and not _idle[-1].is_alive():
        _idle.pop().end()
    worker = _idle.pop() if _idle else Worker(SETUP)
    try:
        result = worker.do(packed_job)
    except Stopped:
        worker.end()
        # The next one starts, and imports what the job needs, while the reader looks for the fault.
        _idle.append(Worker([*SETUP, partial(unpack, packed_job)]))
        raise
    except BaseException:  # the reader may have interrupted the kernel
        worker.end()
        raise
    _idle.append(worker)
    return result


@atexit.register
def end_workers() -> None:
    while _idle:
        _idle.pop().end()


# The rest runs in the worker.


def serve() -> None:
    """Do one job after another, until the kernel ends."""
    try:
        jobs = os.fdopen(os.dup(0), "rb")
        file = os.fdopen(os.dup(1), "r+b", buffering=0)
        notes = Notes.from_buffer(mmap.mmap(file.fileno(), NOTES_SIZE))
        for stream in 0, 1:  # the reader's code must reach neither
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        kernel_pid, setup = pickle.load(jobs)
        kernel = psutil.Process(kernel_pid)
        home = Path.cwd()
        for function in setup:
            function()
        os.chdir(home)
        while True:
            result = _do(pickle.load(jobs), notes, kernel)
            os.chdir(home)
            file.seek(NOTES_SIZE)
            file.write(pickle.dumps(result))
            notes.done = True
    finally:
        os._exit(0)  # and wait for no thread that the reader's code has left running


def _do(packed_job: bytes, notes: Notes, kernel: psutil.Process) -> Any:
    try:
        job: Job = unpack(packed_job)
    except Exception as error:  # unpickling can raise anything
        return NotRun(f"Something that your function uses could not be copied ({error}).")
    _start_afresh()
    notes.started = sum(psutil.Process().cpu_times()[:2])
    notes.memory = psutil.Process().memory_info().rss
    notes.pid = os.getpid()
    finished = threading.Event()
    follower = threading.Thread(target=_follow, args=(notes, kernel, finished))
    follower.start()
    result = job(notes)
    finished.set()
    follower.join()
    return result


def _start_afresh() -> None:
    """Undo what an earlier job is likely to have left behind."""
    sys.stdin = io.StringIO()
    sys.setrecursionlimit(1000)
    vars(builtins)["display"] = print  # a notebook has it without an import
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def _follow(notes: Notes, kernel: psutil.Process, finished: threading.Event) -> None:
    """Keep noting which line is running, and end the worker if its kernel has been killed."""
    began = time.monotonic()
    while not finished.is_set():
        if not kernel.is_running():
            os._exit(0)
        # Inside `sum(range(10**18))` this thread never gets a turn, but faulthandler's timer does.
        faulthandler.dump_traceback_later(TOTAL_SECONDS, exit=True, file=2)
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        notes.place = place(traceback.walk_stack(frame), notes.cell)
        finished.wait(0.02 + (time.monotonic() - began) / 10)  # so that looking costs little
    faulthandler.cancel_dump_traceback_later()
