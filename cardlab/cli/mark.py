"""`cardlab mark`"""

import argparse
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from cardlab.arguments import one_of
from cardlab.classroom.marking import tables
from cardlab.classroom.marking.answers import answers_page
from cardlab.classroom.marking.feedback import feedback_pages
from cardlab.classroom.marking.gradebook import Gradebook, make_gradebook
from cardlab.classroom.marking.marks import Row, mark_all, settings_for
from cardlab.classroom.marking.roster import read_roster
from cardlab.classroom.marking.saving import Saver, try_folder
from cardlab.classroom.marking.submissions import Submissions, find_submissions

STOPPING = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # no system has all four
INTERRUPTED = 130


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default="marks.csv", help="marks.csv, or an .xlsx")
    parser.add_argument("--roster", type=Path, metavar="FILE", help="the class list: CSV or .xlsx")
    parser.add_argument("--feedback", type=Path, metavar="FOLDER", help="for each student's page")
    parser.add_argument("--exercises", type=Path, metavar="FILE", help="your own exercises' module")
    parser.add_argument(
        "--timeout", type=int, default=60, help="seconds for one statement; default: 60"
    )


def run(args: argparse.Namespace) -> int:
    """Run every notebook below FOLDER again, and write the marks by notebook and by student.

    This runs your students' code with your rights: it can read and change whatever you can. Mark
    in an account or on a machine that holds nothing private.
    """
    one_of(args.output.suffix.lower(), "The ending of --output", (".csv", ".xlsx"))
    found = find_submissions(args.folder)
    roster = read_roster(args.roster) if args.roster else None
    settings = settings_for(args.exercises, args.timeout)
    _try_outputs(args.output, args.feedback)
    others = _other_files(found, args)

    with _stopped_by_signals() as stop:
        rows = mark_all(found, settings, stop)
        book = make_gradebook(rows, others, roster)
        saved = _save(rows, book, args.output, args.feedback)

    for line in [_count(rows), *saved, *_needs_a_look(rows, book, others)]:
        print(tables.printable(line))
    print(tables.most_missed(rows))
    return INTERRUPTED if any(row.is_interrupted for row in rows) else 0


def _try_outputs(output: Path, feedback: Path | None) -> None:
    try_folder(output.parent, output)
    if output.is_dir():
        raise ValueError(f"{output} is a folder: name a file for the marks.")
    if feedback:
        try_folder(feedback, feedback)


def _other_files(found: Submissions, args: argparse.Namespace) -> dict[str, str]:
    """The files that are not marked, with why not. The teacher's own need no mention."""
    results = re.compile(rf"{re.escape(args.output.stem)}(-students|-answers)?(-(old|new)\d+)?")
    others = {}
    for path, reason in found.others.items():
        folder = path.parent.resolve()
        is_result = folder == args.output.parent.resolve() and results.fullmatch(path.stem)
        is_feedback = args.feedback and folder == args.feedback.resolve() and path.suffix == ".html"
        is_given = path.name in [file.name for file in (args.roster, args.exercises) if file]
        if not (is_result or is_feedback or is_given):
            others[found.name_of(path)] = reason
    return others


@contextmanager
def _stopped_by_signals() -> Iterator[threading.Event]:
    """An event that Ctrl-C sets, in place of raising an error in the middle of the writing."""
    stop = threading.Event()

    def handle(*_: object) -> None:
        if not stop.is_set():
            with suppress(OSError):  # print is not safe in a handler, and the terminal may be gone
                os.write(sys.stderr.fileno(), b"\nStopping, and saving what is finished.\n")
        stop.set()

    numbers = [getattr(signal, name) for name in STOPPING if hasattr(signal, name)]
    # What is ignored stays ignored, as under nohup.
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, handle) for number in heeded}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _save(rows: Sequence[Row], book: Gradebook, output: Path, feedback: Path | None) -> list[str]:
    """Write the results, and return the lines that say where they are."""
    saver = Saver()
    by_notebook = tables.as_file(tables.notebooks_table(rows), output.suffix)
    by_student = tables.as_file(tables.students_table(book), output.suffix)
    written = [
        saver.save(output, by_notebook),
        saver.save(output.with_stem(f"{output.stem}-students"), by_student),
    ]
    if page := answers_page(rows):
        written.append(saver.save(output.with_name(f"{output.stem}-answers.html"), page))
    lines = [f"Wrote {', '.join(map(str, written))}."]
    if feedback:
        for name, page in feedback_pages(book).items():
            saver.save(feedback / name, page)
        lines.append(f"Wrote a page for each student in {feedback}: {len(book.records)} in all.")
    return lines + saver.detours


def _count(rows: Sequence[Row]) -> str:
    marked = sum(row.is_marked for row in rows)
    remarked = sum(bool(row.remarks) for row in rows)
    line = f"Marked {marked} of {len(rows)} notebooks; {remarked} have remarks."
    if interrupted := sum(row.is_interrupted for row in rows):
        line += f" {interrupted} were interrupted."
    return line


def _needs_a_look(rows: Sequence[Row], book: Gradebook, others: dict[str, str]) -> list[str]:
    """Whatever was handed in and has not reached the gradebook, under a heading for each kind."""
    kinds = {
        "Not marked, in whole or in part:": [
            f"{row.notebook}: {' '.join(row.remarks)}" for row in rows if row.needs_a_look
        ],
        "Counted for nobody. Put one student's name in each path, and mark again:": book.strays,
        "Other files, which were not marked:": [f"{path} {why}." for path, why in others.items()],
    }
    lines = []
    for heading, items in kinds.items():
        if items:
            lines += [heading, *(f"  {item}" for item in items)]
    return lines
