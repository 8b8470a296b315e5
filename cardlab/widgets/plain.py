"""Output that needs no kernel and no script, and so survives saving: text, folds and source."""

import inspect
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from keyword import kwlist
from typing import Any

import ipywidgets as ui

from cardlab.arguments import kind_of

# Each group is named for its colour in Jupyter's theme, which suits both the light and the dark.
COLOURED = re.compile(
    r"(?P<comment>#.*)"
    r"""|(?P<string>(\b[rfb])?(?P<quote>"{3}|'{3}|"|')(\\.|[\s\S])*?(?P=quote))"""
    rf"|(?P<keyword>\b({'|'.join(kwlist)})\b)"
    r"|\w+|."
)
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
        super().__init__(folded("Reveal the answer", paragraph(" ".join(answer.split()))))

    _ipython_display_ = None  # ipywidgets 7 would show the widget through this

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": self.value, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return "An answer is folded away here."


@dataclass(frozen=True)
class Source:
    """Python code that shows itself."""

    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_html_(self) -> str:
        return f'<pre style="{BOX}">{COLOURED.sub(_coloured, self.code).rstrip()}</pre>'


def _coloured(token: re.Match[str]) -> str:
    text = escape(token[0])
    if token.lastgroup is None:
        return text
    return f'<span style="color:var(--jp-mirror-editor-{token.lastgroup}-color)">{text}</span>'


def show_source(function: Callable[..., Any] | property) -> Source:
    """The code that really runs when this function is called."""
    code: Any = function.fget if isinstance(function, property) else function
    is_code = inspect.isroutine(code) or inspect.isclass(code) or inspect.ismodule(code)
    if not is_code or inspect.isbuiltin(code):
        raise ValueError(f"show_source needs a function written in Python, not {function!r:.60}.")
    return Source(textwrap.dedent(inspect.getsource(code)))
