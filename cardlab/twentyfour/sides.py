"""Working is a list of steps, and a step is a list of sides with equals signs between them."""

from dataclasses import replace
from fractions import Fraction

from cardlab.twentyfour.expressions import evaluate
from cardlab.twentyfour.parser import read_all
from cardlab.twentyfour.tokens import Token, Unreadable

Side = list[Token]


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

    >>> from cardlab.twentyfour.tokens import tokenize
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
