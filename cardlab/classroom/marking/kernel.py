"""The process that runs one student's notebook, a statement at a time, and reports what happens.

It is IPython, as Jupyter's kernel is, but it has no sockets and draws no output.
"""

import ast
import asyncio
import json
import os
import pickle
import runpy
import sys
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import psutil
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from cardlab import exercises
from cardlab.adapter import name_of
from cardlab.classroom.cells import DEFINITIONS, Code, checked_by, is_import, read_code
from cardlab.classroom.marking.installs import installs, skip_installs
from cardlab.classroom.marking.jobs import EVENTS, JOB, Event, Job, Kind, Place
from cardlab.exercises.checker import Mark
from cardlab.exercises.dealers import Dealer, dealer_for
from cardlab.exercises.feedback import Feedback, check
from cardlab.exercises.registry import EXERCISES

MOST_BYTES = 3_000_000_000
IMPORT_SECONDS = 60  # a short --timeout is meant for the student's loops, and not for scipy
CHECK_SECONDS = 300  # a check has limits of its own, so this is only a last resort


class NoPictures(DisplayFormatter):
    """Drawing what a cell displays would take time, and change no mark."""

    def format(self, *args: Any, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {}


class Shell(InteractiveShell):
    """IPython with nobody watching."""

    system = InteractiveShell.system_raw

    def init_display_formatter(self) -> None:
        self.display_formatter = NoPictures(parent=self)

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def showtraceback(self, *args: Any, **options: Any) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in ("bash", "sh", "script", "cmd") and installs(cell):
            return os.system(cell)  # which skips it, and reports that
        return super().run_cell_magic(magic_name, line, cell)  # type: ignore[no-untyped-call]


class Kernel:
    """Runs a job, and writes each event as a line of a file."""

    def __init__(self, job: Job, events: Path) -> None:
        self.job = job
        self.events = events
        self.place = Place(0, 0)
        self.has_time_to_check = False
        self.shell: Any = Shell.instance(config=Config(HistoryManager={"enabled": False}))
        self.real_exercises = {name: EXERCISES[name] for name in job.exercises}
        self.attempts: dict[str, Any] = {}  # the function last checked for each exercise
        self.marks: dict[str, Mark] = {}  # and its mark
        self.passed: set[str] = set()

    def report(self, kind: Kind, **details: Any) -> None:
        event = Event(kind, self.place.cell, self.place.statement, **details)
        with self.events.open("a", encoding="utf-8") as file:
            print(json.dumps(asdict(event)), file=file)

    async def run(self) -> None:
        with self.shell.builtin_trap:  # this provides get_ipython and display
            for number, source in enumerate(self.job.cells):
                code = read_code(source)
                await self._run_cell(number, code)
                self._check_what_was_defined(code)
                if pyplot := sys.modules.get("matplotlib.pyplot"):
                    pyplot.close("all")  # as Jupyter does after each cell
            self._check_what_lacked_a_name()
        self.report(Kind.END)

    async def _run_cell(self, number: int, code: Code) -> None:
        file = self.shell.compile.cache(code.python, number)  # so that a message can quote a line
        has_failed = bool(code.typos)
        for index, statement in enumerate(code.statements):
            self.place = Place(number, index)
            if has_failed and self.job.error_ends_cell:
                return
            if self.job.essentials_only and not _is_essential(statement):
                continue
            if self.place in self.job.lost_statements or not await self._run(statement, file):
                has_failed = True
            elif has_failed and not is_import(statement):
                self.report(Kind.SALVAGE)

    async def _run(self, statement: ast.stmt, file: str) -> bool:
        """Run a statement, and say whether it succeeded."""
        least = IMPORT_SECONDS if is_import(statement) else 0
        self.report(Kind.STATEMENT, seconds=max(self.job.seconds, least))
        self.has_time_to_check = False
        result = ExecutionResult(None)
        await self.shell.run_ast_nodes([statement], file, "none", self.shell.compile, result)
        error = result.error_before_exec or result.error_in_exec
        if error is not None:
            self.report(Kind.ERROR, name=type(error).__name__, message=str(error)[:200])
        return error is None

    def check(self, function: Any, name: str | None = None) -> Feedback:
        """Stands in for `check`. It uses the real exercise, and reports the mark."""
        exercise = name or name_of(function)
        if exercise not in self.job.exercises or not callable(function):
            return check(function, name)
        if exercise in self.job.lost_checks:
            raise RuntimeError(f"The check of {exercise} was skipped.")
        # The time is given once in a statement, or a loop of checks could go on for ever.
        seconds = 0 if self.has_time_to_check else self.job.seconds + CHECK_SECONDS
        self.has_time_to_check = True
        self.report(Kind.CHECK, name=exercise, seconds=seconds)
        self.attempts[exercise] = function
        EXERCISES[exercise] = self.real_exercises[exercise]
        feedback = check(function, exercise)
        mark = feedback.mark
        self.marks[exercise] = mark
        if mark.status == "passed":
            self.passed.add(exercise)
        self.report(
            Kind.MARK, name=exercise, status=mark.status, message=mark.message, cause=mark.cause
        )
        return feedback

    def _check_what_was_defined(self, code: Code) -> None:
        """An answer counts even if the student has deleted its check."""
        for name in self.job.exercises:
            function = self.shell.user_ns.get(name)
            if name in code.defined and function is not self.attempts.get(name):
                self._check_unasked(function, name)

    def _check_what_lacked_a_name(self) -> None:
        """An answer's helper may stand below it, if the student ran the cells in another order."""
        for name, mark in list(self.marks.items()):
            if "is not defined" in mark.message:
                self._check_unasked(self.attempts[name], name)

    def _check_unasked(self, function: Any, name: str) -> None:
        if callable(function) and name not in self.passed | self.job.lost_checks:
            self.has_time_to_check = False
            self.check(function, name)

    def dealer_for(self, name: str) -> Dealer:
        """Stands in for `dealer_for`, and reports the key to the student's dealer."""
        dealer = dealer_for(name)
        self.report(Kind.KEY, name=dealer.owner, message=dealer.key)
        return dealer


def _is_essential(statement: ast.stmt) -> bool:
    is_definition = isinstance(statement, (*DEFINITIONS, ast.Assign, ast.AnnAssign))
    return is_definition or is_import(statement) or bool(checked_by(statement))


def _end_with(marking: psutil.Process) -> None:
    """Even if the marking is killed, a student's endless loop must not go on."""
    while marking.is_running():
        time.sleep(1)
    os._exit(1)


def main(folder: str, marking_pid: str) -> None:
    """Run the job in `folder`, with the current folder as the notebook's own."""
    marking = psutil.Process(int(marking_pid))
    threading.Thread(target=_end_with, args=[marking], daemon=True).start()
    if sys.platform == "linux":
        psutil.Process().rlimit(psutil.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    job = pickle.loads(Path(folder, JOB).read_bytes())
    if job.module:
        runpy.run_path(str(job.module))
    kernel = Kernel(job, Path(folder, EVENTS))
    exercises.check = kernel.check
    exercises.dealer_for = kernel.dealer_for
    skip_installs(lambda: kernel.report(Kind.INSTALL))
    sys.path.append(str(Path.cwd()))  # last, so that a stray random.py hides no library
    asyncio.run(kernel.run())
