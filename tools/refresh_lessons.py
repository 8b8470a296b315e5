"""Run the lessons from top to bottom, and save them clean: all of them, or those named."""

import argparse
import os
import time
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from cardlab.classroom.server import keep_stills

LESSONS = Path(__file__).parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    notebook: Any = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook, store_widget_state=False, record_timing=False, coalesce_streams=True
    ).execute(cwd=path.parent)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags")
        cell.metadata = {"deletable": False}  # so that a mistyped key cannot cut a cell out
        if tags:
            cell.metadata["tags"] = tags
    keep_stills(notebook)
    nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=Path)
    os.environ["TQDM_DISABLE"] = "1"
    for path in parser.parse_args().lessons or sorted(LESSONS.glob("*.ipynb")):
        start = time.perf_counter()
        refresh(path)
        print(
            f"{path.name}: {time.perf_counter() - start:.1f} s, {path.stat().st_size / 1e6:.2f} MB"
        )


if __name__ == "__main__":
    main()
