"""Run one student's notebook again, in a scratch folder, and check its exercises afresh."""

import ast
import os
import re
import runpy
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from cardlab.exercises.checker import EXERCISES, Exercise, mark

MOST_BYTES, KERNEL_BYTES, MOST_RESTARTS = 50_000_000, 3_000_000_000, 3
ANSWER = "application/vnd.cardlab.answer+json"
BESIDE = (".py", ".csv", ".txt", ".json", ".xlsx", ".pbn")  # what a notebook may need with it
INSTALLS = re.compile(r"""(pip3?|conda|mamba)['", ]+install""")
RANKS = ("not tried", "failed", "passed")
LOST = "Its check could not be finished."
TROUBLES = (CellExecutionError, CellTimeoutError, DeadKernelError)
HERE = f"__import__('importlib').import_module({__name__!r})"  # this module, adding no name
Run = Callable[[str], Any]


@dataclass
class Rerun:
    """One notebook's cells, and what has come of them. An exercise gets its best attempt's mark."""

    cells: list[str]
    names: Sequence[str]
    marks: dict[str, str] = field(default_factory=dict)
    causes: dict[str, str] = field(default_factory=dict)
    troubles: dict[int, str] = field(default_factory=dict)  # the first in each cell
    key: str = ""  # what is really wrong with this student's dealer

    def run(self, path: Path, module: Path | None, seconds: int) -> None:
        """Start again whenever the kernel is lost, until the last cell is reached."""
        code = [re.sub(r"(?m)^check\(.*\) *$", "", cell) for cell in self.cells]  # `_check` does it
        for restarts in range(2 * len(code) + 1):
            if restarts == MOST_RESTARTS:  # this notebook has had its share of time
                code = [definitions(cell) for cell in code]
            with suppress(CellTimeoutError, DeadKernelError), kernel(path, module, seconds) as run:
                for i in range(len(code)):
                    self._run_cell(run, code, i)
                    for name in self.names:
                        self._check(run, name, self.cells[i])
                for name in (n for n in self.names if "NameError" in self.causes.get(n, "")):
                    self._check(run, name, f"def {name}")  # its helper may have come later
                return

    def _run_cell(self, run: Run, code: list[str], i: int) -> None:
        """A cell in trouble is cut down to its imports and definitions, which others may need."""
        if INSTALLS.search(code[i]):
            self.troubles[i] = "installs something, which was skipped"
            code[i] = definitions(code[i])
        while code[i]:
            try:
                run(code[i])
                return
            except TROUBLES as error:
                if not (self.troubles and getattr(error, "ename", "") == "NameError"):
                    self.troubles.setdefault(i, _in_words(error))  # not a result of earlier trouble
                rest = definitions(code[i])
                code[i] = "" if rest == code[i] else rest
                if not isinstance(error, CellExecutionError):
                    raise

    def _check(self, run: Run, name: str, cell: str) -> None:
        """Check an exercise, if this cell defines or checks it and it has not passed yet."""
        renamed = re.search(rf"""check\((\w+), *(name *= *)?["']{name}["']""", cell)
        is_here = renamed or re.search(rf"(?m)^(def {name}\b|{name} *=|check\({name}\))", cell)
        if not is_here or self.marks.get(name) == "passed" or self.causes.get(name) == LOST:
            return
        before = self.marks.get(name, "not tried"), self.causes.get(name, "")
        self.marks[name], self.causes[name] = "failed", LOST  # unless an answer comes back
        with suppress(CellExecutionError):
            call = f"answer({name!r}, {renamed[1] if renamed else name!r})"
            status, cause, self.key = run(f"{HERE}.{call}")
            best = max((status, cause), before, key=lambda result: RANKS.index(result[0]))
            self.marks[name], self.causes[name] = best


def _in_words(error: Exception) -> str:
    if not isinstance(error, CellExecutionError):
        return "ran out of time" if isinstance(error, CellTimeoutError) else "killed the kernel"
    if error.ename == "StdinNotImplementedError":
        return "waits for input()"
    message = re.sub(r" \([0-9]+\.py.*", "", error.evalue)[:80]  # without the cell's made-up name
    return f"raised {error.ename}: {message}".strip(": ")


def definitions(code: str) -> str:
    """The imports, functions and classes of a cell, even if the rest of it is not Python."""
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError):
        blocks = re.split(r"\n(?=[^\s)\]}#])", code)
        return "\n".join(filter(None, map(definitions, blocks))) if len(blocks) > 1 else ""
    kinds = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef
    return "\n".join(ast.unparse(node) for node in statements if isinstance(node, kinds))


class _Client(NotebookClient):
    """Keeps no output but our own, so that endless printing costs no memory."""

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        is_wanted = msg["msg_type"] == "status" or ANSWER in msg["content"].get("data", {})
        return super().process_message(msg, cell, cell_index) if is_wanted else None


@contextmanager
def kernel(path: Path, module: Path | None, seconds: int) -> Iterator[Run]:
    """Start this very Python in a scratch folder, and yield a function that runs code in it."""
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = _Client(new_notebook(cells=[new_code_cell()]), manager, shutdown_kernel="immediate")
    client.record_timing, client.startup_timeout = False, 300

    def run(code: str) -> Any:
        client.timeout = 300 if code.startswith(HERE) else seconds  # a check has limits of its own
        outputs = client.execute_cell(new_code_cell(code), 0).outputs
        return outputs[-1].data[ANSWER] if outputs else None

    quiet = {"stdout": DEVNULL, "stderr": DEVNULL, "env": os.environ | {"OMP_NUM_THREADS": "1"}}
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        client.setup_kernel(cwd=scratch, cleanup_kc=True, **quiet),
    ):
        teachers = [module.absolute()] if module else []
        run(f"{HERE}.prepare({[str(file) for file in teachers]!r})")
        for file in [*path.parent.iterdir(), *teachers]:  # the teacher's copy replaces a student's
            if file.suffix in BESIDE and file.is_file() and file.stat().st_size < MOST_BYTES:
                shutil.copyfile(file, Path(scratch, file.name))
        yield run


# The rest is called inside the student's kernel.

_trusted: dict[str, Exercise] = {}


def prepare(modules: list[str]) -> None:
    """Before the student's cells: note the real exercises, and cap the memory where Linux can."""
    for module in modules:
        runpy.run_path(module)
    _trusted.update(EXERCISES)
    shell: Any = get_ipython()
    shell.ask_exit = sys.exit  # exit() would end the kernel a moment later, in some other cell
    if sys.platform == "linux":
        psutil.Process().rlimit(psutil.RLIMIT_DATA, (KERNEL_BYTES, KERNEL_BYTES))


def answer(name: str, function: str) -> None:
    """Send back one exercise's status and diagnosis, and the key to the student's dealer."""
    EXERCISES.update(_trusted)
    shell: Any = get_ipython()
    status, cause = "failed", "Its cell did not run."
    if callable(attempt := shell.user_ns.get(function)):
        result = mark(attempt, name)
        status, cause = result.status, result.cause
    key = getattr(shell.user_ns.get("dealer"), "key", "")
    publish_display_data({ANSWER: [status, cause, key]})
