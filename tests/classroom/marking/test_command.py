"""`cardlab mark` under difficulties: odd files, lost outputs, Ctrl-C, and few open files."""

import csv
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cardlab.classroom.editions import editions
from cardlab.classroom.marking import marks, processes, saving, submissions
from cardlab.classroom.marking.rerun import Outcome, Result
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


def read(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def no_kernel(monkeypatch, tmp_path):
    """Every exercise passes at once. The list holds the jobs that there were."""
    jobs = []

    def rerun(job, files, stop):
        jobs.append(job)
        return Outcome(dict.fromkeys(job.exercises, Result("passed")))

    monkeypatch.setattr(marks, "rerun", rerun)
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "in" / "ann.ipynb", RIGHT)
    return jobs


def test_nothing_that_is_handed_in_vanishes(tmp_path, monkeypatch):
    for name in "bo.txt", "cy/no ending", "__init__/x.JSON", ".hidden/a.ipynb", "__MACOSX/a.ipynb":
        write(tmp_path / name, RIGHT)
    (tmp_path / "notepad.txt").write_bytes(b"\xef\xbb\xbf" + (tmp_path / "bo.txt").read_bytes())
    (tmp_path / "export.py").write_text(RIGHT)
    for name in "helper.py", "report.md", "work.zip", "locked.csv", "~$a.xlsx", "glossary.md":
        (tmp_path / name).write_text("import cardlab")
    read_bytes = Path.read_bytes

    def refuse(path):
        if path.name == "locked.csv":
            raise PermissionError(13, "Permission denied")
        return read_bytes(path)

    monkeypatch.setattr(Path, "read_bytes", refuse)
    found = find_submissions(tmp_path)
    notebooks = ["__init__/x.JSON", "bo.txt", "cy/no ending", "export.py", "notepad.txt"]
    assert [found.name_of(path) for path in found.notebooks] == notebooks
    assert all(submissions.read_submission(path).cells for path in found.notebooks)
    others = {path.name: why for path, why in found.others.items()}
    assert set(others) == {"helper.py", "report.md", "work.zip", "locked.csv"}
    assert others["locked.csv"] == "could not be read (Permission denied)"


@UNIX
def test_a_link_to_a_folder_is_named_and_not_followed(tmp_path):
    write(tmp_path / "cy" / "01.ipynb", RIGHT)
    (tmp_path / "late").symlink_to(tmp_path / "cy")
    found = find_submissions(tmp_path)
    assert [found.name_of(path) for path in found.notebooks] == ["cy/01.ipynb"]
    assert [path.name for path in found.others] == ["late"]


def test_a_released_copy_is_marked_on_its_own_exercises(no_kernel, monkeypatch):
    first = [edition for edition in editions() if edition.lesson.number == "09"][-1]
    monkeypatch.setattr("cardlab.classroom.editions.lines_of", lambda notebook: first.lines)
    write(Path("in/ann.ipynb"), "x = 1")
    assert main(["mark", "in"]) == 0
    assert no_kernel[0].exercises == ("favourites", "rocket_shares", "draw_below")


def test_a_teachers_exercise_is_missed_where_most_copies_have_it():
    rows = [marks.Row(name, results={"crop": Result("passed")}) for name in "abc"]
    for row in rows[:2]:
        row.results["is_red"] = Result("passed")
    rows[0].results["is_rare"] = Result("passed")
    marks._add_deleted_own_exercises(rows, ["is_red", "is_rare"])
    assert list(rows[2].results) == ["crop", "is_red"]
    assert rows[2].results["is_red"].status == "not tried"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--output taken/marks.csv", "marks.csv cannot be written"),
        ("--output folder.csv", "folder.csv is a folder"),
        ("--output marks.pdf", "The ending of --output"),
        ("--feedback taken", "taken cannot be written"),
        ("--roster absent.csv", "absent.csv"),
        ("--roster taken", "names no student"),
        ("--exercises absent.py", "could not be run"),
        ("--exercises taken", "sets no exercise"),
        ("--timeout 0", "seconds"),
    ],
)
def test_bad_options_are_refused_before_the_wait(options, message, no_kernel, capsys):
    Path("taken").touch()
    Path("folder.csv").mkdir()
    assert main(["mark", "in", *options.split()]) == 2
    error = capsys.readouterr().err
    assert message in error
    assert ".cardlab-" not in error
    assert not no_kernel


def test_limits(no_kernel, monkeypatch, capsys):
    Path("empty").mkdir()
    assert main(["mark", "empty"]) == 2
    monkeypatch.setattr(submissions, "MOST_BYTES", 100)
    assert main(["mark", "in"]) == 0
    printed, error = capsys.readouterr()
    assert "must hold 1 to 2,000 notebooks, not 0" in error
    assert "limit" in read("marks.csv")[0]["remarks"]
    assert printed.endswith("No exercise was marked.\n")


