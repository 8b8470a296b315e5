"""The pages of a marking: feedback for each student, and the written answers for the teacher."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count

from cardlab.classroom.course import Cell, Lesson
from cardlab.classroom.handouts import FROM_EARLIER, ONE_PART, without_links
from cardlab.classroom.marking.gradebook import MISSING, Gradebook, Record, name_of
from cardlab.classroom.marking.marks import Work
from cardlab.classroom.marking.rerun import FAILED, NOT_MARKED, NOT_TRIED, PASSED
from cardlab.classroom.markup import Html, page, printable, tag

FEEDBACK_TITLE = "Marks for "
SIGNS = {PASSED: "✓", FAILED: "✗", NOT_TRIED: "○", NOT_MARKED: "?"}
LONGEST_NAME = 60  # characters, so that a file's name fits in 255 bytes in any script
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]+")
FOLDED = re.compile(r"<details.*?(</details>|\Z)", re.DOTALL)
STYLE = """
h2 { margin-bottom: 0; }
section + section { border-top: 1px solid #ccc; margin-top: 2em; }
.result, .words { border-left: 5px solid #888; padding: 2px 12px; margin: 12px 0; }
.result p { margin: 2px 0; }
.passed { border-color: #009e73; }
.failed { border-color: #d55e00; }
.message, .words { white-space: pre-wrap; }
.words { border-color: #0072b2; background: #f2f8fc; padding: 8px 12px; }
.words span { color: #666; font-size: 0.8em; }
.key { background: #eee; padding: 8px 12px; }
"""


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
        title = FEEDBACK_TITLE + record.name
        body = [part for lesson in book.assignment.lessons for part in _marks(book, record, lesson)]
        pages[f"{name}.html"] = page(title, STYLE, tag("h1", title), _totals(book, record), *body)
    return pages


def _totals(book: Gradebook, record: Record) -> Html:
    """They leave out the lessons with no marks, which may not have been set to everyone."""
    tasks = list(record.results)
    if not tasks:
        return Html()
    lessons = " and ".join(dict.fromkeys(name_of(task.lesson) for task in tasks))
    text = f"In {lessons}, you passed {record.count(tasks)} of {len(tasks)} exercises."
    if homework := [task for task in tasks if task in book.assignment.homework]:
        text += f" In the homework, you passed {record.count(homework)} of {len(homework)}."
    if open_questions := record.count(tasks, NOT_MARKED):
        text += f" Your teacher still has to mark {open_questions} of the {len(tasks)}."
    return tag("p", text)


def _marks(book: Gradebook, record: Record, lesson: Lesson | None) -> Iterator[Html]:
    yield tag("h2", lesson.title if lesson else "Other exercises")
    score = record.score(lesson)
    if score == MISSING:
        yield tag("p", "No notebook of yours was found. If you handed one in, tell your teacher.")
    elif isinstance(score, str):
        yield tag("p", "This lesson has not been marked. Ask your teacher.")
    else:
        tasks = book.assignment.lessons[lesson]
        works = [work for work in record.works if work.results.keys() & tasks]
        files = " and ".join(work.path for work in works)
        yield tag("p", f"{score} of {len(tasks)} passed, in {files}", class_="aside")
        for task in tasks:
            status = record.results[task].status
            name = tag("strong", f"{SIGNS[status]} ", tag("code", task.name), f": {status}")
            kind = tag("span", " (homework)" * (task in book.assignment.homework), class_="aside")
            message = tag("p", record.results[task].message, class_="message")
            yield tag("div", tag("p", name, kind), message, class_=f"result {status}")
        yield from (tag("p", note, class_="aside") for work in works for note in work.notes)


def answers_page(book: Gradebook) -> bytes:
    """Each text cell that is not the handout's, as it was typed, and each capstone's key."""
    works = sorted(book.works, key=lambda work: (book.owner(work) or work.path).casefold())
    sheets = [work.sheet for work in works if work.sheet]
    copies = Counter(text for sheet in sheets for text in {_plain(cell) for cell in sheet.texts})
    sections = []
    for work in works:
        keys = [tag("p", tag("strong", "Key. "), key, class_="key") for key in work.keys]
        if parts := [*_answers(book, work, copies), *keys]:
            heading = tag("h2", book.owner(work) or work.path)
            sections.append(tag("section", heading, tag("p", work.path, class_="aside"), *parts))
    about = "Here is each text cell that a student added or changed. Grey lines were given."
    if not book.assignment.is_handout:
        about += " Without --handout, your own text and an earlier release's are shown too."
    opening = tag("h1", "Written answers"), tag("p", about, class_="aside")
    return page("Written answers", STYLE, *opening, *sections or [tag("p", "There are none.")])


def _answers(book: Gradebook, work: Work, copies: Counter[str]) -> Iterator[Html]:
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
        if above and not original:
            question = FOLDED.sub("", without_links(above)).strip().split("\n\n")[-1]
            yield tag("p", re.sub(r"^#+ |\*\*", "", question), class_="aside")
        words = _as_typed(cell, set(original.splitlines()))
        if not book.assignment.is_handout and (times := copies[_plain(cell)]) > 2:
            words = tag("details", tag("summary", f"The same text is in {times} notebooks"), words)
        yield words
        above = ""


def _plain(cell: Cell) -> str:
    """A cell's text, apart from what a handout or an export may change in it."""
    return " ".join(without_links(cell.source).split())


def _as_typed(cell: Cell, given_lines: set[str]) -> Html:
    """Markdown would lose the stars of 17/54*16/53, so only pasted pictures are rendered."""
    lines = PICTURE.sub("the picture below", cell.source).split("\n")
    text = [tag("span", f"{line}\n") if line in given_lines else f"{line}\n" for line in lines]
    addresses = []
    for picture in cell.get("attachments", {}).values():
        for kind, data in picture.items():
            addresses.append(f"data:{kind};base64," + "".join(data).replace("\n", ""))
    pictures = PICTURE.findall(" ".join([cell.source, *addresses]))
    images = [tag("img", src=address, alt="A pasted picture") for address in pictures]
    return tag("div", *text, *images, class_="words")
