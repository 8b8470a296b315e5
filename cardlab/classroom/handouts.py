"""The notebooks that a class is given: some of the lessons, fitted to where they will run."""

import os
import re
from collections.abc import Collection
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from cardlab.classroom.cells import read_code
from cardlab.classroom.course import (
    Cell,
    Lesson,
    Notebook,
    code_cells,
    course,
    has_tag,
    originals,
    part_starts,
    without_spoilers,
)

INSTALL = """\
# This installs the course where it is missing, as on Colab. Elsewhere it does nothing.
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("cardlab") is None:
    address = {address!r}
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--", address], check=True)
    importlib.invalidate_caches()"""
ONE_PART = "**This copy has only one part of the lesson.**"
FROM_EARLIER = "This part uses some code from earlier in the lesson. Run it first."
STAMP = "cardlab_handout"  # in a notebook's metadata
SOLUTIONS = "cardlab_solutions"  # there too: while it is false, no check in that folder shows any
SIGNS_OF_SOLUTIONS = (">Show solution<", f'"{SOLUTIONS}": true')
SIGNS_OF_A_HANDOUT = (STAMP, '"id": "install"', "hide_solutions()")  # the last two are older
LINK = re.compile(r"\[([^\[\]]*)\]\((\w+\.(?:ipynb|md|csv))(?:#[^)\s]*)?\)")  # to a course's file
SOLUTION = re.compile(r"<details[^>]*>\s*<summary[^>]*>Show solution<.*?</details>", re.DOTALL)
CHECK = re.compile(r"\bcheck\((\w+)\)")


def handout(
    lessons: str | None = None,
    install_from: str | None = None,
    solutions: bool = False,
    html: bool = False,
) -> dict[str, bytes]:
    """Each file's name and content, for lessons such as "P1,02:1", or for them all."""
    if install_from is not None and not install_from.strip():
        raise ValueError("The address to install from is empty.")
    notebooks = {}
    for lesson, part in _choose(lessons):
        # A page cannot be run, so it keeps a prediction's answer, and folds it away.
        notebook = deepcopy(lesson.notebook) if html else without_spoilers(lesson.notebook)
        if part:
            cut_to_part(notebook, part)
        notebooks[lesson.name.replace(".", f"_part{part}.") if part else lesson.name] = notebook
    files = _files_named_in(notebooks.values())
    left_out = {path.name for path in originals()} - {*notebooks, *files}
    for notebook in notebooks.values():
        notebook.metadata.update({STAMP: True, SOLUTIONS: solutions})
        _unlink(notebook, left_out)
        if not solutions:
            _take_out_solutions(notebook)
        if install_from:
            cell = new_code_cell(INSTALL.format(address=install_from), id="install")
            notebook.cells.insert(0, cell)
    for name in files:
        if name.endswith(".md"):
            files[name] = without_links(files[name].decode(), left_out).encode()
    if html:
        from cardlab.classroom.web import as_pages  # slow to import, and seldom needed

        return as_pages(notebooks, files)
    return files | {
        name: nbformat.writes(notebook).encode() for name, notebook in notebooks.items()
    }


def files_with_solutions(folder: Path) -> list[str]:
    return _files_with(SIGNS_OF_SOLUTIONS, folder)


def holds_handout(folder: Path) -> bool:
    """Did a teacher choose what is in this folder? Then no lesson or solution may be added."""
    lessons = [folder / path.name for path in originals() if path.suffix == ".ipynb"]
    has_pages = any(any(folder.glob(f"{lesson.stem}*.html")) for lesson in lessons)
    has_only_pages = has_pages and not any(lesson.exists() for lesson in lessons)
    return has_only_pages or bool(_files_with(SIGNS_OF_A_HANDOUT, folder))


def _files_with(signs: Collection[str], folder: Path) -> list[str]:
    """The notebooks and pages of a folder that hold any of these texts."""
    paths = [path for path in sorted(folder.glob("*")) if path.suffix in (".ipynb", ".html")]
    readable = [path for path in paths if path.is_file() and os.access(path, os.R_OK)]
    contents = {path.name: path.read_bytes() for path in readable}
    return [name for name, data in contents.items() if any(x.encode() in data for x in signs)]


