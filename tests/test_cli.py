import io
import json
import os
import re
import subprocess
import sys
import zlib

import pytest
from PIL import Image

from cardlab import solve
from cardlab.classroom import lessons
from cardlab.cli import main
from cardlab.twentyfour import Game


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(command, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        try:
            status = main(command.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_solve(run):
    assert run("solve 3 3 8s 8♥") == (0, "8 / (3 - 8 / 3) = 24\n", "")
    assert run("solve A A A A")[1] == "no solution\n"
    assert len(run("solve 2 4 8 10 --all")[1].splitlines()) == 11
    assert run("solve 1 2 3 4 5 K --target 100")[1].endswith(" = 100\n")


def test_solve_starts_without_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "cardlab", "solve", "12", "6", "1", "K"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.endswith("= 24\n")
    assert "cardlab.cli" in done.stderr
    assert not re.search("matplotlib|scipy|ipywidgets", done.stderr)


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("solve 2.5 4", "'2.5' is not a card"),
        ("solve abc", "'abc' is not a card"),
        ("solve bigjoker 4", "big joker"),
        ("solve 1 2 3 4 5 6 7", "1 to 6 numbers"),
        ("solve 4 6 --target x", "'x'"),
        ("play --level silly", "'silly'"),
        ("play --seed -1", "not -1"),
        ("audit missing.csv", "neither a file nor one of rejection"),
        ("audit .", "."),
        ("audit -", "no deck was found"),
        ("audit cut --cards 501", "2 to 500"),
        ("audit cut --chained", "for files"),
        ("audit cut --runs 50 --plot plot.txt", "'.txt'"),
        ("worksheet --seed 1 --output a.txt", "must end in .pdf"),
        ("worksheet --seed 1 --output a.pdf --students 0", "not 0"),
        ("worksheet --seed 1 --output a.pdf --key a.pdf", "a file of its own"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(run, command, complaint, tmp_path):
    status, _, error = run(command)
    assert (status, error.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert complaint in error


def test_audit(run, tmp_path):
    assert run("audit fisher_yates --seed 1 --runs 500")[0] == 0
    status, out, _ = run("audit - --json --plot plot.png", "2 1 3 4 5 6 7\n" * 40)
    assert (status, json.loads(out)["verdict"], json.loads(out)["runs"]) == (1, "biased", 40)
    assert "7 cards, not 8" in run("audit - --cards 8", "2 1 3 4 5 6 7")[2]
    with Image.open(tmp_path / "plot.png") as plot:
        assert plot.width > 500


def test_a_whole_game(run):
    twin, typed = Game(seed=1), "hint\n1 +\n\n"
    twin.deal()
    for _ in range(12):
        twin.deal()
        typed += f"{solve(twin.hand) or 'no solution'}\n"
    status, out, _ = run("play --seed 1", typed)
    assert status == 0
    assert all(text in out for text in ("Hint:", "A number is missing", "You got 12 of 13"))


def test_leaving_a_game_is_quiet(run, monkeypatch):
    status, out, error = run("play --versus --level easy --seed 1", "\n")
    assert (status, error, "computer" in out.splitlines()[-1]) == (0, "", True)

    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    assert run("play")[::2] == (0, "")


def test_a_console_that_cannot_print_suits():
    command, env = (
        [sys.executable, "-m", "cardlab", "play"],
        os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    done = subprocess.run(command, input=b"\xff\n\n", capture_output=True, env=env, check=True)
    assert re.search(rb"Hand 2 of 13:(  \w+[DCHS]){4}", done.stdout)


def test_lessons_are_copied_but_never_overwritten(run, tmp_path):
    run("lessons --copy-only")
    folder = tmp_path / "cardlab-lessons"
    assert {path.name for path in folder.iterdir()} == {path.name for path in lessons.originals()}
    (folder / lessons.FIRST_LESSON).write_text("mine")
    (folder / "glossary.md").unlink()
    assert "1 copied" in run("lessons --copy-only")[1]
    assert (folder / lessons.FIRST_LESSON).read_text() == "mine"
    assert (folder / "glossary.md").exists()


@pytest.mark.parametrize(
    ("command", "folder"), [("lessons", "cardlab-lessons"), ("lessons mine --", "mine")]
)
def test_other_options_go_to_jupyter(run, monkeypatch, command, folder):
    opened = []
    monkeypatch.setattr(lessons, "open_lessons", lambda *given: opened.extend(given))
    run(f"{command} --port 8890 --no-browser")
    assert (opened[0].name, opened[1]) == (folder, ["--port", "8890", "--no-browser"])


def test_worksheets(run, tmp_path):
    command = "worksheet --seed 7 --output class.pdf --students 2 --key --paper letter"
    assert run(command)[0] == 0
    puzzles, key = (tmp_path / "class.pdf").read_bytes(), (tmp_path / "class-key.pdf").read_bytes()
    assert (b"/Count 2" in puzzles, b"/Count 1" in key, b"612 792" in puzzles) == (True,) * 3
    (tmp_path / "class.pdf").unlink()
    assert "class-key.pdf exists already" in run(command)[2]
    assert not (tmp_path / "class.pdf").exists()
    assert run(f"{command} --force")[0] == 0
    assert (tmp_path / "class.pdf").read_bytes() == puzzles


@pytest.mark.parametrize("error", [MemoryError(), KeyError("x"), zlib.error("bad")])
def test_a_crash_is_never_taken_for_bias(run, monkeypatch, error):
    def crash(*args, **options):
        raise error

    monkeypatch.setattr("cardlab.fairness.audit", crash)
    status, out, message = run("audit cut")
    assert (status, out, message.count("\n")) == (2, "", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
@pytest.mark.parametrize("megabytes", [60, 100, 140, 220, 300, 340])
def test_running_out_of_memory_in_a_library_is_never_taken_for_bias(megabytes, tmp_path):
    audit = "-m cardlab audit fisher_yates --runs 100 --seed 1 --plot a.png"
    command = ["sh", "-c", f'ulimit -v {megabytes}000 && exec "$0" {audit}', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=300)
    if done.returncode == 0:
        assert "no bias found" in done.stdout
    else:  # the loader or a library may also abort, which has a status of its own
        assert done.returncode != 1, done.stderr
    if megabytes < 250:
        assert done.returncode == 2
        assert done.stderr == "cardlab: There is not enough memory for this.\n"


def test_a_closed_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert main(["audit", "-"]) == 2
    assert "closed" in capsys.readouterr().err


def test_a_plot_never_replaces_the_audited_file(run, tmp_path):
    (tmp_path / "decks.png").write_text("2 1 3\n")
    os.link(tmp_path / "decks.png", tmp_path / "same.png")
    for plot in "decks.png", "same.png":
        assert "would replace" in run(f"audit decks.png --plot {plot}")[2]
    assert (tmp_path / "decks.png").read_text() == "2 1 3\n"


def test_a_failed_worksheet_leaves_the_old_files(run, tmp_path, monkeypatch):
    def disk_fills_up(path, data):
        written.append(data)
        with path.open("wb") as file:
            file.write(data[:10])
        if len(written) == 2:
            raise OSError(28, "No space left on device")

    old, written = {"a.pdf": "puzzles", "a-key.pdf": "key"}, []
    for name, text in old.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(type(tmp_path), "write_bytes", disk_fills_up)
    assert run("worksheet --seed 1 --output a.pdf --key --force")[0] == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == old


def test_a_closed_pipe_does_not_lose_the_key(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-um", "cardlab", "worksheet", "--seed=1", "--output=a.pdf", "--key"]
    assert subprocess.run(command, stdout=writer, cwd=tmp_path).returncode != 1
    os.close(writer)
    assert (tmp_path / "a-key.pdf").read_bytes().endswith(b"%%EOF\n")


def test_the_exit_status_follows_alpha(run):
    decks = "2 1\n" * 64 + "1 2\n" * 40
    p = json.loads(run("audit - --json --tests position", decks)[1])["p_value"]
    assert 0.01 < p < 0.05
    assert run("audit - --tests position", decks)[0] == 0
    assert run("audit - --tests position --alpha 0.05", decks)[0] == 1


def test_trouble_in_jupyter_has_status_2(tmp_path):
    command = [sys.executable, "-m", "cardlab", "lessons", str(tmp_path), "--port", "abc"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2
    assert "cardlab: JupyterLab stopped" in done.stderr
