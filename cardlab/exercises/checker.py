"""What an exercise is, and how an attempt at one is called, compared and marked."""

import inspect
import io
import reprlib
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import ExitStack, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import inf, isclose
from numbers import Real
from typing import Any
from unittest.mock import patch

import numpy as np

from cardlab.adapter import name_of
from cardlab.exercises import limits
from cardlab.exercises.limits import Notes, Stopped, place, within_limits, work_done
from cardlab.pictures import Picture

Function = Callable[..., Any]
Mistakes = Mapping[str, Function]  # what to tell the reader, and a function that errs in that way
KINDS = {bool: "True or False", Real: "a number", str: "text", list: "a list", dict: "a dict"}
NO_RETURN = "Nothing is returned. Did you forget return?"
CAUSES = {
    RecursionError: "It calls itself without end. Each call needs a smaller problem, and the "
    "smallest needs a direct answer.",
    NameError: "A NameError means that a name is misspelt, or has not been defined yet. If it "
    "comes from an earlier cell, choose Run → Run All Above Selected Cell.",
    EOFError: "It asks for input(), but all that it needs is in its arguments.",
    MemoryError: limits.GROWING,
    SystemExit: limits.EXITING,
}


class Short(reprlib.Repr):
    def repr_float(self, value: float, level: int) -> str:
        """Enough digits to show any difference that fails a check, and none of the rounding."""
        return repr(float(f"{value:.12g}"))


SHORT = Short()
SHORT.maxlist = SHORT.maxtuple = SHORT.maxset = SHORT.maxdict = 12
SHORT.maxstring = SHORT.maxother = 60


class Wrong(Exception):
    """A fault: what was seen, and its cause if that is known. Both are for the reader."""

    def __init__(self, seen: str, cause: str = "") -> None:
        super().__init__(seen)
        self.cause = cause


def show(value: Any) -> str:
    """A value in a few characters."""
    if hasattr(value, "integers"):
        return "rng"
    if isinstance(value, np.ndarray):
        small = value.size <= 24
        return f"np.array({value.tolist()})" if small else f"an array of shape {value.shape}"
    return name_of(value) if callable(value) else SHORT.repr(value)[:400]


