"""Mark every notebook that a class has handed in, several at once."""

import asyncio
import os
import runpy
import signal
import sys
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cardlab.classroom.course import Lesson, course
from cardlab.classroom.marking.assignment import Assignment, Sheet, Task, sheet_of, what_was_set
from cardlab.classroom.marking.owners import Claim, own_name
from cardlab.classroom.marking.rerun import NOT_MARKED, PASSED, Job, Result, rerun
from cardlab.classroom.marking.submissions import Submissions, is_readable_size, read_submission
from cardlab.exercises.registry import EXERCISES

MOST_KERNELS = 8  # each takes 26 open files, and macOS allows 256
NO_NAME = "Your Name"  # what the capstone gives to dealer_for, until the student changes it
INTERRUPTED = "the marking was interrupted."


@dataclass
class Work:
    """What is known about one notebook. `remarks` are for the teacher, and `notes` for both."""

    path: str
    claim: Claim
    sheet: Sheet | None = None  # a damaged file has none
    results: dict[Task, Result] = field(default_factory=dict)
    why_not_marked: str = INTERRUPTED
    remarks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)

    @property
    def lesson(self) -> Lesson | None:
        return self.sheet.lesson if self.sheet else lesson_named_in(self.path)

    @property
    def passed(self) -> int:
        return sum(result.status == PASSED for result in self.results.values())

    @property
    def shortfalls(self) -> list[str]:
        """A sentence about whatever in it has no mark."""
        if self.why_not_marked:
            return [f"Not marked: {self.why_not_marked}"]
        return [
            f"{task.name} could not be marked. {result.cause}"
            for task, result in self.results.items()
            if result.status == NOT_MARKED
        ]


def lesson_named_in(path: str) -> Lesson | None:
    """The lesson of a file that cannot be read, if it has a name like P3_recursion.pdf."""
    return next((x for x in course() if x.name.removesuffix(".ipynb") in path), None)


def mark_class(
    found: Submissions,
    claims: dict[str, Claim],
    handout: Submissions | None,
    module: Path | None,
    seconds: int,
) -> tuple[list[Work], Assignment]:
    """Find out what was set, and mark each notebook on it."""
    own = _exercises_in(module) if module else []
    works = [Work(path, claims[path]) for path in found.notebooks]
    for work in works:
        with _noting_why_not(work):
            work.sheet = sheet_of(read_submission(found.folder / work.path), own)
    assignment = what_was_set(handout, [work.sheet for work in works if work.sheet], own)

    files_of = defaultdict(list)
    for path in found.others:
        if claims[path].is_certain and is_readable_size(found.folder / path):
            files_of[claims[path].students[0]].append(path)

    async def mark(work: Work, sheet: Sheet) -> None:
        tasks = assignment.tasks_for(sheet)
        if not tasks and not (sheet.lesson and assignment.originals_of(sheet)):
            raise ValueError(f"this is none of the {'notebooks set' if handout else 'lessons'}.")
        theirs = files_of[work.claim.students[0]] if work.claim.is_certain else []
        files = assignment.files | _as_seen_from(work.path, theirs, found.folder)
        if module:  # it replaces a student's copy
            files[module.name] = module
        notebook = read_submission(found.folder / work.path)
        names = list(dict.fromkeys(task.name for task in tasks))
        await _fill_in(work, sheet, tasks, Job(notebook, names, files, seconds, module))

    # On Windows, the kernels' sockets need this kind of loop.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(_until_stopped(works, mark))
    return works, assignment


def _exercises_in(module: Path) -> list[str]:
    """Run the teacher's module, and return the names of the exercises that it sets."""
    if not module.is_file():
        raise ValueError(f"There is no file {module}: give --exercises the path of your module.")
    before = dict(EXERCISES)
    try:
        runpy.run_path(str(module))
    except Exception as error:
        raise ValueError(f"{module} could not be run: {error!r}") from error
    names = [name for name in EXERCISES if EXERCISES[name] is not before.get(name)]
    if not names:
        raise ValueError(f"{module} sets no exercise: it must be a .py file that uses @exercise.")
    return names


def _as_seen_from(notebook: str, paths: list[str], folder: Path) -> dict[str, Path]:
    """A student's files in and below a notebook's folder, under the student's own names."""
    home = own_name(notebook).parent
    below = {own_name(path): path for path in paths if home in own_name(path).parents}
    return {str(name.relative_to(home)): folder / path for name, path in below.items()}


async def _fill_in(work: Work, sheet: Sheet, tasks: list[Task], job: Job) -> None:
    if tasks:
        results, outcome = await rerun(job)
        work.results = {task: results[task.name] for task in tasks}
        work.notes = [outcome.troubles[cell] for cell in sorted(outcome.troubles)]
        work.keys = list(outcome.keys.values())
        if list(outcome.keys) == [NO_NAME]:
            work.remarks.append("No name was given to dealer_for.")
    for name in dict.fromkeys(sheet.unknown):
        work.notes.append(f"No exercise is called {name}. Was its name changed?")
        work.remarks.append(f"If {name} is your own exercise, it needs --exercises.")
    work.why_not_marked = ""


@contextmanager
def _noting_why_not(work: Work) -> Iterator[None]:
    """Whatever befalls one notebook, the others are marked."""
    try:
        yield
    except OSError as error:
        work.why_not_marked = f"{error.strerror or error}."
    except Exception as error:
        work.why_not_marked = str(error) if isinstance(error, ValueError) else repr(error)


async def _until_stopped(
    works: list[Work], mark: Callable[[Work, Sheet], Coroutine[Any, Any, None]]
) -> None:
    """Mark a notebook on each core. Ctrl-C ends the kernels, and leaves their work unmarked."""
    waiting = [(work, work.sheet) for work in reversed(works) if work.sheet]

    async def mark_one_by_one() -> None:
        while waiting:
            work, sheet = waiting.pop()
            if sys.stderr.isatty():
                begun = len(works) - len(waiting)
                print(f"Marking {begun} of {len(works)}", end="\r", file=sys.stderr)
            with _noting_why_not(work):
                await mark(work, sheet)

    kernels = min(os.cpu_count() or 1, MOST_KERNELS)
    marking = asyncio.gather(*(mark_one_by_one() for _ in range(kernels)), return_exceptions=True)

    def stop(*_: object) -> None:
        marking.get_loop().call_soon_threadsafe(marking.cancel)

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    with suppress(asyncio.CancelledError):
        await marking
    for number, handler in before.items():
        signal.signal(number, handler)
