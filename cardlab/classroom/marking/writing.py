"""Find what a student wrote in a notebook's text cells, and the question that it answers."""

import re
import textwrap
from dataclasses import dataclass
from functools import cache
from typing import Any

from cardlab.classroom.course import Notebook
from cardlab.classroom.editions import Digest, Edition, bare, digest, editions, lines_of

# A block of code, a table, or else one line. Each is wholly ours, or it is the student's.
PIECE = re.compile(r"^ *```.*?^ *```|(?:^\|[^\n]*\n?)+|^[^\n]*$", re.MULTILINE | re.DOTALL)
FOLDED = re.compile(r"<details.*?(</details>|\Z)|</details>", re.DOTALL)
SHORTEST_QUESTION = 20  # characters: a shorter line of ours could be in a student's by accident


@dataclass
class Answer:
    """A student's words, and the lesson's words above them. All three texts are Markdown."""

    heading: str
    question: str
    words: str
    pictures: dict[str, Any]  # those pasted into the cell, by name


def answers_in(notebook: Notebook, edition: Edition | None) -> list[Answer]:
    """Everything in the text cells that no edition of any lesson has."""
    changed = set(edition.lines) - set(lines_of(notebook)) if edition else set()
    answers = []
    heading = ""
    question = ""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            continue
        for index, (ours, theirs) in enumerate(_exchanges(cell.source, changed)):
            if ours:
                question = ours if index == 0 else f"{question}\n{ours}"
                heading = _last_heading(ours) or heading
            if theirs:
                pictures = cell.get("attachments", {})
                answers.append(Answer(heading, _as_question(question), theirs, pictures))
                question = ""
    return answers


def _exchanges(source: str, changed: set[Digest]) -> list[tuple[str, str]]:
    """A cell as pairs: some of our text, and then some of the student's. Either may be empty."""
    pairs: list[tuple[list[str], list[str]]] = [([], [])]
    for piece in PIECE.findall(source):
        ours, theirs = _split(piece, changed)
        if ours and pairs[-1][1]:
            pairs.append(([], []))
        our_lines, their_lines = pairs[-1]
        if ours:
            our_lines.append(ours)
        if theirs:
            their_lines.append(theirs)
        if not piece.strip():
            (their_lines or our_lines).append("")
    return [(_joined(ours), _joined(theirs)) for ours, theirs in pairs]


def _split(piece: str, changed: set[Digest]) -> tuple[str, str]:
    """Our part of a piece, and the student's. They may have typed inside one of our lines."""
    if not piece.strip():
        return "", ""
    if all(digest(bare(line)) in _our_lines() for line in piece.splitlines() if line.strip()):
        return piece, ""
    text = bare(piece)
    for length in sorted({line.length for line in changed}, reverse=True):
        if SHORTEST_QUESTION <= length < len(text) and "\n" not in text:
            typed = len(text) - length
            for start in range(length, -1, -1):
                ours = text[:start] + text[start + typed :]
                if digest(ours) in changed:
                    return ours, text[start : start + typed].strip()
    return "", piece


@cache
def _our_lines() -> set[Digest]:
    return {line for edition in editions() for line in edition.lines}


def _joined(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(lines)).strip("\n")


def _last_heading(text: str) -> str:
    headings = re.findall(r"(?m)^#{1,3} (.+)", text)
    return headings[-1] if headings else ""


def _as_question(text: str) -> str:
    """Our text without its folded answer, its links, and whatever is above its last heading."""
    shown = FOLDED.sub("", text)
    below_heading = re.split(r"(?m)^#{1,3} .+", shown)[-1]
    return bare(below_heading)