def plain(value: Any) -> Any:
    """A result without numpy's types, and with any generator run to its end."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if value.size < 1000 else value.copy()
    if not hasattr(value, "__iter__") or isinstance(value, str):
        return value
    if isinstance(value, list) and len(value) > 100:  # too long to be worth going through
        return value
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    container = next((kind for kind in (tuple, set) if isinstance(value, kind)), list)
    return container(map(plain, value))


def same(got: Any, right: Any) -> bool:
    """Are they equal, whatever holds them? Floats may round, unless a Fraction is wanted."""
    if isinstance(got, np.ndarray) or isinstance(right, np.ndarray):
        return np.array_equal(got, right)
    if isinstance(got, list | tuple | Set) and isinstance(right, Set):
        found = all(any(same(item, wanted) for item in got) for wanted in right)
        return found and all(any(same(item, wanted) for wanted in right) for item in got)
    if isinstance(got, list | tuple) and isinstance(right, list | tuple):
        return len(got) == len(right) and all(map(same, got, right))
    if isinstance(got, Real) and isinstance(right, Real) and not isinstance(right, Fraction):
        return isclose(got, right, rel_tol=0 if isinstance(right, int) else 1e-9, abs_tol=1e-9)
    return bool(got == right)


def kind_of(value: Any) -> str:
    """What sort of result this is, in words."""
    value = list(value) if isinstance(value, tuple | set) else value
    return next((words for kind, words in KINDS.items() if isinstance(value, kind)), "")


def in_any_order(result: Any, first_argument: Any) -> Any:
    """A view for `Attempt.agrees`, where the order of a list does not matter."""
    return sorted(result) if kind_of(result) == "a list" else result


def first_true(causes: Mapping[str, object]) -> str:
    """The first cause whose evidence holds, or "" if there is none."""
    return next((cause for cause, holds in causes.items() if holds), "")


class _Printer(io.StringIO):
    """Notes the start of what one call prints."""

    notes: Notes

    def write(self, text: str) -> int:
        if self.tell() < 400:
            super().write(text[:400].encode(errors="replace").decode())
            lines = [f"{self.notes.call} printed:", *self.getvalue().splitlines()[:5]]
            self.notes.printed = "\n    ".join(lines)
        return len(text)


@dataclass
class Attempt:
    """A reader's function. Call it as you would the function, or compare it by `agrees`."""

    function: Function
    solution: Function
    notes: Notes
    seconds: float = inf  # for one call: where any right answer is instant, a loop can end early

    @property
    def last(self) -> str:
        """The latest call, as in "swap([7, 8], 0, 1)"."""
        return str(self.notes.call)

    def __call__(self, *args: Any, wanted: str = "") -> Any:
        """Its result. `wanted` is one of the KINDS, if no other will do."""
        result = self.run(self.function, *args)
        if wanted and kind_of(result) != wanted:
            raise Wrong(f"{self.last} gave {show(result)}, but it should give {wanted}.")
        return result

    def run(self, call: Function, *args: Any) -> Any:
        """Make a call that ends up in the reader's code. An error there becomes a Wrong."""
        self.notes.call = f"{name_of(self.function)}({', '.join(map(show, args))})"[:900]
        self.notes.place, self.notes.deadline = ".", work_done() + self.seconds
        printer = _Printer()
        printer.notes = self.notes
        try:
            with redirect_stdout(printer):
                return plain(call(*args))
        except (Exception, SystemExit) as error:
            frames = reversed(list(traceback.walk_tb(error.__traceback__)))
            what = f"{type(error).__name__}: {error}"[:300].rstrip(":. ")
            seen = f"{self.last} raised {what}{place(frames, _cell(self.function))}"
            raise Wrong(seen, CAUSES.get(type(error), "")) from error
        finally:
            self.notes.deadline = inf

    def agrees(
        self,
        inputs: Iterable[Any],
        mistakes: Mistakes | None = None,
        view: Function = lambda result, first_argument: result,
        verb: str = "gave",
    ) -> None:
        """Fail at the first input on which the attempt and the solution differ.

        An input is a tuple of arguments, or the argument itself if the solution needs only one.
        A mistake is named only if the attempt does just as it does on every input. What is
        compared is `view(result, first_argument)`, which `verb` puts into words.
        """
        parameters = inspect.signature(self.solution).parameters.values()
        lone = sum(parameter.default is parameter.empty for parameter in parameters) == 1
        cases = [(case,) if lone else tuple(case) for case in inputs]

        def outcome(function: Function, case: tuple[Any, ...]) -> Any:
            args = deepcopy(case)
            return view(plain(function(*args)), args[0] if args else None)

        def guarded(function: Function, case: tuple[Any, ...]) -> Any:
            try:
                return outcome(function, case)
            except Exception as error:  # to fail with the same error is to behave alike
                return type(error)

        rights, results, faults = [outcome(self.solution, case) for case in cases], [], []
        for case, right in zip(cases, rights, strict=True):
            try:
                results.append(got := outcome(self, case))
                if not same(got, right):
                    ours = "the right one" if show(got) == show(right) else show(right)
                    seen = f"{self.last} {verb} {show(got)}, not {ours}."
                    faults.append((Wrong(seen), self.notes.printed))
            except Wrong as fault:
                if fault.cause:
                    raise
                results.append(type(fault.__cause__))
                faults.append((fault, self.notes.printed))
        if faults:
            causes = {
                cause: all(map(same, results, map(partial(guarded, mistake), cases)))
                for cause, mistake in (mistakes or {}).items()
            }
            wanted, given = set(map(kind_of, rights)), set(map(kind_of, results))
            causes[NO_RETURN] = all(result is None for result in results)
            if len(wanted) == 1 and "" not in wanted | given and not wanted & given:
                causes[f"Return {wanted.pop()}."] = True
            first, self.notes.printed = faults[0]
            first.cause = first_true(causes)
            raise first


# A test fails by Wrong or by assert. It may return praise, or praise and a picture.
Test = Callable[[Attempt], str | tuple[str, Picture] | None]


@dataclass(frozen=True)
class Exercise:
    solution: Function
    hints: tuple[str, ...]
    test: Test


@dataclass(frozen=True)
class Mark:
    """The status is "passed", "failed" or "not tried". The cause is the diagnosis alone, if any."""

    status: str
    message: str
    picture: Picture | None = None
    cause: str = ""


EXERCISES: dict[str, Exercise] = {}


