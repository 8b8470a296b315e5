"""Mark a class: a table with a row for each notebook, the written answers, and what was missed."""

import csv
import io
import os
import re
import runpy
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

from tqdm import tqdm

from cardlab.arguments import whole_number
from cardlab.classroom.course import ORDER, Notebook, course, read_notebook
from cardlab.classroom.editions import Edition, bare, digest, recognise
from cardlab.classroom.rerun import BESIDE, MOST_BYTES, Rerun
from cardlab.exercises.checker import EXERCISES
from cardlab.files import write_whole

MOST_NOTEBOOKS = 2000
CHECK = re.compile(r"""(?m)^[^#\n]*\bcheck\((\w+)(?:,.*["'](\w+))?""")  # or check(mine, "swap")


@dataclass
class Row:
    """What is known about one notebook. The student's own text is HTML, a cell at a time."""

    notebook: str
    lesson: str = ""
    marks: dict[str, str] = field(default_factory=dict)
    causes: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)  # in the lesson's cells
    added: list[str] = field(default_factory=list)  # in new cells
    key: str = ""


def files_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """The notebooks below a folder, and other files that may have been handed in instead."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. If it is a zip file, unpack it first.")
    notebooks, others = [], []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            if ".ipynb" in path.name.lower() or (path.suffix == ".json" and _has_cells(path)):
                notebooks.append(path)  # browsers change endings, as in 03.ipynb.txt
            elif path.suffix not in (*BESIDE, ".md") and not path.stem.endswith("-answers"):
                others.append(path)
    if not 1 <= len(notebooks) <= MOST_NOTEBOOKS:
        limit = f"1 to {MOST_NOTEBOOKS:,} notebooks"
        raise ValueError(f"{folder} must hold {limit}, not {len(notebooks):,}.")
    return sorted(notebooks), sorted(others)


def _has_cells(path: Path) -> bool:
    return path.is_file() and path.stat().st_size < MOST_BYTES and b'"cells"' in path.read_bytes()


def mark_folder(folder: Path, exercises: Path | None = None, seconds: int = 60) -> list[Row]:
    """A row for each notebook below `folder`. `exercises` is the teacher's own module."""
    seconds, (paths, _) = whole_number(seconds, "The seconds for one cell", 1), files_in(folder)
    own = _exercises_in(exercises) if exercises else []
    rows = [Row(path.relative_to(folder).as_posix()) for path in paths]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:  # each thread waits on a kernel
        jobs = [pool.submit(_mark, row, folder / row.notebook, exercises, seconds) for row in rows]
        with suppress(KeyboardInterrupt):  # keep what has been marked so far
            list(tqdm(as_completed(jobs), "Marking", len(jobs), unit=" notebooks"))
        pool.shutdown(cancel_futures=True)
    for row, job in zip(rows, jobs, strict=True):
        if job.cancelled():
            row.remarks.append("Not marked: the marking was interrupted.")
        elif error := job.exception():  # whatever befalls one notebook, the others are marked
            why = error if isinstance(error, ValueError) else repr(error)
            row.remarks.append(f"Not marked: {why}")
        peers = [other for other in rows if other.lesson == row.lesson and other.marks]
        for name in (name for name in own if row.marks and name not in row.marks):
            if 2 * sum(name in other.marks for other in peers) > len(peers):
                row.marks[name] = "not tried"
                row.remarks.append(f"{name} is missing from the notebook.")
    return rows


def _exercises_in(module: Path) -> list[str]:
    """Run the teacher's module, and return the names of the exercises that it sets."""
    before = EXERCISES.copy()
    try:
        runpy.run_path(str(module))
    except Exception as error:
        raise ValueError(f"{module} could not be run: {error!r}") from error
    names = [name for name in EXERCISES if EXERCISES[name] is not before.get(name)]
    if not names:
        raise ValueError(f"{module} sets no exercise: it must be a .py file that uses @exercise.")
    return names


def _mark(row: Row, path: Path, module: Path | None, seconds: int) -> None:
    """Fill in the row for one notebook."""
    if not path.is_file() or path.stat().st_size > MOST_BYTES:
        raise ValueError(f"This is no file within the limit of {MOST_BYTES // 10**6} MB.")
    notebook = read_notebook(path)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    code, lesson = "\n".join(cells), recognise(notebook)
    defined = re.findall(r"(?m)^def (\w+)", code) + re.findall(r"(?m)^(\w+) *=", code)
    checked = [exercise or function for function, exercise in CHECK.findall(code)]
    in_the_course = {name for known in course() for name in known.exercises}
    names = [*lesson.exercises] if lesson else []
    names += [n for n in EXERCISES if n in checked or (n in defined and n not in in_the_course)]
    if lesson:
        row.lesson = lesson.lesson.number
        _gather_writing(row, notebook, lesson)
    elif not names:
        raise ValueError("This is none of the lessons.")
    rerun = Rerun(cells, names := list(dict.fromkeys(names)))
    if names:
        rerun.run(path, module, seconds)
    row.marks = {name: rerun.marks.get(name, "not tried") for name in names}
    row.causes, row.key = rerun.causes, rerun.key
    for i, trouble in sorted(rerun.troubles.items()):
        opening = cells[i].strip().splitlines()[0][:30]
        row.remarks.append(f'Code cell {i + 1}, "{opening}", {trouble}.')
    for name in dict.fromkeys([*names, *checked]):
        if name not in names:
            row.remarks.append(
                f"{name} is no known exercise: it was renamed, or needs --exercises."
            )
        elif name not in checked and name in defined:
            row.remarks.append(f"The check of {name} was deleted; it is marked all the same.")
        elif name not in checked:
            row.remarks.append(f"{name} is missing from the notebook.")
    if "for Your Name:" in row.key:
        row.remarks.append("No name was given to dealer_for.")


