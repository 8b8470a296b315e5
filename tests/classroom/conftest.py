import csv
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest

from cardlab.classroom.cells import read_code
from cardlab.classroom.course import course, has_tag
from cardlab.exercises.feedback import source_of
from cardlab.exercises.registry import EXERCISES


@pytest.fixture(scope="session")
def lessons():
    return {lesson.number: lesson for lesson in course()}


@pytest.fixture(scope="session")
def save(lessons):
    def save(path, lesson=1, solved=(), change=lambda cells: None):
        """A student's copy of a lesson or of a file, with some exercises solved and any change."""
        if isinstance(lesson, Path):
            notebook = nbformat.read(lesson, 4)
        else:
            notebook = deepcopy(lessons[f"{lesson:02}"].notebook)
        for cell in notebook.cells:
            if has_tag(cell, "exercise"):
                (name,) = read_code(cell.source).checked
                if name in solved:
                    cell.source = f"{source_of(EXERCISES[name].solution)}\ncheck({name})"
        change(notebook.cells)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")

    return save


@pytest.fixture(scope="session")
def table():
    def table(path):
        """The rows of a table of marks, by their first cells."""
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            return {next(iter(row.values())): row for row in csv.DictReader(file)}

    return table
