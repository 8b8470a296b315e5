"""Whatever a reader's code does, its check ends as a mark, and the kernel lives."""

import os
import re
import runpy
import subprocess
import sys
import textwrap
import threading
import time

import nbformat
import psutil
import pytest
from nbclient import NotebookClient

from cardlab.exercises import limits, workers
from cardlab.exercises.checker import mark
from cardlab.exercises.limits import ENDLESS, EXITING, GROWING, WAITING

RUNAWAYS = {
    "while True: pass": ENDLESS,
    "while True:\n    try:\n        while True: n += 1\n    except:\n        pass": ENDLESS,
    "sum(range(10**18))": ENDLESS,
    "while True: print(n)": ENDLESS,
    "x = [0]\nwhile True: x = x + x": GROWING,
    "x = 'a'\nwhile True: x = x + x": GROWING,
    "x = 1\nwhile True: x = x + x": ENDLESS,
    "list(permutations(range(54)))": GROWING,
    "[0] * 10**15": GROWING,
    "sys.exit()": EXITING,
    "exit()": EXITING,
    "os._exit(0)": "It ends or crashes Python itself.",
    "input()": "It asks for input()",
    "time.sleep(1e9)": WAITING,
    "return rank_and_suit(n)": "It calls itself without end",
}


def cell_for(body):
    head = "import os, sys, time\nfrom itertools import permutations\ndef rank_and_suit(n):\n"
    return head + textwrap.indent(f"print('at', n)\n{body}", "    ")


@pytest.fixture(autouse=True)
def _no_worker_is_left():
    yield
    workers.end_kept_workers()


@pytest.fixture
def define(tmp_path):
    def run(body):
        (tmp_path / "cell.py").write_text(cell_for(body), encoding="utf-8")
        return runpy.run_path(tmp_path / "cell.py")["rank_and_suit"]

    return run


@pytest.mark.parametrize(("body", "cause"), RUNAWAYS.items())
def test_a_runaway_fails_with_its_cause(body, cause, define, monkeypatch, capfd):
    monkeypatch.setattr(limits, "MEGABYTES", 50)
    if cause in (ENDLESS, WAITING):
        monkeypatch.setattr(limits, "SECONDS" if cause == ENDLESS else "IDLE_SECONDS", 0.3)
    before = psutil.Process().children()
    result = mark(define(body))
    assert result.status == "failed"
    assert result.cause.startswith(cause)
    assert result.message.startswith("rank_and_suit(0) ")
    assert "rank_and_suit(0) printed:\n    at 0" in result.message
    workers.end_kept_workers()  # only an idle one, so a runaway that was left would still show
    assert (capfd.readouterr(), psutil.Process().children()) == (("", ""), before)


def test_a_loop_that_is_killed_has_its_line_named(define, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.5)
    assert "line 5 of your cell:\n    while n < 1: n *= 2" in (
        mark(define("while n < 1: n *= 2")).message
    )


def test_time_spent_waiting_for_the_processor_is_not_counted(monkeypatch):
    def slow(n):
        time.sleep(1 if n == 0 else 0)  # as on a machine that is busy with others
        return n % 13 + 1, n // 13

    monkeypatch.setattr(limits, "SECONDS", 0.8)
    assert mark(slow, "rank_and_suit").status == "passed"


def test_a_slow_answer_has_a_limit_for_each_call_and_a_longer_one_in_all(monkeypatch):
    def slow(n):
        until = time.process_time() + 0.012
        while time.process_time() < until:
            pass
        return n % 13 + 1, n // 13

    monkeypatch.setattr(limits, "SECONDS", 0.3)
    assert mark(slow, "rank_and_suit").status == "passed"
    monkeypatch.setattr(limits, "TOTAL_SECONDS", 0.2)
    assert mark(slow, "rank_and_suit").cause == ENDLESS


def test_what_cannot_be_sent_to_a_process_is_checked_in_the_kernel(monkeypatch):
    monkeypatch.setattr(limits, "FORK", False)
    lock, tracer = threading.Lock(), sys.gettrace()

    def locked(n):
        with lock:
            return n % 13 + 1, n // 13

    def endless(n):
        while lock:
            n += 1

    assert mark(locked, "rank_and_suit").status == "passed"
    monkeypatch.setattr(limits, "SECONDS", 0.2)
    assert mark(endless, "rank_and_suit").cause == ENDLESS
    assert sys.gettrace() is tracer


@pytest.mark.slow
def test_a_module_that_checks_itself_needs_no_main_guard(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from cardlab.exercises import check, limits\nlimits.FORK = False\nprint('once')\n"
        "def card_number(rank, suit): return 13 * suit + rank - 1\n"
        "print(check(card_number).mark.status)"
    )
    script = tmp_path / "script.py"
    script.write_text("import mine")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert (done.stdout.split(), done.stderr) == (["once", "passed"], "")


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


