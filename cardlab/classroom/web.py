"""A handout as web pages, which fit a phone and need neither a kernel nor a network."""

import base64
import io
import re
from html import escape, unescape
from pathlib import PurePath

from matplotlib import rc_context
from matplotlib.figure import Figure
from nbconvert import HTMLExporter
from nbformat.v4 import new_markdown_cell, new_notebook

from cardlab.classroom.course import Notebook, code_cells, has_tag, part_of
from cardlab.pages import render

TEMPLATE = "classroom/handout.html"
# Jupyter's own pages leave formulas to a script, which they fetch from the internet.
FORMULA = re.compile(
    r"(?P<skipped><(?P<tag>pre|code|style)\b.*?</(?P=tag)>|<[^>]*>)"
    r"|\$\$(?P<alone>[^<]+?)\$\$|\$(?P<inline>[^\s<]|[^\s<][^$<]*?[^\s<])\$",
    re.DOTALL,
)
COURSE_LINK = re.compile(r'(href="\w+)\.(?:ipynb|md)\b')
RUN_THE_CELL = re.compile(r"<div[^>]*>○ Not tried yet\.[^<]*</div>|Run (the|this) cell[^<.\n]*\.")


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
    contents = {}
    for name, notebook in documents.items():
        file = PurePath(name).with_suffix(".html").name
        contents[file] = _title(notebook) or name
        pages[file] = render(TEMPLATE, title=contents[file], cells=_body(notebook, exporter))
    return pages | {"index.html": render(TEMPLATE, title="cardlab", contents=contents)}


def _title(notebook: Notebook) -> str:
    texts = [cell.source for cell in notebook.cells if cell.cell_type != "code"]
    title = texts[0].partition("\n")[0].lstrip("# ")
    return f"{title}, part {part_of(notebook)}" if part_of(notebook) else title


def _body(notebook: Notebook, exporter: HTMLExporter) -> str:
    """A prediction's answer is folded away, and no output tells the reader to run its cell."""
    for cell in code_cells(notebook):
        for data in (output.get("data", {}) for output in cell.outputs):
            for kind in {"text/html", "text/plain"} & set(data):
                data[kind] = RUN_THE_CELL.sub("", data[kind])
    html = ""
    for cell in notebook.cells:
        shown, _ = exporter.from_notebook_node(new_notebook(cells=[cell]))
        if has_tag(cell, "spoiler"):
            shown = (
                f"<details><summary>Predict first, and then open this</summary>{shown}</details>"
            )
        html += shown
    return FORMULA.sub(_formula, COURSE_LINK.sub(r"\1.html", html))


def _formula(match: re.Match[str]) -> str:
    """A formula as a picture."""
    if match["skipped"]:
        return match[0]
    stands_alone = match["alone"] is not None
    typed = " ".join(unescape(match["alone"] or match["inline"]).split())
    tex = re.sub(r"\\mathbin(\{.*?\})", r"\\;\1\\;", typed)  # matplotlib lacks this command
    if stands_alone:
        tex = tex.replace(r"\frac", r"\dfrac")
    address = "data:image/svg+xml;base64," + base64.b64encode(_svg_of(tex)).decode()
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
