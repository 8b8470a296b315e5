"""Ends a worker when its kernel ends, even if the kernel is killed.

The worker cannot see to this itself: in the middle of `sum(range(10**18))`, none of its threads
runs. So this file is run as a small process of its own, which only waits on a pipe from the kernel.
"""

import shutil
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform != "emscripten":
    import psutil


def end(process: "psutil.Process", folder: Path) -> None:
    """Kill a process and those that it started, and remove its folder."""
    children = []
    with suppress(psutil.Error):
        children = process.children(recursive=True)  # on Windows, it may only be a launcher
    for member in [*children, process]:
        with suppress(psutil.Error):
            member.kill()
    with suppress(psutil.Error):
        process.wait(timeout=10)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    worker = psutil.Process(int(sys.argv[1]))
    sys.stdin.read()  # returns when the kernel's end of the pipe is closed
    end(worker, Path(sys.argv[2]))
