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

from cardlab.arguments import kind_of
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
    try:
        LabApp.launch_instance(sys.argv[1:])
    except SystemExit as stop:
        if stop.code:  # its status is 1, which in this command means "biased"
            raise ValueError("JupyterLab stopped, for the reason above.") from None


@dataclass(frozen=True)
class Saved:
    """A learner's saved lesson. Each exercise has the sign of its mark, and most have a heading."""

    file: str
    title: str
    signs: dict[str, str]
    headings: dict[str, str]

    @property
    def to_do(self) -> list[str]:
        return [name for name, sign in self.signs.items() if sign != "✓"]


@dataclass(frozen=True)
class Progress:
    """How far each saved lesson has come, and where to go on."""

    saved: list[Saved]

    def __repr__(self) -> str:
        return "\n".join(f"{before}{title}{after}" for before, _, title, after in self._lines())

    def _repr_html_(self) -> str:
        return "<br>".join(
            f'{before}<a href="{link}">{escape(title)}</a>{escape(after)}' if link else before
            for before, link, title, after in self._lines()
        )

    def _lines(self) -> Iterator[tuple[str, str, str, str]]:
        """Each line's opening, the address and title of its link, and its end."""
        furthest = 0
        for i, lesson in enumerate(self.saved):
            signs = "".join(lesson.signs.values())
            count = f"{signs.count('✓')} of {len(signs)} passed"
            yield "", quote(lesson.file), lesson.title, f": {signs} {count}"
            furthest = i if signs.strip("○") else furthest
        # Go on from the furthest lesson that was begun, and only then go back.
        unfinished = [lesson for lesson in self.saved[furthest:] + self.saved if lesson.to_do]
        if not unfinished:
            yield "Every exercise is passed." if self.saved else "No lesson is here.", "", "", ""
            return
        lesson = unfinished[0]
        if set(lesson.signs.values()) == {"○"}:  # its opening has still to be read
            yield "Go on with ", quote(lesson.file), lesson.title, ", from the top."
            return
        heading = lesson.headings.get(lesson.to_do[0], lesson.to_do[0])
        link = f"{quote(lesson.file)}#{quote(heading.replace(' ', '-'), safe=':()')}"
        yield "Go on with ", link, lesson.title, f", at “{heading}”."
        yield "There, click on its code, and choose Run → Run All Above Selected Cell.", "", "", ""


def show_progress(folder: str | os.PathLike[str] = ".") -> Progress:
    """How far the lessons that are saved in a folder have come, and where to go on."""
    if not Path(kind_of(folder, (str, os.PathLike), "The folder", "a path")).is_dir():
        raise ValueError(f"The folder must be one that exists, not {os.fspath(folder)!r}.")
    best: dict[str, Saved] = {}
    for path in sorted(Path(folder).glob("*.ipynb")):
        with suppress(OSError, ValueError):  # one damaged file must not hide the others
            notebook = read_notebook(path)
            if (lesson := recognise(notebook)) and lesson.exercises:
                copy = _saved(path.name, lesson, notebook)
                if lesson.name not in best or len(copy.to_do) < len(best[lesson.name].to_do):
                    best[lesson.name] = copy
    return Progress([best[name] for name in sorted(best)])


def _saved(file: str, lesson: Lesson, notebook: Notebook) -> Saved:
    signs, headings = dict.fromkeys(lesson.exercises, "○"), dict[str, str]()
    for name, cell in checks_in(notebook):
        shown = re.search(r"✓(?= Passed)|✗(?= Not yet)", str(cell.get("outputs")))
        if shown and signs.get(name) in ("○", "✗"):
            signs[name] = shown[0]
        above = notebook.cells[: notebook.cells.index(cell)]
        if found := re.findall(r"(?m)^### (.+)", "\n".join(c.source for c in above)):
            headings.setdefault(name, found[-1].strip())
    return Saved(file, lesson.title, signs, headings)
