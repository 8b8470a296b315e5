"""Find what a class has handed in. A notebook is known by its content, and not by its name."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cardlab.classroom.cells import read_code
from cardlab.classroom.course import Notebook, read_notebook

MOST_NOTEBOOKS = 2000
MOST_BYTES = 50_000_000
HIDDEN = (".", "~$", "__MACOSX", "__pycache__")  # what programs leave behind, and nobody hands in
# In an exported script, a text cell is a paragraph of comments, or from Colab a string.
TEXT_CELL = re.compile(r'(?<=\n\n)(?:(?P<comments>(?:#.*\n)+)(?=\n)|"""(?P<string>(?s:.*?))""")')
CELL_MARKER = re.compile(r"(?m)^# (In\[.*\]:|%%.*)\n")


@dataclass
class Submissions:
    """The files below a folder, by paths such as "Ann Lee/01.ipynb".

    `others` has each file that is no notebook, with what to tell the teacher about it.
    """

    folder: Path
    notebooks: list[str] = field(default_factory=list)
    others: dict[str, str] = field(default_factory=dict)


def find_submissions(folder: Path, is_apart: Callable[[Path], bool]) -> Submissions:
    """Everything below `folder`, but for what is hidden or set apart."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. If it is a zip file, unpack it first.")
    found = Submissions(folder)
    _search(folder, found, is_apart)
    if not 1 <= len(found.notebooks) <= MOST_NOTEBOOKS:
        limit = f"1 to {MOST_NOTEBOOKS:,} notebooks"
        raise ValueError(f"{folder} must hold {limit}, not {len(found.notebooks):,}.")
    return found


def _search(folder: Path, found: Submissions, is_apart: Callable[[Path], bool]) -> None:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(HIDDEN) or is_apart(path):
            continue
        name = path.relative_to(found.folder).as_posix()
        try:
            if path.is_dir() and path.is_symlink():  # it could lead to another student's work
                found.others[name] = "is a link to a folder: copy that folder here to mark it"
            elif path.is_dir():
                _search(path, found, is_apart)
            elif _is_notebook(path):
                found.notebooks.append(name)
            elif path.suffix.lower() == ".zip":
                found.others[name] = "is a zip file: unpack it to mark what it holds"
            else:
                found.others[name] = "is not a notebook"
        except OSError as error:
            found.others[name] = f"could not be read ({error.strerror})"


def _is_notebook(path: Path) -> bool:
    """Is it a notebook under any name, or one that was exported as a script?"""
    if ".ipynb" in path.name.lower():  # even a damaged one gets a row, with a remark
        return True
    if not is_readable_size(path):
        return False
    text = path.read_text("utf-8-sig", "replace")
    if _is_script(path, text):
        return "cardlab" in text and bool(read_code(text).checked)
    return text.lstrip().startswith("{") and '"cell_type"' in text


def _is_script(path: Path, text: str) -> bool:
    return path.suffix.lower() == ".py" and not text.lstrip().startswith("{")


def is_readable_size(path: Path) -> bool:
    # Unlike Path's method, this answers False for a file that it may not look at.
    return os.path.isfile(path) and path.stat().st_size <= MOST_BYTES  # noqa: PTH113


def read_submission(path: Path) -> Notebook:
    """The notebook in a file, which may have been exported as a script."""
    if not is_readable_size(path):
        raise ValueError(f"This is not a file within the limit of {MOST_BYTES // 10**6} MB.")
    text = path.read_text("utf-8-sig", "replace")
    return _as_notebook(text) if _is_script(path, text) else read_notebook(path)


def _as_notebook(script: str) -> Notebook:
    """The whole script as one code cell, followed by the text cells that it holds."""
    cells = [new_code_cell(script)]
    without_markers = CELL_MARKER.sub("", script)
    for match in TEXT_CELL.finditer(f"\n\n{without_markers}\n\n"):
        if match["string"]:
            cells.append(new_markdown_cell(match["string"]))
        elif match["comments"] and "coding: utf-8" not in match["comments"]:
            cells.append(new_markdown_cell(re.sub(r"(?m)^# ?", "", match["comments"])))
    return new_notebook(cells=cells)
