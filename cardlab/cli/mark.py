"""`cardlab mark`"""

import argparse
from pathlib import Path

from cardlab.classroom.marking import summary
from cardlab.classroom.marking.gradebook import make_gradebook
from cardlab.classroom.marking.marks import mark_all, settings_for
from cardlab.classroom.marking.outputs import Outputs
from cardlab.classroom.marking.roster import read_roster
from cardlab.classroom.marking.stopping import stopped_by_signals
from cardlab.classroom.marking.submissions import find_submissions
from cardlab.classroom.marking.tables import printable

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
    found = find_submissions(args.folder)
    roster = read_roster(args.roster) if args.roster else None
    settings = settings_for(args.exercises, args.timeout)
    outputs = Outputs(args.output, args.feedback)
    outputs.try_now()

    teachers = [file.name for file in (args.roster, args.exercises) if file]
    others = {
        found.name_of(path): reason
        for path, reason in found.others.items()
        if path.name not in teachers and not outputs.include(path)
    }
    with stopped_by_signals() as stop:
        rows = mark_all(found, settings, stop)
        book = make_gradebook(rows, others, roster)
        saved = outputs.save(rows, book)

    lines = [summary.how_many(rows), *saved]
    lines += summary.not_counted(rows, book, others)
    lines += summary.what_totals_count(book)
    for line in lines:
        print(printable(line))
    print(summary.most_missed(rows))
    return INTERRUPTED if any(row.is_interrupted for row in rows) else 0
