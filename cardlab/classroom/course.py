"""The course's own notebooks, in the order in which they are taken."""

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


@dataclass(frozen=True)
class Lesson:
    """One of the course's own notebooks. `homework` is those exercises that it never answers."""

    name: str
    title: str
    exercises: tuple[str, ...]
    homework: tuple[str, ...]
    notebook: Notebook = field(compare=False, repr=False)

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
    lessons = [as_lesson(path.name, read_notebook(path)) for path in paths]
    return sorted(lessons, key=lambda lesson: ORDER.index(lesson.number))


def lesson_with(exercise: str) -> Lesson | None:
    """The lesson that sets an exercise, if one does."""
    return next((lesson for lesson in course() if exercise in lesson.exercises), None)


def as_lesson(name: str, notebook: Notebook) -> Lesson:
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
