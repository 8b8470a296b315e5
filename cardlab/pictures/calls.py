"""The tree of calls that a recursive function makes."""

import inspect
import re
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from matplotlib.axes import Axes

from cardlab.pictures.picture import BLUE, INK, Picture, new_figure, picture

MOST_CALLS = 40
LETTERS_ACROSS = 24  # in one line of a box
PALE_BLUE = "#e3f1fa"


@dataclass
class Call:
    """One call of a function, with the calls that it made."""

    number: int
    text: str
    depth: int
    result: str = ""
    children: list["Call"] = field(default_factory=list)


def show_calls(function: Callable[..., Any], *arguments: Any) -> Picture:
    """Call a function, and draw each call that it makes to itself, with what that returned.

    >>> def factorial(n):
    ...     return 1 if n == 0 else n * factorial(n - 1)
    >>> show_calls(factorial, 1)
    A tree of calls. factorial(1) returns 1; factorial(0) returns 1.
    """
    if not inspect.isfunction(function):
        raise ValueError(f"show_calls needs a function written with def, not {function!r:.60}.")
    calls = record_calls(function, arguments)
    columns = 1 + max(call.depth for call in calls)
    rows = sum(not call.children for call in calls)
    lines = max(len(_label(call).splitlines()) for call in calls)
    figure = new_figure(215 * columns, (12 + 15 * lines) * rows)
    ax = figure.add_axes((0, 0, 1, 1), xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    ax.set_axis_off()
    _draw(ax, calls[0], top=0)
    said = "; ".join(f"{call.text} returns {call.result}" for call in calls)
    return picture(figure, f"A tree of calls. {said}.")


def record_calls(function: Callable[..., Any], arguments: tuple[Any, ...]) -> list[Call]:
    """Every call of the function, in the order in which they began."""
    calls: list[Call] = []
    waiting: list[Call] = []
    code = function.__code__

    def listen(frame: FrameType, event: str, result: Any) -> None:
        if frame.f_code is not code:
            return
        if event == "call":
            if len(calls) == MOST_CALLS:
                raise ValueError(f"Only {MOST_CALLS} calls can be drawn: try a smaller problem.")
            given = [_short(frame.f_locals[name]) for name in code.co_varnames[: code.co_argcount]]
            call = Call(len(calls) + 1, f"{code.co_name}({', '.join(given)})", len(waiting))
            if waiting:
                waiting[-1].children.append(call)
            calls.append(call)
            waiting.append(call)
        elif event == "return":
            waiting.pop().result = _short(result)

    before = sys.getprofile()
    sys.setprofile(listen)  # Python now tells `listen` of every call and every return
    try:
        function(*arguments)
    finally:
        sys.setprofile(before)
    if not calls:
        raise ValueError(f"{code.co_name} uses yield, and only a function that returns is drawn.")
    return calls


def _short(value: Any) -> str:
    """A value as Python writes it, but with 0.66… for 0.6666666666666666."""
    return re.sub(r"(\.\d\d)\d{6,}", r"\1…", repr(value))


def _label(call: Call) -> str:
    lines = textwrap.wrap(f"{call.number}. {call.text}", LETTERS_ACROSS + 4, max_lines=3)
    lines += textwrap.wrap(f"returns {call.result}", LETTERS_ACROSS, max_lines=3)
    return "\n".join(lines)


def _rows(call: Call) -> int:
    """How many rows of the picture a call needs: one for each base case under it."""
    return max(1, sum(_rows(child) for child in call.children))


def _draw(ax: Axes, call: Call, top: int) -> float:
    """Draw a call in the rows from `top` down, with its own calls to its right. Return its y."""
    y = top + (_rows(call) - 1) / 2
    for child in call.children:
        child_y = _draw(ax, child, top)
        xs = [call.depth, call.depth + 0.5, call.depth + 0.5, child.depth]
        ax.plot(xs, [y, y, child_y, child_y], color=INK, linewidth=1)
        top += _rows(child)
    box = {"boxstyle": "round,pad=0.3", "fc": "white" if call.children else PALE_BLUE, "ec": BLUE}
    ax.text(
        call.depth, y, _label(call), size=9, ha="center", va="center", bbox=box, parse_math=False
    )
    return y
