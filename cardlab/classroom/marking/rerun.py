"""Run one student's notebook again, and decide each exercise's mark from what happens.

An exercise gets the mark of its best attempt. A statement that fails costs only itself. If the
fault may be the marking's, an answer that depends on it is "not marked", and never "failed".
"""

import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cardlab.classroom.cells import ANY_NAME, Statement, read_code
from cardlab.classroom.course import Cell, Notebook, code_cells
from cardlab.classroom.marking.client import Client, Lost, guarded_kernel, kernel_call

PASSED = "passed"
FAILED = "failed"
NOT_TRIED = "not tried"
NOT_MARKED = "not marked"
WORST_TO_BEST = (NOT_TRIED, FAILED, NOT_MARKED, PASSED)
ABSENT = "It is missing from the notebook."
NOT_RUN = "Its cell did not run."

FULL_RUNS = 3  # after this many kernels are lost, only what makes or checks something is run
MOST_RUNS = 8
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
        yield Step(0, Statement(kernel_call("after_cell", answers), checks=tuple(answers)))
    yield Step(0, Statement(kernel_call("after_notebook")))


async def _run(job: Job, outcome: Outcome, error_ends_cell: bool = False) -> bool:
    """Run the notebook in a new kernel, without the steps that were lost. Did it reach the end?"""
    cells_with_errors = set()
    async with guarded_kernel(job.files, job.exercises, job.module) as client:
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
        return not_marked(f"It raised {error[0].rstrip(':.')}.")
    lacking = [ANY_NAME] if "is not defined" in message else []
    for name in mark["exercise"], mark["function"], *lacking:
        if name in doubts:
            return not_marked(doubts[name])
    return Result(status, message, mark["cause"])


def not_marked(why: str) -> Result:
    """The reason is for the teacher, and the message for the student."""
    message = "This could not be marked automatically, and may be right. Ask your teacher."
    return Result(NOT_MARKED, message, why)