def test_the_outputs_folder_is_made_and_is_not_taken_for_a_submission(no_kernel, capsys):
    for _ in range(2):
        assert main(["mark", "in", "--output", "in/a/b.xlsx", "--feedback", "in/back"]) == 0
    assert "Other files" not in capsys.readouterr().out
    assert Path("in/a/b-students.xlsx").exists()
    assert [path.name for path in Path("in/back").iterdir()] == ["ann.html"]


def test_a_table_that_is_open_in_excel_is_written_under_another_name(
    no_kernel, monkeypatch, capsys
):
    Path("marks.csv").write_text("open")
    write_whole = saving.write_whole

    def locked(files):
        if Path("marks.csv") in files:
            raise PermissionError(13, "Permission denied", ".cardlab-1234")
        write_whole(files)

    monkeypatch.setattr(saving, "write_whole", locked)
    assert main(["mark", "in"]) == 0
    assert (
        "marks.csv could not be written, so this marking is in marks-new1.csv"
        in capsys.readouterr().out
    )
    assert read("marks-new1.csv")[0]["hand_at"] == "passed"
    assert Path("marks.csv").read_text() == "open"
    assert not Path("marks-old1.csv").exists()


@pytest.mark.skipif(not WINDOWS, reason="only Windows refuses to replace an open file")
def test_on_windows_a_table_that_is_really_open_is_kept(no_kernel):
    Path("marks.csv").write_text("open")
    with Path("marks.csv").open():
        assert main(["mark", "in"]) == 0
    assert read("marks-new1.csv")[0]["hand_at"] == "passed"
    assert Path("marks.csv").read_text() == "open"
    assert not list(Path().glob(".cardlab-*"))


def test_marks_outlive_their_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    saver = saving.Saver()
    path = saver.save(tmp_path / "unplugged" / "marks.csv", b"marks")
    assert path.read_bytes() == b"marks"
    assert str(path) in saver.detours[0]


def test_a_kernel_that_cannot_start_fails_nobody(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "START", "raise SystemExit")
    write(tmp_path / "ann.ipynb", RIGHT)
    (row,) = marks.mark_all(find_submissions(tmp_path), marks.Settings(), threading.Event())
    assert not row.results
    assert "Python could not be started" in row.remarks[0]


def test_on_windows_a_kernel_has_no_share_in_the_console(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 1, raising=False)
        patch.setattr(subprocess, "CREATE_NO_WINDOW", 2, raising=False)
        patch.setattr(processes.psutil, "Popen", lambda command, **options: options)
        patch.setattr(sys, "platform", "win32")
        options = processes._start(tmp_path)
    assert options["creationflags"] == 3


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
@pytest.mark.parametrize("name", ["CTRL_C_EVENT"] if WINDOWS else ["SIGINT", "SIGTERM"])
def test_an_interruption_keeps_what_is_finished(name, tmp_path):
    began = tmp_path / ".began"
    write(tmp_path / "a.ipynb", RIGHT)
    write(tmp_path / "b.ipynb", f"open({str(began)!r}, 'w')\nimport time\ntime.sleep(50)", RIGHT)
    write(tmp_path / "c.ipynb", RIGHT)
    setting = (
        "import signal; signal.signal(2, signal.default_int_handler); os.cpu_count = lambda: 1"
    )
    marking = start_in_a_terminal(tmp_path, setting)
    while not began.exists():
        assert marking.poll() is None
        time.sleep(0.05)
    interrupt(marking, name)
    printed, error = marking.communicate(timeout=30)
    assert (marking.returncode, error.strip()) == (130, "Stopping, and saving what is finished.")
    assert "Marked 1 of 3" in printed
    rows = read(tmp_path / "marks.csv")
    assert [row["hand_at"] for row in rows] == ["passed", "", ""]
    assert "interrupted" in rows[1]["remarks"]
    students = read(tmp_path / "marks-students.csv")
    assert [row["lesson 01"] for row in students] == ["1", "interrupted", "interrupted"]


@UNIX
@pytest.mark.slow
def test_eight_kernels_at_once_need_fewer_than_256_open_files(tmp_path):
    meeting = tmp_path / ".meeting"
    meeting.mkdir()
    wait_for_eight = (
        f"import os, time\nopen(f'{meeting}/{{os.getpid()}}', 'w')\n"
        f"while len(os.listdir('{meeting}')) < 8:\n    time.sleep(0.1)"
    )
    for number in range(9):
        write(tmp_path / f"{number}.ipynb", wait_for_eight, RIGHT)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))"
    _, error = start(tmp_path, f"{limit}; os.cpu_count = lambda: 8").communicate(timeout=600)
    assert error == ""
    assert [row["hand_at"] for row in read(tmp_path / "marks.csv")] == ["passed"] * 9