def _gather_writing(row: Row, notebook: Notebook, edition: Edition) -> None:
    """The student's own text: in new cells, under the lesson's words, or where it was asked for."""
    given = edition.lesson.notebook.cells

    def is_own(line: str) -> bool:
        return bool(line.strip()) and digest(bare(line)) not in edition.lines

    for cell in notebook.cells:
        lines = cell.source.split("\n")
        if cell.cell_type == "code" or not any(map(is_own, lines)):
            continue
        html = "\n".join(f"<b>{escape(t)}</b>" if is_own(t) else escape(t) for t in lines)
        ours = [c for c in given if c.id == cell.get("id") or c.source[:40] == cell.source[:40]]
        if not ours:
            row.added.append(html)
        else:
            row.answers.append(html)


def write_marks(rows: Sequence[Row], path: Path) -> list[Path]:
    """Write the table, and any written answers beside it. What they replace is kept."""
    by_lesson = sorted(rows, key=lambda row: ([*ORDER, ""].index(row.lesson), -len(row.marks)))
    names = list(dict.fromkeys(name for row in by_lesson for name in row.marks))
    table: list[list[Any]] = [["notebook", "lesson", "passed", "out of", *names, "remarks", "why"]]
    for row in rows:
        # A spreadsheet would run a cell that starts with = or the like. ./ keeps it a path.
        notebook = _plain(re.sub(r"^(?=[=+\-@\s])", "./", row.notebook))
        score = [[*row.marks.values()].count("passed"), len(row.marks)] if row.marks else ["", ""]
        marks = [row.marks.get(name, "") for name in names]
        why = " ".join(f"{name}: {cause}" for name, cause in row.causes.items() if cause)
        remarks = " ".join(row.remarks)
        table.append([notebook, row.lesson, *score, *marks, _plain(remarks), _plain(why)])
    files = {path: _workbook(table) if path.suffix.lower() == ".xlsx" else _csv(table)}
    if page := _answers_page(rows):
        files[path.with_name(f"{path.stem}-answers.html")] = page.encode(errors="replace")
    for file, data in files.copy().items():
        if file.is_file() and (old := file.read_bytes()) != data:
            spares = (file.with_stem(f"{file.stem}-old{n}") for n in count(1))
            files[next(spare for spare in spares if not spare.exists())] = old
    write_whole(files)
    return list(files)


def most_missed(rows: Sequence[Row]) -> str:
    """The five exercises that the most students did not pass, with their commonest diagnoses."""
    marks = Counter(pair for row in rows for pair in row.marks.items())
    missed = Counter(name for name, status in marks.elements() if status != "passed")
    lines = ["The most missed, up to five:" if missed else "No exercise was missed."]
    for name, total in missed.most_common(5):
        how = f"{marks[name, 'failed']} failed, {marks[name, 'not tried']} not tried"
        lines.append(f"  {name}: missed by {total} of {total + marks[name, 'passed']} ({how})")
        causes = Counter(row.causes[name] for row in rows if row.causes.get(name))
        lines += [f"      {n} × {_plain(cause)}" for cause, n in causes.most_common(1)]
    return "\n".join(lines)


def _plain(text: str) -> str:
    """Text without the characters that would steer a terminal or spoil a workbook."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)


def _csv(table: list[list[Any]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(table)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _workbook(table: list[list[Any]]) -> bytes:
    from openpyxl import Workbook  # slow to import, and seldom needed

    book = Workbook()
    for line in table:
        book.active.append(line)
    book.save(file := io.BytesIO())
    return file.getvalue()


def _answers_page(rows: Sequence[Row]) -> str:
    """Each student's words in bold. A new cell that many share is shown once, as the teacher's."""
    copies = Counter(text for row in rows for text in set(row.added))
    shared = [text for text in copies if copies[text] > 2]
    page = "".join(f"<h2>In {copies[text]} notebooks</h2><p>{text}</p>" for text in shared)
    for row in rows:
        texts = row.answers + [text for text in row.added if text not in shared]
        if texts or row.key:
            page += f"<h2>{escape(row.notebook)}</h2>"
            page += "".join(f"<p>{text}</p>" for text in texts or ["Nothing in text cells."])
        if row.key:
            page += f'<p style="background:#eee;padding:8px">Key. {escape(row.key)}</p>'
    style = "font:16px/1.5 sans-serif;max-width:44em;margin:auto;white-space:pre-wrap"
    head = f'<!doctype html><meta charset="utf-8"><title>Answers</title><body style="{style}">'
    return head + page if page else ""
