"""The commands for a teacher: `cardlab handout`, `mark` and `worksheet`."""

import argparse
from pathlib import Path

from cardlab.arguments import whole_number
from cardlab.classroom import handouts
from cardlab.classroom.marking import marks, summary
from cardlab.classroom.marking.gradebook import make_gradebook
from cardlab.classroom.marking.outputs import Outputs
from cardlab.classroom.marking.owners import find_owners
from cardlab.classroom.marking.roster import read_roster
from cardlab.classroom.marking.submissions import find_submissions
from cardlab.files import write_missing, write_whole
from cardlab.messages import printable
from cardlab.pictures import worksheet
from cardlab.twentyfour.hardness import LEVELS

INTERRUPTED = 130


def handout_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lessons", help="such as P1,02, or 02:1 for one part; default: all")
    parser.add_argument(
        "--install-from", metavar="ADDRESS", help="for pip, where cardlab is missing"
    )
    parser.add_argument(
        "--solutions",
        action=argparse.BooleanOptionalAction,
        default=False,
        help="let checks show their solutions; by default they show only hints",
    )
    parser.add_argument("--html", action="store_true", help="write pages to read, not notebooks")


def run_handout(args: argparse.Namespace) -> None:
    """Write the notebooks that a class is given. Nothing is overwritten."""
    files = handouts.handout(args.lessons, args.install_from, args.solutions, args.html)
    leaks = handouts.files_with_solutions(args.folder)
    if leaks and not args.solutions:
        advice = "Name a new folder, or move those files away, or add --solutions."
        raise ValueError(f"{args.folder} has solutions already, in {', '.join(leaks)}. {advice}")
    written = write_missing(args.folder, files)
    print(f"Wrote to {args.folder}: {', '.join(written) or 'nothing'}.")
    others = [name for name in files if (args.folder / name).read_bytes() != files[name]]
    if others:
        print(f"Kept as they were, though they differ from this handout: {', '.join(others)}.")


def mark_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default="marks.csv", help="marks.csv, or an .xlsx")
    parser.add_argument("--handout", type=Path, metavar="FOLDER", help="your copy of what was set")
    parser.add_argument("--roster", type=Path, metavar="FILE", help="the class list: CSV or .xlsx")
    parser.add_argument("--feedback", type=Path, metavar="FOLDER", help="for each student's page")
    parser.add_argument("--exercises", type=Path, metavar="FILE", help="your own exercises' module")
    parser.add_argument(
        "--timeout", type=int, default=60, help="seconds for one statement; default: 60"
    )


def run_mark(args: argparse.Namespace) -> int:
    """Run every notebook below FOLDER again, and write the marks by notebook and by student.

    A notebook can write only in a scratch folder. That stops accidents, but not a student who means
    harm: their code runs with your rights.
    """
    seconds = whole_number(args.timeout, "The seconds for one statement", 1)
    outputs = Outputs(args.output, args.feedback)
    given = [args.folder, args.handout, args.roster, args.exercises]

    def is_apart(path: Path) -> bool:
        """One of these may lie inside the class's folder or the handout, and is no part of it."""
        return path.resolve() in [one.resolve() for one in given if one] or outputs.include(path)

    found = find_submissions(args.folder, is_apart)
    handout = find_submissions(args.handout, is_apart) if args.handout else None
    roster = read_roster(args.roster) if args.roster else None
    outputs.try_now()

    students, claims = find_owners(found.notebooks, list(found.others), roster)
    works, assignment = marks.mark_class(found, claims, handout, args.exercises, seconds)
    book = make_gradebook(students, works, found.others, claims, assignment)
    saved = outputs.save(book, roster)

    lines = [summary.how_many(works), *saved, *summary.to_look_at(book, roster)]
    for line in lines + summary.most_missed(works):
        print(printable(line))
    return INTERRUPTED if any(work.why_not_marked == marks.INTERRUPTED for work in works) else 0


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
