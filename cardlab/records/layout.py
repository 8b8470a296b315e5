"""Which tokens of a file are the deck, going by its first rows.

The deck is the set of tokens of one notation that the rows share, and a row is a deck when it
holds each of them once. Every way to cut the lines is tried, and the largest deck wins.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from statistics import median_high
from typing import Any

from cardlab.cards import Card, flaw_in
from cardlab.records import rows
from cardlab.records.lines import natural_order
from cardlab.records.rows import Face, Reading, face_of, filled, is_card, is_missing, tokens

Notation = Callable[[str], Any]  # a token's card, or None if it is not written in this way
Table = list[list[Any]]
MARKED = 1.5  # a deck that the file marks off beats one that takes in a few labels too


def a_name(token: str) -> Card | None:
    return face if isinstance(face := face_of(token), Card) else None


def a_number(token: str) -> int | None:
    return face if isinstance(face := face_of(token), int) else None


def a_rank(token: str) -> int | None:
    """For a sheet in which each row has a suit of its own."""
    return card.rank if (card := a_name(token)) else None


def any_word(token: str) -> str | None:
    return None if face_of(token) is None else token.strip(rows.WRAPPING).lower()


@dataclass(frozen=True)
class Layout:
    """One way to understand a file, and how well it does on the first rows."""

    reading: Reading
    notation: Notation
    deck: tuple[Face, ...]
    doubts: Sequence[str] = ()
    merit: float = 0  # how many cards the rows share
    tried: int = 0  # how many rows look like decks
    sound: int = 0  # and how many are

    @property
    def size(self) -> int:
        return len(self.deck)

    def is_card(self, token: str) -> bool:
        return self.notation(token) in self.deck or is_card(token)

    def flaw(self, cards: Sequence[str]) -> str | None:
        """What stops these tokens from being the deck, if anything does."""
        faces = [t if (face := self.notation(t)) is None else face for t in filled(cards)]
        if len(faces) != self.size or set(faces) != set(self.deck):
            return flaw_in(faces, self.deck, rows.name_for) if faces else "no cards"
        if self.notation is a_rank and len({card.suit for card in map(a_name, cards) if card}) > 1:
            return "cards of two suits"
        return None


def find_layout(sample: Sequence[str], columns: Any) -> Layout:
    """The best way to understand these lines, or a ValueError that says why there is none."""
    cut, cuts = rows.cut_for(sample), []
    if columns is None:
        crowded = Counter(i for t in sample for i, c in enumerate(cut(t)) if len(tokens(c)) > 1)
        marked = [Reading(rows.by_lists, (slice(i, i + 1),), spread=True) for i in (1, 2)]
        marked += [Reading(cut, (slice(i, i + 1),), spread=True) for i, _ in crowded.most_common(4)]
        cuts = [cut, rows.loosely]
    else:
        marked = [rows.chosen_reading(columns, sample)]
    found: list[Layout] = []
    for notation in a_name, a_number, a_rank, any_word:
        found += [_weigh(sample, reading, notation, MARKED) for reading in marked]
        found += [_in_columns(sample, way, notation) for way in cuts]
    most = max(layout.merit * layout.tried for layout in found)
    found = [layout for layout in found if 2 * layout.merit * layout.tried >= most]
    best, *rivals = sorted(found, key=lambda it: (-it.merit, -it.sound, len(it.doubts)))
    if 2 * best.sound <= best.tried and (misfit := _misfit(sample, best)):
        raise ValueError(f"no deck was found. {misfit}")
    for rival in rivals:
        ours, theirs = best.reading, rival.reading
        twins = ours.spread and theirs.spread and ours.cut == theirs.cut and ours != theirs
        if twins and rival.merit == best.merit and 2 * rival.sound > best.sound:
            a, b = sorted(r.columns[0].start + (r.cut is not rows.by_lists) for r in (ours, theirs))
            raise ValueError(f"each row holds two decks: choose --columns {a} or --columns {b}.")
    return best


def _weigh(sample: Sequence[str], reading: Reading, notation: Notation, weight: float) -> Layout:
    """The deck that the rows share, when they are read in this way."""
    written = [filled(reading.cards(text)) for text in sample]
    table = _body([[*map(notation, row)] for row in written])
    if len(table) == 2 and rows.counts_up(table[0]):  # a header must not outvote a single deck
        del table[0]
    if len(shared := _shared(table)) < 2:
        return Layout(reading, notation, ())
    size = median_high(len(row) - row.count(None) for row in table)
    seen = Counter(face for row in table for face in dict.fromkeys(row) if face is not None)
    size = len(shared) if len(shared) == size + 1 else size  # every row has lost some card
    merit = weight * min(size, len(shared), median_high(len(row) for row in table))
    deck = [face for face, _ in seen.most_common(size)]
    if notation is a_name and len(deck) < size in (52, 54):  # one card is lost, another doubled
        deck = [Card(number) for number in range(size)]
    elif notation is a_number and len(deck) + 1 == size > max(deck) - min(deck):
        deck = list(range(min(deck), min(deck) + size))
    deck.sort(key=_order if notation is any_word else None)
    layout = Layout(reading, notation, tuple(deck))
    sound = sum(len(row) == len(deck) and set(row) == set(deck) for row in table)
    if notation is any_word:  # words that never move are more likely to be labels
        words = {
            (i, w) for row in table for i, w in enumerate(row) if w in shared and not is_card(w)
        }
        if len(words) == len({word for _, word in words}) or 2 * sound <= len(table):
            merit /= 1000 if reading.spread and len(table) == 1 else 100
    return replace(layout, merit=merit, tried=len(table), sound=sound)


def _is_unbroken(faces: Collection[Any]) -> bool:
    """Are they three or more numbers, without gaps?"""
    numbers = {face for face in faces if isinstance(face, int)}
    return 2 < len(faces) == len(numbers) == max(numbers) - min(numbers) + 1


def _order(face: Any) -> Any:
    return natural_order(str(face))


def _body(table: Table) -> Table:
    """The rows that look like decks. Each card votes, so that short titles cannot outvote them."""
    sizes = [len(row) - row.count(None) for row in table]
    usual = median_high([size for size in sizes for _ in range(size)] or [0])
    return [row for row, size in zip(table, sizes, strict=True) if size > max(1, usual / 2)]


def _shared(table: Table) -> set[Any]:
    seen = Counter(face for row in table for face in set(row) if face is not None)
    return {face for face, count in seen.items() if 2 * count > len(table)}


def _in_columns(sample: Sequence[str], cut: rows.Cut, notation: Notation) -> Layout:
    """The cards stand side by side: under numbered headings, or else beside any labels."""
    cells = [cut(text) for text in sample]
    table = [[cell if is_missing(cell) else notation(cell) for cell in row] for row in cells]
    body = _body(table)
    voters = body[-1:] if len(body) == 2 and rows.counts_up(filled(cells[0])) else body
    votes = Counter(i for row in voters for i, face in enumerate(row) if face is not None)
    runs = sorted(rows.runs_of(i for i in votes if 2 * votes[i] >= len(voters)), key=len)
    if not runs:
        return Layout(Reading(cut, ()), notation, ())
    longest = [run for run in runs if len(run) == len(runs[-1])]  # two decks must not pass as one
    first, end, above = longest[0].start, longest[-1].stop, cells[: table.index(body[0]) + 1]
    used = Counter(i for row in cells for i, cell in enumerate(row) if filled([cell]))
    width = max([end, *(i + 1 for i in used if 2 * used[i] > len(body))])
    for row in above:
        headed = rows.headed_columns(row)
        beside = row[: headed.start] + row[headed.stop :]
        has_corner = beside and all(a_number(cell) is None for cell in beside)
        if 2 * len(row[headed]) > end - first and (has_corner or a_number(row[headed][0]) is None):
            reading = Reading(cut, (headed,), width=max(width, len(row)))
            marked = _weigh(sample, reading, notation, MARKED)
            # Between spaces, a label of two words shifts the cards from under their headings.
            if cut not in (str.split, rows.loosely) or 2 * marked.sound > marked.tried:
                return marked
    block = [[*row, *[None] * end][first:end] for row in body]
    cards, stuck = _card_columns(block, has_header=any(len(row) >= end for row in above[:-1]))
    doubts = []
    if (
        len(block) == 1
        and notation is not a_name
        and not _is_unbroken([block[0][i] for i in cards])
    ):
        doubts.append("One row cannot show which tokens are labels. If any are, give --columns.")
    for i, face in stuck.items():
        rest, kinds = sorted({*cards} ^ {i}), ["a card", "a label"][:: 1 if i in cards else -1]
        doubts.append(
            f"Column {first + i + 1} always holds {face}, and was read as {kinds[0]}. If it is "
            f"{kinds[1]}, give --columns {first + rest[0] + 1}-{first + rest[-1] + 1}."
        )
    reading = Reading(cut, (slice(first + cards.start, first + cards.stop),), width=width)
    return replace(_weigh(sample, reading, notation, 1), doubts=doubts)


def _card_columns(block: Table, has_header: bool) -> tuple[range, dict[int, Any]]:
    """Which columns are cards, and which outer ones never change, and so could be either."""
    shared, width = _shared(block), len(block[0])
    mixed = [row for row in block if not rows.counts_up(row)] or block
    steady = [i for i in range(width) if len({row[i] for row in mixed}) == 1]
    beyond_luck = width ** (len(mixed) - 1) > 5 and len(steady) < width
    outer = {i: mixed[0][i] for i in (0, width - 1) if i in steady}
    for dropped in [0], [width - 1], [0, width - 1]:  # 2026 is no card beside 1 to 10
        rest = shared - {outer.get(i) for i in dropped}
        if _is_unbroken(rest) and not _is_unbroken(shared):
            shared, beyond_luck, outer = rest, True, {i: outer[i] for i in dropped if i in outer}
    stuck = outer if beyond_luck else {}
    if len(shared) < 2:
        return range(width), {}
    windows = [range(i, i + len(shared)) for i in range(width - len(shared) + 1)]
    fits = {w: [row for row in block if set(row[w.start : w.stop]) == shared] for w in windows}
    best = max(reversed(windows), key=lambda window: len(fits[window]), default=range(width))

    def is_label(i: int) -> bool:
        values = [row[i] for row in fits[best] if row in mixed] or [fits[best][-1][i]]
        if has_header or not set(values) <= shared:
            return not any(is_missing(str(value)) for value in values if value is not None)
        if len(set(values)) == 1 < len(values):  # it repeats a card, as an off-by-one error does
            return (
                i < best.start and width not in (52, 54) and min(shared) < values[0] < max(shared)
            )
        counts_the_rows = _is_unbroken(values)
        in_order = values in (sorted(values), sorted(values, reverse=True))
        return in_order and (i < best.start or counts_the_rows)

    if 2 * len(fits.get(best, [])) > len(block) and all(map(is_label, {*range(width)} - {*best})):
        return best, stuck
    return range(width), stuck


def _misfit(sample: Sequence[str], best: Layout) -> str:
    """What these lines are, if they are plainly not a deck to a row."""
    cells = [max(best.reading.cards(text), tokens(text), key=len) for text in sample]
    table = _body([[face_of(cell) for cell in row if is_card(cell)] for row in cells])
    seen, size = set(chain(*table)), median_high([len(row) for row in table] or [0])
    if len(sample) > 1 and all(len(row) == 1 for row in cells[1:]):
        return "Each line has one card, and no end of a deck is marked: give each a row of its own."
    if len(seen) > 2 and all(
        len({*c}) == len(seen) for c in zip(*table[-len(seen) :], strict=False)
    ):
        return "The decks run down the columns: transpose the table, so that each is a row."
    no_copies = all(len(set(row)) == len(row) for row in table[1:]) and "..." not in chain(*cells)
    if len(table) > 2 and no_copies and len(seen) > size + max(2, size / 10):
        return "The rows look like parts of a deck. If they are hands, give their size by --hands."
    return "" if best.deck else "Each deck needs a row of its own. For hands, give --hands."
