"""Marking a class, from a folder of files to a gradebook. cli/mark.py has the steps in order.

1. `submissions` finds the notebooks, and `marks` makes a row for each, with its `writing`.
2. For that, `rerun` sends `jobs` to a `kernel`, which skips `installs`. `processes` starts and ends
   the kernels, and `stopping` listens for Ctrl-C.
3. `roster` and `students` say whose each notebook is, and `gradebook` adds up their marks.
4. The `outputs` are the `tables`, the `answers` and the `feedback`. `saving` writes them, and the
   terminal gets a `summary`.
"""
