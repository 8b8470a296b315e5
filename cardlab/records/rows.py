"""From lines to rows of cards: how a line is cut into tokens, and which lines are records."""

import csv
import re
import reprlib
import string
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, groupby, takewhile
from typing import Any

from cardlab.cards import Card, find_card, find_rank
from cardlab.records.lines import LIST, Line, Skipped, Source, natural_order

Face = int | Card | str  # what is written for a card: a number or a rank, a name, or any word
Cut = Callable[[str], list[str]]
SAMPLE = 5000  # characters, from which the layout of a file is worked out
MOST_FAULTS = 20
WRAPPING = " \t[](){}\"'`‘’“”\ufeff\u200b\x00\x1a"
MISSING = {"none", "null", "nil", "nan", "na", "n/a", "#n/a", "undefined", "?", "..."}
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
PHRASE = re.compile(  # several words that are one token
    r"(?i)\b(?:\w+ +of +(?:diamond|club|heart|spade)s?|(?:small|little|black|big|red) +joker"
    rf"|\d\d? {MONTH},? \d{{4}}|{MONTH} \d\d?,? \d{{4}})\b"
)
LETTERS = bytes.maketrans(string.ascii_letters.encode(), b"a" * 52)
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\d\d?:\d\d")
WORD = re.compile(rf"[^\W\d]|^{DATE.pattern}")
SHORTHAND = re.compile(r"(10|[2-9TJQKA]){2}[so]?")  # a poker hand without its suits
TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average|count)\b")
HEADING = re.compile(
    r"\b(name|nom|nombre|nome|naam|navn|namn|姓名|who|pair|student|pupil|group|team|player"
    r"|class|year|date|time|deck|run|shuffle|trial|round|record|row|index|id|no|number|label"
    r"|order|position|place|card|original|initial|start|before)s?\b"
)


@lru_cache(maxsize=8192)
def face_of(token: str) -> Face | None:
    """The number, rank, card or word that a token stands for. Dates and labels stand for none.

    >>> [face_of(token) for token in ["7", "7.0", "Q", "Qh", "Fire", "deck:", "1/2/25", "None"]]
    [7, 7, 12, Q♥, 'fire', None, None, None]
    """
    token = token.strip(WRAPPING).lower()
    if re.fullmatch(r"\+?[0-9]{1,15}(\.0*|,0+)?|[0-9](\.[0-9]*)?e\+?0{0,2}[0-2]", token):
        number = float(token.replace(",", "."))
        return int(number) if number.is_integer() else None
    is_scrawl = not token.strip("0123456789 +-.,_")  # "1 2" is not a 12, and -1 is no card
    if is_scrawl or token in MISSING or token.endswith(":") or DATE.match(token):
        return None
    return find_card(token) or find_rank(token) or token


def is_card(token: str) -> bool:
    """Is it a number or a card's name? Whether a word is a card depends on the deck."""
    return isinstance(face_of(token), (int, Card))


def is_missing(token: str) -> bool:
    """Is it what a program prints where it has no value?"""
    return token.strip(WRAPPING).lower() in MISSING


def filled(cells: Iterable[str]) -> list[str]:
    return [bare for cell in cells if (bare := cell.strip(WRAPPING))]


def tokens(text: str) -> list[str]:
    """Text cut at every separator. A label keeps its colon.

    >>> tokens("deck=[Ten of Hearts|2S], 10:30")
    ['deck:', 'Ten_of_Hearts', '2S', '10:30']
    """
    if b"aaa" in text.encode(errors="replace").translate(LETTERS):  # a quick look for a word
        text = PHRASE.sub(lambda found: re.sub("[ ,]+", "_", found[0]), text)
    if ":" in text or "=" in text:
        text = re.sub(r"=|(?<![0-9]):|:(?![0-9])", ": ", text)
    if "-" in text:  # 3-1-4-2 is too long to be a date
        text = re.sub(r"\b\w{1,3}(-\w{1,3}){3,}\b", lambda found: found[0].replace("-", " "), text)
    for mark in ",;|[](){}\"'":
        text = text.replace(mark, " ")
    return text.split()


