"""How the cards in a file of orders are written: as names, as numbers, as ranks or as words."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from cardlab.cards import Card
from cardlab.records.layouts.grid import likely_records
from cardlab.records.rules import Notation, suits_in
from cardlab.records.tokens import bare, face_of, is_card

Lines = Sequence[Sequence[str]]  # the tokens of each row


def a_name(token: str) -> Card | None:
    face = face_of(token)
    return face if isinstance(face, Card) else None


def a_number(token: str) -> int | None:
    face = face_of(token)
    return face if isinstance(face, int) else None


def a_rank(token: str) -> int | None:
    """For a sheet in which each row has a suit of its own."""
    card = a_name(token)
    return card.rank if card else None


def a_rank_or_number(token: str) -> int | None:
    """For a sheet in which some rows have a suit, and others leave it out."""
    return a_rank(token) or a_number(token)


def any_word(token: str) -> str | None:
    return None if face_of(token) is None else bare(token)


def guess_notation(lines: Lines) -> Notation:
    """Names or numbers, whichever the rows share more of; or words, if any are shuffled too."""

    def cards_shared(notation: Notation) -> int:
        table = faces_of_records(lines, notation)
        return len(shared(table)) * len(table)

    if _some_leave_out_the_suit(lines):
        return a_rank_or_number
    notation = max([a_rank if _have_their_own_suits(lines) else a_name, a_number], key=cards_shared)
    if len(shared(faces_of_records(lines, notation))) < 2 or _has_shuffled_words(lines):
        return any_word
    return notation


def faces_of_records(lines: Lines, notation: Notation) -> list[list[Any]]:
    """The cards on each of the rows that look like records."""
    table = [[face for face in map(notation, line) if face is not None] for line in lines]
    sizes = [len(faces) if len(faces) > 1 else 0 for faces in table]
    return [table[i] for i in likely_records(lines, sizes)]


def shared(table: Sequence[Sequence[Any]]) -> set[Any]:
    """The faces that are in more than half of the rows."""
    seen = Counter(face for row in table for face in set(row) - {None})
    return {face for face, times in seen.items() if 2 * times > len(table)}


def _have_their_own_suits(lines: Lines) -> bool:
    suits = [found for found in map(suits_in, lines) if found]
    single = [found for found in suits if len(found) == 1]
    return 2 * len(single) > len(suits) and len(set().union(*single)) > 1


def _some_leave_out_the_suit(lines: Lines) -> bool:
    """Are the same ranks shuffled with a suit in some rows, and with none in others?"""
    suited = [line for line in lines if len(suits_in(line)) == 1]
    ranks = shared([faces for faces in faces_of_records(suited, a_rank) if faces != sorted(faces)])
    for line in lines:
        numbers = [number for number in map(a_number, line) if number and number in ranks]
        if len(ranks) > 2 and set(numbers) == ranks and numbers != sorted(numbers):
            return not suits_in(line)
    return False


def _has_shuffled_words(lines: Lines) -> bool:
    """Does some word change places with both its neighbours, and they with each other?"""
    table = faces_of_records(lines, any_word)
    common = shared(table)
    counts = [Counter(row) for row in table]
    table = [[word for word in row if word in common and row[word] == 1] for row in counts]

    def change_places(first: str, second: str) -> bool:
        return any(second in row[: row.index(first)] for row in table if first in row)

    for row in table:
        for trio in zip(row, row[1:], row[2:], strict=False):
            if not is_card(trio[1]) and all(change_places(*two) for two in combinations(trio, 2)):
                return True
    return False
