"""Mark a typed answer: are the cards right, and is the value right?

The working is followed step by step, keeping track of what is still on the table. A one-line
answer is working with a single step.
"""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations, product

from cardlab.twentyfour.expressions import Expression, Tree, evaluate
from cardlab.twentyfour.parser import LONGEST, Token, Unreadable, read_all, simplify, tokenize
from cardlab.twentyfour.solver import (
    Hand,
    Numbers,
    checked_target,
    numbers_of,
    solve,
    splits,
    trees,
)

NO_SOLUTION = re.compile(  # matched against the letters and digits alone
    r"(no)?(ithink)?(thereis|theres|thereare|itis|its|ithas|it|this|you)?"
    r"(no|none|(no|nta|nota)(possible)?(solution|answer|way)s?(possible|exists?|found)?"
    r"|(im|not)possible|(un|not)solvable|can(no)?t(be(done|solved|made))?|无解|無解|没有解)"
    r"((tomake|make|for)(?P<target>[0-9]+))?"
)
THE_OPPOSITE = re.compile(r"\bno *[^\w ]+ *\w+ +(exist|possible|found)")  # "No, solution exists"


@dataclass(frozen=True)
class Verdict:
    """Whether an answer is right, and a message for the player. `tree` is a right answer's tree."""

    correct: bool
    message: str
    tree: Tree | None = None

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return f"{'✓' if self.correct else '✗'} {self.message}"


def judge(answer: str | Expression, hand: Hand, target: int = 24) -> Verdict:
    """Mark an answer, given on one line, as steps, or as "no solution".

    >>> judge("(K-A)×Q÷6", [12, 6, 1, 13])
    ✓ Yes! That makes 24.
    >>> judge("13 + 12 - 1", [12, 6, 1, 13])
    ✗ That makes 24, but you left out the 6. Use every card once.
    """
    numbers, target = numbers_of(hand), checked_target(target)
    if not isinstance(answer, (str, Expression)):
        raise ValueError(f"An answer must be text, such as '6 * 4', not {reprlib.repr(answer)}.")
    text = str(answer)
    if says_no_solution(text, target):
        if solve(numbers, target) is None:
            return Verdict(True, f"Yes! There is no way to make {target} from these cards.")
        return Verdict(False, f"There is a way to make {target} from these cards.")
    verdict = _mark(text, numbers, target, reuse_fractions=True)
    if verdict.correct or len(text) > LONGEST:
        return verdict
    # In working, 8/3 may be an earlier result or two fresh cards. Any reading that is right counts.
    readings = product([text, *other_readings(text)], [True, False])
    return next(filter(None, (_mark(t, numbers, target, reuse) for t, reuse in readings)), verdict)


def says_no_solution(text: str, target: int) -> bool:
    """Is this one of the ways to say that the hand cannot be solved?"""
    plain = "".join(map(simplify, text[:LONGEST]))
    if len(text) > LONGEST or THE_OPPOSITE.search(plain):
        return False
    said = NO_SOLUTION.fullmatch("".join(filter(str.isalnum, plain)))
    return said is not None and said["target"] in (None, str(target))


def _mark(text: str, numbers: Numbers, target: int, reuse_fractions: bool) -> Verdict:
    try:
        *unused, tree = follow(text, numbers, reuse_fractions)
    except (Unreadable, Mistake) as problem:
        return Verdict(False, str(problem))
    except ZeroDivisionError:
        return Verdict(False, "That divides by zero, and nothing can be divided by zero.")
    value = evaluate(tree)
    if unused:
        left_out = " and ".join(
            f"the {pile}" if isinstance(pile, int) else f"the {evaluate(pile)} that you made"
            for pile in unused
        )
        joint = "but" if value == target else "and"
        fault = f"That makes {value}, {joint} you left out {left_out}."
        return Verdict(False, f"{fault} Use every card once.")
    if value != target:
        return Verdict(False, f"That makes {value}, not {target}.")
    return Verdict(True, f"Yes! That makes {target}.", tree)


Side = list[Token]  # what stands on one side of an equals sign


class Mistake(ValueError):
    """Working that can be read, but breaks a rule. The message tells the player which."""


