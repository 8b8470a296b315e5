"""Stage 4: what became of the rows, and whether that calls for a warning or a refusal."""

import struct
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cardlab.records.messages import Refusal, Remark, advice, counted, quoted
from cardlab.records.source import Row, Skipped, Source

MOST_FAULTS_LISTED = 20
MOST_EMPTY_ROWS_LISTED = 10_000
FEW = 0.1  # the fraction of the rows that can be left out, with the verdict still worth having


class Fault(NamedTuple):
    """A row that was meant as a record, but is not sound."""

    line: int
    label: str
    flaw: str
    cards: Sequence[int] = ()  # each card's position in the deck


@dataclass
class Tally:
    source: Source
    cards: "array[int]" = field(default_factory=lambda: array("h"))  # record after record
    lines: "array[int]" = field(default_factory=lambda: array("i"))  # where each record was found
    sizes: list[int] = field(default_factory=list)  # how many cards each has
    skipped: list[Skipped] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # only the first few
    bad: int = 0  # how many faults there are in all
    doubts: list[Remark] = field(default_factory=list)
    found: list[str] = field(default_factory=list)  # where the cards and the header are, in words
    is_guess: bool = False  # nothing marks the records: no header, and no `columns`

    @property
    def kept(self) -> int:
        return len(self.lines)

    @property
    def has_few_faults(self) -> bool:
        return self.bad <= FEW * (self.bad + self.kept)

    @property
    def all_skipped(self) -> tuple[Skipped, ...]:
        return tuple(sorted(self.source.skipped + self.skipped))

    def keep(self, line: int, cards: Sequence[int]) -> None:
        self.cards.frombytes(struct.pack(f"{len(cards)}h", *cards))  # faster than extend
        self.lines.append(line)
        self.sizes.append(len(cards))

    def skip(self, row: Row, reason: str) -> None:
        if reason != "empty":
            self.skipped.append(Skipped(row.number, row.text.strip(" "), reason))
        elif row.number and len(self.skipped) < MOST_EMPTY_ROWS_LISTED:
            self.skipped.append(Skipped(row.number, "", reason))

    def add_fault(self, fault: Fault) -> None:
        self.bad += 1
        if len(self.faults) < MOST_FAULTS_LISTED:
            self.faults.append(fault)


def conclude(
    tally: Tally, skip_bad: bool, causes: Sequence[Remark], suggest_skipping: bool = True
) -> list[Remark]:
    """Refuse the file, or else return the warnings about it, the gravest first.

    `causes` says what else, besides slips in typing, could have made the rows bad.
    """
    reasons = Counter(line.reason for line in tally.skipped)
    notes = reasons["a note"] + reasons["a title"]
    mostly_notes = notes > tally.kept + tally.bad
    if mostly_notes and tally.is_guess and tally.kept <= 1:
        raise Refusal(_no_record(tally, notes))
    if tally.bad and not (skip_bad and tally.kept):
        raise Refusal(_list_of_faults(tally), *causes, *_how_to_go_on(tally, suggest_skipping))
    if not tally.kept:
        raise Refusal(Remark("no record was found: fill in a row for each deck or deal."))

    warnings = [_left_out(tally)] if tally.bad else []
    if mostly_notes or reasons["a note"] > 2:
        warnings.append(_many_notes(tally, notes if mostly_notes else reasons["a note"]))
    return [*warnings, *tally.source.warnings, *tally.doubts]


def notes_on(skipped: Sequence[Skipped], unit: str) -> list[str]:
    """What the reader of a report should know about the lines that were skipped."""
    lines = [line for line in skipped if line.text]
    notes = [
        f"Skipped {unit} {number} ({reason}): {quoted(text)}" for number, text, reason in lines[:5]
    ]
    if len(lines) > 5:
        notes.append(f"Skipped {len(lines) - 5:,} more.")
    return notes


def how_read(tally: Tally, records: str) -> tuple[str, ...]:
    """How the rows were read, in sentences. `records` says what was kept, as in "12 decks"."""
    sentences = [
        f"The record was read as {tally.source.format}.",
        *tally.found,
        f"Kept: {records}.",
    ]
    reasons = Counter(line.reason for line in tally.all_skipped if line.text)
    if reasons:
        unit = tally.source.unit
        parts = [f"{counted(count, unit)} ({reason})" for reason, count in reasons.items()]
        sentences.append(f"Skipped: {', '.join(parts)}.")
    if tally.bad:
        sentences.append(f"Left out: {counted(tally.bad, 'bad row')}.")
    return tuple(sentences)


def _faults_in_words(tally: Tally) -> list[str]:
    lines = []
    for line, label, flaw, _ in tally.faults:
        label = "".join(filter(str.isprintable, label[:40]))
        who = f" ({label})" if label else ""
        lines.append(f"{tally.source.unit} {line}{who} has {flaw}")
    if tally.bad > len(lines):
        lines.append(f"and {tally.bad - len(lines):,} more")
    return lines


def _list_of_faults(tally: Tally) -> Remark:
    faults = _faults_in_words(tally)
    if tally.bad == 1:
        return Remark(f"{faults[0]}.")
    start = f"{tally.bad:,} of the {tally.bad + tally.kept:,} rows are bad:"
    return Remark("\n  ".join([start, *faults]) + "\n\n")


def _how_to_go_on(tally: Tally, suggest_skipping: bool) -> list[Remark]:
    """The rows that survive a mistake in the options are no fair sample, and would look biased."""
    if not (suggest_skipping and tally.has_few_faults):
        return []
    rows, them = ("this row", "it") if tally.bad == 1 else ("these rows", "them")
    return [advice(f"Fix {rows}; or, to go on without {them},", "skip_bad")]


def _left_out(tally: Tally) -> Remark:
    faults = "; ".join(_faults_in_words(tally))
    risk = "Leaving rows out can hide a bug, since the shuffle itself may have made them bad."
    if tally.has_few_faults:
        count = "1 bad row was" if tally.bad == 1 else f"{tally.bad:,} bad rows were"
        return Remark(f"{count} left out: {faults}. {risk}")
    return Remark(
        f"The verdict cannot be trusted, because {tally.bad:,} of the {tally.bad + tally.kept:,} "
        f"rows {'was' if tally.bad == 1 else 'were'} bad and left out. The rest may look biased "
        f"for that reason alone. {risk} Left out: {faults}."
    )


def _many_notes(tally: Tally, notes: int) -> Remark:
    return Remark(
        f"{counted(notes, tally.source.unit)} were skipped as notes, and {tally.kept:,} kept. "
        "If any of the notes are records, the verdict may be wrong."
    )


def _no_record(tally: Tally, notes: int) -> Remark:
    unit = tally.source.unit
    fact = f"no record was found: {counted(notes, unit)} of words, and no table of cards."
    if not tally.kept:
        return Remark(fact)
    line = f"{unit} {tally.lines[0]}"
    return Remark(
        f"no record was found: only {line} could be one, among {counted(notes, unit)} of words. "
        f"If {line} is a record, delete the others."
    )
