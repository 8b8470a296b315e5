"""A handout as web pages, which fit a phone and need neither a kernel nor a network."""

import base64
import io
import re
from html import escape, unescape
from pathlib import PurePath

from bs4 import BeautifulSoup
from matplotlib import rc_context
from matplotlib.figure import Figure
from nbconvert import HTMLExporter
from nbformat.v4 import new_markdown_cell, new_notebook
from pygments.formatters import HtmlFormatter

from cardlab.classroom.course import Notebook
from cardlab.classroom.templating import fill

FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(\S|\S[^$]*?\S)\$", re.DOTALL)
COURSE_FILE = re.compile(r"^(\w+)\.(ipynb|md)\b")


def as_pages(notebooks: dict[str, Notebook], files: dict[str, bytes]) -> dict[str, bytes]:
    """A page for each notebook and Markdown file, an index, and the other files as they are."""
    texts = {name: data.decode() for name, data in files.items() if name.endswith(".md")}
    pages = {name: data for name, data in files.items() if name not in texts}
    documents = notebooks.copy()
    for name, text in texts.items():
        documents[name] = new_notebook(cells=[new_markdown_cell(text)])

    exporter = HTMLExporter(template_name="basic")
    exporter.exclude_input_prompt = True
    exporter.exclude_output_prompt = True
    colours = HtmlFormatter().get_style_defs(".highlight")
    titles = {}
    for name, notebook in documents.items():
        html, _ = exporter.from_notebook_node(notebook)
        body = BeautifulSoup(html, "html.parser")
        _link_to_pages(body)
        _draw_formulas(body)
        page = _page_name(name)
        titles[page] = body.h1.text.removesuffix("¶") if body.h1 else name
        pages[page] = fill("lesson.html", title=titles[page], body=str(body), colours=colours)
    pages["index.html"] = fill("index.html", titles=titles)
    return pages


def _page_name(file: str) -> str:
    return PurePath(file).with_suffix(".html").name


def _link_to_pages(body: BeautifulSoup) -> None:
    for link in body.select("a[href]"):
        link["href"] = COURSE_FILE.sub(r"\1.html", str(link["href"]))


def _draw_formulas(body: BeautifulSoup) -> None:
    """Jupyter's own pages leave this to a script, which they fetch from the internet."""
    for text in body.find_all(string=FORMULA):
        if not text.find_parent(["pre", "code", "style", "script"]):
            html = FORMULA.sub(_formula, escape(str(text), quote=False))
            text.replace_with(BeautifulSoup(html, "html.parser"))


def _formula(match: re.Match[str]) -> str:
    """A formula as a picture, or as it was typed if matplotlib does not know all its commands."""
    stands_alone = match[1] is not None
    typed = " ".join(unescape(match[1] or match[2]).split())
    tex = re.sub(r"\\mathbin(\{.*?\})", r"\\;\1\\;", typed)  # matplotlib lacks this command
    if stands_alone:
        tex = tex.replace(r"\frac", r"\dfrac")
    try:
        address = "data:image/svg+xml;base64," + base64.b64encode(_svg_of(tex)).decode()
    except ValueError:
        return f'<code class="undrawn">{escape(typed)}</code>'
    picture = f'<img class="formula" src="{address}" alt="{escape(typed)}">'
    return f'<span class="alone">{picture}</span>' if stands_alone else picture


def _svg_of(tex: str) -> bytes:
    figure = Figure()
    figure.text(0, 0, f"${tex}$", size=12)
    file = io.BytesIO()
    with rc_context({"svg.hashsalt": "cardlab"}):  # so that the same handout has the same bytes
        figure.savefig(
            file, format="svg", bbox_inches="tight", pad_inches=0.02, metadata={"Date": None}
        )
    return file.getvalue()
