"""The 24 table: a view of a `Game` or a `Match`, answered by typing or by clicking."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, ClassVar

import ipywidgets as ui

from cardlab.arguments import Seed, generator, kind_of, one_of, yes_or_no
from cardlab.cards import Card
from cardlab.pictures import Picture, show_cards
from cardlab.pictures.cards import BACK, GOLD, PAPER, name_of, on_felt, sprite
from cardlab.pictures.picture import FELT, INK
from cardlab.twentyfour import Expression, Game, Match, as_text
from cardlab.twentyfour.expressions import SCHOOL_SIGNS, Tree, evaluate
from cardlab.twentyfour.game import PACES
from cardlab.twentyfour.hardness import LEVELS
from cardlab.twentyfour.solver import checked_target
from cardlab.widgets.panel import Action, Panel, row
from cardlab.widgets.plain import paragraph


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
        first, second = None if self.picked is None else self.piles[self.picked], self.piles[place]
        if second is None or place == self.picked:
            return replace(self, picked=None, op=None)
        if self.picked is None or first is None or self.op is None:
            return replace(self, picked=place)
        if self.op == "/" and evaluate(second) == 0:
            raise ValueError("Nothing can be divided by zero. Pick another card or operation.")
        piles = list(self.piles)
        piles[self.picked], piles[place] = None, (first, self.op, second)
        return Board(tuple(piles), picked=place, before=self)

    def choose(self, op: str) -> "Board":
        """Choose the operation that comes after the picked pile."""
        if self.picked is None:
            raise ValueError("Pick a card first, then an operation, then another card.")
        return replace(self, op=op)

    def undo(self) -> "Board":
        """Take back a half-made move, or else the last merge."""
        board = self if self.op or self.before is None else self.before
        return replace(board, picked=None, op=None)


# A button cannot hold a picture, so a clear button lies over each one.
STYLE = f"""<style>
.cardlab-felt {{ background: {FELT}; border-radius: 12px; padding: 14px; gap: 12px; }}
.cardlab-felt .widget-html, .cardlab-felt .widget-html-content {{ margin: 0; line-height: 1.2; }}
.cardlab-felt button.jupyter-button.widget-button {{
  width: 100%; height: 100%; margin: 0; border-radius: 9px; z-index: 1;
  background: transparent !important; color: transparent !important; box-shadow: none !important;
}}
.cardlab-felt button:focus-visible {{ outline: 3px dashed white !important; outline-offset: 3px; }}
.cardlab-faded {{ opacity: 0.5; cursor: not-allowed; }}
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


