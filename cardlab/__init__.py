"""Programming and statistics with a deck of cards.

>>> from cardlab import Card, solve
>>> Card(35)
10♥
>>> print(solve([3, 3, 8, 8]))
8 / (3 - 8 / 3)
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from cardlab import doudizhu, shuffles
from cardlab.cards import Card
from cardlab.deck import Deck
from cardlab.twentyfour import difficulty, hints, judge, solutions, solve

if TYPE_CHECKING:  # for editors; when the program runs, __getattr__ provides these
    from cardlab.fairness import (
        assert_fair,
        audit,
        audit_deals,
        audit_orders,
        compare,
        exact_odds,
        read_deals,
        read_orders,
    )

__version__ = "0.2.0"

__all__ = [
    "Card",
    "Deck",
    "assert_fair",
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
    """Import the auditor, or any other subpackage, when it is first used: they are slow to load."""
    if name in __all__:
        return getattr(import_module("cardlab.fairness"), name)
    if name.isalpha() and find_spec(f"cardlab.{name}"):
        return import_module(f"cardlab.{name}")
    raise AttributeError(f"module 'cardlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
