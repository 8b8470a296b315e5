"""Time `cardlab mark` on a class of solved notebooks, beside another version of cardlab.

    python tools/measure_marking.py [COMMIT]

Both versions mark the lessons as COMMIT has them; it defaults to the latest release. The time is
that of the processor, for the command and all that it starts, so a busy machine changes it little.
This needs Unix.
"""

import csv
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import nbformat

from cardlab.classroom.cells import read_code
from cardlab.classroom.course import has_tag, read_notebook
from cardlab.exercises.feedback import source_of
from cardlab.exercises.registry import EXERCISES

RELEASE = "630707a"
CLASSES = [("01", 4), ("03", 4)]  # a lesson, and how many students hand it in
HERE = Path(__file__).resolve().parent.parent


def write_class(lesson: Path, students: int, folder: Path) -> None:
    notebook = read_notebook(lesson)
    for cell in notebook.cells:
        if has_tag(cell, "exercise"):
            (name,) = read_code(cell.source).checked
            cell.source = f"{source_of(EXERCISES[name].solution)}\ncheck({name})"
    folder.mkdir()
    for student in range(students):
        nbformat.write(notebook, folder / f"{student}.ipynb")


def seconds_to_mark(folder: Path, source: Path) -> float:
    """The processor time that the cardlab in `source` takes to give everyone full marks."""
    command = [sys.executable, "-m", "cardlab", "mark", folder.name]
    environment = os.environ | {"PYTHONPATH": str(source)}
    before = os.times()
    subprocess.run(command, cwd=folder.parent, env=environment, check=True, capture_output=True)
    after = os.times()
    with (folder.parent / "marks.csv").open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            assert row["passed"] == row["out of"] and not row["remarks"], row
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def main(commit: str) -> None:
    archive = subprocess.check_output(["git", "archive", commit], cwd=HERE)
    with tempfile.TemporaryDirectory() as name:
        other = Path(name, "other")
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(other, filter="data")
        subprocess.run([sys.executable, "-m", "compileall", "-q", other, HERE / "cardlab"])
        for number, students in CLASSES:
            (lesson,) = other.glob(f"notebooks/{number}*.ipynb")
            folder = Path(name, number)
            write_class(lesson, students, folder)
            then = seconds_to_mark(folder, other) / students
            now = seconds_to_mark(folder, HERE) / students
            print(f"Lesson {number}: {now:.1f} s a notebook, {now / then:.2f} of {commit}'s time")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else RELEASE)
