"""From lines to rows of cards: how a line is cut into tokens, and which lines are records."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, groupby, pairwise, zip_longest
from statistics import median_high, median_low
from typing import Any

from cardlab.cards import Card, find_card, find_rank
from cardlab.records.lines import LIST, Line, Skipped, Source, natural_order

Face = int | Card | str  # what is written for a card: a number or a rank, a name, or any word
Cut = Callable[[str], list[str]]
SEPARATORS = "\t;,|"
MOST_FAULTS = 20
WRAPPING = " \t[](){}\"'`‘’“”\ufeff\u200b\x00\x1a"
MISSING = {"none", "null", "nil", "nan", "na", "n/a", "#n/a", "undefined", "?", "..."}
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# The spaces inside one token: "ten of hearts", "big joker", "4 March 2026" or "(took 6 ms)".
LONG_NAME = re.compile(r"(?i) of +(?=diamond|club|heart|spade)")
LONG_JOKER = re.compile(r"[lekgdLEKGD] (?i:(?<=ll |le |ck |ig |ed )(?=joker))")
LONG_DATE = re.compile(rf"(?i)\b(?:\d\d? {MONTH},? \d{{4}}|{MONTH} \d\d?,? \d{{4}})\b")
ASIDE = re.compile(r"\((?:[^\W\d]{2,} )*[\d.]+(?: [^\W\d]{2,}| s)*\)")
COMMENT = re.compile(r"(?<=[\d ] )# [^:\[]*$")
PHRASES = {
    b" 0000": LONG_DATE,
    b" of ": LONG_NAME,
    b" joker": LONG_JOKER,
    b")": ASIDE,
    b"#": COMMENT,
}
DIGITS_TO_0 = bytes.maketrans(b"123456789", b"000000000")
# Cards in a chain: 3-1-4-2 is too long to be a date, and 3.1.4.2.5 to be an address.
CHAIN = re.compile(r"\b(\w{1,3}(-\w{1,3}){3,}|\d\d?([/.]\d\d?){4,})\b")
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\d\d?:\d\d")
WORD = re.compile(rf"[^\W\d]|^{DATE.pattern}")
SHORTHAND = re.compile(r"(10|[2-9TJQKA]){2}[so]?")  # a poker hand without its suits
TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average|count)\b")
HEADING = re.compile(
    r"\b(name|nom|nombre|nome|naam|navn|namn|姓名|who|pair|student|pupil|group|team|player"
    r"|class|year|date|time|deck|run|shuffle|trial|round|record|row|index|id|no|number|label"
    r"|order|position|place|card|original|initial|start|before)s?\b"
)


# A line to tokens.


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


def name_for(face: Face) -> str:
    return f"card {face}" if isinstance(face, int) else str(face)


def phrase_for(face: Face) -> str:
    return f"the {face.name}" if isinstance(face, Card) else name_for(face)


def filled(cells: Iterable[str]) -> list[str]:
    return [bare for cell in cells if (bare := cell.strip(WRAPPING))]


def tokens(text: str) -> list[str]:
    """Text cut at every separator. A label keeps its colon.

    >>> tokens("deck=[Ten of Hearts|2S], 10:30")
    ['deck:', 'Ten_of_Hearts', '2S', '10:30']
    """
    text = _phrases_joined(text)
    if ":" in text or "=" in text:
        text = re.sub(r"=|(?<![0-9]):|:(?![0-9])", ": ", text)
    if "-" in text or "/" in text or "." in text:
        text = CHAIN.sub(lambda found: re.sub("[-/.]", " ", found[0]), text).replace(" - ", " ")
    for mark in ",;|[](){}\"'":
        text = text.replace(mark, " ")
    return text.split()


def _phrases_joined(text: str) -> str:
    # The patterns are slow and most lines need none of them, so a quick look comes first.
    outline = text.encode(errors="replace").lower().translate(DIGITS_TO_0)
    for sign, phrase in PHRASES.items():
        if sign in outline:
            text = phrase.sub(lambda found: found[0].replace(",", "").replace(" ", "_"), text)
    return text


def spread(cell: str) -> list[str]:
    """The cards of a cell that holds several. If they are quoted, their names may have spaces.

    >>> spread("hand: AhKd ♠Q10 J..2.")
    ['Ah', 'Kd', 'Q♠', '10♠', 'J♠', '2♦']
    """
    if "', '" in cell or '", "' in cell:
        return cell.split(",")
    return list(chain.from_iterable(map(_unglued, tokens(cell))))


def cards_of(cell: str) -> list[str]:
    """What a cell holds: one card, though its name has spaces, or else several tokens."""
    return [cell] if is_card(cell) else spread(cell)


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


# A line to cells.


def cut_for(sample: Sequence[str]) -> Cut:
    """Cut at the separator of most lines, or else at spaces. Each token votes for its line's."""
    votes = Counter[str]()
    for text in sample:
        weight = sum(4 if is_card(token) else 1 for token in tokens(text))  # titles count little
        votes.update(dict.fromkeys([m for m in SEPARATORS if m in text] or " ", weight))
    mark = max(SEPARATORS + " ", key=votes.__getitem__)
    return by_spaces if mark == " " else partial(by_separator, mark)


