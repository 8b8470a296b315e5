"""Mark every notebook that a class has handed in, and make a row for each."""

import os
import runpy
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from cardlab.arguments import whole_number
from cardlab.classroom.cells import read_code
from cardlab.classroom.course import Lesson, code_cells, lesson_with
from cardlab.classroom.editions import recognise
from cardlab.classroom.marking.jobs import Job
from cardlab.classroom.marking.processes import Interrupted
from cardlab.classroom.marking.rerun import NOT_MARKED, NOT_TRIED, PASSED, Outcome, Result, rerun
from cardlab.classroom.marking.submissions import Submissions, files_beside, read_submission
from cardlab.classroom.marking.writing import Answer, answers_in

MOST_KERNELS = 8
NO_NAME = "Your Name"  # what the capstone gives to dealer_for, until the student changes it


@dataclass
class Row:
    """What is known about one notebook. If it could not be marked, it has no results.

    `remarks` are for the teacher, and `notes` for the student.
    """

    notebook: str
    student: str = ""
    lesson: Lesson | None = None
    results: dict[str, Result] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    own: tuple[str, ...] = ()  # the teacher's exercises, which may have a name that ours has
    is_marked: bool = False
    is_interrupted: bool = False

    @property
    def passed(self) -> int:
        return sum(result.status == PASSED for result in self.results.values())

    def lesson_of(self, exercise: str) -> Lesson | None:
        """The lesson that an exercise counts towards."""
        return self.lesson if exercise in self.own else lesson_with(exercise)

    def is_homework(self, exercise: str) -> bool:
        lesson = self.lesson_of(exercise)
        return lesson is not None and exercise in lesson.homework

    @property
    def needs_a_look(self) -> bool:
        """Did the marking itself fall short here, through no interruption?"""
        if self.is_marked:
            return any(result.status == NOT_MARKED for result in self.results.values())
        return not self.is_interrupted


@dataclass(frozen=True)
class Settings:
    """How a class is marked. `own` is the exercises that the teacher's module sets."""

    seconds: int = 60
    module: Path | None = None
    own: tuple[str, ...] = ()


def settings_for(module: Path | None, seconds: int) -> Settings:
    seconds = whole_number(seconds, "The seconds for one statement", 1)
    if module is None:
        return Settings(seconds)
    return Settings(seconds, module.absolute(), _exercises_in(module))


def _exercises_in(module: Path) -> tuple[str, ...]:
    """Run the teacher's module, and return the names of the exercises that it sets."""
    from cardlab.exercises.registry import EXERCISES  # otherwise only the kernels need the checks

    before = dict(EXERCISES)
    try:
        runpy.run_path(str(module))
    except Exception as error:
        raise ValueError(f"{module} could not be run: {error!r}") from error
    names = [name for name in EXERCISES if EXERCISES[name] is not before.get(name)]
    if not names:
        raise ValueError(f"{module} sets no exercise: it must be a .py file that uses @exercise.")
    return tuple(names)


def mark_all(found: Submissions, settings: Settings, stop: threading.Event) -> list[Row]:
    """A row for each notebook. Once `stop` is set, those that are not finished are interrupted."""
    kernels = min(os.cpu_count() or 1, MOST_KERNELS)
    rows = [Row(found.name_of(path), own=settings.own) for path in found.notebooks]
    with ThreadPoolExecutor(kernels) as pool:  # each thread waits on a kernel
        futures = [
            pool.submit(_mark_or_say_why_not, row, found.folder / row.notebook, settings, stop)
            for row in rows
        ]
        _wait_for(set(futures))
    _add_deleted_own_exercises(rows, settings.own)
    return rows


def _wait_for(pending: set[Future[None]]) -> None:
    with tqdm(desc="Marking", total=len(pending), unit=" notebooks", disable=None) as bar:
        while pending:
            done, pending = wait(
                pending, timeout=0.1
            )  # Windows notices Ctrl-C only between two waits
            bar.update(len(done))


def _mark_or_say_why_not(row: Row, path: Path, settings: Settings, stop: threading.Event) -> None:
    try:
        _mark(row, path, settings, stop)
    except Interrupted:
        row.is_interrupted = True
        row.remarks.append("Not marked: the marking was interrupted.")
    except OSError as error:
        row.remarks.append(f"Not marked: {error.strerror or error}.")
    except ValueError as error:
        row.remarks.append(f"Not marked: {error}")
    except Exception as error:  # whatever befalls one notebook, the others are marked
        row.remarks.append(f"Not marked: {error!r}")


def _mark(row: Row, path: Path, settings: Settings, stop: threading.Event) -> None:
    if stop.is_set():
        raise Interrupted
    notebook = read_submission(path)
    edition = recognise(notebook)
    row.lesson = edition.lesson if edition else None
    row.answers = answers_in(notebook, edition)

    cells = tuple(cell.source for cell in code_cells(notebook))
    checked = [name for source in cells for name in read_code(source).checked]
    defined = [name for source in cells for name in read_code(source).defined]
    names = list(edition.exercises) if edition else []
    names += [name for name in checked if lesson_with(name)]
    names += [name for name in settings.own if name in checked or name in defined]
    job = Job(cells, tuple(dict.fromkeys(names)), settings.seconds, settings.module)

    if names:
        teachers = [settings.module] if settings.module else []  # it replaces a student's copy
        _fill_in(row, job, rerun(job, files_beside(path) + teachers, stop))
    row.remarks += _remarks_on_checks(job.exercises, checked, defined)
    for name in dict.fromkeys(checked):
        if name not in names:
            row.notes.append(f"No exercise is called {name}. Was its name changed?")
    if not names and not edition:
        raise ValueError("This is none of the lessons.")
    row.is_marked = True


def _fill_in(row: Row, job: Job, outcome: Outcome) -> None:
    row.results = {name: outcome.results[name] for name in job.exercises}
    for name, result in row.results.items():
        if result.status == NOT_MARKED:
            row.remarks.append(f"{name} could not be marked. {result.cause}")
    for cell, trouble in sorted(outcome.troubles.items()):
        sentence = f'Code cell {cell + 1}: "{trouble.line[:80]}" {trouble.what}'
        if not sentence.endswith((".", "?", "!")):
            sentence += "."
        row.remarks.append(sentence)
        row.notes.append(sentence)
    row.keys = list(outcome.keys.values())
    if list(outcome.keys) == [NO_NAME]:
        row.remarks.append("No name was given to dealer_for.")


def _remarks_on_checks(names: Sequence[str], checked: list[str], defined: list[str]) -> list[str]:
    remarks = []
    for name in dict.fromkeys([*names, *checked]):
        if name not in names:
            remarks.append(f"{name} is no known exercise: it was renamed, or needs --exercises.")
        elif name not in checked and name in defined:
            remarks.append(f"The check of {name} was deleted; it is marked all the same.")
        elif name not in checked:
            remarks.append(f"{name} is missing from the notebook.")
    return remarks


def _add_deleted_own_exercises(rows: list[Row], own: Sequence[str]) -> None:
    """A teacher's exercise belongs to a lesson if most copies of that lesson have it."""
    for name in own:
        for lesson in {row.lesson for row in rows}:
            copies = [row for row in rows if row.lesson == lesson and row.results]
            without = [row for row in copies if name not in row.results]
            if len(without) < len(copies) / 2:
                for row in without:
                    row.results[name] = Result(NOT_TRIED, "It is missing from the notebook.")
                    row.remarks.append(f"{name} is missing from the notebook.")
