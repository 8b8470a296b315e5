"""A game of 24 for one player. The notebook's table and the terminal both drive it."""

from collections import Counter
from itertools import combinations_with_replacement

from cardlab.arguments import Seed, generator, one_of, yes_or_no
from cardlab.cards import Card
from cardlab.twentyfour.answers import Verdict, judge
from cardlab.twentyfour.distinct import same_solution, solutions
from cardlab.twentyfour.expressions import Expression
from cardlab.twentyfour.hands import Hand, checked_target
from cardlab.twentyfour.hardness import LEVELS, difficulty
from cardlab.twentyfour.hinting import hints
from cardlab.twentyfour.solver import solve

RANDOM_TRIES = 40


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
