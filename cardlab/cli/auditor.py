"""The commands that test for bias: `cardlab audit` and `compare`."""

import argparse
import json
import os
import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cardlab.arguments import one_of, whole_number
from cardlab.fairness import Orders, Report, audit, audit_deals, audit_orders
from cardlab.fairness.audits import FLAGS
from cardlab.fairness.comparison import Comparison, check_how_many, compare
from cardlab.fairness.deal_tests import DEAL_TESTS
from cardlab.fairness.order_tests import ORDER_TESTS
from cardlab.fairness.player_tests import PLAYER_TESTS
from cardlab.fairness.report import needing_pictures
from cardlab.messages import counted
from cardlab.records.deals import Deals, deals_in
from cardlab.records.formats import name_of, open_record
from cardlab.records.orders import as_orders, orders_in
from cardlab.records.refusal import about
from cardlab.shuffles import METHODS

AUDIT_EXAMPLES = """\
  cardlab audit decks.txt --report audit.html
  node shuffle.js | cardlab audit - --min-runs 10000
  cardlab audit my_hands.csv --hands 5
  cardlab audit draws.csv --deck 1-49
  cardlab audit naive_swap --runs 5000 --seed 1
"""
COMPARE_EXAMPLES = """\
  cardlab compare before.txt after.txt --report comparison.html
  node shuffle.js | cardlab compare - fisher_yates naive_swap
  cardlab compare site_a.csv site_b.csv --hands 5
"""
FILE_OPTIONS = (
    "hands",
    "deck",
    "columns",
    "skip_bad",
    "replace",
    "header",
    "sheet",
    "start",
    "chained",
)
RUNS = 10_000
ALPHA = 0.01
FEWEST_PIPED = 1000  # so that a program which crashed does not pass on the little that it printed
SOURCE = "a file, - for the standard input, or a built-in method"


def audit_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", help=SOURCE)
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="draw the tests that failed")
    _shared_arguments(parser, AUDIT_EXAMPLES)


def run_audit(args: argparse.Namespace) -> int:
    """Test recorded orders or deals, or a built-in shuffle, for bias.

    With --hands or --deck, or on a PBN file, it tests deals. The exit status is
    0 for no bias found, 1 for biased and 2 for any trouble.
    """
    check_options([args.source], args)
    if args.plot:
        with needing_pictures():
            from cardlab.pictures.picture import FORMATS

        one_of(args.plot.suffix.lower(), "The ending of --plot", FORMATS)
        check_output(args.plot, "--plot", [args.source])

    if is_file(args.source):
        report = audit_file(args.source, args)
    else:
        cards = 52 if args.cards is None else args.cards
        runs = runs_of(args)
        report = audit(METHODS[args.source], cards, runs, args.seed, args.alpha, args.tests)
    if args.plot:
        report.picture().save(args.plot)
    show(with_command(report, args.source, args), args)
    return int(report.biased)


def compare_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="FILE", help=SOURCE)
    _shared_arguments(parser, COMPARE_EXAMPLES)


def run_compare(args: argparse.Namespace) -> int:
    """Audit several records or built-in shuffles alike, and show one table.

    The options apply to all of them. The exit status is 0 if no bias is found,
    1 if any of them is biased and 2 for any trouble.
    """
    check_how_many(args.sources)
    if args.sources.count("-") > 1:
        raise ValueError("The standard input can be read only once, so give - only once.")
    check_options(args.sources, args)
    subjects = [
        audit_file(source, args) if is_file(source) else METHODS[source] for source in args.sources
    ]
    comparison = compare(
        *subjects,
        cards=args.cards,
        runs=runs_of(args),
        seed=args.seed,
        alpha=args.alpha,
        tests=args.tests,
    )
    pairs = zip(comparison, args.sources, strict=True)
    reports = [with_command(report, source, args) for report, source in pairs]
    show(Comparison(reports), args)
    return int(any(report.biased for report in comparison))


def _shared_arguments(parser: argparse.ArgumentParser, examples: str) -> None:
    add = parser.add_argument
    add("--json", action="store_true", help="print the result as JSON")
    add("--report", type=Path, metavar="FILE.html", help="write a page that can be shared")
    add("--alpha", type=float, default=ALPHA, help="false alarm rate; default: 0.01")
    add("--tests", type=_test_names, help="such as position,rising; they are listed below")
    add(
        "--min-runs",
        type=int,
        metavar="N",
        help=f"fewer decks or deals than N is an error; for -, the default is {FEWEST_PIPED}",
    )
    add("--hands", help="for deals: the hands' sizes, such as 17,17,17")
    add("--deck", help="for deals: such as 1-49, standard*6 or 'land*24 spell*36'")
    add("--replace", action="store_true", help="each card is a draw of its own, as with dice")
    add("--columns", help="where the cards are: 2-11, 2,4-6, a heading, or items as HEADING:1-5")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the file has one")
    add("--sheet", metavar="NAME", help="of a workbook; default: the one that was left open")
    add("--skip-bad", action="store_true", help="go on without the bad rows")
    add("--start", help="for a file: the order before shuffling, such as '3 1 2' or 51-0")
    add("--chained", action="store_true", help="each row began from the one before")
    add("--cards", type=int, help="a method's deck (52), or what a file must hold")
    add("--runs", type=int, help=f"for a method; default: {RUNS}")
    add("--seed", type=int, help="for a method")

    lists = {
        "tests of orders": [test.key for test in ORDER_TESTS],
        "tests of deals": [test.key for test in (*DEAL_TESTS, *PLAYER_TESTS)],
        "built-in methods": list(METHODS),
    }
    parser.epilog = f"examples:\n{examples}"
    for heading, names in lists.items():
        lines = textwrap.indent(textwrap.fill(", ".join(names), 76), "  ")
        parser.epilog += f"\n{heading}:\n{lines}\n"


