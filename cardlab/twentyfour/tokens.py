"""Cut a typed answer into tokens: numbers, signs and brackets, however they were spelled."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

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
