"""Which lesson a saved notebook is a copy of, and which edition of that lesson.

An edition is a lesson as one release had it, or as it is now. A notebook is a copy of the edition
with which it has the most text in common. Released editions are known by a digest of each line,
which tools/record_release.py keeps in releases.json.
"""

import json
import re
import zlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cardlab.classroom.course import Lesson, Notebook, course

RELEASES = Path(__file__).with_name("releases.json")
LINK = re.compile(r"\[([^\[\]]*)\]\((\w+\.(?:ipynb|md|csv))(?:#[^)\s]*)?\)")  # to a course's file
FEWEST_CHARACTERS = 80  # in common with a lesson, to be a copy of it: a line or two


class Digest(NamedTuple):
    """Enough to know a line again, and too little to read it."""

    length: int
    checksum: int


@dataclass(frozen=True)
class Edition:
    """`lines` has the digest of each line, with the number of links in that line."""

    lesson: Lesson
    exercises: tuple[str, ...]
    lines: dict[Digest, int]


def bare(line: str) -> str:
    """A line without its indentation and its links, which a handout may have taken out.

    >>> bare("  See the [glossary](glossary.md).")
    'See the glossary.'
    """
    return LINK.sub(r"\1", line).strip()


def digest(text: str) -> Digest:
    return Digest(len(text), zlib.crc32(text.encode(errors="replace")))


def lines_of(notebook: Notebook) -> dict[Digest, int]:
    """The digest of each line, with the number of links in that line."""
    lines = [line for cell in notebook.cells for line in cell.source.splitlines()]
    return {digest(bare(line)): len(LINK.findall(line)) for line in lines if line.strip()}


@cache
def editions() -> list[Edition]:
    """Every edition of every lesson, the newest first."""
    found = [Edition(lesson, lesson.exercises, lines_of(lesson.notebook)) for lesson in course()]
    lessons = {lesson.name: lesson for lesson in course()}
    releases = json.loads(RELEASES.read_text(encoding="utf-8"))
    for release in reversed(releases.values()):
        for name, record in release.items():
            exercises = tuple(record["exercises"].split())
            found.append(Edition(lessons[name], exercises, _unpack(record["lines"])))
    return found


def pack(lines: dict[Digest, int]) -> str:
    """Digests as releases.json holds them: length:checksum:links, in hexadecimal."""
    return " ".join(f"{line.length:x}:{line.checksum:x}:{links:x}" for line, links in lines.items())


def _unpack(text: str) -> dict[Digest, int]:
    lines = {}
    for word in text.split():
        length, checksum, links = (int(number, 16) for number in word.split(":"))
        lines[Digest(length, checksum)] = links
    return lines


@cache
def _distinctive_lines() -> set[Digest]:
    """The lines that only one lesson has ever had."""
    pairs = {(line, edition.lesson.name) for edition in editions() for line in edition.lines}
    lessons_with = Counter(line for line, _ in pairs)
    return {line for line, count in lessons_with.items() if count == 1}


def closest_edition(lines: Collection[Digest]) -> Edition | None:
    """The edition that has the most text in common with these lines. A tie goes to the newest."""
    distinctive = _distinctive_lines().intersection(lines)

    def in_common(edition: Edition) -> int:
        return sum(line.length for line in distinctive if line in edition.lines)

    closest = max(editions(), key=in_common)
    return closest if in_common(closest) >= FEWEST_CHARACTERS else None


def recognise(notebook: Notebook) -> Edition | None:
    """The edition that a notebook is a copy of, whatever its file is called."""
    return closest_edition(lines_of(notebook))
