"""The one line that checks an exercise, and its result, with hints and solution folded away.

What shows a result is imported only when it is used. The worker loads this file too, and it starts
in a quarter of the time without IPython, ipywidgets and matplotlib.
"""

import ast
import inspect
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from cardlab.exercises.attempt import Function
from cardlab.exercises.checker import Mark, mark
from cardlab.exercises.registry import Exercise, find

SIGNS = {"passed": "✓ Passed.", "failed": "✗ Not yet.", "not tried": "○", "not checked": "○"}


@dataclass
class Feedback:
    """An attempt's mark. It is plain output, so it is still there when a lesson is reopened."""

    exercise: Exercise
    mark: Mark
    shown_in: int | None = None  # the number of the cell's run in which it was last shown
    shows_solution: ClassVar[bool] = True

    def __repr__(self) -> str:
        return f"{SIGNS[self.mark.status]} {self.mark.message}"

    def _repr_html_(self) -> str:
        from cardlab.pictures.picture import BLUE, GREEN, ORANGE
        from cardlab.widgets.plain import Source, folded, paragraph

        colour = {"passed": GREEN, "failed": ORANGE}.get(self.mark.status, BLUE)
        style = f"border-left:5px solid {colour};padding:2px 10px;font-size:14px"
        html = paragraph(repr(self), style=style)
        if self.mark.picture:
            html += self.mark.picture.html()
        html += _folded_hints(self.exercise.hints)
        if self.shows_solution and (code := source_of(self.exercise.solution)):
            html += folded("Show solution", Source(code)._repr_html_())
        return html

    def _ipython_display_(self) -> None:
        """Show the mark, unless this cell has shown it already. Outside IPython, do nothing."""
        from IPython.core.getipython import get_ipython
        from IPython.display import publish_display_data

        shell = get_ipython()
        if shell is None or self.shown_in == shell.execution_count:
            return
        self.shown_in = shell.execution_count
        data = {"text/plain": repr(self), "text/html": self._repr_html_()}
        publish_display_data(data)


def check(function: Function, name: str | None = None, *, solution: bool = True) -> Feedback:
    """Check your answer to an exercise. The exercise is found by the function's name.

    `solution=False`, which handouts use, calls `hide_solutions` first.
    """
    if not solution or _is_beside_a_handout():
        hide_solutions()
    task = find(function, name)
    feedback = Feedback(task, mark(function, name))
    feedback._ipython_display_()  # by itself, IPython would show only a cell's last value
    return feedback


def hide_solutions() -> None:
    """From now on, checks offer their hints but no solution."""
    Feedback.shows_solution = False


def _is_beside_a_handout() -> bool:
    """A handout says in its metadata that it has no solutions, so no cell need have been run."""
    for notebook in Path().glob("*.ipynb"):
        with suppress(OSError):
            if b'"cardlab_solutions": false' in notebook.read_bytes():
                return True
    return False


def _folded_hints(hints: tuple[str, ...]) -> str:
    """Each hint is folded inside the one before it."""
    from cardlab.widgets.plain import folded, paragraph

    html = ""
    for number in range(len(hints), 0, -1):
        html = folded(f"Hint {number} of {len(hints)}", paragraph(hints[number - 1]) + html)
    return html


def source_of(solution: Function) -> str:
    """A solution as a learner would write it in a cell: with its imports, and without types."""
    try:
        code = _without_types(textwrap.dedent(inspect.getsource(solution)))
        module = ast.parse("".join(inspect.findsource(solution)[0]))
    except (OSError, SyntaxError):  # it was typed where no source is kept
        return ""
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    imports = ""
    for node in module.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in used]
            if node.names:
                imports += f"{ast.unparse(node)}\n"
    return f"{imports}\n{code}".lstrip()


def _without_types(code: str) -> str:
    """The code with its annotated lines rewritten. The others keep their comments and layout."""
    lines = code.splitlines(keepends=True)
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.FunctionDef) and node.returns and node.body[0].lineno > node.lineno:
            for argument in node.args.args:
                argument.annotation = None
            untyped = f"def {node.name}({ast.unparse(node.args)}):"
            last_line = node.returns.end_lineno
        elif isinstance(node, ast.AnnAssign) and node.value:
            untyped = f"{ast.unparse(node.target)} = {ast.unparse(node.value)}"
            last_line = node.end_lineno
        else:
            continue
        for i in range(node.lineno, last_line or 0):
            lines[i] = ""
        lines[node.lineno - 1] = f"{' ' * node.col_offset}{untyped}\n"
    return "".join(lines)