def by_spaces(text: str) -> list[str]:
    return _phrases_joined(text).split()


def by_separator(separator: str, text: str) -> list[str]:
    if separator not in text:  # someone else typed this line
        separator = max(SEPARATORS, key=text.count)
    if '"' in text:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return text.split(separator)


def by_lists(text: str) -> list[str]:
    """What is outside brackets, and then what is in each pair, the longest lists first."""
    for opening, closing in "[]", "()":
        if text.rfind(opening) > text.rfind(closing):  # the line was cut short
            text += closing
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


def loosely(text: str) -> list[str]:
    """The tokens, with the words beside the cards joined up: "Ann Lee" is one cell, like "Bob".

    >>> loosely("1 Ann Lee 3, 1, 2"), loosely("Run 1: fire air")
    (['1', 'Ann Lee', '3', '1', '2'], ['Run 1:', 'fire', 'air'])
    """
    cells = tokens(text)
    early = cells[: max(2, len(cells) - 2)]  # "score: 7" at the end of a line is no label's end
    start = max((i + 1 for i, cell in enumerate(early) if cell.endswith(":")), default=0)
    label = [" ".join(cells[:start])] if start else []
    groups = [(are_cards, list(group)) for are_cards, group in groupby(cells[start:], is_card)]
    if not any(are_cards and len(group) > 1 for are_cards, group in groups):
        return label + cells[start:]  # the cards themselves may be words
    return label + [c for are_cards, run in groups for c in (run if are_cards else [" ".join(run)])]


# Which cells hold the cards.


@dataclass(frozen=True)
class Place:
    """Where a line's cards are. If `crowded`, a cell holds several. None belongs past `width`."""

    cut: Cut
    columns: Sequence[int]
    crowded: bool = False
    width: int = 10**9

    @property
    def option(self) -> str:
        """The columns, as a person would give them."""
        shift = 0 if self.cut is by_lists else 1  # lists are numbered from 1 already
        first, last = min(self.columns) + shift, max(self.columns) + shift
        return str(first) if first == last else f"{first}-{last}"

    def cells(self, text: str) -> list[str]:
        """The cells that should hold cards, and any cards that stray past the last column."""
        cells, columns = self.cut(text), self.columns
        if isinstance(columns, range):  # the usual case, quickly
            chosen = cells[columns.start : columns.stop]
        else:
            chosen = [cells[i] for i in columns if i < len(cells)]
        if len(cells) > self.width:
            chosen += [c for c in filled(cells[self.width :]) if is_card(c) or c in filled(chosen)]
        return chosen

    def cards(self, text: str) -> list[str]:
        cells = self.cells(text)
        if self.crowded:
            return spread(", ".join(cells))
        only_the_first = cells and len(self.columns) > 1 and not any(cells[1:])
        if only_the_first and len(spread(cells[0])) == len(self.columns):
            return spread(cells[0])  # they were all typed into the first cell
        return cells

    def label(self, text: str) -> str:
        """Whatever stands beside the cards."""
        beside = (c for i, c in enumerate(self.cut(text)[: self.width]) if i not in self.columns)
        return " ".join(" ".join(beside).split()).strip(WRAPPING + ",;:=")


