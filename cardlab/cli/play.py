"""`cardlab play`"""

import argparse
import sys

from cardlab.twentyfour import Game, Match
from cardlab.twentyfour.hardness import LEVELS
from cardlab.twentyfour.match import PACES

HELP = "Type an answer, 'no solution' or 'hint'. Just Enter shows the solution; 'quit' leaves."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--versus", action="store_true", help="take turns with the computer")
    parser.add_argument("--computer", choices=PACES, help="its skill; implies --versus")
    parser.add_argument("--level", choices=LEVELS, help="deal only hands of this level")
    parser.add_argument("--solvable", action="store_true", help="deal only hands with a solution")
    parser.add_argument("--up-to-ten", action="store_true", help="leave out J, Q and K")
    parser.add_argument("--target", type=int, default=24, help="default: 24")
    parser.add_argument("--seed", type=int, help="the same seed deals the same hands")


def run(args: argparse.Namespace) -> None:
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