def exercise(solution: Function, *hints: str) -> Callable[[Test], Test]:
    """Set an exercise, named for its model solution. `check` then marks functions of that name.

    def is_red(n):
        return n // 13 in (0, 2)

    @exercise(is_red, "Which suits are red?", "Card n has suit n // 13.")
    def _(attempt):
        attempt.agrees(range(52), {"Hearts are red too.": lambda n: n < 13})
        assert not attempt(52), "A joker has no suit."
    """
    if not callable(solution) or not hasattr(solution, "__name__"):
        raise ValueError(f"The solution must be a function with a name, not {show(solution)}.")
    if not all(isinstance(hint, str) for hint in hints):
        raise ValueError(f"Each hint must be a text of its own, not {show(hints)}.")

    def register(test: Test) -> Test:
        EXERCISES[solution.__name__] = Exercise(solution, hints, test)
        return test

    return register


def question(solution: Function, hint: str, **reasons: str) -> None:
    """Set a question of meaning. Its function returns a letter, and each letter has a reason."""

    @exercise(solution, hint)
    def _(attempt: Attempt) -> str:
        choice = str(attempt()).lower().strip("(). ")
        if choice not in reasons:
            raise Wrong(f"Return one of the letters {', '.join(reasons)} in quotes, as text.")
        if choice != solution():
            raise Wrong(f"It is not ({choice}).", reasons[choice])
        reasoned = (f"({letter}) {reason}" for letter, reason in reasons.items())
        return "\n".join([f"It is ({choice}).", *reasoned])


def find(function: Function, name: str | None = None) -> Exercise:
    """The exercise with this name, which by default is the function's own."""
    if not callable(function):
        raise ValueError(f"Pass the function itself, as in check(swap), not {show(function)}.")
    name = name or name_of(function)
    if not isinstance(name, str) or name not in EXERCISES:
        raise ValueError(
            f"There is no exercise called {name!r}. Keep the function's name as it was given, "
            "or say which exercise you mean, as in check(mine, 'swap')."
        )
    return EXERCISES[name]


def is_stub(function: Function) -> bool:
    """Does it compile to the same as a function that holds only a docstring, `...` or `pass`?"""
    if not inspect.isfunction(function):
        return False
    bodies = ("...", "pass", "return", "return ...")
    stubs = [f"def f():\n {doc}\n {body}" for doc in ("", "'doc'") for body in ("#", *bodies)]
    empty = [compile(stub, "", "exec").co_consts[0].co_code for stub in stubs[1:]]
    code = function.__code__
    return code.co_code in empty and set(code.co_consts) <= {function.__doc__, None, ...}


def mark(function: Function, name: str | None = None) -> Mark:
    """Test a function's behaviour, within the limits."""
    task = find(function, name)
    if is_stub(function):
        return Mark("not tried", "Not tried yet. Replace the ... with your code, and run the cell.")
    with ExitStack() as undo:
        names = getattr(inspect.unwrap(function), "__globals__", {})
        for word in "exit", "quit":  # a notebook's own would shut the kernel down
            if callable(names.get(word)):
                undo.callback(names.update, {word: names[word]})
                names[word] = sys.exit
        try:
            result: Mark = within_limits(partial(_judge, task, function), _cell(function))
        except Stopped as stop:
            what, cause, notes = stop.args
            return _failed(f"{notes.call or 'The check'} {what}{notes.place}", cause, notes)
    return result


def _judge(task: Exercise, function: Function, notes: Notes) -> Mark:
    attempt = Attempt(function, task.solution, notes)
    try:
        with patch("builtins.input", side_effect=EOFError):
            praise = task.test(attempt) or "It is right on everything that was tried."
    except Wrong as fault:
        result = _failed(str(fault), fault.cause, notes)
        if fault.__cause__ and not fault.cause:  # the message has said so already
            return replace(result, cause=f"It raises {type(fault.__cause__).__name__}.")
        return result
    except AssertionError as error:
        return _failed(f"{attempt.last} is not right.", str(error), notes)
    except Exception as error:  # something came back that the test cannot work with
        what = f"what {attempt.last} gave" if attempt.last else "this function"
        return _failed(f"The check could not use {what} ({error}).", "", notes)
    text, picture = (praise, None) if isinstance(praise, str) else praise
    return Mark("passed", f"{text}\n{notes.printed}".strip(), picture)


def _failed(seen: str, cause: str, notes: Notes) -> Mark:
    return Mark("failed", "\n".join(filter(None, [seen, cause, notes.printed])), cause=cause)


def _cell(function: Function) -> str:
    """The name of the cell or file that defines it."""
    return getattr(getattr(inspect.unwrap(function), "__code__", None), "co_filename", "")
