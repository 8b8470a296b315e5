"""Follow a player's working step by step. A one-line answer is working with a single step.

Working is a list of steps, and a step is a list of sides with equals signs between them. Each step
uses up some piles, which are cards or earlier results, and leaves one new pile.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations

from cardlab.twentyfour.expressions import Tree, evaluate
from cardlab.twentyfour.parser import Token, Unreadable, read_all, tokenize
from cardlab.twentyfour.solver import Numbers, splits, trees

Side = list[Token]


def follow(text: str, hand: Numbers, reuse_fractions: bool = True) -> list[Tree]:
    """What is left after the working: unused cards first, and the last result last.

    >>> follow("13 - 1 = 12, 12 * 12 = 144", (1, 6, 12, 13))
    [6, ((13, '-', 1), '*', 12)]
    """
    piles = Piles(hand, list(hand), reuse_fractions)
    steps = split_into_steps(tokenize(text))
    final_side = steps[-1][-1]
    for sides in steps:
        if len(sides) > 1 and is_one_number(sides[0]):  # "24 = ..." says the same as "... = 24"
            sides[0], sides[1] = sides[1], sides[0]
        all_used = len(piles.trees) == 1 and len(hand) > 1
        if all_used and piles.last_value in meanings(final_side):
            check_recap(sides, piles, text)
        else:
            play_step(sides, piles, text)
    return piles.trees


class Mistake(ValueError):
    """Working that can be read, but breaks a rule. The message tells the player which."""


@dataclass
class Piles:
    """What a player may still use: a tree for each unused card and each result, newest last."""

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


def play_step(sides: list[Side], piles: Piles, text: str) -> None:
    """Work out the first side. Each later one must equal the result so far, or carry on from it."""
    played, *later = sides
    piles.play(played)
    for side in later:
        if piles.carries_on(side):  # "13 - 1 = 12 * 12 = 144"
            piles.play(side)
            played = side
        else:
            check_equal(played, [piles.last_value], side, text)


def check_recap(sides: list[Side], piles: Piles, text: str) -> None:
    """Once the answer is complete, a step may repeat it, if it is true and uses the same cards."""
    first, *later = sides
    for side in later:
        check_equal(first, meanings(first), side, text)
    if not can_supply(piles.hand, piles.values_in(first)):
        cards = ", ".join(map(str, piles.hand))
        raise Mistake(f"{as_written(first, text)} does not come from your cards ({cards}).")


def check_equal(side: Side, values: list[Fraction], claim: Side, text: str) -> None:
    """`side` has one of these values, and the player claims that it equals another side."""
    if set(meanings(claim)).isdisjoint(values):
        value = values[0]
        message = f"{as_written(side, text)} makes {value}, not {as_written(claim, text)}."
        if value.denominator != 1:
            message += " Keep fractions as fractions."
        raise Mistake(message)


def can_supply(cards: Numbers, values: list[Fraction]) -> bool:
    """Can each of the values be made from cards of its own?"""
    if not values:
        return True
    first, *rest = values
    choices = [(cards, ()), *splits(cards)]
    choices += [(large, small) for small, large in splits(cards)]
    for used, unused in choices:
        tree = next(trees(used, first.as_integer_ratio()), None)
        if tree is not None and can_supply(unused, rest):
            return True
    return False


def as_written(side: Side, text: str) -> str:
    return text[side[0].start : side[-1].end]


def split_into_steps(tokens: list[Token]) -> list[list[Side]]:
    """The steps, each as its sides. Empty steps and empty sides are left out."""
    steps: list[list[Side]] = [[[]]]
    for token in tokens:
        step = steps[-1]
        if token.kind == ",":
            steps.append([[]])
        elif token.kind == "=":
            step.append([])
        elif _starts_a_new_step(token, step):
            steps.append([[token]])
        else:
            step[-1].append(token)
    found = [[side for side in step if side] for step in steps if any(step)]
    if not found:
        raise Unreadable("Type an answer that uses each card once, or 'no solution'.")
    return found


def _starts_a_new_step(token: Token, step: list[Side]) -> bool:
    """In "1 + 2 = 3 3 * 8 = 24", only a space separates the steps."""
    if len(step) == 1 or not step[-1] or is_one_number(step[0]):
        return False
    previous = step[-1][-1]
    after_a_space = token.start > previous.end
    return previous.kind == "number" and after_a_space and token.kind in ("number", "(")


def is_one_number(side: Side) -> bool:
    """Is there nothing to work out, as in 24 or -12?"""
    kinds = [token.kind for token in side if token.kind != "-"]
    return kinds in ([], ["number"])


def meanings(side: Side) -> list[Fraction]:
    """What a side that only restates something may mean: 1/4 there may be one number.

    >>> meanings(tokenize("6 ÷ 1/4"))
    [Fraction(3, 2), Fraction(24, 1)]
    """
    joined = []
    waiting = side.copy()
    while waiting:
        token = waiting.pop(0)
        if token.kind == "number" and fraction_at(token, waiting):
            denominator = waiting[1]
            if denominator.start == token.end + 1:  # with no space inside the fraction
                token = replace(token, tree=(token.tree, "/", denominator.tree))
                del waiting[:2]
        joined.append(token)
    return [evaluate(read_all(side)), evaluate(read_all(joined))]


def fraction_at(token: Token, following: Side) -> Fraction | None:
    """The fraction that starts at `token`, as in 8/3. A whole number, such as 8/4, is none."""
    kinds = [other.kind for other in following[:2]]
    if kinds != ["/", "number"]:
        return None
    denominator = evaluate(following[1].tree)
    if denominator == 0:
        return None
    value = evaluate(token.tree) / denominator
    return None if value.denominator == 1 else value
