"""Programming and statistics with a deck of cards.

>>> from cardlab import Card, solve
>>> Card(35)
10♥
>>> print(solve([3, 3, 8, 8]))
8 / (3 - 8 / 3)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardlab import doudizhu, shuffles
from cardlab.cards import Card
from cardlab.deck import Deck
from cardlab.twentyfour import difficulty, hints, judge, solutions, solve

if TYPE_CHECKING:
    from cardlab.fairness import (
        audit,
        audit_deals,
        audit_orders,
        compare,
        exact_odds,
        read_deals,
        read_orders,
    )

__all__ = [
    "Card",
    "Deck",
    "audit",
    "audit_deals",
    "audit_orders",
    "compare",
    "difficulty",
    "doudizhu",
    "exact_odds",
    "hints",
    "judge",
    "read_deals",
    "read_orders",
    "shuffles",
    "solutions",
    "solve",
]


def __getattr__(name: str) -> Any:
    """Load the parts that need scipy on first use, so that `cardlab solve` starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'cardlab' has no attribute {name!r}")
    return getattr(import_module("cardlab.fairness"), name)


def __dir__() -> list[str]:
    return __all__
