"""What was set: the teacher's own handout, or else whatever any of the class's copies has."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cardlab.classroom.course import (
    Cell,
    Lesson,
    Notebook,
    course,
    exercises_of,
    has_tag,
    lesson_of,
    lesson_titled,
    lesson_with,
    originals,
    part_of,
)
from cardlab.classroom.marking.submissions import Submissions, is_readable_size, read_submission
from cardlab.exercises.registry import EXERCISES


class Task(NamedTuple):
    """An exercise, with the lesson that it counts towards. A teacher's own notebook has none."""

    lesson: Lesson | None
    name: str


@dataclass(frozen=True)
class Sheet:
    """What a notebook sets. `tasks` says of each whether it is homework."""

    lesson: Lesson | None
    part: int | None
    tasks: dict[Task, bool]
    unknown: list[str]  # it checks these too, but no exercise has their names
    texts: list[Cell]  # its text cells


@dataclass
class Assignment:
    """The sheets that were set, and the files that every notebook is given."""

    sheets: list[Sheet]
    files: dict[str, Path]
    is_handout: bool

    @cached_property
    def lessons(self) -> dict[Lesson | None, list[Task]]:
        """Each lesson that has tasks, with them, in the course's order."""
        sheets = sorted(self.sheets, key=lambda sheet: (sheet.part or 0, -len(sheet.tasks)))
        tasks = dict.fromkeys(task for sheet in sheets for task in sheet.tasks)
        every = {one: [task for task in tasks if task.lesson == one] for one in [*course(), None]}
        return {lesson: tasks for lesson, tasks in every.items() if tasks}

    @cached_property
    def tasks(self) -> list[Task]:
        return [task for tasks in self.lessons.values() for task in tasks]

    @cached_property
    def homework(self) -> list[Task]:
        return [task for task in self.tasks if any(sheet.tasks.get(task) for sheet in self.sheets)]

    def originals_of(self, copy: Sheet) -> list[Sheet]:
        """The sheets of the same part, or else of the same lesson."""
        if copy.lesson is None:
            return [s for s in self.sheets if s.lesson is None and s.tasks.keys() & copy.tasks]
        same_lesson = [sheet for sheet in self.sheets if sheet.lesson == copy.lesson]
        same_part = [sheet for sheet in same_lesson if copy.part and sheet.part == copy.part]
        return same_part or same_lesson

    def tasks_for(self, copy: Sheet) -> list[Task]:
        """What a student's notebook is marked on. It may also hold tasks from another sheet."""
        given = {task for sheet in self.originals_of(copy) for task in sheet.tasks}
        tasks = {task for task in given if task.lesson == copy.lesson} | set(copy.tasks)
        return [task for task in self.tasks if task in tasks]


def sheet_of(notebook: Notebook, own: Collection[str], is_handout: bool = False) -> Sheet:
    """An exercise counts where it stands, unless a student has typed it in from another lesson.

    `own` has the names of the teacher's own exercises.
    """
    lesson = lesson_of(notebook)
    current = lesson  # a file may hold two lessons
    tasks: dict[Task, bool] = {}
    unknown = []
    texts = []
    for cell in notebook.cells:
        if cell.cell_type != "code":
            current = lesson_titled(cell) or current
            texts.append(cell)
            continue
        for name in exercises_of(cell):
            home = None if name in own else lesson_with(name)
            if not home and name not in EXERCISES:
                unknown.append(name)
            elif name not in [task.name for task in tasks]:
                is_in_place = is_handout or has_tag(cell, "exercise") or not home
                is_homework = has_tag(cell, "homework") or bool(home and name in home.homework)
                tasks[Task(current if is_in_place else home, name)] = is_homework
    return Sheet(lesson, part_of(notebook), tasks, unknown, texts)


def what_was_set(handout: Submissions | None, copies: list[Sheet], own: list[str]) -> Assignment:
    if handout is None:
        files = {path.name: path for path in originals() if path.suffix != ".ipynb"}
        return Assignment(copies, files, is_handout=False)
    sheets = [_handed_out(handout.folder / name, own) for name in handout.notebooks]
    paths = {name: handout.folder / name for name in handout.others}
    files = {name: path for name, path in paths.items() if is_readable_size(path)}
    return Assignment(sheets, files, is_handout=True)


def _handed_out(path: Path, own: Collection[str]) -> Sheet:
    try:
        notebook = read_submission(path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    sheet = sheet_of(notebook, own, is_handout=True)
    is_for_practice = any("@exercise(" in cell.source for cell in notebook.cells)
    if sheet.unknown and not is_for_practice:
        advice = "Name the module that sets it, with --exercises."
        raise ValueError(f"{path} checks {sheet.unknown[0]}, which is no known exercise. {advice}")
    return sheet
