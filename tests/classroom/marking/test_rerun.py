"""Notebooks of made-up exercises, so that one kernel can try many cases."""

import random
import sys
import threading
import time

import psutil
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from cardlab.classroom.course import course
from cardlab.classroom.marking import rerun as rerun_module
from cardlab.classroom.marking.installs import installs
from cardlab.classroom.marking.jobs import Event, Job, Kind
from cardlab.classroom.marking.processes import KILLED, OUT_OF_TIME, Run
from cardlab.classroom.marking.rerun import Trouble, rerun
from cardlab.exercises import checker
from cardlab.exercises.registry import EXERCISES

MODULE = """
from cardlab.exercises import exercise

for number in range(40):
    def solution():
        return 7
    solution.__name__ = f"f{number}"
    exercise(solution)(lambda attempt: attempt.agrees([()]))
"""
OPENING = "import sevens\nfrom cardlab.exercises import check"


@pytest.fixture
def mark(tmp_path):
    def mark(cells, exercises, seconds=60, files=()):
        """The outcome for these cells, in which f0, f1 and so on must return 7."""
        module = tmp_path / "sevens.py"
        module.write_text(MODULE)
        names = tuple(f"f{number}" for number in range(exercises))
        job = Job((OPENING, *cells), names, seconds, module)
        return rerun(job, [*files, module], threading.Event())

    return mark


def statuses(outcome):
    return [outcome.results[f"f{number}"].status for number in range(len(outcome.results))]


def test_each_kind_of_cell_gets_its_mark(mark, tmp_path):
    (tmp_path / "seven.txt").write_text("7")
    cases = {
        "import absent\nX = 7\ndef f0():\n    return X\ncheck(f0)": "passed",
        "def f1():\n    return later()\ncheck(f1)": "passed",
        "def later():\n    return 7\nfor g in [later]:\n    check(g, 'f2')": "passed",
        "def f3():\n    return 7\ncheck(f3)\ndef f3():\n    return 8\ncheck(f3)": "passed",
        "import asyncio\nY = await asyncio.sleep(0, 7)\nf4 = lambda: Y": "passed",
        "Z = int(open('seven.txt').read())\nprint('♠')\nf5 = lambda: Z": "passed",
        "import sys\nQUICK = 'nbformat' not in sys.modules\nf6 = lambda: 7 * QUICK": "passed",
        "import absent as a\nW = a.seven\ndef f7():\n    return W\ncheck(f7)": "not marked",
        "def f8():\n    import absent\ncheck(f8)": "not marked",
        "from absent import fast\n@fast\ndef f9():\n    return 7\ncheck(f9)": "not marked",
        "def f10():\n    return misspelt\ncheck(f10)": "failed",
        "def f11(:\n    return 7\ncheck(f11)": "failed",
        "def f12():\n    ...\ncheck(f12)": "not tried",
        "# f13 was deleted": "not tried",
        "def f14():\n    return 7\n\n check(f14)": "passed",
    }
    outcome = mark(cases, len(cases), files=[tmp_path / "seven.txt", tmp_path / "locked.csv"])
    assert statuses(outcome) == list(cases.values())
    assert outcome.results["f7"].cause == "It uses W, whose import or definition did not run here."
    assert "misspelt" not in outcome.results["f7"].message
    assert "line 2 of your cell" in outcome.results["f10"].message


def test_a_trouble_has_the_line_at_fault(mark):
    outcome = mark(["x = 1\nimport absent", "def f0():\n    if x\n        return 7"], 1)
    assert [outcome.troubles[cell].line for cell in (1, 2)] == ["import absent", "if x"]


def test_no_result_holds_the_key_to_a_question():
    for lesson in course():
        for name in lesson.exercises:
            exercise = EXERCISES[name]
            if exercise.test.__qualname__.startswith("question."):
                told = checker.mark(exercise.solution, name)
                event = Event(Kind.MARK, 0, 0, name=name, status=told.status, message=told.message)
                assert (
                    rerun_module._result(None, None, event).message == "That is the right choice."
                )
    assert told.status == "passed"


@pytest.mark.slow
def test_installs_are_skipped_and_the_rest_of_their_cells_is_not(mark, tmp_path):
    """A file stands in for the installer, so a command that did run would leave a trace."""
    pip = tmp_path / "pip.py"
    pip.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    command = f"{sys.executable} {pip} install x"
    cells = [
        f"!{command}",
        f"lines = !{command}",
        f"%%bash\n{command}",
        f"import os\ncommand = {command!r}\nif True:\n    os.system(command)\n    f0 = lambda: 7",
        "import subprocess\ndef get():\n    subprocess.run(command.split(), check=True)\nget()",
        "pip install seaborn",
        "print('pip install seaborn')  # pip install it",
    ]
    outcome = mark(cells, 1)
    assert not (tmp_path / "ran").exists()
    troubles = {cell: trouble.what for cell, trouble in outcome.troubles.items()}
    assert troubles == dict.fromkeys(range(1, 7), "installs something, which was skipped")
    assert statuses(outcome) == ["passed"]