def follow(text: str, hand: Numbers, reuse_fractions: bool = True) -> list[Tree]:
    """What is on the table after the working: unused cards first, and the last result last.

    >>> follow("13 - 1 = 12, 12 * 12 = 144", (1, 6, 12, 13))
    [6, ((13, '-', 1), '*', 12)]
    """
    table = Table(hand, list(hand), reuse_fractions)
    steps = statements(tokenize(text))
    for first, *others in steps:
        if others and _is_one_number(first):  # "24 = ..." says the same as "... = 24"
            first, others = others[0], [first, *others[1:]]
        # Once every card is used, what follows may say the same again, from the same cards.
        recap = len(table.piles) == 1 and len(hand) > 1
        recap = recap and evaluate(table.piles[0]) in meanings(steps[-1][-1])
        if not recap:
            table.play(first)
        for side in others:
            made = meanings(first) if recap else [evaluate(table.piles[-1])]
            if not recap and table.carries_on(side):  # "13 - 1 = 12 * 12 = 144"
                table.play(side)
                first = side
            elif set(meanings(side)).isdisjoint(made):
                written, claim = (text[s[0].start : s[-1].end] for s in (first, side))
                advice = "" if made[0].denominator == 1 else " Keep fractions as fractions."
                raise Mistake(f"{written} makes {made[0]}, not {claim}.{advice}")
        if recap and not _can_supply(hand, table.values_in(first)):
            written, cards = text[first[0].start : first[-1].end], ", ".join(map(str, hand))
            raise Mistake(f"{written} does not come from your cards ({cards}).")
    return table.piles


def meanings(side: Side) -> list[Fraction]:
    """What a side that only restates something may mean: 1/4 there may be one number.

    >>> meanings(tokenize("6 ÷ 1/4"))
    [Fraction(3, 2), Fraction(24, 1)]
    """
    joined, waiting = [], side.copy()
    while waiting:
        token = waiting.pop(0)
        is_fraction = token.kind == "number" and _fraction_at(token, waiting)
        if is_fraction and waiting[1].start == token.end + 1:  # with no space inside it
            token = replace(token, tree=(token.tree, "/", waiting[1].tree))
            del waiting[:2]
        joined.append(token)
    return [evaluate(read_all(side)), evaluate(read_all(joined))]


def _can_supply(cards: Numbers, values: list[Fraction]) -> bool:
    """Can each of the values be made from cards of its own?"""
    if not values:
        return True
    shares = [(cards, ()), *splits(cards), *(split[::-1] for split in splits(cards))]
    return any(
        next(trees(used, values[0].as_integer_ratio()), None) is not None
        and _can_supply(left, values[1:])
        for used, left in shares
    )


def statements(tokens: list[Token]) -> list[list[Side]]:
    """Part the tokens into steps, and each step into the sides of its equals signs."""
    steps: list[list[Side]] = [[[]]]
    for token in tokens:
        *before, side = steps[-1]
        # In "1 + 2 = 3 3 * 8 = 24", only a space parts the steps.
        finished = before and not _is_one_number(before[0]) and side and side[-1].kind == "number"
        if token.kind == ",":
            steps.append([[]])
        elif token.kind == "=":
            steps[-1].append([])
        elif finished and token.kind in ("number", "(") and token.start > side[-1].end:
            steps.append([[token]])
        else:
            side.append(token)
    found = [[side for side in step if side] for step in steps if any(step)]
    if not found:
        raise Unreadable("Type an answer that uses each card once, or 'no solution'.")
    return found


def _is_one_number(side: Side) -> bool:
    return [token.kind for token in side if token.kind != "-"] in ([], ["number"])


