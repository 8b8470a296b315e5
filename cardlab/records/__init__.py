"""From a file to the decks or deals that it records. Nothing here knows any statistics.

    Class 7, two riffles      skipped: a title
    Name,1,2,3,4              skipped: a header
    Ann,3,1,4,2               kept: a record, with the label "Ann"
    Cy,,,,                    skipped: no cards
    Dee,2,2,4,1               bad: card 2 twice and no card 3, so the file is refused

A guess about a file stands only if the data confirm it. Otherwise the reader raises a `Refusal`,
which names the cause and the option that settles it.

1. formats.py turns a file into the rows of cells of table.py, with text.py and pbn.py.
2. places.py finds the header, and lists the places in a row where the cards could be.
3. orders.py or deals.py chooses one of those places, and says what a record must hold.
4. rows.py keeps each row, skips it, or refuses the file.

faces.py reads one card, such as "Th", and decks.py a deck, such as "1-49".
"""

from cardlab.records.deals import Deals, as_deals, read_deals
from cardlab.records.decks import phrase_for
from cardlab.records.orders import Orders, as_orders, read_orders

__all__ = ["Deals", "Orders", "as_deals", "as_orders", "phrase_for", "read_deals", "read_orders"]
