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
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import paragraph

HANDS = ("any", "solvable", *LEVELS)
OPPONENTS = ("nobody", *PACES)
OPERATIONS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
DOUBLE_CLICK_SECONDS = 0.7
SECONDS_TO_WAIT_FOR_TEXT = 0.4
SECONDS_BETWEEN_TICKS = 0.2


class TwentyFourTable(Panel):
    """Play 24 alone or against the computer. The arguments set the options under the table.

    A stray click never ends a hand: only an answer, Reveal or the computer can.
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

        self.hands = self.menu("Hands", HANDS, hands, self.offer)
        self.opponent = self.menu("Against", OPPONENTS, opponent, self.offer)
        self.turns = self._tick_box("Take turns, no clock", yes_or_no(turns, "turns"))
        self.up_to_ten = self._tick_box("Cards up to 10", yes_or_no(up_to_ten, "up_to_ten"))
        self.target = self._target_box(checked_target(target))
        self.options = [self.hands, self.opponent, self.turns, self.up_to_ten, self.target]
        self.question = row(
            ui.HTML(paragraph("New options need a new game.", role="alert")),
            self.button("Start a new game", self.restart),
            self.button("Keep this game", self.keep),
        )

        self.felt = Felt(on_pick=lambda place: self.run(partial(self.pick, place)))
        self.typed = AnswerBox(on_enter=lambda: self.run(self.check))
        self.score = ui.HTML()
        self.message = ui.HTML(layout={"min_height": "56px"})
        self.ticker = Ticker(self.tick, on_replaced=lambda: self.run(self._abandon))
        signs = [self._sign_button(op) for op in OPERATIONS]
        self.restart()
        self.lay_out(
            row(
                self.button("Deal", self.deal, main=True),
                self.button("Reveal", lambda: self.game.reveal()),
                self.button("Hint", self.hint),
                self.button("No solution", lambda: self.game.answer("no solution")),
                self.score,
            ),
            self.felt,
            row(*signs, self.button("Undo", self.undo)),
            row(self.typed, self.button("Check", self.check)),
            self.message,
            self.problem,
            row(self.hands, self.target, self.up_to_ten),
            row(self.opponent, self.turns),
            self.question,
        )

    def _tick_box(self, label: str, value: bool) -> ui.Checkbox:
        layout = {"width": "max-content", "margin": "2px 14px"}
        box = ui.Checkbox(value, description=label, indent=False, layout=layout)
        return self.watch(box, self.offer)

    def _target_box(self, target: int) -> ui.FloatText:
        # A box for whole numbers would silently turn 2.5 into 25.
        box = ui.FloatText(target, description="Target", step=1, layout={"width": "130px"})
        return self.watch(box, self.offer)

    def _sign_button(self, op: str) -> ui.Button:
        button = self.button(SCHOOL_SIGNS[op], partial(self.choose, op))
        button.tooltip = OPERATIONS[op]
        button.style.font_size = "20px"
        return button

    # The options.

    @property
    def under_way(self) -> bool:
        """Has a game begun, and not yet finished?"""
        return self.game.round > 0 and not self.game.over

    @property
    def options_changed(self) -> bool:
        """Do the menus show something other than the options of the game on the table?"""
        return [option.value for option in self.options] != self._in_force

    def offer(self) -> None:
        """Take up new options at once if no game is under way. Otherwise `draw` asks first."""
        self._chosen_target()  # complain of a bad target now
        if not self.under_way:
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
        if self.opponent.value == "nobody":
            self.game = Game(**options)
        else:
            self.game = Match(self.opponent.value, self.turns.value, self._clock, **options)
        self.game.message = "Press Deal to start."
        self.board = Board(())
        self._in_force = [option.value for option in self.options]
        self._no_deal_until = -math.inf

    def keep(self) -> None:
        """Put the options back as they are in the game under way."""
        for option, value in zip(self.options, self._in_force, strict=True):
            option.value = value

    def _chosen_target(self) -> int:
        target = self.target.value
        return checked_target(int(target) if target.is_integer() else target)

    # The play. A click may arrive just after its button was disabled, so each action checks.

    def deal(self) -> None:
        if self.game.in_play or self._clock() < self._no_deal_until:
            return
        if self.options_changed and not self.under_way:
            self.restart()
        self.game.deal()
        self.board = Board(tuple(card.rank for card in self.game.hand))
        self.typed.value = ""
        if not self.game.in_play:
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

    def tick(self) -> None:
        with self._lock:
            if isinstance(self.game, Match) and self.ticker.running:
                self.game.tick()
                self.draw()

    def _abandon(self) -> None:
        self.keep()
        self.restart()
        self.game.message = "This match was stopped, because another table was opened."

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
        self.felt.show(game.hand, self.board, game.in_play)
        asking = self.under_way and self.options_changed
        self.question.layout.display = "flex" if asking else "none"
        self.turns.disabled = self.opponent.value == "nobody"
        self._draw_buttons()

    def _draw_buttons(self) -> None:
        in_play = self.game.in_play
        for op, sign in SCHOOL_SIGNS.items():
            chosen = in_play and op == self.board.op
            self.buttons[sign].layout.border = "3px solid" if chosen else "none"
        self.buttons["Deal"].disabled = in_play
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
        lines[-1] += f"     ({steps})"
    return "\n".join(lines)


class AnswerBox(ui.Text):  # type: ignore[misc]
    """Calls `on_enter` once for each press of Enter, when the text has arrived.

    The browser announces Enter first, and then sends the text, but only if it has changed. It also
    sends the text when the player merely leaves the box, and that is no answer.
    """

    def __init__(self, on_enter: Callable[[], None]) -> None:
        super().__init__(
            description="Answer",
            placeholder="such as (K - A) * 2",
            continuous_update=False,
            layout={"width": "min(70%, 460px)"},
            style={"description_width": "auto"},
        )
        self.add_class("cardlab-answer")  # keys.js sends typing here
        self._on_enter = on_enter
        self._entered = False
        self._entered_lock = threading.Lock()
        self.on_msg(self._on_message)
        self.observe(lambda _: self._submit_if_entered(), names="value")

    def _on_message(self, box: ui.Text, message: dict[str, Any], buffers: Any) -> None:
        if message.get("event") == "submit":
            self._entered = True
            threading.Timer(SECONDS_TO_WAIT_FOR_TEXT, self._submit_if_entered).start()

    def _submit_if_entered(self) -> None:
        with self._entered_lock:
            entered = self._entered
            self._entered = False
        if entered:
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
