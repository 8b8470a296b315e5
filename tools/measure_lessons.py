"""Run each lesson in a fresh kernel, and print its time and the memory that it ends with."""

import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

LESSONS = Path(__file__).parent.parent / "notebooks"
MEMORY = """\
import psutil
kernel = psutil.Process()
print(sum(each.memory_info().rss for each in [kernel, *kernel.children()]))"""

if __name__ == "__main__":
    for path in sorted(LESSONS.glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(MEMORY))
        start = time.perf_counter()
        NotebookClient(notebook, resources={"metadata": {"path": LESSONS}}).execute()
        seconds = time.perf_counter() - start
        memory = int(notebook.cells[-1].outputs[0].text)
        print(f"{path.name}: {seconds:.0f} s, {memory / 1e6:.0f} MB")
