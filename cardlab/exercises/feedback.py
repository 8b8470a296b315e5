"""The one line that checks an exercise, and the result with its Hint and Show solution buttons."""

import ipywidgets as ui

from cardlab.exercises.checker import Exercise, Function, Mark, find, mark
from cardlab.pictures.picture import BLUE, GREEN, ORANGE
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import Source, paragraph

LOOKS = {"passed": ("✓ Passed.", GREEN), "failed": ("✗ Not yet.", ORANGE), "not tried": ("○", BLUE)}


class Feedback(Panel):
    """An attempt's mark. Hints come one at a time, and the solution only when asked for."""

    def __init__(self, exercise: Exercise, result: Mark) -> None:
        super().__init__()
        self.exercise, self.mark = exercise, result
        self.hints_shown, self.solution_shown = 0, False
        self.code = Source(exercise.source)._repr_html_()
        sign, colour = LOOKS[result.status]
        bar = f"border-left:5px solid {colour};padding:2px 10px;font-size:14px"
        self.verdict = paragraph(f"{sign} {result.message}", style=bar)
        self.verdict += result.picture.html() if result.picture else ""
        self.hints, self.solution = ui.HTML(), ui.HTML()
        buttons = row(self.button("Hint", self.hint), self.button("Show solution", self.solve))
        self.lay_out(ui.HTML(self.verdict), buttons, self.hints, self.solution)

    def hint(self) -> None:
        self.hints_shown = min(self.hints_shown + 1, len(self.exercise.hints))

    def solve(self) -> None:
        self.solution_shown = not self.solution_shown

    def draw(self) -> None:
        hints = self.exercise.hints
        numbered = (f"Hint {i} of {len(hints)}: {hint}" for i, hint in enumerate(hints, 1))
        self.hints.value = "".join(list(map(paragraph, numbered))[: self.hints_shown])
        self.buttons["Hint"].disabled = self.hints_shown == len(hints)
        self.buttons["Show solution"].description = (
            "Hide solution" if self.solution_shown else "Show solution"
        )
        self.solution.value = self.code if self.solution_shown else ""

    def still(self) -> str:
        parts = {f"Hint {i}": paragraph(h) for i, h in enumerate(self.exercise.hints, 1)}
        parts["Show solution"] = self.code
        folded = (
            f"<details><summary>{title}</summary>{body}</details>" for title, body in parts.items()
        )
        return self.verdict + "".join(folded)


def check(function: Function, name: str | None = None) -> Feedback:
    """Check your answer to an exercise. The exercise is found by the function's name."""
    return Feedback(find(function, name), mark(function, name))
