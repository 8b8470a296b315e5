"""Mark a class: run every notebook again in a scratch folder, and check its exercises afresh."""

import ast
import csv
import io
import os
import re
import runpy
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from html import escape
from itertools import count
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from IPython.core.inputtransformer2 import TransformerManager
from IPython.display import publish_display_data
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook
from tqdm import tqdm

from cardlab.arguments import whole_number
from cardlab.classroom.lessons import Lesson, Notebook, course, read_notebook, recognise
from cardlab.exercises.checker import EXERCISES, Exercise, mark
from cardlab.files import write_whole

MOST_NOTEBOOKS, MOST_BYTES = 2000, 50_000_000
KERNEL_BYTES = 3_000_000_000
ANSWER = "application/vnd.cardlab.answer+json"
BESIDE = (".py", ".csv", ".txt", ".json", ".xlsx", ".pbn")  # what a notebook may need with it
INSTALLS = re.compile(r"""(pip3?|conda|mamba)['", ]+install""")


@dataclass
class Row:
    """What is known about one notebook."""

    notebook: str
    lesson: str = ""
    marks: dict[str, str] = field(default_factory=dict)
    causes: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    written: str = ""
    key: str = ""  # what is really wrong with this student's dealer


def mark_folder(folder: Path, exercises: Path | None = None, seconds: int = 60) -> list[Row]:
    """A row for each notebook below `folder`. `exercises` is the teacher's own module."""
    seconds = whole_number(seconds, "The seconds for one cell", 1)
    paths, own = _notebooks_in(folder), _exercises_in(exercises) if exercises else []
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))  # each thread waits on one kernel
    try:
        rows = pool.map(partial(_mark_notebook, folder, exercises, own, seconds), paths)
        return list(tqdm(rows, "Marking", len(paths), unit=" notebooks"))
    finally:
        pool.shutdown(cancel_futures=True)


def _notebooks_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. If it is a zip file, unpack it first.")
    paths = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        # Browsers add endings, as in 03.ipynb.json. A zip file gets a row, to say that it is there.
        names = [name for name in files if re.search(r"(?i)^(?!\._).*\.(ipynb|zip$)", name)]
        paths += [Path(parent, name) for name in names]
    if not 1 <= len(paths) <= MOST_NOTEBOOKS:
        raise ValueError(f"{folder} must hold 1 to {MOST_NOTEBOOKS:,} notebooks, not {len(paths)}.")
    return sorted(paths)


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


def _mark_notebook(
    folder: Path, module: Path | None, own: Sequence[str], seconds: int, path: Path
) -> Row:
    row = Row(path.relative_to(folder).as_posix())
    try:
        if path.suffix.lower() == ".zip":
            raise ValueError("This is a zip file: unpack it, and mark again.")
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise ValueError(f"This is no file within the limit of {MOST_BYTES // 10**6} MB.")
        notebook = read_notebook(path)
        cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        code, lesson = "\n".join(cells), recognise(notebook)
        names = [*(lesson.exercises if lesson else ())]
        names += [
            n for n in [*EXERCISES] if re.search(rf"(?m)^check\({n}\)", code) and n not in names
        ]
        names += [n for n in own if re.search(rf"(?m)^def {n}\(", code) and n not in names]
        if lesson:
            row.lesson, row.written = lesson.name[:2], _written(notebook, lesson)
        elif not names:
            raise ValueError("This is none of the lessons, and was not run.")
        for name in dict.fromkeys(re.findall(r"(?m)^check\((\w+)\)", code)):
            if name not in names:
                row.remarks.append(f"{name} is not a known exercise; give its file to --exercises.")
        jobs = {f"Code cell {number}": cell for number, cell in enumerate(cells, 1)}
        while names and not _run(row, jobs, names, partial(_kernel, path, module, seconds)):
            pass
        for name in names:
            if not re.search(rf"(?m)^\s*(def {name}\b|{name} *=)", code):
                row.remarks.append(f"{name} is missing from the notebook.")
            elif not re.search(rf"(?m)^[^#\n]*check\({name}\b", code):
                row.remarks.append(f"The check of {name} was deleted; it is marked all the same.")
    except Exception as error:  # whatever befalls one notebook, the others must be marked
        row.remarks.append(
            str(error) if isinstance(error, ValueError) else f"Not marked: {error!r}"
        )
    return row


