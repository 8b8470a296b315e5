"""PBN, the format of bridge records: a row for each deal, with a cell for each seat.

    [Board "1"]
    [Deal "W:AK2.QJ.T987.6543 ..."]

The letter is the first hand's seat, and the others follow clockwise. A hand lists its spades,
hearts, diamonds and clubs, with dots between. An empty line ends a game.
"""

import re
from collections.abc import Iterator
from statistics import mode

from cardlab.messages import counted
from cardlab.records.faces import ListCell
from cardlab.records.table import Row, Skipped, Table

COMPASS = ("North", "East", "South", "West")
ALL_CARDS = {rank + suit for rank in "AKQJT98765432" for suit in "SHDC"}
PIECE = re.compile(
    r"""
    \[ \s* (?P<tag> \w+ ) \s* "(?P<value> (?:[^"\\\n]|\\.)* )" \s* \]
    | (?P<empty_line> ^[ \t]*\n )
    | \{ [^}]* \} | ^%.* | ;.*      # comments
    | "[^"\n]*"                     # text in a table of scores, which may hold { or ;
    """,
    re.MULTILINE | re.VERBOSE,
)


def read_pbn(text: str) -> Table:
    """The deals in a PBN text. A board that was played several times counts once."""
    table = Table(iter(()), "PBN", is_strict=True)
    boards: dict[str, tuple[int, str, dict[str, list[str]]]] = {}
    plays = 0
    for line, tags in _games(text):
        board = f"board {tags.get('board') or f'at line {line}'}"
        if tags["deal"].strip("?NESW:- "):
            hands = _seated(tags["deal"])
            boards.setdefault(f"{board} {hands}", (line, board, hands))
            plays += 1
        else:
            table.skipped.append(Skipped(line, board.capitalize(), "its deal is unknown"))
    if plays > len(boards):
        table.notes.append(
            f"The file records {plays:,} plays of {counted(len(boards), 'board')}; "
            "a board that was played at several tables, or on several days, counts once."
        )

    seats = mode([tuple(hands) for _, _, hands in boards.values() if hands] or [COMPASS])
    table.header = Row.of(0, ["Board", *seats])
    table.hand_columns = f"2-{len(seats) + 1}"
    table.rows = (
        Row.of(line, [board, *(ListCell(hands.get(seat, ["?"])) for seat in seats)])
        for line, board, hands in boards.values()
    )
    return table


def _games(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and tags of each game with a deal. The value # repeats what that tag last held."""
    tags: dict[str, str] = {}
    latest: dict[str, str] = {}
    line = 1
    counted_to = 0
    for piece in PIECE.finditer(text + "\n\n"):
        tag = (piece["tag"] or "").lower()
        starts_a_game = tag in tags and tag in ("event", "board", "deal")
        if "deal" in tags and (piece["empty_line"] or starts_a_game):
            yield line, tags
            tags = {}
        if tag:
            if piece["value"] != "#":
                latest[tag] = piece["value"].removeprefix("##").strip()
            tags[tag] = latest.get(tag, "")
        if tag == "deal":
            line += text.count("\n", counted_to, piece.start())
            counted_to = piece.start()


def _seated(deal: str) -> dict[str, list[str]]:
    """The hands that are seen, from North round to West.

    >>> _seated("W:A..K. .Q..2 - -")
    {'North': ['2C', 'QH'], 'West': ['AS', 'KD']}
    """
    first, _, written = deal.upper().replace("10", "T").rpartition(":")
    start = "NESW".find(first.strip()[:1] or "?")
    if start < 0:
        return {}
    hands = {}
    for i, hand in enumerate(written.split()):
        suits = zip(hand.strip("-").split("."), "SHDC????", strict=False)
        if cards := [rank + suit for ranks, suit in suits for rank in ranks]:
            hands[COMPASS[(start + i) % 4]] = sorted(cards)
    if len(hands) == 3:  # the fourth hand is whatever is left
        left = sorted(ALL_CARDS.difference(*hands.values()))
        hands = {seat: hands.get(seat, left) for seat in COMPASS}
    return {seat: hands[seat] for seat in COMPASS if seat in hands}
