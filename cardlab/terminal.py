"""The 24 game in a terminal."""

import sys

from cardlab.twentyfour import Game

HELP = "Type an answer, 'no solution' or 'hint'. Just Enter shows the solution; 'quit' leaves."


def play(game: Game) -> None:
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


def _respond(game: Game, text: str) -> None:
    if text.lower() in ("quit", "exit"):
        raise EOFError
    if text.lower() in ("hint", "help", "?"):
        game.hint()
    elif text:
        game.answer(text)
    else:
        game.reveal()
