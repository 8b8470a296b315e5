"""From a typed answer to a tree.

First cut the text into tokens: numbers, signs and brackets, however they were spelled. Then read
the tokens by recursive descent, with one function for each level of precedence.

    sum     = product, then any number of (+ or −, product)
    product = factor, then any number of (× or ÷, factor)
    factor  = a number, or a sum in brackets, perhaps with a minus in front

Each function takes its tokens off the front of a queue, and leaves the rest for its caller.
"""

import re
import unicodedata
from collections import deque
from dataclasses import dataclass
from fractions import Fraction

from cardlab.arguments import kind_of
from cardlab.cards import RANK_SPELLINGS
from cardlab.twentyfour.expressions import Tree

LONGEST = 500  # characters
DEEPEST = 30  # brackets inside brackets


class Unreadable(ValueError):
    """An answer that cannot be read. The message tells the player why."""


@dataclass(frozen=True)
class Token:
    """One piece of an answer. Its kind is "number", a sign, a bracket, "=" or ","."""

    kind: str
    start: int
    end: int
    tree: Tree = 0  # what a number stands for

    @property
    def place(self) -> str:
        return f"at character {self.start + 1}"


LOOK_ALIKES = {
    "+": "➕✚",
    "-": "−–—‐‑‒―➖ー˗⁃",
    "*": "×·∙⋅•✕✖∗⨯⨉・╳хХ",
    "/": "∕⁄⧸",
    "÷": ":∶➗",
    "=": "═꞊",
    ",": ";、。→⇒\n\r",
    " ": "♦♣♥♠♢♧♡♤$\ufe0e\ufe0f",
    "a": "АаΑ",  # Cyrillic and Greek letters that look like the cards' letters
    "k": "КкΚ",
}
PLAIN = {character: plain for plain, group in LOOK_ALIKES.items() for character in group}
# The longest come first, so that a pattern finds "ten" before "t".
RANK_NAMES = sorted(filter(str.isalpha, RANK_SPELLINGS), key=len, reverse=True)
SPELLINGS = {
    "+": r"\+|plus",
    ",": r",|[-=]>|then|and|so|\.(?![0-9])",
    "-": r"-|minus",
    "*": r"\*|x|times|multiplied *by|\\times|\\cdot",
    "/": r"/|divided *by|over",
    "÷": r"÷|\\div",
    "frac": r"\\d?frac",
    "(": r"\(|\\left\(",
    ")": r"\)|\\right\)",
    "=": r"=|equals|makes|is",
    "number": r"[0-9]*\.?[0-9]+|" + "|".join(RANK_NAMES),
}
FORBIDDEN = {
    "Powers are": r"\^|\* *\*|pow",
    "Factorials are": r"!",
    "Dividing with // rounds down, so it is": r"/ */",
    "Remainders are": r"%|mod",
    "Rounding is": r"[⌊⌋⌈⌉]",
    "Roots are": r"√|sqrt",
}
STEP_NUMBER = re.compile(r"(?im)^ *(step *[1-9][.:)]?|[1-9][.)]) ")
PATTERNS = {kind: re.compile(pattern) for kind, pattern in (FORBIDDEN | SPELLINGS).items()}


def parse(text: str) -> Tree:
    """The tree that a text describes. Nothing in the text is ever run.

    >>> parse("2(3 + 9)")
    (2, '*', (3, '+', 9))
    """
    kind_of(text, str, "What is parsed", "text, such as '6 * 4'")
    return read_all(tokenize(text))


def tokenize(text: str) -> list[Token]:
    """The tokens of an answer, from left to right.

    >>> [token.kind for token in tokenize("[K − 1] x ２")]
    ['(', 'number', '-', 'number', ')', '*', 'number']
    """
    if len(text) > LONGEST:
        raise Unreadable(f"That is too long: an answer can have up to {LONGEST} characters.")
    if len(STEP_NUMBER.findall(text)) > 1:
        text = STEP_NUMBER.sub(_blank, text)
    plain = _tidy(text)
    tokens = []
    start = 0
    while start < len(plain):
        if plain[start] == " ":
            start += 1
        else:
            token = _token_at(start, plain, text)
            tokens.append(token)
            start = token.end
    return tokens


def _tidy(text: str) -> str:
    """The text in plain characters, each in the place that it had."""
    plain = "".join(map(simplify, text))
    plain = re.sub(r"[, ]+(?==[^>])|(?<==)[, ]+", _blank, plain)  # = joins lines
    plain = re.sub(r"(= *[0-9]+)[! ]+$", r"\1", plain)  # "= 24!" is no factorial
    return plain.rstrip("? ")


