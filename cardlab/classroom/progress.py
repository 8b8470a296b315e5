"""How far a learner has come, read from the lessons that they have saved."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from cardlab.arguments import kind_of
from cardlab.classroom.course import Lesson, Notebook, checks_in, read_notebook, recognise


@dataclass(frozen=True)
class Saved:
    """A learner's saved lesson. Each exercise has the sign of its mark, and most have a heading."""

    file: str
    title: str
    signs: dict[str, str]
    headings: dict[str, str]

    @property
    def to_do(self) -> list[str]:
        return [name for name, sign in self.signs.items() if sign != "✓"]


@dataclass(frozen=True)
class Progress:
    """How far each saved lesson has come, and where to go on."""

    saved: list[Saved]

    def __repr__(self) -> str:
        return "\n".join(f"{before}{title}{after}" for before, _, title, after in self._lines())

    def _repr_html_(self) -> str:
        return "<br>".join(
            f'{before}<a href="{link}">{escape(title)}</a>{escape(after)}' if link else before
            for before, link, title, after in self._lines()
        )

    def _lines(self) -> Iterator[tuple[str, str, str, str]]:
        """Each line's opening, the address and title of its link, and its end."""
        furthest = 0
        for i, lesson in enumerate(self.saved):
            signs = "".join(lesson.signs.values())
            count = f"{signs.count('✓')} of {len(signs)} passed"
            yield "", quote(lesson.file), lesson.title, f": {signs} {count}"
            furthest = i if signs.strip("○") else furthest
        # Go on from the furthest lesson that was begun, and only then go back.
        unfinished = [lesson for lesson in self.saved[furthest:] + self.saved if lesson.to_do]
        if not unfinished:
            yield "Every exercise is passed." if self.saved else "No lesson is here.", "", "", ""
            return
        lesson = unfinished[0]
        if set(lesson.signs.values()) == {"○"}:  # its opening has still to be read
            yield "Go on with ", quote(lesson.file), lesson.title, ", from the top."
            return
        heading = lesson.headings.get(lesson.to_do[0], lesson.to_do[0])
        link = f"{quote(lesson.file)}#{quote(heading.replace(' ', '-'), safe=':()')}"
        yield "Go on with ", link, lesson.title, f", at “{heading}”."
        yield "There, click on its code, and choose Run → Run All Above Selected Cell.", "", "", ""


def show_progress(folder: str | os.PathLike[str] = ".") -> Progress:
    """How far the lessons that are saved in a folder have come, and where to go on."""
    if not Path(kind_of(folder, (str, os.PathLike), "The folder", "a path")).is_dir():
        raise ValueError(f"The folder must be one that exists, not {os.fspath(folder)!r}.")
    best: dict[str, Saved] = {}
    for path in sorted(Path(folder).glob("*.ipynb")):
        with suppress(OSError, ValueError):  # one damaged file must not hide the others
            notebook = read_notebook(path)
            if (lesson := recognise(notebook)) and lesson.exercises:
                copy = _saved(path.name, lesson, notebook)
                if lesson.name not in best or len(copy.to_do) < len(best[lesson.name].to_do):
                    best[lesson.name] = copy
    return Progress([best[name] for name in sorted(best)])


def _saved(file: str, lesson: Lesson, notebook: Notebook) -> Saved:
    signs, headings = dict.fromkeys(lesson.exercises, "○"), dict[str, str]()
    for name, cell in checks_in(notebook):
        shown = re.search(r"✓(?= Passed)|✗(?= Not yet)", str(cell.get("outputs")))
        if shown and signs.get(name) in ("○", "✗"):
            signs[name] = shown[0]
        above = notebook.cells[: notebook.cells.index(cell)]
        if found := re.findall(r"(?m)^### (.+)", "\n".join(c.source for c in above)):
            headings.setdefault(name, found[-1].strip())
    return Saved(file, lesson.title, signs, headings)