def loosely(text: str) -> list[str]:
    """The tokens, with those that open the line as one label: "Ann Lee" just like "Bob"."""
    cells = tokens(text)
    colons = [i + 1 for i, cell in enumerate(cells[:-2]) if cell.endswith(":")]
    words = len(list(takewhile(lambda cell: not is_card(cell), cells)))
    start = max([*colons, words if words < len(cells) - 1 else 0])
    return [" ".join(cells[:start]), *cells[start:]] if start else cells


def by_separator(separator: str, text: str) -> list[str]:
    if '"' in text:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return text.split(separator)


def by_lists(text: str) -> list[str]:
    """What is outside brackets, and then what is in each pair, the longest lists first."""
    if text.count("[") == text.count("]") == 1 and "(" not in text:  # the usual case, quickly
        before, _, rest = text.partition("[")
        inside, _, after = rest.partition("]")
        return [f"{before} {after}", inside]
    lists = ["".join(found) for found in LIST.findall(text)]
    if len(lists) > 1:
        longest = max(sizes := [len(tokens(inside)) for inside in lists])
        lists = [inside for inside, size in zip(lists, sizes, strict=True) if size == longest]
    for inside in lists:
        text = text.replace(inside, "", 1)
    return [text, *lists]


def cut_for(sample: Sequence[str]) -> Cut:
    """Cut at the separator that the most lines have, or else at spaces."""
    lines = {mark: sum(mark in text for text in sample) for mark in "\t;,|"}
    mark = max(lines, key=lines.__getitem__)
    usual = 2 * lines[mark] >= sum(len(text.split()) > 1 or mark in text for text in sample) > 0
    return partial(by_separator, mark) if usual else str.split


@dataclass(frozen=True)
class Reading:
    """Where a line's cards are. If `spread`, a column holds several; none belongs past `width`."""

    cut: Cut
    columns: tuple[slice, ...]
    spread: bool = False
    width: int = 10**9

    def cells(self, text: str) -> list[str]:
        """The cells that should hold cards, and any cards that stray past the last column."""
        cells, chosen = self.cut(text), []
        for part in self.columns:
            chosen += cells[part]
        if len(cells) > self.width:
            chosen += [c for c in filter(None, cells[self.width :]) if is_card(c) or c in chosen]
        return chosen

    def cards(self, text: str) -> list[str]:
        return spread(", ".join(self.cells(text))) if self.spread else self.cells(text)

    def label(self, text: str) -> str:
        """Whatever stands beside the cards."""
        cells = self.cut(text)
        taken = {i for part in self.columns for i in range(len(cells))[part]}
        beside = " ".join(cell for i, cell in enumerate(cells[: self.width]) if i not in taken)
        return " ".join(beside.split()).strip(WRAPPING + ",;:=")


def sample_of(source: Source) -> list[str]:
    """The first lines that are not empty, which stay in the source to be read again."""
    if not source.start:
        used = 0
        for line in source.lines:
            source.start.append(line)
            used += min(len(line[1].strip(WRAPPING + ",;")), 200)
            if used > SAMPLE:
                break
        source.lines = chain(source.start, source.lines)
    return [text for _, text in source.start if text.strip(WRAPPING + ",;")]


def spread(cell: str) -> list[str]:
    """The cards of a cell that holds several. If they are quoted, their names may have spaces.

    >>> spread("hand: AhKd ♠Q10 J..2.")
    ['Ah', 'Kd', 'Q♠', '10♠', 'J♠', '2♦']
    """
    if "', '" in cell or '", "' in cell:
        return cell.split(",")
    return list(chain.from_iterable(map(_unglued, tokens(cell))))


