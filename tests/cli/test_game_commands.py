import os
import re
import subprocess
import sys

from cardlab import solve
from cardlab.twentyfour import Game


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
