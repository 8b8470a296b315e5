"""`cardlab worksheet`"""

import argparse
from pathlib import Path

from cardlab.files import write_whole
from cardlab.pictures import worksheet
from cardlab.twentyfour.hardness import LEVELS


def add_arguments(parser: argparse.ArgumentParser) -> None:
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


def run(args: argparse.Namespace) -> None:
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
