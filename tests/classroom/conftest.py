from copy import deepcopy

import nbformat
import pytest

from cardlab.classroom.course import course
from cardlab.exercises.checker import EXERCISES
from cardlab.exercises.feedback import source_of


@pytest.fixture(scope="session")
def save():
    def save(path, lesson=1, solved=(), change=lambda cells: None):
        """A student's copy of a lesson, with some exercises solved and any other change."""
        notebook = deepcopy(next(x for x in course() if x.number == f"{lesson:02}").notebook)
        for cell in notebook.cells:
            for name in solved:
                if f"def {name}(" in cell.source and "exercise" in cell.metadata.get("tags", []):
                    cell.source = f"{source_of(EXERCISES[name].solution)}\ncheck({name})"
        change(notebook.cells)
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)

    return save
