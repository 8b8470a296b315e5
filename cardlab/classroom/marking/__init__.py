"""Marking a class, from a folder of files to a gradebook. cli/teacher.py has the steps in order.

1. `submissions` finds the notebooks, and `owners` says whose each is, by the `roster`.
2. `assignment` says what was set.
3. `marks` has `rerun` run each notebook. Its `client` starts a `kernel` that is under a `guard`.
4. `gradebook` adds up the marks. `outputs` saves its tables and the `pages`, and the terminal gets
   a `summary`.
"""
