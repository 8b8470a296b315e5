"""What runs inside a student's kernel: `start` before the notebook, and a call after each cell.

Each mark, key and accident goes back to the marking as an output of the type REPORT.
"""

import os
import runpy
import sys
from functools import partial
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from cardlab import exercises
from cardlab.classroom.marking import guard
from cardlab.exercises import check, dealer_for, worker
from cardlab.exercises.registry import EXERCISES, Exercise

REPORT = "application/vnd.cardlab.report+json"
MOST_BYTES = 3_000_000_000

real_exercises: dict[str, Exercise] = {}  # a notebook may set an easier one of the same name
last_attempts: dict[str, tuple[Any, str]] = {}  # each exercise's function, and what its check said
passed: set[str] = set()


def start(scratch: str, names: list[str], module: str) -> None:
    """Guard this kernel, quieten it, and have it report the checks of these exercises."""
    install_guard = partial(guard.install, Path(scratch), worker.COMMAND)
    install_guard()
    worker.SETUP.append(install_guard)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    _quieten(InteractiveShell.instance())
    sys.path.append(str(Path.cwd()))  # last, so that a stray random.py hides no library
    if module:
        runpy.run_path(module)
    real_exercises.update({name: EXERCISES[name] for name in names})
    exercises.check = _check
    exercises.dealer_for = _dealer_for


def _quieten(shell: Any) -> None:
    """Nobody is watching: drawing would take time, and a window would wait for ever."""
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    shell.display_formatter.format = lambda *args, **options: ({}, {})
    shell.enable_matplotlib = lambda gui=None: (None, "agg")
    shell.system = os.system  # for !command, which the guard then skips
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)  # Jupyter's own would end the kernel
    shell.user_ns.pop("open", None)  # IPython's own would go round the guard's stand-ins
    shell.events.register("post_execute", _report_accidents)


def _report(**details: str) -> None:
    InteractiveShell.instance().display_pub.publish({REPORT: details})


def _report_accidents() -> None:
    if guard.accidents:
        _report(accident=guard.accidents[0])
        guard.accidents.clear()


def _check(function: Any, name: str | None = None, **options: Any) -> Any:
    """Stands in for `check`. It uses the real exercise, and reports the mark."""
    own_name = getattr(function, "__name__", "")
    exercise = name or own_name
    if exercise not in real_exercises or not callable(function):
        return check(function, name, **options)
    EXERCISES[exercise] = real_exercises[exercise]
    feedback = check(function, exercise, solution=False)
    mark = feedback.mark
    last_attempts[exercise] = function, mark.message
    if mark.status == "passed":
        passed.add(exercise)
    details = {"status": mark.status, "message": mark.message, "cause": mark.cause}
    _report(exercise=exercise, function=own_name, **details)
    return feedback


def _dealer_for(name: str) -> Any:
    """Stands in for `dealer_for`, and reports the key to the student's dealer."""
    dealer = dealer_for(name)
    _report(owner=dealer.owner, key=dealer.key)
    return dealer


def after_cell(defined: list[str]) -> None:
    """Check the answers that a cell has defined, even if the student has deleted their checks."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")  # as Jupyter does
    for name in defined:
        function = InteractiveShell.instance().user_ns.get(name)
        last, _ = last_attempts.get(name, (None, ""))
        if callable(function) and function is not last and name not in passed:
            _check(function, name)


def after_notebook() -> None:
    """An answer's helper may stand below it, if the student ran the cells in another order."""
    for name, (function, message) in list(last_attempts.items()):
        if "is not defined" in message and name not in passed:
            _check(function, name)
