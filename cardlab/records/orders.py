"""Recorded orders: a row for each shuffled deck."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arguments import checked_cards, kind_of, yes_or_no
from cardlab.cards import flaw_in
from cardlab.records.causes import of_bad_orders
from cardlab.records.decks import deck_as_understood, follows, listed_cards, with_aces_high
from cardlab.records.doubts import about_the_order_of_headings
from cardlab.records.formats import FilePath, name_of, open_source
from cardlab.records.formats.values import as_cell
from cardlab.records.judging import judge_rows
from cardlab.records.layouts.layout import Layout
from cardlab.records.layouts.notations import a_rank_or_number, any_word
from cardlab.records.layouts.orders import layout_of_orders
from cardlab.records.messages import (
    Caller,
    counted,
    each_in_words,
    explained,
    warn_of,
)
from cardlab.records.sorted_hands import look_like_sorted_hands
from cardlab.records.source import Skipped, Source
from cardlab.records.tally import conclude, how_read, notes_on
from cardlab.records.tokens import Face, face_of, name_for, phrase_for, tokens


@dataclass(frozen=True, eq=False)
class Orders:
    """Decks with their cards numbered from 0. `faces[k]` is what the record called card k."""

    decks: NDArray[np.int16]
    faces: tuple[Face, ...]
    source: str = "recorded orders"
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # what stood beside the first deck
    lines: Any = field(default=(), repr=False)  # where each deck was found
    unit: str = "row"
    file_name: str = ""
    sha256: str = ""
    how_read: tuple[str, ...] = ()  # a few sentences, for a report

    @property
    def names(self) -> list[str]:
        return [str(face) for face in self.faces]

    @property
    def phrases(self) -> list[str]:
        """What a report calls each card. Another program's card 15 need not be our 3♣."""
        return [phrase_for(face) for face in self.faces]

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader of a report should know about how the file was read."""
        notes = [*self.warnings, *notes_on(self.skipped, self.unit)]
        if self.labels:
            notes.append(f"Read as labels, not as cards: {list(self.labels)!r:.80} and the like.")
        return tuple(notes)

    def numbered(self, order: Iterable[Any] | str) -> NDArray[np.int16]:
        """One order of these cards as numbers from 0.

        The order may give their names or their numbers from 0, and as text it may have ranges.
        """
        if isinstance(order, str):
            order = self._cards_in(order)
        written = [as_cell(card) for card in kind_of(order, Iterable, "The start")]
        notation = any_word if isinstance(self.faces[0], str) else face_of
        faces = [notation(card) for card in written]
        if Counter(faces) == Counter(range(len(self.faces))):
            return np.array(faces, np.int16)
        if Counter(map(a_rank_or_number, written)) == Counter(self.faces):  # the suit is left out
            faces = [a_rank_or_number(card) for card in written]
        if flaw := flaw_in(faces, self.faces, name_for):
            raise ValueError(f"The start has {flaw}; it must hold each recorded card once.")
        return np.array([self.faces.index(face) for face in faces], np.int16)

    def _cards_in(self, text: str) -> list[Any]:
        """The cards of a start. In its ranges, aces are low or high, whichever fills the deck."""
        if len(tokens(text)) >= len(self.faces) or "-" not in text:
            return tokens(text)
        readings = listed_cards(text), listed_cards(with_aces_high(text))
        return min(readings, key=lambda cards: abs(len(cards) - len(self.faces)))

    def spelled(self, order: Iterable[int]) -> str:
        """An order of these cards in few words, such as "A♦ to K♦, 3♣, 2♣"."""
        runs: list[list[Face]] = []
        for face in (self.faces[number] for number in order):
            if runs and (follows(runs[-1][-1], face) or follows(face, runs[-1][-1])):
                runs[-1].append(face)
            else:
                runs.append([face])
        parts = [[f"{run[0]} to {run[-1]}"] if len(run) > 2 else run for run in runs]
        return ", ".join(str(name) for part in parts for name in part)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.decks, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.decks)

    def __iter__(self) -> Iterator[NDArray[np.int16]]:
        return iter(self.decks)

    def __getitem__(self, index: Any) -> Any:
        return self.decks[index]

    def __repr__(self) -> str:
        cards = f"{len(self.faces)} cards ({self.names[0]} to {self.names[-1]})"
        return "\n".join([f"{self.source}: {len(self):,} orders of {cards}", *self.notes])


def read_orders(path: FilePath, columns: Any = None, skip_bad: bool = False) -> Orders:
    """Read decks, one to a row, from a text file or a workbook; "-" is standard input.

    `columns` says where the cards are: "2-11", "2,4-6", a heading, or "result:1-5" for items 1 to
    5 of that cell. Bad rows raise a ValueError that lists them, unless `skip_bad`. The result
    converts to an array, with the cards numbered from 0, and keeps their `names` and the lines
    that were `skipped`.
    """
    name = name_of(path)
    try:
        orders = orders_in(open_source(path), Caller.READ_ORDERS, columns, skip_bad)
    except ValueError as error:  # raised again from here, so that the traceback is short
        raise explained(error, Caller.READ_ORDERS, name) from None
    except OSError as error:
        raise error.with_traceback(None) from None
    warn_of(orders.warnings)
    return orders


def orders_in(source: Source, caller: Caller, columns: Any = None, skip_bad: Any = False) -> Orders:
    """The decks in the rows of a source."""
    skip_bad = yes_or_no(skip_bad, "skip_bad")
    if source.hand_columns:
        raise ValueError("this is a PBN file of bridge deals: read it with read_deals.")
    layout, doubts = layout_of_orders(source, columns)
    size = checked_cards(layout.rule.size)
    tally, header = judge_rows(source, layout)
    tally.doubts += [*doubts, *about_the_order_of_headings(header, layout)]
    causes = [deck_as_understood(layout.rule.deck), *(doubts or of_bad_orders(tally, layout.place))]
    warnings = conclude(tally, skip_bad, causes)

    decks = np.frombuffer(tally.cards, np.int16).reshape(-1, size)
    faces = tuple(layout.rule.deck)
    warnings += look_like_sorted_hands(decks, faces)
    kept = f"{counted(len(decks), 'deck')} of {size} cards"
    return Orders(
        decks,
        faces,
        source=source.name,
        skipped=tally.all_skipped,
        warnings=each_in_words(warnings, caller),
        labels=() if header else _first_label(source, layout),
        lines=np.frombuffer(tally.lines, np.int32),
        unit=source.unit,
        file_name=source.file_name,
        sha256=source.sha256,
        how_read=how_read(tally, kept),
    )


def _first_label(source: Source, layout: Layout) -> tuple[str, ...]:
    first = next(filter(layout.is_sound, source.sample), None)
    label = layout.place.label(first) if first else ""
    return (label,) if label else ()
