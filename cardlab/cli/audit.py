"""`cardlab audit`"""

import argparse
import json
import os
from pathlib import Path

from cardlab.arguments import one_of
from cardlab.cli import reading
from cardlab.fairness import Orders, Report, audit, audit_deals, audit_orders
from cardlab.shuffles import METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", help=f"a file, -, or one of {', '.join(METHODS)}")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="draw the tests that failed")
    parser.add_argument("--alpha", type=float, default=0.01, help="false alarm rate; default: 0.01")
    parser.add_argument(
        "--tests", type=lambda text: text.split(","), help="such as position,rising"
    )
    reading.add_arguments(parser)
    parser.add_argument("--start", help="for a file: the order before shuffling, such as '1 2 3'")
    parser.add_argument("--chained", action="store_true", help="each row began from the one before")
    parser.add_argument("--cards", type=int, help="a method's deck (52), or what a file must hold")
    parser.add_argument("--runs", type=int, help="for a method; default: 10000")
    parser.add_argument("--seed", type=int, help="for a method")


def run(args: argparse.Namespace) -> int:
    """Test recorded orders or deals, or a built-in shuffle, for bias.

    With --hands or --deck, or on a PBN file, it tests deals. The exit status is 0 for no bias
    found, 1 for biased and 2 for any trouble.
    """
    is_file = args.source == "-" or Path(args.source).exists()
    if not is_file and args.source not in METHODS:
        raise ValueError(f"{args.source!r} is neither a file nor one of {', '.join(METHODS)}.")
    if args.plot:
        from cardlab.pictures import show_report  # matplotlib is slow to load
        from cardlab.pictures.picture import FORMATS

        one_of(args.plot.suffix.lower(), "The ending of --plot", FORMATS)
        if is_file and args.plot.exists():
            audited = os.fstat(0) if args.source == "-" else Path(args.source).stat()
            if os.path.samestat(audited, args.plot.stat()):
                raise ValueError(f"--plot {args.plot} would replace the file that is audited.")
    if is_file:
        report = _audit_file(args)
    else:
        _refuse(args, "for files", "start", "chained", *reading.OPTIONS)
        given = {n: v for n in ("cards", "runs", "seed") if (v := getattr(args, n)) is not None}
        report = audit(METHODS[args.source], alpha=args.alpha, tests=args.tests, **given)
    if args.plot:  # before printing, so that a closed pipe cannot lose it
        show_report(report).save(args.plot)
    print(json.dumps(report.to_dict(), indent=2) if args.json else report)
    return int(report.biased)


def _audit_file(args: argparse.Namespace) -> Report:
    _refuse(args, "for methods", "runs", "seed")
    record = reading.read(args.source, args)
    if isinstance(record, Orders):
        report = audit_orders(record, args.start, args.chained, args.alpha, args.tests)
    else:
        _refuse(args, "for orders", "start", "chained")
        report = audit_deals(record, None, args.alpha, args.tests)
    if args.cards not in (None, report.cards):
        raise ValueError(f"The decks have {report.cards} cards, not {args.cards}.")
    return report


def _refuse(args: argparse.Namespace, use: str, *options: str) -> None:
    for option in options:
        if getattr(args, option) is not None and getattr(args, option) is not False:
            raise ValueError(f"--{option.replace('_', '-')} is only {use}.")
