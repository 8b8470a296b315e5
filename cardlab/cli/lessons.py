"""`cardlab lessons`"""

import argparse
from pathlib import Path

from cardlab.classroom import lessons, server
from cardlab.classroom.course import course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default="cardlab-lessons", help="or %(default)s"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--jupyter", action="append", default=[], help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> None:
    """Copy the lessons that FOLDER lacks, and open the first in JupyterLab.

    A teacher's handout is opened as it is. Any other options, such as --port 8890, go to Jupyter.
    Put FOLDER before them.
    """
    options = args.jupyter
    if lessons.holds_handout(args.folder):
        print(f"{args.folder} is a teacher's handout, so nothing was added to it.", flush=True)
        options = _opening_first_lesson(args.folder, options)
    else:
        copied = len(lessons.copy_lessons(args.folder))
        print(f"The lessons are in {args.folder}: {copied} copied, none overwritten.", flush=True)
    if not args.copy_only:
        server.open_lessons(args.folder, options)


def _opening_first_lesson(folder: Path, options: list[str]) -> list[str]:
    """A handout may lack lesson 00, which Jupyter would otherwise be told to open."""
    if any(option.startswith("--LabApp.default_url") for option in options):
        return options
    present = [lesson.name for lesson in course() if (folder / lesson.name).exists()]
    address = f"/lab/tree/{present[0]}" if present else "/lab"
    return [f"--LabApp.default_url={address}", *options]
