"""Paragraphs and tables, for a terminal and for a notebook. Whatever is put in them stays text."""

import html
import re
import textwrap
from collections.abc import Sequence

Row = Sequence[str]
# Those that move a terminal's cursor or change its colours, and those that reverse the text.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    r"""The text with its control characters spelled out, so that a terminal cannot obey them.

    >>> print(printable("red\x1b[31m"))
    red\x1b[31m
    """
    return CONTROL_CHARACTERS.sub(lambda found: ascii(found[0]).strip("'"), text)


def escape(text: str) -> str:
    """The text as HTML. Jupyter takes $...$ for a formula, unless a tag comes between the two.

    >>> escape("<b> $5")
    '&lt;b&gt; <span>$</span>5'
    """
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(printable(text)))


def text_paragraph(text: str) -> str:
    return textwrap.fill(printable(text), 88)


def html_paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def text_table(rows: Sequence[Row]) -> str:
    """Rows in columns, with the last column wrapped to fit a terminal."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    lines = []
    for *cells, last in rows:
        start = "  " + "".join(map(str.ljust, cells, widths))
        new_line = "\n" + " " * len(start)
        lines.append(start + new_line.join(textwrap.wrap(last, 60)))
    return "\n".join(lines)


def html_table(rows: Sequence[Row]) -> str:
    """Rows as a table under a heading row. Only the last column wraps."""
    head = _html_row(rows[0], "th")
    body = "".join(_html_row(row, "td") for row in rows[1:])
    style = "margin-left:0;table-layout:auto"
    return f"<table style='{style}'><thead>{head}</thead><tbody>{body}</tbody></table>"


def _html_row(row: Row, tag: str) -> str:
    *cells, last = map(escape, row)
    narrow = [f"<{tag} style='text-align:left;white-space:nowrap'>{cell}</{tag}>" for cell in cells]
    wide = f"<{tag} style='text-align:left'>{last}</{tag}>"
    return f"<tr>{''.join(narrow)}{wide}</tr>"
