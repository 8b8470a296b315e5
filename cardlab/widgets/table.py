"""The 24 table: a view of a `Game` or a `Match`, answered by typing or by clicking."""

import math
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import ipywidgets as ui

from cardlab.arguments import Seed, generator, kind_of, one_of, yes_or_no
from cardlab.cards import Card
from cardlab.pictures import Picture, show_cards
from cardlab.twentyfour import LEVELS, Game, Match, as_text
from cardlab.twentyfour.expressions import SCHOOL_SIGNS
from cardlab.twentyfour.game import PACES
from cardlab.twentyfour.solver import checked_target
from cardlab.widgets.felt import Board, Felt
from cardlab.widgets.panel import Action, Panel, row, side_by_side
from cardlab.widgets.plain import paragraph

HANDS = ("any", "solvable", *LEVELS)
OPPONENTS = ("nobody", *PACES)
OPERATIONS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
DOUBLE_CLICK_SECONDS = 0.7
SECONDS_TO_WAIT_FOR_TEXT = 0.4
SECONDS_BETWEEN_TICKS = 0.2
FELT_WIDTH = 500
NEW_OPTIONS = "The options have changed, so Deal will start a new game."


class TwentyFourTable(Panel):
    """Play 24 alone or against the computer. The arguments set the options under the table.

    A stray click never ends a hand: only an answer, Reveal, the computer or new options can.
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
        hands = one_of(hands, "hands", HANDS)
        opponent = one_of(opponent, "opponent", OPPONENTS)
        self._rng = generator(seed)
        self._clock = kind_of(clock, Callable, "The clock", "a function that gives seconds")
        self._lock = threading.RLock()  # the clock ticks on a thread of its own
        self._drawn_by_clock = False

        self.hands = self.menu("Hands", HANDS, hands)
        self.opponent = self.menu("Against", OPPONENTS, opponent)
        self.turns = self._tick_box("Take turns, no clock", yes_or_no(turns, "turns"))
        self.up_to_ten = self._tick_box("Cards up to 10", yes_or_no(up_to_ten, "up_to_ten"))
        self.target = self._target_box(checked_target(target))
        self.options = [self.hands, self.target, self.up_to_ten, self.opponent, self.turns]

        self.felt = Felt(on_pick=lambda place: self.run(partial(self.pick, place)))
        self.typed = AnswerBox(on_enter=lambda: self.run(self.check))
        self.score = ui.HTML()
        self.message = ui.HTML()
        self.ticker = Ticker(self.tick, on_replaced=lambda: self.run(self._abandon))
        signs = [self._sign_button(op) for op in OPERATIONS]
        self._clear("Press Deal to start.")
        self.lay_out(
            row(
                self.button("Deal", self.deal, main=True),
                self.button("Reveal", lambda: self.game.reveal()),
                self.button("Hint", self.hint),
                self.button("No solution", lambda: self.game.answer("no solution")),
                self.score,
            ),
            side_by_side(self.felt, FELT_WIDTH, self.problem, self.message),
            row(
                *signs, self.button("Undo", self.undo), self.typed, self.button("Check", self.check)
            ),
            row(*self.options),
        )

    def _tick_box(self, label: str, value: bool) -> ui.Checkbox:
        layout = {"width": "max-content", "margin": "2px 14px 2px 2px"}
        return self.watch(ui.Checkbox(value, description=label, indent=False, layout=layout))

    def _target_box(self, target: int) -> ui.FloatText:
        # A box for whole numbers would silently turn 2.5 into 25.
        box = ui.FloatText(target, description="Target", step=1, continuous_update=True)
        box.layout = {"width": "130px", "margin": "2px 14px 2px 2px"}
        return self.watch(box)

    def _sign_button(self, op: str) -> ui.Button:
        button = self.button(SCHOOL_SIGNS[op], partial(self.choose, op))
        button.tooltip = OPERATIONS[op]
        button.style.font_size = "20px"
        return button

    # The options.

    @property
    def options_changed(self) -> bool:
        """Do the menus show something other than the options of the game on the table?"""
        return [option.value for option in self.options] != self._in_force

    def _new_game(self) -> Game:
        target = self.target.value
        options: dict[str, Any] = {
            "target": int(target) if target.is_integer() else target,
            "solvable_only": self.hands.value != "any",
            "level": self.hands.value if self.hands.value in LEVELS else None,
            "up_to_ten": self.up_to_ten.value,
            "seed": self._rng,
        }
        if self.opponent.value == "nobody":
            return Game(**options)
        return Match(self.opponent.value, self.turns.value, self._clock, **options)

    def _clear(self, message: str) -> None:
        """Turn the cards face down. No options are in force until the next Deal."""
        self.game = Game()
        self.game.message = message
        self.board = Board(())
        self._in_force: list[Any] = []
        self._no_deal_until = -math.inf

    # The play. A click may arrive just after its button was disabled, so each action checks.

    @property
    def can_deal(self) -> bool:
        return self.options_changed or not self.game.in_play

    def deal(self) -> None:
        """Deal the next hand, or the first of a new game if the options have changed."""
        if not self.can_deal or self._clock() < self._no_deal_until:
            return
        game = self._new_game() if self.options_changed else self.game
        game.deal()  # if no hand fits the options, this raises and the old game stays
        self.game = game
        self._in_force = [option.value for option in self.options]
        self.board = Board(tuple(card.rank for card in game.hand))
        self.typed.value = ""
        if not game.in_play:
            # The computer has taken its turn, and a double click must not sweep that away unseen.
            self.draw()
            self._no_deal_until = self._clock() + DOUBLE_CLICK_SECONDS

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
        if self.game.in_play:
            self.board = self.board.choose(op)

    def undo(self) -> None:
        if self.game.in_play:
            self.board = self.board.undo()
            self.game.message = self.game.prompt

    # The clock.

    def tick(self) -> None:
        with self._lock:
            if isinstance(self.game, Match) and self.ticker.running:
                self.game.tick()
                self.draw()
                self._drawn_by_clock = True

    def run(self, action: Action) -> None:
        with self._lock:
            super().run(action)
            if self._drawn_by_clock:
                self._drawn_by_clock = False
                self._send_again()

    def _send_again(self) -> None:
        """Colab shows no change made on another thread, so there the page catches up at a click."""
        borders = [button.layout for button in self.buttons.values()]
        for part in self.score, self.message, *self.felt.children, *self.buttons.values(), *borders:
            part.send_state()

    def _abandon(self) -> None:
        self._clear("This match was stopped, because another table was opened.")

    def close(self) -> None:
        if hasattr(self, "ticker"):  # it has none if an argument was refused
            self.ticker.stop()
        super().close()

    # The view.

    def draw(self) -> None:
        game = self.game
        score = game.scoreline() if game.round else ""
        if isinstance(game, Match) and game.racing:
            score += f" Clock: {game.elapsed:.0f} s"
            self.ticker.start()
        else:
            self.ticker.stop()
        self.score.value = paragraph(score, role="timer", style="margin-left:10px")
        self.message.value = paragraph(message_of(game), style="font-size:15px")
        if game.round and self.options_changed:
            self.message.value += paragraph(NEW_OPTIONS, style="font-weight:bold")
        self.felt.show(game.hand, self.board, game.in_play)
        self.turns.disabled = self.opponent.value == "nobody"
        self._draw_buttons()

    def _draw_buttons(self) -> None:
        in_play = self.game.in_play
        for op, sign in SCHOOL_SIGNS.items():
            chosen = in_play and op == self.board.op
            self.buttons[sign].layout.border = "3px solid" if chosen else "none"
        self.buttons["Deal"].disabled = not self.can_deal
        self.buttons["Hint"].disabled = not self.game.hints_left
        for label in ["Reveal", "No solution", "Check", *SCHOOL_SIGNS.values(), "Undo"]:
            self.buttons[label].disabled = not in_play

    def still(self) -> Picture:
        example = [Card.parse(name) for name in ("Q♥", "6♣", "A♦", "K♠")]
        return show_cards(self.game.hand or example)


def message_of(game: Game) -> str:
    """The game's last message, then the hints that were given or the solutions to show."""
    lines = [game.message]
    if game.in_play and game.hints_given and game.message != game.prompt:
        lines.append(game.prompt)
    for found in game.shown:
        lines.append(f"{found.pretty()} = {game.target}")
    if len(game.shown) == 1:
        steps = ",  ".join(game.shown[0].steps())
        lines.append(f"({steps})")
    return "\n".join(lines)


