"""Slips of Python that can spoil any exercise, and are found by reading the attempt's source."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from cardlab.exercises.attempt import NO_RETURN, SOMETIMES_NO_RETURN, Attempt, Function, Wrong
from cardlab.exercises.notes import cell_of, is_library

LOST_RESULT = (
    "It calls itself, but does nothing with the result of that call. Did you forget a return?"
)
CARET = "In Python, ^ does not give a power. Use **, as in x**2."
ROUNDING = "It rounds, but the check needs all the digits. Leave out the round."


def cause_of(fault: Wrong, attempt: Attempt) -> str:
    """The cause that the exercise found or, if it found none, a slip that would explain the fault.

    Nothing is a slip if the model solution does it too.
    """

    def has(slip: Callable[[ast.AST], bool]) -> bool:
        in_attempt = any(map(slip, _nodes_of(attempt.function)))
        return in_attempt and not any(map(slip, _nodes_of(attempt.solution)))

    error = str(fault.__cause__ or "")
    if "for ^:" in error or "bitwise_xor" in error:
        return CARET
    if fault.cause not in ("", NO_RETURN, SOMETIMES_NO_RETURN):
        return fault.cause
    if fault.__cause__ and "NoneType" not in error:
        return fault.cause
    if has(_loses_its_own_result):
        return LOST_RESULT
    if fault.cause or fault.__cause__:
        return fault.cause
    if has(_is_caret):
        return CARET
    return ROUNDING if has(_is_rounding) else ""


def _nodes_of(function: Function) -> list[ast.AST]:
    """The source of a function and of the reader's helpers that it names, but for its printing."""
    nodes: list[ast.AST] = []
    functions = [function]
    for each in functions:
        try:
            waiting: list[ast.AST] = [ast.parse(textwrap.dedent(inspect.getsource(each)))]
        except (OSError, TypeError, SyntaxError):  # it has no source, or only part of a statement
            continue
        names = getattr(inspect.unwrap(each), "__globals__", {})
        for node in waiting:
            if _name_called(node) != "print":
                nodes.append(node)
                waiting += ast.iter_child_nodes(node)
            helper: Any = names.get(_name_called(node))
            is_own = callable(helper) and not is_library(cell_of(helper))
            if is_own and helper not in functions:
                functions.append(helper)
    return nodes


def _name_called(node: ast.AST) -> str:
    """For f(x) it is "f", for np.f(x) it is ".f", and for what is not a call it is ""."""
    match node:
        case ast.Call(func=ast.Name(id=name)):
            return name
        case ast.Call(func=ast.Attribute(attr=name)):
            return f".{name}"
    return ""


def _loses_its_own_result(node: ast.AST) -> bool:
    """Is this a function with a result, in which a line such as `n * f(n - 1)` stands alone?"""
    if not isinstance(node, ast.FunctionDef):
        return False
    parts = list(ast.walk(node))
    results = [part.value for part in parts if isinstance(part, ast.Return) and part.value]
    last = node.body[-1]
    fills_a_variable = isinstance(last, ast.Return) and isinstance(last.value, ast.Name)
    if not results or fills_a_variable:
        return False
    for line in (part for part in parts if isinstance(part, ast.Expr)):
        uses_it = _name_called(line.value).startswith((".", "print"))  # as found.append(...) does
        if not uses_it and node.name in map(_name_called, ast.walk(line)):
            return True
    return False


def _is_caret(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(right=ast.Constant(value=1) | ast.Compare()):  # as ^ is meant to be used
            return False
        case ast.BinOp(op=ast.BitXor()):
            return True
    return False


def _is_rounding(node: ast.AST) -> bool:
    """Rounding to a whole number, or to nine places or more, is more likely to be meant."""
    if not isinstance(node, ast.Call) or _name_called(node) not in ("round", ".round"):
        return False
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    match arguments:
        case [*_, ast.Constant(value=int(places))]:
            return 0 < places < 9
    return False
