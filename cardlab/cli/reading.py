"""The options that say how a file of orders or deals is read."""

import argparse

from cardlab.records.deals import Deals, deals_in
from cardlab.records.formats import name_of, open_record
from cardlab.records.orders import Orders, as_orders, orders_in
from cardlab.records.refusal import about

OPTIONS = "hands", "deck", "columns", "skip_bad", "replace", "header", "sheet"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--hands", help="for deals: the hands' sizes, such as 17,17,17")
    add("--deck", help="for deals: such as 1-49, standard*6 or 'land*24 spell*36'")
    add("--replace", action="store_true", help="each card is a draw of its own, as with dice")
    add("--columns", help="where the cards are: 2-11, 2,4-6, a heading, or items as HEADING:1-5")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the file has one")
    add("--sheet", metavar="NAME", help="of a workbook; default: the one that was left open")
    add("--skip-bad", action="store_true", help="go on without the bad rows")


def read(path: str, args: argparse.Namespace) -> Orders | Deals:
    """The record in a file, or in the standard input if the path is "-"."""
    with about(name_of(path)):
        table = open_record(path, args.sheet)
        if args.hands is not None or args.deck is not None or args.replace or table.hand_columns:
            return deals_in(
                table, args.hands, args.deck, args.columns, args.skip_bad, args.replace, args.header
            )
        orders = orders_in(table, args.columns, args.skip_bad, args.header, args.start is not None)
    return as_orders(orders, args.start, args.cards)