def _test_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def is_file(source: str) -> bool:
    return source == "-" or Path(source).exists()


def check_options(sources: Sequence[str], args: argparse.Namespace) -> None:
    """Refuse what cannot work, before any time is spent."""
    for source in sources:
        if not is_file(source) and source not in METHODS:
            raise ValueError(f"{source!r} is neither a file nor one of {', '.join(METHODS)}.")
    if args.min_runs is not None:
        whole_number(args.min_runs, "--min-runs", 1)
    if not any(map(is_file, sources)):
        _refuse(args, "for files", *FILE_OPTIONS)
    if all(map(is_file, sources)):
        _refuse(args, "for methods", "runs", "seed")
    else:
        _check_runs("The method", runs_of(args), "run", args.min_runs)
    if args.report:
        with needing_pictures():
            from cardlab.fairness.page import checked_path

        check_output(checked_path(args.report), "--report", sources)


def check_output(path: Path, flag: str, sources: Sequence[str]) -> None:
    """A file that is to be written must not be one of those that are audited."""
    if not path.exists():
        return
    for source in filter(is_file, sources):
        audited = os.fstat(0) if source == "-" else Path(source).stat()
        if os.path.samestat(audited, path.stat()):
            raise ValueError(f"{flag} {path} would replace the file that is audited.")


def runs_of(args: argparse.Namespace) -> int:
    return RUNS if args.runs is None else int(args.runs)


def audit_file(source: str, args: argparse.Namespace) -> Report:
    record = _read(source, args)
    piped = source == "-"
    if isinstance(record, Orders):
        _check_runs(record.source, len(record), "deck", args.min_runs, piped)
        report = audit_orders(record, args.start, args.chained, args.alpha, args.tests)
        origin = replace(report.origin, how_read=_with_flags(report.origin.how_read))
        report = replace(report, notes=_with_flags(report.notes), origin=origin)
    else:
        _refuse(args, "for orders", "start", "chained")
        unit = "draw" if record.replace else "deal"
        _check_runs(record.source, len(record), unit, args.min_runs, piped)
        report = audit_deals(record, None, args.alpha, args.tests)
    if args.cards not in (None, report.cards):
        raise ValueError(f"{report.name}: the decks have {report.cards} cards, not {args.cards}.")
    return report


def _read(path: str, args: argparse.Namespace) -> Orders | Deals:
    """The record in a file, or in the standard input if the path is "-"."""
    with about(name_of(path)):
        table = open_record(path, args.sheet)
        if args.hands is not None or args.deck is not None or args.replace or table.hand_columns:
            return deals_in(
                table, args.hands, args.deck, args.columns, args.skip_bad, args.replace, args.header
            )
        orders = orders_in(table, args.columns, args.skip_bad, args.header, args.start is not None)
    return as_orders(orders, args.start, args.cards)


def _with_flags(notes: Sequence[str]) -> tuple[str, ...]:
    for argument, flag in FLAGS.items():
        notes = [note.replace(argument, flag) for note in notes]
    return tuple(notes)


def with_command(report: Report, source: str, args: argparse.Namespace) -> Report:
    """The report with a command that repeats it. That names no folder, as a page may be shared."""
    if is_file(source):
        options = {name: getattr(args, name) for name in (*FILE_OPTIONS, "cards")}
    else:
        options = {"cards": report.cards, "runs": report.runs, "seed": args.seed}
    if args.alpha != ALPHA:
        options["alpha"] = args.alpha
    if args.tests:
        options["tests"] = ",".join(args.tests)

    words = ["cardlab", "audit", Path(source).name]
    for option, value in options.items():
        words += _as_typed(option, value)
    return replace(report, origin=replace(report.origin, command=shlex.join(words)))


def show(result: Report | Comparison, args: argparse.Namespace) -> None:
    if args.report:  # before printing, so that a closed pipe cannot lose it
        result.save(args.report)
    print(json.dumps(result.to_dict(), indent=2) if args.json else result)


def _check_runs(name: str, runs: int, unit: str, fewest: int | None, piped: bool = False) -> None:
    only = f"{name} has only {counted(runs, unit)}"
    if fewest is not None and runs < fewest:
        raise ValueError(f"{only}, and --min-runs asks for {fewest:,}.")
    if fewest is None and piped and runs < FEWEST_PIPED:
        raise ValueError(
            f"{only}, so the program that printed them may have stopped early. Have it print at "
            f"least {FEWEST_PIPED:,} or, if there should be no more, give --min-runs {runs}."
        )


def _refuse(args: argparse.Namespace, use: str, *options: str) -> None:
    for option in options:
        if typed := _as_typed(option, getattr(args, option)):
            raise ValueError(f"{typed[0]} is only {use}.")


def _as_typed(option: str, value: object) -> list[str]:
    """The words of a command line that give an option this value."""
    flag = "--" + option.replace("_", "-")
    if value is True:
        return [flag]
    if value is False:
        return ["--no-header"] if option == "header" else []
    return [] if value is None else [flag, str(value)]
