"""Running a check within limits. It gets a process of its own, since a process can be killed."""

import builtins
import ctypes
import io
import linecache
import marshal
import mmap
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import cloudpickle
from IPython.core.interactiveshell import InteractiveShell

if sys.platform != "emscripten":  # Python in a browser has no processes to watch
    import psutil

SECONDS = 10.0  # of processor time, so that a busy machine fails no right answer
MEGABYTES = 500
IDLE_SECONDS = 10.0
INSIDE = "CARDLAB_CHECKING"  # set in a check's process, so that it starts no more of them
FORK = sys.platform == "linux"  # Windows cannot fork, and on macOS it is unsafe
LIBRARIES = (
    str(Path(__file__).parents[1]) + os.sep,
    str(Path(os.__file__).parent),
    str(Path(cloudpickle.__file__).parents[1]),
    "<frozen",
)
ENDLESS = "It looks like a loop that never ends, or one that takes far too long."
GROWING = "It looks like something that grows without end, or is far too large to build."
WAITING = "It is waiting for something, as time.sleep does."
EXITING = "It ends Python itself, as exit() does. Use return to leave a function."


class Notes(ctypes.Structure):
    """What a check is doing, in memory that the kernel can still read after killing it."""

    _fields_ = (
        ("pid", ctypes.c_int64),
        ("started", ctypes.c_double),  # processor time and memory in use before the check began
        ("memory", ctypes.c_int64),
        ("deadline", ctypes.c_double),  # the processor time by which the current call must end
        ("call", ctypes.c_wchar * 2000),
        ("place", ctypes.c_wchar * 2000),
        ("printed", ctypes.c_wchar * 4000),
    )


class Stopped(BaseException):
    """Holds what happened, its likely cause, and the notes. `except Exception` lets it by."""


Job = Callable[[Notes], Any]


def work_done() -> float:
    """The seconds of processor time that this process has used."""
    return sum(os.times()[:2])


def place(frames: Iterable[tuple[FrameType, int]], cell: str) -> str:
    """The reader's own line among these frames, which run from the innermost outwards."""
    for frame, number in frames:
        file, name = frame.f_code.co_filename, frame.f_code.co_qualname.partition(".")[0]
        if number and name != "<module>" and not file.startswith(LIBRARIES):
            home = "your cell" if file == cell else f"another cell, in your helper {name}"
            line = linecache.getline(file, number).strip()[:200]
            return f", at line {number} of {home}" + (f":\n    {line}" if line else ".")
    return "."


def within_limits(job: Job, cell: str) -> Any:
    """The result of `job`, or Stopped. `cell` is the file name of the code that it checks."""
    with suppress(_NoProcess), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "notes").write_bytes(Notes(deadline=float("inf")))
        _watch(_start(job, cell, folder), folder)
        return pickle.loads((folder / "result").read_bytes())
    return _run_here(job, cell)


class _NoProcess(Exception):
    """The job could not be handed to another process."""


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):  # cloudpickle would forget which cell it came from
            return marshal.loads, (marshal.dumps(thing),)
        if isinstance(thing, type(cache(len))) and thing.__module__ == "__main__":
            return cache, (thing.__wrapped__,)  # its name means nothing outside the notebook
        return super().reducer_override(thing)


def _start(job: Job, cell: str, folder: Path) -> Any:
    """A process that is doing the job: a copy of this one, or else a new Python."""
    if INSIDE in os.environ:
        raise _NoProcess
    try:
        if FORK:
            # Python warns of forking beside other threads, but the copy uses none of their locks.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                pid = os.fork()
            if pid == 0:
                _work(job, cell, folder, {})
            return psutil.Process(pid)
        sources = {file: entry for file, entry in linecache.cache.items() if len(entry) > 1}
        with (folder / "job").open("wb") as file:
            _Pickler(file).dump((job, cell, folder, sources))
        code = f"import pickle, sys, {__name__} as m; m._work(*pickle.load(sys.stdin.buffer))"
        path = os.pathsep.join(map(str, sys.path))
        env = os.environ | {"PYTHONPATH": path, "MPLBACKEND": "agg", INSIDE: "1"}
        with (folder / "job").open("rb") as sent:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            return psutil.Popen([sys.executable, "-P", "-c", code], stdin=sent, env=env, **quiet)
    except Exception as error:  # pickling can raise anything
        raise _NoProcess from error


