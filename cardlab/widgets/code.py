"""A function's real source, coloured to suit the notebook's theme."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any

from pygments.lexers import PythonLexer
from pygments.token import Comment, Keyword, Operator, String

# Pygments' own styles are fixed colours, which cannot suit both the light and the dark theme.
KINDS = {Comment: "comment", String: "string", Keyword: "keyword", Operator.Word: "keyword"}
BOX = (
    "margin:4px 0;padding:6px 8px;font-size:13px;line-height:1.35;white-space:pre-wrap;"
    "word-break:normal;border-left:3px solid #999"
)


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
    return Source(textwrap.dedent(inspect.getsource(code)))
