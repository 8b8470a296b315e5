"""A reader's function, as a check calls it and compares it with the model solution."""

import inspect
import io
import timeit
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Any

from cardlab.adapter import name_of
from cardlab.exercises.notes import Notes, place
from cardlab.exercises.values import contrast, kind_of, plain, same, show
from cardlab.exercises.worker import GROWING

Function = Callable[..., Any]
Mistakes = Mapping[str, Function]  # what to tell the reader, and a function that errs in that way
Arguments = tuple[Any, ...]
NO_RETURN = "Nothing is returned. Did you forget return?"
SOMETIMES_NO_RETURN = "For this input, your function ends without reaching a return."
NOT_FOR_MASKS = (
    "The words and, or, in and if do not work on a whole array. To join two masks, write & in "
    "place of and, and | in place of or. Put brackets round each comparison."
)
CAUSES = {
    RecursionError: "It calls itself without end. Each call needs a smaller problem, and the "
    "smallest problem (the base case) needs a direct answer.",
    NameError: "A NameError means that a name is misspelt, or has not been defined yet. If it "
    "comes from an earlier cell, choose Run → Run All Above Selected Cell.",
    EOFError: "It asks for input(), but all that it needs is in its arguments.",
    MemoryError: GROWING,
    SystemExit: "It ends Python itself, as exit() does. Use return to leave a function.",
}


class Wrong(Exception):
    """A fault: what was seen, and its cause if that is known. Both are for the reader."""

    def __init__(self, seen: str, cause: str = "") -> None:
        super().__init__(seen)
        self.cause = cause


def first_true(causes: Mapping[str, object]) -> str:
    """The first cause whose evidence holds, or "" if there is none."""
    return next((cause for cause, holds in causes.items() if holds), "")


def in_any_order(result: Any, first_argument: Any) -> Any:
    """A view for `Attempt.agrees`, where the order of a list does not matter."""
    return sorted(result) if kind_of(result) == "a list" else result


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
            seen = f"{self.last} gave {show(result)}, but it should give {wanted}."
            raise Wrong(seen, SOMETIMES_NO_RETURN if result is None else "")
        return result

    def run(self, call: Function, *args: Any) -> Any:
        """Make a call that ends up in the reader's code. An error there becomes a Wrong."""
        arguments = ", ".join(map(show, args))
        self.notes.call = f"{name_of(self.function)}({arguments})"[:900]
        self.notes.place = "."
        self.notes.calls += 1
        self.notes.call_seconds = self.seconds
        try:
            with redirect_stdout(_Printer(self.notes)):
                return plain(call(*args))
        except Wrong:  # from a function that the check passed in
            raise
        except (Exception, SystemExit) as error:
            what = f"{type(error).__name__}: {error}"[:300].rstrip(":. ")
            frames = reversed(list(traceback.walk_tb(error.__traceback__)))
            where = place(frames, self.notes.cell)
            cause = CAUSES.get(type(error), "")
            if "truth value of an array" in what:  # numpy's own advice is seldom the fix
                cause = NOT_FOR_MASKS
            raise Wrong(f"{self.last} raised {what}{where}", cause) from error
        finally:
            self.notes.call_seconds = 0

    def is_quick(self, *args: Any) -> bool:
        """Does it use a formula here? One that lists all the outcomes cannot take large inputs."""
        seconds = timeit.repeat(lambda: self(*args), number=1, repeat=3)
        return min(seconds) < 0.001  # the least, since a busy machine may delay any one call

    def agrees(
        self,
        inputs: Iterable[Any],
        mistakes: Mistakes | None = None,
        view: Function = lambda result, first_argument: result,
        verb: str = "gave",
        explain: Callable[..., str] = lambda *args: "",
    ) -> None:
        """Fail at the first input on which the attempt and the solution differ.

        An input is a tuple of arguments, or the argument itself if the solution needs only one.
        A mistake is named only if the attempt does just as it does on every input. What is
        compared is `view(result, first_argument)`, which `verb` puts into words. `explain` gets
        the arguments that fail, and may say what is wrong in place of showing both results.
        """
        parameters = inspect.signature(self.solution).parameters.values()
        required = [parameter for parameter in parameters if parameter.default is parameter.empty]
        cases = [(case,) if len(required) == 1 else tuple(case) for case in inputs]
        for i, case in enumerate(cases):
            right = _viewed(self.solution, case, view)
            try:
                got = _viewed(self, case, view)
                if not same(got, right):
                    seen = f"{self.last} {verb} {contrast(got, right)}"
                    raise Wrong(explain(*case) or seen)
            except Wrong as fault:
                printed = self.notes.printed
                failing_first = cases[i:] + cases[:i]  # most mistakes are ruled out by that case
                fault.cause = fault.cause or self._cause(failing_first, mistakes or {}, view)
                self.notes.printed = printed
                raise

    def _cause(self, cases: list[Arguments], mistakes: Mistakes, view: Function) -> str:
        """What to say of a fault, if one explanation fits what the attempt does on every case."""

        @cache
        def result(i: int) -> Any:
            return _result_or_error(self, cases[i], view)

        every = range(len(cases))
        for cause, mistake in mistakes.items():
            if all(same(result(i), _result_or_error(mistake, cases[i], view)) for i in every):
                return cause
        if all(result(i) is None for i in every):
            return NO_RETURN
        if result(0) is None and _viewed(self.solution, cases[0], view) is not None:
            return SOMETIMES_NO_RETURN
        wanted = kind_of(_viewed(self.solution, cases[0], view))
        if wanted and all(kind_of(result(i)) not in (wanted, "") for i in every):
            return f"Return {wanted}."
        return ""


def _viewed(function: Function, case: Arguments, view: Function) -> Any:
    """The view of one result. The function gets its own copy of the arguments."""
    args = deepcopy(case)
    result = plain(function(*args))
    return view(result, args[0] if args else None)


def _result_or_error(function: Function, case: Arguments, view: Function) -> Any:
    """Two functions that fail with the same type of error count as behaving alike."""
    try:
        return _viewed(function, case, view)
    except Wrong as fault:
        return type(fault.__cause__)
    except Exception as error:
        return type(error)


class _Printer(io.StringIO):
    """Notes the start of what one call prints."""

    def __init__(self, notes: Notes) -> None:
        super().__init__()
        self.notes = notes

    def write(self, text: str) -> int:
        if self.tell() < 400:
            super().write(text[:400].encode(errors="replace").decode())
            first_lines = self.getvalue().splitlines()[:5]
            self.notes.printed = "\n    ".join([f"{self.notes.call} printed:", *first_lines])
        return len(text)
