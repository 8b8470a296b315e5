"""The page of written answers. A student's Markdown is rendered, and their HTML stays text."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any
from urllib.parse import unquote

import mistune

from cardlab.classroom.marking.marks import Row
from cardlab.classroom.templating import fill

PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=\s]+")
IMG_TAG = re.compile(r"""<img\b[^<>]*?\bsrc=["']([^"'<>]+)["'][^<>]*>""")  # it sets a width
MATHS = r"\$[^$\n`]+\$|(?<=[0-9A-Za-z)])\*+(?=[0-9A-Za-z(])"  # Markdown would drop the * of 4*k


class Renderer(mistune.HTMLRenderer):
    """Shows the pictures that are in the notebook itself, and fetches none."""

    def __init__(self, pictures: Mapping[str, Any]) -> None:
        super().__init__(escape=True)
        self.addresses = {
            f"attachment:{name}": f"data:{kind};base64,{data}"
            for name, versions in pictures.items()
            for kind, data in versions.items()
        }

    def image(self, text: str, url: str, title: str | None = None) -> str:
        address = self.addresses.get(unquote(url), url)
        if PICTURE.fullmatch(address):
            return f'<img src="{escape(address)}" alt="A pasted picture">'
        return escape(f"[A picture that is not in the notebook: {unquote(url)[:200]}]")

    def heading(self, text: str, level: int, **attributes: Any) -> str:
        return f"<p><strong>{text}</strong></p>\n"  # the page's headings are the students' names


def as_html(markdown: str, pictures: Mapping[str, Any] | None = None) -> str:
    """Markdown as HTML that is safe to put into a page.

    >>> as_html("It **jams** <script>").strip()
    '<p>It <strong>jams</strong> &lt;script&gt;</p>'
    """
    renderer = Renderer(pictures or {})
    plugins = ["table", "strikethrough"]
    render = mistune.create_markdown(renderer=renderer, plugins=plugins, hard_wrap=True)
    render.inline.register("maths", MATHS, _keep_as_typed, before="emphasis")
    return str(render(IMG_TAG.sub(r"![](<\1>)", markdown)))


def _keep_as_typed(parser: Any, match: re.Match[str], state: Any) -> int:
    state.append_token({"type": "codespan" if "$" in match[0] else "text", "raw": match[0]})
    return match.end()


def answers_page(rows: Sequence[Row]) -> bytes | None:
    """Each notebook's answers under their questions, with its key. None if there are none."""
    written = [row for row in rows if row.answers or row.keys]
    if not written:
        return None
    written.sort(key=lambda row: (row.student or row.notebook).casefold())
    copies = Counter(words for row in written for words in {a.words for a in row.answers})
    return fill("answers.html", rows=written, copies=copies, as_html=as_html)
