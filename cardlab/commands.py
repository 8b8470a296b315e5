"""What each subcommand does. The heavy ones import late, so that the light ones start fast."""

import argparse
import json
import warnings
from pathlib import Path

from cardlab import lessons, terminal
from cardlab.arguments import one_of
from cardlab.cards import Card, find_card, find_rank
from cardlab.shuffles import METHODS
from cardlab.twentyfour import Game, Match, solutions, solve


def run_lessons(args: argparse.Namespace) -> None:
    """Copy the lessons that FOLDER lacks, and open the first in JupyterLab.

    Any other options, such as --port 8890, go to Jupyter. Put FOLDER before them.
    """
    copied = lessons.copy_lessons(args.folder)
    print(
        f"The lessons are in {args.folder}: {len(copied)} copied, none overwritten.",
        flush=True,
    )
    if not args.copy_only:
        lessons.open_lessons(args.folder, args.jupyter)


def run_solve(args: argparse.Namespace) -> None:
    """Make 24 from some cards."""
    hand = [_card(word) for word in " ".join(args.cards).replace(",", " ").split()]
    if args.all or len(hand) <= 4:  # listing them all is quick here, and puts the simplest first
        found = solutions(hand, args.target)[: None if args.all else 1]
    else:
        found = [answer] if (answer := solve(hand, args.target)) else []
    print("\n".join(f"{answer} = {args.target}" for answer in found) or "no solution")


def run_play(args: argparse.Namespace) -> None:
    """Play 24 in the terminal."""
    options = {name: getattr(args, name) for name in ("target", "level", "up_to_ten", "seed")}
    options["solvable_only"] = args.solvable
    versus = args.versus or args.computer
    terminal.play(
        Match(args.computer or "beginner", True, **options) if versus else Game(**options)
    )


def run_audit(args: argparse.Namespace) -> int:
    """Test recorded orders, or a built-in shuffle, for bias.

    The exit status is 0 for no bias found, 1 for biased and 2 for bad input.
    """
    from cardlab.fairness import audit, audit_orders, read_orders

    is_file = args.source == "-" or Path(args.source).exists()
    if not is_file and args.source not in METHODS:
        raise ValueError(f"{args.source!r} is neither a file nor one of {', '.join(METHODS)}.")
    given = {n: v for n in ("cards", "runs", "seed") if (v := getattr(args, n)) is not None}
    if given.keys() - {"cards"} if is_file else args.start or args.chained:
        raise ValueError("--start and --chained are for files; --runs and --seed are for methods.")
    if args.plot:
        from cardlab.pictures.picture import FORMATS

        one_of(args.plot.suffix.lower(), "The ending of --plot", FORMATS)
    if is_file:
        with warnings.catch_warnings(action="ignore"):  # the report repeats them
            orders = read_orders(args.source)
        if args.cards not in (None, len(orders.names)):
            raise ValueError(f"The decks have {len(orders.names)} cards, not {args.cards}.")
        report = audit_orders(orders, args.start, args.chained, args.alpha, args.tests)
    else:
        report = audit(METHODS[args.source], alpha=args.alpha, tests=args.tests, **given)
    print(json.dumps(report.to_dict(), indent=2) if args.json else report)
    if args.plot:
        from cardlab.pictures import show_report

        show_report(report).save(args.plot)
    return int(report.biased)


def run_worksheet(args: argparse.Namespace) -> None:
    """Write printable 24 puzzles, with a different sheet for each student."""
    from cardlab.pictures import worksheet

    files = {args.output: worksheet.puzzles_pdf}
    if args.key is not None:
        key = Path(args.key or args.output.parent / f"{args.output.stem}-key.pdf")
        if key.resolve() == args.output.resolve():
            raise ValueError(f"The key needs a file of its own, not {key}.")
        files[key] = worksheet.key_pdf
    for path in files:
        if path.suffix.lower() != ".pdf" or not path.parent.is_dir():
            raise ValueError(f"{path} must end in .pdf, and be in a folder that exists.")
        if path.exists() and not args.force:
            raise ValueError(f"{path} exists already: choose another name, or add --force.")
    sheets = worksheet.deal_sheets(args.students, args.level, args.seed)
    for path, make in files.items():
        path.write_bytes(make(sheets, args.seed, args.paper))
        print(f"Wrote {path}")


def _card(word: str) -> int | Card:
    if word.isdecimal() and len(word) < 20:
        return int(word)
    card = find_card(word) or find_rank(word)
    if card is None:
        raise ValueError(
            f"{word[:20]!r} is not a card: use whole numbers, A J Q K, or names like 10H."
        )
    return card
