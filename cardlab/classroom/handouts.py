"""The notebooks that a class is given: some of the lessons, fitted to where they will run."""

import ast
import re
from collections.abc import Collection
from copy import deepcopy

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from cardlab.classroom.cells import bound_by, calls_of, is_import, read_code
from cardlab.classroom.course import (
    Cell,
    Lesson,
    Notebook,
    code_cells,
    course,
    has_tag,
    originals,
    without_spoilers,
)
from cardlab.classroom.editions import LINK, lines_of, recognise

INSTALL = """\
# This installs the course where it is missing, as on Colab. Elsewhere it does nothing.
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("cardlab") is None:
    address = {address!r}
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--", address], check=True)
    importlib.invalidate_caches()"""
STAMP = "cardlab_handout"  # in a notebook's metadata
SHOW_SOLUTION = "Show solution"


def handout(
    lessons: str | None = None,
    install_from: str | None = None,
    solutions: bool = True,
    html: bool = False,
) -> dict[str, bytes]:
    """Each file's name and content, for lessons such as "P1,02", or for them all."""
    if install_from is not None and not install_from.strip():
        raise ValueError("The address to install from is empty.")
    copy_of = deepcopy if html else without_spoilers
    notebooks = {lesson.name: copy_of(lesson.notebook) for lesson in _choose(lessons)}
    files = _files_named_in(notebooks.values())
    left_out = {path.name for path in originals()} - {*notebooks, *files}
    for notebook in notebooks.values():
        notebook.metadata[STAMP] = True
        _unlink(notebook, left_out)
        if not solutions:
            _take_out_solutions(notebook)
        if install_from:
            cell = new_code_cell(INSTALL.format(address=install_from), id="install")
            notebook.cells.insert(0, cell)
    for name in files:
        if name.endswith(".md"):
            files[name] = _without_links(files[name].decode(), left_out).encode()
    if html:
        from cardlab.classroom.web import as_pages  # slow to import, and seldom needed

        return as_pages(notebooks, files)
    return files | {
        name: nbformat.writes(notebook).encode() for name, notebook in notebooks.items()
    }


def is_handout(notebook: Notebook) -> bool:
    """Was it written by `handout`? One from before the stamp is known by what was changed."""
    has_install_cell = any(cell.get("id") == "install" for cell in notebook.cells)
    if STAMP in notebook.metadata or has_install_cell:
        return True
    edition = recognise(notebook)
    if edition is None:
        return False
    lines = lines_of(notebook)
    has_lost_a_link = any(links < edition.lines.get(line, 0) for line, links in lines.items())
    codes = [read_code(cell.source) for cell in code_cells(notebook)]
    statements = [statement for code in codes for statement in code.statements]
    return has_lost_a_link or any(calls_of("hide_solutions", one) for one in statements)


def _choose(lessons: str | None) -> list[Lesson]:
    if lessons is None:
        return course()
    known = [lesson.number for lesson in course()]
    numbers = {word.upper().zfill(2) for word in lessons.replace(",", " ").split()}
    if not numbers or not numbers.issubset(known):
        choices = f"some of {', '.join(known)}, such as P1,02"
        raise ValueError(f"The lessons must be {choices}, not {lessons!r:.40}.")
    return [lesson for lesson in course() if lesson.number in numbers]


def _files_named_in(notebooks: Collection[Notebook]) -> dict[str, bytes]:
    """Such as the glossary."""
    text = "".join(cell.source for notebook in notebooks for cell in notebook.cells)
    others = [path for path in originals() if path.suffix != ".ipynb"]
    return {path.name: path.read_bytes() for path in others if path.name in text}


def _unlink(notebook: Notebook, left_out: Collection[str]) -> None:
    """Turn links to files that are left out into plain words, and clear outputs that have any."""
    for cell in notebook.cells:
        if cell.cell_type != "code":
            cell.source = _without_links(cell.source, left_out)
        elif any(name in str(cell.outputs) for name in left_out):
            cell.outputs = []


def _without_links(markdown: str, left_out: Collection[str]) -> str:
    def replacement(link: re.Match[str]) -> str:
        words, file = link.groups()
        return words if file in left_out else link[0]

    return LINK.sub(replacement, markdown)


def _take_out_solutions(notebook: Notebook) -> None:
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "solution")]
    for cell in code_cells(notebook):
        _call_hide_solutions(cell)
        for output in cell.outputs:
            if SHOW_SOLUTION in output.get("data", {}).get("text/html", ""):
                output.data["text/html"] = _without_solution(output.data["text/html"])


def _call_hide_solutions(cell: Cell) -> None:
    """If the cell imports `check`, have it import `hide_solutions` too, and call that."""
    imports = [statement for statement in read_code(cell.source).statements if is_import(statement)]
    for statement in imports:
        if "check" in bound_by(statement):
            lines = cell.source.split("\n")
            lines.insert(imports[-1].end_lineno, "\nhide_solutions()")
            longer = f"{ast.unparse(statement)}, hide_solutions"
            lines[statement.lineno - 1 : statement.end_lineno] = [longer]
            cell.source = "\n".join(lines)


def _without_solution(html: str) -> str:
    soup = BeautifulSoup(html, "html.parser")
    for fold in soup.select("details"):
        if fold.summary and fold.summary.text == SHOW_SOLUTION:
            fold.extract()
    return str(soup)
