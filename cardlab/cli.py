"""The `cardlab` command: its options, and how it ends."""

import argparse
import codecs
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from cardlab import commands
from cardlab.shuffles import METHODS
from cardlab.twentyfour.hardness import LEVELS
from cardlab.twentyfour.match import PACES

PLAIN_SIGNS = dict(zip("♦♣♥♠−×÷✓✗", [*"DCHS-*/", "(right)", "(wrong)"], strict=True))


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line and exit status 2, as for any other bad input."""
        self.exit(2, f"{self.prog}: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. The exit status is 2 for bad input, and 1 if an audit finds bias."""
    _survive_any_console()
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = build_parser()
    args = parser.parse_args(_with_jupyter_options(argv) if argv else ["--help"])
    try:
        return int(args.run(args) or 0)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(
            f"cardlab: {error.filename}: {error.strerror}." if error.filename else error,
            file=sys.stderr,
        )
    except ValueError as error:
        print(f"cardlab: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2


def build_parser() -> Parser:
    parser = Parser(prog="cardlab", description="Programming and statistics with a deck of cards.")
    choices = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object) -> Parser:
        about = (run.__doc__ or "").splitlines()[0]
        sub = choices.add_parser(name, help=about, description=run.__doc__)
        sub.set_defaults(run=run)
        return sub

    sub = command("lessons", commands.run_lessons)
    sub.add_argument(
        "folder", nargs="?", type=Path, default=Path("cardlab-lessons"), help="default: %(default)s"
    )
    sub.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    sub.add_argument("--jupyter", action="append", default=[], help=argparse.SUPPRESS)

    sub = command("solve", commands.run_solve)
    sub.add_argument("cards", nargs="+", help="1 to 6 numbers or cards, such as 12 6 A K")
    sub.add_argument("--all", action="store_true", help="list every different solution")
    sub.add_argument("--target", type=int, default=24, help="default: 24")

    sub = command("play", commands.run_play)
    sub.add_argument("--versus", action="store_true", help="take turns with the computer")
    sub.add_argument("--computer", choices=PACES, help="its skill; implies --versus")
    sub.add_argument("--level", choices=LEVELS, help="deal only hands of this level")
    sub.add_argument("--solvable", action="store_true", help="deal only hands with a solution")
    sub.add_argument("--up-to-ten", action="store_true", help="leave out J, Q and K")
    sub.add_argument("--target", type=int, default=24, help="default: 24")
    sub.add_argument("--seed", type=int, help="the same seed deals the same hands")

    sub = command("audit", commands.run_audit)
    sub.add_argument("source", metavar="FILE", help=f"a file, -, or one of {', '.join(METHODS)}")
    sub.add_argument("--json", action="store_true", help="print the report as JSON")
    sub.add_argument(
        "--plot", type=Path, metavar="FILE", help="draw the tests that failed (.png, .pdf)"
    )
    sub.add_argument(
        "--alpha", type=float, default=0.01, help="the false alarm rate; default: 0.01"
    )
    sub.add_argument("--tests", type=lambda text: text.split(","), help="such as position,rising")
    sub.add_argument("--start", help="for a file: the order before shuffling, such as '1 2 3'")
    sub.add_argument(
        "--chained", action="store_true", help="for a file: each row began from the last"
    )
    sub.add_argument("--cards", type=int, help="a method's deck (52), or what a file must hold")
    sub.add_argument("--runs", type=int, help="for a method; default: 10000")
    sub.add_argument("--seed", type=int, help="for a method")

    sub = command("worksheet", commands.run_worksheet)
    sub.add_argument("--seed", type=int, required=True, help="the same seed gives the same puzzles")
    sub.add_argument("--output", type=Path, required=True, metavar="FILE.pdf")
    sub.add_argument("--level", choices=LEVELS, help="default: from easy to hard on each sheet")
    sub.add_argument(
        "--students", type=int, default=1, help="how many different sheets; default: 1"
    )
    sub.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    sub.add_argument(
        "--key",
        nargs="?",
        const="",
        metavar="FILE.pdf",
        help="also write the answers; default: beside the output, as NAME-key.pdf",
    )
    sub.add_argument("--force", action="store_true", help="overwrite files that exist")
    return parser


def _with_jupyter_options(argv: list[str]) -> list[str]:
    """Mark what `lessons` must pass on, so that in "--port 8890" the number is not the folder."""
    marked, passing_on = argv[:1], False
    for word in argv[1:]:
        ours = word in ("--copy-only", "--help", "-h", "--")
        passing_on |= argv[0] == "lessons" and word.startswith("-") and not ours
        marked.append(f"--jupyter={word}" if passing_on and not ours else word)
    return [word for word in marked if word != "--" or argv[0] != "lessons"]


def _survive_any_console() -> None:
    """Where a console has no ♠ or ×, print S or * and carry on."""

    def spell_out(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return PLAIN_SIGNS.get(error.object[error.start], "?"), error.start + 1

    codecs.register_error("spell_out", spell_out)
    for stream, errors in (
        (sys.stdout, "spell_out"),
        (sys.stderr, "spell_out"),
        (sys.stdin, "replace"),
    ):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