def _token_at(start: int, plain: str, text: str) -> Token:
    """The longest token that starts here: "then" is a word, not the card T and then "hen"."""
    matches = []
    for kind, pattern in PATTERNS.items():
        match = pattern.match(plain, start)
        if match:
            matches.append((match.end(), kind))
    if not matches:
        raise Unreadable(_cannot_read(text, plain, start))
    end, kind = max(matches)
    if kind in FORBIDDEN:
        raise Unreadable(f"{kind} not allowed in this game. Use only + − × ÷ and brackets.")
    if kind == "number":
        return Token(kind, start, end, _number(plain[start:end]))
    return Token(kind, start, end)


def simplify(character: str) -> str:
    """The plain character that this one stands for. Always one for one, so that places hold."""
    category = unicodedata.category(character)
    if unicodedata.decomposition(character).startswith("<super>"):
        return "^"
    if category in ("Ps", "Pe") and character not in "⌊⌋⌈⌉":
        return "(" if category == "Ps" else ")"
    if category == "Nd":
        return str(unicodedata.digit(character))
    plain = unicodedata.normalize("NFKC", character)
    plain = PLAIN.get(character) or PLAIN.get(plain) or plain.lower()
    if plain.isspace() or category == "Cf":  # Cf: the invisible marks that come with pasted text
        return " "
    return plain if len(plain) == 1 else "?"


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _number(word: str) -> Tree:
    if word in RANK_SPELLINGS:
        return RANK_SPELLINGS[word]
    value = Fraction(word)
    if value.denominator == 1:
        return value.numerator
    return value.numerator, "/", value.denominator


def _cannot_read(text: str, plain: str, start: int) -> str:
    """A message that quotes the character at `start`, or the whole word that it is in."""
    end = start + 1
    for word in re.finditer("[a-z]+", plain):
        if word.start() <= start < word.end():
            start, end = word.span()
    return (
        f"I cannot read {text[start:end][:20]!r} at character {start + 1}. "
        "Use your cards, + − × ÷ and brackets, or type 'no solution'."
    )


def read_all(tokens: list[Token]) -> Tree:
    """The tree that uses up all the tokens."""
    check_brackets(tokens)
    end = tokens[-1].end if tokens else 0
    queue = deque([*tokens, Token("end", end, end)])
    tree = read_sum(queue)
    if queue[0].kind != "end":
        raise Unreadable(f"A sign such as + or × is missing {queue[0].place}.")
    return tree


def read_sum(queue: deque[Token]) -> Tree:
    """Products, joined by + and −."""
    tree = read_product(queue)
    while queue[0].kind in ("+", "-"):
        op = queue.popleft().kind
        tree = (tree, op, read_product(queue))
    return tree


def read_product(queue: deque[Token]) -> Tree:
    """Factors, joined by × and ÷. Next to a bracket, the × may be left out."""
    bracketed = queue[0].kind == "("
    tree = read_factor(queue)
    while True:
        kind = queue[0].kind
        if kind in ("*", "/", "÷"):
            queue.popleft()
            op = "*" if kind == "*" else "/"
        elif kind == "(" or (kind == "number" and bracketed):  # 2(3 + 9) and (3 + 9)2
            op = "*"
        else:
            return tree
        bracketed = queue[0].kind == "("
        tree = (tree, op, read_factor(queue))


def read_factor(queue: deque[Token]) -> Tree:
    """A number, or a sum in brackets."""
    negative = False
    while queue[0].kind in ("+", "-"):
        if queue.popleft().kind == "-":
            negative = not negative
    token = queue.popleft()
    if token.kind == "number":
        tree = token.tree
    elif token.kind == "(":
        tree = read_sum(queue)
        closing = queue.popleft()
        if closing.kind != ")":
            raise Unreadable(f"A sign such as + or × is missing {closing.place}.")
    elif token.kind == "frac" and queue[0].kind == "(":  # typeset answers: \frac{top}{bottom}
        top = read_factor(queue)
        bottom = read_factor(queue)
        tree = (top, "/", bottom)
    else:
        raise Unreadable(f"A number is missing {token.place}.")
    return (0, "-", tree) if negative else tree


def check_brackets(tokens: list[Token]) -> None:
    """Complain, with the place, of a bracket that has no partner."""
    still_open = []
    for token in tokens:
        if token.kind == "(":
            still_open.append(token)
            if len(still_open) > DEEPEST:
                raise Unreadable(f"That is too many brackets: they can go {DEEPEST} deep at most.")
        elif token.kind == ")":
            if not still_open:
                raise Unreadable(f"The bracket {token.place} closes, but was never opened.")
            still_open.pop()
    if still_open:
        raise Unreadable(f"The bracket {still_open[-1].place} is never closed.")
