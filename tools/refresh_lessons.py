"""Run the lessons from top to bottom, and save them clean: all of them, or those named."""

import argparse
import time
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from cardlab.classroom.lessons import keep_stills

LESSONS = Path(__file__).parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


class Runner(NotebookClient):
    """Keeps what is shown inside an Output widget as its cell's own output, as nbval does.

    So the first figure under a slider is saved, and shows where no kernel runs.
    """

    def on_comm_open_jupyter_widget(self, msg: Any) -> None:
        """Take no notice of Output widgets."""

    def clear_output(self, outs: Any, msg: Any, cell_index: int) -> None:
        """It is meant for the Output widget, and not for the cell."""


def describe_figures(cell: Any) -> None:
    """Put the cell's alternative text on its figures, where exports look for it."""
    for output in cell.get("outputs", []):
        for kind in output.get("data", {}):
            if kind.startswith("image/"):
                output.metadata.setdefault(kind, {})["alt"] = cell.metadata["alt"]


def refresh(path: Path) -> None:
    notebook: Any = nbformat.read(path, as_version=4)
    runner = Runner(notebook, store_widget_state=False, record_timing=False, coalesce_streams=True)
    runner.execute(cwd=path.parent)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        kept = {key: cell.metadata[key] for key in ("alt", "tags") if cell.metadata.get(key)}
        cell.metadata = {"deletable": False, **kept}  # so that a mistyped key cannot cut it out
        if "alt" in kept:
            describe_figures(cell)
    keep_stills(notebook)
    nbformat.write(notebook, path)


def lesson(name: str) -> Path:
    numbered = {path.name[:2]: path for path in LESSONS.glob("*.ipynb")}
    return numbered.get(name, Path(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=lesson, help="such as 03, or a path")
    for path in parser.parse_args().lessons or sorted(LESSONS.glob("*.ipynb")):
        start = time.perf_counter()
        refresh(path)
        print(
            f"{path.name}: {time.perf_counter() - start:.1f} s, {path.stat().st_size / 1e6:.2f} MB"
        )


if __name__ == "__main__":
    main()