class Table:
    """A file's first lines in cells: the `rows` that look like records, and those `above` them.

    `held[i]` is how many cards column i usually holds.
    """

    def __init__(self, sample: Sequence[str], cut: Cut, in_deck: Callable[[str], bool]) -> None:
        def cards_in(cell: str) -> int:
            inside = [cell] if in_deck(cell) or cell.endswith(":") else spread(cell)
            cards = sum(in_deck(token) or is_missing(token) for token in inside)
            return cards if 2 * cards > len(inside) and (cards == 1 or in_deck(inside[0])) else 0

        self.cut, self.in_deck, lines = cut, in_deck, [*map(cut, sample)]
        counts = [[*map(cards_in, cells)] for cells in lines]
        body = records_among(lines, [*map(sum, counts)])
        self.rows, self.above = [lines[i] for i in body], lines[: min(body, default=0)]
        self.held = [*map(median_high, zip_longest(*(counts[i] for i in body), fillvalue=0))]
        if cut is by_lists and body:
            self.held[0] = 0  # what is outside the lists
        ends = [max(i + 1 for i, cell in enumerate(row) if filled([cell])) for row in self.rows]
        self.width = median_low(ends or [0])

    def crowded(self) -> list[int]:
        """The columns in which each cell holds several cards."""
        return [i for i, cards in enumerate(self.held) if cards > 1]

    def headed(self) -> Iterator[Place]:
        """The columns under numbered headings. Bare numbers need a corner, or they are a deck."""
        for cells in self.above:
            if self.cut is by_spaces and any(len(row) != len(cells) for row in self.rows):
                continue  # a label of two words has shifted the cards from under their headings
            for run in numbered(cells):
                corners = cells[: run.start] + cells[run.stop :]
                is_corner = not any(is_card(t) or is_missing(t) for t in tokens(" ".join(corners)))
                in_words = not (is_card(cells[run.start]) or self.in_deck(cells[run.start]))
                if in_words or (corners and is_corner):
                    in_turn = sorted(run, key=lambda i: int(re.sub("[^0-9]", "", cells[i])))
                    columns = in_turn if in_words and in_turn != [*run] else run
                    yield Place(self.cut, columns, width=max(self.width, len(cells)))

    def stretches(self) -> list[range]:
        """The longest stretches of neighbouring columns that hold cards."""
        return _longest(run for holds, run in _runs(map(bool, self.held)) if holds)


def records_among(lines: Sequence[Sequence[Any]], cards: Sequence[int]) -> list[int]:
    """Which lines look like records, given how many cards each holds. A header has no vote.

    Each card votes for the length of its line, so that short titles cannot outvote the records.
    """
    usual = median_high([count for count in cards for _ in range(count)] or [0])
    body = [i for i, count in enumerate(cards) if 2 * count > usual]
    if len(body) < 2:
        return body
    first, second = ({*lines[i]} for i in body[:2])
    if len(body) == 2 and second <= first and all(map(is_card, first - second)):
        return body  # two decks, and the first is in order
    return body[1:] if any(2 * len(run) > usual for run in numbered(lines[body[0]])) else body


def numbered(cells: Sequence[str]) -> list[range]:
    """The longest stretches of headings such as "Card 1", "Card 2", ..., or 1, 2, ...

    >>> numbered(["Name", "Card 1", "Card 2", "Note"])
    [range(1, 3)]
    """
    texts = [str(face) if isinstance(face := face_of(c), int) else c.strip(WRAPPING) for c in cells]
    headings = [re.fullmatch(r"(\D*)([0-9]{1,3})(\D*)", text.casefold()) for text in texts]
    found = []
    for words, run in _runs(heading and heading.group(1, 3) for heading in headings):
        numbers = [int(heading[2]) for heading in headings[run.start : run.stop] if heading]
        if words and any(words):  # these are headings in any order, but bare numbers are not
            numbers.sort()
        if len(run) > 1 and numbers in ([*range(len(run))], [*range(1, len(run) + 1)]):
            found.append(run)
    return _longest(found)


def _runs(values: Iterable[Any]) -> Iterator[tuple[Any, range]]:
    """Each stretch of equal values, and where it is."""
    start = 0
    for value, group in groupby(values):
        stop = start + len(list(group))
        yield value, range(start, stop)
        start = stop


def _longest(runs: Iterable[range]) -> list[range]:
    runs = list(runs)
    return [run for run in runs if len(run) == max(map(len, runs))]


def chosen_place(columns: Any, sample: Sequence[str]) -> Place:
    """The place of columns such as "2-11" or "2,4-6", counted from 1, or of their headings."""
    cut, chosen = cut_for(sample), list[int]()
    lines = [[cell.strip(WRAPPING).casefold() for cell in cut(text)] for text in sample]
    for word in (word.strip(WRAPPING).casefold() for word in str(columns).split(",")):
        first = last = next((row.index(word) + 1 for row in lines if word and word in row), 0)
        if span := re.fullmatch(r"([0-9]{1,5})(?: *- *([0-9]{1,5}))?", word):
            first, last = int(span[1]), int(span[2] or span[1])
        if not 1 <= first <= last <= max(map(len, lines), default=0):
            wanted = "count from 1, as in 2-11 or 2,4-6, or give a heading"
            raise ValueError(f"the file has no column {word!r:.40}: {wanted}.")
        chosen += range(first - 1, last)
    bare_lists = sum('"' not in t and "\t" not in t and "]" in t for t in sample) > len(sample) / 2
    if bare_lists and len(chosen) == 1:  # the first list, the second, ...
        return Place(by_lists, [chosen[0] + 1], crowded=True)
    crowded = len(chosen) == 1 or chosen[0] in Table(sample, cut, is_card).crowded()
    return Place(cut, chosen, crowded)


