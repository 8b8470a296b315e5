"""Run one student's notebook again, and decide each exercise's mark from what happens.

An exercise gets the mark of its best attempt. A statement that fails costs only itself, and a
failure that may be the fault of the marking is "not marked", never "failed".
"""

import ast
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardlab.classroom.cells import bound_by, checked_by, read_code
from cardlab.classroom.marking.installs import installs
from cardlab.classroom.marking.jobs import Event, Job, Kind, Place
from cardlab.classroom.marking.processes import Run, run_in_kernel

PASSED = "passed"
FAILED = "failed"
NOT_TRIED = "not tried"
NOT_MARKED = "not marked"
WORST_TO_BEST = (NOT_TRIED, FAILED, NOT_MARKED, PASSED)

FULL_RUNS = 3  # after this many kernels are lost, only the essential statements are run
MOST_RUNS = 8
INSTALL_SKIPPED = "installs something, which was skipped"
# A student whose statement raises one of these here may have had no error on their own machine.
LOCAL_ERRORS = ("ModuleNotFoundError", "FileNotFoundError", "URLError", "EOFError", "MemoryError")
KEY_TO_A_QUESTION = re.compile(r"It is \(\w\)\.\n.*", re.DOTALL)  # it explains every choice


@dataclass(frozen=True)
class Result:
    """An exercise's mark. The message is the check's own, and the cause is its diagnosis alone."""

    status: str
    message: str = ""
    cause: str = ""


@dataclass(frozen=True)
class Trouble:
    """A line of the student's, and what it did, such as "ran out of time"."""

    line: str
    what: str


@dataclass
class Outcome:
    """What has come of running a notebook."""

    results: dict[str, Result] = field(default_factory=dict)
    troubles: dict[int, Trouble] = field(default_factory=dict)  # the first in each code cell
    keys: dict[str, str] = field(default_factory=dict)  # for each name given to dealer_for
    unavailable: set[str] = field(default_factory=set)  # names that could not be made here
    salvaged: bool = False

    def keep_if_best(self, name: str, result: Result) -> None:
        best = self.results.get(name, result)
        if WORST_TO_BEST.index(result.status) >= WORST_TO_BEST.index(best.status):
            self.results[name] = result


def rerun(job: Job, files: Sequence[Path], stop: threading.Event) -> Outcome:
    """Run a notebook beside copies of `files`, and give every exercise of the job a result."""
    outcome = Outcome()
    _note_typos(outcome, job)
    for runs in range(1, MOST_RUNS + 1):
        run = run_in_kernel(job, files, stop)
        _note_events(outcome, job, run.events)
        if not run.trouble:
            break
        job = _without_the_cause(outcome, job, run)
        job = replace(job, essentials_only=runs >= FULL_RUNS)
    has_failures = any(result.status == FAILED for result in outcome.results.values())
    if has_failures and outcome.salvaged and not run.trouble:
        _pass_what_jupyter_passes(outcome, job, files, stop)
    for name in job.exercises:
        if name not in outcome.results:
            outcome.results[name] = _never_checked(outcome, job, name, run)
    return outcome


def _note_typos(outcome: Outcome, job: Job) -> None:
    for cell, source in enumerate(job.cells):
        for typo in read_code(source).typos:
            # Jupyter takes a bare "pip install seaborn" for %pip.
            what = INSTALL_SKIPPED if installs(typo.text) else f"raised SyntaxError: {typo.message}"
            outcome.troubles.setdefault(cell, Trouble(typo.line, what))


def _note_events(outcome: Outcome, job: Job, events: list[Event]) -> None:
    settled = set(outcome.results) if job.essentials_only else set()
    for event in events:
        match event.kind:
            case Kind.ERROR:
                _note_error(outcome, job, event)
            case Kind.INSTALL:
                outcome.troubles.setdefault(event.cell, _trouble(event, job, INSTALL_SKIPPED))
            case Kind.SALVAGE:
                outcome.salvaged = True
            case Kind.KEY:
                outcome.keys[event.name] = event.message
            case Kind.MARK if event.name not in settled or event.status == PASSED:
                outcome.keep_if_best(event.name, _result(outcome, job, event))