def _run(row: Row, cells: dict[str, str], names: Sequence[str], kernel: Any) -> bool:
    """Run the cells and check the exercises. If the kernel is lost, mend `cells` for another try.

    A cell in trouble is cut down to its imports and definitions, which other cells may need.
    """
    with kernel() as run:
        for label in cells.copy():
            if INSTALLS.search(cells[label]):
                row.remarks.append(f"{label} installs something, which was skipped.")
                cells[label] = _definitions(cells[label])
            while cells[label]:
                try:  # the exercises are checked at the end, and once is enough
                    run(re.sub(r"(?m)^check\(\w+\) *$", "", cells[label]))
                    break
                except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
                    row.remarks.append(f"{label} {_trouble(error)}.")
                    rest = _definitions(cells[label])
                    cells[label] = "" if rest == cells[label] else rest
                    if not isinstance(error, CellExecutionError):
                        return False
        for name in (name for name in names if name not in row.marks):
            row.marks[name] = "failed"  # unless the check says otherwise
            try:
                answer = run(f"__import__('{__name__}', fromlist='x').answer({name!r}, globals())")
            except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
                row.remarks.append(f"The check of {name} {_trouble(error)}.")
                return False
            row.marks[name], row.causes[name], row.key = answer
    return True


def _trouble(error: Exception) -> str:
    if not isinstance(error, CellExecutionError):
        return "ran out of time" if isinstance(error, CellTimeoutError) else "killed the kernel"
    if error.ename == "StdinNotImplementedError":
        return "waits for input()"
    return f"raised {error.ename}: {error.evalue[:80]}"


def _definitions(code: str) -> str:
    with suppress(SyntaxError, ValueError, RecursionError):
        statements = ast.parse(TransformerManager().transform_cell(code)).body
        kinds = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef
        return "\n".join(ast.unparse(node) for node in statements if isinstance(node, kinds))
    return ""


class _Client(NotebookClient):
    """Keeps no output but our own, so that endless printing costs no memory."""

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        if msg["msg_type"] == "status" or ANSWER in msg["content"].get("data", {}):
            return super().process_message(msg, cell, cell_index)
        return None


@contextmanager
def _kernel(path: Path, module: Path | None, seconds: int) -> Iterator[Any]:
    """Start this very Python in a scratch folder, and yield a function that runs code in it."""
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = _Client(new_notebook(cells=[new_code_cell()]), manager, shutdown_kernel="immediate")
    client.record_timing, client.startup_timeout = False, 300

    def run(code: str, limit: int = seconds) -> Any:
        client.timeout = limit
        outputs = client.execute_cell(new_code_cell(code), 0).outputs
        return outputs[-1].data[ANSWER] if outputs else None

    quiet = {"stdout": DEVNULL, "stderr": DEVNULL, "env": os.environ | {"OMP_NUM_THREADS": "1"}}
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        client.setup_kernel(cwd=scratch, cleanup_kc=True, **quiet),
    ):
        teachers = module and str(module.resolve())
        run(f"__import__('{__name__}', fromlist='x').prepare({teachers!r})", 300)
        for file in [*path.parent.iterdir(), *filter(None, [module])]:  # the teacher's copy last
            if file.suffix in BESIDE and file.is_file() and file.stat().st_size < MOST_BYTES:
                shutil.copyfile(file, Path(scratch, file.name))
        yield run


# These two are called inside the student's kernel.

_trusted: dict[str, Exercise] = {}


def prepare(module: str | None) -> None:
    """Before the student's cells: note the real exercises, and cap the memory where Linux can."""
    if module:
        runpy.run_path(module)
    _trusted.update(EXERCISES)
    if sys.platform == "linux":
        psutil.Process().rlimit(psutil.RLIMIT_DATA, (KERNEL_BYTES, KERNEL_BYTES))


