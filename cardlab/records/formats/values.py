"""A Python value as a cell: from JSON, from a workbook, or from a table in a program."""

from collections.abc import Mapping
from typing import Any

from cardlab.cards import find_card
from cardlab.records.tokens import ListCell


def as_cell(value: Any) -> str:
    """A value as a file would have it. Anything with a rank and a suit is written as one card.

    >>> as_cell(7), as_cell([3, 1]).items, as_cell({"rank": "K", "suit": "hearts"})
    ('7', ['3', '1'], 'K_of_hearts')
    """
    if isinstance(value, (str, int, float)):
        return str(value)
    if isinstance(value, (list, tuple)) and not hasattr(value, "suit"):
        try:
            return ListCell(list(value))  # quickly, if every item is text already, as in JSON
        except TypeError:
            return ListCell([as_cell(item) for item in value])
    if find_card(str(value)):
        return str(value)
    rank = _part(value, "rank", "value", "face")
    suit = _part(value, "suit")
    if rank is None or suit is None:
        return str(value).removesuffix(" 00:00:00")  # a workbook's dates come with a time
    return f"{rank}_of_{suit}"


def _part(card: Any, *names: str) -> Any:
    """The key with one of these names, or the attribute with the first. An enum gives its name."""
    if isinstance(card, Mapping):
        parts = {str(key).lower(): part for key, part in card.items()}
        part = next((parts[name] for name in names if parts.get(name) is not None), None)
    else:
        part = getattr(card, names[0], None)
    return getattr(part, "name", part)
