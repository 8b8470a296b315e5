"""What a player may still use: the cards not yet played, and the results made so far."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations

from cardlab.twentyfour.expressions import Tree, evaluate
from cardlab.twentyfour.hands import Numbers
from cardlab.twentyfour.parser import read_all
from cardlab.twentyfour.sides import Side, fraction_at, is_one_number, meanings
from cardlab.twentyfour.tokens import Token


class Mistake(ValueError):
    """Working that can be read, but breaks a rule. The message tells the player which."""


@dataclass
class Piles:
    """A tree for each unused card and each result, with the newest result last."""

    hand: Numbers
    trees: list[Tree]
    reuse_fractions: bool  # may 8/3 stand for an earlier result, and not for two cards?

    @property
    def last_value(self) -> Fraction:
        return evaluate(self.trees[-1])

    def play(self, side: Side) -> None:
        """Take away the piles that `side` uses, and add its result."""
        read_all(side)  # a typing mistake is worth mentioning before a wrong card
        tokens, unused = self._take(side)
        result = read_all(tokens)
        evaluate(result)  # so that a division by zero is caught in its own step
        self.trees = [*unused, result]

    def carries_on(self, side: Side) -> bool:
        """Does `side` start with the last result, and go on with numbers that are still there?"""
        try:
            tokens, _ = self._take(side)
        except Mistake:
            if self.last_value not in meanings(side) and self._starts_with_last_result(side):
                raise
            return False
        return self._starts_with_last_result(tokens)

    def values_in(self, side: Side) -> list[Fraction]:
        """The numbers that `side` uses."""
        values = []
        waiting = side.copy()
        while waiting:
            token = waiting.pop(0)
            if token.kind != "number":
                continue
            fraction = self._reusable_fraction(token, waiting)
            if fraction is None:
                values.append(evaluate(token.tree))
            else:
                values.append(fraction)
                del waiting[:2]
        return values

    def _reusable_fraction(self, token: Token, following: Side) -> Fraction | None:
        return fraction_at(token, following) if self.reuse_fractions else None

    def _starts_with_last_result(self, side: Side) -> bool:
        numbers = [token for token in side if token.kind == "number"]
        if not numbers:
            return False
        return evaluate(numbers[0].tree) == abs(self.last_value) and not is_one_number(side)

    def _take(self, side: Side) -> tuple[Side, list[Tree]]:
        """The tokens with a pile behind each number, and the piles that are left."""
        unused = self.trees[::-1]  # newest first
        waiting = side.copy()
        taken: Side = []
        while waiting:
            token = waiting.pop(0)
            if token.kind == "number":
                after_minus = bool(taken) and taken[-1].kind == "-"
                token = self._take_number(token, waiting, unused, after_minus)
            taken.append(token)
        return taken, unused[::-1]

    def _take_number(
        self, token: Token, waiting: Side, unused: list[Tree], after_minus: bool
    ) -> Token:
        """Find the pile for a number, or for the fraction that starts with it, and use it up."""
        fraction = self._reusable_fraction(token, waiting)
        if fraction is not None:
            pile = _remove_pile(unused, fraction, after_minus)
            if pile is not None:
                denominator = waiting[1]
                del waiting[:2]
                return replace(token, end=denominator.end, tree=pile)
        number = evaluate(token.tree)
        pile = _remove_pile(unused, number, after_minus)
        if pile is None:
            raise Mistake(self._why_missing(number))
        return replace(token, tree=pile)

    def _why_missing(self, number: Fraction) -> str:
        dealt = self.hand.count(number)
        if dealt:
            times = {1: "twice", 2: "three times"}.get(dealt, "too often")
            only = {1: "one", 2: "two"}.get(dealt, dealt)
            return f"You used {number} {times}, but you have only {only}."
        for a, b in permutations(self.hand, 2):
            if number in (Fraction(f"{a}{b}"), Fraction(f"{a}.{b}")):
                return f"You cannot join {a} and {b} into one number. Put a sign between them."
        if any(evaluate(pile) == number for pile in self.trees):
            return f"You made {number} only once, so you can use it only once."
        cards = ", ".join(map(str, self.hand))
        if len(self.trees) < len(self.hand):
            return f"{number} is not one of your cards ({cards}), or a result that you still have."
        return f"{number} is not one of your cards ({cards})."


def _remove_pile(piles: list[Tree], value: Fraction, after_minus: bool) -> Tree | None:
    """Remove a pile with this value. After a minus sign, an earlier negative result will do."""
    values = [-value, value] if after_minus else [value]
    for wanted in values:
        for pile in piles:
            if evaluate(pile) == wanted:
                piles.remove(pile)
                return pile if wanted >= 0 else (0, "-", pile)
    return None
