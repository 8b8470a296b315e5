"""`cardlab solve`"""

import argparse

from cardlab.cards import Card, find_card, find_rank
from cardlab.twentyfour import solutions, solve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cards", nargs="+", help="1 to 6 numbers or cards, such as 12 6 A K")
    parser.add_argument("--all", action="store_true", help="list every different solution")
    parser.add_argument("--target", type=int, default=24, help="default: 24")


def run(args: argparse.Namespace) -> None:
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
