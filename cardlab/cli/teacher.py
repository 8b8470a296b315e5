"""The commands for a teacher: `cardlab handout`, `mark` and `worksheet`."""

import argparse
from pathlib import Path

from cardlab.classroom import handouts, lessons
from cardlab.classroom.marking import summary
from cardlab.classroom.marking.gradebook import make_gradebook
from cardlab.classroom.marking.marks import mark_all, settings_for
from cardlab.classroom.marking.outputs import Outputs
from cardlab.classroom.marking.roster import read_roster
from cardlab.classroom.marking.stopping import stopped_by_signals
from cardlab.classroom.marking.submissions import find_submissions
from cardlab.classroom.marking.tables import printable
from cardlab.files import write_whole
from cardlab.pictures import worksheet
from cardlab.twentyfour.hardness import LEVELS

INTERRUPTED = 130


def handout_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lessons", help="such as P1,02; default: all")
    parser.add_argument(
        "--install-from", metavar="ADDRESS", help="for pip, where cardlab is missing"
    )
    parser.add_argument("--no-solutions", action="store_true", help="keep only the hints")
    parser.add_argument("--html", action="store_true", help="write pages to read, not notebooks")


def run_handout(args: argparse.Namespace) -> None:
    """Write the notebooks that a class is given. Nothing is overwritten."""
    solutions = not args.no_solutions
    files = handouts.handout(args.lessons, args.install_from, solutions, args.html)
    written = lessons.write_missing(args.folder, files)
    print(f"Wrote to {args.folder}: {', '.join(written) or 'nothing'}.")
    others = [name for name in files if (args.folder / name).read_bytes() != files[name]]
    if others:
        print(f"Kept as they were, though they differ from this handout: {', '.join(others)}.")


def mark_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default="marks.csv", help="marks.csv, or an .xlsx")
    parser.add_argument("--roster", type=Path, metavar="FILE", help="the class list: CSV or .xlsx")
    parser.add_argument("--feedback", type=Path, metavar="FOLDER", help="for each student's page")
    parser.add_argument("--exercises", type=Path, metavar="FILE", help="your own exercises' module")
    parser.add_argument(
        "--timeout", type=int, default=60, help="seconds for one statement; default: 60"
    )


def run_mark(args: argparse.Namespace) -> int:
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


def worksheet_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, required=True, help="the same seed gives the same puzzles"
    )
    parser.add_argument("--output", type=Path, required=True, metavar="FILE.pdf")
    parser.add_argument("--level", choices=LEVELS, help="default: from easy to hard on each sheet")
    parser.add_argument("--students", type=int, default=1, help="how many sheets; default: 1")
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    parser.add_argument(
        "--key", nargs="?", const="", help="write the answers, to NAME-key.pdf or KEY"
    )
    parser.add_argument("--force", action="store_true", help="overwrite files that exist")


def run_worksheet(args: argparse.Namespace) -> None:
    """Write printable 24 puzzles, with a different sheet for each student."""
    files = {args.output: worksheet.puzzles_pdf}
    if args.key is not None:
        key = Path(args.key or args.output.parent / f"{args.output.stem}-key.pdf")
        if key.resolve() == args.output.resolve():
            raise ValueError(f"The key needs a file of its own, not {key}.")
        files[key] = worksheet.key_pdf
    for path in files:
        if path.suffix.lower() != ".pdf" or not path.parent.is_dir():
            raise ValueError(f"{path} must end in .pdf, and be in a folder that exists.")
        if path.exists() and not args.force:
            raise ValueError(f"{path} exists already: choose another name, or add --force.")
    sheets = worksheet.deal_sheets(args.students, args.level, args.seed)
    pdfs = {path: make(sheets, args.seed, args.paper) for path, make in files.items()}
    write_whole(pdfs)
    for path in pdfs:
        print(f"Wrote {path}")
