"""Whatever a reader's code does, its check ends as a mark, and the kernel lives."""

import os
import re
import runpy
import subprocess
import sys
import textwrap
import time

import nbformat
import psutil
import pytest
from nbclient import NotebookClient

from cardlab.exercises import worker
from cardlab.exercises.checker import mark
from cardlab.exercises.worker import ENDLESS, GROWING, WAITING

RUNAWAYS = {
    "while True:\n    try:\n        while True: n += 1\n    except:\n        pass": ENDLESS,
    "while True: print(n)": ENDLESS,
    "list(permutations(range(54)))": GROWING,
    "[0] * 10**15": GROWING,
    "sys.exit()": "It ends Python itself",
    "exit()": "It ends Python itself",
    "os._exit(0)": "It ends or crashes Python itself.",
    "input()": "It asks for input()",
    "time.sleep(1e9)": WAITING,
    "return rank_and_suit(n)": "It calls itself without end",
}


def cell_for(body):
    head = "import os, sys, time\nfrom itertools import permutations\ndef rank_and_suit(n):\n"
    return head + textwrap.indent(f"print('at', n)\n{body}", "    ")


@pytest.fixture
def define(tmp_path):
    def run(body):
        (tmp_path / "cell.py").write_text(cell_for(body), encoding="utf-8")
        return runpy.run_path(tmp_path / "cell.py")["rank_and_suit"]

    return run


@pytest.mark.parametrize(("body", "cause"), RUNAWAYS.items())
def test_a_runaway_fails_with_its_cause(body, cause, define, monkeypatch, capfd):
    monkeypatch.setattr(worker, "MEGABYTES", 50)
    if cause in (ENDLESS, WAITING):
        monkeypatch.setattr(worker, "SECONDS" if cause == ENDLESS else "IDLE_SECONDS", 0.3)
    result = mark(define(body))
    assert result.status == "failed"
    assert result.cause.startswith(cause)
    assert result.message.startswith("rank_and_suit(0) ")
    assert "rank_and_suit(0) printed:\n    at 0" in result.message
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
def test_time_spent_waiting_for_the_processor_is_not_counted(monkeypatch):
    def slow(n):
        time.sleep(1 if n == 0 else 0)  # as on a machine that is busy with others
        return n % 13 + 1, n // 13

    monkeypatch.setattr(worker, "SECONDS", 0.8)
    assert mark(slow, "rank_and_suit").status == "passed"


@pytest.mark.slow
def test_a_slow_answer_has_a_limit_for_each_call_and_a_longer_one_in_all(monkeypatch):
    def slow(n):
        until = time.process_time() + 0.012
        while time.process_time() < until:
            pass
        return n % 13 + 1, n // 13

    monkeypatch.setattr(worker, "SECONDS", 0.3)
    assert mark(slow, "rank_and_suit").status == "passed"
    monkeypatch.setattr(worker, "TOTAL_SECONDS", 0.2)
    assert mark(slow, "rank_and_suit").cause == ENDLESS


@pytest.mark.parametrize(
    ("setting", "use"),
    [
        ("from secrets import choice", "choice([1, 2])"),
        ("import threading; lock = threading.Lock()", "with lock: pass"),
        (
            "import ipywidgets; box = ipywidgets.HBox([ipywidgets.Button()])",
            "box.children[0].click()",
        ),
        ("from matplotlib.figure import Figure; ax = Figure().subplots()", "ax.set_title(n)"),
    ],
)
def test_a_function_may_use_the_things_that_a_notebook_holds(setting, use, tmp_path):
    code = f"{setting}\ndef rank_and_suit(n):\n    {use}\n    return n % 13 + 1, n // 13"
    (tmp_path / "cell.py").write_text(code, encoding="utf-8")
    result = mark(runpy.run_path(tmp_path / "cell.py")["rank_and_suit"])
    assert result.status == "passed", result.message


