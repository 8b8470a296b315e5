"""A learner's own copy of the lessons: make it, open it, and see how far it has come."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from cardlab.files import write_whole

FIRST_LESSON = "00_start_here.ipynb"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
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


def write_missing(folder: Path, files: dict[str, bytes]) -> list[str]:
    """Write the files that `folder` lacks, and return their names. Nothing is ever overwritten."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file: name a folder for the lessons.")
    folder.mkdir(parents=True, exist_ok=True)
    missing = [name for name in files if not os.path.lexists(folder / name)]
    write_whole({folder / name: files[name] for name in missing})
    return missing


def copy_lessons(folder: Path) -> list[str]:
    """Copy the lessons that `folder` lacks, and return their names."""
    return write_missing(folder, {path.name: path.read_bytes() for path in originals()})


def keep_stills(notebook: Notebook) -> None:
    """Drop the view of each widget that has a still, for a view outlives its kernel as an error."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output["data"].pop(WIDGET_VIEW, None)


class StillContents(AsyncLargeFileManager):
    """Jupyter's files, with widgets saved as their stills, and opened so if saved elsewhere."""

    async def get(self, *args: Any, **options: Any) -> Any:
        model = await super().get(*args, **options)  # type: ignore[no-untyped-call]
        if model["type"] == "notebook" and model["content"]:
            keep_stills(model["content"])
        return model

    async def save(self, model: Any, path: str = "") -> Any:
        if model.get("type") == "notebook" and model.get("content"):
            keep_stills(model["content"])
        return await super().save(model, path)  # type: ignore[no-untyped-call]


def open_lessons(folder: Path, options: Sequence[str]) -> None:
    """Run JupyterLab in this very process, so that its kernels use the Python that has cardlab.

    Its token stays on, and the learner's own options win.
    """
    from jupyterlab.labapp import LabApp

    defaults = {
        "--ServerApp.root_dir": str(folder.resolve()),
        "--ServerApp.contents_manager_class": f"{__name__}.StillContents",
        "--LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
    }
    if sys.platform != "win32" and os.geteuid() == 0 and "--allow-root" not in options:
        defaults["--ServerApp.allow_root"] = "True"  # as in a container
    given = {option.split("=")[0] for option in options}
    arguments = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    sys.argv = ["jupyter-lab", *arguments, *options]  # Jupyter reads some of them from here
    LabApp.launch_instance(sys.argv[1:])


@dataclass(frozen=True)
class Progress:
    """For each saved lesson: its file, the lesson, and the exercises that it shows as passed."""

    saved: list[tuple[str, Lesson, set[str]]]

    def __repr__(self) -> str:
        return "\n".join(f"{before}{title}{after}" for before, _, title, after in self._lines())

    def _repr_html_(self) -> str:
        return "<br>".join(
            f'{before}<a href="{quote(file)}">{escape(title)}</a>{after}' if file else before
            for before, file, title, after in self._lines()
        )

    def _lines(self) -> Iterator[tuple[str, str, str, str]]:
        """Each line's opening, the file and title that it links to, and its end."""
        to_do, furthest = [], 0
        for i, (file, lesson, passed) in enumerate(self.saved):
            signs = "".join("✓" if name in passed else "○" for name in lesson.exercises)
            yield "", file, lesson.title, f": {signs} {len(passed)} of {len(signs)} passed"
            to_do += [(i, name) for name in lesson.exercises if name not in passed]
            furthest = i if passed else furthest
        if to_do:  # go on from the furthest lesson that was begun, and only then go back
            i, name = next((pair for pair in to_do if pair[0] >= furthest), to_do[0])
            yield "Go on with ", self.saved[i][0], self.saved[i][1].title, f", at {name}."
        else:
            yield "Every exercise is passed." if self.saved else "No lesson is here.", "", "", ""


def show_progress(folder: str | os.PathLike[str] = ".") -> Progress:
    """How far the lessons that are saved in a folder have come, and where to go on."""
    best: dict[str, tuple[str, Lesson, set[str]]] = {}
    for path in sorted(Path(folder).glob("*.ipynb")):
        with suppress(OSError, ValueError):  # one damaged file must not hide the others
            notebook = read_notebook(path)
            if (lesson := recognise(notebook)) and lesson.exercises:
                checks = checks_in(notebook)
                passed = {name for name, cell in checks if "✓ Passed." in str(cell.get("outputs"))}
                copy = path.name, lesson, passed & set(lesson.exercises)
                best[lesson.name] = max(best.get(lesson.name, copy), copy, key=lambda c: len(c[2]))
    return Progress([best[name] for name in sorted(best)])