class AnswerBox(ui.Text):  # type: ignore[misc]
    """Calls `on_enter` when Enter is pressed, but not when the player merely leaves the box.

    panel.js sends the text ahead of the key. Without it, the browser sends the text just after.
    """

    def __init__(self, on_enter: Callable[[], None]) -> None:
        super().__init__(
            description="Answer",
            placeholder="such as (K - A) * 2",
            continuous_update=False,
            layout={"width": "min(70%, 400px)", "margin": "2px 2px 2px 14px"},
            style={"description_width": "auto"},
        )
        self.add_class("cardlab-answer")  # panel.js sends typing here
        self._on_enter = on_enter
        self._waiting_until = -math.inf
        self.on_msg(self._on_message)
        self.observe(self._on_text, names="value")

    def _on_message(self, box: ui.Text, message: dict[str, Any], buffers: Any) -> None:
        if message.get("event") == "submit":
            self._on_enter()
            self._waiting_until = time.monotonic() + SECONDS_TO_WAIT_FOR_TEXT

    def _on_text(self, change: Any) -> None:
        if time.monotonic() < self._waiting_until:
            self._waiting_until = -math.inf
            self._on_enter()


class Ticker:
    """Calls `tick` a few times a second until stopped. Only the newest ticker may run."""

    newest: ClassVar["Ticker | None"] = None

    def __init__(self, tick: Callable[[], None], on_replaced: Callable[[], None]) -> None:
        self._tick = tick
        self._on_replaced = on_replaced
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
        while not stopped.wait(SECONDS_BETWEEN_TICKS):
            self._tick()

    def _take_over(self) -> None:
        other = Ticker.newest
        if other is not None and other is not self and other.running:
            other.stop()
            other._on_replaced()
        Ticker.newest = self
