"""Step through any shuffle, one move at a time."""

import ipywidgets as ui

from cardlab.adapter import Shuffle, name_of
from cardlab.arguments import Seed
from cardlab.pictures import Picture
from cardlab.pictures.moves import describe, record_moves, show_moves
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import paragraph


class StepThrough(Panel):
    """The deck before and after each move. The seed fixes the first shuffle only."""

    def __init__(self, shuffle: Shuffle, cards: int = 6, seed: Seed = None) -> None:
        super().__init__()
        self.shuffle, self.cards = shuffle, cards
        self.moves, self.step = record_moves(shuffle, cards, seed), 1
        self.caption, self.view = ui.HTML(), ui.HTML()
        controls = row(
            self.button("Back", lambda: self.go(-1)),
            self.button("Next move", lambda: self.go(1), main=True),
            self.button("Shuffle again", self.again),
        )
        self.lay_out(controls, self.caption, self.view)

    def go(self, by: int) -> None:
        self.step = min(max(self.step + by, 1), len(self.moves) - 1)

    def again(self) -> None:
        self.moves, self.step = record_moves(self.shuffle, self.cards), 1

    def draw(self) -> None:
        pair, last = self.moves[self.step - 1 : self.step + 1], len(self.moves) - 1
        where = f"{name_of(self.shuffle)}, move {self.step} of {last}."
        done = " Done." if self.step == last else ""
        self.caption.value = paragraph(f"{where} {describe(*pair)}{done}")
        self.view.value = show_moves(pair, self.cards).html()

    def still(self) -> Picture:
        return show_moves(self.moves[:4], self.cards)
