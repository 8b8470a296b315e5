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


def test_trouble_in_jupyter_has_status_2(tmp_path):
    command = [sys.executable, "-m", "cardlab", "lessons", str(tmp_path), "--port", "abc"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2
    assert "cardlab: JupyterLab stopped" in done.stderr
