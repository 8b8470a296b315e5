"""What the terminal says when a marking is over."""

from collections import Counter
from collections.abc import Sequence

from cardlab.classroom.marking.gradebook import Gradebook, name_of
from cardlab.classroom.marking.marks import Row
from cardlab.classroom.marking.rerun import FAILED, NOT_TRIED, PASSED
from cardlab.classroom.marking.tables import printable


def how_many(rows: Sequence[Row]) -> str:
    marked = sum(row.is_marked for row in rows)
    remarked = sum(bool(row.remarks) for row in rows)
    line = f"Marked {marked} of {len(rows)} notebooks; {remarked} have remarks."
    if interrupted := sum(row.is_interrupted for row in rows):
        line += f" {interrupted} were interrupted."
    return line


def not_counted(rows: Sequence[Row], book: Gradebook, others: dict[str, str]) -> list[str]:
    """Whatever was handed in and has not reached the gradebook, under a heading for each kind."""
    kinds = {
        "Not marked, in whole or in part:": [
            f"{row.notebook}: {' '.join(row.remarks)}" for row in rows if row.needs_a_look
        ],
        "Counted for nobody. Put one student's name in each path, and mark again:": book.strays,
        "Handed in more than once. To leave a copy out, such as a late one, move it away:": [
            f"{record.name}: {choice}"
            for record in book.records
            for choice in record.choices_of_copy()
        ],
        "Other files, which were not marked:": [f"{path} {why}." for path, why in others.items()],
    }
    lines = []
    for heading, items in kinds.items():
        if items:
            lines += [heading, *(f"  {item}" for item in items)]
    return lines


def what_totals_count(book: Gradebook) -> list[str]:
    """Marking cannot know who was set which lesson, so it says what it has assumed."""
    lines = []
    for lesson in book.lessons:
        without = sum(lesson not in record.scores for record in book.records)
        if without:
            lines.append(f"  {name_of(lesson)}: no marks for {without} of {len(book.records)}")
    if not lines:
        return []
    return [
        'In the gradebook, every student\'s "out of" counts these lessons.',
        "If one was set to only some students, mark it from a folder of its own:",
        *lines,
    ]


def most_missed(rows: Sequence[Row]) -> str:
    """The five exercises that the most notebooks did not pass, with their commonest diagnoses."""
    results = [pair for row in rows for pair in row.results.items()]
    marks = Counter((name, result.status) for name, result in results)
    missed = Counter(name for name, result in results if result.status in (FAILED, NOT_TRIED))
    if not missed:
        any_passed = any(row.passed for row in rows)
        return (
            "No exercise that was marked was missed." if any_passed else "No exercise was marked."
        )
    lines = ["The most missed, up to five:"]
    for name, count in missed.most_common(5):
        how = f"{marks[name, FAILED]} failed, {marks[name, NOT_TRIED]} not tried"
        lines.append(f"  {name}: missed by {count} of {count + marks[name, PASSED]} ({how})")
        failures = [
            result for other, result in results if other == name and result.status == FAILED
        ]
        causes = Counter(result.cause for result in failures if result.cause)
        lines += [f"      {times} × {printable(cause)}" for cause, times in causes.most_common(1)]
    return "\n".join(lines)
