"""The files that a marking leaves. Nothing is lost: neither this marking, nor what it replaces."""

import csv
import io
import os
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from cardlab.arguments import one_of
from cardlab.classroom.marking.gradebook import (
    Gradebook,
    Table,
    notebooks_table,
    students_table,
    upload_table,
)
from cardlab.classroom.marking.pages import FEEDBACK_TITLE, answers_page, feedback_pages
from cardlab.classroom.marking.roster import Roster
from cardlab.files import write_whole
from cardlab.messages import printable

FORMULA = re.compile(r"[=+\-@\s]")  # a spreadsheet would run a cell that starts so


@dataclass(frozen=True)
class Outputs:
    """`table` is such as marks.csv, and the other files stand beside it. `feedback` is a folder."""

    table: Path
    feedback: Path | None

    def try_now(self) -> None:
        """Make the folders, and find out before the wait whether anything stands in the way."""
        one_of(self.table.suffix.lower(), "The ending of --output", (".csv", ".xlsx"))
        if self.table.is_dir():
            raise ValueError(f"{self.table} is a folder: name a file for the marks.")
        if self.feedback and self.table.resolve().is_relative_to(self.feedback.resolve()):
            raise ValueError(f"--feedback needs a folder of its own, without {self.table} in it.")
        for folder in self.table.parent, self.feedback or self.table.parent:
            if folder.exists() and not (folder.is_dir() and os.access(folder, os.W_OK)):
                raise ValueError(f"{folder} must be a folder that can be written in.")
            folder.mkdir(parents=True, exist_ok=True)

    def include(self, path: Path) -> bool:
        """Is this file or folder one that an earlier marking left?"""
        folder = path.parent.resolve()
        if self.feedback:
            feedback = self.feedback.resolve()
            is_old_folder = re.fullmatch(re.escape(str(feedback)) + r"-old\d+", str(path.resolve()))
            if is_old_folder or (folder == feedback and path.suffix == ".html"):
                return True
        stems = re.escape(self.table.stem) + r"(-students|-answers|-upload)?(-(old|new)\d+)?"
        is_beside = folder == self.table.parent.resolve() and path.is_file()
        return is_beside and bool(re.fullmatch(stems, path.stem))

    def save(self, book: Gradebook, roster: Roster | None) -> list[str]:
        """Write the files, and return the lines that say where they are."""
        stem = self.table.stem
        ending = self.table.suffix
        files = {
            self.table.name: _as_file(notebooks_table(book), ending),
            f"{stem}-students{ending}": _as_file(students_table(book), ending),
            f"{stem}-answers.html": answers_page(book),
        }
        if roster:
            files[f"{stem}-upload.csv"] = _as_file(upload_table(book, roster.headings), ".csv")
        written = []
        detours = []
        for name, data in files.items():
            path = self.table.with_name(name)
            try:
                _replace(path, data)
                written.append(path)
            except (OSError, ValueError):
                written.append(_free_name(path, "new"))
                write_whole({written[-1]: data})
                detours.append(f"{path} could not be written. Is it open in another program?")
        lines = [f"Wrote {', '.join(map(str, written))}.", *detours]
        if self.feedback:
            lines += _replace_pages(self.feedback, feedback_pages(book))
        return lines


def _replace(path: Path, data: bytes) -> None:
    """Write a file. An older one is kept, as marks-old1.csv."""
    if path.is_file() and path.read_bytes() != data:
        path.rename(_free_name(path, "old"))
    if not path.is_file():
        write_whole({path: data})


def _replace_pages(folder: Path, pages: dict[str, bytes]) -> list[str]:
    """Write the pages, and move those that they supersede to a folder such as feedback-old1."""
    lines = [f"Wrote a page for each student in {folder}: {len(pages)} in all."]
    there = {path.name: path.read_bytes() for path in folder.glob("*.html")}
    title = f"<title>{FEEDBACK_TITLE}".encode()
    ours = [name for name, data in there.items() if title in data or name in pages]
    if superseded := [name for name in ours if there[name] != pages.get(name)]:
        old = _free_name(folder.resolve(), "old")
        old.mkdir()
        for name in superseded:
            (folder / name).rename(old / name)
        lines.append(f"Moved the earlier pages that differ to {old}: {len(superseded)} in all.")
    write_whole({folder / name: data for name, data in pages.items()})
    return lines


def _free_name(path: Path, word: str) -> Path:
    stem, ending = (path.name, "") if path.is_dir() else (path.stem, path.suffix)
    names = (path.with_name(f"{stem}-{word}{number}{ending}") for number in count(1))
    return next(name for name in names if not name.exists())


def _as_file(table: Table, ending: str) -> bytes:
    """The table as a .csv or .xlsx file, in which all text stays text."""
    lines = [[_as_text(cell) if isinstance(cell, str) else cell for cell in line] for line in table]
    if ending.lower() == ".csv":
        text = io.StringIO()
        csv.writer(text).writerows(lines)
        return text.getvalue().encode("utf-8-sig")  # without the signature, Excel garbles accents

    from openpyxl import Workbook  # slow to import, and seldom needed

    book = Workbook()
    for line in lines:
        book.active.append(line)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _as_text(cell: str) -> str:
    text = printable(cell)
    return f"'{text}" if FORMULA.match(text) else text
