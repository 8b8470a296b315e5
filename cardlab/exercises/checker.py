"""What an exercise is, and how an attempt at one is called with care and marked."""

import ast
import contextlib
import copy
import dis
import inspect
import io
import reprlib
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any

from cardlab.adapter import name_of
from cardlab.pictures import Picture

STEPS = 100_000  # lines of the reader's code that one call may run
SHORT = reprlib.Repr()
SHORT.maxlist = SHORT.maxtuple = 10
SHORT.maxstring = SHORT.maxother = 60


class Wrong(Exception):
    """A check has found a fault. The message is for the reader."""


class OutOfSteps(BaseException):
    """Stops an endless loop. It is no Exception, so that `except Exception` cannot swallow it."""


def is_stub(function: Callable[..., Any]) -> bool:
    """Does the function hold nothing but a docstring, `...` or `pass`?"""
    if not inspect.isfunction(function):
        return False
    doing = [i for i in dis.get_instructions(function) if i.opname not in ("RESUME", "NOP")]
    return all(
        i.opname in ("LOAD_CONST", "RETURN_CONST", "RETURN_VALUE") and i.argval in (None, ...)
        for i in doing
    )


def show(value: Any) -> str:
    """A value in a few characters."""
    if type(value).__name__ in ("Generator", "ScriptedRng"):
        return "rng"
    if getattr(value, "ndim", None) is not None:
        return f"an array of shape {value.shape}" if value.size > 20 else SHORT.repr(value.tolist())
    return name_of(value) if callable(value) else SHORT.repr(value)


@dataclass
class Attempt:
    """A reader's function. `last` describes the latest call, as in "swap([7, 8], 0, 1)"."""

    function: Callable[..., Any]
    steps: int = STEPS
    _arguments: tuple[Any, ...] = ()

    @property
    def last(self) -> str:
        return f"{name_of(self.function)}({', '.join(map(show, self._arguments))})"

    def __call__(self, *args: Any, returns: Any = object, wanted: str = "") -> Any:
        """Call it. The result must be an instance of `returns`, which `wanted` puts into words."""
        result = self.run(self.function, *args)
        if wanted and result is None:
            raise Wrong(f"{self.last} gave None, not {wanted}. Did you forget return?")
        if not isinstance(result, returns):
            kind = type(result).__name__
            raise Wrong(f"{self.last} gave {show(result)} ({kind}), but it should give {wanted}.")
        return result

    def run(self, call: Callable[..., Any], *args: Any) -> Any:
        """Make a call that ends up in the reader's code, with its prints hushed."""
        self._arguments = tuple(copy.copy(a) if isinstance(a, list) else a for a in args)
        try:
            with contextlib.redirect_stdout(io.StringIO()), self._budget():
                return call(*args)
        except OutOfSteps as stop:
            raise Wrong(
                f"{self.last} was stopped after {self.steps:,} steps{self._where(stop)}\n"
                "It looks like a loop that never ends, or one that takes far too long. What must "
                "change for the loop to finish, and can that always happen?"
            ) from None
        except RecursionError as error:
            raise Wrong(
                f"{self.last} calls itself without end{self._where(error)}\n"
                "Each call needs a smaller problem, and the smallest needs a direct answer."
            ) from None
        except Wrong:
            raise
        except Exception as error:
            raise Wrong(
                f"{self.last} raised {type(error).__name__}: {error}{self._where(error)}"
            ) from error

    def differs(self, got: Any, expected: Any, why: str = "") -> Wrong:
        """The complaint about a wrong result of the latest call."""
        return Wrong(
            f"{self.last} gave {show(got)}, but it should give {show(expected)}. {why}".strip()
        )

    def _is_theirs(self, frame: FrameType) -> bool:
        """Their code is all that shares the function's globals, which includes its helpers."""
        return frame.f_globals is getattr(self.function, "__globals__", frame.f_globals)

    def _where(self, error: BaseException) -> str:
        frames = [
            pair for pair in traceback.walk_tb(error.__traceback__) if self._is_theirs(pair[0])
        ]
        if not frames:
            return "."
        line = traceback.StackSummary.extract(iter(frames[-1:]))[0]
        return f", at line {line.lineno} of your cell:\n    {line.line}"

    @contextlib.contextmanager
    def _budget(self) -> Iterator[None]:
        left = self.steps

        def count(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal left
            left -= 1
            if left < 0:
                raise OutOfSteps
            return count

        before = sys.gettrace()
        sys.settrace(lambda frame, event, arg: count if self._is_theirs(frame) else None)
        try:
            yield
        finally:
            sys.settrace(before)


Function = Callable[..., Any]
# A test raises Wrong, or returns what to tell a reader who has passed, perhaps with a picture.
Test = Callable[[Attempt], str | tuple[str, Picture]]


@dataclass(frozen=True)
class Exercise:
    solution: Function
    hints: tuple[str, ...]
    test: Test

    @property
    def source(self) -> str:
        """The solution under the imports that it uses, so that it runs when pasted into a cell."""
        code = inspect.getsource(self.solution)
        used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
        imports = ""
        for node in ast.parse(inspect.getsource(sys.modules[self.solution.__module__])).body:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                node.names = [alias for alias in node.names if (alias.asname or alias.name) in used]
                imports += f"{ast.unparse(node)}\n" if node.names else ""
        return f"{imports}\n{code}".lstrip()


@dataclass(frozen=True)
class Mark:
    """The status is "passed", "failed" or "not tried"."""

    status: str
    message: str
    picture: Picture | None = None


EXERCISES: dict[str, Exercise] = {}


def exercise(solution: Function, *hints: str) -> Callable[[Test], Test]:
    """Register a test, under the name of its model solution."""

    def register(test: Test) -> Test:
        EXERCISES[solution.__name__] = Exercise(solution, hints, test)
        return test

    return register


def find(function: Function, name: str | None = None) -> Exercise:
    """The exercise with this name, which by default is the function's own."""
    if not callable(function):
        raise ValueError(f"Pass the function itself, as in check(swap), not {show(function)}.")
    name = name or name_of(function)
    if name not in EXERCISES:
        raise ValueError(
            f"There is no exercise called {name!r}. Keep the function's name as it was given, "
            "or say which exercise you mean, as in check(mine, 'swap')."
        )
    return EXERCISES[name]


def mark(function: Function, name: str | None = None) -> Mark:
    """Test a function's behaviour. How it is written does not matter."""
    test = find(function, name).test
    if is_stub(function):
        return Mark("not tried", "Not tried yet. Replace the ... with your code, and run the cell.")
    attempt = Attempt(function)
    try:
        praise = test(attempt)
    except Wrong as fault:
        return Mark("failed", str(fault))
    except (TypeError, ValueError, LookupError, ArithmeticError) as error:
        # The right kind of thing came back, but with something unusable inside.
        return Mark("failed", f"The check could not use what {attempt.last} gave ({error}).")
    return Mark("passed", praise) if isinstance(praise, str) else Mark("passed", *praise)
