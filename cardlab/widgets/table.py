"""The 24 table: a view of a `Game` or a `Match`, answered by typing or by clicking."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as ui

from cardlab.arguments import Seed, generator, one_of
from cardlab.cards import Card
from cardlab.pictures import Picture, show_cards
from cardlab.twentyfour import Game, Match, as_text
from cardlab.twentyfour.board import Board
from cardlab.twentyfour.expressions import SCHOOL_SIGNS
from cardlab.twentyfour.hardness import LEVELS
from cardlab.twentyfour.match import PACES
from cardlab.twentyfour.solver import LARGEST, checked_target
from cardlab.widgets.felt import Felt
from cardlab.widgets.panel import Panel, paragraph, row
from cardlab.widgets.ticker import Ticker

HANDS = ("any", "solvable", *LEVELS)
OPPONENTS = ("nobody", *PACES)
OPERATIONS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


class TwentyFourTable(Panel):
    """Play 24 alone or against the computer. The arguments set the options under the table."""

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
        self._rng, self._clock = generator(seed), clock
        self.hands = self.menu("Hands", HANDS, one_of(hands, "hands", HANDS), self.restart)
        self.opponent = self.menu(
            "Against", OPPONENTS, one_of(opponent, "opponent", OPPONENTS), self.restart
        )
        self.turns = self._tick_box("Take turns, no clock", turns)
        self.up_to_ten = self._tick_box("Cards up to 10", up_to_ten)
        self.target = ui.BoundedIntText(checked_target(target), max=LARGEST, description="Target")
        self.target.layout = {"width": "130px"}
        self.watch(self.target, self.restart)

        self.felt = Felt(lambda place: self.run(partial(self.pick, place)))
        # Enter, or leaving the box, sends the text. Nothing writes to the box during a round.
        self.typed = ui.Text(
            description="Answer", placeholder="such as (K - A) * 2", continuous_update=False
        )
        self.typed.layout = {"width": "min(70%, 460px)"}
        self.watch(self.typed, self.check)
        self.score, self.message = ui.HTML(), ui.HTML(layout={"min_height": "56px"})
        self.ticker = Ticker(self.tick, on_replaced=lambda: self.run(self._abandon))
        signs = [self.button(SCHOOL_SIGNS[op], partial(self.choose, op)) for op in OPERATIONS]
        for sign, word in zip(signs, OPERATIONS.values(), strict=True):
            sign.tooltip, sign.style.font_size = word, "20px"
        self.restart()
        self.lay_out(
            row(
                self.button("Deal", self.deal, main=True),
                self.button("Reveal", lambda: self.game.reveal()),
                self.button("Hint", lambda: self.game.hint()),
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
        )

    def restart(self) -> None:
        """Set up a new game with the chosen options. No clock runs until Deal is pressed."""
        options: dict[str, Any] = {
            "target": self.target.value,
            "solvable_only": self.hands.value != "any",
            "level": self.hands.value if self.hands.value in LEVELS else None,
            "up_to_ten": self.up_to_ten.value,
            "seed": self._rng,
        }
        self.game = Game(**options)
        if self.opponent.value != "nobody":
            self.game = Match(self.opponent.value, self.turns.value, self._clock, **options)
        self.game.message = "Press Deal to start."
        self.board = Board(())

    def deal(self) -> None:
        self.game.deal()
        self.board = Board(tuple(card.rank for card in self.game.hand))
        self.typed.value = ""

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
        self.board = self.board.undo()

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
        for label, button in self.buttons.items():
            button.disabled = label != "Deal" and not game.in_play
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

    def _tick_box(self, label: str, value: bool) -> ui.Checkbox:
        box = ui.Checkbox(bool(value), description=label, indent=False)
        box.layout = {"width": "max-content", "margin": "2px 14px"}
        return self.watch(box, self.restart)

    def _abandon(self) -> None:
        self.restart()
        self.game.message = "This match was stopped, because another table was opened."
