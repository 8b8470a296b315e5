"""Programming and statistics with a deck of cards.

>>> from cardlab import Card, solve
>>> Card(35)
10♥
>>> print(solve([3, 3, 8, 8]))
8 / (3 - 8 / 3)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cardlab import doudizhu, shuffles
    from cardlab.cards import Card
    from cardlab.deck import Deck
    from cardlab.fairness import (
        audit,
        audit_deals,
        audit_orders,
        compare,
        exact_odds,
        read_deals,
        read_orders,
    )
    from cardlab.twentyfour import difficulty, hints, judge, solutions, solve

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
    """Load each part on first use: scipy is slow, and the command must outlive a failed import."""
    if name in ("doudizhu", "shuffles", "twentyfour"):
        return import_module(f"cardlab.{name}")
    if name in __all__:
        for part in "cards", "deck", "twentyfour", "fairness":
            if hasattr(module := import_module(f"cardlab.{part}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'cardlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
