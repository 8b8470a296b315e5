"""Watch a shuffle at work: record its moves, draw them, and step through them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import ipywidgets as ui
import numpy as np

from cardlab.adapter import Shuffle, adapt, checked, name_of
from cardlab.arguments import Seed, generator, whole_number
from cardlab.cards import Card
from cardlab.pictures.cards import BACK, GOLD, sprite
from cardlab.pictures.picture import FELT, Picture, new_figure, picture
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import paragraph

MOST_MOVES = 5000


@dataclass(frozen=True)
class Move:
    """What was drawn from `rng`, if anything, and the list as it stood afterwards."""

    draw: str
    order: tuple[int, ...]


def record_moves(shuffle: Shuffle, cards: int = 6, seed: Seed = None) -> list[Move]:
    """Run any shuffle once. The first move is the deck before anything has happened.

    >>> [move.order for move in record_moves(lambda cards: cards[::-1], cards=3)]
    [(0, 1, 2), (2, 1, 0)]
    """
    cards, real = whole_number(cards, "The number of cards to watch", 2, 13), generator(seed)
    moves = [Move("", tuple(range(cards)))]

    def add(move: Move) -> None:
        if len(moves) > MOST_MOVES:
            raise ValueError(f"{name_of(shuffle)} makes more than {MOST_MOVES:,} moves to watch.")
        moves.append(move)

    def note(order: Sequence[int]) -> None:
        """A change belongs to the last draw, unless that draw has already made one."""
        if tuple(order) != moves[-1].order and len(set(order)) == len(order):
            if moves[-1].draw and (moves[-1].order == moves[-2].order or len(order) < cards):
                moves[-1] = replace(moves[-1], order=tuple(order))
            else:
                add(Move("", tuple(order)))

    class WatchedList(list[int]):
        def __setitem__(self, index: Any, value: Any) -> None:
            super().__setitem__(index, value)
            note(self)

    class WatchedRng:
        def __getattr__(self, name: str) -> Callable[..., Any]:
            def draw(*args: Any, **options: Any) -> Any:
                if len(moves) > 1 or len(deck) == cards:
                    note(deck)
                result = getattr(real, name)(*args, **options)
                if result is not None:
                    add(Move(", ".join(f"{x:.3g}" for x in np.ravel(result)), moves[-1].order))
                return result

            return draw

    deck = WatchedList(range(cards))
    note(checked(adapt(shuffle)(deck, WatchedRng()), cards, name_of(shuffle)))
    return moves if len(moves) > 1 else moves * 2  # a shuffle may happen to move nothing


def describe(before: Move, move: Move) -> str:
    """One move in words."""
    moved = [i for i, card in enumerate(move.order) if before.order[i : i + 1] != (card,)]
    if move.order == before.order:
        change = "Nothing moves."
    elif len(move.order) == len(before.order) and len(moved) == 2:
        change = f"Positions {moved[0]} and {moved[1]} swap."
    else:
        change = f"The list is now {' '.join(str(Card(n)) for n in move.order) or 'empty'}."
    return f"Drew {move.draw}. {change}" if move.draw else change


def show_moves(moves: Sequence[Move], cards: int) -> Picture:
    """A row of cards for each move, with a line wherever a card has changed place."""
    alt = " ".join(describe(*pair) for pair in pairwise(moves)) or "The start."
    rows = [move.order for move in moves]
    growing = len(rows) == 2 and len(rows[0]) < cards and rows[1][: len(rows[0])] == rows[0]
    if growing:  # the cards come from the spread, so show that, with those taken face down
        rows[0] = tuple(BACK if card in rows[0] else card for card in range(cards))
    figure = new_figure(min(720, 20 + 64 * cards), 112 * len(moves))
    figure.set_facecolor(FELT)
    ax = figure.add_axes((0, 0, 1, 1), xlim=(-0.65, cards - 0.35), ylim=(len(moves) - 0.56, -0.56))
    ax.set_axis_off()
    for i in range(cards):
        ax.text(i, -0.43, str(i), color="white", ha="center", va="center")
    for y, order in enumerate(rows):
        for i, card in enumerate(order):
            box = (i - 0.43, i + 0.43, y + 0.32, y - 0.32)
            ax.imshow(sprite(card, 2), extent=box, aspect="auto")
    for y, (before, after) in enumerate(pairwise(rows)):
        for i, card in enumerate(after):
            if card in before and (before.index(card) != i or growing):
                ax.plot([before.index(card), i], [y + 0.34, y + 0.66], color=GOLD, linewidth=2.5)
    return picture(figure, alt)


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
