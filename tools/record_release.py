"""Record a release's lessons, so that saved copies are still recognised when the lessons change.

    python tools/record_release.py COMMIT

This adds each lesson's exercises, and a digest of each line, to cardlab/classroom/releases.json.
Record releases in the order in which they were made.
"""

import json
import subprocess
import sys

import nbformat

from cardlab.classroom.course import as_lesson
from cardlab.classroom.editions import RELEASES, lines_of, pack


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], encoding="utf-8")


def lessons_at(commit: str) -> dict[str, dict[str, str]]:
    records = {}
    for name in git("ls-tree", "--name-only", f"{commit}:notebooks").splitlines():
        if name.endswith(".ipynb"):
            notebook = nbformat.reads(git("show", f"{commit}:notebooks/{name}"), 4)
            exercises = as_lesson(name, notebook).exercises
            records[name] = {"exercises": " ".join(exercises), "lines": pack(lines_of(notebook))}
    return records


if __name__ == "__main__":
    (commit,) = sys.argv[1:]
    releases = json.loads(RELEASES.read_text(encoding="utf-8"))
    releases[commit] = lessons_at(commit)
    RELEASES.write_text(json.dumps(releases, indent=1) + "\n", encoding="utf-8")