@dataclass
class Table:
    """The cards not yet used, and the results so far, each as a tree."""

    hand: Numbers
    piles: list[Tree]
    reuse_fractions: bool

    def play(self, side: Side) -> None:
        """Take the numbers that `side` uses off the table, and put its result there."""
        read_all(side)  # a slip of the pen is worth mentioning before a wrong card
        tokens, self.piles = self._take(side)
        self.piles.append(read_all(tokens))
        evaluate(self.piles[-1])  # so that a division by zero is caught in its own step

    def carries_on(self, side: Side) -> bool:
        """Does `side` start with the last result, and go on with numbers that are still there?"""
        try:
            tokens, _ = self._take(side)
        except Mistake:
            if evaluate(self.piles[-1]) not in meanings(side) and self._starts_on(side):
                raise
            return False
        return self._starts_on(tokens) and not _is_one_number(tokens)

    def values_in(self, side: Side) -> list[Fraction]:
        """The numbers that `side` uses."""
        values, waiting = [], side.copy()
        while waiting:
            if (token := waiting.pop(0)).kind == "number":
                fraction = _fraction_at(token, waiting) if self.reuse_fractions else None
                values.append(fraction or evaluate(token.tree))
                waiting = waiting[2:] if fraction else waiting
        return values

    def _starts_on(self, side: Side) -> bool:
        first = [evaluate(token.tree) for token in side if token.kind == "number"][:1]
        return first == [abs(evaluate(self.piles[-1]))] and not _is_one_number(side)

    def _take(self, side: Side) -> tuple[Side, list[Tree]]:
        """The tokens with a pile behind each number, and the piles that are left."""
        left = self.piles[::-1]  # newest first
        waiting, taken = side.copy(), list[Token]()
        while waiting:
            token = waiting.pop(0)
            if token.kind == "number":
                after_minus = bool(taken) and taken[-1].kind == "-"
                fraction = _fraction_at(token, waiting) if self.reuse_fractions else None
                if fraction and (tree := _pick(left, fraction, after_minus)) is not None:
                    token = replace(token, end=waiting[1].end)
                    del waiting[:2]
                elif (tree := _pick(left, evaluate(token.tree), after_minus)) is None:
                    raise Mistake(self._not_there(evaluate(token.tree)))
                token = replace(token, tree=tree)
            taken.append(token)
        return taken, left[::-1]

    def _not_there(self, number: Fraction) -> str:
        if dealt := self.hand.count(number):
            times = {1: "twice", 2: "three times"}.get(dealt, "too often")
            only = {1: "one", 2: "two"}.get(dealt, dealt)
            return f"You used {number} {times}, but you have only {only}."
        for a, b in permutations(self.hand, 2):
            if number in (Fraction(f"{a}{b}"), Fraction(f"{a}.{b}")):
                return f"You cannot join {a} and {b} into one number. Put a sign between them."
        cards = ", ".join(map(str, self.hand))
        if any(evaluate(pile) == number for pile in self.piles):
            return f"You made {number} only once, so you can use it only once."
        if len(self.piles) < len(self.hand):
            return f"{number} is not one of your cards ({cards}), or a result that you still have."
        return f"{number} is not one of your cards ({cards})."


def _fraction_at(token: Token, following: Side) -> Fraction | None:
    """The fraction that starts at `token`, as in 8/3, which may be an earlier result."""
    if [t.kind for t in following[:2]] != ["/", "number"] or not evaluate(following[1].tree):
        return None
    value = evaluate(token.tree) / evaluate(following[1].tree)
    return None if value.denominator == 1 else value


def _pick(piles: list[Tree], value: Fraction, after_minus: bool) -> Tree | None:
    """Remove a pile with this value. After a minus sign, an earlier negative result will do."""
    values = [-value, value] if after_minus else [value]
    for wanted in values:
        for pile in piles:
            if evaluate(pile) == wanted:
                piles.remove(pile)
                return pile if wanted >= 0 else (0, "-", pile)
    return None


def _mixed_number(found: re.Match[str]) -> str:
    whole, top, bottom = map(int, found.groups())
    return f"({whole * bottom + top}/{bottom})" if top < bottom else found[0]


def _one_character_fraction(found: re.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKC", found[0]).replace("⁄", "/")


HABITS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"[¼-¾⅐-⅞]", _one_character_fraction),
    (r"(\d+) +(\d+)/(\d+)", _mixed_number),  # 4 4/5
    (r"(?<=\d),(?=\d)", "."),  # 4,8 for 4.8
    (r"(=\s*-?\d+)\s+(?=-[\d(])", r"\1, "),  # a step that starts with a minus, after only a space
    (r"(?:[,;\s]|then)+(?=[-+*/x×÷])", " "),  # ... = 6, × 4 = 24
]


def other_readings(text: str) -> Iterator[str]:
    """The text with each habit spelled out: alone, and together with those before it.

    >>> next(other_readings("5 - 1/5 = 4 4/5"))
    '5 - 1/5 = (24/5)'
    """
    together, seen = text, {text}
    for pattern, plainly in HABITS:
        together = re.sub(pattern, plainly, together)
        for reading in together, re.sub(pattern, plainly, text):
            if reading not in seen:
                seen.add(reading)
                yield reading
