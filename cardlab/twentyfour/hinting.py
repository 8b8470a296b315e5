"""Hints, read off the tree of the simplest solution."""

from cardlab.twentyfour.expressions import steps_of
from cardlab.twentyfour.hands import Hand
from cardlab.twentyfour.sameness import solutions

OPERATION_NAMES = {
    "+": "an addition",
    "-": "a subtraction",
    "*": "a multiplication",
    "/": "a division",
}


def hints(hand: Hand, target: int = 24) -> list[str]:
    """Hints that give away more and more. The last is the whole answer.

    >>> hints([3, 3, 8, 8])
    ['You will need a fraction on the way.', 'Start with 8 ÷ 3 = 8/3.', '8 ÷ (3 − 8 ÷ 3) = 24']
    """
    found = solutions(hand, target)
    if not found:
        return ["Not every hand can be solved.", f"There is no way to make {target}."]
    answer = f"{found[0].pretty()} = {target}"
    steps = list(steps_of(found[0].tree))
    if not steps:
        return ["There is nothing to work out.", answer]
    if any(step.value.denominator != 1 for step in steps):
        nudge = "You will need a fraction on the way."
    else:
        nudge = f"The last step can be {OPERATION_NAMES[steps[-1].op]}."
    return [nudge, f"Start with {steps[0]}.", answer] if len(steps) > 1 else [nudge, answer]
