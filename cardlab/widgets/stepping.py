"""Step through a shuffle: record its moves, and show each one in words and in a picture."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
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
# In the picture, one unit across is a position and one unit down is a row.
HALF_WIDTH = 0.43
HALF_HEIGHT = 0.32
LABEL_WIDTH = 1.3
CAPTION_LINE = 0.2


@dataclass(frozen=True)
class Move:
    """What was drawn from `rng`, if anything, and the list as it stood afterwards."""

    draw: str
    order: tuple[int, ...]
    hidden: bool = False  # the shuffle is working on a list of its own, which we cannot see


class Recorder:
    """Stands in for `rng`, and notes every draw and every change to the list of cards."""

    def __init__(self, name: str, cards: int, rng: np.random.Generator) -> None:
        self.name = name
        self.cards = cards
        self.rng = rng
        self.deck = WatchedList(range(cards), self.note_order)
        self.moves = [Move("", tuple(self.deck))]

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def draw(*arguments: Any, **options: Any) -> Any:
            # Emptying the list before the first draw, as `rejection` does, is not a move.
            if len(self.moves) > 1 or len(self.deck) == self.cards:
                self.note_order(self.deck)
            result = getattr(self.rng, method)(*arguments, **options)
            if result is not None:
                drawn = ", ".join(f"{number:.3g}" for number in np.ravel(result))
                self.add(Move(drawn, self.moves[-1].order))
            return result

        return draw

    def add(self, move: Move) -> None:
        if len(self.moves) > MOST_MOVES:
            raise ValueError(f"{self.name} makes more than {MOST_MOVES:,} moves to watch.")
        self.moves.append(move)

    def note_order(self, cards: Sequence[int]) -> None:
        """A change belongs to the last draw, unless that draw has already made one."""
        order = tuple(cards)
        last = self.moves[-1]
        half_swapped = len(set(order)) < len(order)
        if order == last.order or half_swapped:
            return
        if last.draw and (last.order == self.moves[-2].order or len(order) < self.cards):
            self.moves[-1] = replace(last, order=order)
        else:
            self.add(Move("", order))


class WatchedList(list[int]):
    """A list that reports each assignment to its items."""

    def __init__(self, cards: Sequence[int], report: Callable[[Sequence[int]], None]) -> None:
        super().__init__(cards)
        self.report = report

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value)
        self.report(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # so that copy.copy gives a plain list, as .copy() does


def record_moves(shuffle: Shuffle, cards: int = 6, seed: Seed = None) -> list[Move]:
    """Run any shuffle once. The first move is the deck before anything has happened.

    >>> [move.order for move in record_moves(lambda cards: cards[::-1], cards=3)]
    [(0, 1, 2), (2, 1, 0)]
    """
    cards = whole_number(cards, "The number of cards to watch", 2, 13)
    name = name_of(shuffle)
    recorder = Recorder(name, cards, generator(seed))
    result = adapt(shuffle)(recorder.deck, recorder)
    order = checked(result, cards, name)

    start, *later = recorder.moves
    untouched = all(move.order == start.order for move in later)
    if untouched and result is not recorder.deck:
        draws = [replace(move, hidden=True) for move in later]
        return [start, *draws, Move("", tuple(order))]

    recorder.note_order(order)
    if len(recorder.moves) == 1:  # a shuffle may happen to move nothing
        return [start, start]
    return recorder.moves


def builds_up(moves: Sequence[Move]) -> bool:
    """Does the shuffle empty the list, and then add the cards one after another?"""
    final = moves[-1].order
    orders = [move.order for move in moves[1:]]
    starts_short = len(orders[0]) < len(final)
    return starts_short and all(order == final[: len(order)] for order in orders)


def describe(moves: Sequence[Move], step: int) -> str:
    """One move in words.

    >>> describe([Move("", (0, 1, 2)), Move("2", (2, 1, 0))], 1)
    'The generator gave 2. Positions 0 and 2 swap.'
    """
    move = moves[step]
    before = moves[step - 1].order
    if move.hidden:
        change = "The shuffle is making a new list, which you will see in the last move."
    elif builds_up(moves):
        change = describe_taking(before if step > 1 else (), move)
    else:
        change = describe_change(before, move.order)
    return f"The generator gave {move.draw}. {change}" if move.draw else change


def describe_taking(taken: Sequence[int], move: Move) -> str:
    added = move.order[len(taken) :]
    if added:
        return f"The new order gains {card_names(added)}."
    if move.draw in map(str, taken):
        return "That card is already taken, so nothing moves."
    return "Nothing moves."


def describe_change(before: Sequence[int], after: Sequence[int]) -> str:
    if before == after:
        return "Nothing moves."
    if len(before) == len(after):
        moved = [i for i in range(len(after)) if before[i] != after[i]]
        if len(moved) == 2:
            return f"Positions {moved[0]} and {moved[1]} swap."
    return f"The list is now {card_names(after) or 'empty'}."


def card_names(cards: Sequence[int]) -> str:
    return " ".join(str(Card(number)) for number in cards)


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
        self.lay_out(controls, self.problem, self.caption, self.view)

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
