"""How a report says its numbers, and sets its words for a terminal or a notebook."""

import html
import re
import textwrap
from collections.abc import Sequence

from cardlab.messages import counted, printable

SMALLEST_P = 1e-300
Row = Sequence[str]


def p_text(p_value: float, threshold: float) -> str:
    """A p-value to two figures, or to four if it is close to the threshold; never as 0.

    >>> p_text(0.03456, 0.01), p_text(0.01004, 0.01), p_text(0.0, 0.01)
    ('0.035', '0.01004', '< 1e-300')
    """
    if p_value < 10 * SMALLEST_P:  # an overall p-value is a few times its smallest test's
        return f"< {SMALLEST_P}"
    if f"{p_value:.2g}" == f"{threshold:.2g}":
        return f"{p_value:.4g}"
    return f"{p_value:.2g}"


def place(position: int, cards: int) -> str:
    """A position, counted from 0 as in Python and in the pictures.

    >>> [place(position, 54) for position in (0, 1, 53)]
    ['first', 'at position 1', 'last']
    """
    if position == 0:
        return "first"
    if position == cards - 1:
        return "last"
    return f"at position {position}"


def how_often(seen: int, expected: float, failed: bool) -> str:
    """A count beside what a fair shuffle would give. Only a test that failed calls it too often.

    >>> how_often(270, 200, failed=True)
    'about 35% too often (270 times, against 200 expected)'
    >>> how_often(210, 200, failed=False)
    'more often than average (210 times, against 200 expected)'
    """
    counts = f"({counted(seen, 'time')}, against {amount(expected)} expected)"
    if not failed:
        return f"{'more' if seen > expected else 'less'} often than average {counts}"
    size = f"about {too_often(seen / expected)}" if seen else "far too seldom"
    return f"{size} {counts}"


def too_often(ratio: float) -> str:
    """How a count compares with the expected one.

    >>> too_often(0.7), too_often(1.3), too_often(2.5)
    ('30% too seldom', '30% too often', '2.5 times as often as it should')
    """
    if ratio >= 2:
        return f"{amount(ratio)} times as often as it should"
    if ratio > 1:
        return f"{percent(ratio - 1)} too often"
    return f"{percent(1 - ratio)} too seldom"


def beside(number: float, other: float) -> str:
    """The number, with enough decimals to show how it differs from the other.

    >>> beside(24.71, 26.5), beside(26.4712, 26.5)
    ('24.7', '26.471')
    """
    for decimals in range(1, 6):
        if abs(number - other) >= 10 ** (1 - decimals):
            return f"{number:.{decimals}f}"
    return f"{number:.2f}"


def against(seen: float, expected: float) -> str:
    """The words that follow an average, to say what a fair shuffle would give."""
    return f"against {beside(expected, seen)} expected"


def amount(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def percent(fraction: float) -> str:
    return f"{amount(100 * fraction)}%"


def rounded(number: float) -> int:
    """An estimate, to two significant figures.

    >>> rounded(1625), rounded(7.6)
    (1600, 8)
    """
    return round(float(f"{number:.2g}"))


def about(runs: int) -> str:
    """An estimated number of runs. Below 20, the estimate is too rough to quote.

    >>> about(1600), about(8)
    ('about 1,600', 'under 20')
    """
    return "under 20" if runs < 20 else f"about {runs:,}"


def sentence(words: str) -> str:
    """The words with a capital letter and a full stop."""
    return f"{words[0].upper()}{words[1:]}."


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