def _work(job: Job, cell: str, folder: Path, sources: dict[str, Any]) -> None:
    """The whole life of the other process. Nothing that it does may show in the notebook."""
    try:
        for stream in 0, 1, 2:
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        sys.stdin = sys.stdout = sys.stderr = io.StringIO()
        InteractiveShell.clear_instance()  # with no shell, display() only prints
        vars(builtins)["display"], os.environ[INSIDE] = print, "1"
        linecache.cache.update(sources)
        with (folder / "notes").open("r+b") as file:
            notes = Notes.from_buffer(mmap.mmap(file.fileno(), 0))
        notes.started, notes.memory = work_done(), psutil.Process().memory_info().rss
        notes.pid = os.getpid()
        threading.Thread(target=_follow, args=(notes, cell, threading.get_ident())).start()
        (folder / "draft").write_bytes(pickle.dumps(job(notes)))
        (folder / "draft").rename(folder / "result")
    finally:
        os._exit(0)


def _follow(notes: Notes, cell: str, thread: int) -> None:
    """Keep noting which line is running, for as long as the kernel lives."""
    kernel, began = os.getppid(), time.monotonic()
    while psutil.pid_exists(kernel):
        notes.place = place(traceback.walk_stack(sys._current_frames()[thread]), cell)
        time.sleep(0.02 + (time.monotonic() - began) / 10)  # so that looking is not itself work
    os._exit(0)


def _watch(child: Any, folder: Path) -> None:
    """Wait for the result, and raise Stopped at the first limit that is passed."""

    def notes() -> Notes:
        return Notes.from_buffer_copy((folder / "notes").read_bytes())

    worker, began = child, time.monotonic()
    try:
        while child.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
            if not notes().pid:  # a new Python is still starting
                began = time.monotonic()
                continue
            worker = psutil.Process(notes().pid)  # on Windows, `child` may only be its launcher
            clock, memory, now = sum(worker.cpu_times()[:2]), worker.memory_info().rss, notes()
            used = max(0, clock - now.started)
            if memory - now.memory > MEGABYTES * 1e6:
                raise Stopped(f"was stopped for using over {MEGABYTES} MB of memory", GROWING, now)
            if used > SECONDS or clock > now.deadline:
                raise Stopped(f"was stopped after {used:.0f} s of work", ENDLESS, now)
            if time.monotonic() - began > IDLE_SECONDS + 30 * used:  # no machine is that busy
                raise Stopped("was stopped for doing nothing", WAITING, now)
    except psutil.Error:  # it ended while it was being measured
        pass
    finally:
        for process in {worker, child}:
            with suppress(psutil.Error):
                process.kill()
        child.wait()
    if not notes().pid:
        raise _NoProcess
    if not (folder / "result").exists():
        raise Stopped("never returned", "It ends or crashes Python itself.", notes())


def _run_here(job: Job, cell: str) -> Any:
    """The last resort. Within the kernel, only a plain endless loop can be stopped."""
    notes = Notes(started=work_done(), deadline=float("inf"))

    def trace(frame: FrameType, event: str, arg: Any) -> Any:
        if work_done() > min(notes.started + SECONDS, notes.deadline):
            notes.place = place(traceback.walk_stack(frame), cell)
            raise Stopped("was stopped", ENDLESS, notes)
        return None if frame.f_code.co_filename.startswith(LIBRARIES) else trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        return job(notes)
    finally:
        sys.settrace(before)
