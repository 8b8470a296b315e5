"""From typed text to a tree: cut it into tokens, however they were spelled, and read those.

The reading is by recursive descent, with one function for each level of precedence.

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

LONGEST = 500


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
    "number": r"[0-9]*\.?[0-9]+|"
    + "|".join(sorted(filter(str.isalpha, RANK_SPELLINGS), key=len)[::-1]),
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


def tokenize(text: str) -> list[Token]:
    """The tokens of an answer, from left to right.

    >>> [token.kind for token in tokenize("[K − 1] x ２")]
    ['(', 'number', '-', 'number', ')', '*', 'number']
    """
    if len(text) > LONGEST:
        raise Unreadable(f"That is too long: an answer can have up to {LONGEST} characters.")
    if len(STEP_NUMBER.findall(text)) > 1:
        text = STEP_NUMBER.sub(_blank, text)
    plain = "".join(map(simplify, text))
    plain = re.sub(r"[, ]+(?==[^>])|(?<==)[, ]+", _blank, plain)  # = joins lines
    plain = re.sub(r"(= *[0-9]+)[! ]+$", r"\1", plain).rstrip("? ")  # "= 24!" is only joy
    tokens, start = [], 0
    while start < len(plain):
        if plain[start] == " ":
            start += 1
            continue
        found = [(m.end(), kind) for kind, p in PATTERNS.items() if (m := p.match(plain, start))]
        if not found:
            raise Unreadable(_puzzled_by(text, plain, start))
        end, kind = max(found)  # the longest match, so that "ten" is not the card T and then "en"
        if kind in FORBIDDEN:
            raise Unreadable(f"{kind} not allowed in this game. Use only + − × ÷ and brackets.")
        tokens.append(Token(kind, start, end, _number(plain[start:end]) if kind == "number" else 0))
        start = end
    return tokens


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
    return value.numerator if value.denominator == 1 else (value.numerator, "/", value.denominator)


def _puzzled_by(text: str, plain: str, start: int) -> str:
    end = start + 1
    for word in re.finditer("[a-z]+", plain):
        if word.start() <= start < word.end():
            start, end = word.span()
    return (
        f"I cannot read {text[start:end][:20]!r} at character {start + 1}. "
        "Use your cards, + − × ÷ and brackets, or type 'no solution'."
    )


DEEPEST = 30


def parse(text: str) -> Tree:
    """The tree that a text describes. Nothing in the text is ever run.

    >>> parse("2(3 + 9)")
    (2, '*', (3, '+', 9))
    """
    return read_all(tokenize(kind_of(text, str, "What is parsed", "text, such as '6 * 4'")))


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
    while queue[0].kind in ("*", "/", "÷", "(") or (bracketed and queue[0].kind == "number"):
        sign = "*" if queue[0].kind in ("(", "number") else queue.popleft().kind
        bracketed = queue[0].kind == "("
        tree = (tree, "*" if sign == "*" else "/", read_factor(queue))
    return tree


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
        if (closing := queue.popleft()).kind != ")":
            raise Unreadable(f"A sign such as + or × is missing {closing.place}.")
    elif token.kind == "frac" and queue[0].kind == "(":  # typeset answers: \frac{top}{bottom}
        tree = (read_factor(queue), "/", read_factor(queue))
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
