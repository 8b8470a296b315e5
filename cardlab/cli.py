"""The `cardlab` command.

The package is imported late, inside `main`, where running out of memory can be caught.
"""

import argparse
import codecs
import io
import json
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from cardlab.files import write_whole

if TYPE_CHECKING:
    from cardlab.cards import Card
    from cardlab.twentyfour import Game

LEAST_MEMORY = 250_000_000  # a little less than numpy and scipy need to load
PLAIN_SIGNS = dict(zip("♦♣♥♠−×÷✓✗", [*"DCHS-*/", "(right)", "(wrong)"], strict=True))


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line and exit status 2, as for any other bad input."""
        self.exit(2, f"{self.prog}: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. The exit status is 1 if an audit finds bias, and 2 for any trouble."""
    _survive_any_console()
    argv = list(sys.argv[1:] if argv is None else argv)
    try:
        if argv[:1] != ["lessons"]:  # its kernels would inherit the single thread
            _claim_memory()
        args = build_parser().parse_args(_with_jupyter_options(argv) if argv else ["--help"])
        status = int(args.run(args) or 0)
        print(end="", flush=True)
        return status
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        trouble = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except ValueError as error:
        trouble = str(error)
    except MemoryError:
        trouble = "There is not enough memory for this."
    except Exception as error:  # Python would exit with 1, which a caller takes for "biased"
        trouble = f"Something went wrong: {error!r}"
    with suppress(OSError):
        print(f"cardlab: {trouble}", file=sys.stderr)
    return 2


def _claim_memory() -> None:
    """OpenBLAS, inside numpy and scipy, hangs or exits with 1 if it is refused memory.

    So see that there is enough, and have it take its share before the decks use up the rest.
    """
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread would take a share of its own
    bytes(LEAST_MEMORY)  # only asks for it: a MemoryError if there is less
    import numpy as np

    np.linalg.inv(np.eye(2))


def build_parser() -> Parser:
    from cardlab.shuffles import METHODS
    from cardlab.twentyfour.game import PACES
    from cardlab.twentyfour.hardness import LEVELS

    parser = Parser(prog="cardlab", description="Programming and statistics with a deck of cards.")
    choices = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object) -> Parser:
        about = (run.__doc__ or "").splitlines()[0]
        sub = choices.add_parser(name, help=about, description=run.__doc__)
        sub.set_defaults(run=run)
        return sub

    sub = command("lessons", run_lessons)
    sub.add_argument(
        "folder", nargs="?", type=Path, default="cardlab-lessons", help="or %(default)s"
    )
    sub.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    sub.add_argument("--jupyter", action="append", default=[], help=argparse.SUPPRESS)

    sub = command("handout", run_handout)
    sub.add_argument("folder", type=Path)
    sub.add_argument("--lessons", help="such as 02,03; default: all")
    sub.add_argument("--install-from", metavar="ADDRESS", help="for pip, where cardlab is missing")
    sub.add_argument("--no-solutions", action="store_true", help="keep only the hints")
    sub.add_argument("--html", action="store_true", help="write pages to read, not notebooks")

    sub = command("mark", run_mark)
    sub.add_argument("folder", type=Path)
    sub.add_argument("--output", type=Path, default="marks.csv", help="marks.csv, or an .xlsx")
    sub.add_argument("--exercises", type=Path, metavar="FILE", help="your own exercises' module")
    sub.add_argument("--timeout", type=int, default=60, help="seconds for one cell; default: 60")

    sub = command("solve", run_solve)
    sub.add_argument("cards", nargs="+", help="1 to 6 numbers or cards, such as 12 6 A K")
    sub.add_argument("--all", action="store_true", help="list every different solution")
    sub.add_argument("--target", type=int, default=24, help="default: 24")

    sub = command("play", run_play)
    sub.add_argument("--versus", action="store_true", help="take turns with the computer")
    sub.add_argument("--computer", choices=PACES, help="its skill; implies --versus")
    sub.add_argument("--level", choices=LEVELS, help="deal only hands of this level")
    sub.add_argument("--solvable", action="store_true", help="deal only hands with a solution")
    sub.add_argument("--up-to-ten", action="store_true", help="leave out J, Q and K")
    sub.add_argument("--target", type=int, default=24, help="default: 24")
    sub.add_argument("--seed", type=int, help="the same seed deals the same hands")

    sub = command("audit", run_audit)
    sub.add_argument("source", metavar="FILE", help=f"a file, -, or one of {', '.join(METHODS)}")
    sub.add_argument("--json", action="store_true", help="print the report as JSON")
    sub.add_argument("--plot", type=Path, metavar="FILE.png", help="draw the tests that failed")
    sub.add_argument("--alpha", type=float, default=0.01, help="false alarm rate; default: 0.01")
    sub.add_argument("--tests", type=lambda text: text.split(","), help="such as position,rising")
    sub.add_argument("--hands", help="for deals: the hands' sizes, such as 17,17,17")
    sub.add_argument("--deck", help="for deals: such as 1-49, standard*6 or 'land*24 spell*36'")
    sub.add_argument("--columns", help="where the cards are: 2-11, or 2,4-6, or a heading")
    sub.add_argument("--skip-bad", action="store_true", help="go on without the bad rows")
    sub.add_argument("--start", help="for a file: the order before shuffling, such as '1 2 3'")
    sub.add_argument("--chained", action="store_true", help="each row began from the one before")
    sub.add_argument("--cards", type=int, help="a method's deck (52), or what a file must hold")
    sub.add_argument("--runs", type=int, help="for a method; default: 10000")
    sub.add_argument("--seed", type=int, help="for a method")

    sub = command("worksheet", run_worksheet)
    sub.add_argument("--seed", type=int, required=True, help="the same seed gives the same puzzles")
    sub.add_argument("--output", type=Path, required=True, metavar="FILE.pdf")
    sub.add_argument("--level", choices=LEVELS, help="default: from easy to hard on each sheet")
    sub.add_argument("--students", type=int, default=1, help="how many sheets; default: 1")
    sub.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    sub.add_argument("--key", nargs="?", const="", help="write the answers, to NAME-key.pdf or KEY")
    sub.add_argument("--force", action="store_true", help="overwrite files that exist")
    return parser


