"""A row's label: whatever stands beside its cards, such as a name, a date or "Run 3:"."""

import re

HEADINGS = {
    *("name", "nom", "nombre", "nome", "naam", "navn", "namn", "姓名", "who"),
    *("pair", "student", "pupil", "group", "team", "player", "class"),
    *("year", "date", "time", "deck", "run", "shuffle", "trial", "round", "draw"),
    *("record", "row", "index", "id", "no", "number", "label"),
    *("order", "position", "place", "card", "original", "initial", "start", "before"),
}
TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average|count)\b")
NUMBER = "0"  # what stands in a shape for any number, date or time


def shape(label: str) -> str:
    """What labels of one kind have in common: their words, with 0 for each number.

    >>> shape("Pair 12:"), shape("pair 3"), shape("2026-03-04 Ann")
    ('pair 0', 'pair 0', '0 ann')
    """
    without_numbers = re.sub(r"\d[\d\W]*", NUMBER, label.casefold())
    return " ".join(re.findall(rf"[^\W\d_]+|{NUMBER}", without_numbers))


def is_heading(word: str) -> bool:
    """Is it one word that heads a column of labels, such as "Name" or "Pairs"?"""
    word = word.casefold().strip(" .#")
    return word in HEADINGS or word.removesuffix("s") in HEADINGS


def are_alike(one: str, other: str) -> bool:
    """Are two shapes the same, or the same but for one of several words?

    >>> are_alike("group d", "group a"), are_alike("ann", "bob"), are_alike("pair", "pair 0")
    (True, False, False)
    """
    words, others = one.split(), other.split()
    if len(words) != len(others):
        return False
    differences = sum(word != another for word, another in zip(words, others, strict=True))
    return differences == 0 or (differences == 1 and len(words) > 1)