def _note_error(outcome: Outcome, job: Job, event: Event) -> None:
    statement = _statement_at(event.place, job)
    if event.name in LOCAL_ERRORS or _lacks(outcome, event.message):
        outcome.unavailable.update(bound_by(statement))
    follows_from_another = event.name == "NameError" and bool(outcome.troubles)
    if follows_from_another or checked_by(statement):  # a check's trouble shows in its mark
        return
    raised = f"raised {event.name}: {event.message}".strip(": ")
    what = "waits for input()" if event.name == "EOFError" else raised
    outcome.troubles.setdefault(event.cell, _trouble(event, job, what))


def _trouble(event: Event, job: Job, what: str) -> Trouble:
    code = read_code(job.cells[event.cell])
    return Trouble(code.first_line_of(_statement_at(event.place, job)), what)


def _result(outcome: Outcome, job: Job, mark: Event) -> Result:
    if mark.status != FAILED:
        return Result(mark.status, KEY_TO_A_QUESTION.sub("That is the right choice.", mark.message))
    if lacking := _lacks(outcome, mark.message):
        return _not_marked(f"It uses {lacking}, whose import or definition did not run here.")
    if "No module named" in mark.message:
        return _not_marked("It needs a package that is not installed here.")
    if job.essentials_only:
        return _not_marked("It failed, but much of the notebook had to be skipped.")
    return Result(FAILED, mark.message, mark.cause)


def _not_marked(why: str) -> Result:
    """The reason is for the teacher, and the message for the student."""
    message = "This could not be marked automatically, and may be right. Ask your teacher."
    return Result(NOT_MARKED, message, why)


def _lacks(outcome: Outcome, message: str) -> str:
    """The unavailable name that an error's message complains of, or ""."""
    lacking = (name for name in outcome.unavailable if f"name '{name}' is not defined" in message)
    return next(lacking, "")


def _without_the_cause(outcome: Outcome, job: Job, run: Run) -> Job:
    """Note what ended a kernel, and return a job that leaves it out."""
    if not run.events:
        raise ValueError("Python could not be started for it. Mark it again.")
    last = run.events[-1]
    if last.kind == Kind.CHECK:
        outcome.keep_if_best(last.name, _not_marked(f"Its check {run.trouble}."))
        return replace(job, lost_checks=job.lost_checks | {last.name})
    outcome.troubles[last.cell] = _trouble(last, job, run.trouble)
    outcome.unavailable.update(bound_by(_statement_at(last.place, job)))
    return replace(job, lost_statements=job.lost_statements | {last.place})


def _pass_what_jupyter_passes(
    outcome: Outcome, job: Job, files: Sequence[Path], stop: threading.Event
) -> None:
    """Jupyter skips the rest of a cell after an error, and that rest may have spoilt an answer."""
    run = run_in_kernel(replace(job, error_ends_cell=True), files, stop)
    for event in run.events:
        if event.kind == Kind.MARK and event.status == PASSED:
            outcome.results[event.name] = _result(outcome, job, event)


def _never_checked(outcome: Outcome, job: Job, name: str, last_run: Run) -> Result:
    codes = [read_code(source) for source in job.cells]
    if not any(name in code.defined or name in code.checked for code in codes):
        return Result(NOT_TRIED, "It is missing from the notebook.")
    if name in outcome.unavailable:
        return _not_marked("Its definition could not be run here.")
    if last_run.trouble or job.essentials_only:
        return _not_marked("Too much of the notebook ran out of time or killed the kernel.")
    return Result(FAILED, "Its cell did not run.", "Its cell did not run.")


def _statement_at(place: Place, job: Job) -> ast.stmt:
    return read_code(job.cells[place.cell]).statements[place.statement]
