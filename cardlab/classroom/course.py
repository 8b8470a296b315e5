"""The course's own notebooks, and how a saved copy of one is recognised."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import nbformat

Notebook = Any


@dataclass(frozen=True)
class Lesson:
    """One of the course's own notebooks."""

    name: str
    title: str
    exercises: tuple[str, ...]
    notebook: Notebook


def originals() -> list[Path]:
    """The lessons and the files that go with them: in the package, or beside it in a checkout."""
    package = Path(__file__).parent.parent
    folder = next(f for f in (package / "notebooks", package.parent / "notebooks") if f.is_dir())
    return sorted(path for path in folder.iterdir() if path.suffix in (".ipynb", ".md", ".csv"))


@cache
def course() -> list[Lesson]:
    """The lessons, in order."""
    lessons = []
    for path in (path for path in originals() if path.suffix == ".ipynb"):
        notebook = read_notebook(path)
        title = notebook.cells[0].source.splitlines()[0].lstrip("# ")
        exercises = dict.fromkeys(name for name, _ in checks_in(notebook))
        lessons.append(Lesson(path.name, title, tuple(exercises), notebook))
    return lessons


def read_notebook(path: Path) -> Notebook:
    """A notebook, whose cells all have a kind and a source. A damaged one is a ValueError."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_bytes()), 4)
        if all(cell.cell_type and isinstance(cell.source, str) for cell in notebook.cells):
            return notebook
    except (ValueError, AttributeError, TypeError, RecursionError, nbformat.ValidationError):
        pass
    raise ValueError("The file is damaged, cut short, or no notebook.")


def checks_in(notebook: Notebook) -> Iterator[tuple[str, Any]]:
    """The name of each function that is checked, with the cell that checks it."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            yield from ((name, cell) for name in re.findall(r"(?m)^check\((\w+)", cell.source))


def lines_of(notebook: Notebook) -> set[str]:
    return {line.strip() for cell in notebook.cells for line in cell.source.splitlines()}


def recognise(notebook: Notebook) -> Lesson | None:
    """The lesson with the most lines in this notebook that no other lesson has."""
    lines, lessons = lines_of(notebook), [lines_of(lesson.notebook) for lesson in course()]
    telling = [line for line in lines if sum(line in lesson for lesson in lessons) == 1]
    shared = [sum(len(line) for line in telling if line in lesson) for lesson in lessons]
    return course()[shared.index(max(shared))] if max(shared) >= 80 else None  # a line or two
