"""`cardlab mark` under difficulties: odd files, lost outputs and Ctrl-C."""

import os
import signal
import subprocess
import sys
import time
from glob import glob
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cardlab.classroom.marking import client, submissions
from cardlab.classroom.marking.submissions import find_submissions
from cardlab.cli import main

RIGHT = """
from cardlab.exercises import check
def hand_at(deck, k):
    return deck[4 * k : 4 * k + 4]
check(hand_at)
"""
WINDOWS = sys.platform == "win32"
UNIX = pytest.mark.skipif(WINDOWS, reason="needs Unix's links or limits")
# Join the console of another process, and send an event to all who share it, as the keys do.
PRESS_ON_WINDOWS = """
import ctypes, sys
pid, event = map(int, sys.argv[1:])
windows = ctypes.windll.kernel32
windows.FreeConsole()
assert windows.AttachConsole(pid)
windows.SetConsoleCtrlHandler(None, True)  # this process shares the console too
assert windows.GenerateConsoleCtrlEvent(event, 0)
"""


def write(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(cell) for cell in cells]), path)


@pytest.fixture
def ann(no_kernel):
    write(Path("in/ann.ipynb"), RIGHT)
    return no_kernel


def test_nothing_that_is_handed_in_vanishes(tmp_path, monkeypatch):
    for name in "bo.txt", "cy/no ending", "__init__/x.JSON", ".hidden/a.ipynb", "__MACOSX/a.ipynb":
        write(tmp_path / name, RIGHT)
    (tmp_path / "notepad.txt").write_bytes(b"\xef\xbb\xbf" + (tmp_path / "bo.txt").read_bytes())
    (tmp_path / "export.py").write_text(RIGHT)
    for name in "helper.py", "report.md", "work.zip", "locked.csv", "~$a.xlsx":
        (tmp_path / name).write_text("import cardlab")
    read_text = Path.read_text

    def refuse(path, *options):
        if path.name == "locked.csv":
            raise PermissionError(13, "Permission denied")
        return read_text(path, *options)

    monkeypatch.setattr(Path, "read_text", refuse)
    found = find_submissions(tmp_path, lambda path: False)
    notebooks = ["__init__/x.JSON", "bo.txt", "cy/no ending", "export.py", "notepad.txt"]
    assert found.notebooks == notebooks
    assert all(submissions.read_submission(tmp_path / path).cells for path in found.notebooks)
    others = found.others
    assert set(others) == {"helper.py", "report.md", "work.zip", "locked.csv"}
    assert others["locked.csv"] == "could not be read (Permission denied)"


@UNIX
def test_a_link_to_a_folder_is_named_and_not_followed(tmp_path):
    write(tmp_path / "cy" / "01.ipynb", RIGHT)
    (tmp_path / "late").symlink_to(tmp_path / "cy")
    found = find_submissions(tmp_path, lambda path: False)
    assert found.notebooks == ["cy/01.ipynb"]
    assert list(found.others) == ["late"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--output taken/marks.csv", "taken must be a folder"),
        ("--output folder.csv", "folder.csv is a folder"),
        ("--output marks.pdf", "The ending of --output"),
        ("--feedback taken", "taken must be a folder"),
        ("--feedback .", "a folder of its own"),
        ("--handout absent", "absent is not a folder"),
        ("--handout own", "checks is_red, which is no known exercise"),
        ("--roster absent.csv", "absent.csv"),
        ("--roster taken", "names no student"),
        ("--exercises absent.py", "There is no file"),
        ("--exercises taken", "sets no exercise"),
        ("--timeout 0", "seconds"),
    ],
)
def test_bad_options_are_refused_before_the_wait(options, message, ann, capsys):
    Path("taken").touch()
    write(Path("own/a.ipynb"), "check(is_red)")
    Path("folder.csv").mkdir()
    assert main(["mark", "in", *options.split()]) == 2
    error = capsys.readouterr().err
    assert message in error
    assert ".cardlab-" not in error
    assert not ann


def test_limits(ann, table, monkeypatch, capsys):
    Path("empty").mkdir()
    assert main(["mark", "empty"]) == 2
    monkeypatch.setattr(submissions, "MOST_BYTES", 100)
    assert main(["mark", "in"]) == 0
    printed, error = capsys.readouterr()
    assert "must hold 1 to 2,000 notebooks, not 0" in error
    assert "limit" in table("marks.csv")["ann.ipynb"]["remarks"]
    assert printed.endswith("No exercise was marked.\n")


def test_the_outputs_folder_is_made_and_is_not_taken_for_a_submission(ann, capsys):
    for _ in range(2):
        assert main(["mark", "in", "--output", "in/a/b.xlsx", "--feedback", "in/back"]) == 0
    assert "Other files" not in capsys.readouterr().out
    assert Path("in/a/b-students.xlsx").exists()
    assert [path.name for path in Path("in/back").iterdir()] == ["ann.html"]


def test_a_notebook_is_given_no_roster_and_no_marks(ann):
    write(Path("01.ipynb"), RIGHT)
    for name in "class.csv", "marks.csv", "data.csv", "in/list.csv", "in/Bo Ray/notes.csv":
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("Name\nAnn\nBo Ray")
    assert main(["mark", "in", "--handout", ".", "--roster", "class.csv"]) == 0
    assert [list(job.files) for job in ann] == [["data.csv"]]


