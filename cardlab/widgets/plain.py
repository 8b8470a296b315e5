"""Output that needs no kernel and no script, and so survives saving: text, folds and source."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any

import ipywidgets as ui
from pygments.lexers import PythonLexer
from pygments.token import Comment, Keyword, Operator, String

from cardlab.arguments import kind_of

# Pygments' own styles are fixed colours, which cannot suit both the light and the dark theme.
KINDS = {Comment: "comment", String: "string", Keyword: "keyword", Operator.Word: "keyword"}
BOX = (
    "margin:4px 0;padding:6px 8px;font-size:13px;line-height:1.35;white-space:pre-wrap;"
    "word-break:normal;border-left:3px solid #999"
)


def paragraph(text: str, role: str = "status", style: str = "") -> str:
    """Text as HTML. Whatever it holds, it stays text."""
    if not text:
        return ""
    style = f"line-height:1.5;margin:4px 0;white-space:pre-wrap;overflow-wrap:anywhere;{style}"
    return f'<div role="{role}" style="{style}">{escape(text, quote=False)}</div>'


def folded(title: str, html: str, unfolded: bool = False) -> str:
    """A line that opens at a click, to show the HTML."""
    style = "display:list-item;cursor:pointer;margin:4px 0"
    summary = f'<summary style="{style}">{escape(title)}</summary>'
    start = "<details open>" if unfolded else "<details>"
    return f"{start}{summary}{html}</details>"


class HiddenAnswer(ui.HTML):  # type: ignore[misc]
    """The answer to a question, folded away so that the reader can guess first.

    It is a widget only so that it can go inside a `VBox`. By itself it shows as plain HTML.
    """

    def __init__(self, answer: str) -> None:
        kind_of(answer, str, "The answer", "text")
        self.answer = " ".join(answer.split())
        super().__init__(folded("Reveal the answer", paragraph(self.answer)))

    def reveal(self) -> None:
        """Show the answer unfolded from now on."""
        self.value = folded("Reveal the answer", paragraph(self.answer), unfolded=True)

    def still(self) -> str:
        return str(self.value)

    _repr_html_ = still
    _ipython_display_ = None  # ipywidgets 7 would show the widget through this

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": self.still(), "text/plain": repr(self)}

    def __repr__(self) -> str:
        return "An answer is folded away here."


@dataclass(frozen=True)
class Source:
    """Python code that shows itself."""

    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_html_(self) -> str:
        spans = []
        tokens = PythonLexer().get_tokens(self.code)
        for kind, run in groupby(tokens, key=_kind):
            text = escape("".join(text for _, text in run))
            if kind:
                text = f'<span style="color:var(--jp-mirror-editor-{kind}-color)">{text}</span>'
            spans.append(text)
        return f'<pre style="{BOX}">{"".join(spans).rstrip()}</pre>'


def _kind(token: tuple[Any, str]) -> str:
    """The name of a token's colour, or "" for the colour of ordinary text."""
    token_type, _ = token
    for family, kind in KINDS.items():
        if token_type in family:
            return kind
    return ""


def show_source(function: Callable[..., Any] | property) -> Source:
    """The code that really runs when this function is called."""
    code: Any = function.fget if isinstance(function, property) else function
    is_code = inspect.isroutine(code) or inspect.isclass(code) or inspect.ismodule(code)
    if not is_code or inspect.isbuiltin(code):
        raise ValueError(f"show_source needs a function written in Python, not {function!r:.60}.")
    return Source(textwrap.dedent(inspect.getsource(code)))
