"""Start a guarded kernel in a scratch folder, and run one statement at a time in it."""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from cardlab.classroom.marking import kernel

START_SECONDS = 300  # on the busiest of machines
OPTIONS = [
    "--InteractiveShellApp.ignore_cwd=True",
    "--InteractiveShell.ast_node_interactivity=none",
    "--InteractiveShell.xmode=Minimal",
    "--HistoryManager.enabled=False",
]


class Lost(Exception):
    """The kernel can run no more. The message says what its last statement did."""


class Client(NotebookClient):
    """nbclient's client, which keeps no output but the kernel's reports."""

    reports: list[dict[str, str]]

    def output(self, outs: Any, msg: dict[str, Any], *where: Any) -> None:
        if report := msg["content"].get("data", {}).get(kernel.REPORT):
            self.reports.append(report)

    def handle_comm_msg(self, *message: Any) -> None:
        """Widgets work without a listener."""

    async def run(self, source: str, seconds: int) -> str:
        """Run a statement. Return its error, such as "KeyError: 5", or else ""."""
        replies = []
        self.on_cell_error = lambda execute_reply, **_: replies.append(execute_reply["content"])
        self.reports = []
        self.timeout = seconds
        self.nb.cells[0].source = source
        try:
            await self.async_execute_cell(self.nb.cells[0], 0, store_history=False)
        except CellTimeoutError:
            raise Lost("ran out of time") from None
        except DeadKernelError:
            if (task := asyncio.current_task()) and task.cancelling():  # nbclient confuses the two
                raise asyncio.CancelledError from None
            raise Lost("killed the kernel") from None
        return "".join(
            f"{reply['ename']}: {reply['evalue'][:200]}".strip(": ") for reply in replies
        )


def kernel_call(function: str, *args: object) -> str:
    """The statement that calls a function of `kernel`, with plain values."""
    return f"import {kernel.__name__} as _marking; _marking.{function}(*{args!r})"


@asynccontextmanager
async def guarded_kernel(
    files: Mapping[str, Path], exercises: list[str], module: Path | None
) -> AsyncIterator[Client]:
    """An ordinary Jupyter kernel, beside copies of these files. Both go at the end."""
    with TemporaryDirectory(prefix="cardlab-", ignore_cleanup_errors=True) as name:
        scratch = Path(name, "scratch")
        work = scratch / "work"
        work.mkdir(parents=True)
        for given_name, path in files.items():
            (work / given_name).parent.mkdir(parents=True, exist_ok=True)
            with suppress(PermissionError):  # it is locked, and most likely not needed
                shutil.copyfile(path, work / given_name)
        for path in _font_lists():
            shutil.copy(path, scratch)

        notebook = new_notebook(cells=[new_code_cell()])
        client = Client(notebook, allow_errors=True, record_timing=False)
        client.extra_arguments = OPTIONS.copy()
        client.startup_timeout = START_SECONDS
        client.log.disabled = True  # it would print each timeout, which gets a remark instead
        manager: Any = client.create_kernel_manager()
        manager.kernel_spec_manager.kernel_dirs = []  # so that the kernel is this very Python
        manager.connection_file = str(scratch / "kernel.json")
        # Kernels that start together may pick the same port. A socket's path has a limit, though.
        if sys.platform != "win32" and len(str(scratch)) < 90:
            manager.transport = "ipc"
        try:
            await client.async_start_new_kernel(cwd=str(work), **_process_options(scratch))
            await client.async_start_new_kernel_client()
            module_path = str(module.absolute()) if module else ""
            start = kernel_call("start", str(scratch), exercises, module_path)
            if error := await client.run(start, START_SECONDS):
                raise RuntimeError(error)
        except (RuntimeError, Lost) as error:
            raise ValueError(f"Python could not be started for it ({error}).") from None
        else:
            yield client
        finally:
            if client.kc:
                client.kc.stop_channels()
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)


def _process_options(scratch: Path) -> dict[str, Any]:
    """Whatever a program writes of its own accord goes to `scratch`, and ~ is an empty place."""
    settings = {
        **dict.fromkeys(["TMPDIR", "TEMP", "TMP", "IPYTHONDIR", "MPLCONFIGDIR"], str(scratch)),
        **dict.fromkeys(["HOME", "USERPROFILE"], str(scratch.with_name("home"))),
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "PYTHONSAFEPATH": "1",
        "MPLBACKEND": "agg",
        "OMP_NUM_THREADS": "1",
    }
    return {
        "env": os.environ | settings,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
        # On Windows, Ctrl-C reaches every process that shares the console.
        "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0),
    }


@cache
def _font_lists() -> list[Path]:
    """Without its list, matplotlib would search for fonts in every kernel."""
    import matplotlib.font_manager

    return list(Path(matplotlib.get_cachedir()).glob("fontlist-*.json"))
