"""`cardlab mark`"""

import argparse
from pathlib import Path

from cardlab.arguments import one_of
from cardlab.classroom import marks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default="marks.csv", help="marks.csv, or an .xlsx")
    parser.add_argument("--exercises", type=Path, metavar="FILE", help="your own exercises' module")
    parser.add_argument("--timeout", type=int, default=60, help="seconds for one cell; default: 60")


def run(args: argparse.Namespace) -> None:
    """Run every notebook below FOLDER again, and write a table of marks.

    This runs your students' code with your rights: it can read and change whatever you can. Mark
    in an account or on a machine that holds nothing private.
    """
    one_of(args.output.suffix.lower(), "The ending of --output", (".csv", ".xlsx"))
    if not args.output.parent.is_dir():  # find out before the wait, not after it
        raise ValueError(f"{args.output} must be in a folder that exists.")
    rows = marks.mark_folder(args.folder, args.exercises, args.timeout)
    written = ", ".join(map(str, marks.write_marks(rows, args.output)))
    marked = sum(bool(row.lesson or row.marks) for row in rows)
    remarked = sum(bool(row.remarks) for row in rows)
    print(f"Marked {marked} of {len(rows)} notebooks; {remarked} have remarks. Wrote {written}.")
    if others := [path.name for path in marks.files_in(args.folder)[1]]:
        print(f"{len(others)} other files were not looked at, such as {others[:10]}.")
    print(marks.most_missed(rows))
