"""Marking a class, from a folder of files to a gradebook.

`submissions` finds the notebooks, and `marks` makes a row for each. To do so, `rerun` runs the
notebook again in a `kernel`, which `processes` starts and stops. `roster` and `students` say whose
each notebook is, and `gradebook` adds up each student's marks. `tables`, `answers` and `feedback`
are what the teacher gets, and `saving` writes them.
"""
