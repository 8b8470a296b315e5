import pytest

from cardlab.classroom.course import code_cells
from cardlab.classroom.marking import marks
from cardlab.classroom.marking.rerun import Outcome, Result


@pytest.fixture
def no_kernel(monkeypatch, tmp_path):
    """Work in an empty folder, where an exercise passes at once unless a comment gives its mark.

    Such a comment is "# swap: failed". The list holds the jobs that there were.
    """
    jobs = []

    async def rerun(job):
        jobs.append(job)
        lines = [line for cell in code_cells(job.notebook) for line in cell.source.splitlines()]
        given = dict(
            line[2:].split(": ") for line in lines if line.count(": ") == 1 and line[0] == "#"
        )
        statuses = {name: given.get(name, "passed") for name in job.exercises}
        return {
            name: Result(x, f"It {x}.", "Why." * (x == "failed")) for name, x in statuses.items()
        }, Outcome()

    monkeypatch.setattr(marks, "rerun", rerun)
    monkeypatch.chdir(tmp_path)
    return jobs
