import subprocess
import sys

import pytest

from cardlab.classroom import course, server


def test_lessons_are_copied_but_never_overwritten(run, tmp_path):
    run("lessons --copy-only")
    folder = tmp_path / "cardlab-lessons"
    assert {path.name for path in folder.iterdir()} == {path.name for path in course.originals()}
    (folder / server.FIRST_LESSON).write_text("mine")
    (folder / "glossary.md").unlink()
    assert "1 copied" in run("lessons --copy-only")[1]
    assert (folder / server.FIRST_LESSON).read_text() == "mine"
    assert (folder / "glossary.md").exists()


@pytest.mark.parametrize(
    ("command", "folder"), [("lessons", "cardlab-lessons"), ("lessons mine --", "mine")]
)
def test_other_options_go_to_jupyter(run, monkeypatch, command, folder):
    opened = []
    monkeypatch.setattr(server, "open_lessons", lambda *given: opened.extend(given))
    run(f"{command} --port 8890 --no-browser")
    assert (opened[0].name, opened[1]) == (folder, ["--port", "8890", "--no-browser"])


@pytest.mark.parametrize("options", ["", "--no-solutions"])
def test_a_handouts_folder_stays_what_the_teacher_made_it(run, tmp_path, monkeypatch, options):
    run(f"handout week --lessons 02,P1 {options}")
    before = sorted((tmp_path / "week").iterdir())
    opened = []
    monkeypatch.setattr(server, "open_lessons", lambda folder, options: opened.extend(options))
    assert "nothing was added" in run("lessons week --port 8890")[1]
    assert sorted((tmp_path / "week").iterdir()) == before
    assert opened == ["--LabApp.default_url=/lab/tree/P1_what_are_the_odds.ipynb", "--port", "8890"]


def test_a_handout_of_one_part_opens_at_that_part(run, monkeypatch):
    run("handout week --lessons 02:2")
    opened = []
    monkeypatch.setattr(server, "open_lessons", lambda folder, options: opened.extend(options))
    run("lessons week")
    assert opened == ["--LabApp.default_url=/lab/tree/02_four_shuffles_part2.ipynb"]


def test_nor_are_lessons_added_to_a_handout_of_pages(run, tmp_path):
    (tmp_path / "02_four_shuffles.html").touch()
    assert "nothing was added" in run("lessons . --copy-only")[1]


@pytest.mark.slow
def test_trouble_in_jupyter_has_status_2(tmp_path):
    command = [sys.executable, "-m", "cardlab", "lessons", str(tmp_path), "--port", "abc"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2
    assert "cardlab: JupyterLab stopped" in done.stderr