def _choose(lessons: str | None) -> list[tuple[Lesson, int | None]]:
    """Each lesson that is asked for, with a part's number or else None, in the course's order."""
    if lessons is None:
        return [(lesson, None) for lesson in course()]
    known = {lesson.number: lesson for lesson in course()}
    chosen = set()
    for word in lessons.upper().replace(",", " ").split() or [""]:
        number, colon, part = word.partition(":")
        lesson = known.get(number.zfill(2)) if number else None
        if lesson is None:
            choices = f"some of {', '.join(known)}, such as P1,02 or 02:1"
            raise ValueError(f"The lessons must be {choices}, not {lessons!r:.40}.")
        parts = [str(part) for part in part_starts(lesson.notebook)]
        if colon and part not in parts:
            has = f"Its parts are {', '.join(parts)}." if parts else "It is not in parts."
            raise ValueError(f"Lesson {lesson.number} has no part {part!r:.10}. {has}")
        chosen.add((lesson, int(part) if colon else None))
    return sorted(chosen, key=lambda choice: (course().index(choice[0]), choice[1] or 0))


def _files_named_in(notebooks: Collection[Notebook]) -> dict[str, bytes]:
    """Such as the glossary."""
    text = "".join(cell.source for notebook in notebooks for cell in notebook.cells)
    others = [path for path in originals() if path.suffix != ".ipynb"]
    return {path.name: path.read_bytes() for path in others if path.name in text}


def _unlink(notebook: Notebook, left_out: Collection[str]) -> None:
    """Turn links to files that are left out into plain words, and clear outputs that have any."""
    for cell in notebook.cells:
        if cell.cell_type != "code":
            cell.source = without_links(cell.source, left_out)
        elif any(name in str(cell.outputs) for name in left_out):
            cell.outputs = []


def without_links(markdown: str, files: Collection[str] | None = None) -> str:
    """Links to these files of the course, or to any of them, as plain words."""
    return LINK.sub(
        lambda link: link[1] if files is None or link[2] in files else link[0], markdown
    )


def _take_out_solutions(notebook: Notebook) -> None:
    """Each check says so itself, so that it holds whichever cells are run, and wherever."""
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "solution")]
    for cell in code_cells(notebook):
        cell.source = CHECK.sub(r"check(\1, solution=False)", cell.source)
        for output in cell.outputs:
            if "text/html" in output.get("data", {}):
                output.data["text/html"] = SOLUTION.sub("", output.data["text/html"])


def cut_to_part(notebook: Notebook, part: int) -> None:
    """Keep the lesson's opening, the earlier code that the part uses, and the part itself."""
    starts = part_starts(notebook)
    opening = notebook.cells[: starts[1]]
    own = notebook.cells[starts[part] : starts.get(part + 1)]
    earlier = _cells_needed(own, notebook.cells[starts[1] : starts[part]])
    if earlier:
        earlier.insert(0, new_markdown_cell(FROM_EARLIER, id="from-earlier"))
    opening.insert(1, new_markdown_cell(ONE_PART, id="one-part"))
    notebook.cells = opening + earlier + own


def _cells_needed(own: list[Cell], earlier: list[Cell]) -> list[Cell]:
    """Going backwards, each cell that makes a name that is needed. Never an exercise."""
    needed = _needed_before(own, set())
    kept: list[Cell] = []
    for cell in reversed(earlier):
        if cell.cell_type != "code" or has_tag(cell, "solution"):
            continue
        code = read_code(cell.source)
        if not code.checked and needed.intersection(code.defined):
            kept.insert(0, new_code_cell(cell.source, id=cell.id))
            needed = _needed_before([cell], needed)
    return kept


def _needed_before(cells: list[Cell], needed: set[str]) -> set[str]:
    """The names that must have values before these cells run, if these are needed after them."""
    for cell in reversed([cell for cell in cells if cell.cell_type == "code"]):
        for statement in reversed(read_code(cell.source).statements):
            needed = (needed | statement.uses) - statement.binds
    return needed
