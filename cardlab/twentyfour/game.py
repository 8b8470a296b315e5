"""A game of 24, alone or against the computer. The notebook's table and the terminal drive it."""

import math
import time
from collections import Counter
from collections.abc import Callable
from itertools import combinations_with_replacement
from typing import Any

from cardlab.arguments import Seed, generator, kind_of, one_of, yes_or_no
from cardlab.cards import Card
from cardlab.twentyfour.answers import Verdict, judge, says_no_solution
from cardlab.twentyfour.distinct import same_solution, simplest, solutions
from cardlab.twentyfour.expressions import Expression, steps_of
from cardlab.twentyfour.hardness import LEVELS, difficulty
from cardlab.twentyfour.solver import Hand, checked_target, solve

RANDOM_TRIES = 40
PACES = {"beginner": 8.0, "regular": 3.0, "champion": 1.3}  # times a hand's predicted seconds
PATIENCE = 45  # when taking turns, the computer passes if it would need more seconds than this
OPERATION_NAMES = {
    "+": "an addition",
    "-": "a subtraction",
    "*": "a multiplication",
    "/": "a division",
}


def hints(hand: Hand, target: int = 24) -> list[str]:
    """Hints that give away more and more, read off the simplest solution. The last is all of it.

    >>> hints([3, 3, 8, 8])
    ['You will need a fraction on the way.', 'Start with 8 ÷ 3 = 8/3.', '8 ÷ (3 − 8 ÷ 3) = 24']
    """
    found, is_simplest = simplest(hand, target)
    if found is None:
        return ["Not every hand can be solved.", f"There is no way to make {target}."]
    answer = f"{found.pretty()} = {target}"
    steps = list(steps_of(found.tree))
    if not steps:
        return ["There is nothing to work out.", answer]
    if is_simplest and any(step.value.denominator != 1 for step in steps):
        nudge = "You will need a fraction on the way."
    else:
        nudge = f"The last step can be {OPERATION_NAMES[steps[-1].op]}."
    if len(steps) == 1:
        return [nudge, answer]
    return [nudge, f"Start with {steps[0]}.", answer]


class Game:
    """One player, one deck, four cards a round and a point for each hand answered.

    >>> game = Game(seed=1, solvable_only=True)
    >>> game.deal()
    >>> game.answer(str(solve(game.hand)))
    ✓ Yes! That makes 24.
    >>> game.scoreline()
    'Hand 1 of 13. Score: 1.'
    """

    def __init__(
        self,
        *,
        target: int = 24,
        solvable_only: bool = False,
        level: str | None = None,
        up_to_ten: bool = False,
        seed: Seed = None,
    ) -> None:
        self.target = checked_target(target)
        self.solvable_only = yes_or_no(solvable_only, "solvable_only")
        self.level = None if level is None else one_of(level, "The level", LEVELS)
        self._rng = generator(seed)
        ranks = 10 if yes_or_no(up_to_ten, "up_to_ten") else 13
        self._pack = [Card(n) for n in range(52) if n % 13 < ranks]
        self._left: list[Card] = []
        self.rounds = len(self._pack) // 4
        self.round = 0
        self.score = 0
        self.hints_given = 0
        self.hand: list[Card] = []
        self.in_play = False  # is a hand on the table, still waiting for its answer?
        self.message = ""
        self.prompt = ""  # the last message that was not a verdict
        self.shown: list[Expression] = []  # the solutions to show, once the round has ended

    @property
    def over(self) -> bool:
        return self.round == self.rounds and not self.in_play

    def deal(self) -> None:
        """Deal the next hand. After the last round, reshuffle and start a new game."""
        new_game = self.round in (0, self.rounds)
        left = self._pack if new_game else self._left
        hand = self._draw(left)
        if hand is None:  # nothing that is left fits the options, so gather the cards
            left = self._pack
            hand = self._draw(left)
        if hand is None:
            kind = f"is {self.level} for" if self.level else "can make"
            raise ValueError(f"No hand in the deck {kind} {self.target}: change the options.")
        self.message = f"Make {self.target}, using each card once."
        if self.round and left is self._pack:
            self.message = f"The deck is reshuffled. {self.message}"
        if new_game:
            self._reset_score()
        self.hand = hand
        self._left = [card for card in left if card not in hand]
        self.round += 1
        self.in_play = True
        self.hints_given = 0
        self.shown = []
        self.prompt = self.message

    def answer(self, text: str) -> Verdict:
        """Mark an answer. A wrong one costs nothing, and the hand stays on the table."""
        if not self.in_play:
            return Verdict(False, "No hand is in play: deal the next one.")
        verdict = judge(text, self.hand, self.target)
        self.message = repr(verdict)
        if verdict.correct:
            self.score += 1
            self.in_play = False
        if verdict.tree is not None:
            found = solutions(self.hand, self.target)
            self.shown = [other for other in found if not same_solution(other.tree, verdict.tree)]
            self.message += " You could also try:" if self.shown else " It is the only way."
        return verdict

    @property
    def hints_left(self) -> int:
        """How many more hints there are before the answer itself."""
        if not self.in_play:
            return 0
        return len(hints(self.hand, self.target)) - 1 - self.hints_given

    def hint(self) -> None:
        """Give the next hint. After the last comes the answer, which ends the round."""
        if not self.hints_left:
            self.reveal()
            return
        self.hints_given += 1
        given = hints(self.hand, self.target)[: self.hints_given]
        self.message = "\n".join(f"Hint: {hint}" for hint in given)
        if not self.hints_left:
            self.message += "\nThat was the last hint. Revealing the answer ends this hand."
        self.prompt = self.message

    def reveal(self) -> None:
        """Give up on this hand, and see the simplest solution."""
        if self.in_play:
            self._end_round("One way:", f"No solution: these cards cannot make {self.target}.")

    def scoreline(self) -> str:
        if self.over:
            return f"Game over. You got {self.score} of {self.rounds}."
        return f"Hand {self.round} of {self.rounds}. Score: {self.score}."

    def _end_round(self, if_solvable: str, if_not: str) -> None:
        self.in_play = False
        self.shown = solutions(self.hand, self.target)[:1]
        self.message = if_solvable if self.shown else if_not

    def _reset_score(self) -> None:
        self.round = 0
        self.score = 0

    def _fits(self, hand: Hand) -> bool:
        if self.level:
            return difficulty(hand, self.target).level == self.level
        return not self.solvable_only or solve(hand, self.target) is not None

    def _draw(self, cards: list[Card]) -> list[Card] | None:
        """Four of the cards at random that fit the options, if any four do."""
        for _ in range(RANDOM_TRIES):
            positions = self._rng.permutation(len(cards))[:4]
            hand = [cards[i] for i in positions]
            if self._fits(hand):
                return hand
        return self._search(cards)

    def _search(self, cards: list[Card]) -> list[Card] | None:
        """Hands that fit are rare or absent, so try every choice of ranks, in a random order."""
        by_rank: dict[int, list[Card]] = {}
        for card in cards:
            assert card.rank is not None  # this game has no jokers
            by_rank.setdefault(card.rank, []).append(card)
        available = Counter({rank: len(group) for rank, group in by_rank.items()})
        choices = list(combinations_with_replacement(sorted(by_rank), 4))
        for i in self._rng.permutation(len(choices)):
            ranks = choices[i]
            if Counter(ranks) <= available and self._fits(ranks):
                return [by_rank[rank].pop() for rank in ranks]
        return None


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
