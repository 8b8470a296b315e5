"""From a file to the decks or deals that it records. Nothing here knows any statistics.

    Class 7, two riffles      skipped: a title
    Name,1,2,3,4              skipped: a header
    Ann,3,1,4,2               kept: a record, with the label "Ann"
    Bob,1,2,3,4               kept: Bob did not shuffle, and the audit must see that
    Cy,,,,                    skipped: no cards
    Dee,2,2,4,1               a fault: card 2 twice and no card 3, so the file is refused

**To learn why a line was kept, skipped or refused, read `judge` in rows.py.** It is a short list
of rules, of which the first that applies decides. It sees the row, the layout and the header.
In short, a sound row is kept unless it is the header or repeats it. Any other row is a fault if it
has cards where they belong, or the records' usual label (`run 7: error`). If not, it is skipped as:

    a summary     if its label starts with a word such as Total or Average
    a header      if every column of cards has a heading, so not `Who,Top,,,Bottom`
    a title       if it stands above the header or, without one, above the first record
    no cards      if its cells for cards are empty, as in `Cy,,,,` or `Afternoon class,,,,`
    a note        otherwise

A file goes through four stages. orders.py and deals.py run them in turn.

1. formats/ gives rows of cells. It reads text and CSV, printed lists, JSON, workbooks and PBN.
2. layouts/ finds, from the first rows, where the cards are and which deck they come from.
3. header.py finds the header, and rows.py says what each row is. rules.py says what a sound
   record holds. Deals with a line for each hand are judged by blocks.py instead of rows.py.
   judging.py runs through the rows, with a short cut for large files in plain_numbers.py.
4. tally.py counts what became of the rows, and its `conclude` warns or refuses the file.
   doubts.py and sorted_hands.py add warnings, and causes.py adds advice. messages.py puts all that
   into words: with flags for the command, and with arguments for Python. found.py says which
   columns were read.

The stages share source.py (a row, and a source of rows), tokens.py (how a card is written),
labels.py (what labels have in common) and decks.py (a deck such as "1-49"). tables.py reads lists
and arrays that are already in a program.

A *record* is one shuffled deck or one deal. It is *sound* if it holds just the cards that it
should. Its *label* is whatever else is on its row. A row that is meant as a record but is not
sound is a *fault*, or a bad row.
"""

from cardlab.records.deals import Deals, read_deals
from cardlab.records.decks import listed_cards
from cardlab.records.orders import Orders, read_orders
from cardlab.records.tables import as_deals, as_orders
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
