"""A game of 24 against the computer."""

import math
import time
from collections.abc import Callable
from typing import Any

from cardlab.arguments import kind_of, one_of, yes_or_no
from cardlab.twentyfour.answers import Verdict, says_no_solution
from cardlab.twentyfour.game import Game
from cardlab.twentyfour.hardness import difficulty

PACES = {"beginner": 8.0, "regular": 3.0, "champion": 1.3}  # times a hand's predicted seconds
PATIENCE = 45  # when taking turns, the computer passes if it would need more seconds than this


class Match(Game):
    """Whoever answers first wins the hand. With `turns` there is no clock: the players go first
    in turn, and a hand that one passes goes to the other. Other options are those of `Game`.

    >>> now = 0
    >>> match = Match(clock=lambda: now, seed=1)
    >>> match.deal()
    >>> now = 10_000
    >>> match.tick()
    >>> match.scoreline()
    'Hand 1 of 13. You 0, computer 1.'
    """

    def __init__(
        self,
        computer: str = "beginner",
        turns: bool = False,
        clock: Callable[[], float] = time.monotonic,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.pace = PACES[one_of(computer, "The computer's level", PACES)]
        self.turns = yes_or_no(turns, "turns")
        self._clock = kind_of(clock, Callable, "The clock", "a function that gives seconds")
        self.computer_score = 0
        self.delay = math.inf  # the seconds that the computer needs for this hand
        self._dealt_at = 0.0

    @property
    def racing(self) -> bool:
        return self.in_play and not self.turns

    @property
    def elapsed(self) -> float:
        """Seconds since the hand was dealt."""
        return self._clock() - self._dealt_at

    def deal(self) -> None:
        """Deal the next hand. A hand that is still in play counts as passed."""
        self.reveal()
        super().deal()
        self.delay = self._thinking_time()
        self._dealt_at = self._clock()
        if self.turns and self.round % 2 == 0:
            if self.delay <= PATIENCE:
                self._computer_wins("It is the computer's turn.")
            else:
                self.message = f"The computer passes, so you can steal this hand. {self.message}"
        elif self.turns:
            self.message = f"Your turn. {self.message}"
        self.prompt = self.message

    def tick(self) -> None:
        """Look at the clock, and let the computer answer if its time has come."""
        if self.racing and self.elapsed >= self.delay:
            self._computer_wins(f"The computer got there first, in {self.delay:.0f} seconds.")

    def answer(self, text: str) -> Verdict:
        """Mark an answer. Only a wrong "no solution" loses the hand, or guessing would pay."""
        was_in_play = self.in_play
        self.tick()
        if was_in_play and not self.in_play:
            return Verdict(False, "The computer got there first.")
        verdict = super().answer(text)
        if self.in_play and says_no_solution(text, self.target):
            self._give_up(repr(verdict))
        return verdict

    def reveal(self) -> None:
        """Pass this hand to the computer."""
        if self.in_play:
            self._give_up("You pass.")

    def scoreline(self) -> str:
        score = f"You {self.score}, computer {self.computer_score}."
        if not self.over:
            return f"Hand {self.round} of {self.rounds}. {score}"
        if self.score == self.computer_score:
            return f"A draw. {score}"
        if self.score > self.computer_score:
            return f"You win! {score}"
        return f"The computer wins. {score}"

    def _reset_score(self) -> None:
        super()._reset_score()
        self.computer_score = 0

    def _give_up(self, opening: str) -> None:
        """The hand goes to the computer, unless the computer passes it too."""
        if self.racing or self.delay <= PATIENCE:
            self._computer_wins(opening)
        else:
            opening += " The computer passes too."
            self._end_round(f"{opening} One way:", f"{opening} There is no solution.")

    def _computer_wins(self, opening: str) -> None:
        self.computer_score += 1
        self._end_round(
            f"{opening} The computer's answer:",
            f"{opening} The computer says that there is no solution, and it is right.",
        )

    def _thinking_time(self) -> float:
        seconds = difficulty(self.hand, self.target)
        # With no solution, take as long as some hard hand would, so that the wait is no clue.
        while math.isinf(seconds):
            other = difficulty(self._rng.integers(1, 14, size=4))
            if other.level == "hard":
                seconds = other
        return seconds * self.pace * self._rng.lognormal(0, 0.3)