def answer(name: str, names: dict[str, Any]) -> None:
    """After them: send back one exercise's status and cause, and the key to the dealer."""
    EXERCISES.update(_trusted)
    typed = any(re.search(rf"(?m)^def {name}\b", cell) for cell in names.get("In", []))
    status, cause = ("failed", "Its cell did not run.") if typed else ("not tried", "")
    if callable(names.get(name)):
        result = mark(names[name], name)
        status, cause = result.status, result.cause
    publish_display_data({ANSWER: [status, cause, getattr(names.get("dealer"), "key", "")]})


def _written(notebook: Notebook, lesson: Lesson) -> str:
    """The student's own text: in new cells, under the lesson's words, or where it was asked for."""
    given = {cell.id: cell for cell in lesson.notebook.cells}
    known = {line.strip() for cell in given.values() for line in cell.source.splitlines()}
    lines = []
    for cell in (cell for cell in notebook.cells if cell.cell_type != "code"):
        first = given.get(cell.get("id"))
        # Any other change is more likely to be the wording of an earlier version of the lesson.
        if not first or first.source in cell.source or "written" in first.metadata.get("tags", []):
            lines += [line for line in cell.source.splitlines() if line.strip() not in {"", *known}]
    return "\n".join(lines)


def write_marks(rows: Sequence[Row], path: Path) -> list[Path]:
    """Write the table, and any written answers beside it. What they replace is kept."""
    names = [name for name in _exercise_order() if any(name in row.marks for row in rows)]
    table: list[list[Any]] = [["notebook", "lesson", "passed", "out of", *names, "remarks"]]
    for row in rows:
        passed, remarks = list(row.marks.values()).count("passed"), " ".join(row.remarks)
        # A spreadsheet would run a cell that starts with = or the like. ./ keeps it a path.
        notebook = re.sub(r"^(?=[=+\-@\s])", "./", row.notebook)
        marks = [row.marks.get(name, "") for name in names]
        table.append(
            [_plain(notebook), row.lesson, passed, len(row.marks), *marks, _plain(remarks)]
        )
    files = {path: _workbook(table) if path.suffix.lower() == ".xlsx" else _csv(table)}
    if writers := [row for row in rows if row.written or row.key]:
        files[path.with_name(f"{path.stem}-answers.html")] = _answers_page(writers)
    for file, data in files.copy().items():
        if file.is_file() and (old := file.read_bytes()) != data:
            spares = (file.with_stem(f"{file.stem}-old{n}") for n in count(1))
            files[next(spare for spare in spares if not spare.exists())] = old
    write_whole(files)
    return list(files)


def most_missed(rows: Sequence[Row]) -> str:
    """The exercises that the most students did not pass, each with its commonest diagnosis."""
    marks, causes = defaultdict(list), defaultdict[str, Counter[str]](Counter)
    for row in rows:
        for name, status in row.marks.items():
            marks[name].append(status)
            causes[name].update(filter(None, [row.causes.get(name)]))
    lines = []
    for name in sorted(marks, key=lambda name: marks[name].count("passed") - len(marks[name]))[:5]:
        failed, untried = marks[name].count("failed"), marks[name].count("not tried")
        if failed or untried:
            missed = f"{failed + untried} of {len(marks[name])}"
            lines.append(f"  {name}: missed by {missed} ({failed} failed, {untried} not tried)")
            lines += [f"      {n} × {_plain(cause)}" for cause, n in causes[name].most_common(1)]
    return "\n".join(["Most missed:", *lines]) if lines else "No exercise was missed."


def _exercise_order() -> list[str]:
    return list(dict.fromkeys([*(n for lesson in course() for n in lesson.exercises), *EXERCISES]))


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


def _answers_page(rows: Sequence[Row]) -> bytes:
    page = '<!doctype html><meta charset="utf-8"><title>Written answers</title>'
    page += (
        '<body style="font:16px/1.5 sans-serif;max-width:44em;margin:auto;white-space:pre-wrap">'
    )
    for row in rows:
        page += f"<h2>{escape(row.notebook)}</h2><p>{escape(row.written or 'Nothing written.')}</p>"
        if row.key:
            page += f'<p style="background:#eee;padding:8px"><b>Key.</b> {escape(row.key)}</p>'
    return page.encode(errors="replace")
