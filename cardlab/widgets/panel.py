"""What every widget shares: errors on the page, a picture for when no kernel runs, and a script."""

from collections.abc import Callable
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as ui

from cardlab.pictures import Picture
from cardlab.widgets.plain import paragraph

Action = Callable[[], object]
VIEW = "application/vnd.jupyter.widget-view+json"
SCRIPT = files("cardlab.widgets").joinpath("panel.js").read_text(encoding="utf-8")
ONE_PIXEL = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/%3E"
STYLE = """<style>
.cardlab-panel { scroll-margin: 8px; }
.cardlab-panel:focus { outline: none; }
.cardlab-panel :disabled { pointer-events: none; } /* or the panel would not hear of the click */
</style>"""


class Panel(ui.VBox):  # type: ignore[misc]
    """A column of controls. A subclass says how to `draw` its state, and what its `still` is."""

    def __init__(self) -> None:
        super().__init__(layout={"max_width": "960px"})
        self.add_class("cardlab-panel")  # panel.js guards whatever has this class
        self.buttons: dict[str, ui.Button] = {}
        self.problem = ui.HTML()

    def draw(self) -> None:
        """Make the controls show the present state."""

    def still(self) -> Picture:
        """What stands in for the widget in a saved notebook, on GitHub and in exports."""
        raise NotImplementedError

    def lay_out(self, *rows: ui.Widget) -> None:
        """Show these rows from top to bottom. `problem` belongs among them, near the buttons."""
        self.children = [*rows, script_runner()]
        self.draw()

    def run(self, action: Action) -> None:
        """Do something and redraw. Jupyter hides an error in a handler, so show it here."""
        self.problem.value = ""
        try:
            action()
            self.draw()
        except Exception as error:
            kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            self.problem.value = paragraph(f"⚠ {kind}{error}", role="alert")

    def button(self, label: str, action: Action, main: bool = False) -> ui.Button:
        button = ui.Button(description=label, button_style="primary" if main else "")
        button.layout = {"width": "auto", "min_width": "64px"}
        button.on_click(lambda _: self.run(action))
        self.buttons[label] = button
        return button

    def watch(self, control: ui.Widget, action: Action = lambda: None) -> Any:
        """Run `action` and redraw whenever the control's value changes."""
        control.style.description_width = "initial"
        control.observe(lambda _: self.run(action), names="value")
        return control

    def menu(self, label: str, options: Any, value: Any, action: Action = lambda: None) -> Any:
        menu = ui.Dropdown(description=label, options=options, value=value)
        menu.layout = {"width": "max-content", "margin": "2px 14px 2px 2px"}
        return self.watch(menu, action)

    _ipython_display_ = None  # ipywidgets 7 would show itself through this, without the still

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        data = self.still()._repr_mimebundle_()
        data["text/html"] += paragraph("This is a picture. Run the cell to use its buttons.")
        data["text/plain"] = f"{type(self).__name__}: run this cell to use its buttons."
        data[VIEW] = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return data


def row(*controls: ui.Widget) -> ui.HBox:
    """Controls side by side, wrapping in a narrow window."""
    return ui.HBox(controls, layout={"flex_flow": "row wrap", "align_items": "center"})


def side_by_side(picture: ui.Widget, width: int, *words: ui.Widget) -> ui.HBox:
    """A picture with words beside it, where a laptop has room. A phone puts them underneath."""
    left = ui.VBox([picture], layout={"flex": f"0 1 {width}px"})
    right = ui.VBox(words, layout={"flex": "1 1 240px", "margin": "0 0 0 12px"})
    return ui.HBox([left, right], layout={"flex_flow": "row wrap"})


def script_runner() -> ui.HTML:
    """An invisible widget that runs the script when it is shown."""
    # A browser ignores a <script> inside an HTML widget, but it does run a picture's `onload`.
    loader = f'<img alt="" src="{ONE_PIXEL}" onload="{escape(SCRIPT)}">'
    return ui.HTML(STYLE + loader, layout={"display": "none"})
