"""Mark a typed answer: are the cards right, and is the value right?"""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cardlab.twentyfour.expressions import Expression, Tree, evaluate
from cardlab.twentyfour.parser import LONGEST, Unreadable, simplify
from cardlab.twentyfour.solver import Hand, Numbers, checked_target, numbers_of, solve
from cardlab.twentyfour.working import Mistake, follow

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
    numbers = numbers_of(hand)
    target = checked_target(target)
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
    for reading in [text, *other_readings(text)]:
        for reuse_fractions in (True, False):
            other = _mark(reading, numbers, target, reuse_fractions)
            if other.correct:
                return other
    return verdict


def says_no_solution(text: str, target: int) -> bool:
    """Is this one of the ways to say that the hand cannot be solved?"""
    if len(text) > LONGEST:
        return False
    plain = "".join(map(simplify, text))
    if THE_OPPOSITE.search(plain):
        return False
    letters_and_digits = "".join(filter(str.isalnum, plain))
    said = NO_SOLUTION.fullmatch(letters_and_digits)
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
        left_out = " and ".join(map(_name_of, unused))
        joint = "but" if value == target else "and"
        fault = f"That makes {value}, {joint} you left out {left_out}."
        return Verdict(False, f"{fault} Use every card once.")
    if value != target:
        return Verdict(False, f"That makes {value}, not {target}.")
    return Verdict(True, f"Yes! That makes {target}.", tree)


def _name_of(pile: Tree) -> str:
    if isinstance(pile, int):
        return f"the {pile}"
    return f"the {evaluate(pile)} that you made"


def _mixed_number(found: re.Match[str]) -> str:
    whole, top, bottom = map(int, found.groups())
    return f"({whole * bottom + top}/{bottom})" if top < bottom else found[0]


def _one_character_fraction(found: re.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKC", found[0]).replace("⁄", "/")


# Ways of writing that could mean two things, and how to spell each one out.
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
    together = text
    seen = {text}
    for pattern, plainly in HABITS:
        together = re.sub(pattern, plainly, together)
        alone = re.sub(pattern, plainly, text)
        for reading in (together, alone):
            if reading not in seen:
                seen.add(reading)
                yield reading
