"""A Sphinx extension that fits files written for Jupyter and GitHub to the site."""

import json
import re
import shutil
from html import escape
from inspect import isclass
from pathlib import Path

from docutils import nodes  # type: ignore[import-untyped]
from ipywidgets import Widget
from sphinx.application import Sphinx
from sphinx.util.inspect import signature, stringify_signature
from sphinx.util.typing import ExtensionMetadata

from cardlab.classroom.course import course

LESSON_LINK = re.compile(r'(href="\w+)\.ipynb')
STAND_IN_WORDS = "Run the cell to use its buttons."  # under the picture of a widget
FRONT_PAGE = "../index.html"  # from a lesson


def add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    """List the other pages under the README, which is the front page."""
    if page != app.config.root_doc:
        return
    lessons = [f"notebooks/{lesson.name}" for lesson in course()]
    source[0] += _toctree("Lessons", [*lessons, "notebooks/glossary"])
    source[0] += _toctree("Documentation", ["docs/*", "website/api", "CHANGELOG"])


def describe_figures(app: Sphinx, page: str, source: list[str]) -> None:
    """Put each cell's alternative text where myst-nb looks for it."""
    if app.env.doc2path(page).suffix == ".ipynb":
        notebook = json.loads(source[0])
        for cell in notebook["cells"]:
            if alt := cell["metadata"].get("alt"):
                cell["metadata"]["mystnb"] = {"image": {"alt": alt}}
        source[0] = json.dumps(notebook)


def _toctree(caption: str, pages: list[str]) -> str:
    lines = ["", "```{toctree}", f":caption: {caption}", ":hidden:", ":glob:", *pages, "```", ""]
    return "\n".join(lines)


def put_parts_under_title(app: Sphinx, document: nodes.document) -> None:
    """A lesson's parts have top-level headings, and Sphinx would list each as a page."""
    sections = [child for child in document.children if isinstance(child, nodes.section)]
    for part in sections[1:]:
        document.remove(part)
        sections[0].append(part)


def fit_lesson(app: Sphinx, document: nodes.document, page: str) -> None:
    """Say where a lesson can be run, and point the links in its saved outputs at pages."""
    source = app.env.doc2path(page)
    if source.suffix != ".ipynb":
        return

    how = f'<a href="{FRONT_PAGE}">install the course</a>'
    if app.config.colab_folder:
        address = escape(f"{app.config.colab_folder}/{source.name}")
        how = f'<a class="colab" href="{address}">open in Colab</a> or {how}'

    for output in list(document.findall(nodes.raw)):
        html = LESSON_LINK.sub(r"\1.html", output.astext())
        html = html.replace(STAND_IN_WORDS, f"To use its buttons, {how}.")
        output.replace_self(_html(html))

    words = f"This page is only for reading. To run the code and do the exercises, {how}."
    note = _html(f'<p class="how-to-run">{words}</p>')
    document.next_node(nodes.section).insert(1, note)  # after the title


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def widget_signature(
    app: Sphinx, kind: str, name: str, member: object, *_: object
) -> tuple[str, None] | None:
    """Sphinx takes a widget's arguments from its `__new__`, which has only *args and **kwargs."""
    if not (isclass(member) and issubclass(member, Widget)):
        return None
    arguments = signature(member.__init__, bound_method=True)
    return stringify_signature(arguments, show_annotation=False), None


def write_index(app: Sphinx, error: Exception | None) -> None:
    """A web server looks for the front page in index.html."""
    if error is None:
        site = Path(app.outdir)
        shutil.copy(site / f"{app.config.root_doc}.html", site / "index.html")


def setup(app: Sphinx) -> ExtensionMetadata:
    # The address at which Colab opens the folder of notebooks. The publishing workflow sets it.
    app.add_config_value("colab_folder", default="", rebuild="html")
    app.connect("source-read", add_navigation)
    app.connect("source-read", describe_figures)
    app.connect("doctree-read", put_parts_under_title, priority=0)  # before headings are listed
    app.connect("doctree-resolved", fit_lesson)
    app.connect("autodoc-process-signature", widget_signature)
    app.connect("build-finished", write_index)
    return {"parallel_read_safe": True}
