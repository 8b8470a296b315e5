"""`cardlab lessons`"""

import argparse
from pathlib import Path

from cardlab.classroom import lessons, server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default="cardlab-lessons", help="or %(default)s"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--jupyter", action="append", default=[], help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> None:
    """Copy the lessons that FOLDER lacks, and open the first in JupyterLab.

    Any other options, such as --port 8890, go to Jupyter. Put FOLDER before them.
    """
    copied = lessons.copy_lessons(args.folder)
    print(f"The lessons are in {args.folder}: {len(copied)} copied, none overwritten.", flush=True)
    if not args.copy_only:
        server.open_lessons(args.folder, args.jupyter)
