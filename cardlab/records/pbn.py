"""PBN, the text format of bridge records."""

import re
from collections import Counter
from collections.abc import Iterator

from cardlab.records.lines import Line, Skipped, Source

COMPASS = ("North", "East", "South", "West")
# A comment, a tag such as [Board "1"], or the empty line that ends a game.
PIECE = re.compile(r'(?m)\{[^}]*\}|^%.*|;.*|\[(\w+) +"((?:[^"\\\n]|\\.)*)"\s*\]|^([ \t]*\n)')
Hands = dict[str, list[str]]


def boards(source: Source) -> Iterator[tuple[Line, Hands]]:
    """Each deal, by seat. A board that was played at several tables counts once."""
    played = Counter[str]()
    for number, tags in _games("".join(text for _, text in source.lines)):
        board, hands = tags.get("board") or f"at line {number}", _seated(tags["deal"])
        if not tags["deal"].strip("?NESW:- "):
            source.skipped.append(Skipped(number, f"Board {board}", "its deal is unknown"))
            continue
        key = f"{board} {[sorted(hand) for hand in hands.values()]}"
        played[key] += 1
        if played[key] == 1:
            yield (number, f"board {board}"), hands
    if played.total() > len(played):
        tables = f"The file records {played.total():,} plays of {len(played):,} boards"
        source.notes.append(f"{tables}; a board that was played at several tables counts once.")


def _games(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The line of each game's deal, and the game's tags. A value of # repeats the last game's."""
    tags, before = dict[str, str](), dict[str, str]()
    number, counted_to = 1, 0
    for piece in PIECE.finditer(text + "\n\n"):
        tag = (piece[1] or "").lower()
        if "deal" in tags and (piece[3] or (tag in tags and tag in ("event", "board", "deal"))):
            yield number, tags
            tags, before = {}, tags
        if tag:
            tags[tag] = before.get(tag, "") if piece[2] == "#" else piece[2].strip()
        if tag == "deal":
            number += text.count("\n", counted_to, piece.start())
            counted_to = piece.start()


def _seated(deal: str) -> Hands:
    """The hands that are seen, from North round to West.

    >>> _seated("W:A..K. .Q..2 - -")
    {'North': ['QH', '2C'], 'West': ['AS', 'KD']}
    """
    first, _, written = deal.upper().replace("10", "T").rpartition(":")
    start, hands = "NESW".find(first.strip()[:1] or "?"), {}
    for i, hand in enumerate(written.split() if start >= 0 else []):
        runs = zip(hand.strip("-").split("."), "SHDC????", strict=False)
        hands[(start + i) % 4] = [rank + suit for run, suit in runs for rank in run]
    if sum(map(bool, hands.values())) == 3:  # the fourth hand is whatever is left
        left = {r + s for r in "AKQJT98765432" for s in "SHDC"}.difference(*hands.values())
        hands = {seat: hands.get(seat) or sorted(left) for seat in range(4)}
    return {COMPASS[seat]: hands[seat] for seat in sorted(hands) if hands[seat]}
