"""Time `cardlab mark` beside running the notebooks in turn; or, given "large", for 300 of them."""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from cardlab.classroom.cells import read_code
from cardlab.classroom.course import course
from cardlab.classroom.marks import mark_folder
from cardlab.exercises.checker import EXERCISES
from cardlab.exercises.feedback import source_of


def marking(lesson: int, students: int, and_in_turn: bool = False) -> float:
    """The seconds to mark so many solved copies of a lesson."""
    notebook = deepcopy(next(x for x in course() if x.number == f"{lesson:02}").notebook)
    for cell in notebook.cells:
        if "exercise" not in cell.metadata.get("tags", []):
            continue
        (name,) = read_code(cell.source).checked
        cell.source = f"{source_of(EXERCISES[name].solution)}\ncheck({name})"
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        for student in range(students):
            nbformat.write(notebook, Path(folder, f"{student}.ipynb"))
        start, peak, us = time.monotonic(), 0, psutil.Process()
        job = pool.submit(mark_folder, Path(folder))
        while wait([job], 1).not_done:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [us, *us.children(True)]))
        seconds = time.monotonic() - start
    assert all(set(row.marks.values()) == {"passed"} and not row.remarks for row in job.result())
    print(f"{students} of lesson {lesson:02}: {seconds:.0f} s, {peak / 1e6:.0f} MB", flush=True)
    if and_in_turn:
        start = time.monotonic()
        for _ in range(students):
            NotebookClient(deepcopy(notebook)).execute()
        print(f"  {seconds / (time.monotonic() - start):.2f} of running them in turn", flush=True)
    return seconds


if __name__ == "__main__":
    if "large" not in sys.argv:
        marking(3, 30, and_in_turn=True)
    else:
        print(f"  {marking(1, 300) / marking(1, 30):.1f} times as long")
