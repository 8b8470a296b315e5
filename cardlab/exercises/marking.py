"""What an exercise is, and how an attempt at one is marked."""

import ast
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cardlab.adapter import name_of
from cardlab.exercises.attempt import Attempt, Wrong, is_stub, show
from cardlab.pictures import Picture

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
