"""Ways of writing that could mean two things, such as 4,8 and 4 4/5, spelled out."""

import re
import unicodedata
from collections.abc import Callable, Iterator


def _mixed_number(found: re.Match[str]) -> str:
    whole, top, bottom = map(int, found.groups())
    return f"({whole * bottom + top}/{bottom})" if top < bottom else found[0]


def _one_character_fraction(found: re.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKC", found[0]).replace("⁄", "/")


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
