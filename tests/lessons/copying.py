"""Could a student pass an exercise by copying a function? This runs inside a lesson's kernel."""

import inspect
import io
import sys
from contextlib import redirect_stdout
from copy import deepcopy
from functools import wraps
from itertools import count

from cardlab.exercises.attempt import Attempt
from cardlab.exercises.checker import _judge, is_stub
from cardlab.exercises.notes import Notes
from cardlab.exercises.registry import EXERCISES
from cardlab.exercises.values import kind_of, plain, same

MOST_LINES = 200_000  # a check's first input is its smallest


class Called(BaseException):
    """Ends a check at its first call. Holds the arguments, and whether results are compared."""


def first_call(exercise):
    @wraps(exercise.solution)
    def as_the_attempt(*arguments, **named):
        raise Called((*arguments, *named.values()), False)

    @wraps(exercise.solution)
    def as_the_solution(*arguments, **named):
        raise Called((*arguments, *named.values()), True)

    try:
        exercise.test(Attempt(as_the_attempt, as_the_solution, Notes()))
    except Called as call:
        return call.args
    raise AssertionError("The check never calls the attempt.")


def result_of(function, arguments):
    """An error if it runs too many of the lesson's lines, as a search of a whole deck would."""
    lines = count()
    home = inspect.unwrap(function).__globals__

    def note_line(frame, event, argument):
        if frame.f_globals is not home:
            return None
        if next(lines) > MOST_LINES:
            raise TimeoutError
        return note_line

    sys.settrace(note_line)
    try:
        with redirect_stdout(io.StringIO()):
            return plain(function(*deepcopy(arguments)))
    finally:
        sys.settrace(None)


def might_pass(function, arguments, right, is_compared):
    """False if the check's first call already fails it. A whole check is a hundred times slower."""
    try:
        got = result_of(function, arguments)
    except Exception:
        return False
    if right is None:  # a shuffle may work in place, or return the new order
        return True
    if is_compared and kind_of(right) in ("a number", "True or False"):
        return kind_of(got) in ("a number", "True or False") and same(got, right)
    return got is None or kind_of(got) == kind_of(right)


def is_worth_trying(function, solution):
    """Drawing is slow, and a callback or a drawing is no answer to an exercise in calculation."""
    code = inspect.unwrap(function).__code__
    if is_stub(function) or code.co_varnames[:1] == ("button",):
        return False
    return "plt" not in code.co_names or "plt" in solution.__code__.co_names


def passing(names, functions):
    """Each exercise that one of the functions passes, with that function's name."""
    found = []
    for name in names:
        exercise = EXERCISES[name]
        arguments, is_compared = first_call(exercise)
        right = plain(exercise.solution(*deepcopy(arguments)))
        for function in functions:
            if not is_worth_trying(function, exercise.solution):
                continue
            if not might_pass(function, arguments, right, is_compared):
                continue
            if _judge(exercise, function, Notes()).status == "passed":  # with no worker to start
                found.append((name, function.__name__))
    return found
