"""From a file to its numbered lines of text. Workbooks, JSON and PBN become tabbed cells."""

import hashlib
import io
import json
import os
import re
import reprlib
import sys
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

from cardlab.arguments import kind_of
from cardlab.cards import find_card

Line = tuple[int, str]  # a line that the file does not really have is number 0
MOST_BYTES, LONGEST_ROW = 500_000_000, 100_000
SAMPLE = 5000  # characters, from which the layout of a file is worked out
LIST = re.compile(r"\[([^\[\]]{0,100000}+)\]|\(([^\[\]()]{0,100000}+)\)")
ITEM = re.compile(r"(\[[^\[\]]*+(?:\]|$)|\([^\[\]()]*+\)|\bnull|\bNone)(\s*\])?")
# Colour codes, and the "np.int64(...)" and ", dtype=uint8" of numpy's printing.
NOISE = re.compile(r"\x1b\[[0-9;]*m|np\.\w+\(([^()]*)\)|, *(?:dtype|shape)=(?:\([^)]*\)|[^),]*)")
R_MARGIN = re.compile(r"(?m)^ *\[([0-9]+)\] ")  # R starts a line with the place of its first item
COMPASS = ("North", "East", "South", "West")
# In PBN: a comment, a tag such as [Board "1"], or the empty line that ends a game.
PIECE = re.compile(r'(?m)\{[^}]*\}|^%.*|;.*|\[(\w+) +"((?:[^"\\\n]|\\.)*)"\s*\]|^([ \t]*\n)')


class Skipped(NamedTuple):
    """A line of a file that holds no record."""

    line: int
    text: str
    reason: str


@dataclass
class Source:
    """Lines that are read once, and what has been noticed on the way."""

    name: str
    unit: str = "line"
    lines: Iterator[Line] = field(default_factory=lambda: iter(()))
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_pbn: bool = False
    file_name: str = ""
    sha256: str = ""

    @cached_property
    def start(self) -> list[str]:
        """The first lines. They stay among the `lines`, to be read again."""
        start, used = [], 0
        while used < SAMPLE and (line := next(self.lines, None)):
            start.append(line)
            used += min(len(line[1].strip(" \t,;")), 200)
        self.lines = chain(start, self.lines)
        return [text for _, text in start]

    @property
    def sample(self) -> list[str]:
        """Those of the first lines that are not empty."""
        return [text for text in self.start if re.search(r"\w", text)]


def notes_on(skipped: Sequence[Skipped], unit: str) -> list[str]:
    """What the reader of a report should know about the lines that were skipped."""
    lines = [s for s in skipped if s.text]
    notes = [f"Skipped {unit} {s.line} ({s.reason}): {reprlib.repr(s.text)}" for s in lines[:5]]
    if len(lines) > 5:
        notes.append(f"Skipped {len(lines) - 5:,} more.")
    return notes


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[Source]:
    """The lines of a file, or of standard input for "-". Errors in reading them name the file."""
    kind_of(path, (str, os.PathLike), "The path", "the name of a file")
    source = Source("standard input" if path == "-" else Path(path).name)
    source.lines = _lines_of(path, source)
    try:
        yield source
    except ValueError as error:
        raise ValueError(f"{source.name}: {error}") from None
    for warning in source.warnings:
        warnings.warn(warning, stacklevel=4)


def _lines_of(path: str | os.PathLike[str], source: Source) -> Iterator[Line]:
    if path == "-" and sys.stdin is None:
        raise ValueError("it is closed, so there is nothing to read.")
    data = sys.stdin.buffer.read(MOST_BYTES + 1) if path == "-" else b""
    if (len(data) if path == "-" else Path(path).stat().st_size) > MOST_BYTES:
        raise ValueError(f"the file is larger than the limit of {MOST_BYTES // 10**6} MB.")
    data = data if path == "-" else Path(path).read_bytes()
    source.file_name = "" if path == "-" else source.name
    source.sha256 = hashlib.sha256(data).hexdigest()
    if data.startswith(b"PK\x03\x04"):
        yield from _workbook_lines(data, source)
        return
    text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace")
    start = text.read(LONGEST_ROW)
    text.seek(0)
    if re.search(r"[\x00-\x08]", start[:2000].rstrip("\x00")):
        raise ValueError("this is neither text nor an .xlsx workbook: save it as CSV or as .xlsx.")
    source.is_pbn = bool(re.search(r'(?im)^\s*\[Deal +"', start))
    if source.is_pbn:
        yield from _pbn_lines(text.read(), source)
    elif re.match(r'[\s\[]*\{\s*"', start):
        yield from _json_lines(text.read(), source)
    else:
        yield from _text_lines(text, source)


def _text_lines(text: io.TextIOWrapper, source: Source) -> Iterator[Line]:
    """A list that wraps over several lines is joined, and lists that share a line are parted."""
    held, start = "", 0
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_ROW), ""), 1):
        if len(line) == LONGEST_ROW:
            if len(LIST.findall(line)) < 2:
                raise ValueError(f"line {number} is over the limit of {LONGEST_ROW:,} characters.")
            line += text.readline()
        line = _tidied(line)
        if held and _goes_on(held, line):
            held += line
            continue
        if held:
            yield from _parted(start, held)
        held, start = "", number
        if line.lstrip().startswith("# "):
            source.skipped.append(Skipped(number, line.strip(), "a comment"))
        elif "(" in line or ("[" in line and not (line.count("[") == 1 and line.endswith("]\n"))):
            held = line
        else:
            yield number, line.rstrip("\n")
    yield from _parted(start, held)