def test_what_cannot_be_copied_is_not_checked_and_so_not_failed():
    ranks = (n % 13 + 1 for n in range(52))
    result = mark(lambda n: (next(ranks), n // 13), "rank_and_suit")
    assert result.status == "not checked"
    assert "'generator' object). Make that one inside your function." in result.message


@pytest.mark.parametrize("command", [["no such program"], [sys.executable, "-c", ""]])
def test_a_worker_that_cannot_start_fails_nobody(command, monkeypatch):
    monkeypatch.setattr(worker, "_idle", [])
    monkeypatch.setattr(worker, "COMMAND", command)
    assert mark(lambda n: n, "rank_and_suit").status == "not checked"


@pytest.mark.slow
def test_a_readers_module_is_checked_as_it_was_imported_and_is_not_run_again(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from cardlab.exercises import check\n"
        "print('once', file=open('log', 'a'), flush=True)\n"
        "def card_number(rank, suit): return 13 * suit + rank - 1\n"
        "print(check(card_number).mark.status)"
    )
    command = [sys.executable, "-c", "import mine"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == ("passed\n", "")
    assert (tmp_path / "log").read_text() == "once\n"


TEACHER = """
from math import prod
def product_of(hand):
    return prod(hand)
@exercise(product_of, "Multiply.")
def _(attempt):
    assert attempt([2, 3]) == 6, "It does not multiply."
"""
HELPER = """
from functools import cache
@cache
def suit_of(n):
    display(n)
    if n == 20:
        exit()
    while n == 21: pass
    return 0 if n < 13 else 1 + suit_of(n - 13)
"""


DRAWING = """
import os, ipywidgets, matplotlib.pyplot as plt
from IPython.display import display as show
label = ipywidgets.Label()
figure, axes = plt.subplots()
plt.close()
def drawing(hand):
    assert not plt.get_fignums()
    open(os.devnull).close()  # IPython has an `open` of its own
    label.value = "changed"
    axes.plot(hand)
    plt.bar(hand, hand)
    plt.show()
    show(ipywidgets.Button())
    return prod(hand)
for _ in range(2):
    check(drawing, "product_of")
assert (label.value, len(axes.lines), plt.get_fignums()) == ("", 0, [])
"""


@pytest.mark.slow
def test_in_a_real_kernel():
    cells = [
        "import warnings; warnings.simplefilter('always')\n"
        "from cardlab.exercises import check, exercise, worker",
        TEACHER + "check(lambda hand: sum(hand), 'product_of')",
        HELPER,
        "check(lambda hand: suit_of(20), 'product_of')",
        DRAWING,
        "worker.SECONDS = 0.5\ncheck(lambda hand: suit_of(34), 'product_of')",
        "suit_of.cache_info().misses",
        "check(product_of)\nprint('after')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=300, kernel_name="python3").execute()
    outputs = [cell.outputs for cell in notebook.cells]
    _, (teacher,), (), (leaves,), drawn, (loops,), (calls,), (passes, after) = outputs
    assert ("✓ Passed" in passes.data["text/html"], after.text) == (True, "after\n")
    assert [output.data["text/plain"][:8] for output in drawn] == ["✓ Passed"] * 2
    assert "It does not multiply." in teacher.data["text/plain"]
    assert "from math import prod" in re.sub("<.*?>", "", teacher.data["text/html"])
    assert "another cell, in your helper suit_of:\n    exit()" in leaves.data["text/plain"]
    assert "in your helper suit_of:\n    while n == 21: pass" in loops.data["text/plain"]
    assert "printed:\n    34\n    21" in loops.data["text/plain"]
    assert calls.data["text/plain"] == "0"  # none of it ran in the kernel


def test_the_memory_limit_is_in_megabytes(define, monkeypatch):
    monkeypatch.setattr(worker, "MEGABYTES", 50)
    body = "import time; held = b'x' * 150_000_000; time.sleep(60)"
    assert "over 50 MB" in mark(define(body)).message


def pid_and(report):
    """The worker's process id, and what `report` returns there."""
    message = mark(lambda n: print(os.getpid(), report()), "rank_and_suit").message
    return message.splitlines()[-1].split()


def test_one_worker_is_kept_and_each_attempt_starts_afresh(tmp_path, monkeypatch):
    cell = {"__name__": "__main__", "seen": []}
    count = type(pid_and)((lambda: seen.append(1) or len(seen)).__code__, cell)  # noqa: F821
    pid, first = pid_and(count)
    assert pid != str(os.getpid())
    assert (pid_and(count), cell["seen"]) == ([pid, first], [])

    monkeypatch.chdir(tmp_path)
    assert pid_and(lambda: os.path.samefile(".", tmp_path)) == [pid, "True"]  # noqa: PTH121


@pytest.mark.slow
def test_a_worker_that_is_stopped_or_killed_is_replaced(define, monkeypatch):
    monkeypatch.setattr(worker, "SECONDS", 0.2)
    first, _ = pid_and(int)
    assert mark(define("sum(range(10**18))")).cause == ENDLESS
    assert not psutil.pid_exists(int(first))
    second, _ = pid_and(int)
    psutil.Process(int(second)).kill()  # while it is idle
    while worker._idle[-1].is_alive():
        time.sleep(0.01)
    assert pid_and(int)[0] not in (first, second)


def test_a_worker_loads_no_library_that_its_check_does_not_need():
    worker.end_workers()
    heavy = "IPython", "ipywidgets", "matplotlib", "scipy"
    result = mark(lambda card: [name for name in heavy if name in sys.modules], "is_face_card")
    assert " gave [], not False." in result.message


KERNEL = """
import os, pathlib, sys
from cardlab.exercises import check, worker
worker.COMMAND[0] = sys.argv[1]
def rank_and_suit(n):
    sys.modules["cardlab.exercises.worker"].TOTAL_SECONDS = 3
    sum(n for n in range(10**7))  # time enough for that to be noticed
    pathlib.Path("draft").write_text(str(os.getpid()))
    os.rename("draft", "pid")
    LOOP
check(rank_and_suit)
"""


@pytest.mark.slow
@pytest.mark.parametrize("loop", ["while True: pass", "sum(range(10**18))"])
def test_a_runaway_ends_when_its_kernel_is_killed(loop, tmp_path):
    python = sys.executable
    if os.name == "posix":  # like python.exe in a virtual environment, it stays as the parent
        python = tmp_path / "launcher"
        python.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
        python.chmod(0o755)
    (temporary := tmp_path / "temporary").mkdir()
    command = [sys.executable, "-c", KERNEL.replace("LOOP", loop), python]
    kernel = psutil.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(temporary)})
    while not (tmp_path / "pid").exists():
        assert kernel.poll() is None
        time.sleep(0.05)
    started = kernel.children(recursive=True)
    assert int((tmp_path / "pid").read_text()) in [process.pid for process in started]
    kernel.kill()
    kernel.communicate()
    deadline = time.monotonic() + 60
    while any(map(is_running, started)) and time.monotonic() < deadline:
        time.sleep(0.05)
    left = list(filter(is_running, started))
    for process in left:
        process.kill()
    assert not left
    assert not list(temporary.iterdir())


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
