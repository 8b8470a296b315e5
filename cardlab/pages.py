"""Web pages, each one file made from a template that extends page.html."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardlab.messages import printable

TEMPLATES = Environment(
    loader=PackageLoader("cardlab", "."),
    autoescape=True,  # people's text stays text
    finalize=lambda value: printable(value, keep="\t\n") if type(value) is str else value,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **content: Any) -> bytes:
    """The page for a template such as "classroom/handout.html"."""
    return TEMPLATES.get_template(template).render(content).encode(errors="replace")
