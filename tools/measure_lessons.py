"""Run each lesson in a fresh kernel, and print its time and its peak memory. Linux only."""

import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

PEAK = "print(next(line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line))"

if __name__ == "__main__":
    for path in sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
        start = time.perf_counter()
        NotebookClient(notebook).execute()
        seconds, peak = time.perf_counter() - start, int(notebook.cells[-1].outputs[0].text) * 1024
        size = path.stat().st_size
        print(f"{path.name}: {seconds:.0f} s, {peak / 1e6:.0f} MB, file {size / 1e6:.2f} MB")
