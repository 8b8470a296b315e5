"""PBN, the format of bridge records: a row for each deal, with a cell for each seat.

    [Board "1"]
    [Deal "W:AK2.QJ.T987.6543 ..."]

The letter is the first hand's seat, and the others follow clockwise. A hand lists its spades,
hearts, diamonds and clubs, with dots between. An empty line ends a game.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mode

from cardlab.records.messages import Remark, counted
from cardlab.records.source import Row, Skipped, Source
from cardlab.records.tokens import ListCell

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


@dataclass(frozen=True)
class Game:
    """One board, as it was played at one table."""

    line: int
    tags: dict[str, str]

    @property
    def board(self) -> str:
        return f"board {self.tags.get('board') or f'at line {self.line}'}"

    def is_another_occasion(self, other: "Game") -> bool:
        return all(self.tags.get(tag) != other.tags.get(tag) for tag in ("event", "date"))


def read_pbn(text: str) -> Source:
    """The deals in a PBN text. A board that was played at several tables counts once."""
    source = Source(iter(()), "PBN")
    boards: dict[str, list[Game]] = {}
    for game in _games(text):
        if game.tags["deal"].strip("?NESW:- "):
            boards.setdefault(f"{game.board} {_seated(game.tags['deal'])}", []).append(game)
        else:
            source.skipped.append(
                Skipped(game.line, game.board.capitalize(), "its deal is unknown")
            )
    _mention_repeats(list(boards.values()), source)

    deals = [(games[0], _seated(games[0].tags["deal"])) for games in boards.values()]
    seats = mode([tuple(hands) for _, hands in deals if hands] or [COMPASS])
    source.header = Row.of_cells(0, ["Board", *seats])
    source.hand_columns = f"2-{len(seats) + 1}"
    source.rows = (_row(game, hands, seats) for game, hands in deals)
    return source


def _row(game: Game, hands: dict[str, list[str]], seats: tuple[str, ...]) -> Row:
    cells = [ListCell(hands.get(seat, ["?"])) for seat in seats]
    return Row.of_cells(game.line, [game.board, *cells])


def _mention_repeats(boards: list[list[Game]], source: Source) -> None:
    plays = sum(map(len, boards))
    if plays > len(boards):
        source.notes.append(
            f"The file records {plays:,} plays of {counted(len(boards), 'board')}; "
            "a board that was played at several tables counts once."
        )
    again = [games for games in boards if any(map(games[0].is_another_occasion, games))]
    if again:
        some = "All" if len(again) == len(boards) else f"{len(again):,} of the"
        warning = (
            f"{some} {counted(len(boards), 'deal')} came again under another event "
            f"and on another day, such as the one at line {again[0][0].line}. Each counts once, "
            "since boards are often replayed. If they were meant to be new, check the dealer."
        )
        source.warnings.append(Remark(warning))


def _games(text: str) -> Iterator[Game]:
    """Each game that has a deal. The value # repeats what that tag last held."""
    tags: dict[str, str] = {}
    latest: dict[str, str] = {}
    line = 1
    counted_to = 0
    for piece in PIECE.finditer(text + "\n\n"):
        tag = (piece["tag"] or "").lower()
        starts_a_game = tag in tags and tag in ("event", "board", "deal")
        if "deal" in tags and (piece["empty_line"] or starts_a_game):
            yield Game(line, tags)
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
