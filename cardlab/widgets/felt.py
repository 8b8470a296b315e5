"""Four places on green felt, each a card or a value that can be clicked."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import ipywidgets as ui

from cardlab.cards import Card
from cardlab.pictures import Picture
from cardlab.pictures.faces import BACK, GOLD, PAPER
from cardlab.pictures.picture import FELT, INK
from cardlab.pictures.sprites import name_of, on_felt, sprite
from cardlab.twentyfour import Expression
from cardlab.twentyfour.board import Board

# A button cannot hold a picture, so a clear button lies over each one.
STYLE = f"""<style>
.cardlab-felt {{ background: {FELT}; border-radius: 12px; padding: 14px; gap: 12px; }}
.cardlab-felt .widget-html, .cardlab-felt .widget-html-content {{ margin: 0; line-height: 1.2; }}
.cardlab-felt button.jupyter-button.widget-button {{
  width: 100%; height: 100%; margin: 0; border-radius: 9px; z-index: 1;
  background: transparent !important; color: transparent !important; box-shadow: none !important;
}}
.cardlab-felt button:focus-visible {{ outline: 3px dashed white !important; outline-offset: 3px; }}
.cardlab-pile {{ aspect-ratio: 80 / 105; border-radius: 9px; overflow: hidden; }}
.cardlab-picked {{ outline: 5px solid {GOLD}; transform: translateY(-6px); }}
.cardlab-value {{
  background: {PAPER}; color: {INK}; display: flex; flex-direction: column; gap: 8px;
  align-items: center; justify-content: center; text-align: center; overflow-wrap: anywhere;
}}
</style>"""


class Felt(ui.GridBox):  # type: ignore[misc]
    """Shows a `Board`, and calls `on_pick` with the place that was clicked."""

    def __init__(self, on_pick: Callable[[int], None]) -> None:
        self.faces = [ui.HTML(layout={"grid_area": f"1 / {i + 1}"}) for i in range(4)]
        self.places = [ui.Button(layout={"grid_area": f"1 / {i + 1}"}) for i in range(4)]
        for i, place in enumerate(self.places):
            place.on_click(partial(lambda i, _: on_pick(i), i))
        layout = {"grid_template_columns": "repeat(4, minmax(0, 1fr))", "max_width": "544px"}
        super().__init__(
            [ui.HTML(STYLE, layout={"display": "none"}), *self.faces, *self.places], layout=layout
        )
        self.add_class("cardlab-felt")

    def show(self, hand: Sequence[Card], board: Board, active: bool) -> None:
        for i, (face, place) in enumerate(zip(self.faces, self.places, strict=True)):
            pile, classes = board.piles[i] if hand else 0, "cardlab-pile"
            if pile is None:
                label, inside = "empty place", ""
            elif isinstance(pile, int):
                number = int(hand[i]) if hand else BACK
                label, inside = name_of(number), _card_html(number)
            else:
                made = Expression(pile)
                label, classes = str(made.value), f"{classes} cardlab-value"
                inside = f"<b style='font-size:32px'>{made.value}</b><span>{made.pretty()}</span>"
            if active and i == board.picked:
                label, classes = f"{label}, picked", f"{classes} cardlab-picked"
            face.value = f'<div class="{classes}">{inside}</div>'
            place.description, place.disabled = label, not active or pile is None


@cache
def _card_html(number: int) -> str:
    return Picture([on_felt(sprite(number, 2)).quantize()], name_of(number), density=4 / 3).html()
