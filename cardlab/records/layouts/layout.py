"""A file's layout: where its cards are, what a sound record holds, and what its labels are like."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain
from statistics import median_low

from cardlab.records.labels import shape
from cardlab.records.layouts.grid import numbered_headings
from cardlab.records.layouts.place import NO_LIMIT, Place
from cardlab.records.rules import Hands, OrderRule, Rule
from cardlab.records.source import Row
from cardlab.records.tokens import filled, natural_order, tokens


@dataclass(frozen=True)
class Layout:
    place: Place
    rule: Rule
    first_record: int = NO_LIMIT  # the line of the first sound row
    labels: frozenset[str] = frozenset()  # the shapes of the records' labels
    usual_label: str | None = None  # the shape that most of them have, if there is one
    cards_in_label: int = NO_LIMIT  # how many tokens in a label usually look like cards

    def hands(self, row: Row) -> Hands:
        """The tokens in the place for cards, and any cards that stray past the last column."""
        hands = self.place.hands(row)
        strays = [cell for cell in self.place.past_the_end(row) if self.rule.is_card(cell)]
        if not strays:
            return hands
        return [*hands, strays] if self.place.hand_per_cell else [hands[0] + strays]

    def cards(self, row: Row) -> list[str]:
        return filled(chain(*self.hands(row)))

    def check(self, row: Row) -> tuple[list[int], str]:
        """The cards' positions in the deck, and the row's flaw, which is "" if it is sound."""
        cards, flaw = self.rule.check(self.hands(row))
        if flaw and "..." in tokens(self.place.text_for_cards(row)):
            return cards, "'...' where cards were left out in printing"
        if not flaw and self._label_holds_an_order(row):
            return cards, "two records run together"
        return cards, flaw

    def is_sound(self, row: Row) -> bool:
        return not self.check(row)[1]

    def counts_upward(self, row: Row) -> bool:
        """Do its cells number the columns, as 1, 2, 3 or Card 1, Card 2, Card 3 do?"""
        cards = self.cards(row)
        if self.is_sound(row):  # cards named like headings, such as c1 and c2, may be shuffled
            return _is_numbered(cards) and cards == sorted(cards, key=natural_order)
        size = self.rule.size
        last_cells = self.place.view(row)[-size:]  # spaces may have swallowed an empty corner
        return any(len(cells) == size and _is_numbered(cells) for cells in (cards, last_cells))

    def count_cards_in_label(self, row: Row) -> int:
        return sum(map(self.rule.is_card, tokens(self.place.label(row))))

    def _label_holds_an_order(self, row: Row) -> bool:
        """Has a line break been lost? Then a whole deck would be dropped as part of a label."""
        if self.place.is_given or not isinstance(self.rule, OrderRule):
            return False
        if sum(map(len, self.place.label_cells(row))) < self.rule.size / 2:
            return False
        return self.count_cards_in_label(row) - self.cards_in_label > 1 + self.rule.size / 2


def layout_of(sample: list[Row], place: Place, rule: Rule) -> Layout:
    """The layout, with what the sample's sound rows show about the labels."""
    layout = Layout(place, rule)
    sound = [row for row in sample if layout.is_sound(row)]
    if not sound:
        return layout
    shuffled = [row for row in sound if not layout.counts_upward(row)]  # these are no headers
    labels = {shape(place.label(row)) for row in shuffled}
    commonest, count = Counter(shape(place.label(row)) for row in sound).most_common(1)[0]
    is_usual = count > max(1, len(sound) / 2)
    return replace(
        layout,
        first_record=sound[0].number,
        labels=frozenset(labels | {commonest} if is_usual else labels),
        usual_label=commonest if is_usual else None,
        cards_in_label=median_low([*map(layout.count_cards_in_label, shuffled)] or [NO_LIMIT]),
    )


def _is_numbered(cells: list[str]) -> bool:
    return numbered_headings(cells) == [range(len(cells))]
