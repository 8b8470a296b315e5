"""Step through a shuffle, with a picture of each move."""

import textwrap
from collections.abc import Sequence

import ipywidgets as ui

from cardlab.adapter import Shuffle, name_of
from cardlab.arguments import Seed
from cardlab.pictures.cards import BACK, GOLD, sprite
from cardlab.pictures.picture import FELT, Picture, new_figure, picture
from cardlab.widgets.moves import Move, builds_up, describe, record_moves
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import paragraph

# In the picture, one unit across is a position and one unit down is a row.
HALF_WIDTH = 0.43
HALF_HEIGHT = 0.32
LABEL_WIDTH = 1.3
CAPTION_LINE = 0.2


def show_move(moves: Sequence[Move], step: int, caption: str = "") -> Picture:
    """Two labelled rows of cards, with a line from each card that moves to where it goes."""
    cards = len(moves[0].order)
    upper = moves[step - 1].order
    lower = moves[step].order
    if builds_up(moves):
        taken = upper if step > 1 else ()
        upper = tuple(BACK if card in taken else card for card in range(cards))
        moved = [card for card in lower if card not in taken]
        labels = ["Spread", "New\norder"]
    else:
        moved = [card for card in lower if card in upper and upper.index(card) != lower.index(card)]
        labels = ["Before", "After"]

    lines = textwrap.wrap(caption, width=7 * cards + 8)
    top = -0.56 - CAPTION_LINE * len(lines)
    left = -0.5 - LABEL_WIDTH
    figure = new_figure(min(800, 100 + 64 * cards), round(112 * (1.44 - top)))
    figure.set_facecolor(FELT)
    ax = figure.add_axes((0, 0, 1, 1), xlim=(left, cards - 0.35), ylim=(1.44, top))
    ax.set_axis_off()

    ax.text(left + 0.1, top + 0.04, "\n".join(lines), color="white", va="top", parse_math=False)
    ax.text(left + 0.1, -0.43, "Position", color="white", va="center")
    for x in range(cards):
        ax.text(x, -0.43, str(x), color="white", ha="center", va="center")
    for y, order in enumerate([upper, lower]):
        ax.text(left + 0.1, y, labels[y], color="white", va="center", weight="bold")
        for x, card in enumerate(order):
            box = (x - HALF_WIDTH, x + HALF_WIDTH, y + HALF_HEIGHT, y - HALF_HEIGHT)
            ax.imshow(sprite(card, 2), extent=box, aspect="auto")
    for card in moved:
        ends = [upper.index(card), lower.index(card)]
        ax.plot(ends, [HALF_HEIGHT + 0.02, 0.98 - HALF_HEIGHT], color=GOLD, linewidth=2.5)
    return picture(figure, caption or describe(moves, step))


def telling_step(moves: Sequence[Move]) -> int:
    """The middle one of the moves that change something."""
    steps = range(1, len(moves))
    changes = [step for step in steps if moves[step].order != moves[step - 1].order]
    return changes[len(changes) // 2] if changes else 1


class StepThrough(Panel):
    """The deck before and after each move. The seed fixes the first shuffle only."""

    def __init__(self, shuffle: Shuffle, cards: int = 6, seed: Seed = None) -> None:
        super().__init__()
        self.shuffle = shuffle
        self.cards = cards
        self.moves = record_moves(shuffle, cards, seed)
        self.step = 1
        self.caption = ui.HTML()
        self.view = ui.HTML()
        controls = row(
            self.button("Back", lambda: self.go(-1)),
            self.button("Next move", lambda: self.go(1), main=True),
            self.button("Shuffle again", self.again),
        )
        self.lay_out(controls, self.caption, self.view)

    def go(self, by: int) -> None:
        last = len(self.moves) - 1
        self.step = min(max(self.step + by, 1), last)

    def again(self) -> None:
        self.moves = record_moves(self.shuffle, self.cards)
        self.step = 1

    def caption_of(self, step: int) -> str:
        last = len(self.moves) - 1
        caption = f"{name_of(self.shuffle)}, move {step} of {last}. {describe(self.moves, step)}"
        return f"{caption} Done." if step == last else caption

    def draw(self) -> None:
        self.caption.value = paragraph(self.caption_of(self.step))
        self.view.value = show_move(self.moves, self.step).html()

    def still(self) -> Picture:
        step = telling_step(self.moves)
        return show_move(self.moves, step, self.caption_of(step))
