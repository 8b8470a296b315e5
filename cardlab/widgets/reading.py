"""Two aids to reading a lesson: an answer behind a button, and a function's real source."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import ipywidgets as ui

from cardlab.widgets.panel import Panel, paragraph


class HiddenAnswer(Panel):
    """The answer to a question, shown only when the reader asks."""

    def __init__(self, answer: str) -> None:
        super().__init__()
        self.answer, self.text = (
            paragraph(" ".join(answer.split()), style="font-size:14px"),
            ui.HTML(),
        )
        self.lay_out(self.button("Reveal the answer", self.reveal), self.text)

    def reveal(self) -> None:
        self.text.value = self.answer

    def still(self) -> str:
        return f"<details><summary>Reveal the answer</summary>{self.answer}</details>"


@dataclass(frozen=True)
class Source:
    """Python code. A notebook colours it in its own theme."""

    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.code}```"


def show_source(*functions: Callable[..., Any] | property) -> Source:
    """The code that really runs when these functions are called."""
    sources = (inspect.getsource(getattr(function, "fget", function)) for function in functions)
    return Source("\n\n".join(map(textwrap.dedent, sources)))