def _with_jupyter_options(argv: list[str]) -> list[str]:
    """Mark what `lessons` must pass on, so that in "--port 8890" the number is not the folder."""
    marked, passing_on = argv[:1], False
    for word in argv[1:]:
        ours = word in ("--copy-only", "--help", "-h", "--")
        if argv[0] == "lessons" and word.startswith("-") and not ours:
            passing_on = True
        marked.append(f"--jupyter={word}" if passing_on and not ours else word)
    return [word for word in marked if word != "--" or argv[0] != "lessons"]


def _survive_any_console() -> None:
    """Where a console has no ♠ or ×, print S or * and carry on."""

    def spell_out(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return PLAIN_SIGNS.get(error.object[error.start], "?"), error.start + 1

    codecs.register_error("spell_out", spell_out)
    for stream in sys.stdout, sys.stderr, sys.stdin:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace" if stream is sys.stdin else "spell_out")


def run_lessons(args: argparse.Namespace) -> None:
    """Copy the lessons that FOLDER lacks, and open the first in JupyterLab.

    Any other options, such as --port 8890, go to Jupyter. Put FOLDER before them.
    """
    from cardlab.classroom import lessons

    copied = lessons.copy_lessons(args.folder)
    print(f"The lessons are in {args.folder}: {len(copied)} copied, none overwritten.", flush=True)
    if not args.copy_only:
        lessons.open_lessons(args.folder, args.jupyter)


def run_handout(args: argparse.Namespace) -> None:
    """Write the notebooks that a class is given. Nothing is overwritten."""
    from cardlab.classroom import handouts, lessons

    files = handouts.handout(args.lessons, args.install_from, not args.no_solutions, args.html)
    written = lessons.write_missing(args.folder, files)
    print(f"Wrote to {args.folder}: {', '.join(written) or 'nothing'}.")
    if others := [name for name in files if (args.folder / name).read_bytes() != files[name]]:
        print(f"Kept as they were, though they differ from this handout: {', '.join(others)}.")


def run_mark(args: argparse.Namespace) -> None:
    """Run every notebook below FOLDER again, and write a table of marks.

    This runs your students' code with your rights: it can read and change whatever you can. Mark
    in an account or on a machine that holds nothing private.
    """
    from cardlab.arguments import one_of
    from cardlab.classroom import marks

    one_of(args.output.suffix.lower(), "The ending of --output", (".csv", ".xlsx"))
    if not args.output.parent.is_dir():  # find out before the wait, not after it
        raise ValueError(f"{args.output} must be in a folder that exists.")
    rows = marks.mark_folder(args.folder, args.exercises, args.timeout)
    written = ", ".join(map(str, marks.write_marks(rows, args.output)))
    marked = sum(bool(row.lesson or row.marks) for row in rows)
    remarked = sum(bool(row.remarks) for row in rows)
    print(f"Marked {marked} of {len(rows)} notebooks; {remarked} have remarks. Wrote {written}.")
    if others := [path.name for path in marks.files_in(args.folder)[1]]:
        print(f"{len(others)} other files were not looked at, such as {others[:10]}.")
    print(marks.most_missed(rows))


def run_solve(args: argparse.Namespace) -> None:
    """Make 24 from some cards."""
    from cardlab.twentyfour import solutions, solve

    hand = [_card(word) for word in " ".join(args.cards).replace(",", " ").split()]
    if args.all:
        found = solutions(hand, args.target)
    elif len(hand) <= 4:  # listing them all is quick here, and puts the simplest first
        found = solutions(hand, args.target)[:1]
    else:
        found = [answer] if (answer := solve(hand, args.target)) else []
    print("\n".join(f"{answer} = {args.target}" for answer in found) or "no solution")


def run_play(args: argparse.Namespace) -> None:
    """Play 24 in the terminal."""
    from cardlab.twentyfour import Game, Match

    options = {name: getattr(args, name) for name in ("target", "level", "up_to_ten", "seed")}
    options["solvable_only"] = args.solvable
    versus = args.versus or args.computer
    _play(Match(args.computer or "beginner", True, **options) if versus else Game(**options))


def run_audit(args: argparse.Namespace) -> int:
    """Test recorded orders or deals, or a built-in shuffle, for bias.

    With --hands or --deck, or on a PBN file, it tests deals. The exit status is 0 for no bias
    found, 1 for biased and 2 for any trouble.
    """
    from cardlab.arguments import one_of
    from cardlab.fairness import audit
    from cardlab.shuffles import METHODS

    is_file = args.source == "-" or Path(args.source).exists()
    if not is_file and args.source not in METHODS:
        raise ValueError(f"{args.source!r} is neither a file nor one of {', '.join(METHODS)}.")
    if args.plot:
        from cardlab.pictures import show_report
        from cardlab.pictures.picture import FORMATS

        one_of(args.plot.suffix.lower(), "The ending of --plot", FORMATS)
        if is_file and args.plot.exists():
            audited = os.fstat(0) if args.source == "-" else Path(args.source).stat()
            if os.path.samestat(audited, args.plot.stat()):
                raise ValueError(f"--plot {args.plot} would replace the file that is audited.")
    if is_file:
        report = _audit_file(args)
    else:
        _refuse(args, "for files", "start", "chained", "columns", "skip_bad", "hands", "deck")
        given = {n: v for n in ("cards", "runs", "seed") if (v := getattr(args, n)) is not None}
        report = audit(METHODS[args.source], alpha=args.alpha, tests=args.tests, **given)
    if args.plot:  # before printing, so that a closed pipe cannot lose it
        show_report(report).save(args.plot)
    print(json.dumps(report.to_dict(), indent=2) if args.json else report)
    return int(report.biased)


def _audit_file(args: argparse.Namespace) -> Any:
    from cardlab.fairness import audit_deals, audit_orders
    from cardlab.records import deals, lines, orders

    _refuse(args, "for methods", "runs", "seed")
    # The report repeats any warnings.
    with warnings.catch_warnings(action="ignore"), lines.opened(args.source) as source:
        if args.hands is not None or args.deck is not None or (source.start and source.is_pbn):
            _refuse(args, "for orders", "start", "chained")
            dealt = deals.deals_in(source, args.hands, args.deck, args.columns, args.skip_bad)
            report = audit_deals(dealt, None, args.alpha, args.tests)
        else:
            decks = orders.orders_in(source, args.columns, args.skip_bad)
            report = audit_orders(decks, args.start, args.chained, args.alpha, args.tests)
    if args.cards not in (None, report.cards):
        raise ValueError(f"The decks have {report.cards} cards, not {args.cards}.")
    return report


def _refuse(args: argparse.Namespace, use: str, *options: str) -> None:
    for option in options:
        if getattr(args, option) is not None and getattr(args, option) is not False:
            raise ValueError(f"--{option.replace('_', '-')} is only {use}.")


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
    write_whole({path: make(sheets, args.seed, args.paper) for path, make in files.items()})
    print(*(f"Wrote {path}" for path in files), sep="\n")


def _card(word: str) -> "int | Card":
    from cardlab.cards import find_card, find_rank

    if word.isdecimal() and len(word) < 20:
        return int(word)
    card = find_card(word) or find_rank(word)
    if card is None:
        raise ValueError(
            f"{word[:20]!r} is not a card: use whole numbers, A J Q K, or names like 10H."
        )
    return card


HELP = "Type an answer, 'no solution' or 'hint'. Just Enter shows the solution; 'quit' leaves."


def _play(game: "Game") -> None:
    """Play every round of a game, or until the player leaves."""
    print(HELP)
    try:
        while not game.over:
            game.deal()
            cards = "  ".join(map(str, game.hand))
            numbers = ", ".join(str(card.rank) for card in game.hand)
            print(f"\nHand {game.round} of {game.rounds}:  {cards}   ({numbers})")
            while game.in_play:
                print(game.message)
                _respond(game, input("> ").strip() if sys.stdin else "quit")
            print(game.message)
            for found in game.shown:
                print(f"  {found.pretty()} = {game.target}")
            print(game.scoreline())
    except (EOFError, KeyboardInterrupt):
        print(f"\n{game.scoreline()}")


def _respond(game: "Game", text: str) -> None:
    if text.lower() in ("quit", "exit"):
        raise EOFError
    if text.lower() in ("hint", "help", "?"):
        game.hint()
    elif text:
        game.answer(text)
    else:
        game.reveal()
