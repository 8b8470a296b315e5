"""The green cloth of the 24 table, on which an answer is made by clicking.

Two piles and an operation merge into one pile. `Board` is the model, and `Felt` shows it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import ipywidgets as ui

from cardlab.cards import Card
from cardlab.pictures.cards import BACK, GOLD, PAPER, name_of, on_felt, sprite
from cardlab.pictures.picture import FELT, INK, Picture
from cardlab.twentyfour import Expression
from cardlab.twentyfour.expressions import Tree, evaluate

PLACES = 4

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


@dataclass(frozen=True)
class Board:
    """The piles in their places (None where one has gone), and the move that is half made.

    >>> board = Board((13, 1, 2)).pick(0).choose("-").pick(1)
    >>> board.piles
    (None, (13, '-', 1), 2)
    >>> board.choose("*").pick(2).answer
    ((13, '-', 1), '*', 2)
    """

    piles: tuple[Tree | None, ...]
    picked: int | None = None
    op: str | None = None
    before: "Board | None" = None

    @property
    def answer(self) -> Tree | None:
        """The one pile that is left, once all the cards have merged."""
        left = [pile for pile in self.piles if pile is not None]
        return left[0] if len(left) == 1 else None

    def pick(self, place: int) -> "Board":
        """Pick a pile up, put it down again, or merge it with the one picked before."""
        second = self.piles[place]
        if second is None or place == self.picked:
            return replace(self, picked=None, op=None)
        if self.picked is None or self.op is None:
            return replace(self, picked=place)
        if self.op == "/" and evaluate(second) == 0:
            raise ValueError("Nothing can be divided by zero. Pick another card or operation.")

        first = self.piles[self.picked]
        assert first is not None  # an empty place cannot be picked
        piles = list(self.piles)
        piles[self.picked] = None
        piles[place] = (first, self.op, second)
        return Board(tuple(piles), picked=place, before=self)

    def choose(self, op: str) -> "Board":
        """Choose the operation that comes after the picked pile."""
        if self.picked is None:
            raise ValueError("Pick a card first, then an operation, then another card.")
        return replace(self, op=op)

    def undo(self) -> "Board":
        """Take back a half-made move, or else the last merge."""
        if self.op or self.before is None:
            return replace(self, picked=None, op=None)
        return replace(self.before, picked=None, op=None)


class Felt(ui.GridBox):  # type: ignore[misc]
    """Shows a `Board`, and calls `on_pick` with the place that was clicked."""

    def __init__(self, on_pick: Callable[[int], None]) -> None:
        areas = [f"1 / {column}" for column in range(1, PLACES + 1)]
        self.faces = [ui.HTML(layout={"grid_area": area}) for area in areas]
        self.places = [ui.Button(layout={"grid_area": area}) for area in areas]
        for place in self.places:
            place.on_click(lambda clicked: on_pick(self.places.index(clicked)))
        style = ui.HTML(STYLE, layout={"display": "none"})
        layout = {"grid_template_columns": "repeat(4, minmax(0, 1fr))"}
        super().__init__([style, *self.faces, *self.places], layout=layout)
        self.add_class("cardlab-felt")

    def show(self, hand: Sequence[Card], board: Board, active: bool) -> None:
        """Before the first deal there is no hand, and the cards lie face down."""
        for i in range(PLACES):
            pile = board.piles[i] if hand else 0
            card = int(hand[i]) if hand else BACK
            label, inside = _appearance(pile, card)
            classes = "cardlab-pile"
            if isinstance(pile, tuple):
                classes += " cardlab-value"
            if active and i == board.picked:
                label += ", picked"
                classes += " cardlab-picked"
            self.faces[i].value = f'<div class="{classes}">{inside}</div>'
            self.places[i].description = label
            self.places[i].disabled = not active or pile is None


def _appearance(pile: Tree | None, card: int) -> tuple[str, str]:
    """What a screen reader calls a pile, and its HTML."""
    if pile is None:
        return "empty place", ""
    if isinstance(pile, int):
        return name_of(card), _card_html(card)
    made = Expression(pile)
    html = f"<b style='font-size:32px'>{made.value}</b><span>{made.pretty()}</span>"
    return str(made.value), html


@cache
def _card_html(card: int) -> str:
    image = on_felt(sprite(card, 2)).quantize()
    return Picture([image], name_of(card), density=4 / 3).html()
