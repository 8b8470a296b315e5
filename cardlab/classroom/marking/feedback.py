"""A page for each student, with their own marks and what each check said, and nothing else."""

import re

from cardlab.classroom.marking.gradebook import Gradebook, Record, name_of
from cardlab.classroom.marking.tables import printable
from cardlab.classroom.templating import fill

LONGEST_NAME = 60  # characters, so that a file's name fits in 255 bytes in any script


def feedback_pages(book: Gradebook) -> dict[str, bytes]:
    """Each page's file name and content."""
    pages = {}
    taken: set[str] = set()
    for record in book.records:
        stem = _file_name(record.name)
        name = stem
        copies = 1
        while name.casefold() in taken:  # Windows and macOS take ann and Ann for one file
            copies += 1
            name = f"{stem} {copies}"
        taken.add(name.casefold())
        pages[f"{name}.html"] = _page(book, record)
    return pages


def _page(book: Gradebook, record: Record) -> bytes:
    """Its totals leave out the lessons with no marks, which may not have been set to everyone."""
    scores = record.scores.values()
    return fill(
        "feedback.html",
        book=book,
        record=record,
        marked=[name_of(lesson) for lesson in book.lessons if lesson in record.scores],
        out_of=sum(len(score.results) for score in scores),
        homework_out_of=sum(len(score.homework) for score in scores),
    )


def _file_name(student: str) -> str:
    """A student's name, without what some system does not allow in the name of a file.

    >>> _file_name("../Lee, Ann?")
    '_Lee, Ann_'
    """
    allowed = re.sub(r'[<>:"/\\|?*]', "_", printable(student))
    return allowed[:LONGEST_NAME].strip(". ") or "student"
