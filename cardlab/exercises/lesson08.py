"""Exercises for lesson 08, play the computer."""

import re
from typing import Any

import numpy as np

from cardlab.exercises.checker import Attempt, Wrong, exercise, show


def tokens_of(text: str) -> list[int | str]:
    """The numbers (as ints) and the signs in a text, without the spaces."""
    return [int(piece) if piece.isdigit() else piece for piece in re.findall(r"\d+|\S", text)]


@exercise(
    tokens_of,
    "Go through the characters. A digit after a digit belongs to the same number.",
    r"Or let a pattern do it: re.findall(r'\d+|\S', text) finds runs of digits and single signs.",
)
def _(attempt: Attempt) -> str:
    for text in "6*4", "12+12", "6 * 4", "(13 - 1)*12/ 6", "1 2", "":
        got = list(attempt(text, returns=(list, tuple), wanted="a list of tokens"))
        if got != (right := tokens_of(text)):
            cause = "Neighbouring digits make one number, and a space or a sign ends it."
            if " " in got:
                cause = "Leave the spaces out."
            elif got == list(map(str, right)):
                cause = "Turn each number into an int."
            elif got == right[:-1]:
                cause = "The last number has no sign after it, but it is a token too."
            raise attempt.differs(got, right, cause)
    return "Numbers stay whole, and spaces vanish."


def my_read_product(tokens: list[Any]) -> Any:
    """Take numbers joined by * and / off the front of the list, and return their tree."""
    tree = tokens.pop(0)
    while tokens and tokens[0] in ("*", "/"):
        op = tokens.pop(0)
        tree = (tree, op, tokens.pop(0))
    return tree


@exercise(
    my_read_product,
    "It has the same shape as read_sum. Take a number, and go on while a * or a / comes next.",
    "Look with tokens[0], but take with tokens.pop(0). Stop when the list is empty.",
)
def _(attempt: Attempt) -> str:
    for text in "7", "6*4", "8/4/2", "2*3+5", "9-1", "1*2/3*4)*5":
        given, rest = tokens_of(text), tokens_of(text)
        got, right = attempt(given, returns=(int, tuple), wanted="a tree"), my_read_product(rest)
        if got != right:
            cause = "Keep going for as long as a * or a / comes next, and stop at any other sign."
            if isinstance(got, tuple) and isinstance(got[-1], tuple):
                cause = "8 / 4 / 2 means (8 / 4) / 2: the tree so far becomes the left side."
            raise attempt.differs(got, right, cause)
        if given != rest:
            raise Wrong(
                f"After {attempt.last} the list holds {show(given)}, not {rest}. "
                "Take off the tokens that you use, and no others."
            )
    return "It reads from left to right, and leaves the rest for its caller."


def uses_the_cards(tokens: list[Any], hand: list[int]) -> bool:
    """Are the numbers among the tokens exactly the cards of the hand?"""
    return sorted(token for token in tokens if isinstance(token, int)) == sorted(hand)


@exercise(
    uses_the_cards,
    "What does a set forget about [6, 6, 4]?",
    "Two lists hold the same things, equally often, if they are equal once sorted.",
)
def _(attempt: Attempt) -> str:
    for text, hand, cause in (
        ("4*6", [4, 6], "Only the numbers count, not the signs."),
        ("6*4", [4, 6], "The cards may be used in any order."),
        ("4*6", [6, 4], "The hand may come in any order."),
        ("6*4", [1, 4, 6], "A card is left out."),
        ("6*4*1", [4, 6], "There is a number that was not dealt."),
        ("6+6", [6], "A card is used twice, which a set cannot see."),
        ("6+6+4", [6, 4, 4], "Each number must come up as often as it was dealt."),
        ("(6+6)*2", [6, 2, 6], "A card that was dealt twice is used twice."),
    ):
        got = attempt(
            tokens_of(text), hand.copy(), returns=(bool, np.bool_), wanted="True or False"
        )
        if got != uses_the_cards(tokens_of(text), hand):
            raise attempt.differs(got, not got, cause)
    return "No card can be left out, used twice or smuggled in."


def unclosed(tokens: list[Any]) -> list[int]:
    """The positions of the opening brackets that are never closed."""
    still_open = []
    for position, token in enumerate(tokens):
        if token == "(":
            still_open.append(position)
        elif token == ")" and still_open:
            still_open.pop()
    return still_open


@exercise(
    unclosed,
    "A closing bracket belongs to the nearest bracket before it that is still open.",
    "Keep a list of open positions. Append at each ( and pop the last at each ).",
)
def _(attempt: Attempt) -> str:
    for text, cause in (
        ("(1+2)", "A bracket that is closed does not count."),
        ("3*(1+2", "Positions count tokens, from 0."),
        ("((1+2)*3", "A closing bracket closes the latest one that is open, not the earliest."),
        ("(1+2)*(3", "The first pair is complete before the last bracket opens."),
        ("(1*(2", "There may be more than one."),
        ("1)+(2", "A closing bracket cannot close one that comes after it."),
    ):
        got = sorted(attempt(tokens_of(text), returns=(list, tuple, set), wanted="a list"))
        if got != unclosed(tokens_of(text)):
            raise attempt.differs(got, unclosed(tokens_of(text)), cause)
    return "A list used in this way, last in and first out, is called a stack."
