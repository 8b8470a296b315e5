"""Exercises for lesson 08, play the computer."""

import re
from itertools import product
from random import Random
from typing import Any

from cardlab.exercises.attempt import Attempt, Function, Mistakes, in_any_order
from cardlab.exercises.registry import exercise


def tokens_of(text: str) -> list[int | str]:
    """The numbers (as ints) and the signs in a text, without the spaces."""
    tokens: list[int | str] = []
    digits = ""
    for character in text + " ":  # the extra space ends a number that comes last
        if character.isdigit():
            digits += character
        else:
            if digits:
                tokens.append(int(digits))
                digits = ""
            if character != " ":
                tokens.append(character)
    return tokens


@exercise(
    tokens_of,
    "Go through the characters. A digit after a digit belongs to the same number.",
    "Collect digits in a text. When another character comes, turn them into an int and add it.",
    "A number may be the last thing in the text, with no other character after it.",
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
    texts = ["6*4", "12+12", "6 * 4", "(13 - 1)*12/ 6", "1 2", "10*0+(0)", "0", " 144  ^x ", ""]
    texts += ["".join(text) for size in range(1, 5) for text in product("10 -", repeat=size)]
    texts += ["1.5", "2**3", "ab", "1234567890"]
    rng = Random(0)
    texts += ["".join(rng.choices("0123456789   +-*/()×K.", k=size)) for size in range(5, 45)]
    with_extra_zeros = [text for text in texts if re.search(r"(?<!\d)0\d", text)]  # such as 007
    attempt.agrees([text for text in texts if text not in with_extra_zeros], mistakes)
    attempt.agrees(with_extra_zeros)
    return "Each number is one token, and the spaces are gone."


def my_read_product(tokens: list[Any]) -> Any:
    """Take numbers joined by * and / off the front of the list, and return their tree."""
    tree = tokens.pop(0)
    while tokens and tokens[0] in ("*", "/"):
        op = tokens.pop(0)
        number = tokens.pop(0)
        tree = (tree, op, number)
    return tree


@exercise(
    my_read_product,
    "It works like read_simple_sum. Take a number, and continue while * or / comes next.",
    "tokens[0] only looks at the next token, and tokens.pop(0) removes it. The list may be empty.",
)
def _(attempt: Attempt) -> str:
    def leaning(tokens: list[Any]) -> Any:
        first = tokens.pop(0)
        if tokens and tokens[0] in ("*", "/"):
            return first, tokens.pop(0), leaning(tokens)
        return first

    attempt.seconds = 2
    inputs = [tokens_of(text) for text in ("7", "6*4", "8/4/2", "2*3+5", "9-1", "1*2/3*4)*5")]
    rng = Random(0)
    all_ops = [ops for size in range(1, 4) for ops in product("*/+-", repeat=size)]
    all_ops += [tuple(rng.choices("****////+-", k=size)) for size in [*range(4, 12)] * 4]
    for ops in all_ops:
        tokens: list[Any] = [rng.randrange(14)]
        for op in ops:
            tokens += [op, rng.randrange(14)]
        inputs.append(tokens)
    mistakes: Mistakes = {
        "8 / 4 / 2 means (8 / 4) / 2: the tree so far becomes the left side.": leaning,
        "Continue for as long as a * or a / comes next.": lambda t: my_read_product(t[:3]),
    }
    attempt.agrees(inputs, mistakes)
    mistakes = {"Remove the tokens that you use from the list.": lambda tokens: None}
    attempt.agrees(inputs, mistakes, lambda tree, tokens: tokens, "left the list as")
    return "It reads from left to right, and leaves the other tokens in the list."


def uses_the_cards(tokens: list[Any], hand: list[int]) -> bool:
    """True if the numbers among the tokens are exactly the cards of the hand."""
    numbers = [token for token in tokens if isinstance(token, int)]
    return sorted(numbers) == sorted(hand)


@exercise(
    uses_the_cards,
    "What is set([6, 6, 4])? Which fact about the list is lost?",
    "Two lists hold the same things, equally often, if they are equal once sorted.",
)
def _(attempt: Attempt) -> str:
    def by(*measures: Function) -> Function:
        return lambda tokens, hand: all(
            f([t for t in tokens if isinstance(t, int)]) == f(hand) for f in measures
        )

    mistakes = {
        "It ignores how often a card is used, as a set does.": by(set),
        "Different hands can have the same set and the same length.": by(set, len),
        "Different hands can have the same set and the same sum.": by(set, sum),
        "The cards may be used in any order.": by(list),
        "It always says True, as it would if it compared the None that .sort() returns.": by(),
    }
    hands = [4, 6], [6, 4], [6, 4, 1, 1], [6, 4, 4], [1, 2, 2, 2, 3], [2, 2, 2, 4], [12, 1, 12]
    texts = "4*6", "6*4*1", "6+6+4", "1*4*6/1", "1+1+2+3+3", "4*4+2", "12*1+12", "5+5", "(6)*4"
    inputs = [(tokens_of(text), hand) for text in texts for hand in hands]
    small = [list(hand) for size in (1, 2, 3) for hand in product((1, 2, 12), repeat=size)]
    pairs = list(product(small, repeat=2))
    pairs += [([1, 6, 6], [2, 2, 9]), ([1, 12], [11, 2]), ([1, 2, 2, 2, 3], [1, 1, 2, 3, 3])]
    rng = Random(0)
    for size in [4, 5, 6] * 10:
        hand = rng.choices(range(1, 14), k=size)
        used = rng.sample(hand, size)
        pairs += [(used, hand), ([*used[:-1], rng.choice(hand)], hand), ([*used, 0], hand)]
    for used, hand in pairs:
        inputs.append((tokens_of(rng.choice("+-*/").join(map(str, used))), hand))
    attempt.agrees(inputs, mistakes)
    return "No card can be left out or used twice, and no other number can be added."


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
    "Keep a list of open positions. Append one at each (, and use .pop(-1) at each ).",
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
    texts = ["(1+2)", "3*(1+2", "((1+2)*3", "(1+2)*(3", "(1*(2", "1)+(2", "(12*(3)+((4)", "7"]
    texts += [" ".join(text) for size in range(6) for text in product("()1", repeat=size)]
    rng = Random(0)
    texts += [" ".join(rng.choices("((()))+*07", k=size)) for size in range(6, 46)]
    attempt.agrees(map(tokens_of, texts), mistakes, in_any_order)
    return "A list used in this way, last in and first out, is called a stack."
