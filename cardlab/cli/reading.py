"""The options that say how a file of orders or deals is read."""

import argparse

from cardlab.records.deals import Deals, deals_in
from cardlab.records.formats import name_of, open_source
from cardlab.records.messages import Caller, explained
from cardlab.records.orders import Orders, orders_in

OPTIONS = "hands", "deck", "columns", "skip_bad", "replace"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--hands", help="for deals: the hands' sizes, such as 17,17,17")
    parser.add_argument("--deck", help="for deals: such as 1-49, standard*6 or 'land*24 spell*36'")
    parser.add_argument(
        "--replace", action="store_true", help="each card is a draw of its own, as with dice"
    )
    parser.add_argument(
        "--columns", help="where the cards are: 2-11, 2,4-6, a heading, or its items as HEADING:1-5"
    )
    parser.add_argument("--skip-bad", action="store_true", help="go on without the bad rows")


def read(path: str, args: argparse.Namespace) -> Orders | Deals:
    """The record in a file, or in the standard input if the path is "-".

    No warning is given here, since the report opens with the record's warnings.
    """
    caller = Caller.COMMAND
    try:
        source = open_source(path)
        if (
            args.hands is None
            and args.deck is None
            and not args.replace
            and not source.hand_columns
        ):
            return orders_in(source, caller, args.columns, args.skip_bad)
        return deals_in(
            source, caller, args.hands, args.deck, args.columns, args.skip_bad, args.replace
        )
    except ValueError as error:
        raise explained(error, caller, name_of(path)) from None
