"""The one line that checks an exercise, and its result, with hints and solution folded away."""

import ast
import inspect
import textwrap
from dataclasses import dataclass
from typing import ClassVar

from cardlab.exercises.checker import Exercise, Function, Mark, find, mark
from cardlab.pictures.picture import BLUE, GREEN, ORANGE
from cardlab.widgets.plain import Source, folded, paragraph

LOOKS = {"passed": ("✓ Passed.", GREEN), "failed": ("✗ Not yet.", ORANGE), "not tried": ("○", BLUE)}


@dataclass(frozen=True)
class Feedback:
    """An attempt's mark. It is plain output, so it is still there when a lesson is reopened."""

    exercise: Exercise
    mark: Mark
    shows_solution: ClassVar[bool] = True

    def __repr__(self) -> str:
        return f"{LOOKS[self.mark.status][0]} {self.mark.message}"

    def _repr_html_(self) -> str:
        bar = f"border-left:5px solid {LOOKS[self.mark.status][1]};padding:2px 10px;font-size:14px"
        picture = self.mark.picture.html() if self.mark.picture else ""
        folds, hints = "", self.exercise.hints
        for number, hint in reversed(list(enumerate(hints, 1))):  # each holds the next
            folds = folded(f"Hint {number} of {len(hints)}", paragraph(hint) + folds)
        if self.shows_solution and (code := source_of(self.exercise.solution)):
            folds += folded("Show solution", Source(code)._repr_html_())
        return paragraph(repr(self), style=bar) + picture + folds


def source_of(solution: Function) -> str:
    """A solution under the imports that it uses, so that it runs when pasted into a cell."""
    try:
        code = textwrap.dedent(inspect.getsource(solution))
        home = ast.parse("".join(inspect.findsource(solution)[0]))
    except (OSError, SyntaxError):  # it was typed where no source is kept
        return ""
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    imports = ""
    for node in home.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in used]
            imports += f"{ast.unparse(node)}\n" if node.names else ""
    return f"{imports}\n{code}".lstrip()


def check(function: Function, name: str | None = None) -> Feedback:
    """Check your answer to an exercise. The exercise is found by the function's name."""
    return Feedback(find(function, name), mark(function, name))


def hide_solutions() -> None:
    """From now on, checks offer their hints but no solution."""
    Feedback.shows_solution = False
