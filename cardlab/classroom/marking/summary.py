"""What the terminal says when a marking is over."""

from collections import Counter

from cardlab.classroom.marking.gradebook import Gradebook, name_of
from cardlab.classroom.marking.marks import INTERRUPTED, Work
from cardlab.classroom.marking.rerun import FAILED, NOT_TRIED, PASSED
from cardlab.classroom.marking.roster import Roster


def how_many(works: list[Work]) -> str:
    reasons = Counter(work.why_not_marked for work in works)
    remarked = sum(bool(work.shortfalls or work.notes or work.remarks) for work in works)
    line = f"Marked {reasons['']} of {len(works)} notebooks; {remarked} have remarks."
    return f"{line} {reasons[INTERRUPTED]} were interrupted." if reasons[INTERRUPTED] else line


def to_look_at(book: Gradebook, roster: Roster | None) -> list[str]:
    """What was set, and whatever has not reached the gradebook, under a heading for each kind."""
    source = "the handout" if book.assignment.is_handout else "any copy, as there is no --handout"
    finished = [work for work in book.works if work.why_not_marked != INTERRUPTED]
    kinds = {
        f"Everyone is marked out of the exercises in {source}:": _what_was_set(book),
        "Rows of the roster that are no students:": [
            f"row {row.number}: {', '.join(filter(None, row.cells)).strip():.60}"
            for row in (roster.left_out if roster else [])
        ],
        "Not marked, in whole or in part:": [
            f"{work.path}: {sentence}" for work in finished for sentence in work.shortfalls
        ],
        "Counted for nobody. Put one student's name in each path, and mark again:": [
            f"{work.path}: {book.why_nobodys(work)}" for work in book.works if not book.owner(work)
        ],
        "Handed in more than once. To leave a copy out, such as a late one, move it away:": [
            f"{record.name}: {sentence}" for record in book.records for sentence in record.repeats()
        ],
        "Other files, which were not marked:": [f"{p} {why}." for p, why in book.others.items()],
    }
    lines = []
    for heading, items in kinds.items():
        if items:
            lines += [heading, *(f"  {item}" for item in items)]
    return lines


def _what_was_set(book: Gradebook) -> list[str]:
    lines = []
    for lesson, tasks in book.assignment.lessons.items():
        line = f"{name_of(lesson)}: {', '.join(task.name for task in tasks)}"
        without = sum(isinstance(record.score(lesson), str) for record in book.records)
        lines.append(f"{line}; no marks for {without} of {len(book.records)}" if without else line)
    return lines


def most_missed(works: list[Work]) -> list[str]:
    """The five exercises that the most notebooks did not pass, with their commonest diagnoses."""
    results = [(task.name, result) for work in works for task, result in work.results.items()]
    marks = Counter((name, result.status) for name, result in results)
    missed = Counter(name for name, result in results if result.status in (FAILED, NOT_TRIED))
    if not missed:
        any_passed = any(work.passed for work in works)
        return [
            "No exercise that was marked was missed." if any_passed else "No exercise was marked."
        ]
    lines = ["The most missed, up to five:"]
    for name, count in missed.most_common(5):
        how = f"{marks[name, FAILED]} failed, {marks[name, NOT_TRIED]} not tried"
        lines.append(f"  {name}: missed by {count} of {count + marks[name, PASSED]} ({how})")
        failures = [result for other, result in results if (other, result.status) == (name, FAILED)]
        causes = Counter(result.cause for result in failures if result.cause)
        lines += [f"      {times} × {cause}" for cause, times in causes.most_common(1)]
    return lines
