"""How far a learner has come, read from the lessons that they have saved."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote

from cardlab.arguments import kind_of
from cardlab.classroom.course import (
    PRIMERS,
    Cell,
    Lesson,
    Notebook,
    course,
    exercises_of,
    has_tag,
    lesson_of,
    part_of,
    read_notebook,
)

PASSED = "✓"
NOT_TRIED = "○"
WORST_TO_BEST = "○✗✓"
SIGN = re.compile(r"✓(?= Passed)|✗(?= Not yet)|○(?= Not tried)")
HEADING = re.compile(r"(?m)^### +(.*\S)")  # of the size that exercises have


@dataclass(frozen=True)
class Saved:
    """A learner's saved lesson. Each exercise has the sign of its mark, and a heading."""

    file: str
    lesson: Lesson
    signs: dict[str, str]
    headings: dict[str, str]
    part: int | None = None

    @property
    def passed(self) -> int:
        return list(self.signs.values()).count(PASSED)

    @property
    def to_do(self) -> list[str]:
        return [name for name, sign in self.signs.items() if sign != PASSED]

    @property
    def is_begun(self) -> bool:
        return any(sign != NOT_TRIED for sign in self.signs.values())


@dataclass(frozen=True)
class Progress:
    """How far each saved lesson has come, and where to go on."""

    saved: list[Saved]
    unreadable: list[str]

    def __repr__(self) -> str:
        return unescape(re.sub(r"</?a\b.*?>", "", self._repr_html_().replace("<br>", "\n")))

    def _repr_html_(self) -> str:
        counts = [_count(copy) for copy in self.saved]
        return "<br>".join([*counts, *map(escape, self.unreadable), *_advice(self.saved)])


def show_progress(folder: str | os.PathLike[str] = ".") -> Progress:
    """How far the lessons that are saved in a folder have come, and where to go on."""
    kind_of(folder, (str, os.PathLike), "The folder", "a path")
    if not Path(folder).is_dir():
        raise ValueError(f"The folder must be one that exists, not {os.fspath(folder)!r}.")
    copies = []
    unreadable = []
    for path in sorted(Path(folder).glob("[!.]*.ipynb")):
        try:
            notebook = read_notebook(path)
        except (OSError, ValueError) as error:
            unreadable.append(f"{path.name} could not be read. {error}")
        else:
            if lesson := lesson_of(notebook):
                copies.append(_read_marks(path.name, lesson, notebook))
    return Progress(_best_of_each_lesson(copies), unreadable)


def _best_of_each_lesson(copies: list[Saved]) -> list[Saved]:
    """A part that was handed out alone has a line of its own."""
    best: dict[tuple[int, int], Saved] = {}
    for copy in sorted(copies, key=lambda copy: (copy.passed, copy.is_begun), reverse=True):
        if copy.signs:
            best.setdefault((course().index(copy.lesson), copy.part or 0), copy)
    return [best[place] for place in sorted(best)]


def _read_marks(file: str, lesson: Lesson, notebook: Notebook) -> Saved:
    signs: dict[str, str] = {}
    headings: dict[str, str] = {}
    heading = ""
    for cell in notebook.cells:
        if cell.cell_type != "code":
            heading = [heading, *HEADING.findall(cell.source)][-1]
            continue
        shown = _signs_shown(cell)  # in the order of the cell's checks
        for name in exercises_of(cell):
            sign = next(shown, NOT_TRIED)
            if has_tag(cell, "exercise") or name in lesson.exercises:
                headings.setdefault(name, heading or name)
                signs[name] = max(sign, signs.get(name, sign), key=WORST_TO_BEST.index)
    return Saved(file, lesson, signs, headings, part_of(notebook))


def _signs_shown(cell: Cell) -> Iterator[str]:
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        text = data.get("text/html") or data.get("text/plain") or output.get("text", "")
        yield from SIGN.findall(str(text))


def _link(before: str, copy: Saved, after: str, heading: str = "") -> str:
    """A line of HTML, with a link to a saved lesson in its middle."""
    address = quote(copy.file, errors="replace")
    if heading:
        address += "#" + quote(heading.replace(" ", "-"), safe=":()")
    title = f"{copy.lesson.title}, part {copy.part}" if copy.part else copy.lesson.title
    return f'{before}<a href="{address}">{escape(title)}</a>{escape(after)}'


def _count(copy: Saved) -> str:
    if copy.lesson.is_primer and not copy.is_begun:
        return _link("", copy, ": a primer (skip it only if you know its subject)")
    signs = "".join(copy.signs.values())
    return _link("", copy, f": {signs} {copy.passed} of {len(signs)} passed")


def _advice(saved: list[Saved]) -> list[str]:
    """Go on from the furthest lesson that was begun. Only then go back, and never to a primer."""
    if not saved:
        return ["No lesson is here."]
    furthest = max((i for i, copy in enumerate(saved) if copy.is_begun), default=0)
    behind = [copy for copy in saved[:furthest] if not copy.lesson.is_primer]
    unfinished = [copy for copy in saved[furthest:] + behind if copy.to_do]
    if unfinished:
        return _go_on(unfinished)
    if any(copy.to_do for copy in saved):
        return ["Every exercise outside the primers is passed."]
    return ["Every exercise is passed."]


def _go_on(unfinished: list[Saved], opening: str = "Go on with ") -> list[str]:
    """Where to take up the first of these lessons, and what follows it if it may be skipped."""
    if not unfinished:
        return []
    copy, *later = unfinished
    if copy.is_begun:
        heading = copy.headings[copy.to_do[0]]
        return [
            _link(opening, copy, f", at “{heading}”.", heading),
            "There, click on its code, and choose Run → Run All Above Selected Cell.",
        ]
    if copy.lesson.is_primer:
        offer = _link(opening, copy, f", or skip it if you know {PRIMERS[copy.lesson.number]}.")
        return [offer, *_go_on(later, "Then go on with ")]
    return [_link(opening, copy, ", from the top.")]
