"""From a file to the decks that it records. Nothing here knows any statistics."""

from cardlab.records.deals import Deals, as_deals, read_deals
from cardlab.records.decks import listed_cards
from cardlab.records.orders import Orders, as_orders, read_orders
from cardlab.records.tokens import Face, phrase_for

__all__ = [
    "Deals",
    "Face",
    "Orders",
    "as_deals",
    "as_orders",
    "listed_cards",
    "phrase_for",
    "read_deals",
    "read_orders",
]
