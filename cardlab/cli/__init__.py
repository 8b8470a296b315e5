"""The `cardlab` command, with a module for each kind of user.

A subcommand such as `solve` is two functions there: `solve_arguments` and `run_solve`.
"""

import argparse
import codecs
import errno
import inspect
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from cardlab import __version__
from cardlab.messages import printable

COMMANDS = {
    "lessons": ("learner", "copy the lessons, and open them in JupyterLab"),
    "handout": ("teacher", "write the notebooks that a class is given"),
    "mark": ("teacher", "mark the notebooks that a class hands in"),
    "solve": ("learner", "make 24 from some cards"),
    "play": ("learner", "play 24 in the terminal"),
    "audit": ("auditor", "test a shuffle, or a record of decks or deals, for bias"),
    "compare": ("auditor", "audit several shuffles or records, in one table"),
    "worksheet": ("teacher", "write printable 24 puzzles"),
}
PLAIN_SIGNS = {
    "♦": "D",
    "♣": "C",
    "♥": "H",
    "♠": "S",
    "−": "-",
    "×": "*",
    "÷": "/",
    "✓": "(right)",
    "✗": "(wrong)",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line and exit status 2, as for any other bad input."""
        self.exit(2, f"{self.prog}: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. The exit status is 1 if an audit finds bias, and 2 for any trouble."""
    survive_any_console()
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        args = parse(words or ["--help"])
        status = int(args.run(args) or 0)
        print(end="", flush=True)  # a closed pipe must show here, where it is caught
        return status
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if _is_closed_pipe(error):  # as under `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        trouble = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except ValueError as error:  # the reader's refusals name flags in place of arguments
        trouble = error.for_the_command() if hasattr(error, "for_the_command") else str(error)
    except ModuleNotFoundError as error:  # in an installation for audits alone
        trouble = str(error)
    except MemoryError:
        trouble = "There is not enough memory for this."
    except Exception as error:  # Python would exit with 1, which a caller takes for "biased"
        trouble = f"Something went wrong: {error!r}"
    with suppress(OSError):
        print("cardlab:", printable(trouble, keep="\n"), file=sys.stderr)  # it may quote a file
    return 2


def survive_any_console() -> None:
    """Where a console has no ♠ or ×, print S or * and carry on."""

    def spell_out(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return PLAIN_SIGNS.get(error.object[error.start], "?"), error.start + 1

    codecs.register_error("spell_out", spell_out)
    handlers = [(sys.stdout, "spell_out"), (sys.stderr, "spell_out"), (sys.stdin, "replace")]
    for stream, handler in handlers:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=handler)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as EINVAL. A bad file name is EINVAL too, but has a `filename`."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def parse(words: list[str]) -> argparse.Namespace:
    """The options of a command line, with the function to call as `run`."""
    parser = Parser(prog="cardlab", description="Programming and statistics with a deck of cards.")
    parser.add_argument("--version", action="version", version=f"cardlab {__version__}")
    choices = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (user, summary) in COMMANDS.items():
        subparser = choices.add_parser(name, help=summary)
        if name == words[0]:  # load only this one, so that `solve` does not wait for scipy
            module = import_module(f"cardlab.cli.{user}")
            run = getattr(module, f"run_{name}")
            getattr(module, f"{name}_arguments")(subparser)
            subparser.description = inspect.getdoc(run)
            if subparser.epilog:  # its examples must keep their lines
                subparser.formatter_class = argparse.RawDescriptionHelpFormatter
            subparser.set_defaults(run=run)
    if words[0] == "lessons":
        words = _with_jupyter_options(words)
    return parser.parse_args(words)


def _with_jupyter_options(words: list[str]) -> list[str]:
    """Mark what `lessons` must pass on, so that in "--port 8890" the number is not the folder."""
    marked = []
    passing_on = False
    for word in words:
        if word in ("--copy-only", "--help", "-h"):
            marked.append(word)
        elif word != "--":
            passing_on = passing_on or word.startswith("-")
            marked.append(f"--jupyter={word}" if passing_on else word)
    return marked
