"""Where the cards are in a file of deals, whose deck is known."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from statistics import mode
from typing import Any, NamedTuple

from cardlab.cards import Card
from cardlab.records.causes import read_only_the_first
from cardlab.records.decks import MOST_CARDS, deck_as_understood
from cardlab.records.layouts import grid
from cardlab.records.layouts.place import Place, View, by_cells, by_lists, by_words, compact
from cardlab.records.messages import IF_PUT_BACK, Option, Refusal, Remark, advice, counted
from cardlab.records.rules import DealRule
from cardlab.records.source import Source
from cardlab.records.tokens import face_of, items_in, tokens

MOST_WORDS = 30  # more different words than this are not the cards of one game


class Found(NamedTuple):
    """A place, and how many cards each of its cells usually holds."""

    place: Place
    counts: tuple[int, ...]

    @property
    def size(self) -> int:
        return sum(self.counts)


def find_cards(source: Source, rule: DealRule, given: Place | None) -> Found:
    """Where a row holds a deal, or one of its hands. The rule's sizes may not be known yet."""
    if given:
        places = [given]
    else:
        views: list[View] = [by_cells, by_lists, by_words] if source.separator else [by_cells]
        offers = [list(_places(source, view, rule)) for view in views]
        # Without sizes to check them by, only the first place in each view is a candidate.
        places = [place for offer in offers for place in offer[: None if rule.sizes else 1]]
    found = [_count(source, place, rule) for place in places]
    found = [each for each in found if each.size]
    if not found:
        raise _no_deal(source, rule, given)
    if given:
        return found[0]
    if not rule.sizes:
        return _likeliest(source, found, rule)
    for each in found:
        if each.size in (rule.size, *rule.sizes):
            return each
    raise _wrong_size(found[0], rule)


def _places(source: Source, view: View, rule: DealRule) -> Iterator[Place]:
    """Cells that hold several cards; numbered headings; and then all the columns of cards."""
    cells = grid.grid_of(source, view, rule.in_deck)
    if columns := grid.columns_of_several_cards(cells):
        yield _place_of(cells, columns)
    yield from grid.under_numbered_headings(cells)
    columns = [column for column, count in enumerate(cells.counts) if count]
    for end in 0, -1:
        if len(columns) > 1 and _numbers_the_rows(cells, columns[end]):
            del columns[end]
    if columns:
        yield _place_of(cells, columns)


def _place_of(cells: grid.Grid, columns: list[int]) -> Place:
    return Place(cells.view, compact(columns), width=max(cells.width, columns[-1] + 1))


def _numbers_the_rows(cells: grid.Grid, column: int) -> bool:
    faces = [face_of(row[column]) for row in cells.body if column < len(row)]
    numbers = [face for face in faces if isinstance(face, int)]
    steps = {after - before for before, after in pairwise(numbers)}
    return len(numbers) > 2 and steps in ({1}, {-1})


def _count(source: Source, place: Place, rule: DealRule) -> Found:
    def cards_in(cell: str) -> int:
        return (
            1 if rule.is_card(cell) and not place.items else sum(map(rule.is_card, items_in(cell)))
        )

    rows = [tuple(map(cards_in, place.wanted_cells(row))) for row in source.sample]
    # Of counts that are equally common, the later is taken, since the first may be a header's.
    counts = mode([row for row in reversed(rows) if any(row)] or [()])
    several = max(counts, default=0) > 1 or bool(place.items) or place.counts_lists
    return Found(dataclasses.replace(place, several=several), counts)


def _likeliest(source: Source, found: list[Found], rule: DealRule) -> Found:
    """Numbered headings decide. Otherwise take the most cards, but favour a cell of several."""
    headed = grid.under_numbered_headings(grid.grid_of(source, by_cells, rule.in_deck))
    if found[0].place in headed:
        return found[0]
    return max(found, key=lambda each: each.size * (1.5 if each.place.several else 1))


def _wrong_size(found: Found, rule: DealRule) -> Refusal:
    fact = f"the rows hold {counted(found.size, 'card')}, but the hands need {rule.size}."
    if found.size > rule.size:
        columns = read_only_the_first(rule.size, found.place)
    else:
        columns = advice("To say where the cards are,", "columns")
    hands = advice("If they all belong to one hand,", "hands", str(found.size))
    return Refusal(Remark(fact), deck_as_understood(rule.deck), columns, hands)


def _no_deal(source: Source, rule: DealRule, given: Place | None) -> Refusal:
    if not source.sample:
        return Refusal(Remark("no deal was found: there are no rows."))
    last = source.sample[-1]
    written = tokens(given.text_for_cards(last) if given else last.text)
    strangers = [token for token in dict.fromkeys(written) if not rule.in_deck(token)][:4]
    where = "those columns hold no" if given else "no column holds only"
    fact = f"no deal was found: {where} cards of the deck."
    if strangers:
        fact += f" These are not in it: {', '.join(repr(token[:40]) for token in strangers)}."
    return Refusal(Remark(fact), deck_as_understood(rule.deck))


def refuse_unless_named(table: Sequence[Sequence[str]], replace: bool = False) -> None:
    """Card names mean the usual deck. Any other must be given, since a card may never have come."""
    rows = [[face for face in map(face_of, row) if face is not None] for row in table]
    faces: list[Any] = list(chain(*(rows[1:] or rows)))  # the first row may be a header
    kinds = Counter(map(type, faces))
    if 3 * kinds[Card] >= max(kinds[int], kinds[str]):
        return
    if 2 * kinds[int] >= kinds[str]:
        numbers = [face for face in faces if isinstance(face, int) and face <= MOST_CARDS]
        example = f"{min(numbers, default=1)}-{max(numbers, default=49)}"
    else:
        words = sorted({face for face in faces if isinstance(face, str)})
        if len(words) > MOST_WORDS:
            fact = "the cards are not known. Write each with its suit, as in Ah Kd."
            raise Refusal(Remark(fact, "For other cards,", [Option("deck")]))
        example = " ".join(f"{word}*N" for word in words[:8])
    raise Refusal(
        Remark(
            "the deck is not known.", "Going by the cards that came,", [Option("deck", example)]
        ),
        Remark("Add any card that never came. If one deck holds N copies of a card, write *N."),
        *([] if replace else [IF_PUT_BACK]),
    )
