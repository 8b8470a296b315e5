"""Exercises for lesson 08, play the computer."""

import re
from typing import Any

from cardlab.exercises.checker import Attempt, Function, Mistakes, exercise, in_any_order


def tokens_of(text: str) -> list[int | str]:
    """The numbers (as ints) and the signs in a text, without the spaces."""
    return [int(piece) if piece.isdigit() else piece for piece in re.findall(r"\d+|\S", text)]


@exercise(
    tokens_of,
    "Go through the characters. A digit after a digit belongs to the same number.",
    r"Or let a pattern do it: re.findall(r'\d+|\S', text) finds runs of digits and single signs.",
)
def _(attempt: Attempt) -> str:
    attempt.seconds = 2
    mistakes: Mistakes = {
        "Neighbouring digits make one number.": lambda text: tokens_of(" ".join(text)),
        "Turn each number into an int.": lambda text: map(str, tokens_of(text)),
        "A space ends a number.": lambda text: tokens_of(text.replace(" ", "")),
        "0 is a number too.": lambda text: [token for token in tokens_of(text) if token != 0],
        "A number at the very end is lost.": lambda text: tokens_of(text.rstrip("0123456789")),
    }
    texts = "6*4", "12+12", "6 * 4", "(13 - 1)*12/ 6", "1 2", "10*0+(0)", "0", " 144  ^x ", ""
    attempt.agrees(texts, mistakes)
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
    def leaning(tokens: list[Any]) -> Any:
        first = tokens.pop(0)
        return (first, tokens.pop(0), leaning(tokens)) if tokens[:1] in (["*"], ["/"]) else first

    attempt.seconds = 2
    inputs = [tokens_of(text) for text in ("7", "6*4", "8/4/2", "2*3+5", "9-1", "1*2/3*4)*5")]
    mistakes: Mistakes = {
        "8 / 4 / 2 means (8 / 4) / 2: the tree so far becomes the left side.": leaning,
        "Keep going for as long as a * or a / comes next.": lambda t: my_read_product(t[:3]),
    }
    attempt.agrees(inputs, mistakes)
    mistakes = {"Take off the tokens that you use.": lambda tokens: None}
    attempt.agrees(inputs, mistakes, lambda tree, tokens: tokens, "left the list as")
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
    def by(*measures: Function) -> Function:
        return lambda tokens, hand: all(
            f([t for t in tokens if isinstance(t, int)]) == f(hand) for f in measures
        )

    mistakes = {
        "It ignores how often a card is used, which a set cannot see.": by(set),
        "The same set and length can hide different cards.": by(set, len),
        "The same set and sum can hide different cards.": by(set, sum),
        "The cards may be used in any order.": by(list),
        "It always says True, as it would if it compared the None that .sort() returns.": by(),
    }
    hands = [4, 6], [6, 4], [6, 4, 1, 1], [6, 4, 4], [1, 2, 2, 2, 3], [2, 2, 2, 4], [12, 1, 12]
    texts = "4*6", "6*4*1", "6+6+4", "1*4*6/1", "1+1+2+3+3", "4*4+2", "12*1+12", "5+5", "(6)*4"
    attempt.agrees([(tokens_of(text), hand) for text in texts for hand in hands], mistakes)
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
    def opening(tokens: list[Any]) -> list[int]:
        return [position for position, token in enumerate(tokens) if token == "("]

    attempt.seconds = 2
    mistakes: Mistakes = {
        "A bracket that is closed does not count.": opening,
        "A ) closes the latest open bracket, not the earliest.": (
            lambda tokens: opening(tokens)[len(opening(tokens)) - len(unclosed(tokens)) :]
        ),
        "There may be more than one.": lambda tokens: unclosed(tokens)[:1],
    }
    texts = "(1+2)", "3*(1+2", "((1+2)*3", "(1+2)*(3", "(1*(2", "1)+(2", "(12*(3)+((4)", "7"
    attempt.agrees(map(tokens_of, texts), mistakes, in_any_order)
    return "A list used in this way, last in and first out, is called a stack."
