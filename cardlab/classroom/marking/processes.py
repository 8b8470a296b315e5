"""Start a kernel in a scratch folder, follow it, and end it with all that it has started."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import psutil

from cardlab.classroom.marking.jobs import EVENTS, JOB, START_SECONDS, Event, Job, Kind

START = "import sys; from cardlab.classroom.marking.kernel import main; main(*sys.argv[1:])"
OUT_OF_TIME = "ran out of time"
KILLED = "killed the kernel"


class Interrupted(Exception):
    """The teacher has stopped the marking."""


@dataclass(frozen=True)
class Run:
    """What a kernel reported. `trouble` is why it did not reach the end, or else ""."""

    events: list[Event]
    trouble: str


def run_in_kernel(job: Job, files: Sequence[Path], stop: threading.Event) -> Run:
    """Run a job beside copies of `files`. Setting `stop` raises Interrupted."""
    with TemporaryDirectory(prefix="cardlab-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / JOB).write_bytes(pickle.dumps(job))
        (folder / EVENTS).touch()
        (folder / "work").mkdir()
        for file in files:
            with suppress(OSError):  # it is locked or unreadable, and most likely not needed
                shutil.copyfile(file, folder / "work" / file.name)
        kernel = _start(folder)
        descendants: set[psutil.Process] = set()
        try:
            with (folder / EVENTS).open("rb") as events:
                return _follow(kernel, events, descendants, stop)
        finally:
            _end(kernel, descendants)


def _start(folder: Path) -> psutil.Popen:
    """This very Python, in a process group of its own, where Ctrl-C does not reach it."""
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    settings = {
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "PYTHONIOENCODING": "utf-8",  # or Windows could not print ♠, even to nowhere
        "IPYTHONDIR": str(folder),
        "TMPDIR": str(folder),  # a kernel is killed, so it cannot remove its own temporary files
        "MPLBACKEND": "agg",
        "OMP_NUM_THREADS": "1",
    }
    return psutil.Popen(
        [sys.executable, "-P", "-c", START, str(folder), str(os.getpid())],
        cwd=folder / "work",
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **apart,
    )


def _follow(
    kernel: psutil.Popen, file: BinaryIO, descendants: set[psutil.Process], stop: threading.Event
) -> Run:
    """Gather a kernel's events, and the processes that it starts, until it ends or is overdue."""
    events = []
    deadline = time.monotonic() + START_SECONDS
    next_census = time.monotonic()
    while not stop.wait(0.02):
        has_ended = kernel.poll() is not None  # asked first, so that its last events are read
        now = time.monotonic()
        for event in _new_events(file):
            events.append(event)
            if event.kind == Kind.END:
                return Run(events, "")
            if event.seconds:
                deadline = now + event.seconds
        if has_ended:
            return Run(events, KILLED)
        if now > deadline:
            return Run(events, OUT_OF_TIME)
        if now > next_census:  # once a kernel has crashed, nothing says which were its children
            descendants.update(_descendants_of(kernel))
            next_census = now + 1
    raise Interrupted


def _new_events(file: BinaryIO) -> list[Event]:
    lines = file.readlines()
    if lines and not lines[-1].endswith(b"\n"):  # it is still being written
        file.seek(-len(lines.pop()), os.SEEK_CUR)
    return [Event(**json.loads(line)) for line in lines]


def _descendants_of(kernel: psutil.Popen) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return list(kernel.children(recursive=True))
    return []


def _end(kernel: psutil.Popen, descendants: set[psutil.Process]) -> None:
    processes = [kernel, *descendants, *_descendants_of(kernel)]
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    if sys.platform == "win32":  # their folder cannot be removed until they have all gone
        with suppress(psutil.Error):
            psutil.wait_procs(processes, timeout=10)
    else:  # the group also holds those whose own parent has ended
        with suppress(OSError):
            os.killpg(kernel.pid, signal.SIGKILL)
    kernel.wait()
