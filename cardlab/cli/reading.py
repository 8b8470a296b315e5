"""The options that say how a file of orders or deals is read."""

import argparse
import warnings

from cardlab.records import deals, lines, orders

OPTIONS = "hands", "deck", "columns", "skip_bad"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--hands", help="for deals: the hands' sizes, such as 17,17,17")
    parser.add_argument("--deck", help="for deals: such as 1-49, standard*6 or 'land*24 spell*36'")
    parser.add_argument("--columns", help="where the cards are: 2-11, or 2,4-6, or a heading")
    parser.add_argument("--skip-bad", action="store_true", help="go on without the bad rows")


def read(path: str, args: argparse.Namespace) -> orders.Orders | deals.Deals:
    """The record in a file, or in the standard input if the path is "-"."""
    # The report repeats any warnings.
    with warnings.catch_warnings(action="ignore"), lines.opened(path) as source:
        if args.hands is not None or args.deck is not None or (source.start and source.is_pbn):
            return deals.deals_in(source, args.hands, args.deck, args.columns, args.skip_bad)
        return orders.orders_in(source, args.columns, args.skip_bad)