def _tidied(line: str) -> str:
    if "\\u" in line:  # as JSON writes ♠
        line = re.sub(r"\\u([0-9a-c][0-9a-f]{3})", lambda code: chr(int(code[1], 16)), line)
    if "np." in line or "=" in line or "\x1b" in line:
        line = NOISE.sub(r"\1", line)
    return line if line.isascii() else unicodedata.normalize("NFKC", line).replace("、", ",")


def _goes_on(text: str, line: str) -> bool:
    """Does this line carry on the list that the text began?"""
    if text.lstrip().startswith("[1] "):
        return bool((margin := R_MARGIN.match(line)) and int(margin[1]) > 2)
    return text.rfind("[") > text.rfind("]") and "[" not in line and len(text) < LONGEST_ROW


def _parted(number: int, text: str) -> Iterator[Line]:
    """One line for each list in a list of lists, with an empty line wherever the outer one ends."""
    if text.lstrip().startswith("[1] "):
        text = R_MARGIN.sub("", text)
    if text.rfind("[") > text.rfind("]") and "\n" in text.strip():  # it never closed
        yield from enumerate(text.splitlines(), number)
        return
    lists = LIST.finditer(text[:LONGEST_ROW]) if text.count("[") + text.count("(") > 1 else []
    sizes = [len(found[0].replace(",", " ").split()) for found in lists]
    nested = len(sizes) > 1 and re.search(r"\[\s*(array\()?[\[(]|\(\s*\(", text[:200])
    if nested or (len(sizes) > 2 and max(sizes) > 1 and Counter(sizes)[max(sizes)] > 2):
        for i, found in enumerate(ITEM.finditer(text), 1):
            yield number, f"item {i}: {found[1]}"
            if found[2]:
                yield 0, ""
        yield 0, ""
    elif text:
        yield number, text.rstrip("\n").replace("\n", " ")


def as_line(cells: Iterable[Any]) -> str:
    """Values as one line of tabbed cells."""
    return "\t".join(" ".join(as_token(cell).split()) for cell in cells)


def as_token(value: Any) -> str:
    """A value as a file would have it. Anything with a rank and a suit is written as one card."""
    if isinstance(value, (list, tuple)) and not hasattr(value, "suit"):
        return f"[{', '.join(map(as_token, value))}]"
    if isinstance(value, (str, int, float)) or find_card(str(value)):
        return str(value)
    parts = {str(key).lower(): value[key] for key in value} if isinstance(value, Mapping) else {}
    rank, suit = (parts.get(key, getattr(value, key, None)) for key in ("rank", "suit"))
    rank = parts.get("value", parts.get("face")) if rank is None else rank
    if rank is None or suit is None:
        return str(value).removesuffix(" 00:00:00")
    return f"{getattr(rank, 'name', rank)}_of_{getattr(suit, 'name', suit)}"


def _json_lines(text: str, source: Source) -> Iterator[Line]:
    """One document, or one on each line. The keys of records become a header."""
    decoder, documents, end = json.JSONDecoder(object_hook=_card_or_record), [], 0
    try:
        while start := re.compile(r"\S").search(text, end):
            document, end = decoder.raw_decode(text, start.start())
            documents.append(document)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} is not valid JSON: {error.msg}.") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply to be a list of decks.") from None
    source.unit, keys = "record", dict[str, None]()
    records = _records_in(documents[0]) if len(documents) == 1 else documents
    for record in records:
        if isinstance(record, dict) and keys.keys() < record.keys():
            keys |= dict.fromkeys(sorted(record, key=natural_order))
    if keys:
        yield 0, as_line([*keys, "record"])
    for number, record in enumerate(records, 1):
        cells: list[Any] = []
        values = [record.get(key, []) for key in keys] if isinstance(record, dict) else [record]
        for value in values:
            is_hands = isinstance(value, list) and all(isinstance(part, list) for part in value)
            cells += value if is_hands and value else [value]
        yield number, as_line([*cells, f"record {number}"] if keys else cells)


def _card_or_record(record: dict[str, Any]) -> Any:
    """An object may be a card, or a deck that gives each card's place."""
    if "suit" in map(str.lower, record):
        return as_token(record)
    places = [place for place in record.values() if isinstance(place, int)]
    by_card = all(find_card(key) and not re.fullmatch("[cC][0-9]+", key) for key in record)
    if by_card and any(sorted(places) == [*range(k, k + len(record))] for k in (0, 1)):
        return sorted(record, key=record.__getitem__)
    return record


