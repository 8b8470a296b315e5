"""`cardlab audit`"""

import argparse
from pathlib import Path

from cardlab.arguments import one_of
from cardlab.cli import auditing
from cardlab.fairness import audit
from cardlab.shuffles import METHODS

EXAMPLES = """\
  cardlab audit decks.txt --report audit.html
  node shuffle.js | cardlab audit - --cards 52 --min-runs 10000
  cardlab audit my_hands.csv --hands 5
  cardlab audit draws.csv --deck 1-49
  cardlab audit naive_swap --runs 5000 --seed 1
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", help=auditing.SOURCE)
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="draw the tests that failed")
    auditing.add_arguments(parser, EXAMPLES)


def run(args: argparse.Namespace) -> int:
    """Test recorded orders or deals, or a built-in shuffle, for bias.

    With --hands or --deck, or on a PBN file, it tests deals. The exit status is
    0 for no bias found, 1 for biased and 2 for any trouble.
    """
    auditing.check_options([args.source], args)
    if args.plot:
        from cardlab.pictures import show_report  # matplotlib is slow to load
        from cardlab.pictures.picture import FORMATS

        one_of(args.plot.suffix.lower(), "The ending of --plot", FORMATS)
        auditing.check_output(args.plot, "--plot", [args.source])

    if auditing.is_file(args.source):
        report = auditing.audit_file(args.source, args)
    else:
        cards = 52 if args.cards is None else args.cards
        runs = auditing.runs_of(args)
        report = audit(METHODS[args.source], cards, runs, args.seed, args.alpha, args.tests)
    if args.plot:
        show_report(report).save(args.plot)
    auditing.show(auditing.with_command(report, args.source, args), args)
    return int(report.biased)