def test_the_feedback_folder_keeps_no_superseded_page(ann):
    write(Path("in/bo.ipynb"), RIGHT)
    write(Path("in/cy.ipynb"), RIGHT)
    command = ["mark", "in", "--feedback", "back"]
    assert main(command) == 0
    first = {path.name: path.read_bytes() for path in Path("back").iterdir()}
    write(Path("in/bo.ipynb"), RIGHT, "# hand_at: failed")
    Path("in/cy.ipynb").unlink()
    assert main(command) == 0
    assert sorted(path.name for path in Path("back").iterdir()) == ["ann.html", "bo.html"]
    old = {path.name: path.read_bytes() for path in Path("back-old1").iterdir()}
    assert old == {name: first[name] for name in ("bo.html", "cy.html")}


def test_a_table_that_is_open_in_excel_is_written_under_another_name(
    ann, table, monkeypatch, capsys
):
    def locked(path, other):
        raise PermissionError(13, "Permission denied")

    Path("marks.csv").write_text("open")
    monkeypatch.setattr(Path, "rename", locked)
    assert main(["mark", "in"]) == 0
    assert "marks.csv could not be written" in capsys.readouterr().out
    assert table("marks-new1.csv")["ann.ipynb"]["hand_at"] == "passed"
    assert Path("marks.csv").read_text() == "open"


@pytest.mark.skipif(not WINDOWS, reason="only Windows refuses to replace an open file")
def test_on_windows_a_table_that_is_really_open_is_kept(ann, table):
    Path("marks.csv").write_text("open")
    with Path("marks.csv").open():
        assert main(["mark", "in"]) == 0
    assert table("marks-new1.csv")["ann.ipynb"]["hand_at"] == "passed"
    assert Path("marks.csv").read_text() == "open"
    assert not list(Path().glob(".cardlab-*"))


@pytest.mark.slow
def test_a_kernel_that_cannot_start_fails_nobody(tmp_path, table, monkeypatch):
    monkeypatch.setattr(client, "OPTIONS", ["--version"])
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "ann.ipynb", RIGHT)
    assert main(["mark", "."]) == 0
    assert "Python could not be started" in table("marks.csv")["ann.ipynb"]["remarks"]
    assert table("marks-students.csv")["ann"]["lesson 01"] == "not marked"


def start(folder, setting, **options):
    """The command, in a Python of its own that first runs `setting`."""
    code = f"import os, sys; {setting}; from cardlab.cli import main; sys.exit(main(['mark', '.']))"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", code], cwd=folder, **pipes, **options)


def start_in_a_terminal(folder, setting):
    if WINDOWS:  # it gets a console of its own, which is not shown
        return start(folder, setting, creationflags=subprocess.CREATE_NO_WINDOW)
    return start(folder, setting, start_new_session=True)


def interrupt(marking, name):
    """Send a signal as a terminal does, to every process that shares it."""
    number = getattr(signal, name)
    if WINDOWS:
        command = [sys.executable, "-c", PRESS_ON_WINDOWS, str(marking.pid), f"{number:d}"]
        subprocess.run(command, check=True)
    else:
        os.killpg(marking.pid, number)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["CTRL_C_EVENT"] if WINDOWS else ["SIGINT"])
def test_an_interruption_keeps_what_is_finished(name, tmp_path, table):
    (temporary := tmp_path / ".temporary").mkdir()
    write(tmp_path / "a.ipynb", RIGHT)
    write(tmp_path / "b.ipynb", "open('began', 'w')\nimport time\ntime.sleep(50)", RIGHT)
    write(tmp_path / "c.ipynb", RIGHT)
    setting = (
        "import signal; signal.signal(2, signal.default_int_handler); os.cpu_count = lambda: 1"
    )
    marking = start_in_a_terminal(tmp_path, f"{setting}; os.environ['TMPDIR'] = {str(temporary)!r}")
    while not glob(f"{temporary}/*/*/work/began"):  # noqa: PTH207 (Path's fails if a folder goes)
        assert marking.poll() is None
        time.sleep(0.05)
    interrupt(marking, name)
    printed, error = marking.communicate(timeout=30)
    assert (marking.returncode, error.strip()) == (130, "")
    assert "Marked 1 of 3" in printed
    assert list(temporary.iterdir()) == []
    rows = list(table(tmp_path / "marks.csv").values())
    assert [row["hand_at"] for row in rows] == ["passed", "", ""]
    assert "interrupted" in rows[1]["remarks"]
    students = table(tmp_path / "marks-students.csv").values()
    assert [row["lesson 01"] for row in students] == ["1", "interrupted", "interrupted"]


def test_an_exercise_whose_cell_the_teacher_emptied_is_not_set(no_kernel, save):
    def empty(cells):
        next(cell for cell in cells if "check(crop)" in cell.source).source = ""

    save(Path("week/01.ipynb"), change=empty)
    save(Path("in/ann.ipynb"), change=empty)
    assert main(["mark", "in", "--handout", "week"]) == 0
    assert no_kernel[0].exercises == ["rank_and_suit", "card_number", "hand_at"]


def test_a_module_that_raises_is_refused(no_kernel, save, capsys):
    save(Path("in/ann.ipynb"))
    Path("ours.py").write_text("1 / 0")
    assert main(["mark", "in", "--exercises", "ours.py"]) == 2
    assert "ours.py could not be run: ZeroDivisionError" in capsys.readouterr().err
