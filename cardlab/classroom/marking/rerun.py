"""Run one student's notebook again, and decide each exercise's mark from what happens.

An exercise gets the mark of its best attempt. A statement that fails costs only itself. If the
fault may be the marking's, an answer that depends on it is "not marked", and never "failed".
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from cardlab.classroom.cells import ANY_NAME, Statement, read_code
from cardlab.classroom.course import Cell, Notebook, code_cells
from cardlab.classroom.marking import kernel

PASSED = "passed"
FAILED = "failed"
NOT_TRIED = "not tried"
NOT_MARKED = "not marked"
WORST_TO_BEST = (NOT_TRIED, FAILED, NOT_MARKED, PASSED)
ABSENT = "It is missing from the notebook."
NOT_RUN = "Its cell did not run."

FULL_RUNS = 3  # after this many kernels are lost, only what makes or checks something is run
MOST_RUNS = 8
START_SECONDS = 300  # on the busiest of machines
OPTIONS = [
    "--InteractiveShellApp.ignore_cwd=True",
    "--InteractiveShell.ast_node_interactivity=none",
    "--InteractiveShell.xmode=Minimal",
    "--HistoryManager.enabled=False",
]
IMPORT_SECONDS = 60  # a short --timeout is meant for the student's loops, and not for scipy
CHECK_SECONDS = 300  # a check has limits of its own, so this is only a last resort
# A student whose code raises one of these here may have had no error on their own machine.
LOCAL_ERROR = re.compile(
    r"\b(Refused|(ModuleNotFound|Import|FileNotFound|Permission|OS|URL|HTTP|Memory"
    r"|StdinNotImplemented)Error|AttributeError: module)\b.*"
)
# Syntax that came after Python 3.11, by the version that brought it.
NEW_SYNTAX = {
    (3, 12): r"^type \w+.*=|^(def|class) \w+\[|\bf([\"']).*\{[^}]*(\2|\\).*\}",
    (3, 14): r"\bt[\"']|^except [\w.]+,",
}
KEY_TO_A_QUESTION = re.compile(r"It is \(\w\)\.\n.*", re.DOTALL)  # it explains every choice


@dataclass(frozen=True)
class Result:
    """An exercise's mark. The message is for the student, and the cause is its diagnosis alone."""

    status: str
    message: str = ""
    cause: str = ""

    @property
    def merit(self) -> int:
        return WORST_TO_BEST.index(self.status)


@dataclass(frozen=True)
class Job:
    """A notebook to mark. `files` are those that it may read, by the names that it knows."""

    notebook: Notebook
    exercises: list[str]
    files: Mapping[str, Path]
    seconds: int  # for one statement
    module: Path | None  # the teacher's own exercises


class Step(NamedTuple):
    """A statement to run. Code cells count from 1, and the marking's own statements have 0."""

    cell: int
    statement: Statement


@dataclass
class Outcome:
    """What has come of running a notebook, in all the kernels that it took."""

    marks: list[dict[str, str]] = field(default_factory=list)  # as the kernels reported them
    keys: dict[str, str] = field(default_factory=dict)  # for each name given to dealer_for
    troubles: dict[int, str] = field(default_factory=dict)  # the first in each code cell
    excused: dict[Step, str] = field(default_factory=dict)  # the marking may be why these failed
    lost: set[Step] = field(default_factory=set)  # each has ended a kernel
    went_on: bool = False  # after an error, where Jupyter would have left the cell

    def note(self, step: Step, what: str, is_excused: bool = False) -> None:
        """Record what a statement did, such as "ran out of time"."""
        sentence = f'Code cell {step.cell}: "{step.statement.line[:80]}" {what.rstrip(".")}.'
        if step.cell:
            self.troubles.setdefault(step.cell, sentence)
        if is_excused:
            self.excused[step] = sentence if step.cell else f"Its check {what}."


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


async def rerun(job: Job) -> tuple[dict[str, Result], Outcome]:
    """The result of each exercise, and what else happened."""
    outcome = Outcome()
    is_finished = False
    while not is_finished and len(outcome.lost) < MOST_RUNS:
        is_finished = await _run(job, outcome)
    results = _results(job, outcome, is_finished)
    if is_finished and outcome.went_on and any(r.status == FAILED for r in results.values()):
        # What ran after the error may have spoilt an answer that was right for the student.
        as_in_jupyter = Outcome(lost=outcome.lost)
        await _run(job, as_in_jupyter, error_ends_cell=True)
        outcome.marks += [mark for mark in as_in_jupyter.marks if mark["status"] == PASSED]
        results = _results(job, outcome, is_finished)
    return results, outcome


def _steps(job: Job) -> Iterator[Step]:
    for number, cell in enumerate(code_cells(job.notebook), 1):
        code = read_code(cell.source)
        yield from (Step(number, statement) for statement in code.statements)
        answers = [name for name in job.exercises if name in code.defined]
        yield Step(0, Statement(_call("after_cell", answers), checks=tuple(answers)))
    yield Step(0, Statement(_call("after_notebook")))


async def _run(job: Job, outcome: Outcome, error_ends_cell: bool = False) -> bool:
    """Run the notebook in a new kernel, without the steps that were lost. Did it reach the end?"""
    cells_with_errors = set()
    async with _guarded_kernel(job) as client:
        for step in _steps(job):
            if step.cell and step.cell in cells_with_errors:
                outcome.went_on = True
                if error_ends_cell:
                    continue
            try:
                if not await _run_step(step, client, job, outcome):
                    cells_with_errors.add(step.cell)
            except Lost as lost:
                outcome.troubles.pop(step.cell, None)
                outcome.note(step, str(lost), is_excused=True)
                outcome.lost.add(step)
                return False
    return True


