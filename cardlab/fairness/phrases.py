"""Numbers and cards as a report says them."""

from cardlab.cards import Card

SMALLEST_P = 1e-300


def p_text(p_value: float) -> str:
    """A p-value to two figures, and never as 0.

    >>> p_text(0.03456), p_text(0.0)
    ('0.035', '< 1e-300')
    """
    return f"< {SMALLEST_P}" if p_value <= SMALLEST_P else f"{p_value:.2g}"


def card_phrases(cards: int) -> list[str]:
    """What to call each card of a deck of this size."""
    return [f"the {Card(n).name}" if cards in (52, 54) else f"card {n}" for n in range(cards)]


def place(position: int, cards: int) -> str:
    """A position as you would say it.

    >>> [place(position, 54) for position in (0, 1, 21, 52, 53)]
    ['first', 'second', 'in 22nd place', 'second from last', 'last']
    """
    if position == cards - 1:
        return "last"
    if position < 3:
        return ("first", "second", "third")[position]
    if position == cards - 2:
        return "second from last"
    n = position + 1
    ending = "th" if 10 < n % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")
    return f"in {n}{ending} place"


def how_often(seen: int, expected: float) -> str:
    """A count beside what a fair shuffle would give.

    >>> how_often(270, 200)
    '35% too often (270 times, against 200 by chance)'
    """
    ratio = seen / expected
    if ratio >= 2:
        size = f"{amount(ratio)} times as often as it should"
    elif seen == 0:
        size = "far too seldom"
    else:
        size = f"{percent(abs(ratio - 1))} too {'often' if ratio > 1 else 'seldom'}"
    return f"{size} ({seen:,} times, against {amount(expected)} by chance)"


def amount(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def percent(share: float) -> str:
    return f"{amount(100 * share)}%"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
