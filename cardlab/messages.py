"""Words that every part needs for its messages."""

import re
import reprlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

# These would move a terminal's cursor, change its colours, reverse the text or spoil a workbook.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def counted(number: int, thing: str) -> str:
    """A number with its noun: "1 row" or "1,200 rows"."""
    return f"{number:,} {thing}" if number == 1 else f"{number:,} {thing}s"


def listed(things: Sequence[str]) -> str:
    """Several things in a sentence.

    >>> listed(["4", "8", "15"])
    '4, 8 and 15'
    """
    if len(things) == 1:
        return things[0]
    return f"{', '.join(things[:-1])} and {things[-1]}"


def printable(text: str, keep: str = "") -> str:
    r"""Someone's text on one line, with its control characters spelled out, but for those to keep.

    >>> print(printable("red\x1b[31m\nand more"))
    red\x1b[31m and more
    """

    def replacement(found: re.Match[str]) -> str:
        if found[0] in keep:
            return found[0]
        return " " if found[0] in "\t\r\n" else ascii(found[0]).strip("'")

    return UNPRINTABLE.sub(replacement, text)


def flaw_in(cards: Collection[Any], deck: Collection[Any], name: Callable[[Any], str]) -> str:
    """What stops the cards from being a rearrangement of the deck, or "" if nothing does.

    >>> flaw_in([7, 7, 9], [7, 8, 9], "card {}".format)
    'card 7 twice and no card 8'
    """
    if abs(len(cards) - len(deck)) > 2:
        return f"{counted(len(cards), 'card')}, not {len(deck)}"
    wanted = Counter(deck)
    try:
        seen = Counter(cards)
    except TypeError:  # a list cannot be counted
        return f"{reprlib.repr(cards)} in place of single cards"
    if dict(seen) == dict(wanted):  # a check asks this of thousands of sound decks
        return ""

    kinds = set(map(type, deck))
    faults = []
    for card in [*(seen - wanted), *(wanted - seen)]:
        if not seen[card]:
            faults.append(f"no {name(card)}")
        elif not wanted[card]:
            stranger = name(card) if type(card) in kinds else reprlib.repr(card)
            faults.append(f"{stranger}, which is not in the deck,")
        elif (seen[card], wanted[card]) == (2, 1):
            faults.append(f"{name(card)} twice")
        else:
            faults.append(f"{seen[card]} of {name(card)} in place of {wanted[card]}")
    if len(faults) > 4:
        faults[3:] = [f"{len(faults) - 3} more faults"]
    return " and ".join(faults).rstrip(",")
