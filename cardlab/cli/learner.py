"""The commands for a learner: `cardlab lessons`, `solve` and `play`."""

import argparse
import sys
from pathlib import Path

from cardlab.cards import Card, find_card, find_rank
from cardlab.twentyfour import Game, Match, solutions, solve
from cardlab.twentyfour.game import PACES
from cardlab.twentyfour.hardness import LEVELS

HELP = "Type an answer, 'no solution' or 'hint'. Just Enter shows the solution; 'quit' leaves."


def lessons_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default="cardlab-lessons", help="or %(default)s"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--jupyter", action="append", default=[], help=argparse.SUPPRESS)


def run_lessons(args: argparse.Namespace) -> None:
    """Copy the lessons that FOLDER lacks, and open the first in JupyterLab.

    A teacher's handout is opened as it is. Any other options, such as --port 8890, go to Jupyter.
    Put FOLDER before them.
    """
    from cardlab.classroom import handouts, lessons, server  # Jupyter is slow to load

    if handouts.holds_handout(args.folder):
        print(f"{args.folder} is a teacher's handout, so nothing was added to it.", flush=True)
    else:
        copied = len(lessons.copy_lessons(args.folder))
        print(f"The lessons are in {args.folder}: {copied} copied, none overwritten.", flush=True)
    if not args.copy_only:
        server.open_lessons(args.folder, args.jupyter)


def solve_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cards", nargs="+", help="1 to 6 numbers or cards, such as 12 6 A K")
    parser.add_argument("--all", action="store_true", help="list every different solution")
    parser.add_argument("--target", type=int, default=24, help="default: 24")


def run_solve(args: argparse.Namespace) -> None:
    """Make 24 from some cards."""
    words = " ".join(args.cards).replace(",", " ").split()
    hand = [_card(word) for word in words]
    if args.all:
        found = solutions(hand, args.target)
    elif len(hand) <= 4:  # listing them all is quick here, and puts the simplest first
        found = solutions(hand, args.target)[:1]
    else:
        any_answer = solve(hand, args.target)
        found = [] if any_answer is None else [any_answer]
    for answer in found:
        print(f"{answer} = {args.target}")
    if not found:
        print("no solution")


def _card(word: str) -> int | Card:
    if word.isdecimal() and len(word) < 20:
        return int(word)
    card = find_card(word) or find_rank(word)
    if card is None:
        raise ValueError(
            f"{word[:20]!r} is not a card: use whole numbers, A J Q K, or names like 10H."
        )
    return card


def play_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--versus", action="store_true", help="take turns with the computer")
    parser.add_argument("--computer", choices=PACES, help="its skill; implies --versus")
    parser.add_argument("--level", choices=LEVELS, help="deal only hands of this level")
    parser.add_argument("--solvable", action="store_true", help="deal only hands with a solution")
    parser.add_argument("--up-to-ten", action="store_true", help="leave out J, Q and K")
    parser.add_argument("--target", type=int, default=24, help="default: 24")
    parser.add_argument("--seed", type=int, help="the same seed deals the same hands")


def run_play(args: argparse.Namespace) -> None:
    """Play 24 in the terminal."""
    options = {
        "target": args.target,
        "solvable_only": args.solvable,
        "level": args.level,
        "up_to_ten": args.up_to_ten,
        "seed": args.seed,
    }
    if args.versus or args.computer:
        _play(Match(args.computer or "beginner", turns=True, **options))
    else:
        _play(Game(**options))


def _play(game: Game) -> None:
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
                text = input("> ") if sys.stdin else "quit"  # there may be no keyboard
                _respond(game, text.strip())
            print(game.message)
            for found in game.shown:
                print(f"  {found.pretty()} = {game.target}")
            print(game.scoreline())
    except (EOFError, KeyboardInterrupt):
        print(f"\n{game.scoreline()}")


def _respond(game: Game, text: str) -> None:
    if text.lower() in ("quit", "exit"):
        raise EOFError
    if text.lower() in ("hint", "help", "?"):
        game.hint()
    elif text:
        game.answer(text)
    else:
        game.reveal()