async def _run_step(step: Step, client: Client, job: Job, outcome: Outcome) -> bool:
    """Run a statement, note what came of it, and say whether it succeeded."""
    statement = step.statement
    if step in outcome.lost:
        return False
    if statement.typo:
        is_newer = _may_be_newer_python(step, job.notebook)
        what = "may need a newer Python" if is_newer else "raised SyntaxError"
        outcome.note(step, f"{what}: {statement.typo}", is_excused=is_newer)
        return False
    is_essential = not step.cell or statement.binds or statement.checks
    if len(outcome.lost) >= FULL_RUNS and not is_essential:
        outcome.excused[step] = "Much of the notebook had to be skipped."
        return True

    seconds = job.seconds
    if statement.checks or not step.cell:
        seconds += CHECK_SECONDS
    elif statement.is_import:
        seconds += IMPORT_SECONDS
    # The comments keep each line's number, for the checks' messages.
    error = await client.run("#\n" * (statement.number - 1) + statement.source, seconds)
    for report in client.reports:
        if "accident" in report:
            outcome.note(step, report["accident"])
        elif "key" in report:
            outcome.keys[report["owner"]] = report["key"]
        else:
            outcome.marks.append(report)
    follows_from_another = error.startswith("NameError") and outcome.troubles
    if LOCAL_ERROR.match(error):
        what = error.removeprefix("Refused: ") if error.startswith("Refused") else f"raised {error}"
        outcome.note(step, "waits for input()" if "Stdin" in error else what, is_excused=True)
    elif error and not follows_from_another and not statement.checks:  # its mark will show that
        outcome.note(step, f"raised {error}")
    return not error


def _may_be_newer_python(step: Step, notebook: Notebook) -> bool:
    """Has it the look of later syntax, or did a later Python save it with no complaint?"""
    ours = sys.version_info[:2]
    for version, pattern in NEW_SYNTAX.items():
        if ours < version and re.search(pattern, step.statement.line):
            return True
    saved_by = str(notebook.metadata.get("language_info", {}).get("version"))
    theirs = tuple(int(number) for number in re.findall(r"\d+", saved_by)[:2])
    cell: Cell = code_cells(notebook)[step.cell - 1]
    errors = {output.get("ename") for output in cell.get("outputs", [])}
    return theirs > ours and not errors & {"SyntaxError", "IndentationError", "TabError"}


def _results(job: Job, outcome: Outcome, is_finished: bool) -> dict[str, Result]:
    statements = [step.statement for step in _steps(job)]
    doubts = _names_in_doubt(statements, outcome)
    results = {}
    for name in job.exercises:
        attempts = [_result(mark, doubts) for mark in outcome.marks if mark["exercise"] == name]
        if attempts:
            results[name] = max(reversed(attempts), key=lambda result: result.merit)
        elif not any(name in one.binds or name in one.checks for one in statements):
            results[name] = Result(NOT_TRIED, ABSENT, ABSENT)
        elif name in doubts or ANY_NAME in doubts:
            results[name] = not_marked(doubts.get(name) or doubts[ANY_NAME])
        elif not is_finished:
            results[name] = not_marked("Too much of the notebook had to be stopped.")
        else:
            results[name] = Result(FAILED, NOT_RUN, NOT_RUN)
    return results


def _names_in_doubt(statements: list[Statement], outcome: Outcome) -> dict[str, str]:
    """What the excused statements would have made, and all that is made from it, and why."""
    imported = {name for one in statements if one.is_import for name in one.binds}
    doubts: dict[str, str] = {}
    for (_, one), why in outcome.excused.items():
        doubts |= dict.fromkeys([*one.binds, *one.checks, *one.changes - imported], why)
    count = 0
    while count < len(doubts):
        count = len(doubts)
        for one in statements:
            if used := sorted(one.uses.intersection(doubts)):
                doubts = dict.fromkeys(one.binds | one.changes - imported, doubts[used[0]]) | doubts
    return doubts


def _result(mark: dict[str, str], doubts: dict[str, str]) -> Result:
    status = mark["status"]
    message = mark["message"]
    if status == PASSED:
        return Result(PASSED, KEY_TO_A_QUESTION.sub("That is the right choice.", message))
    if status not in (FAILED, NOT_TRIED):
        return not_marked(message)
    if error := LOCAL_ERROR.search(message):
        return not_marked(f"It raised {error[0]}")
    lacking = [ANY_NAME] if "is not defined" in message else []
    for name in mark["exercise"], mark["function"], *lacking:
        if name in doubts:
            return not_marked(doubts[name])
    return Result(status, message, mark["cause"])


def not_marked(why: str) -> Result:
    """The reason is for the teacher, and the message for the student."""
    message = "This could not be marked automatically, and may be right. Ask your teacher."
    return Result(NOT_MARKED, message, why)


def _call(function: str, *args: object) -> str:
    """The statement that calls a function of `kernel`, with plain values."""
    return f"import {kernel.__name__} as _marking; _marking.{function}(*{args!r})"


@asynccontextmanager
async def _guarded_kernel(job: Job) -> AsyncIterator[Client]:
    """An ordinary Jupyter kernel, beside copies of the job's files. Both go at the end."""
    with TemporaryDirectory(prefix="cardlab-", ignore_cleanup_errors=True) as name:
        scratch = Path(name, "scratch")
        work = scratch / "work"
        work.mkdir(parents=True)
        for given_name, path in job.files.items():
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
            module = str(job.module.absolute()) if job.module else ""
            start = _call("start", str(scratch), job.exercises, module)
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
