"""What runs inside a worker. Nothing that it does may show in the notebook."""

import builtins
import ctypes
import importlib
import io
import linecache
import mmap
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from cardlab.exercises.notes import Job, Notes, is_library, place, work_done

if sys.platform != "emscripten":
    import psutil

INSIDE = "CARDLAB_CHECKING"  # set in a worker, so that it starts no more of them
PR_SET_PDEATHSIG = 1  # asks Linux to send a process a signal when its parent ends


def do_one_job(job: Job, cell: str, folder: Path) -> None:
    """The whole life of a copy of the kernel."""
    try:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        os.environ[INSIDE] = "1"
        _silence()
        _do(job, cell, folder, _shared_notes(folder))
    finally:
        os._exit(0)


def serve(folder_name: str) -> None:
    """The whole life of a kept Python: one job for each line that the kernel sends."""
    try:
        folder = Path(folder_name)
        notes = _shared_notes(folder)
        recursion_limit = sys.getrecursionlimit()
        for _ in os.fdopen(os.dup(0), "rb"):
            _silence()
            _forget_the_readers_modules()
            sys.setrecursionlimit(recursion_limit)
            job, cell = _load_job(folder)
            _do(job, cell, folder, notes)
            os.chdir(tempfile.gettempdir())  # Windows cannot remove a folder that a process is in
    finally:
        os._exit(0)


def _silence() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nowhere, stream)
    os.close(nowhere)
    sys.stdin = sys.stdout = sys.stderr = io.StringIO()
    InteractiveShell.clear_instance()  # with no shell, display() only prints
    vars(builtins)["display"] = print


def _shared_notes(folder: Path) -> Notes:
    with (folder / "notes").open("r+b") as file:
        return Notes.from_buffer(mmap.mmap(file.fileno(), 0))


def _forget_the_readers_modules() -> None:
    """They may have been edited since the last job, or changed by it."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__") or ""
        if file.endswith(".py") and not is_library(file):
            del sys.modules[name]
    importlib.invalidate_caches()
    linecache.clearcache()


def _load_job(folder: Path) -> tuple[Job, str]:
    """Unpickling gives the notebook's functions a new namespace, with copies of what they use."""
    with (folder / "job").open("rb") as file:
        directory, path, sources = pickle.load(file)
        os.chdir(directory)
        sys.path[:] = path
        linecache.cache.update(sources)
        job, cell = pickle.load(file)
    return job, cell


def _do(job: Job, cell: str, folder: Path, notes: Notes) -> None:
    notes.started = work_done()
    notes.memory = psutil.Process().memory_info().rss
    notes.pid = os.getpid()
    finished = threading.Event()
    follower = threading.Thread(target=_follow, args=(notes, cell, threading.get_ident(), finished))
    follower.start()
    result = job(notes)
    finished.set()
    follower.join()
    (folder / "result").write_bytes(pickle.dumps(result))
    notes.done = True


def _follow(notes: Notes, cell: str, thread: int, finished: threading.Event) -> None:
    """Keep noting which line is running, less and less often, so that looking costs little."""
    began = time.monotonic()
    while not finished.is_set():
        frames = traceback.walk_stack(sys._current_frames()[thread])
        notes.place = place(frames, cell)
        finished.wait(0.02 + (time.monotonic() - began) / 10)
