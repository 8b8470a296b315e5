"""Put keys.js on the page. Python cannot do its job, since most clicks never reach the kernel."""

from html import escape
from importlib.resources import files

import ipywidgets as ui

SCRIPT = files("cardlab.widgets").joinpath("keys.js").read_text(encoding="utf-8")
ONE_PIXEL = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/%3E"
STYLE = """<style>
.cardlab-panel:focus { outline: none; }
.cardlab-panel :disabled { pointer-events: none; } /* or the panel would not hear of the click */
</style>"""


def key_guard() -> ui.HTML:
    """An invisible widget that runs the script when it is shown."""
    # A browser ignores a <script> inside an HTML widget, but it does run a picture's `onload`.
    loader = f'<img alt="" src="{ONE_PIXEL}" onload="{escape(SCRIPT)}">'
    return ui.HTML(STYLE + loader, layout={"display": "none"})