@pytest.mark.parametrize(
    "command",
    ["python -m pip install x", ["pip3.12", "-q", "install"], "uv add x", "conda install x"],
)
def test_what_is_an_install(command):
    assert installs(command)
    assert not installs("pip list")


@pytest.mark.slow
def test_a_lost_kernel_costs_one_statement_and_its_processes_end_with_it(mark, tmp_path):
    pids = tmp_path / "pids"
    start = (
        "import subprocess, sys\n"
        "for apart in True, False:\n"
        "    sleep = [sys.executable, '-c', 'import time; time.sleep(200)']\n"
        "    child = subprocess.Popen(sleep, start_new_session=apart)\n"
        f"    print(child.pid, file=open({str(pids)!r}, 'a'), flush=True)"
    )
    endless = "X = 7\nwhile True: Y = print('again')\nf0 = lambda: X\nf1 = lambda: Y"
    outcome = mark([start, endless], 2, seconds=3)
    assert statuses(outcome) == ["passed", "not marked"]
    assert outcome.troubles == {2: Trouble("while True: Y = print('again')", "ran out of time")}
    started = [int(pid) for pid in pids.read_text().split()]
    assert len(started) == 4
    deadline = time.monotonic() + 30
    while any(map(is_alive, started)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.slow
def test_a_kept_worker_leaves_no_files_behind(mark, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    as_on_windows = "from cardlab.exercises import limits\nlimits.FORK = False"
    assert statuses(mark([as_on_windows, "f0 = lambda: 7"], 1)) == ["passed"]
    assert list(temporary.iterdir()) == []


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_trouble_in_the_marking_is_never_a_failure(monkeypatch):
    def lose_each_kernel(job, files, stop):
        if not job.lost_checks:
            return Run([Event(Kind.CHECK, 0, 0, name="f0")], KILLED)
        events = [Event(Kind.MARK, 0, 1, name="f1", status="failed", message="Wrong.")]
        if job.essentials_only:
            events.append(Event(Kind.MARK, 0, 2, name="f2", status="failed"))
        return Run([*events, Event(Kind.STATEMENT, 1, len(job.lost_statements))], OUT_OF_TIME)

    monkeypatch.setattr(rerun_module, "run_in_kernel", lose_each_kernel)
    cells = ("check(f0); check(f1); check(f2)", "slow()\n" * 20, "check(f3)")
    outcome = rerun(Job(cells, ("f0", "f1", "f2", "f3"), 1), [], None)
    assert statuses(outcome) == ["not marked", "failed", "not marked", "not marked"]
    assert outcome.results["f0"].cause == "Its check killed the kernel."


NOISE = [
    "import absent",
    "from google.colab import drive",
    "%matplotlib absent",
    "%load_ext absent",
    "%env A=1",
    "# I had to pip install cardlab",
    "print('pip install x, and check(f0)')",
    "1 / 0",
    "improt os",
    "print((1)",
    "text = '''\ndef f0(\n'''",
    "raise SystemExit",
    "X{n} = 8",
    "1 / 0\nX{n} = 8",
    "assert False\ndef f{n}():\n    return 8",
]
CHECKS = ["check(f{n})", "print(check(f{n}))", "if True:\n    print(check(f{n}, name='f{n}'))"]


def generated_cells(rng, n):
    """A right answer, cut into cells at random and strewn with what students leave about."""
    parts = ["X{n} = 7", "def f{n}():\n    return X{n}", rng.choice(CHECKS)]
    cells = [[]]
    for part in parts:
        for piece in [*rng.sample(NOISE, rng.choice([0, 0, 1, 2])), part]:
            if rng.random() < 0.6:
                cells.append([])
            cells[-1] += piece.format(n=n).splitlines()
    indents = [rng.choice(["", "", "  "]) for _ in cells]
    return ["\n".join(i + line for line in cell) for i, cell in zip(indents, cells, strict=True)]


@pytest.mark.slow
def test_what_passes_in_the_students_own_run_all_is_marked_passed(mark, tmp_path):
    rng = random.Random(1)
    groups = [generated_cells(rng, n) for n in range(40)]
    outcome = mark([cell for group in groups for cell in group], 40)

    cells = [[new_code_cell(source) for source in group] for group in groups]
    notebook = new_notebook(cells=[new_code_cell(OPENING)])
    notebook.cells += [cell for group in cells for cell in group]
    NotebookClient(notebook, allow_errors=True).execute(cwd=tmp_path)
    passed_there = [n for n, group in enumerate(cells) if "✓ Passed" in str(group[-1].outputs)]
    assert 10 < len(passed_there) < 40
    assert [groups[n] for n in passed_there if statuses(outcome)[n] != "passed"] == []
