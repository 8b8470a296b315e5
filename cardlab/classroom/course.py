"""The course's own notebooks, and which of them a saved notebook is a copy of."""

import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from cardlab.classroom.cells import read_code

Notebook = Any
Cell = Any

ORDER = ("00", "01", "P1", "P2", "02", "03", "P3", "04", "05", "06", "07", "08", "09", "10")
PRIMERS = {"P1": "basic probability", "P2": "numpy arrays", "P3": "recursion"}
TITLE = re.compile(r"(?m)^# (\w\w) · ")
PART = re.compile(r"# Part (\d+)\b")


@dataclass(frozen=True, eq=False)
class Lesson:
    """One of the course's own notebooks. `homework` is those exercises that it never answers."""

    name: str
    title: str
    exercises: tuple[str, ...]
    homework: tuple[str, ...]
    notebook: Notebook = field(repr=False)

    @property
    def number(self) -> str:
        """Such as "02" or "P1"."""
        return self.name[:2]

    @property
    def is_primer(self) -> bool:
        return self.number in PRIMERS


def originals() -> list[Path]:
    """The lessons and the files that go with them: in the package, or beside it in a checkout."""
    package = Path(__file__).parent.parent
    folder = package / "notebooks"
    if not folder.is_dir():
        folder = package.parent / "notebooks"
    return sorted(path for path in folder.iterdir() if path.suffix in (".ipynb", ".md", ".csv"))


@cache
def course() -> list[Lesson]:
    """The lessons, with each primer before the first lesson that needs it."""
    paths = [path for path in originals() if path.suffix == ".ipynb"]
    lessons = [_as_lesson(path.name, read_notebook(path)) for path in paths]
    return sorted(lessons, key=lambda lesson: ORDER.index(lesson.number))


def lesson_with(exercise: str) -> Lesson | None:
    """The lesson that sets an exercise, if one does."""
    return next((lesson for lesson in course() if exercise in lesson.exercises), None)


def lesson_titled(cell: Cell) -> Lesson | None:
    """The lesson whose title is in this cell. Every release has had the same numbers."""
    numbers = TITLE.findall(cell.source) if cell.cell_type != "code" else []
    return next((lesson for lesson in course() if lesson.number in numbers), None)


def lesson_of(notebook: Notebook) -> Lesson | None:
    """The lesson that a notebook is a copy of: by its title, or else by most of its exercises."""
    for cell in notebook.cells:
        if lesson := lesson_titled(cell):
            return lesson
    checked = [name for cell in code_cells(notebook) for name in read_code(cell.source).checked]
    lessons = Counter(filter(None, map(lesson_with, checked)))
    return max(lessons, key=lessons.__getitem__, default=None)


def part_starts(notebook: Notebook) -> dict[int, int]:
    """The number of each part, with the index of its first cell."""
    texts = {i: cell.source for i, cell in enumerate(notebook.cells) if cell.cell_type != "code"}
    return {int(found[1]): i for i, text in texts.items() if (found := PART.match(text))}


def part_of(notebook: Notebook) -> int | None:
    """The number of the one part that a notebook holds. A whole lesson has none."""
    parts = list(part_starts(notebook))
    return parts[0] if len(parts) == 1 else None


def exercises_of(cell: Cell) -> list[str]:
    """What a code cell checks. An exercise's cell that has lost its check still has its name."""
    code = read_code(cell.source)
    if code.checked or not has_tag(cell, "exercise"):
        return code.checked
    return [name for name in code.defined if lesson_with(name)]


def _as_lesson(name: str, notebook: Notebook) -> Lesson:
    first_line = notebook.cells[0].source.splitlines()[0]
    return Lesson(
        name=name,
        title=first_line.lstrip("# "),
        exercises=_checked_in(notebook, "exercise"),
        homework=_checked_in(notebook, "homework"),
        notebook=notebook,
    )


def _checked_in(notebook: Notebook, tag: str) -> tuple[str, ...]:
    """The exercises that are checked in the cells with this tag."""
    cells = [cell for cell in code_cells(notebook) if has_tag(cell, tag)]
    names = [name for cell in cells for name in read_code(cell.source).checked]
    return tuple(dict.fromkeys(names))


def code_cells(notebook: Notebook) -> list[Cell]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def has_tag(cell: Cell, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def without_spoilers(notebook: Notebook) -> Notebook:
    """A copy in which a prediction's answer appears only once the reader runs its cell."""
    copy = deepcopy(notebook)
    for cell in code_cells(copy):
        if has_tag(cell, "spoiler"):
            cell.update(outputs=[], execution_count=None)
    return copy


def read_notebook(path: Path) -> Notebook:
    """A notebook, whose cells all have a kind and a source. A damaged one is a ValueError."""
    import nbformat  # it would double the time that each kernel of a marking takes to start

    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_bytes()), 4)
        if all(cell.cell_type and isinstance(cell.source, str) for cell in notebook.cells):
            return notebook
    except (ValueError, AttributeError, TypeError, RecursionError, nbformat.ValidationError):
        pass
    raise ValueError("The file is damaged, cut short, or not a notebook.")
