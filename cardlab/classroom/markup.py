"""Keep people's text as text: in a web page, a terminal or a workbook."""

import re
from html import escape

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: white; max-width: 48em;
       margin: 0 auto; padding: 0 16px 3em; overflow-wrap: break-word; }
h1, h2, h3 { line-height: 1.25; }
h2 { margin-top: 1.8em; }
img { max-width: 100%; height: auto; }
pre, code { font-family: ui-monospace, Consolas, monospace; font-size: 0.9em; }
summary { cursor: pointer; }
.aside { color: #555; font-size: 0.9em; }
"""
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
NOTHING_FETCHED = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Html(str):
    """Text that is markup already."""


def tag(name: str, *contents: str, **attributes: str) -> Html:
    """An element, whose contents are escaped unless they are `Html`. Write `class` as `class_`.

    >>> tag("p", "1 < 2", tag("b", "!"), class_="aside")
    '<p class="aside">1 &lt; 2<b>!</b></p>'
    """
    pairs = [f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items()]
    inside = [text if isinstance(text, Html) else escape(text, quote=False) for text in contents]
    end = "" if name in ("img", "meta") else f"</{name}>"
    return Html(f"<{name}{''.join(pairs)}>{''.join(inside)}{end}")


def page(title: str, style: str, *body: str) -> bytes:
    """A whole page in one file, which runs no script and fetches nothing."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        Html(f'<meta http-equiv="Content-Security-Policy" content="{NOTHING_FETCHED}">'),
        tag("title", title),
        tag("style", Html(STYLE + style)),
    )
    html = tag("html", head, tag("body", *body), lang="en")
    return f"<!doctype html>\n{html}\n".encode(errors="replace")


def printable(text: str) -> str:
    """Text without the characters that would steer a terminal or spoil a workbook."""
    return UNPRINTABLE.sub(" ", text)
