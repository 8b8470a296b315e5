"""The processes that do checks, as the kernel sees them. What runs in them is in `working`.

A worker and the kernel share a folder, which holds the job, the notes and the result.
"""

import atexit
import io
import linecache
import marshal
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import warnings
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any, ClassVar

import cloudpickle

from cardlab.exercises import guard, working
from cardlab.exercises.notes import Job, Notes

if sys.platform != "emscripten":
    import psutil


class NoWorker(Exception):
    """The job could not be handed to another process."""


class Worker:
    """A process with a job, and the folder in which it reports."""

    process: "psutil.Process"

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="cardlab-"))
        (self.folder / "notes").write_bytes(Notes())

    def notes(self) -> Notes:
        return Notes.from_buffer_copy((self.folder / "notes").read_bytes())

    def has_result(self) -> bool:
        return bool(self.notes().done)

    def result(self) -> Any:
        return pickle.loads((self.folder / "result").read_bytes())

    def is_alive(self) -> bool:
        try:
            return bool(self.process.status() != psutil.STATUS_ZOMBIE)
        except psutil.Error:
            return False

    def release(self) -> None:
        """Its job is done."""
        self.end()

    def end(self) -> None:
        guard.end(self.process, self.folder)


class Fork(Worker):
    """A copy of the kernel, for one job. It starts at once, with everything already loaded."""

    def __init__(self, job: Job, cell: str) -> None:
        super().__init__()
        try:
            # Python warns of forking beside other threads, but the copy uses none of their locks.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                pid = os.fork()
        except OSError as error:
            shutil.rmtree(self.folder)
            raise NoWorker from error
        if pid == 0:
            working.do_one_job(job, cell, self.folder)
        self.process = psutil.Process(pid)


class KeptPython(Worker):
    """A second Python. It takes seconds to start, so it is kept for one job after another."""

    idle: ClassVar[list["KeptPython"]] = []

    def __init__(self) -> None:
        super().__init__()
        code = f"import sys, {working.__name__} as working; working.serve(sys.argv[1])"
        self.process = _python("-c", code, str(self.folder))
        self.guard = _python(guard.__file__, str(self.process.pid), str(self.folder))

    @classmethod
    def doing(cls, job: Job, cell: str) -> "KeptPython":
        """A worker that has been given this job: the one that was kept, or else a new one."""
        try:
            pickled = _pickled(job, cell)
            if cls.idle and not cls.idle[-1].is_alive():
                cls.idle.pop().end()
            worker = cls.idle.pop() if cls.idle else cls()
            worker.give(pickled)
        except Exception as error:  # pickling can raise anything
            raise NoWorker from error
        return worker

    def give(self, pickled_job: bytes) -> None:
        with (self.folder / "notes").open("r+b") as file:  # Windows cannot replace a mapped file
            file.write(Notes())
        (self.folder / "job").write_bytes(pickled_job)
        self.process.stdin.write(b"go\n")

    def release(self) -> None:
        self.idle.append(self)

    def end(self) -> None:
        super().end()
        guard.end(self.guard, self.folder)
        for process in self.process, self.guard:
            process.stdin.close()
            process.poll()  # or subprocess would warn that it is still running


@atexit.register
def end_kept_workers() -> None:
    while KeptPython.idle:
        KeptPython.idle.pop().end()


def _python(*arguments: str) -> Any:
    """Start this same Python, out of reach of the Ctrl-C that interrupts the kernel."""
    path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    return psutil.Popen(
        [sys.executable, "-P", *arguments],
        env=os.environ | {"PYTHONPATH": path, "MPLBACKEND": "agg", working.INSIDE: "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        cwd=tempfile.gettempdir(),  # Windows cannot remove a folder that a process is in
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _pickled(job: Job, cell: str) -> bytes:
    """Two pickles: the kernel's surroundings, and then the job, which may need them to load."""
    sources = {file: entry for file, entry in linecache.cache.items() if len(entry) > 1}
    file = io.BytesIO()
    pickle.dump((Path.cwd(), sys.path, sources), file)
    _Pickler(file).dump((job, cell))
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):  # cloudpickle would forget which cell it came from
            return marshal.loads, (marshal.dumps(thing),)
        if isinstance(thing, type(cache(len))) and thing.__module__ == "__main__":
            return cache, (thing.__wrapped__,)  # its name means nothing outside the notebook
        return super().reducer_override(thing)