@lru_cache(maxsize=8192)
def _unglued(token: str) -> list[str]:
    """Cards as poker players run them together, and as bridge players list a suit or a hand."""
    rank, suits = "(?:10|[2-9TJQKAtjqka])", "♠♥♦♣"
    if re.fullmatch(rf"(?i)({rank}[shdc{suits}]){{2,}}", token):
        return re.findall(f"{rank}.", token)
    if re.fullmatch(rf"[{suits}]{rank}*", token):
        return [r + token[0] for r in re.findall(rank, token)]
    if re.fullmatch(rf"({rank}*\.){{3}}{rank}*", token) and token != "...":
        runs = zip(suits, token.split("."), strict=True)
        return [r + suit for suit, run in runs for r in re.findall(rank, run)]
    return [] if token.endswith(":") else [token]


def chosen_reading(columns: Any, sample: Sequence[str]) -> Reading:
    """The reading for columns such as "2-11" or "2,4-6", counted from 1, or for their headings."""
    cut, parts = cut_for(sample), []
    bare_lists = sum('"' not in t and "\t" not in t and "]" in t for t in sample) > len(sample) / 2
    for word in str(columns).strip("[]()").split(","):
        word = word.strip(WRAPPING).casefold()
        headings = ([c.strip(WRAPPING).casefold() for c in cut(text)] for text in sample[:20])
        if span := re.fullmatch(r"([1-9][0-9]{0,4})(?: *- *([0-9]{1,5}))?", word):
            first, last = int(span[1]), int(span[2] or span[1])
        else:
            first = last = next(
                (row.index(word) + 1 for row in headings if word and word in row), 0
            )
        if not 1 <= first <= last <= max((len(cut(text)) for text in sample), default=0):
            wanted = "count from 1, as in 2-11 or 2,4-6, or give a heading"
            raise ValueError(f"the file has no column {word!r:.40}: {wanted}.")
        parts.append(slice(first - 1, last))
    if bare_lists and len(parts) == 1 and first == last:  # the first list, the second, ...
        return Reading(by_lists, (slice(first, first + 1),), spread=True)
    reading = Reading(cut, tuple(parts))
    several = sum(any(len(tokens(cell)) > 1 for cell in reading.cells(text)) for text in sample)
    numeric = sum(all(isinstance(face_of(c), int) for c in reading.cells(t)) for t in sample)
    return Reading(cut, tuple(parts), several > len(sample) / 2 > numeric)


def headed_columns(cells: Sequence[str]) -> slice:
    """The longest stretch of headings such as "Card 1", "Card 2", ..., or 1, 2, ..."""
    cells = list(map(_as_heading, cells))

    def stem(column: int) -> str | None:
        heading = re.fullmatch(r"(\D*)[0-9]{1,3}(\D*)", cells[column])
        return heading and f"{heading[1]}#{heading[2]}".casefold()

    best = slice(0, 0)
    for words, group in groupby(range(len(cells)), stem):
        columns = list(group)
        numbers = [int(re.findall("[0-9]+", cells[i])[0]) for i in columns if words]
        numbers = numbers if words == "#" else sorted(numbers)
        counts = any(numbers == [*range(k, k + len(columns))] for k in (0, 1))
        if counts and len(columns) > max(1, best.stop - best.start):
            best = slice(columns[0], columns[-1] + 1)
    return best


def _as_heading(cell: Any) -> str:
    """A number in its plain spelling, and anything else as it is."""
    face = face_of(str(cell))
    return str(face if isinstance(face, int) else cell).strip(WRAPPING)


def counts_up(cells: Sequence[Any]) -> bool:
    """Do the cells number their columns, as 1, 2, 3 or as "Card 1", "Card 2", "Card 3"?"""
    start = re.findall("[0-9]+", " ".join(map(_as_heading, cells[:2])))
    is_likely = start in (["0", "1"], ["1", "2"])
    return is_likely and headed_columns(cells) == slice(0, len(cells))


def shape(label: str) -> str:
    """What labels of one kind have in common.

    >>> shape("Pair 12:"), shape("pair 3")
    ('pair #', 'pair #')
    """
    return " ".join(re.findall(r"[^\W\d_]+|#", re.sub(r"\d[\d\W]*", "#", label.casefold())))


