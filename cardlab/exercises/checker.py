"""How an attempt at an exercise gets its mark."""

import inspect
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from cardlab.exercises.attempt import Attempt, Function, Wrong
from cardlab.exercises.notes import Notes, cell_of
from cardlab.exercises.registry import Exercise, find
from cardlab.exercises.slips import cause_of
from cardlab.exercises.worker import NotRun, Stopped, within_limits

if TYPE_CHECKING:
    from cardlab.pictures.picture import Picture


@dataclass(frozen=True)
class Mark:
    """The status is "passed", "failed", "not tried" or, if the check could not run, "not checked".

    The cause is the diagnosis alone, if there is one.
    """

    status: str
    message: str
    picture: "Picture | None" = None
    cause: str = ""


def mark(function: Function, name: str | None = None) -> Mark:
    """Test a function's behaviour, within the limits."""
    task = find(function, name)
    if is_stub(function):
        return Mark("not tried", "Not tried yet. Replace the ... with your code, and run the cell.")
    try:
        result: Mark = within_limits(partial(_judge, task, function))
    except NotRun as reason:
        return Mark("not checked", f"Not checked. {reason}")
    except Stopped as stop:
        what, cause, notes = stop.args
        return _failed(f"{notes.call or 'The check'} {what}{notes.place}", cause, notes)
    return result


def is_stub(function: Function) -> bool:
    """Does it compile to the same as a function that holds only a docstring, `...` or `pass`?"""
    if not inspect.isfunction(function):
        return False
    bodies = ["...", "pass", "return", "return ..."]
    bodies += ["'doc'", *(f"'doc'\n {body}" for body in bodies)]
    stubs = [compile(f"def f():\n {body}", "", "exec").co_consts[0] for body in bodies]
    code = function.__code__
    same_steps = any(code.co_code == stub.co_code for stub in stubs)
    return same_steps and set(code.co_consts) <= {function.__doc__, None, ...}


def _judge(task: Exercise, function: Function, notes: Notes) -> Mark:
    notes.cell = cell_of(function)
    attempt = Attempt(function, task.solution, notes)
    try:
        praise = task.test(attempt) or "It is right on everything that was tried."
    except Wrong as fault:
        cause = cause_of(fault, attempt)
        result = _failed(str(fault), cause, notes)
        if fault.__cause__ and not cause:  # the message has said so already
            return replace(result, cause=f"It raises {type(fault.__cause__).__name__}.")
        return result
    except AssertionError as error:
        seen = f"{attempt.last} is not right."
        return _failed(seen, cause_of(Wrong(seen, str(error)), attempt), notes)
    except Exception as error:  # something came back that the test cannot work with
        what = f"what {attempt.last} gave" if attempt.last else "this function"
        seen = f"The check could not use {what} ({error})."
        return _failed(seen, cause_of(Wrong(seen), attempt), notes)
    text, picture = (praise, None) if isinstance(praise, str) else praise
    return Mark("passed", f"{text}\n{notes.printed}".strip(), picture)


def _failed(seen: str, cause: str, notes: Notes) -> Mark:
    lines = [line for line in (seen, cause, notes.printed) if line]
    return Mark("failed", "\n".join(lines), cause=cause)
