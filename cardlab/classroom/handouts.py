"""The notebooks that a class is given: some of the lessons, fitted to where they will run."""

import re
from collections.abc import Collection
from copy import deepcopy

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cardlab.classroom.course import Lesson, Notebook, course, originals

INSTALL = """\
# This installs the course where it is missing, as on Colab. Elsewhere it does nothing.
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("cardlab") is None:
    address = {address!r}
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--", address], check=True)
    importlib.invalidate_caches()"""
SOLUTION = re.compile(r"(?s)<details><summary[^>]*>Show solution</summary>.*?</details>")
LINK = re.compile(r"\[([^\[\]]*)\]\(([\w.]+)\)")


def handout(
    lessons: str | None = None,
    install_from: str | None = None,
    solutions: bool = True,
    html: bool = False,
) -> dict[str, bytes]:
    """Each file's name and content, for lessons such as "02,03", or for them all."""
    if install_from is not None and not install_from.strip():
        raise ValueError("The address to install from is empty.")
    chosen = {lesson.name: deepcopy(lesson.notebook) for lesson in _choose(lessons)}
    text = "".join(cell.source for notebook in chosen.values() for cell in notebook.cells)
    extras = [path for path in originals() if path.suffix != ".ipynb" and path.name in text]
    files = {path.name: path.read_bytes() for path in extras}
    for notebook in chosen.values():
        _unlink(notebook, {path.name for path in originals()} - {*chosen, *files})
        if not solutions:
            _take_out_solutions(notebook)
        if install_from:
            cell = new_code_cell(INSTALL.format(address=install_from), id="install")
            notebook.cells.insert(0, cell)
    if html:
        for name in [name for name in files if name.endswith(".md")]:
            chosen[name] = new_notebook(cells=[new_markdown_cell(files.pop(name).decode())])
        return files | {_as_page(name): _page(notebook, name) for name, notebook in chosen.items()}
    return files | {name: nbformat.writes(notebook).encode() for name, notebook in chosen.items()}


def _choose(lessons: str | None) -> list[Lesson]:
    if lessons is None:
        return course()
    known = [lesson.number for lesson in course()]
    numbers = {word.upper().zfill(2) for word in lessons.replace(",", " ").split()}
    if not numbers or not numbers.issubset(known):
        choices = f"some of {', '.join(known)}, such as P1,02"
        raise ValueError(f"The lessons must be {choices}, not {lessons!r:.40}.")
    return [lesson for lesson in course() if lesson.number in numbers]


def _unlink(notebook: Notebook, left_out: Collection[str]) -> None:
    """Turn links to files that are left out into plain words, and clear outputs that have any."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for words, file in LINK.findall(cell.source):
                if file in left_out:
                    cell.source = cell.source.replace(f"[{words}]({file})", words)
        elif any(name in str(cell.outputs) for name in left_out):
            cell.outputs = []


def _take_out_solutions(notebook: Notebook) -> None:
    notebook.cells = [c for c in notebook.cells if "solution" not in c.metadata.get("tags", [])]
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        imports = re.search(r"(?m)^from cardlab.exercises import .*\bcheck\b.*", cell.source)
        if imports:
            cell.source = cell.source.replace(imports[0], f"{imports[0]}, hide_solutions")
            cell.source += "\n\nhide_solutions()"
        for output in cell.outputs:
            if "text/html" in output.get("data", {}):
                output.data["text/html"] = SOLUTION.sub("", output.data["text/html"])


def _as_page(name: str) -> str:
    return f"{name.rpartition('.')[0]}.html"


def _page(notebook: Notebook, name: str) -> bytes:
    """A page to read without a kernel, whose links lead to the other pages."""
    from nbconvert import HTMLExporter  # slow to import, and seldom needed

    page, _ = HTMLExporter().from_notebook_node(notebook, {"metadata": {"name": name}})
    return re.sub(r'(href="\w+)\.(ipynb|md)"', r'\1.html"', page).encode()
