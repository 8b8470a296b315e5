"""A learner's own folder of lessons."""

import os
from pathlib import Path

import nbformat

from cardlab.classroom.course import course, originals, without_spoilers
from cardlab.classroom.handouts import SIGNS_OF_A_HANDOUT, files_with
from cardlab.classroom.server import StillContents
from cardlab.files import write_whole

# Users' Jupyter settings name StillContents by this module.
__all__ = ["StillContents", "copy_lessons", "holds_handout", "write_missing"]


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
    files = {path.name: path.read_bytes() for path in originals()}
    for lesson in course():
        files[lesson.name] = nbformat.writes(without_spoilers(lesson.notebook)).encode()
    return write_missing(folder, files)


def holds_handout(folder: Path) -> bool:
    """Did a teacher choose what is in this folder? Then no lesson or solution may be added."""
    lessons = [folder / path.name for path in originals() if path.suffix == ".ipynb"]
    has_pages = any(any(folder.glob(f"{lesson.stem}*.html")) for lesson in lessons)
    has_only_pages = has_pages and not any(lesson.exists() for lesson in lessons)
    return has_only_pages or bool(files_with(SIGNS_OF_A_HANDOUT, folder))
