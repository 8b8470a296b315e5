"""The recipes of docs/auditing.md work as they are written."""

import doctest
import io
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cardlab.cli import main

PAGE = (Path(__file__).parents[2] / "docs" / "auditing.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^## (.*)\n((?s:.*?))(?=^## |\Z)", PAGE, re.MULTILINE))
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    """Do what a recipe's blocks say, and give the exit status of each cardlab command."""
    monkeypatch.chdir(tmp_path)
    statuses = []

    def run(line):
        line, _, saved_as = line.partition(" > ")
        output = ""
        for program, *words in map(shlex.split, line.split(" | ")):
            if program == "node":
                command = [shutil.which("node"), "--random-seed=1", *words]
                output = subprocess.check_output(command, text=True)
            else:
                monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(output.encode())))
                statuses.append(main(words))
                output = capsys.readouterr().out
        if saved_as:
            Path(saved_as).write_text(output)
            return ""
        return output

    def follow(recipe):
        for language, block in re.findall(r"```(\w+)\n(.*?)```", RECIPES[recipe], re.DOTALL):
            if language == "console":
                for line, shown in re.findall(r"^\$ (.*)\n([^$]*)", block, re.MULTILINE):
                    output = run(line)
                    assert doctest.OutputChecker().check_output(shown, output, FLAGS), output
            elif language == "yaml":
                *_installs, last = block.splitlines()
                run(last.removeprefix("- run: "))
            elif language == "diff":
                old, new = (line[1:] for line in block.splitlines())
                Path("shuffle.js").write_text(Path("shuffle.js").read_text().replace(old, new))
            else:
                comment, text = block.split("\n", 1)
                Path(comment.split()[1]).write_text(text)
        return statuses

    return follow


def test_no_recipe_is_left_untried():
    assert len(RECIPES) == 6


def test_in_pytest(follow):
    follow("In pytest")
    test = runpy.run_path("test_shuffle.py")["test_the_shuffle_is_fair"]
    test()
    code = Path("test_shuffle.py").read_text()
    Path("test_shuffle.py").write_text(code.replace("random.shuffle(cards)", "cards.reverse()"))
    with pytest.raises(AssertionError, match="biased in 5,000 runs"):
        runpy.run_path("test_shuffle.py")["test_the_shuffle_is_fair"]()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_a_javascript_bug_is_caught_named_fixed_and_guarded(follow):
    assert follow("A shuffle in another language") == [1, 1]
    assert "the naive swap" in Path("comparison.html").read_text(encoding="utf-8")
    assert follow("In CI")[-1] == 0


@pytest.mark.slow
def test_my_own_hands(follow):
    assert follow("My own hands") == [0]
    assert "flushes" in Path("hands.html").read_text(encoding="utf-8")


def test_a_lottery(follow):
    assert follow("A lottery") == [0]


def test_dice(follow):
    assert follow("Dice") == [0, 0]


def test_the_example_of_a_start_suits_the_decks_of_its_recipe(tmp_path, capsys):
    (start,) = re.findall(r"`--start (\S+)`", PAGE)
    (tmp_path / "decks.txt").write_text(" ".join(map(str, range(51, -1, -1))))
    assert main(["audit", str(tmp_path / "decks.txt"), "--start", start]) == 1
    assert "52.0 cards in each deck" in capsys.readouterr().out


WITHOUT_THE_REST = """
import sys
from importlib.metadata import packages_distributions

class Uninstalled:
    names = set(packages_distributions()) - {"cardlab", "numpy", "scipy"} - sys.stdlib_module_names

    def find_spec(self, name, *_):
        if name in self.names:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, Uninstalled())
import random
from cardlab import assert_fair, compare, shuffles
from cardlab.cli import main

assert_fair(random.shuffle, cards=["land", "spell"] * 5, runs=100, seed=1)
assert "Sattolo" in repr(compare(shuffles.sattolo, runs=100, seed=1))
assert main(["audit", "decks.txt"]) == 1
for option in ["--report", "page.html"], ["--plot", "plot.png"]:
    assert main(["audit", "decks.txt", *option]) == 2
"""


@pytest.mark.slow
def test_an_audit_needs_only_numpy_and_scipy(tmp_path):
    (tmp_path / "decks.txt").write_text("2 1 3 5 4\n" * 40)
    command = [sys.executable, "-c", WITHOUT_THE_REST]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("pip install matplotlib jinja2") == 2