def _records_in(document: Any) -> list[Any]:
    if not isinstance(document, dict):
        is_table = isinstance(document, list) and not all(isinstance(x, str) for x in document)
        return document if is_table else [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    tables = [key for key in lists if any(isinstance(x, (list, dict)) for x in lists[key])]
    if len(tables) > 1:
        raise ValueError(f"both {tables[0]!r} and {tables[1]!r} could be the decks: keep one.")
    if tables:
        return lists[tables[0]]
    if not all(isinstance(value, dict) for value in document.values()):
        return [*lists.values()] if len(lists) > 2 else [document]
    parts = list(document.values())
    if len({frozenset(map(str, part.values())) for part in parts}) == 1:
        return parts
    return [{key: document[key].get(row) for key in document} for row in parts[0]]  # as pandas does


def natural_order(text: str) -> list[Any]:
    """A key that sorts "card2" before "card10"."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split("([0-9]{1,9})", text))]


def _workbook_lines(data: bytes, source: Source) -> list[Line]:
    """The rows of the sheet that has the most numbers and cards on it."""
    from openpyxl import load_workbook  # slow to import, and seldom needed

    sheets: dict[str, list[str]] = {}
    try:
        values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        formulas = load_workbook(io.BytesIO(data), read_only=True)
        for sheet, typed in zip(values.worksheets, formulas.worksheets, strict=True):
            for view in sheet, typed:
                view.reset_dimensions()  # some programs record a size that is too small
            sheets[sheet.title] = [
                as_line(map(_shown, row, formulas))
                for row, formulas in zip(sheet.values, typed.values, strict=True)
            ]
    except MemoryError:
        raise
    except Exception:  # a damaged workbook can fail in any of the libraries that unpack it
        raise ValueError("this is not a sound .xlsx workbook: save it as CSV or .xlsx.") from None
    sizes = {title: len(re.findall(r"[0-9]+", " ".join(rows))) for title, rows in sheets.items()}
    best = max(sheets, key=lambda title: (sizes[title], len(sheets[title])))
    for title in (title for title in sheets if title != best and any(sheets[title])):
        source.skipped.append(Skipped(1, title, "another whole sheet"))
        if sizes[title] > max(sizes[best] / 10, 20):
            other = f"To test {title!r}, save it as a file of its own."
            source.warnings.append(f"Only the sheet {best!r} was read. {other}")
    source.unit = "row"
    return list(enumerate(sheets[best], 1))


def _shown(value: Any, formula: Any) -> Any:
    """A cell's value. If none was saved, its formula."""
    return (formula or "") if value is None else value


def _pbn_lines(text: str, source: Source) -> Iterator[Line]:
    """Bridge deals, under their seats' names. A board played at several tables counts once."""
    boards: dict[str, tuple[int, str, dict[str, list[str]]]] = {}
    plays = 0
    for number, tags in _games(text):
        board, hands = f"board {tags.get('board') or f'at line {number}'}", _seated(tags["deal"])
        if tags["deal"].strip("?NESW:- "):
            boards.setdefault(f"{board} {hands}", (number, board, hands))
            plays += 1
        else:
            source.skipped.append(Skipped(number, board.capitalize(), "its deal is unknown"))
    if plays > len(boards):
        tables = f"The file records {plays:,} plays of {len(boards):,} boards"
        source.notes.append(f"{tables}; a board that was played at several tables counts once.")
    seats = mode([tuple(hands) for _, _, hands in boards.values()] or [COMPASS])
    yield 0, as_line(["Board", *seats])
    for number, board, hands in boards.values():
        yield number, as_line([board, *(" ".join(hands.get(seat, "?")) for seat in seats)])


def _games(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The line of each game's deal, and the game's tags. A value of # repeats the last game's."""
    tags, before = dict[str, str](), dict[str, str]()
    number, counted_to = 1, 0
    for piece in PIECE.finditer(text + "\n\n"):
        tag = (piece[1] or "").lower()
        if "deal" in tags and (piece[3] or (tag in tags and tag in ("event", "board", "deal"))):
            yield number, tags
            tags, before = {}, tags
        if tag:
            tags[tag] = before.get(tag, "") if piece[2] == "#" else piece[2].strip()
        if tag == "deal":
            number += text.count("\n", counted_to, piece.start())
            counted_to = piece.start()


def _seated(deal: str) -> dict[str, list[str]]:
    """The hands that are seen, from North round to West.

    >>> _seated("W:A..K. .Q..2 - -")
    {'North': ['2C', 'QH'], 'West': ['AS', 'KD']}
    """
    first, _, written = deal.upper().replace("10", "T").rpartition(":")
    start, hands = "NESW".find(first.strip()[:1] or "?"), {}
    for i, hand in enumerate(written.split() if start >= 0 else []):
        runs = zip(hand.strip("-").split("."), "SHDC????", strict=False)
        hands[(start + i) % 4] = [rank + suit for run, suit in runs for rank in run]
    if sum(map(bool, hands.values())) == 3:  # the fourth hand is whatever is left
        left = {r + s for r in "AKQJT98765432" for s in "SHDC"}.difference(*hands.values())
        hands = {seat: hands.get(seat) or sorted(left) for seat in range(4)}
    return {COMPASS[seat]: sorted(hands[seat]) for seat in sorted(hands) if hands[seat]}
