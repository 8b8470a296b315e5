"""`cardlab compare`"""

import argparse

from cardlab.cli import auditing
from cardlab.fairness.comparison import Comparison, check_how_many, compare
from cardlab.shuffles import METHODS

EXAMPLES = """\
  cardlab compare before.txt after.txt --report comparison.html
  node shuffle.js | cardlab compare - fisher_yates naive_swap
  cardlab compare site_a.csv site_b.csv --hands 5
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="FILE", help=auditing.SOURCE)
    auditing.add_arguments(parser, EXAMPLES)


def run(args: argparse.Namespace) -> int:
    """Audit several records or built-in shuffles alike, and show one table.

    The options apply to all of them. The exit status is 0 if no bias is found,
    1 if any of them is biased and 2 for any trouble.
    """
    check_how_many(args.sources)
    if args.sources.count("-") > 1:
        raise ValueError("The standard input can be read only once, so give - only once.")
    auditing.check_options(args.sources, args)
    subjects = [
        auditing.audit_file(source, args) if auditing.is_file(source) else METHODS[source]
        for source in args.sources
    ]
    comparison = compare(
        *subjects,
        cards=args.cards,
        runs=auditing.runs_of(args),
        seed=args.seed,
        alpha=args.alpha,
        tests=args.tests,
    )
    pairs = zip(comparison, args.sources, strict=True)
    reports = [auditing.with_command(report, source, args) for report, source in pairs]
    auditing.show(Comparison(reports), args)
    return int(any(report.biased for report in comparison))