class Sieve:
    """Tells records from headers, titles and totals, and gathers the faults of bad records.

    A layout has a `reading` and a record's `size`, and can tell `is_card` and a record's `flaw`.
    """

    def __init__(self, source: Source, sample: Sequence[str], layout: Any) -> None:
        self.source, self.layout, self.reading = source, layout, layout.reading
        self.faults, self.bad, self.header, self.begun = list[str](), 0, "", False
        sound = [text for text in sample if not layout.flaw(self.reading.cards(text))]
        mixed = [text for text in sound if not self._counts_up(text)]
        shapes = Counter(shape(self.reading.label(text)) for text in sound)
        self.usual = [label for label, count in shapes.items() if count > max(1, len(sound) / 2)]
        self.shapes = {*self.usual, *(shape(self.reading.label(text)) for text in mixed)}
        top = sample[: sample.index(mixed[0])] if mixed else sample
        headers = [i for i, text in enumerate(top) if self._counts_up(text) or self._in_words(text)]
        self.titles = set(top[: max(headers, default=0)])

    def keeps(self, line: Line, flaw: str | None) -> bool:
        """Is this line a sound record? If not, it is listed as skipped, or as a fault."""
        number, text = line
        if self._is_header(line, flaw):
            reason, self.header = "a header", text.casefold()
        else:
            reason = self._why_skipped(text) if flaw else ""
        if reason and number and (reason != "empty" or len(self.source.skipped) < 10_000):
            self.source.skipped.append(Skipped(number, "" if reason == "empty" else text, reason))
        elif flaw and not reason:
            cut_short = "..." in tokens(text)
            self.fault(line, "'...' where cards were left out in printing" if cut_short else flaw)
        self.begun = self.begun or not reason
        return not (reason or flaw)

    def fault(self, line: Line, flaw: str) -> None:
        self.bad += 1
        if self.bad <= MOST_FAULTS:
            label = "".join(filter(str.isprintable, self.reading.label(line[1])[:40]))
            who = f" ({label})" if label else ""
            self.faults.append(f"{self.source.unit} {line[0]}{who} has {flaw}")

    def finish(self, kept: int, skip_bad: bool, advice: str) -> None:
        """Refuse the bad rows in one message, or warn that they were left out."""
        if self.bad > MOST_FAULTS:
            self.faults.append(f"and {self.bad - MOST_FAULTS:,} more")
        if self.bad <= kept:
            advice = f"Mend the file, or give --skip-bad. {advice}"
        if self.bad and kept and skip_bad:
            count = f"{self.bad:,} bad {'row was' if self.bad == 1 else 'rows were'} left out"
            risk = "Leaving rows out can hide a bug, for a bad row may be the shuffle's own doing."
            self.source.warnings.append(f"{count}: {'; '.join(self.faults)}. {risk}")
        elif self.bad == 1:
            raise ValueError(f"{self.faults[0]}. {advice}")
        elif self.bad:
            raise ValueError("\n  ".join([f"{self.bad:,} rows are bad. {advice}", *self.faults]))
        elif not kept:
            raise ValueError("no deck was found: fill in a row for each deck or deal.")
        if (notes := sum(line.reason == "a note" for line in self.source.skipped)) > 2:
            taken = f"{notes:,} lines among the records were skipped as notes"
            self.source.warnings.append(f"{taken}. If they are records, the verdict may be wrong.")
        headings = [natural_order(cell) for cell in self.reading.cards(self.header)]
        if headed_columns(self.reading.cards(self.header)).stop and headings != sorted(headings):
            self.source.warnings.append(
                "The headings are out of order; rows were read as they stand."
            )

    def _why_skipped(self, text: str) -> str:
        """Why a line that is no sound record is not meant as one, or "" if it is."""
        label, cells = shape(self.reading.label(text)), filled(self.reading.cards(text))
        if re.search(r"\[\s*\]|\(\s*\)", text):
            return ""
        if not re.search(r"[\w?]|\.\.\.", text):
            return "empty"
        if TOTAL.match(label or shape(text)):
            return "a summary"
        if cells and all(cell.startswith("=") for cell in cells):
            return "formulas with no saved values"
        if any(map(is_missing, cells or tokens(text))) or any(map(SHORTHAND.fullmatch, cells)):
            return ""
        if cells and label and label in self.usual and text not in self.titles:
            return ""
        cards = sum(map(self.layout.is_card, cells))
        words = sum(bool(WORD.search(cell)) for cell in cells if not self.layout.is_card(cell))
        if text in self.titles and cards <= max(1, words, self.layout.size / 2):
            return "a title"
        mostly_cards = sum(map(self.layout.is_card, tokens(text))) > 1 + self.layout.size / 2
        begins_as_cards = sum(map(self.layout.is_card, cells[:2])) == 2
        if mostly_cards or begins_as_cards or cards > words or (cells and not words):
            return ""
        if self.begun and any(
            u.strip("# ") and shape(text).startswith(f"{u} ") for u in self.usual
        ):
            return ""  # it has the records' own label, as in "deck: error"
        return ("a note" if cells else "no cards") if self.begun else "a title"

    def _is_header(self, line: Line, flaw: str | None) -> bool:
        """A line that counts upward is a header only if its label or its tokens are no record's."""
        number, text = line
        if text and (not number or text.casefold() == self.header):
            return True
        if not self._counts_up(text):
            return not self.begun and self._in_words(text)
        label = shape(self.reading.label(text))
        named, alike = bool(label.strip("# ")), label in self.shapes
        numbered = bool(self.shapes) and all("#" in other or not other for other in self.shapes)
        unlike = (
            HEADING.search(label) or (numbered and "#" not in label) or (self.shapes and not label)
        )
        if (unlike and not alike) or (flaw and not self.begun and not (named and alike)):
            return True
        if not (self.begun or self.header):
            doubt = f"{self.source.unit} {number} counts upward like a header, but"
            if named and not alike:
                raise ValueError(
                    f"{doubt} could be the unshuffled cards of {self.reading.label(text)!r:.40}. "
                    "If it is a header, call that column Name; if not, put a header above it."
                )
            if not named and not self.reading.spread:
                self.source.warnings.append(
                    f"{doubt.capitalize()} was kept. If it is one, delete it."
                )
        return False

    def _counts_up(self, text: str) -> bool:
        """Do its cells number the columns? Spaces may have swallowed an empty corner."""
        either = self.reading.cards(text), self.reading.cut(text)[-self.layout.size :]
        return any(len(row) == self.layout.size and counts_up(row) for row in either)

    def _in_words(self, text: str) -> bool:
        """Is each column of cards headed by a word?"""
        cells = self.reading.cells(text)
        if "[]" in text or shape(self.reading.label(text)) in filter(None, self.usual):
            return False
        words = [c for c in cells if isinstance(face_of(c), str) and not SHORTHAND.fullmatch(c)]
        if len(words) < max(len(cells), 1 if self.reading.spread else self.layout.size):
            return False
        return not any(self.layout.is_card(token) for word in words for token in tokens(word)[:1])


def runs_of(columns: Iterable[int]) -> Iterator[range]:
    """Neighbouring columns, gathered.

    >>> list(runs_of([0, 2, 3]))
    [range(0, 1), range(2, 4)]
    """
    for _, group in groupby(enumerate(sorted(columns)), lambda pair: pair[1] - pair[0]):
        run = [column for _, column in group]
        yield range(run[0], run[-1] + 1)


def notes_on(skipped: Sequence[Skipped], labels: Sequence[str], unit: str) -> tuple[str, ...]:
    """What the reader of a report should know about how a file was read."""
    lines = [s for s in skipped if s.text]
    notes = [f"Skipped {unit} {s.line} ({s.reason}): {reprlib.repr(s.text)}" for s in lines[:5]]
    if len(lines) > 5:
        notes.append(f"Skipped {len(lines) - 5:,} more.")
    if labels:
        notes.append(f"Read as labels, not as cards: {reprlib.repr(list(labels))} and the like.")
    return tuple(notes)


def name_for(face: Face) -> str:
    return f"card {face}" if isinstance(face, int) else str(face)


def phrase_for(face: Face) -> str:
    return f"the {face.name}" if isinstance(face, Card) else name_for(face)