@pytest.mark.slow
@pytest.mark.parametrize("fork", {limits.FORK, False})
def test_in_a_real_kernel(fork):
    cells = [
        "import warnings; warnings.simplefilter('always')\n"
        f"from cardlab.exercises import check, exercise, limits\nlimits.FORK = {fork}",
        TEACHER + "check(lambda hand: sum(hand), 'product_of')",
        HELPER,
        "check(lambda hand: suit_of(20), 'product_of')",
        "limits.SECONDS = 0.5\ncheck(lambda hand: suit_of(34), 'product_of')",
        "suit_of.cache_info().misses",
        "check(product_of)\nprint('after')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=300, kernel_name="python3").execute()
    outputs = [cell.outputs for cell in notebook.cells]
    _, (teacher,), (), (leaves,), (loops,), (calls,), (passes, after) = outputs
    assert ("✓ Passed" in passes.data["text/html"], after.text) == (True, "after\n")
    assert "It does not multiply." in teacher.data["text/plain"]
    assert "from math import prod" in re.sub("<.*?>", "", teacher.data["text/html"])
    assert "another cell, in your helper suit_of:\n    exit()" in leaves.data["text/plain"]
    assert "in your helper suit_of:\n    while n == 21: pass" in loops.data["text/plain"]
    assert "printed:\n    34\n    21" in loops.data["text/plain"]
    assert calls.data["text/plain"] == "0"  # none of it ran in the kernel


def test_the_memory_limit_is_in_megabytes(define, monkeypatch):
    monkeypatch.setattr(limits, "MEGABYTES", 50)
    body = "import time; held = b'x' * 150_000_000; time.sleep(60)"
    assert "over 50 MB" in mark(define(body)).message


def pid_and(report):
    """The worker's process id, and what `report` returns there."""
    message = mark(lambda n: print(os.getpid(), report()), "rank_and_suit").message
    return message.splitlines()[-1].split()


def test_without_fork_one_worker_is_kept_and_each_attempt_starts_afresh(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FORK", False)
    cell = {"__name__": "__main__", "seen": []}
    count = type(pid_and)((lambda: seen.append(1) or len(seen)).__code__, cell)  # noqa: F821
    pid, first = pid_and(count)
    assert pid != str(os.getpid())
    assert (pid_and(count), cell["seen"]) == ([pid, first], [])

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert pid_and(lambda: os.path.samefile(".", tmp_path)) == [pid, "True"]  # noqa: PTH121
    for text in "old", "edited":
        (tmp_path / "my_helpers.py").write_text(f"TEXT = {text!r}")
        assert pid_and(lambda: __import__("my_helpers").TEXT) == [pid, text]


@pytest.mark.slow
def test_without_fork_the_limits_hold_and_a_killed_worker_is_replaced(define, monkeypatch):
    monkeypatch.setattr(limits, "FORK", False)
    monkeypatch.setattr(limits, "SECONDS", 0.3)
    monkeypatch.setattr(limits, "MEGABYTES", 50)
    before = psutil.Process().children()
    assert mark(define("sum(range(10**18))")).cause == ENDLESS
    assert psutil.Process().children() == before
    pid, _ = pid_and(int)
    psutil.Process(int(pid)).kill()  # while it is idle
    while workers.KeptPython.idle[0].is_alive():
        time.sleep(0.01)
    assert pid_and(int)[0] not in (pid, str(os.getpid()))
    monkeypatch.setattr(limits, "SECONDS", 10)
    assert mark(define("list(permutations(range(54)))")).cause == GROWING


KERNEL = """
import os, pathlib, sys
from cardlab.exercises import check, limits
limits.FORK = sys.argv[1] == "fork"
sys.executable = sys.argv[2]
def rank_and_suit(n):
    pathlib.Path("draft").write_text(str(os.getpid()))
    os.rename("draft", "pid")
    sum(range(10**18))  # while this runs, no other thread can
check(rank_and_suit)
"""


@pytest.mark.slow
@pytest.mark.parametrize("way", ["fork", "launcher"] if limits.FORK else ["kept"])
def test_a_runaway_ends_when_its_kernel_is_killed(way, tmp_path):
    python = sys.executable
    if way == "launcher":  # like python.exe in a virtual environment, it stays as the parent
        python = tmp_path / "launcher"
        python.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
        python.chmod(0o755)
    (temporary := tmp_path / "temporary").mkdir()
    command = [sys.executable, "-c", KERNEL, way, python]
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
    assert way == "fork" or not list(temporary.glob("cardlab-*"))


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
