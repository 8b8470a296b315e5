"""Output that needs no kernel and no script, and so survives saving: text, folds and source."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any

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
    style = f"line-height:1.5;margin:4px 0;white-space:pre-wrap;overflow-wrap:anywhere;{style}"
    return f'<div role="{role}" style="{style}">{escape(text, quote=False)}</div>' if text else ""


def folded(title: str, html: str, unfolded: bool = False) -> str:
    """A line that opens at a click, to show the HTML."""
    summary = (
        f'<summary style="display:list-item;cursor:pointer;margin:4px 0">{escape(title)}</summary>'
    )
    return f"<details{' open' if unfolded else ''}>{summary}{html}</details>"


class HiddenAnswer:
    """The answer to a question, folded away so that the reader can guess first."""

    def __init__(self, answer: str) -> None:
        kind_of(answer, str, "The answer", "text")
        self.answer, self._revealed = " ".join(answer.split()), False

    def reveal(self) -> None:
        """Show the answer unfolded from now on."""
        self._revealed = True

    def still(self) -> str:
        return folded("Reveal the answer", paragraph(self.answer), self._revealed)

    _repr_html_ = still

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
        for kind, tokens in groupby(PythonLexer().get_tokens(self.code), key=_kind):
            text = escape("".join(text for _, text in tokens))
            colour = f"color:var(--jp-mirror-editor-{kind}-color)"
            spans.append(f'<span style="{colour}">{text}</span>' if kind else text)
        return f'<pre style="{BOX}">{"".join(spans).rstrip()}</pre>'


def _kind(token: tuple[Any, str]) -> str:
    return next((kind for family, kind in KINDS.items() if token[0] in family), "")


def show_source(function: Callable[..., Any] | property) -> Source:
    """The code that really runs when this function is called."""
    code: Any = function.fget if isinstance(function, property) else function
    is_code = inspect.isroutine(code) or inspect.isclass(code) or inspect.ismodule(code)
    if not is_code or inspect.isbuiltin(code):
        raise ValueError(f"show_source needs a function written in Python, not {function!r:.60}.")
    return Source(textwrap.dedent(inspect.getsource(code)))
