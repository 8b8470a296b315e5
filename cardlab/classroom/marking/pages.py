"""The pages of a marking: feedback for each student, and the written answers for the teacher."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count

from cardlab.classroom.course import Cell
from cardlab.classroom.handouts import FROM_EARLIER, ONE_PART, without_links
from cardlab.classroom.marking.gradebook import Gradebook, Record, name_of
from cardlab.classroom.marking.marks import Work
from cardlab.classroom.marking.rerun import NOT_MARKED
from cardlab.messages import printable
from cardlab.pages import render

FEEDBACK_TITLE = "Marks for "
LONGEST_NAME = 60  # characters, so that a file's name fits in 255 bytes in any script
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]+")
FOLDED = re.compile(r"<details.*?(</details>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Answer:
    """A text cell that is not the handout's."""

    question: str  # the paragraph above it
    lines: list[str]
    given: set[str]  # the lines that the cell had when it was handed out
    pictures: list[str]  # as addresses that hold the data
    copies: int  # how many notebooks have the same text


def feedback_pages(book: Gradebook) -> dict[str, bytes]:
    """Each page's file name and content. It has one student's marks, and nothing else."""
    pages = {}
    taken = set()  # Windows and macOS take ann and Ann for one file
    for record in book.records:
        stem = re.sub(r'[<>:"/\\|?*]', "_", printable(record.name))[:LONGEST_NAME]
        stem = stem.strip(". ") or "student"
        names = chain([stem], (f"{stem} {number}" for number in count(2)))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        pages[f"{name}.html"] = render(
            "classroom/marking/feedback.html",
            title=FEEDBACK_TITLE + record.name,
            totals=_totals(book, record),
            record=record,
            assignment=book.assignment,
        )
    return pages


def _totals(book: Gradebook, record: Record) -> str:
    """They leave out the lessons with no marks, which may not have been set to everyone."""
    tasks = list(record.results)
    if not tasks:
        return ""
    lessons = " and ".join(dict.fromkeys(name_of(task.lesson) for task in tasks))
    text = f"In {lessons}, you passed {record.count(tasks)} of {len(tasks)} exercises."
    if homework := [task for task in tasks if task in book.assignment.homework]:
        text += f" In the homework, you passed {record.count(homework)} of {len(homework)}."
    if open_questions := record.count(tasks, NOT_MARKED):
        text += f" Your teacher still has to mark {open_questions} of the {len(tasks)}."
    return text


def answers_page(book: Gradebook) -> bytes:
    """Each text cell that is not the handout's, as it was typed, and each capstone's key."""
    works = sorted(book.works, key=lambda work: (book.owner(work) or work.path).casefold())
    sheets = [work.sheet for work in works if work.sheet]
    copies = Counter(text for sheet in sheets for text in {_plain(cell) for cell in sheet.texts})
    return render(
        "classroom/marking/answers.html",
        title="Written answers",
        is_handout=book.assignment.is_handout,
        sections=[(book.owner(w) or w.path, w, list(_answers(book, w, copies))) for w in works],
    )


def _answers(book: Gradebook, work: Work, copies: Counter[str]) -> Iterator[Answer]:
    if not work.sheet:
        return
    if book.assignment.is_handout:
        given = [cell for sheet in book.assignment.originals_of(work.sheet) for cell in sheet.texts]
    else:
        given = work.lesson.notebook.cells if work.lesson else []
    given_texts = {ONE_PART, FROM_EARLIER, *map(_plain, given)}
    by_id = {cell.get("id"): cell.source for cell in given}
    above = ""
    for cell in work.sheet.texts:
        if _plain(cell) in given_texts or not _plain(cell):
            above = cell.source or above
            continue
        original = by_id.get(cell.get("id"), "")
        yield Answer(
            question="" if original else _last_paragraph(above),
            lines=PICTURE.sub("the picture below", cell.source).split("\n"),
            given=set(original.splitlines()),
            pictures=_pictures_in(cell),
            copies=copies[_plain(cell)],
        )
        above = ""


def _plain(cell: Cell) -> str:
    """A cell's text, apart from what a handout or an export may change in it."""
    return " ".join(without_links(cell.source).split())


def _last_paragraph(markdown: str) -> str:
    paragraph = FOLDED.sub("", without_links(markdown)).strip().split("\n\n")[-1]
    return re.sub(r"^#+ |\*\*", "", paragraph)


def _pictures_in(cell: Cell) -> list[str]:
    addresses = []
    for picture in cell.get("attachments", {}).values():
        for kind, data in picture.items():
            addresses.append(f"data:{kind};base64," + "".join(data).replace("\n", ""))
    return PICTURE.findall(" ".join([cell.source, *addresses]))
