"""Hints for a hand."""

from cardlab.twentyfour.distinct import simplest
from cardlab.twentyfour.expressions import steps_of
from cardlab.twentyfour.hands import Hand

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
