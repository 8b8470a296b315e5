import subprocess
import sys

import pytest
from jupyterlab.labapp import LabApp

from cardlab.classroom import course


@pytest.fixture
def launched(monkeypatch):
    """The arguments that JupyterLab is started with."""
    arguments = []
    monkeypatch.setattr(LabApp, "launch_instance", arguments.extend)
    monkeypatch.setattr(sys, "argv", [])  # these two are put back afterwards
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    return arguments


def test_lessons_are_copied_but_never_overwritten(run, tmp_path):
    run("lessons --copy-only")
    folder = tmp_path / "cardlab-lessons"
    assert {path.name for path in folder.iterdir()} == {path.name for path in course.originals()}
    (folder / "00_start_here.ipynb").write_text("mine")
    (folder / "glossary.md").unlink()
    assert "1 copied" in run("lessons --copy-only")[1]
    assert (folder / "00_start_here.ipynb").read_text() == "mine"
    assert (folder / "glossary.md").exists()


@pytest.mark.parametrize(
    ("command", "folder"), [("lessons", "cardlab-lessons"), ("lessons mine --", "mine")]
)
def test_other_options_go_to_jupyter(run, tmp_path, launched, command, folder):
    run(f"{command} --port 8890 --no-browser")
    assert launched[0] == f"--ServerApp.root_dir={tmp_path.resolve() / folder}"
    assert "--LabApp.default_url=/lab/tree/00_start_here.ipynb" in launched
    assert launched[-3:] == ["--port", "8890", "--no-browser"]


@pytest.mark.parametrize(
    ("lessons", "first"),
    [("02,P1", "P1_what_are_the_odds"), ("02:2 --no-solutions", "02_four_shuffles_part2")],
)
def test_a_handout_is_opened_as_the_teacher_made_it(run, tmp_path, launched, lessons, first):
    run(f"handout week --lessons {lessons}")
    before = sorted((tmp_path / "week").iterdir())
    assert "nothing was added" in run("lessons week")[1]
    assert sorted((tmp_path / "week").iterdir()) == before
    assert f"--LabApp.default_url=/lab/tree/{first}.ipynb" in launched


def test_nor_are_lessons_added_to_a_handout_of_pages(run, tmp_path):
    (tmp_path / "02_four_shuffles.html").touch()
    assert "nothing was added" in run("lessons . --copy-only")[1]


@pytest.mark.slow
def test_trouble_in_jupyter_has_status_2(tmp_path):
    command = [sys.executable, "-m", "cardlab", "lessons", str(tmp_path), "--port", "abc"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2
    assert "cardlab: JupyterLab stopped" in done.stderr
