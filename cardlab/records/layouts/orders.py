"""The layout of a file of orders. The deck is the set of cards that most rows share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import median_high
from typing import Any

from cardlab.cards import Card
from cardlab.records.layouts import grid, notations
from cardlab.records.layouts.columns import given_place
from cardlab.records.layouts.layout import Layout, layout_of
from cardlab.records.layouts.notations import Lines, faces_of_records, shared
from cardlab.records.layouts.place import Place, by_cells, by_lists, by_words
from cardlab.records.layouts.spare_columns import without_labels
from cardlab.records.messages import IF_PUT_BACK, Option, Refusal, Remark, advice
from cardlab.records.rules import Notation, OrderRule
from cardlab.records.source import Source
from cardlab.records.tokens import filled, is_card, natural_order, tokens, tokens_in


@dataclass(frozen=True)
class Guess:
    """A place, the deck that the sample has there, and how well the sample fits that deck."""

    place: Place
    rule: OrderRule
    sound: int  # how many rows are sound
    records: int  # and how many look like records
    doubts: Sequence[Remark] = ()

    @property
    def fits(self) -> bool:
        return 2 * self.sound > self.records > 0

    @property
    def merit(self) -> tuple[bool, int, int, int]:
        """First it should fit, and then take in the most: a card of two words counts as two."""
        words = len(tokens(" ".join(map(str, self.rule.deck))))
        return self.fits, words, self.sound, -self.records


def layout_of_orders(source: Source, columns: Any) -> tuple[Layout, Sequence[Remark]]:
    """The layout, and any doubts about it."""
    if not source.sample:
        raise Refusal(Remark("no record was found: there are no rows."))
    place = None if columns is None else given_place(columns, source)
    lines = [tokens_in(place.cards(row) if place else row.cells) for row in source.sample]
    notation = notations.guess_notation(lines)
    guesses = [_guess(source, place, notation)] if place else _guesses(source, lines, notation)

    nowhere = Guess(Place(by_cells, ()), OrderRule((), notation), sound=0, records=0)
    best = max(guesses, key=lambda guess: guess.merit, default=nowhere)
    if not best.fits:
        _refuse_other_tables(lines, best)
    _refuse_two_decks(guesses, best)
    return layout_of(source.sample, best.place, best.rule), best.doubts


def _guesses(source: Source, lines: Lines, notation: Notation) -> list[Guess]:
    """What the file marks off, if it takes in at least half the cards; else the longest runs."""
    common = shared(faces_of_records(lines, notation))

    def in_deck(token: str) -> bool:
        return notation(token) in common

    cells = grid.grid_of(source, by_cells, in_deck)
    marked = [_guess(source, place, notation) for place in _marked_places(cells)]
    marked = [guess for guess in marked if 2 * guess.rule.size >= len(common)]
    # Between spaces, 3-1-2 marks little: a name of two words moves it to another column.
    is_weak = cells.is_cut_at_spaces and all(
        guess.place.view is by_cells and guess.place.several for guess in marked
    )
    if marked and not is_weak:
        return marked

    grids = [cells, grid.grid_of(source, by_words, in_deck)] if source.separator else [cells]
    runs = []
    for each in grids:
        for run in grid.longest_runs(each):
            place, doubts = without_labels(each, run, notation)
            runs.append(_guess(source, place, notation, doubts))
    sizes = {guess.rule.size for guess in marked}
    return marked + [guess for guess in runs if guess.rule.size in sizes or not marked]


def _marked_places(cells: grid.Grid) -> list[Place]:
    """Numbered headings, cells of several cards, and bracketed lists."""
    places = list(grid.under_numbered_headings(cells))
    # A line of text that lacks the others' separator is one cell, but that marks nothing off.
    has_cells = 2 * sum(len(row) > 1 for row in cells.body) > len(cells.body)
    grids = [cells] if has_cells or cells.source.separator in ("", " ") else []
    if cells.source.separator:
        grids.append(grid.grid_of(cells.source, by_lists, cells.in_deck))
    for each in grids:
        columns = grid.columns_of_several_cards(each)
        places += [Place(each.view, range(column, column + 1), several=True) for column in columns]
    return places


def _guess(
    source: Source, place: Place, notation: Notation, doubts: Sequence[Remark] = ()
) -> Guess:
    lines = [
        filled(place.cards(row)) + list(filter(is_card, place.past_the_end(row)))
        for row in source.sample
    ]
    table = faces_of_records(lines, notation)
    one_suit = notation in (notations.a_rank, notations.a_rank_or_number)
    rule = OrderRule(_deck_of(table, notation), notation, one_suit)
    layout = Layout(place, rule)
    return Guess(place, rule, sum(map(layout.is_sound, source.sample)), len(table), doubts)


def _deck_of(table: list[list[Any]], notation: Notation) -> list[Any]:
    """The commonest cards, as many as a row usually has. One that every row has lost is added."""
    size = max(len(shared(table)), _usual_length(table))
    seen = Counter(face for row in table for face in dict.fromkeys(row))
    deck = [face for face, _ in seen.most_common(size)]
    if notation is notations.a_name and size in (52, 54) and len(deck) < size:
        return [Card(number) for number in range(size)]
    if notation is notations.a_number and len(deck) == size - 1 and max(deck) - min(deck) < size:
        return list(range(min(deck), min(deck) + size))
    return sorted(deck, key=natural_order) if notation is notations.any_word else sorted(deck)


def _usual_length(table: list[list[Any]]) -> int:
    return median_high([len(row) for row in table] or [0])


def _refuse_two_decks(guesses: list[Guess], best: Guess) -> None:
    for other in guesses:
        is_alike = other.place.view is best.place.view and other.rule.size == best.rule.size
        if other.fits and is_alike and set(other.place.columns).isdisjoint(best.place.columns):
            options = [Option("columns", guess.place.option) for guess in (best, other)]
            raise Refusal(Remark("each row holds two decks.", "To choose one,", options))


def _refuse_other_tables(lines: Lines, best: Guess) -> None:
    """Say what these rows are, if they are plainly not a deck to a row."""
    table = faces_of_records(lines, best.rule.notation)
    hands = [Option("hands")]
    if _has_one_card_a_line(lines):
        fact = "each line has one card: give each deck a row of its own."
        raise Refusal(Remark(fact), IF_PUT_BACK)
    if _runs_down_the_columns(table):
        fact = "the decks run down the columns: transpose the table, so that each is a row."
        raise Refusal(Remark(fact))
    if _holds_parts_of_a_deck(table) and "..." not in chain(*lines):
        remarks = [Remark("the rows look like parts of a deck.", "If they are hands,", hands)]
        if best.rule.notation is not notations.a_name:
            remarks.append(advice("If they are draws, as in a lottery,", "deck"))
        if _has_copies(table):
            remarks.append(IF_PUT_BACK)
        raise Refusal(*remarks)
    if best.rule.size < 2:
        fact = "no record was found: each deck needs a row of its own."
        raise Refusal(Remark(fact, "If the rows are hands,", hands), IF_PUT_BACK)


def _has_one_card_a_line(lines: Lines) -> bool:
    """Beside the card, a line may count the trials and the positions."""
    columns = zip(*faces_of_records(lines, notations.a_number), strict=False)
    counters = sum(grid.counts_rows(list(column), is_before_the_cards=True) for column in columns)
    return len(lines) > 3 and all(len(line) in (1, 1 + counters) for line in lines[1:])


def _runs_down_the_columns(table: list[list[Any]]) -> bool:
    seen = set(chain(*table))
    columns = zip(*table[-len(seen) :], strict=False)
    return len(seen) > 2 and all(set(column) == seen for column in columns)


def _holds_parts_of_a_deck(table: list[list[Any]]) -> bool:
    """Are there far more cards in all than a row holds?"""
    size = _usual_length(table)
    if _has_copies(table) and 2 * len(shared(table)) >= size:  # whole decks, spoilt by a bug
        return False
    return len(table) > 2 and len(set(chain(*table))) > size + max(2, size / 10)


def _has_copies(table: list[list[Any]]) -> bool:
    return any(len(set(row)) < len(row) for row in table[1:])
