"""Find what a class has handed in. A notebook is known by its content, and not by its name."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cardlab.classroom.cells import read_code
from cardlab.classroom.course import Notebook, originals, read_notebook

MOST_NOTEBOOKS = 2000
MOST_BYTES = 50_000_000
HIDDEN = (".", "~$", "__MACOSX", "__pycache__")  # what programs leave behind, and nobody hands in
SUPPORTING = (".py", ".csv", ".txt", ".json", ".xlsx", ".pbn")  # what a notebook may need with it
# In an exported script, a text cell is a paragraph of comments, or from Colab a string.
TEXT_CELL = re.compile(r'(?<=\n\n)(?:(?P<comments>(?:#.*\n)+)(?=\n)|"""(?P<string>(?s:.*?))""")')
CELL_MARKER = re.compile(r"(?m)^# (In\[.*\]:|%%.*)\n")


@dataclass
class Submissions:
    """The notebooks below a folder, and every other file with the reason that it is not marked."""

    folder: Path
    notebooks: list[Path] = field(default_factory=list)
    others: dict[Path, str] = field(default_factory=dict)

    def name_of(self, path: Path) -> str:
        """Such as "Ann Lee/01.ipynb"."""
        return path.relative_to(self.folder).as_posix()


def find_submissions(folder: Path) -> Submissions:
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. If it is a zip file, unpack it first.")
    found = Submissions(folder)
    _search(folder, found)
    if not 1 <= len(found.notebooks) <= MOST_NOTEBOOKS:
        limit = f"1 to {MOST_NOTEBOOKS:,} notebooks"
        raise ValueError(f"{folder} must hold {limit}, not {len(found.notebooks):,}.")
    return found


def _search(folder: Path, found: Submissions) -> None:
    handed_out = [path.name for path in originals() if path.suffix != ".ipynb"]
    for path in sorted(folder.iterdir()):
        if path.name.startswith(HIDDEN) or path.name in handed_out:
            continue
        try:
            if path.is_dir() and path.is_symlink():  # it could lead to another student's work
                found.others[path] = "is a link to a folder: copy that folder here to mark it"
            elif path.is_dir():
                _search(path, found)
            elif _is_notebook(path):
                found.notebooks.append(path)
            elif path.suffix.lower() == ".zip":
                found.others[path] = "is a zip file: unpack it to mark what it holds"
            else:
                found.others[path] = "is not a notebook"
        except OSError as error:
            found.others[path] = f"could not be read ({error.strerror})"


def _is_notebook(path: Path) -> bool:
    """Is it a notebook under any name, or one that was exported as a script?"""
    if ".ipynb" in path.name.lower():  # even a damaged one gets a row, with a remark
        return True
    if not _is_readable_size(path):
        return False
    data = path.read_bytes()
    if _is_json(data):
        return b'"cell_type"' in data
    if _is_script(path) and b"cardlab" in data:
        return bool(read_code(data.decode("utf-8-sig", "replace")).checked)
    return False


def _is_json(data: bytes) -> bool:
    return data[:100].decode("utf-8-sig", "replace").lstrip().startswith("{")


def _is_script(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def _is_readable_size(path: Path) -> bool:
    return path.is_file() and path.stat().st_size <= MOST_BYTES


def read_submission(path: Path) -> Notebook:
    """The notebook in a file, which may have been exported as a script."""
    if not _is_readable_size(path):
        raise ValueError(f"This is not a file within the limit of {MOST_BYTES // 10**6} MB.")
    if _is_script(path) and not _is_json(data := path.read_bytes()):
        return _as_notebook(data.decode("utf-8-sig", "replace"))
    return read_notebook(path)


def _as_notebook(script: str) -> Notebook:
    """The whole script as one code cell, followed by the text cells that it holds."""
    cells = [new_code_cell(script)]
    without_markers = CELL_MARKER.sub("", script.replace("\r\n", "\n"))
    for match in TEXT_CELL.finditer(f"\n\n{without_markers}\n\n"):
        if match["string"]:
            cells.append(new_markdown_cell(match["string"]))
        elif match["comments"] and "coding: utf-8" not in match["comments"]:
            cells.append(new_markdown_cell(re.sub(r"(?m)^# ?", "", match["comments"])))
    return new_notebook(cells=cells)


def files_beside(path: Path) -> list[Path]:
    """The modules and data that a notebook may need from its own folder."""
    files = [file for file in path.parent.iterdir() if file.suffix.lower() in SUPPORTING]
    # Unlike Path's methods, os.path.isfile answers False for a file that it may not look at.
    return [file for file in files if os.path.isfile(file) and _is_readable_size(file)]  # noqa: PTH113