class Ticker:
    """Calls `tick` a few times a second until stopped. Only the newest ticker may run."""

    newest: ClassVar["Ticker | None"] = None

    def __init__(self, tick: Callable[[], None], on_replaced: Callable[[], None]) -> None:
        self._tick, self._on_replaced = tick, on_replaced
        self._stopped = threading.Event()
        self._stopped.set()
        self._take_over()  # running a cell again makes a new table, and must end the old clock

    @property
    def running(self) -> bool:
        return not self._stopped.is_set()

    def start(self) -> None:
        if not self.running:
            self._take_over()
            self._stopped = threading.Event()
            threading.Thread(target=self._loop, args=[self._stopped], daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _loop(self, stopped: threading.Event) -> None:
        while not stopped.wait(0.2):
            self._tick()

    def _take_over(self) -> None:
        other = Ticker.newest
        if other is not None and other is not self and other.running:
            other.stop()
            other._on_replaced()
        Ticker.newest = self


CAN_FOCUS = hasattr(ui.Text, "focus")  # from ipywidgets 8
HANDS = ("any", "solvable", *LEVELS)
OPPONENTS = ("nobody", *PACES)
OPERATIONS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


class TwentyFourTable(Panel):
    """Play 24 alone or against the computer. The arguments set the options under the table.

    No slip of the hand ends a round: only an answer, Reveal or the computer can.
    """

    def __init__(
        self,
        hands: str = "any",
        opponent: str = "nobody",
        turns: bool = False,
        up_to_ten: bool = False,
        target: int = 24,
        seed: Seed = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__()
        self._rng, self._entered = generator(seed), False
        self._clock = kind_of(clock, Callable, "The clock", "a function that gives seconds")
        self.hands = self.menu("Hands", HANDS, one_of(hands, "hands", HANDS), self.offer)
        opponent = one_of(opponent, "opponent", OPPONENTS)
        self.opponent = self.menu("Against", OPPONENTS, opponent, self.offer)
        self.turns = self._tick_box("Take turns, no clock", yes_or_no(turns, "turns"))
        self.up_to_ten = self._tick_box("Cards up to 10", yes_or_no(up_to_ten, "up_to_ten"))
        # A box for whole numbers would silently turn 2.5 into 25.
        self.target = ui.FloatText(checked_target(target), description="Target", step=1)
        self.watch(self.target, self.offer).layout = {"width": "130px"}
        self.options = self.hands, self.opponent, self.turns, self.up_to_ten, self.target
        self.question = row(
            ui.HTML(paragraph("New options need a new game.", role="alert")),
            self._command("Start a new game", self.restart),
            self._command("Keep this game", self.keep),
        )

        self.felt = Felt(lambda place: self.run(partial(self.pick, place)))
        self.typed = ui.Text(
            description="Answer", placeholder="such as (K - A) * 2", continuous_update=False
        )
        self.typed.layout, self.typed.style.description_width = {"width": "min(70%, 460px)"}, "auto"
        self.typed.observe(lambda change: self._check_if_entered(), names="value")
        self.typed.on_msg(lambda box, message, buffers: self._on_key(message))
        self.score, self.message = ui.HTML(), ui.HTML(layout={"min_height": "56px"})
        self.ticker = Ticker(self.tick, on_replaced=lambda: self.run(self._abandon))
        signs = [self.button(SCHOOL_SIGNS[op], partial(self.choose, op)) for op in OPERATIONS]
        for sign, word in zip(signs, OPERATIONS.values(), strict=True):
            sign.tooltip, sign.style.font_size = word, "20px"
        self.restart()
        self.lay_out(
            row(
                self._command("Deal", self.deal, main=True),
                self._command("Reveal", lambda: self.game.reveal()),
                self._command("Hint", self.hint),
                self._command("No solution", lambda: self.game.answer("no solution")),
                self.score,
            ),
            self.felt,
            row(*signs, self.button("Undo", self.undo)),
            row(self.typed, self._command("Check", self.check)),
            self.message,
            self.problem,
            row(self.hands, self.target, self.up_to_ten),
            row(self.opponent, self.turns),
            self.question,
        )

    def offer(self) -> None:
        """Take up new options at once if no game is under way. Otherwise `draw` asks first."""
        self._chosen_target()
        if self.game.over or not self.game.round:
            self.restart()

    def restart(self) -> None:
        """Set up a new game with the chosen options. No clock runs until Deal is pressed."""
        options: dict[str, Any] = {
            "target": self._chosen_target(),
            "solvable_only": self.hands.value != "any",
            "level": self.hands.value if self.hands.value in LEVELS else None,
            "up_to_ten": self.up_to_ten.value,
            "seed": self._rng,
        }
        self.game = Game(**options)
        if self.opponent.value != "nobody":
            self.game = Match(self.opponent.value, self.turns.value, self._clock, **options)
        self.game.message = "Press Deal to start."
        self.board, self._in_force = Board(()), [option.value for option in self.options]

    def keep(self) -> None:
        """Put the options back as they are in the game under way."""
        for option, value in zip(self.options, self._in_force, strict=True):
            option.value = value

    def deal(self) -> None:
        if not self.game.in_play:
            self.game.deal()
            self.board = Board(tuple(card.rank for card in self.game.hand))
            self.typed.value = ""

    def hint(self) -> None:
        if self.game.hints_left:
            self.game.hint()

    def check(self) -> None:
        if self.typed.value.strip():
            self.game.answer(self.typed.value)

    def pick(self, place: int) -> None:
        if self.game.in_play:
            self.board = self.board.pick(place)
            if self.board.answer is not None:
                self.game.answer(as_text(self.board.answer))

    def choose(self, op: str) -> None:
        self.board = self.board.choose(op)

    def undo(self) -> None:
        if self.game.in_play:
            self.board, self.game.message = self.board.undo(), self.game.prompt

    def tick(self) -> None:
        with self._lock:
            if isinstance(self.game, Match) and self.ticker.running:
                self.game.tick()
                self.draw()

    def draw(self) -> None:
        game = self.game
        score = game.scoreline() if game.round else ""
        if isinstance(game, Match) and game.racing:
            score += f" Clock: {game.elapsed:.0f} s"
            self.ticker.start()
        else:
            self.ticker.stop()
        self.score.value = paragraph(score, role="timer", style="margin-left:10px")
        lines = [game.message, *(f"{found.pretty()} = {game.target}" for found in game.shown)]
        if len(game.shown) == 1:
            lines[-1] += f"     ({',  '.join(game.shown[0].steps())})"
        self.message.value = paragraph("\n".join(lines), style="font-size:15px")
        self.felt.show(game.hand, self.board, game.in_play)
        changed = [option.value for option in self.options] != self._in_force
        self.question.layout.display = "flex" if changed and game.round else "none"
        # These only fade: a second click on a disabled button would give the keys to the notebook.
        faded = {"Deal": game.in_play, "Hint": not game.hints_left}
        faded |= dict.fromkeys(["Reveal", "No solution", "Check"], not game.in_play)
        usable = {"Start a new game": self.target.value.is_integer(), "Keep this game": True}
        for label, button in self.buttons.items():
            button.disabled = not usable.get(label, game.in_play or label in faded)
            if faded.get(label):
                button.add_class("cardlab-faded")
            else:
                button.remove_class("cardlab-faded")
        for op in OPERATIONS:
            chosen = game.in_play and op == self.board.op
            self.buttons[SCHOOL_SIGNS[op]].layout.border = "3px solid" if chosen else "none"
        self.turns.disabled = self.opponent.value == "nobody"

    def still(self) -> Picture:
        return show_cards(self.game.hand or map(Card.parse, ["Q♥", "6♣", "A♦", "K♠"]))

    def close(self) -> None:
        if hasattr(self, "ticker"):
            self.ticker.stop()
        super().close()

    def _on_key(self, message: dict[str, Any]) -> None:
        """Enter is announced just before the new text arrives, and unchanged text never does."""
        if message.get("event") == "submit":
            self._entered = True
            threading.Timer(0.4, self._check_if_entered).start()

    def _check_if_entered(self) -> None:
        """The text also arrives when the player merely leaves the box, and that is no answer."""
        with self._lock:
            if self._entered:
                self._entered = False
                self.run(self.check)

    def _command(self, label: str, action: Action, main: bool = False) -> ui.Button:
        """A button that hands the keys back to the answer. Elsewhere, x would cut the cell."""
        button = self.button(label, action, main)
        if CAN_FOCUS:
            button.on_click(lambda _: self.typed.focus())
        return button

    def _chosen_target(self) -> int:
        target = self.target.value
        return checked_target(int(target) if target.is_integer() else target)

    def _tick_box(self, label: str, value: bool) -> ui.Checkbox:
        box = ui.Checkbox(value, description=label, indent=False)
        box.layout = {"width": "max-content", "margin": "2px 14px"}
        return self.watch(box, self.offer)

    def _abandon(self) -> None:
        self.keep()
        self.restart()
        self.game.message = "This match was stopped, because another table was opened."