# Which lines are records.


def shape(label: str) -> str:
    """What labels of one kind have in common.

    >>> shape("Pair 12:"), shape("pair 3")
    ('pair #', 'pair #')
    """
    return " ".join(re.findall(r"[^\W\d_]+|#", re.sub(r"\d[\d\W]*", "#", label.casefold())))


class Sieve:
    """Tells records from headers, titles and totals, and gathers the faults of bad records.

    A layout has a `place`, a `deck` and a record's `size`, and can tell `is_card` and a `flaw`.
    """

    def __init__(self, source: Source, layout: Any) -> None:
        self.source, self.layout, self.place = source, layout, layout.place
        self.faults, self.bad, self.header, self.begun = list[str](), 0, "", False
        sample = source.sample
        sound = [text for text in sample if not layout.flaw(self.place.cards(text))]
        mixed = [text for text in sound if not self._counts_up(text)]
        shapes = Counter(shape(self.place.label(text)) for text in sound)
        self.usual = [label for label, count in shapes.items() if count > max(1, len(sound) / 2)]
        self.shapes = {*self.usual, *(shape(self.place.label(text)) for text in mixed)}
        self.beside = median_low([*map(self._cards_beside, mixed)] or [10**9])
        top = sample[: sample.index(mixed[0])] if mixed else sample
        headers = [i for i, text in enumerate(top) if self._counts_up(text) or self._in_words(text)]
        self.titles = set(top[: max(headers, default=0)])

    def keeps(self, line: Line, flaw: str | None) -> bool:
        """Is this line a sound record? If not, it is listed as skipped, or as a fault."""
        number, text = line
        if not flaw and self._cards_beside(text) - self.beside > 1 + self.layout.size / 2:
            flaw = "two records run together"
        if self._is_header(line, flaw):
            reason, self.header = "a header", text.casefold()
        else:
            reason = self._why_skipped(text) if flaw else ""
        if reason and number and (reason != "empty" or len(self.source.skipped) < 10_000):
            self.source.skipped.append(Skipped(number, "" if reason == "empty" else text, reason))
        elif flaw and not reason:
            cut_short = "..." in tokens(text)
            self.fault(line, "'...' where cards were left out in printing" if cut_short else flaw)
        elif not (self.begun or reason) and self._in_order(text):
            self._warn_of_order(number)
        self.begun = self.begun or not reason
        return not (reason or flaw)

    def fault(self, line: Line, flaw: str) -> None:
        self.bad += 1
        if self.bad <= MOST_FAULTS:
            label = self.place.label(line[1]).removesuffix(f"record {line[0]}").strip()
            label = "".join(filter(str.isprintable, label[:40]))
            who = f" ({label})" if label else ""
            self.faults.append(f"{self.source.unit} {line[0]}{who} has {flaw}")

    def finish(self, kept: int, skip_bad: bool, advice: str) -> None:
        """Refuse the bad rows in one message, or warn that they were left out."""
        warn = self.source.warnings.append
        if self.bad > MOST_FAULTS:
            self.faults.append(f"and {self.bad - MOST_FAULTS:,} more")
        if self.bad <= kept:
            advice = f"Mend the file, or give --skip-bad. {advice}"
        if self.bad and kept and skip_bad:
            count = f"{self.bad:,} bad {'row was' if self.bad == 1 else 'rows were'} left out"
            risk = "Leaving rows out can hide a bug, for a bad row may be the shuffle's own doing."
            warn(f"{count}: {'; '.join(self.faults)}. {risk}")
        elif self.bad == 1:
            raise ValueError(f"{self.faults[0]}. {advice}")
        elif self.bad:
            raise ValueError("\n  ".join([f"{self.bad:,} rows are bad. {advice}", *self.faults]))
        elif not kept:
            raise ValueError("no deck was found: fill in a row for each deck or deal.")
        if (notes := sum(line.reason == "a note" for line in self.source.skipped)) > 2:
            warn(f"{notes:,} lines were skipped as notes. If any are records, a bug may be hidden.")
        headings = self.place.cards(self.header)
        if numbered(headings) and headings != sorted(headings, key=natural_order):
            warn("The headings are out of order; rows were read as they stand.")

    def _cards_beside(self, text: str) -> int:
        return sum(map(self.layout.is_card, tokens(self.place.label(text))))

    def _why_skipped(self, text: str) -> str:
        """Why a line that is no sound record is not meant as one, or "" if it is."""
        label, cells = shape(self.place.label(text)), filled(self.place.cards(text))
        if re.search(r"\[\s*\]|\(\s*\)", text) or (self.begun and re.search(r"[\[(]\s*$", text)):
            return ""
        if not re.search(r"[\w?]|\.\.\.", text):
            return "empty"
        if TOTAL.match(label or shape(text)):
            return "a summary"
        if cells and all(cell.startswith("=") for cell in cells):
            return "formulas with no saved values"
        if self._has_a_records_form(text, label, cells):
            return ""
        if not self.begun:
            return "a title"
        is_a_row = label in self.usual or text.endswith(tuple(SEPARATORS))
        return "no cards" if is_a_row and not cells else "a note"

    def _has_a_records_form(self, text: str, label: str, cells: Sequence[str]) -> bool:
        is_ours, size = self.layout.is_card, self.layout.size
        if any(map(is_missing, cells or tokens(text))) or any(map(SHORTHAND.fullmatch, cells)):
            return True
        if sum(is_card(token) or is_ours(token) for token in tokens(text)) > 1 + size / 2:
            return True
        is_above = not self.begun and label and label not in self.shapes
        if text in self.titles or (is_above and len(cells) == 1):
            return False
        if any(is_ours(a) and is_ours(b) for a, b in pairwise(cells)):
            return True
        if cells and all(is_ours(cell) or not WORD.search(cell) for cell in cells):
            return True
        # It has the records' own label, and something after it, as in "deck: error".
        after_it = any(shape(text).startswith(f"{u} ") for u in self.usual if u.strip("# "))
        return bool(cells and label and label in self.usual) or (self.begun and after_it)

    def _is_header(self, line: Line, flaw: str | None) -> bool:
        """A line that counts upward is a header only if its label or its tokens are no record's."""
        number, text = line
        if text and (not number or text.casefold() == self.header):
            return True
        if not self._counts_up(text):
            return bool(flaw) and not self.begun and self._in_words(text)
        label = shape(self.place.label(text))
        named, alike = bool(label.strip("# ")), label in self.shapes
        lacks_number = "#" not in label and all("#" in other or not other for other in self.shapes)
        unlike = not alike and self.shapes and (lacks_number or not label)
        if HEADING.search(label) and not alike:
            return True
        if flaw and not self.begun and not (named and alike):
            return True
        if unlike:
            if flaw or not self.begun or not self.layout.flaw(self.place.cards(self.header)):
                return True
            self._warn_of_order(number)  # no such header stood above the first deck
        is_settled = self.begun or self.header or self.place.crowded
        if named and not (alike or is_settled) and "#" not in label:
            raise ValueError(
                f"{self.source.unit} {number} counts upward like a header, but could be the "
                f"unshuffled cards of {self.place.label(text)!r:.40}. If it is a header, call "
                "that column Name; if not, put a header above it."
            )
        return False

    def _warn_of_order(self, number: int) -> None:
        self.source.warnings.append(
            f"{self.source.unit.capitalize()} {number} is in order, and was kept. If it is a "
            "header, an example or the order before shuffling, delete it."
        )

    def _in_order(self, text: str) -> bool:
        faces = map(face_of, filled(self.place.cards(text)))
        return self._counts_up(text) or [*faces] == [*self.layout.deck]

    def _counts_up(self, text: str) -> bool:
        """Do its cells number the columns? Spaces may have swallowed an empty corner."""
        size, cards = self.layout.size, filled(self.place.cards(text))
        if cards != sorted(cards, key=natural_order) and not self.layout.flaw(cards):
            return False  # a shuffled deck of cards that are named like headings
        either = self.place.cards(text), self.place.cut(text)[-size:]
        return any(len(row) == size and numbered(row) == [range(size)] for row in either)

    def _in_words(self, text: str) -> bool:
        """Is each column of cards headed by a word?"""
        cells = self.place.cells(text)
        if "[]" in text or shape(self.place.label(text)) in filter(None, self.usual):
            return False
        words = [c for c in cells if isinstance(face_of(c), str) and not SHORTHAND.fullmatch(c)]
        if len(words) < max(len(cells), len(self.place.columns)):
            return False
        return not any(self.layout.is_card(token) for word in words for token in tokens(word)[:1])
