"""`cardlab handout`"""

import argparse
from pathlib import Path

from cardlab.classroom import handouts, lessons


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lessons", help="such as P1,02; default: all")
    parser.add_argument(
        "--install-from", metavar="ADDRESS", help="for pip, where cardlab is missing"
    )
    parser.add_argument("--no-solutions", action="store_true", help="keep only the hints")
    parser.add_argument("--html", action="store_true", help="write pages to read, not notebooks")


def run(args: argparse.Namespace) -> None:
    """Write the notebooks that a class is given. Nothing is overwritten."""
    solutions = not args.no_solutions
    files = handouts.handout(args.lessons, args.install_from, solutions, args.html)
    written = lessons.write_missing(args.folder, files)
    print(f"Wrote to {args.folder}: {', '.join(written) or 'nothing'}.")
    others = [name for name in files if (args.folder / name).read_bytes() != files[name]]
    if others:
        print(f"Kept as they were, though they differ from this handout: {', '.join(others)}.")
