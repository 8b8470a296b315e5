"""Stage 2: where the cards are, and which deck they come from, judged from the first rows.

The ways to find them are tried in this order:

1. the `columns` that the caller gave, which are final (columns.py);
2. what the file marks off: numbered headings, a list, or a cell of several cards (grid.py);
3. the longest run of columns that hold cards, less any labels at its ends (spare_columns.py).

orders.py and deals.py try the ways. The answer is a `Place` (place.py), which with the rule for a
sound record makes a `Layout` (layout.py). Orders come without a deck, so notations.py guesses how
their cards are written.
"""
